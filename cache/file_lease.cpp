#include "cache/file_lease.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/file.hpp"

namespace olc::cache {
namespace {

constexpr const char* kSuffix = ".olc-lease";
constexpr int kMaxStoppedHolders = 16;

fs::path LeaseDirectory(const fs::path& cache_directory) { return cache_directory / "leases"; }

bool IsFresh(const FileStamp& stamp) {
    const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(stamp.modified_ns);
    return std::chrono::abs(age) < kLeaseLifetime;
}

class FileLease : public Lease {
public:
    FileLease(fs::path path, File file) : path_(std::move(path)), file_(std::move(file)) { FileLease::Renew(); }

    ~FileLease() override {
        if (!given_up_) RemoveFile(path_);
        // A forked child may share the descriptor, so closing it is not enough.
        ::flock(file_.Get(), LOCK_UN);
    }

    void Renew() override { ::futimens(file_.Get(), nullptr); }

    // A file that is not empty tells the others. Growing it so needs no disk space.
    void GiveUp() override { given_up_ = ::ftruncate(file_.Get(), 1) == 0; }

private:
    fs::path path_;
    File file_;
    bool given_up_ = false;
};

}  // namespace

LeaseAttempt TryFileLease(const fs::path& cache_directory, const Key& key) {
    const auto directory = LeaseDirectory(cache_directory);
    ::mkdir(directory.c_str(), 0777);
    // A stopped holder keeps its lock, so all who wait move on to the same next file.
    for (int generation = 0; generation < kMaxStoppedHolders; ++generation) {
        const auto path = directory / fmt::format("{}.{}{}", ShortHex(key), generation, kSuffix);
        File file = File::TryOpen(path.string(), O_RDWR | O_CREAT | O_NOFOLLOW);
        if (!file) break;
        const bool locked = ::flock(file.Get(), LOCK_EX | LOCK_NB) == 0;
        if (!locked && errno != EWOULDBLOCK) break;
        const auto status = file.Status();
        const auto stamp = FileStamp::From(status);
        if (stamp.size > 0 && IsFresh(stamp)) break;
        if (!locked) {
            if (IsFresh(stamp)) return nullptr;
            continue;
        }
        if (status.st_nlink == 0) return nullptr;  // its holder has just finished
        if (stamp.size > 0 && ::ftruncate(file.Get(), 0) != 0) break;
        return std::make_unique<FileLease>(path, std::move(file));
    }
    return std::make_unique<Lease>();
}

void SweepFileLeases(const fs::path& cache_directory) {
    for (const auto& path : ListDirectory(LeaseDirectory(cache_directory))) {
        if (!path.native().ends_with(kSuffix)) continue;
        const File file = File::TryOpen(path.string(), O_RDWR | O_NOFOLLOW);
        if (file && !IsFresh(file.Stamp()) && ::flock(file.Get(), LOCK_EX | LOCK_NB) == 0) RemoveFile(path);
    }
}

}  // namespace olc::cache
