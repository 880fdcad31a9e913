#include <olc/manifest.hpp>

#include "cache/local_store.hpp"
#include "src/object/elf_file.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

// Something of each part of the built-in header that options can change.
constexpr const char* kSensitiveSource = R"(
#line 1 "k.hip"
#ifdef NDEBUG
#define assert(x)
#else
#define assert(x) ((x) ? (void)0 : __assert_fail(#x, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
template <int Width> __device__ __noinline__ float Rotate(float x) { return __shfl_xor(x, 1, Width) + __shfl_down(x, 1); }
extern "C" __global__ void k(float* x, double* y, __half* h, int* n) {
    assert(*n > 0);
#if HIP_VERSION_MAJOR >= 6
    __hip_assert(*n < 9);
#endif
    const float4 v = make_float4(x[0], x[1], x[2], x[3]) * 2.0f;
    x[threadIdx.x] = Rotate<32>(expf(v.x) / sqrtf(v.y)) + sinf(v.z) * warpSize + max(v.w, 1.0f) + __ballot(*n) + __half2float(*h * *h);
    atomicAdd(x, 1.0f);
    atomicAdd(y, pow(*y, *n) + __cplusplus);
    __syncthreads();
}
)";

class PchTest : public OnEachCompiler {
protected:
    // With one job the header is built first, so even the first compile uses it.
    PchTest() { options_.jobs = 1; }

    void ExpectSameAsPlain(const CompileRequest& request, const CodeObject& code) const {
        std::vector<std::string> options{"--offload-arch=" + request.target, "-I" + SourcePath("bench/corpus"),
                                         "-cuid=0"};
        std::ranges::move(SplitWords(request.params), std::back_inserter(options));
        const auto plain = CompilePlainly(request.source, options);
        ASSERT_EQ(plain.status, 0) << plain.err;
        const ElfFile expected(plain.out), actual(code.Image());
        for (const char* section : {".text", ".note"}) {
            EXPECT_TRUE(expected.FindSection(section)->bytes == actual.FindSection(section)->bytes)
                << section << " of " << request.source << ' ' << request.params;
        }
        EXPECT_TRUE(expected.FindSection(".rodata")->bytes == actual.FindSection(".rodata")->bytes)
            << ".rodata of " << request.source << ' ' << request.params;
    }
};
OLC_RUN_ON(PchTest, {Hiprtc5(), Hiprtc6()});

TEST_P(PchTest, TheCorpusGivesPlainHiprtcsCode) {
    const auto requests = LoadManifest(SourcePath("bench/corpus/corpus.toml"));
    ASSERT_EQ(requests.size(), 48U);
    const Compiler compiler(options_);
    for (const auto& request : requests) ExpectSameAsPlain(request, compiler.Compile(request));
    EXPECT_EQ(compiler.Statistics().compiled_with_pch, 48U);
    EXPECT_EQ(compiler.Statistics().pchs_built, 1U);
}

TEST_P(PchTest, OptionsThatTheHeaderReactsToGivePlainHiprtcsCode) {
    const Compiler compiler(options_);
    const auto source = directory_.Write("k.hip", kSensitiveSource);
    const std::pair<const char*, const char*> cases[] = {{"gfx90a", ""},
                                                         {"gfx90a", "-DNDEBUG"},
                                                         {"gfx90a", "-ffast-math"},
                                                         {"gfx90a", "-O0"},
                                                         {"gfx90a", "-O1"},
                                                         {"gfx90a", "-std=c++20"},
                                                         {"gfx90a", "-std=c++14"},
                                                         {"gfx90a", "-munsafe-fp-atomics"},
                                                         {"gfx90a", "-ffp-contract=off"},
                                                         {"gfx90a", "-mllvm -amdgpu-load-store-vectorizer=0"},
                                                         {"gfx90a", "-DUNUSED=1"},
                                                         {"gfx90a:xnack+", ""},
                                                         {"gfx1030", ""},
                                                         {"gfx1030", "-mwavefrontsize64"},
                                                         {"gfx908", "-DHIP_ENABLE_WARP_SYNC_BUILTINS"}};
    for (const auto& [target, params] : cases) {
        const CompileRequest request{source, target, params};
        ExpectSameAsPlain(request, compiler.Compile(request));
    }
    EXPECT_GE(compiler.Statistics().compiled_with_pch, std::size(cases) - 1) << "only -O0 may need the plain compile";
}

