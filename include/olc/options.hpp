#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <olc/export.hpp>
#include <olc/log.hpp>

namespace olc {

/// How the cache directory is used. Auto goes by its file system.
enum class CacheMode { Auto, Local, Network };

/// Each option that is left unset comes from the environment variable beside it, else takes its default.
struct CompilerOptions {
    std::optional<std::string> cache_dir;                 ///< OLC_CACHE_DIR; $XDG_CACHE_HOME/olc
    std::optional<std::uint64_t> cache_max_size;          ///< OLC_CACHE_MAX_SIZE; 2 GiB
    std::optional<bool> disable_cache;                    ///< OLC_DISABLE_CACHE
    std::optional<CacheMode> cache_mode;                  ///< OLC_CACHE_MODE
    std::optional<std::string> node_cache_dir;            ///< OLC_NODE_CACHE_DIR; $TMPDIR, /tmp or /dev/shm
    std::optional<std::vector<std::string>> bundles;      ///< OLC_CACHE_BUNDLES
    std::optional<std::string> remote_cache;              ///< OLC_REMOTE_CACHE
    std::optional<std::string> remote_key;                ///< OLC_REMOTE_KEY
    std::optional<bool> remote_read_only;                 ///< OLC_REMOTE_READ_ONLY
    std::optional<std::vector<std::string>> kernel_path;  ///< OLC_KERNEL_PATH
    std::optional<std::string> hiprtc_library;            ///< OLC_HIPRTC_LIBRARY
    std::optional<std::string> nvrtc_library;             ///< OLC_NVRTC_LIBRARY
    std::optional<std::string> record;                    ///< OLC_RECORD
    std::optional<unsigned> jobs;                         ///< OLC_JOBS; by CPUs and memory
    std::optional<std::chrono::milliseconds> time_limit;  ///< OLC_COMPILE_TIMEOUT, in seconds; 600
    std::optional<bool> disable_pch;                      ///< OLC_DISABLE_PCH
    std::optional<LogLevel> log_level;                    ///< OLC_LOG; warning

    /// A worker with nothing to do for this long exits.
    std::chrono::milliseconds idle_time = std::chrono::seconds(5);
    /// Replaces standard error.
    LogSink log_sink;
};

/// Reads a size as OLC_CACHE_MAX_SIZE takes it: `500M`, `1.5G`, `4096`. Units are powers of 1024.
OLC_API std::uint64_t ParseSize(std::string_view text);

/// A process's place among those that a launcher started together.
struct Rank {
    unsigned index = 0, count = 1;
};

/// As Open MPI, MPICH, Intel MPI or Slurm report it. Empty outside a launcher.
OLC_API std::optional<Rank> LauncherRank();

}  // namespace olc
