#include "src/config/settings.hpp"

#include <cmath>
#include <cstdlib>

#include <boost/algorithm/string/case_conv.hpp>

#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

std::optional<std::string> Variable(const char* name) {
    const char* value = std::getenv(name);
    return value && *value ? std::optional<std::string>(value) : std::nullopt;
}

/// `option`, else the variable through `parse`.
template <class Value, class Parse>
std::optional<Value> Read(const std::optional<Value>& option, const char* name, const Parse& parse) {
    const auto text = option ? std::nullopt : Variable(name);
    if (!text) return option;
    try {
        return parse(*text);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
    }
}

std::string Text(const std::optional<std::string>& option, const char* name) {
    return option ? *option : Variable(name).value_or("");
}

Strings List(const std::optional<Strings>& option, const char* name) {
    return option ? *option : Split(Text({}, name), ':');
}

/// Anchored now, since an app may change its directory later.
std::string Absolute(const std::string& path) { return path.empty() ? path : fs::absolute(path).string(); }

unsigned ParseCount(std::string_view text) {
    const auto count = ParseNumber<int>(text);
    if (!count || *count <= 0) throw Error(fmt::format("expected a whole number above 0, not '{}'", text));
    return *count;
}

template <class Value>
Value ParseChoice(const std::string& text, std::initializer_list<std::pair<const char*, Value>> choices) {
    Strings names;
    for (const auto& [name, value] : choices) {
        if (boost::to_lower_copy(text) == name) return value;
        names.emplace_back(name);
    }
    throw Error(fmt::format("expected one of {}, not '{}'", Join(names, ", "), text));
}

bool Flag(std::optional<bool> option, const char* name) {
    const auto parse = [](const std::string& text) {
        return ParseChoice<bool>(text, {{"1", true},
                                        {"0", false},
                                        {"true", true},
                                        {"false", false},
                                        {"on", true},
                                        {"off", false},
                                        {"yes", true},
                                        {"no", false}});
    };
    return Read(option, name, parse).value_or(false);
}

LogLevel ParseLevel(const std::string& text) {
    return ParseChoice<LogLevel>(
        text,
        {{"off", LogLevel::Off}, {"warning", LogLevel::Warning}, {"info", LogLevel::Info}, {"debug", LogLevel::Debug}});
}

CacheMode ParseMode(const std::string& text) {
    return ParseChoice<CacheMode>(
        text, {{"auto", CacheMode::Auto}, {"local", CacheMode::Local}, {"network", CacheMode::Network}});
}

std::string DefaultCacheDirectory() {
    if (const auto base = Variable("XDG_CACHE_HOME"); base && base->starts_with('/')) return *base + "/olc";
    // A home that is absent, as on some compute nodes, is not ours to create.
    if (const auto home = Variable("HOME"); home && IsDirectory(*home)) return *home + "/.cache/olc";
    return {};
}

/// The values of those of `names` that are set, then `defaults`.
Strings Directories(std::initializer_list<const char*> names, const Strings& defaults) {
    Strings directories;
    for (const char* name : names) {
        if (const auto value = Variable(name)) directories.push_back(Absolute(*value));
    }
    directories.insert(directories.end(), defaults.begin(), defaults.end());
    return directories;
}

Strings Assignments(std::initializer_list<const char*> names) {
    Strings assignments;
    for (const char* name : names) {
        if (const auto value = Variable(name)) assignments.push_back(fmt::format("{}={}", name, *value));
    }
    return assignments;
}

std::optional<cache::RemoteConfig> RemoteSettings(const CompilerOptions& options) {
    std::optional<cache::RedisAddress> address;
    if (options.remote_cache) {
        if (!options.remote_cache->empty()) address = cache::RedisAddress::Parse(*options.remote_cache);
    } else {
        address = Read(address, "OLC_REMOTE_CACHE", cache::RedisAddress::Parse);
    }
    const bool read_only = Flag(options.remote_read_only, "OLC_REMOTE_READ_ONLY");
    if (!address) return std::nullopt;
    return cache::RemoteConfig{*address, Text(options.remote_key, "OLC_REMOTE_KEY"), read_only};
}

cache::CacheConfig CacheSettings(const CompilerOptions& options) {
    cache::CacheConfig config;
    config.enabled = !Flag(options.disable_cache, "OLC_DISABLE_CACHE");
    config.max_size = Read(options.cache_max_size, "OLC_CACHE_MAX_SIZE", [](const std::string& text) {
                          if (const auto size = ParseSize(text)) return size;
                          throw Error("must be above 0; OLC_DISABLE_CACHE=1 turns the cache off");
                      }).value_or(config.max_size);
    config.bundles = List(options.bundles, "OLC_CACHE_BUNDLES");
    config.remote = RemoteSettings(options);

    const auto directory = Text(options.cache_dir, "OLC_CACHE_DIR");
    config.placement.directory = Absolute(directory.empty() ? DefaultCacheDirectory() : directory);
    const auto mode = Read(options.cache_mode, "OLC_CACHE_MODE", ParseMode).value_or(CacheMode::Auto);
    if (mode != CacheMode::Auto) config.placement.networked = mode == CacheMode::Network;
    if (const auto root = Text(options.node_cache_dir, "OLC_NODE_CACHE_DIR"); !root.empty()) {
        config.placement.node_roots.emplace_back(Absolute(root));
    }
    for (const auto& root : Directories({"TMPDIR"}, {"/tmp", "/dev/shm"}))
        config.placement.node_roots.emplace_back(root);
    return config;
}

