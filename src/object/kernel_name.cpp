#include "src/object/kernel_name.hpp"

#include <boost/core/demangle.hpp>

#include "support/text.hpp"

namespace olc {

std::string Signature(const std::string& symbol) {
    // The demangler would take a kernel called "f" for the type float.
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string SourceName(const std::string& symbol) {
    const auto signature = ReplaceAll(Signature(symbol), "(anonymous namespace)::", "");
    std::string_view name = signature;
    Consume(name, "void ");
    if (!name.ends_with(')')) return std::string(name);
    int depth = 0;
    do {
        depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
        name.remove_suffix(1);
    } while (depth > 0 && !name.empty());
    return std::string(name);
}

std::string CanonicalName(std::string_view name) {
    const auto must_stay_apart = [](char left, char right) {
        return (IsWordCharacter(left) && IsWordCharacter(right)) || (left == right && Contains("+-'", {&left, 1}));
    };
    std::string canonical;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (IsSpace(name[at])) continue;
        if (!canonical.empty() && IsSpace(name[at - 1]) && must_stay_apart(canonical.back(), name[at]))
            canonical += ' ';
        canonical += name[at];
    }
    std::string_view bare = canonical;
    Consume(bare, "&");
    Consume(bare, "::");
    return std::string(bare);
}

bool IsTemplateInstance(std::string_view name) { return Contains(name.substr(0, name.find('(')), "<"); }

std::vector<std::string> InstancesAmong(const std::vector<std::string>& kernels) {
    std::vector<std::string> instances;
    for (const auto& kernel : kernels) {
        if (IsTemplateInstance(kernel)) instances.push_back(CanonicalName(kernel));
    }
    std::ranges::sort(instances);
    instances.erase(std::unique(instances.begin(), instances.end()), instances.end());
    return instances;
}

}  // namespace olc
