#include <olc/cache_admin.hpp>

#include "src/object/elf_file.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class HeadersTest : public OnEachCompiler {
protected:
    void ExpectEachCompiles(const std::vector<CompileRequest>& requests) const {
        auto futures = Compiler(options_).CompileBatchAsync(requests);
        for (std::size_t index = 0; index < requests.size(); ++index) {
            SCOPED_TRACE(requests[index].source + ' ' + requests[index].params);
            const auto error = ErrorOf([&] {
                const auto code = futures[index].get();
                EXPECT_FALSE(code.Kernels().empty());
                // A toolkit's header may have warnings of its own.
                if (!Contains(code.Log(), "/include/")) {
                    EXPECT_EQ(code.Log(), "");
                }
            });
            EXPECT_EQ(error, "no error");
        }
    }
    CompileRequest Text(const std::string& text, const std::string& params = "") const {
        return {"k.hip", compiler_.target, params, {}, text + '\n' + Kernel()};
    }
};
OLC_RUN_ON(HeadersTest, AllCompilers());

TEST_P(HeadersTest, EachCaseCompiles) {
    std::vector<CompileRequest> requests;
    for (const auto& path : ListDirectory(SourcePath("test/inputs/cases"))) {
        if (path.extension() == ".hip" || (path.extension() == ".cu" && !compiler_.IsAmd()))
            requests.push_back(Request(path.string()));
    }
    ASSERT_GE(requests.size(), 12U);
    ExpectEachCompiles(requests);
}

TEST_P(HeadersTest, WorkFromCxx14Up) {
    std::vector<CompileRequest> requests;
    for (const char* standard : {"-std=c++14", "-std=c++20"}) {
        for (const char* name : {"std_containers.hip", "portable.hip", "cases/implicit_std.hip"}) {
            requests.push_back(Request(SourcePath("test/inputs/") + name, standard));
        }
    }
    ExpectEachCompiles(requests);
}

TEST_P(HeadersTest, EachStandardHeaderStandsAlone) {
    std::vector<CompileRequest> requests;
    for (const std::string name :
         {"algorithm", "array",    "complex", "functional", "initializer_list", "iterator", "new",     "numeric",
          "optional",  "tuple",    "cassert", "cfloat",     "climits",          "cmath",    "cstddef", "cstdint",
          "cstdio",    "cstdlib",  "cstring", "assert.h",   "float.h",          "limits.h", "math.h",  "stdbool.h",
          "stddef.h",  "stdint.h", "stdio.h", "stdlib.h",   "string.h"}) {
        requests.push_back(Text("#include <" + name + ">"));
        requests.back().source = name + ".hip";
    }
    ExpectEachCompiles(requests);
}

TEST_P(HeadersTest, TheLibraryWorksFromAUsersHeaderAndHasTheHostsCorners) {
    auto request = Text(
        "#include \"deep.h\"\n"
        "static_assert(sizeof(int_fast16_t) == 8 && sizeof(std::uint_fast32_t) == 8 && INT_FAST32_MAX == INT64_MAX);\n"
        "#if __CUDACC_VER_MAJOR__ != 12  // its libcu++ has no __int128 under NVRTC\n"
        "static_assert(std::is_integral_v<__int128> && std::is_signed_v<__int128>);\n#endif",
        compiler_.IsAmd() ? "" : "--device-int128");
    request.headers["deep.h"] = "#include <cstdint>\n#include <type_traits>\n";
    ExpectEachCompiles({request});
    EXPECT_TRUE(Hits(request));
}

TEST_P(HeadersTest, AKernelThatUsesNoStandardNameReadsNoLibrary) {
    const auto paths = Compiler(options_).Dependencies(Request(SourcePath("test/inputs/cases/shuffles.hip")));
    EXPECT_THAT(paths, testing::Each(Not(testing::ContainsRegex("libc[+][+]|/include/"))));
}

TEST_P(HeadersTest, AProgramMayBringItsOwnStandardNames) {
    ExpectEachCompiles(
        {Text("#include <hip/hip_runtime.h>\n"
              "namespace std { template <class T> struct remove_cv { using mine = T; }; }\n"
              "__device__ std::remove_cv<int>::mine f(float std) { return std; }")});
}

TEST_P(HeadersTest, Fp8WorksOrSaysWhatIsMissing) {
    const auto request = Text(
        "#include <cuda_fp8.h>\n#include <hip/hip_fp8.h>\n"
        "__global__ void round8(float* x) { *x = float(__nv_fp8_e4m3(x[1])) + float(__hip_fp8_e5m2(x[2])); }");
    if (!compiler_.IsAmd()) return ExpectEachCompiles({request});
    EXPECT_THAT(ErrorOf([&] { CompileOnce(request); }),
                testing::AnyOf(HasSubstr("needs the headers of ROCm 6.2"), HasSubstr("does not have that fp8 format")));
}

