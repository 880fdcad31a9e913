#include "src/dialect/toolchain.hpp"

#include <fmt/compile.h>

#include "src/source/registry.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

/// Each part of the toolkit has its root even if it is not installed, so that a program that does not use it has the
/// same key everywhere.
std::vector<Root> WithToolkit(std::vector<Root> roots, const std::vector<std::string>& directories) {
    for (std::size_t index = 0; index < directories.size(); ++index) {
        const auto& directory = directories[index];
        roots.push_back({.name = fmt::format("/.olc/toolkit-{}/", index + 1),
                         .location = directory + '/',
                         .on_disk = !directory.empty()});
    }
    return roots;
}

}  // namespace

std::string LineDirective(std::string_view name, std::size_t line) {
    std::string literal;
    for (const char c : name) {
        const bool plain = c != '"' && c != '\\' && c != '?' && static_cast<unsigned char>(c) >= ' ';
        plain ? literal += c : literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return fmt::format("#line {} \"{}\"\n", line, literal);
}

std::string IncludeDirective(std::string_view name, bool quoted) {
    quoted = quoted && !Contains(name, "\"");
    if (std::ranges::any_of(name, [&](char c) { return c == '\r' || c == '\n' || (c == '>' && !quoted); })) {
        throw Error(fmt::format("'{}' has a character that no #include can hold", name));
    }
    return fmt::format(FMT_COMPILE("#include {}{}{}\n"), quoted ? '"' : '<', name, quoted ? '"' : '>');
}

Toolchain::Toolchain(Traits traits, Installation installation, std::vector<Root> own_headers, cache::BinaryCache& cache)
    : traits_(std::move(traits)),
      installation_(std::move(installation)),
      stamps_(Stamps()),
      identity_(DigestOf(IdentifyLibraries(installation_.libraries, cache), traits_.environment)),
      system_(WithToolkit(std::move(own_headers), installation_.include_directories)) {
    for (const auto& path : installation_.include_directories) own_directories_.push_back(DirectoryIdentity(path));
}

Root Toolchain::OwnHeaders(std::string_view vendor_folder, std::span<const char* const> standard_headers) {
    SourceMap files;
    for (auto [name, text] : BuiltinFiles()) {
        const bool is_own = Consume(name, vendor_folder);
        if (is_own || name.starts_with("olc/") || (Consume(name, "portable/") && !files.contains(name))) {
            files[std::string(name)] = std::make_shared<SourceText>(std::string(text));
        }
    }
    const auto& pattern = files.at("__standard_header")->text;
    for (const char* name : standard_headers) {
        files.emplace(name, std::make_shared<SourceText>(ReplaceAll(pattern, "__NAME__", name)));
    }
    return {kHeadersRoot, "", {std::make_shared<const SourceMap>(std::move(files))}, false};
}

std::vector<std::optional<FileStamp>> Toolchain::Stamps() const {
    std::vector<std::optional<FileStamp>> stamps(installation_.libraries.size());
    std::ranges::transform(installation_.libraries, stamps.begin(), FileStamp::Of);
    return stamps;
}

bool Toolchain::IsUnchanged() const { return Stamps() == stamps_; }

bool Toolchain::IsOwnIncludeDirectory(const std::pair<dev_t, ino_t>& directory) const {
    return std::ranges::count(own_directories_, std::optional(directory)) > 0;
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
    if (!toolchain)
        toolchain = amd ? FindHipToolchain(settings_, nullptr, cache_) : FindCudaToolchain(settings_, nullptr, cache_);
    return *toolchain;
}

Toolchain& Toolchains::For(const VendorCall& call) {
    const std::scoped_lock lock(mutex_);
    auto& toolchain = for_calls_[ByteWriter()(call.library, call.comgr, call.environment).Take()];
    if (toolchain) return *toolchain;
    if (!FileStamp::Of(call.library)) throw Error("the compiler " + call.library + " is not installed here");
    toolchain = (VendorOf(call) == Vendor::Amd ? FindHipToolchain : FindCudaToolchain)(settings_, &call, cache_);
    return *toolchain;
}

Vendor VendorOf(const VendorCall& call) {
    return Contains(call.library.substr(call.library.rfind('/') + 1), "nvrtc") ? Vendor::Nvidia : Vendor::Amd;
}

}  // namespace olc
