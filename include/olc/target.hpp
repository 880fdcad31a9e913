#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <olc/export.hpp>

namespace olc {

enum class Vendor { Amd, Nvidia };

/// A GPU architecture and its features: `gfx90a`, `gfx90a:sramecc+:xnack-`, `sm_90`.
class OLC_API TargetProperties {
public:
    /// Throws if `id` is not spelled like a target. Whether a compiler knows it shows when one compiles.
    explicit TargetProperties(std::string_view id);

    Vendor GetVendor() const { return name_[0] == 'g' ? Vendor::Amd : Vendor::Nvidia; }
    /// The processor alone: `gfx90a`.
    const std::string& Name() const { return name_; }
    /// With its features, in their standard order: `gfx90a:sramecc+:xnack-`.
    const std::string& DbId() const { return id_; }
    /// On, off, or unset, which in code means that either will do.
    std::optional<bool> Xnack() const { return xnack_; }
    std::optional<bool> Sramecc() const { return sramecc_; }

    /// Whether a device of this target runs code that was built for `code`.
    bool Runs(const TargetProperties& code) const;
    /// This target, then the others whose cached code may serve it, the best first.
    std::vector<TargetProperties> Compatible() const;
    /// This target with what `other` adds to it. Empty if the two contradict each other.
    std::optional<TargetProperties> Refined(const TargetProperties& other) const;

    bool operator==(const TargetProperties& other) const { return id_ == other.id_; }
    bool operator!=(const TargetProperties& other) const { return id_ != other.id_; }

private:
    TargetProperties(std::string name, std::optional<bool> sramecc, std::optional<bool> xnack);

    std::string name_, id_;
    std::optional<bool> sramecc_, xnack_;
};

}  // namespace olc
