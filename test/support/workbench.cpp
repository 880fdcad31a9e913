#include "test/support/workbench.hpp"

#include <fmt/core.h>

#include "src/object/elf_file.hpp"

namespace olc::test {

Workbench::Workbench(TestCompiler compiler)
    : compiler_(std::move(compiler)), options_(compiler_.Options(directory_ / "cache")) {
    options_.node_cache_dir = directory_.Path();
    options_.log_sink = [this](LogLevel, std::string_view message) {
        const std::scoped_lock lock(mutex_);
        messages_.emplace_back(message);
    };
}

std::string Workbench::Kernel(const std::string& value) {
    return fmt::format("extern \"C\" __global__ void put(int* out) {{ *out = {}; }}\n", value);
}

CompileRequest Workbench::Request(const std::string& file, const std::string& params) const {
    return {file.starts_with('/') ? file : directory_ / file, compiler_.target, params};
}

CompileRequest Workbench::Numbered(int number) const {
    return {.source = "numbered.hip",
            .target = compiler_.target,
            .params = fmt::format("-DN={}", number),
            .text = Kernel("N")};
}

Finished Workbench::CompilePlainly(const std::string& path, const std::vector<std::string>& options) const {
    std::vector<std::string> command{BuildPath("test/bin/plain-compile"), compiler_.library, path, "-std=c++17"};
    command.insert(command.end(), options.begin(), options.end());
    if (std::ranges::none_of(options,
                             [](const std::string& option) { return option.starts_with("--offload-arch="); })) {
        command.push_back((compiler_.IsAmd() ? "--offload-arch=" : "-arch=") + compiler_.target);
    }
    // NVRTC loads its built-in header by name.
    return Execute(command, {"LD_LIBRARY_PATH=" +
                             (compiler_.IsAmd() ? "" : compiler_.library.substr(0, compiler_.library.rfind('/')))});
}

std::string Workbench::MachineCode(const std::string& image) {
    std::string code;
    const ElfFile elf(image);
    for (const auto& section : elf.Sections()) {
        if (section.header.sh_flags & SHF_EXECINSTR) code += section.bytes;
    }
    return code;
}

std::vector<std::string> Workbench::Tool(const std::string& name, const std::vector<std::string>& arguments,
                                         const std::vector<std::string>& variables) const {
    std::vector<std::string> command{
        "env", "OLC_CACHE_DIR=" + *options_.cache_dir, "OLC_NODE_CACHE_DIR=" + directory_.Path(),
        (compiler_.IsAmd() ? "OLC_HIPRTC_LIBRARY=" : "OLC_NVRTC_LIBRARY=") + compiler_.library};
    command.insert(command.end(), variables.begin(), variables.end());
    command.push_back(BuildPath("bin/olc-" + name));
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

int Workbench::Count(const Finished& run, const std::string& name) {
    const auto label = '"' + name + "\": ";
    const auto at = run.out.find(label);
    if (at == std::string::npos) throw std::runtime_error(fmt::format("no {} in: {}{}", name, run.out, run.err));
    return std::stoi(run.out.substr(at + label.size()));
}

std::vector<std::string> Workbench::Messages() {
    const std::scoped_lock lock(mutex_);
    return messages_;
}

}  // namespace olc::test
