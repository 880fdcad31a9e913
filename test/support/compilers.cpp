#include "test/support/compilers.hpp"

#include "support/file.hpp"

namespace olc::test {
namespace {

std::string IfPresent(const std::string& path) { return FileStamp::Of(path) ? path : ""; }

}  // namespace

CompilerOptions TestCompiler::Options(const std::string& cache_dir) const {
    CompilerOptions options;
    options.cache_dir = cache_dir;
    (IsAmd() ? options.hiprtc_library : options.nvrtc_library) = library;
    return options;
}

TestCompiler Hiprtc5() { return {"Hiprtc5", IfPresent(OLC_TEST_HIPRTC_5), "gfx90a"}; }
TestCompiler Hiprtc6() { return {"Hiprtc6", IfPresent(OLC_TEST_HIPRTC_6), "gfx90a"}; }
TestCompiler Nvrtc() { return {"Nvrtc", IfPresent(OLC_TEST_NVRTC), "sm_90"}; }
TestCompiler Nvrtc12() { return {"Nvrtc12", IfPresent(OLC_TEST_NVRTC_12), "sm_90"}; }

std::vector<TestCompiler> AllCompilers() { return {Hiprtc5(), Hiprtc6(), Nvrtc(), Nvrtc12()}; }

TestCompiler AnyCompiler() {
    for (auto& compiler : AllCompilers()) {
        if (!compiler.library.empty()) return compiler;
    }
    return Hiprtc5();
}

}  // namespace olc::test