TEST_P(PchTest, SeveralOfTheHeadersOwnFunctionsKeepTheirOrder) {
    const auto request = Request(directory_.Write("k.hip", R"(#line 1 "k.hip"
        struct Base { __device__ virtual int Get() = 0; __device__ __noinline__ Base() {} };
        struct One : Base { __device__ int Get() override { return 1; } };
        extern "C" __global__ void k(Base** out, int n) { if (!n) __assert_fail("n", __FILE__, 1, "k"); One one; *out = &one; })"));
    ExpectSameAsPlain(request, CompileOnce(request));
}

TEST_P(PchTest, ALaterProcessReusesItAndGetsTheSameBytesAsWithout) {
    CompileOnce(Numbered(1));
    const Compiler compiler(options_);
    const auto with = compiler.Compile(Numbered(2));
    EXPECT_EQ(compiler.Statistics().pchs_built, 0U);
    EXPECT_EQ(compiler.Statistics().compiled_with_pch, 1U);
    options_.disable_pch = options_.disable_cache = true;
    EXPECT_EQ(CompileOnce(Numbered(2)).Image(), with.Image());
}

TEST_P(PchTest, TheStandardLibraryIsPrecompiledWithTheSameBytesAndKey) {
    for (const char* params : {"", "-std=c++20", "-gline-tables-only"}) {
        const auto request = Request(SourcePath("test/inputs/std_containers.hip"), params);
        options_.disable_pch = options_.disable_cache = false;
        const Compiler compiler(options_);
        const auto with = compiler.Compile(request);
        EXPECT_EQ(compiler.Statistics().compiled_with_pch, 1U) << params;
        options_.disable_pch = options_.disable_cache = true;
        const auto without = CompileOnce(request);
        EXPECT_TRUE(with.Image() == without.Image()) << params;
        EXPECT_EQ(with.Key(), without.Key()) << params;
    }
}

TEST_P(PchTest, DebugInfoDoesNotDependOnIt) {
    for (const char* name : {"std_containers.hip", "names.hip"}) {
        const auto request = Request(SourcePath("test/inputs/") + name, "-g");
        options_.disable_pch = options_.disable_cache = false;
        const auto with = CompileOnce(request);
        options_.disable_pch = options_.disable_cache = true;
        EXPECT_TRUE(with.Image() == CompileOnce(request).Image()) << name;
    }
}

TEST_P(PchTest, AUsersHeaderReplacesOneThatIsPrecompiled) {
    directory_.Write(
        "k.hip",
        "#include <array>\n#ifndef NAME\n#define NAME precompiled\n#endif\nextern \"C\" __global__ void NAME() {}");
    const auto request = Request("k.hip", "-I" + directory_ / "mine");
    const Compiler compiler(options_);
    EXPECT_EQ(compiler.Compile(request).Kernels().at(0).symbol, "precompiled");
    directory_.Write("mine/stdio.h", "#define NAME mine\n#include_next <stdio.h>\n");
    EXPECT_EQ(compiler.Compile(request).Kernels().at(0).symbol, "mine");
}

TEST_P(PchTest, AnUnusableOneFallsBackToThePlainCompile) {
    CompileOnce(Numbered(1));
    const Logger log;
    SingleWarning warn(log);
    cache::LocalStore store(directory_ / "cache/olc.sqlite", false, 1 << 30, warn);
    for (std::optional<std::int64_t> id = 0; id;) {
        const auto page = store.ReadPage(*id);
        id = page.next_id;
        for (const auto& entry : page.entries) {
            if (entry.Payload().starts_with("CPCH"))
                store.Put(std::array{cache::Entry(entry.GetKey(), entry.GetLabel(), "CPCH nonsense", entry.Details())});
        }
    }
    const Compiler compiler(options_);
    EXPECT_NE(compiler.Compile(Numbered(2)).FindKernel("put"), nullptr);
    EXPECT_EQ(compiler.Statistics().compiled_with_pch, 0U);
}

class NvrtcPchTest : public PchTest {};
OLC_RUN_ON(NvrtcPchTest, {Nvrtc(), Nvrtc12()});

TEST_P(NvrtcPchTest, ALargePreambleIsPrecompiledWithoutChangingTheCode) {
    std::vector<CompileRequest> requests;
    for (int number = 0; number < 4; ++number) {
        requests.push_back(Numbered(number));
        requests.back().text = "#include <limits>\n#include <type_traits>\n" +
                               Kernel("N + std::is_signed_v<int> + " + std::to_string(number));
    }
    const Compiler compiler(options_);
    const auto codes = compiler.CompileBatch(requests);
    EXPECT_EQ(compiler.Statistics().compiled_with_pch, 2U);
    options_.disable_pch = options_.disable_cache = true;
    EXPECT_EQ(codes[3].Log(), "");
    const auto without = CompileOnce(requests[3]);
    EXPECT_EQ(MachineCode(without.Image()), MachineCode(codes[3].Image()));
    EXPECT_EQ(without.Key(), codes[3].Key());

    directory_.Write("mine/cuda/std/limits", "#error the user's own\n");
    requests[0].params += " -I" + directory_ / "mine";
    EXPECT_THAT(ErrorOf([&] { compiler.Compile(requests[0]); }), testing::HasSubstr("the user's own"));
}

}  // namespace
}  // namespace olc::test
