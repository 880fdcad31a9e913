#include "tools/compile/plan.hpp"

#include <charconv>
#include <optional>

#include <boost/algorithm/string/replace.hpp>

#include <olc/builtin.hpp>
#include <olc/device.hpp>
#include <olc/manifest.hpp>

namespace olc::tool {
namespace {

using Strings = std::vector<std::string>;

/// Asks the drivers only if it has to, and only once: starting one takes longer than a warm run.
class InstalledGpus {
public:
    Strings Targets() {
        Strings targets;
        for (const auto& device : Devices()) {
            if (std::ranges::count(targets, device.target.DbId()) == 0) targets.push_back(device.target.DbId());
        }
        return targets;
    }
    std::size_t ComputeUnits() { return Devices().empty() ? 0 : Devices()[0].compute_units; }

private:
    const std::vector<DeviceInfo>& Devices() {
        if (!devices_) devices_ = ListDevices();
        return *devices_;
    }

    std::optional<std::vector<DeviceInfo>> devices_;
};

std::string ExtraParams(const Selection& selection) {
    std::string params;
    for (const auto& text : selection.params) params += ' ' + text;
    const auto add = [&](const char* flag, const Strings& values) {
        for (const auto& value : values) params += flag + boost::replace_all_copy(value, "'", R"('\'')") + '\'';
    };
    add(" '-D", selection.defines);
    add(" '-I", selection.include_directories);
    return params;
}

Rank ParseShard(const std::string& text) {
    if (text.empty()) return {};
    if (text == "auto") return LauncherRank().value_or(Rank{});
    Rank shard{0, 0};
    const char* end = text.data() + text.size();
    const auto index = std::from_chars(text.data(), end, shard.index);
    const bool whole =
        index.ec == std::errc() && *index.ptr == '/' && std::from_chars(index.ptr + 1, end, shard.count).ptr == end;
    if (!whole || shard.index >= shard.count)
        throw Error("--shard takes auto, or I/N with I from 0 to N - 1, not '" + text + "'");
    return shard;
}

}  // namespace

std::vector<CompileRequest> Plan(const Selection& selection) {
    if (selection.sources.empty() && selection.manifests.empty() && !selection.builtin) {
        throw Error("nothing to compile: name a source, a --manifest or --builtin (see --help)");
    }
    if (selection.sources.empty() && !selection.kernels.empty())
        throw Error("--kernel needs a source on the command line");
    const auto shard = ParseShard(selection.shard);
    InstalledGpus gpus;
    ManifestOptions options{{}, [&] { return gpus.Targets(); }, [&] { return gpus.ComputeUnits(); }};
    const auto add_target = [](Strings& targets, const std::string& target) {
        const auto id = TargetProperties(target).DbId();
        if (std::ranges::count(targets, id) == 0) targets.push_back(id);
    };
    for (const auto& target : selection.targets) add_target(options.targets, target);
    const auto extra = ExpandComputeUnits(ExtraParams(selection), options);

    std::vector<CompileRequest> requests;
    auto targets = options.targets;
    for (const auto& manifest : selection.manifests) {
        for (auto& request : LoadManifest(manifest, options)) {
            add_target(targets, request.target);
            request.params += request.params.empty() && !extra.empty() ? extra.substr(1) : extra;
            requests.push_back(std::move(request));
        }
    }
    if (!selection.sources.empty() || selection.builtin) {
        if (targets.empty()) targets = gpus.Targets();
        if (targets.empty()) throw Error("no target: pass --arch, such as --arch gfx90a, since no GPU is installed");
    }
    for (const auto& target : targets) {
        for (const auto& source : selection.sources) requests.push_back({source, target, extra, selection.kernels});
        if (selection.builtin)
            std::ranges::move(BuiltinPrograms(TargetProperties(target)), std::back_inserter(requests));
    }

    std::vector<CompileRequest> share;
    for (std::size_t index = shard.index; index < requests.size(); index += shard.count)
        share.push_back(std::move(requests[index]));
    return share;
}

}  // namespace olc::tool
