#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sys/stat.h>

#include <olc/error.hpp>

namespace olc {

/// A failed system call. The message ends with the text of errno.
class SystemError : public Error {
public:
    explicit SystemError(const std::string& action);
    int Code() const { return code_; }

private:
    SystemError(const std::string& action, int code);
    int code_;
};

/// Changes whenever the file does: ctime moves even where size and mtime are put back.
struct FileStamp {
    std::uint64_t device = 0, inode = 0, size = 0;
    std::int64_t modified_ns = 0, changed_ns = 0;

    static FileStamp From(const struct stat& status);
    /// Empty unless `path` leads to a regular file.
    static std::optional<FileStamp> Of(const std::string& path);

    bool SameFile(const FileStamp& other) const { return device == other.device && inode == other.inode; }
    /// False while a further write could still land in the same clock tick and leave the stamp as it is.
    bool Settled() const;
    bool operator==(const FileStamp&) const = default;
};

/// `descriptor`, moved if it is 0, 1 or 2: an app that has closed those may still print, and must not print into ours.
int AboveStandardDescriptors(int descriptor);

/// An owned descriptor, closed on exec.
class File {
public:
    File() = default;
    explicit File(int descriptor) : descriptor_(AboveStandardDescriptors(descriptor)) {}
    File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~File();

    static File Open(const std::string& path, int flags, mode_t mode = 0666);
    /// Leaves the reason in errno.
    static File TryOpen(const std::string& path, int flags, mode_t mode = 0666);

    explicit operator bool() const { return descriptor_ >= 0; }
    int Get() const { return descriptor_; }
    struct stat Status() const;
    FileStamp Stamp() const { return FileStamp::From(Status()); }
    /// Shorter than `size` only where the file ends.
    std::string ReadAt(std::uint64_t offset, std::size_t size) const;
    void Write(std::string_view bytes) const;

private:
    int descriptor_ = -1;
};

/// A read-only view of a whole file. For installed libraries only: truncation under a mapping is fatal.
class MappedFile {
public:
    explicit MappedFile(const std::string& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view Bytes() const { return bytes_; }

private:
    std::string_view bytes_;
};

std::string ReadFile(const std::string& path, std::uint64_t max_size);
void WriteFile(const std::string& path, std::string_view bytes);

}  // namespace olc
