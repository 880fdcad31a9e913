#include <fmt/core.h>

#include <olc/code_object.hpp>

#include "src/object/formats.hpp"
#include "src/object/kernel_name.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

std::string Listing(const std::vector<const KernelInfo*>& kernels) {
    constexpr std::size_t kMostShown = 50;
    std::vector<std::string> names;
    for (const KernelInfo* kernel : kernels) {
        names.push_back(names.size() == kMostShown ? "..." : Signature(kernel->symbol));
        if (names.size() > kMostShown) break;
    }
    return Join(names, "; ");
}

std::vector<const KernelInfo*> Matching(const std::vector<KernelInfo>& kernels, std::string_view name) {
    for (const KernelInfo& kernel : kernels) {
        if (kernel.symbol == name) return {&kernel};
    }
    const auto wanted = CanonicalName(name);
    for (const KernelInfo& kernel : kernels) {
        if (std::ranges::count(kernel.instances, wanted) > 0) return {&kernel};
    }
    std::vector<const KernelInfo*> matches;
    for (const KernelInfo& kernel : kernels) {
        const auto own = wanted.ends_with(')') ? Signature(kernel.symbol) : kernel.name;
        if (CanonicalName(own) == wanted) matches.push_back(&kernel);
    }
    return matches;
}

}  // namespace

CodeObject::CodeObject(Contents contents) : contents_(std::make_shared<const Contents>(std::move(contents))) {}

CodeObject CodeObject::FromImage(std::string image) { return CodeObject(ReadImage(std::move(image))); }

const KernelInfo* CodeObject::FindKernel(std::string_view name) const {
    const auto matches = Matching(Kernels(), name);
    return matches.size() == 1 ? matches[0] : nullptr;
}

const KernelInfo& CodeObject::Kernel(std::string_view name) const {
    const auto matches = Matching(Kernels(), name);
    if (matches.size() == 1) return *matches[0];
    if (!matches.empty()) {
        throw Error(fmt::format("kernel '{}' is overloaded; name it with its parameters: {}", name, Listing(matches)));
    }
    std::vector<const KernelInfo*> all;
    for (const KernelInfo& kernel : Kernels()) all.push_back(&kernel);
    throw Error(fmt::format("no kernel '{}'; the program has {}{}", name, all.empty() ? "none" : Listing(all),
                            IsTemplateInstance(name) ? "" : " (a template needs its arguments, as in scale<float>)"));
}

}  // namespace olc