class AmdHeadersTest : public HeadersTest {};
OLC_RUN_ON(AmdHeadersTest, {Hiprtc5(), Hiprtc6()});

TEST_P(AmdHeadersTest, TheLibraryNeedsNothingOfTheHost) {
    const auto request = Request(SourcePath("test/inputs/std_containers.hip"));
    const Compiler compiler(options_);
    const auto code = compiler.Compile(request);
    const ElfFile elf(code.Image());
    for (const auto& symbol : elf.Symbols(SHT_DYNSYM))
        EXPECT_TRUE(symbol.name.empty() || symbol.entry.st_shndx != SHN_UNDEF) << symbol.name;
    EXPECT_THAT(compiler.Dependencies(request), testing::Each(Not(testing::StartsWith("/usr/include"))));
}

class Rocm6HeadersTest : public Workbench {
protected:
    Rocm6HeadersTest() : Workbench(Hiprtc6()) {}
};

TEST_F(Rocm6HeadersTest, TheToolkitsBf16MayIncludeWhatIsBuiltIn) {
    const std::string folder = "include/hip/amd_detail/";
    directory_.Write(folder + "amd_hip_vector_types.h",
                     "#ifndef HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H\nstruct float2 {};\n#endif\n");
    directory_.Write(folder + "amd_hip_atomic.h",
                     "#pragma once\n__device__ inline int atomicAdd(int*, int) { return 0; }\n");
    directory_.Write(folder + "math_fwd.h", "#pragma once\n");
    directory_.Write(folder + "amd_hip_bf16.h",
                     "#include \"amd_hip_vector_types.h\"\n#include \"amd_hip_atomic.h\"\n#define FROM_TOOLKIT 1\n");
    directory_.Write("k.hip", "#include <hip/hip_bf16.h>\n" + Kernel("atomicAdd(out, FROM_TOOLKIT)"));
    EXPECT_EQ(CompileOnce(Request("k.hip", "-I" + directory_ / "include")).Kernels().size(), 1U);
}

/// conda's NVRTC 12.9, in the folders that pip gives its parts.
class PipLayoutTest : public Workbench {
protected:
    PipLayoutTest() : Workbench(Nvrtc12()) {}

    void InstallCompiler() {
        const auto original = fs::canonical(compiler_.library);
        const fs::path folder = directory_ / "nvidia/cuda_nvrtc/lib";
        fs::create_directories(folder);
        fs::copy_file(original, folder / "libnvrtc.so.12");
        fs::create_symlink(fs::path(compiler_.library).parent_path() / "libnvrtc-builtins.so.12.9",
                           folder / "libnvrtc-builtins.so.12.9");
        options_.nvrtc_library = (folder / "libnvrtc.so.12").string();
    }
    void InstallHeaders(const std::string& package, bool is_cccl) const {
        const fs::path folder = directory_ / ("nvidia/" + package + "/include");
        fs::create_directories(folder);
        for (const auto& path :
             ListDirectory(fs::canonical(compiler_.library).parent_path().parent_path() / "include")) {
            if (IsOneOf(path.filename().string(), {"cuda", "cub", "thrust", "nv"}) == is_cccl)
                fs::create_symlink(path, folder / path.filename());
        }
    }
    Finding HeadersFinding() const {
        const auto findings = CacheAdmin(options_).Diagnose();
        return *std::ranges::find(findings, "NVRTC headers", &Finding::subject);
    }
};

TEST_F(PipLayoutTest, FindsHeadersOfItsOwnVersionAndTheDoctorNamesWhatIsMissing) {
    InstallCompiler();
    // Another series' toolkit must not stand in.
    directory_.Write("cuda-13/include/cuda_runtime_api.h", "#define CUDART_VERSION 13000\n");
    directory_.Write("cuda-13/include/cuda_fp16.h", "#error the wrong version\n");
    const ScopedVariable home("CUDA_HOME", directory_ / "cuda-13");
    EXPECT_EQ(HeadersFinding().state, Finding::State::Bad);
    EXPECT_THAT(HeadersFinding().detail, testing::AllOf(HasSubstr("cannot open"), HasSubstr("nvidia-cuda-cccl-cu12")));

    InstallHeaders("cuda_runtime", false);
    InstallHeaders("cuda_cccl", true);
    EXPECT_EQ(HeadersFinding().state, Finding::State::Good) << HeadersFinding().detail;
    EXPECT_FALSE(CompileOnce(Request(SourcePath("test/inputs/cases/block_reduce.cu"))).Kernels().empty());
}

}  // namespace
}  // namespace olc::test