std::optional<unsigned> Number(const char* name) { return ParseNumber<unsigned>(Text({}, name)); }

}  // namespace

std::uint64_t ParseSize(std::string_view text) {
    const auto digits = text.substr(0, text.find_first_not_of("0123456789."));
    const auto unit = boost::to_upper_copy(Trim(text.substr(digits.size())));
    const auto number = ParseNumber<double>(digits);
    const auto power = unit.empty() || unit == "B" ? 0 : std::string_view("KMGT").find(unit[0]) + 1;
    const bool known_unit = unit.empty() || unit == "B" || (power > 0 && IsOneOf(unit.substr(1), {"", "B", "IB"}));
    const double size = std::ldexp(number.value_or(0), 10 * static_cast<int>(power));
    if (!number || !known_unit || size >= 0x1p62) {
        throw Error(fmt::format("expected a size like 500M or 2G, not '{}'", text));
    }
    return static_cast<std::uint64_t>(size);
}

LibrarySearch LibrarySearch::FromEnvironment() {
    LibrarySearch search{List({}, "LD_LIBRARY_PATH"),
                         Directories({"ROCM_PATH", "HIP_PATH", "CONDA_PREFIX"}, {"/opt/rocm"}),
                         Directories({"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}, {"/usr/local/cuda"})};
    for (auto& directory : search.library_path) directory = Absolute(directory);
    return search;
}

Settings::Settings(const CompilerOptions& options)
    : log(Read(options.log_level, "OLC_LOG", ParseLevel).value_or(LogLevel::Warning), options.log_sink),
      cache(CacheSettings(options)),
      kernel_path(List(options.kernel_path, "OLC_KERNEL_PATH")),
      hiprtc_library(Text(options.hiprtc_library, "OLC_HIPRTC_LIBRARY")),
      nvrtc_library(Text(options.nvrtc_library, "OLC_NVRTC_LIBRARY")),
      record(Absolute(Text(options.record, "OLC_RECORD"))),
      jobs(Read(options.jobs, "OLC_JOBS", ParseCount)),
      time_limit(Read(options.time_limit, "OLC_COMPILE_TIMEOUT",
                      [](const std::string& text) { return std::chrono::seconds(ParseCount(text)); })
                     .value_or(std::chrono::minutes(10))),
      idle_time(options.idle_time),
      use_pch(!Flag(options.disable_pch, "OLC_DISABLE_PCH")),
      libraries(LibrarySearch::FromEnvironment()),
      appended_hip_options(Text({}, "HIPRTC_COMPILE_OPTIONS_APPEND")),
      hip_environment(Assignments({"HIPRTC_LINK_OPTIONS_APPEND", "AMD_COMGR_DRIVER_OPTIONS_APPEND",
                                   "GPU_ENABLE_WGP_MODE", "GPU_ENABLE_WAVE32_MODE"})),
      worker_environment(Assignments({"TZ"})),  // for __TIME__
      // Memory first: comgr writes some eighty files for each compile.
      scratch_roots({"/dev/shm"}) {
    if (jobs == 0U) throw Error("the number of jobs must be above 0");
    if (time_limit.count() <= 0) throw Error("the time limit must be above 0");
    for (auto& directory : kernel_path) directory = Absolute(directory);
    if (!libraries.library_path.empty()) {
        worker_environment.push_back("LD_LIBRARY_PATH=" + Join(libraries.library_path, ":"));
    }
    for (auto& root : Directories({"TMPDIR"}, {"/tmp", "/var/tmp"})) scratch_roots.push_back(std::move(root));
}

std::optional<std::size_t> ComputeUnitOverride(std::optional<std::size_t> option) {
    if (option == 0U) throw Error("the number of compute units must be above 0");
    return Read(option, "OLC_DEVICE_CU", ParseCount);
}

bool SynchronousLaunches(std::optional<bool> option) { return Flag(option, "OLC_SYNC_LAUNCHES"); }

bool UnderComputeSanitizer() {
    return Variable("NV_SANITIZER_INJECTION_PORT_BASE") || Variable("NV_SANITIZER_INJECTION_PORT_RANGE_BEGIN");
}

bool SeparateAllocations() {
    return Variable("OLC_SEPARATE_ALLOCATIONS") ? Flag({}, "OLC_SEPARATE_ALLOCATIONS") : UnderComputeSanitizer();
}

std::optional<Rank> LauncherRank() {
    // MPI comes first: under mpirun in a Slurm job, Slurm's variables describe the helper that started the ranks.
    // SLURM_NTASKS is set in the batch script too, where one process runs; the step's count is set by srun alone.
    for (const auto& [index_name, count_name] :
         {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), std::pair("PMI_RANK", "PMI_SIZE"),
          std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
        const auto index = Number(index_name), count = Number(count_name);
        if (index && count && *index < *count) return Rank{*index, *count};
    }
    return std::nullopt;
}

std::optional<unsigned> LocalRank() {
    for (const char* name : {"LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                             "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"}) {
        if (const auto rank = Number(name)) return rank;
    }
    return std::nullopt;
}

}  // namespace olc
