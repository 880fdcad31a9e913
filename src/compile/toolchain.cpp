#include "src/compile/toolchain.hpp"

#include "support/text.hpp"

namespace olc {

Toolchain::Toolchain(Traits traits, Installation installation, cache::BinaryCache& cache)
    : traits_(std::move(traits)),
      installation_(std::move(installation)),
      stamps_(Stamps()),
      identity_(DigestOf(IdentifyLibraries(installation_.libraries, cache), traits_.environment)),
      headers_(traits_.header_folder, installation_.include_directories, traits_.toolkit_needs_stand_ins) {}

std::vector<std::optional<FileStamp>> Toolchain::Stamps() const {
    std::vector<std::optional<FileStamp>> stamps(installation_.libraries.size());
    std::ranges::transform(installation_.libraries, stamps.begin(), FileStamp::Of);
    return stamps;
}

bool Toolchain::IsUnchanged() const { return Stamps() == stamps_; }

bool Toolchain::IsOwnIncludeDirectory(const std::string& directory) const {
    return std::ranges::any_of(installation_.include_directories,
                               [&](const std::string& own) { return SameDirectory(own, directory); });
}

bool Toolchain::IsReservedName(std::string_view name) {
    return name.starts_with('_') ||
           IsOneOf(name, {"auto",   "bool",   "char",   "class",         "const",  "constexpr", "double",  "explicit",
                          "extern", "float",  "inline", "int",           "long",   "noexcept",  "private", "protected",
                          "short",  "signed", "static", "static_assert", "struct", "unsigned",  "void",    "volatile"});
}

Toolchain& Toolchains::For(Vendor vendor) {
    const std::scoped_lock lock(mutex_);
    const bool amd = vendor == Vendor::Amd;
    auto& toolchain = amd ? hip_ : cuda_;
    if (!toolchain) toolchain = amd ? FindHipToolchain(settings_, cache_) : FindCudaToolchain(settings_, cache_);
    return *toolchain;
}

}  // namespace olc
