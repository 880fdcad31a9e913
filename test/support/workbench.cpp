#include "test/support/workbench.hpp"

#include <fmt/core.h>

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
