#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <olc/options.hpp>

namespace olc::test {

/// One of the real compilers that the tests run on.
struct TestCompiler {
    std::string name;     ///< Hiprtc5, Hiprtc6, Nvrtc or Nvrtc12
    std::string library;  ///< empty where it is not installed
    std::string target;   ///< one that it knows

    bool IsAmd() const { return name.starts_with("Hiprtc"); }
    /// Options that choose it, with a cache in `cache_dir`.
    CompilerOptions Options(const std::string& cache_dir) const;
    friend std::ostream& operator<<(std::ostream& stream, const TestCompiler& compiler) {
        return stream << compiler.name;
    }
};

TestCompiler Hiprtc5();
TestCompiler Hiprtc6();
TestCompiler Nvrtc();
TestCompiler Nvrtc12();
std::vector<TestCompiler> AllCompilers();
/// The first that is installed, for tests that any would serve.
TestCompiler AnyCompiler();

}  // namespace olc::test

#define OLC_REQUIRE_COMPILER(compiler) \
    if ((compiler).library.empty()) GTEST_SKIP() << (compiler).name << " is not installed"
