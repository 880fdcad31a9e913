#include <fmt/core.h>

#include <olc/error.hpp>
#include <olc/target.hpp>

#include "support/text.hpp"

namespace olc {
namespace {

using Feature = std::optional<bool>;

bool IsProcessor(std::string_view name) {
    if (Consume(name, "gfx")) {
        const auto allowed = [](char c) { return IsDigit(c) || c == '-' || (c >= 'a' && c <= 'z'); };
        return name.size() >= 3 && name.size() < 16 && IsDigit(name[0]) && std::ranges::all_of(name, allowed);
    }
    if (!Consume(name, "sm_")) return false;
    if (name.ends_with('a') || name.ends_with('f')) name.remove_suffix(1);
    return name.size() >= 2 && name.size() <= 4 && std::ranges::all_of(name, IsDigit);
}

std::string Spell(std::string id, Feature sramecc, Feature xnack) {
    if (sramecc) id += *sramecc ? ":sramecc+" : ":sramecc-";
    if (xnack) id += *xnack ? ":xnack+" : ":xnack-";
    return id;
}

/// 90 for sm_90 and sm_90a.
int Capability(const std::string& name) { return std::stoi(name.substr(3)); }

/// The generic target whose code a processor runs, or nothing.
std::string_view GenericOf(std::string_view processor) {
    if (IsOneOf(processor, {"gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"})) return "gfx9-generic";
    if (IsOneOf(processor, {"gfx940", "gfx941", "gfx942", "gfx950"})) return "gfx9-4-generic";
    if (processor.starts_with("gfx101")) return "gfx10-1-generic";
    if (processor.starts_with("gfx103")) return "gfx10-3-generic";
    if (StartsWithAny(processor, {"gfx110", "gfx115"})) return "gfx11-generic";
    return processor.starts_with("gfx120") ? "gfx12-generic" : "";
}

bool Agree(Feature one, Feature other) { return !one || !other || one == other; }

}  // namespace

TargetProperties::TargetProperties(std::string name, Feature sramecc, Feature xnack)
    : name_(std::move(name)), id_(Spell(name_, sramecc, xnack)), sramecc_(sramecc), xnack_(xnack) {}

TargetProperties::TargetProperties(std::string_view id) : name_(id.substr(0, id.find(':'))) {
    if (!IsProcessor(name_)) {
        throw Error(fmt::format("unknown target '{}': expected one like gfx90a, gfx90a:xnack- or sm_90", id));
    }
    for (auto rest = id.substr(name_.size()); !rest.empty(); rest.remove_prefix(1)) {
        Feature* feature = Consume(rest, ":sramecc") ? &sramecc_ : Consume(rest, ":xnack") ? &xnack_ : nullptr;
        if (!feature || *feature || GetVendor() != Vendor::Amd || !StartsWithAny(rest, {"+", "-"})) {
            throw Error(fmt::format(
                "bad feature in target '{}': an AMD target takes sramecc and xnack, once each, with + or -", id));
        }
        *feature = rest[0] == '+';
    }
    id_ = Spell(name_, sramecc_, xnack_);
}

bool TargetProperties::Runs(const TargetProperties& code) const {
    if (GetVendor() != code.GetVendor()) return false;
    if (GetVendor() == Vendor::Amd) {
        return (name_ == code.name_ || GenericOf(name_) == code.name_) &&
               (!code.sramecc_ || code.sramecc_ == sramecc_) && (!code.xnack_ || code.xnack_ == xnack_);
    }
    // A cubin runs on later chips of its generation, unless its "a" ties it to one.
    const int own = Capability(name_), needed = Capability(code.name_);
    return code.name_.ends_with('a') ? own == needed : own / 10 == needed / 10 && own >= needed;
}

std::vector<TargetProperties> TargetProperties::Compatible() const {
    std::vector targets{*this};
    if (sramecc_ || xnack_) targets.push_back({name_, {}, {}});
    if (sramecc_ && xnack_) targets.insert(targets.end(), {{name_, {}, xnack_}, {name_, sramecc_, {}}});
    constexpr int kFirstWithSpecificFeatures = 90;
    if (GetVendor() == Vendor::Nvidia && IsDigit(name_.back()) && Capability(name_) >= kFirstWithSpecificFeatures) {
        targets.push_back({name_ + "a", {}, {}});
    }
    // The nearest first. Embedded chips are left out: their code is not promised to run on the others.
    for (const int earlier : {120, 100, 86, 80, 70, 60, 50}) {
        const TargetProperties code("sm_" + std::to_string(earlier), {}, {});
        if (code != *this && Runs(code)) targets.push_back(code);
    }
    return targets;
}

std::optional<TargetProperties> TargetProperties::Refined(const TargetProperties& other) const {
    if (GetVendor() == Vendor::Nvidia && other.GetVendor() == Vendor::Nvidia) {
        if (!Runs(other)) return std::nullopt;
        return name_.starts_with(other.name_) ? *this : other;
    }
    if (name_ != other.name_ || !Agree(sramecc_, other.sramecc_) || !Agree(xnack_, other.xnack_)) return std::nullopt;
    return TargetProperties(name_, sramecc_ ? sramecc_ : other.sramecc_, xnack_ ? xnack_ : other.xnack_);
}

}  // namespace olc
