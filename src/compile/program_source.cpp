#include "src/compile/program_source.hpp"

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

}  // namespace

bool NamesCodeObject(std::string_view name) { return IsOneOf(ExtensionOf(name), {".hsaco", ".co", ".cubin", ".ptx"}); }

std::string FindProgramFile(const std::string& name, const std::vector<std::string>& kernel_path) {
    const auto path = Search(name, kernel_path, [](const std::string& candidate) {
        return FileStamp::Of(candidate) ? std::optional(candidate) : std::nullopt;
    });
    if (!path) NotFound(name, kernel_path);
    return *path;
}

Unit FindProgramSource(const CompileRequest& request, const std::vector<std::string>& kernel_path,
                       SourceReader& reader) {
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

    const auto file_name = name.substr(name.rfind('/') + 1), normal = NormalPath(name);
    if (auto text = request.text ? std::make_shared<const SourceText>(*request.text) : FindRegisteredSource(normal)) {
        return {std::move(text), normal, file_name};
    }
    // Built-in kernels come before files: no stray file may stand in for one.
    if (name.starts_with("olc/")) {
        if (auto text = FindBuiltinSource(name)) return {std::move(text), name, file_name};
    }
    auto unit = Search(name, kernel_path, [&](const std::string& path) -> std::optional<Unit> {
        auto file = reader.Read(path);
        if (!file) return std::nullopt;
        return Unit{.text = std::move(file->text), .path = path, .name = file_name, .stamp = file->stamp};
    });
    if (!unit) NotFound(name, kernel_path);
    return std::move(*unit);
}

}  // namespace olc
