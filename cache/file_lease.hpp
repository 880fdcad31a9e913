#pragma once

#include "cache/entry.hpp"
#include "cache/lease.hpp"
#include "support/paths.hpp"

namespace olc::cache {

/// A lease among the processes of one host: a locked file in `cache_directory`. The lock dies with its holder, and
/// the file's time stamp shows whether a holder that lives is still running.
LeaseAttempt TryFileLease(const fs::path& cache_directory, const Key& key);

/// Removes the files that killed or failed holders left.
void SweepFileLeases(const fs::path& cache_directory);

}  // namespace olc::cache
