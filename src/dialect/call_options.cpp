#include "src/dialect/call_options.hpp"

#include "src/dialect/options.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

/// Where a target's name starts in word `index`, if it has one.
std::optional<std::size_t> PlaceOfTarget(const std::vector<std::string>& words, std::size_t index) {
    if (index > 0 && IsOneOf(words[index - 1], {"-arch", "--gpu-architecture"})) return 0;
    if (!StartsWithAny(words[index],
                       {"-arch=", "-arch ", "--gpu-architecture=", "--gpu-architecture ", "--offload-arch="}))
        return std::nullopt;
    return words[index].find_first_of("= ") + 1;
}

bool IsObstacle(std::string_view word) {
    if (word.starts_with("-M") || word == "-v") return true;
    word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
    return StartsWithAny(word, {"pch", "create-pch", "use-pch", "include-pch", "save-temps", "time", "ftime-",
                                "fdevice-time-trace", "config", "fmodule", "fplugin", "fpass-plugin", "load", "keep"});
}

}  // namespace

CallOptions::CallOptions(const std::vector<std::string>& words) {
    for (std::size_t index = 0; index < words.size(); ++index) {
        const auto& word = words[index];
        if (const auto place = PlaceOfTarget(words, index)) {
            const auto name = Trim(word.substr(*place));
            has_opaque_output |= name.starts_with("lto_");
            const TargetProperties named(ReplaceAll(ReplaceAll(name, "compute_", "sm_"), "lto_", "sm_"));
            if (target && *target != named) obstacle = word;
            target = named;
        }
        has_line_info |= AsksForLineInfo(word).value_or(false);
        has_opaque_output |= IsOneOf(word, {"-dlto", "--dlink-time-opt", "-optix-ir", "--optix-ir", "-fgpu-rdc"});
        if (word.starts_with('@') || (word.starts_with('-') && IsObstacle(word))) obstacle = word;
    }
}

std::vector<std::string> Retargeted(std::vector<std::string> words, const TargetProperties& target) {
    for (std::size_t index = 0; index < words.size(); ++index) {
        const auto place = PlaceOfTarget(words, index);
        if (!place) continue;
        auto& word = words[index];
        const auto number = word.find('_', *place);
        word = target.GetVendor() == Vendor::Nvidia && number != word.npos
                   ? word.substr(0, number) + target.DbId().substr(target.DbId().find('_'))
                   : word.substr(0, *place) + target.DbId();
    }
    return words;
}

}  // namespace olc
