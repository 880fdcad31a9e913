#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/logger.hpp"
#include "support/paths.hpp"

namespace olc::cache {

struct FileSystem {
    std::string name;
    bool networked = false;
};

/// The file system that holds `path`, or would once it is created.
FileSystem FileSystemOf(fs::path path);

struct Placement {
    fs::path directory;                  ///< the one asked for; empty if there is no home
    std::optional<bool> networked{};     ///< overrides detection
    std::vector<fs::path> node_roots{};  ///< where a private, node-local directory may go, best first
};

/// Where each part of the cache lives. A part that is absent has an empty path.
struct Location {
    fs::path writable;         ///< holds the database and the leases; only this host ever writes there
    fs::path frozen_database;  ///< a database that this host may read but must not write
    fs::path segments;
};

Location Locate(const Placement& placement, SingleWarning& warn);

}  // namespace olc::cache
