#include "cache/location.hpp"

#include <sys/vfs.h>
#include <unistd.h>

#include "cache/database_file.hpp"
#include "cache/segment_store.hpp"

namespace olc::cache {
namespace {

struct KnownFileSystem {
    std::uint32_t magic;
    const char* name;
    bool networked;
};

// FUSE counts as networked: it carries sshfs, GlusterFS, DAOS and object stores, and says nothing of which.
constexpr KnownFileSystem kFileSystems[] = {
    {0x6969, "NFS", true},
    {0x0bd00bd0, "Lustre", true},
    {0x47504653, "GPFS", true},
    {0x19830326, "BeeGFS", true},
    {0x00c36400, "CephFS", true},
    {0xaad7aaea, "PanFS", true},
    {0x18031977, "WekaFS", true},
    {0x65735546, "FUSE", true},
    {0xff534d42, "CIFS", true},
    {0xfe534d42, "SMB2", true},
    {0x517b, "SMB", true},
    {0x01021997, "9p", true},
    {0x5346414f, "AFS", true},
    {0x6b414653, "kAFS", true},
    {0x01161970, "GFS2", true},
    {0x7461636f, "OCFS2", true},
    {0x20030528, "OrangeFS", true},
    {0xef53, "ext4", false},
    {0x58465342, "XFS", false},
    {0x9123683e, "Btrfs", false},
    {0x2fc12fc1, "ZFS", false},
    {0x01021994, "tmpfs", false},
    {0x794c7630, "overlayfs", false},
    {0xf2f52010, "F2FS", false},
    {0x858458f6, "ramfs", false},
    {0xca451a4e, "bcachefs", false},
};

/// Why `directory` cannot hold a database, or nothing.
std::optional<std::string> WhyUnwritable(const fs::path& directory) {
    if (directory.empty()) return "there is no home directory";
    try {
        MakePrivateDirectories(directory);
        if (::access(directory.c_str(), W_OK | X_OK) != 0) throw SystemError("cannot write to " + directory.string());
        const auto database = directory / DatabaseFile::kName;
        if (::access(database.c_str(), W_OK) != 0 && errno != ENOENT) {
            throw SystemError("cannot write to " + database.string());
        }
        return std::nullopt;
    } catch (const Error& error) {
        return error.what();
    }
}

// Entries are code that will run, and anyone can create names in /tmp.
bool MakeTrusted(const fs::path& directory) {
    ::mkdir(directory.c_str(), 0700);
    struct stat status {};
    return ::lstat(directory.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

fs::path NodeDirectory(const Placement& placement) {
    for (const auto& root : placement.node_roots) {
        const auto own = root / fmt::format("olc-{}", ::geteuid());
        if (FileSystemOf(root).networked || !MakeTrusted(own)) continue;
        auto directory = own / ShortHex(Sha256(placement.directory.string()));
        if (MakeTrusted(directory) && !WhyUnwritable(directory)) return directory;
    }
    return {};
}

}  // namespace

FileSystem FileSystemOf(fs::path path) {
    struct statfs status {};
    while (::statfs(path.c_str(), &status) != 0) {
        if (!path.has_parent_path()) return {"unknown", false};
        path = path.parent_path();
    }
    const auto magic = static_cast<std::uint32_t>(status.f_type);
    for (const auto& known : kFileSystems) {
        if (known.magic == magic) return {known.name, known.networked};
    }
    // Treating a local disk as shared costs a little time; the reverse corrupts the database.
    return {fmt::format("type {:#x}", magic), true};
}

Location Locate(const Placement& placement, SingleWarning& warn) {
    const fs::path& directory = placement.directory;
    const auto segments = directory / SegmentStore::kDirectoryName;
    // A file server sees its export as a local disk, so segments that clients left count as evidence too.
    const bool networked =
        !directory.empty() && placement.networked.value_or(FileSystemOf(directory).networked || IsDirectory(segments));
    const auto trouble = networked ? std::nullopt : WhyUnwritable(directory);
    if (!networked && !trouble) return {directory, {}, {}};

    Location location{NodeDirectory(placement), {}, networked ? segments : fs::path()};
    const auto database = directory / DatabaseFile::kName;
    if (!directory.empty() && FileStamp::Of(database.string())) location.frozen_database = database;
    if (trouble) {
        warn(fmt::format("{}; caching in {} instead", *trouble,
                         location.writable.empty() ? "memory" : location.writable.string()));
    }
    return location;
}

}  // namespace olc::cache
