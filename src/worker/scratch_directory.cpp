#include "src/worker/scratch_directory.hpp"

#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace olc::worker {
namespace {

// The worker does without Boost, whose library would load the system's libstdc++ ahead of the compiler's own.
namespace fs = std::filesystem;

/// The host is in the name because locks on a shared TMPDIR may hold within one host only.
std::string Prefix() {
    char host[256] = {};
    ::gethostname(host, sizeof(host) - 1);
    return "olc-worker-" + std::to_string(::geteuid()) + '-' + host + '-';
}

File Lock(const std::string& directory) {
    File file = File::TryOpen(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    return file && ::flock(file.Get(), LOCK_EX | LOCK_NB) == 0 ? std::move(file) : File();
}

/// A worker holds a lock on its directory, so one with no lock is left from a worker that was killed outright.
void SweepAbandoned(const std::string& root) {
    std::error_code error;
    const auto prefix = Prefix();
    for (fs::directory_iterator at(root, error), end; !error && at != end; at.increment(error)) {
        if (!at->path().filename().string().starts_with(prefix)) continue;
        const File lock = Lock(at->path());
        // A new directory is unlocked for a moment.
        if (!lock || lock.Status().st_uid != ::geteuid() || !lock.Stamp().Settled()) continue;
        std::error_code ignored;
        fs::remove_all(at->path(), ignored);
    }
}

}  // namespace

bool ScratchDirectory::TryCreate(const std::string& root) {
    SweepAbandoned(root);
    path_ = root + '/' + Prefix() + "XXXXXX";
    if (!::mkdtemp(path_.data())) return false;
    lock_ = Lock(path_);
    return ::chdir(path_.c_str()) == 0 && ::setenv("TMPDIR", path_.c_str(), 1) == 0;
}

ScratchDirectory::ScratchDirectory(const std::vector<std::string>& roots) {
    // A container's /dev/shm of 64 MiB would fill up under a few workers, so it is the last resort.
    for (const std::uintmax_t room : {std::uintmax_t{512} << 20, std::uintmax_t{8} << 20}) {
        for (const auto& root : roots) {
            std::error_code error;
            if (fs::space(root, error).available >= room && !error && TryCreate(root)) return;
        }
    }
    throw Error("the compiler has nowhere to write: set TMPDIR to a writable directory with free space");
}

ScratchDirectory::~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace olc::worker
