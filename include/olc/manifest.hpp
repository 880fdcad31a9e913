#pragma once

#include <functional>
#include <string>
#include <vector>

#include <olc/compiler.hpp>

namespace olc {

struct ManifestOptions {
    /// Replace the manifest's own targets.
    std::vector<std::string> targets{};
    /// Asked for a program that names no target.
    std::function<std::vector<std::string>()> default_targets{};
    /// Asked for `{cu}` where OLC_DEVICE_CU is not set. Returns 0 if there is no GPU to ask.
    std::function<std::size_t()> default_compute_units{};
};

/// One request for each program, matrix combination and target of a TOML manifest, in a fixed order.
/// Throws, naming the line, at anything that is not part of the format.
OLC_API std::vector<CompileRequest> LoadManifest(const std::string& path, const ManifestOptions& options = {});

/// `params` with each `{cu}` replaced, as in a manifest.
OLC_API std::string ExpandComputeUnits(const std::string& params, const ManifestOptions& options);

}  // namespace olc
