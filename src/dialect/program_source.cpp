#include "src/dialect/program_source.hpp"

#include <fmt/core.h>

#include "src/source/registry.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

std::string_view ExtensionOf(std::string_view name) { return name.substr(std::min(name.rfind('.'), name.size())); }

[[noreturn]] void NotFound(const std::string& name, const std::vector<std::string>& kernel_path) {
    if (IsDirectory(name)) throw Error(fmt::format("'{}' is a directory, not a program", name));
    throw Error(fmt::format("cannot find '{}': no such file{}, and no source is registered under that name", name,
                            kernel_path.empty() ? "" : " here or in " + Join(kernel_path, ", ")));
}

/// The first answer of `attempt` for `name` as given, then in each directory of the kernel path.
template <class Attempt>
auto Search(const std::string& name, const std::vector<std::string>& kernel_path, const Attempt& attempt) {
    auto found = attempt(name);
    for (auto directory = kernel_path.begin(); !found && name[0] != '/' && directory != kernel_path.end();
         ++directory) {
        found = attempt(*directory + '/' + name);
    }
    return found;
}

ProgramSource Locate(const CompileRequest& request, const std::vector<std::string>& kernel_path,
                     const SourceMap* registered, SourceReader& reader) {
    const std::string& name = request.source;
    const auto normal = NormalPath(name);
    if (request.text) return {{std::make_shared<const SourceText>(*request.text)}, normal};
    if (registered && registered->contains(normal)) return {{registered->at(normal)}, normal};
    // Built-in kernels come before files: no stray file may stand in for one.
    if (name.starts_with("olc/")) {
        if (auto text = FindBuiltinSource(name)) return {{std::move(text)}, name};
    }
    auto source = Search(name, kernel_path, [&](const std::string& path) -> std::optional<ProgramSource> {
        auto file = reader.Read(path);
        if (!file) return std::nullopt;
        return ProgramSource{std::move(*file), path};
    });
    if (!source) NotFound(name, kernel_path);
    return std::move(*source);
}

}  // namespace

bool NamesCodeObject(std::string_view name) { return IsOneOf(ExtensionOf(name), {".hsaco", ".co", ".cubin", ".ptx"}); }

std::string FindProgramFile(const std::string& name, const std::vector<std::string>& kernel_path) {
    const auto path = Search(name, kernel_path, [](const std::string& candidate) {
        return FileStamp::Of(candidate) ? std::optional(candidate) : std::nullopt;
    });
    if (!path) NotFound(name, kernel_path);
    return *path;
}

ProgramSource FindProgramSource(const CompileRequest& request, const std::vector<std::string>& kernel_path,
                                const SourceMap* registered, SourceReader& reader) {
    const std::string& name = request.source;
    if (name.empty() || name.find('\0') != name.npos) throw Error("a program needs a name, with no NUL in it");
    if (IsOneOf(ExtensionOf(name), {".mlir", ".mlir-cpp", ".s", ".cl"})) {
        throw Error(
            fmt::format("{}: olc does not build {} files; it takes HIP or CUDA C++ source, and ready .hsaco, "
                        ".co, .cubin and .ptx files",
                        name, ExtensionOf(name)));
    }
    if (NamesCodeObject(name)) throw Error(name + " is a code object already, not source");
    if (request.text && request.text->size() > kMaxSourceSize)
        throw Error(name + " is larger than the limit of 64 MiB");

    auto source = Locate(request, kernel_path, registered, reader);
    if (const std::string_view text = source.file.text->text; text.find('\0') != text.npos) {
        throw Error(source.path + (StartsWithAny(text, {"\xFF\xFE", "\xFE\xFF"})
                                       ? " is saved as UTF-16; save it as UTF-8"
                                       : " is a binary file, not source text"));
    }
    return source;
}

}  // namespace olc
