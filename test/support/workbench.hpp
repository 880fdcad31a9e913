#pragma once

#include <mutex>

#include <olc/compiler.hpp>

#include "test/support/compilers.hpp"
#include "test/support/process.hpp"

namespace olc::test {

/// A directory, a cache in it and a real compiler, through the API or the tools.
class Workbench : public testing::Test {
protected:
    explicit Workbench(TestCompiler compiler = AnyCompiler());
    void SetUp() override { OLC_REQUIRE_COMPILER(compiler_); }

    /// A source whose code depends on `value`.
    static std::string Kernel(const std::string& value = "1");
    CompileRequest Request(const std::string& file, const std::string& params = "") const;
    /// A program that differs for each number.
    CompileRequest Numbered(int number) const;
    /// Through a Compiler of its own, as the next run of an app would.
    CodeObject CompileOnce(const CompileRequest& request) const { return Compiler(options_).Compile(request); }
    bool Hits(const CompileRequest& request) const { return CompileOnce(request).GetOrigin() != Origin::Compiled; }

    /// The vendor's compiler alone, in a process of its own, on this target. Its output is the code object.
    Finished CompilePlainly(const std::string& path, const std::vector<std::string>& options) const;
    /// The instructions of a code object.
    static std::string MachineCode(const std::string& image);

    /// The command line of olc-compile or olc-cache on this compiler and cache; `variables` come after those.
    std::vector<std::string> Tool(const std::string& name, const std::vector<std::string>& arguments,
                                  const std::vector<std::string>& variables = {}) const;
    /// A count from the output of --json.
    static int Count(const Finished& run, const std::string& name);
    std::vector<std::string> Messages();

    TestCompiler compiler_;
    TempDirectory directory_;
    CompilerOptions options_;

private:
    std::mutex mutex_;
    std::vector<std::string> messages_;
};

class OnEachCompiler : public Workbench, public testing::WithParamInterface<TestCompiler> {
protected:
    OnEachCompiler() : Workbench(GetParam()) {}
};

/// A source that keeps hipRTC busy for minutes, with the option that lets it.
inline constexpr const char* kEndlessSource =
    "constexpr int Spin() { unsigned x = 1; while (x) x = x * 3 | 1; return 0; }\nstatic_assert(Spin() == 0);\n";
inline constexpr const char* kEndlessParams = "-fconstexpr-steps=2147483647";

}  // namespace olc::test

#define OLC_RUN_ON(suite, ...) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(__VA_ARGS__), testing::PrintToStringParamName())
