#include "support/file.hpp"

#include <cerrno>
#include <chrono>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace olc {

SystemError::SystemError(const std::string& action) : SystemError(action, errno) {}

SystemError::SystemError(const std::string& action, int code)
    : Error(action + ": " + std::generic_category().message(code)), code_(code) {}

FileStamp FileStamp::From(const struct stat& status) {
    const auto nanoseconds = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

std::optional<FileStamp> FileStamp::Of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return From(status);
}

bool FileStamp::Settled() const {
    constexpr std::chrono::seconds kCoarsestTick{2};
    return std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(changed_ns) > kCoarsestTick;
}

int AboveStandardDescriptors(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    const int moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    ::close(descriptor);
    return moved;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

File File::TryOpen(const std::string& path, int flags, mode_t mode) {
    return File(::open(path.c_str(), flags | O_CLOEXEC, mode));
}

File File::Open(const std::string& path, int flags, mode_t mode) {
    File file = TryOpen(path, flags, mode);
    if (!file) throw SystemError("cannot open " + path);
    return file;
}

struct stat File::Status() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0) throw SystemError("cannot inspect a file");
    return status;
}

std::string File::ReadAt(std::uint64_t offset, std::size_t size) const {
    std::string bytes(size, '\0');
    std::size_t done = 0;
    while (done < size) {
        const auto count = ::pread(descriptor_, bytes.data() + done, size - done, static_cast<off_t>(offset + done));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) throw SystemError("cannot read");
        if (count > 0) done += count;
    }
    bytes.resize(done);
    return bytes;
}

void File::Write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) throw SystemError("cannot write");
        if (count > 0) bytes.remove_prefix(count);
    }
}

MappedFile::MappedFile(const std::string& path) {
    const File file = File::Open(path, O_RDONLY);
    const auto size = file.Stamp().size;
    const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.Get(), 0);
    if (start == MAP_FAILED) throw SystemError("cannot map " + path);
    bytes_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() { ::munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

std::string ReadFile(const std::string& path, std::uint64_t max_size) {
    const File file = File::Open(path, O_RDONLY | O_NONBLOCK);
    const auto status = file.Status();
    if (!S_ISREG(status.st_mode)) throw Error(path + " is not a regular file");
    if (std::cmp_greater(status.st_size, max_size)) {
        throw Error(path + " is larger than the limit of " + std::to_string(max_size >> 20) + " MiB");
    }
    return file.ReadAt(0, status.st_size);
}

void WriteFile(const std::string& path, std::string_view bytes) {
    File::Open(path, O_WRONLY | O_CREAT | O_TRUNC).Write(bytes);
}

}  // namespace olc
