#pragma once

#include <olc/options.hpp>

#include "cache/binary_cache.hpp"

/// The only place where olc reads its environment.
namespace olc {

/// Where a vendor's libraries may be installed.
struct LibrarySearch {
    std::vector<std::string> library_path;  ///< LD_LIBRARY_PATH
    std::vector<std::string> rocm_roots, cuda_roots;

    static LibrarySearch FromEnvironment();
};

/// CompilerOptions with each gap filled and each value checked.
struct Settings {
    explicit Settings(const CompilerOptions& options);

    Logger log;
    cache::CacheConfig cache;
    std::vector<std::string> kernel_path;
    std::string hiprtc_library, nvrtc_library, record;
    std::optional<unsigned> jobs;
    std::chrono::milliseconds time_limit, idle_time;
    bool use_pch;
    LibrarySearch libraries;
    /// HIPRTC_COMPILE_OPTIONS_APPEND. olc parses it like any options, so that its -I and -D are tracked.
    std::string appended_hip_options;
    /// NAME=value for each variable that changes hipRTC's output.
    std::vector<std::string> hip_environment;
    /// All that a worker sees of the environment beside its toolchain's variables, so nothing else can change what it
    /// builds.
    std::vector<std::string> worker_environment;
    /// Where a worker may make its directory, best first.
    std::vector<std::string> scratch_roots;
};

/// OLC_DEVICE_CU, unless `option` is set.
std::optional<std::size_t> ComputeUnitOverride(std::optional<std::size_t> option = {});
/// OLC_SYNC_LAUNCHES, unless `option` is set.
bool SynchronousLaunches(std::optional<bool> option);
bool UnderComputeSanitizer();
/// OLC_SEPARATE_ALLOCATIONS, else whether compute-sanitizer runs this process.
bool SeparateAllocations();
/// This process's number among those of its job on this host.
std::optional<unsigned> LocalRank();

}  // namespace olc
