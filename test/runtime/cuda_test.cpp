#include <thread>

#include <cuda.h>

#include "support/shared_library.hpp"
#include "test/runtime/gpu_fixture.hpp"

namespace olc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The calls of an app that uses CUDA itself.
struct App {
    SharedLibrary library{"libcuda.so.1"};
    OLC_IMPORT(cuCtxGetCurrent);
    OLC_IMPORT(cuCtxSetCurrent);
    OLC_IMPORT(cuDevicePrimaryCtxRetain);
    OLC_IMPORT(cuMemAlloc);
    OLC_IMPORT(cuMemFree);
    OLC_IMPORT(cuMemcpyDtoH);
    OLC_IMPORT(cuStreamCreate);
    OLC_IMPORT(cuStreamDestroy);
    OLC_IMPORT(cuStreamBeginCapture);
    OLC_IMPORT(cuStreamEndCapture);
    OLC_IMPORT(cuGraphInstantiate);
    OLC_IMPORT(cuGraphLaunch);
    OLC_IMPORT(cuGraphExecDestroy);
    OLC_IMPORT(cuGraphDestroy);
};

#define ASSERT_CUDA(call) ASSERT_EQ(App().call, CUDA_SUCCESS)

class CudaTest : public GpuTest {
protected:
    CudaTest() : GpuTest(Vendor::Nvidia) {}

    static void EnterPrimaryContext() {
        CUcontext primary = nullptr;
        ASSERT_CUDA(cuDevicePrimaryCtxRetain(&primary, 0));
        ASSERT_CUDA(cuCtxSetCurrent(primary));
    }
};

TEST_F(CudaTest, MixesWithTheAppsMemoryAndStreams) {
    EnterPrimaryContext();
    CUstream stream = nullptr;
    CUdeviceptr memory = 0;
    ASSERT_CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    ASSERT_CUDA(cuMemAlloc(&memory, sizeof(int)));
    const Handle handle(stream);
    Load(handle, "slow_store")(reinterpret_cast<int*>(memory), 7, kSlow);
    handle.Finish();
    int value = 0;
    ASSERT_CUDA(cuMemcpyDtoH(&value, memory, sizeof value));
    EXPECT_EQ(value, 7);
    ASSERT_CUDA(cuMemFree(memory));
    ASSERT_CUDA(cuStreamDestroy(handle.GetStream()));
}

TEST_F(CudaTest, LeavesAThreadWithoutAContextAsItWas) {
    std::jthread([&] {
        handle_->GetStream();
        const Buffer<int> out(*handle_, 1);
        Load(*handle_, "store")(out);
        EXPECT_THAT(out.ToVector(), ElementsAre(1));
        CUcontext current = nullptr;
        ASSERT_CUDA(cuCtxGetCurrent(&current));
        EXPECT_EQ(current, nullptr);
    });
}

TEST_F(CudaTest, AGraphKeepsItsKernelsAndItsScratchMemory) {
    EnterPrimaryContext();
    const auto zeroed = handle_->GetPool(MemoryKind::Zeroed);
    zeroed.Trim();
    Buffer<int> out(*handle_, 1);
    ASSERT_CUDA(cuStreamBeginCapture(handle_->GetStream(), CU_STREAM_CAPTURE_MODE_GLOBAL));
    {
        // Compiled, loaded, allocated and let go, all within the capture.
        const Handle inner(HandleOptions{.stream = handle_->GetStream(), .synchronous_launches = true});
        const Buffer<int> scratch(inner, 1, MemoryKind::Zeroed);
        inner.LoadKernel(Kernels(), "add", "-DCAPTURED").ForElements(1).WithBlocks(8, 1)(scratch, 5);
        out.CopyFrom(scratch);
    }
    CUgraph graph = nullptr;
    CUgraphExec runnable = nullptr;
    ASSERT_CUDA(cuStreamEndCapture(handle_->GetStream(), &graph));
    ASSERT_CUDA(cuGraphInstantiate(&runnable, graph, 0));

    const Buffer<int> bystander(zeroed, 1);
    for (int run = 0; run < 2; ++run) ASSERT_CUDA(cuGraphLaunch(runnable, handle_->GetStream()));
    EXPECT_THAT(out.ToVector(), ElementsAre(40));
    EXPECT_THAT(bystander.ToVector(), ElementsAre(0));
    ASSERT_CUDA(cuGraphExecDestroy(runnable));
    ASSERT_CUDA(cuGraphDestroy(graph));
    zeroed.ReleaseCaptured();
}

TEST_F(CudaTest, HousekeepingWaitsForTheDeviceAndLeavesACaptureAlone) {
    EnterPrimaryContext();
    CUstream captured = nullptr, busy = nullptr;
    ASSERT_CUDA(cuStreamCreate(&captured, CU_STREAM_NON_BLOCKING));
    ASSERT_CUDA(cuStreamCreate(&busy, CU_STREAM_NON_BLOCKING));
    Buffer<int> flags(*handle_, 2, MemoryKind::Pinned);
    std::fill_n(flags.Data(), 2, 0);
    handle_->SetVariable<float>(Gains(), "gain", 4);
    ASSERT_CUDA(cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));

    // The last use of a module, and of an owned stream.
    Handle(OwnStream()).LoadKernel(Kernels(), "slow_store", "-DUNLOADED").WithBlocks(1, 1).On(busy)(flags, 1, kSlow);
    EXPECT_EQ(flags.Data()[0], 1);
    // Memory that was freed on a stream that olc no longer has.
    const auto pool = handle_->GetPool();
    Load(*handle_, "slow_store").On(busy)(flags.Data() + 1, 2, kSlow);
    pool.On(busy).Free(pool.On(busy).Allocate(1));
    pool.Trim();
    EXPECT_EQ(flags.Data()[1], 2);
    // A variable that is written as its module loads.
    const Buffer<float> out(*handle_, 1);
    handle_->LoadKernel(Gains(), "k<7>").WithBlocks(1, 1)(out);
    EXPECT_THAT(out.ToVector(), ElementsAre(28));

    CUgraph graph = nullptr;
    ASSERT_CUDA(cuStreamEndCapture(captured, &graph));
    ASSERT_CUDA(cuGraphDestroy(graph));
    for (CUstream stream : {captured, busy}) ASSERT_CUDA(cuStreamDestroy(stream));
}

TEST_F(CudaTest, BuffersMeetTheTextureAlignment) {
    const std::size_t alignment = handle_->GetDeviceInfo().texture_alignment;
    ASSERT_GE(alignment, 256U);
    const Buffer<char> first(*handle_, 1), second(*handle_, 1);
    for (const char* data : {first.Data(), second.Data()})
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(data) % alignment, 0U);
}

TEST_F(CudaTest, LoadsCubinsAndPtx) {
    const TempDirectory directory;
    const auto cubin = directory.Write("ready.cubin", handle_->LoadProgram(Kernels()).GetCodeObject().Image());
    const auto ptx = directory.Write("ready.ptx", R"(
        .version 7.0
        .target sm_75
        .address_size 64
        .visible .entry put(.param .u64 out, .param .u32 value) .reqntid 32, 1, 1 {
            .reg .u64 address;
            .reg .u32 word;
            ld.param.u64 address, [out];
            ld.param.u32 word, [value];
            st.u32 [address], word;
            ret;
        })");
    const Buffer<int> out(*handle_, 2);
    handle_->AddKernel("", "", cubin, "store", 1, 1, "")(out);
    const auto put = handle_->LoadKernel(ptx, "put");
    put.ForElements(1)(out.Data() + 1, 6);
    EXPECT_THAT(out.ToVector(), ElementsAre(1, 6));
    EXPECT_THROW(put.ForElements(1)(out), LaunchError);
    EXPECT_THAT(ErrorOf([&] { static_cast<void>(put.WithBlocks(64, 1)); }), HasSubstr("requires a block of 32"));
}

// Its own suite, which compute-sanitizer leaves out: it reports each error that the driver returns.
using CudaFaultTest = CudaTest;

TEST_F(CudaFaultTest, APoolOnTheDefaultStreamLeavesTheCaptureOfABlockingStreamAlone) {
    EnterPrimaryContext();
    const auto pool = Handle(HandleOptions{.vendor = vendor_}).GetPool(MemoryKind::Pinned);
    pool.Trim();
    pool.Free(pool.Allocate(2 << 20));
    ASSERT_CUDA(cuStreamBeginCapture(handle_->GetStream(), CU_STREAM_CAPTURE_MODE_GLOBAL));
    pool.Free(pool.Allocate(2 << 20));
    CUgraph graph = nullptr;
    ASSERT_CUDA(cuStreamEndCapture(handle_->GetStream(), &graph));
    ASSERT_CUDA(cuGraphDestroy(graph));
}

TEST_F(CudaFaultTest, BadPtxComesWithTheAssemblersLog) {
    const TempDirectory directory;
    const auto ptx = directory.Write("bad.ptx", ".version 7.0\n.target sm_75\n.address_size 64\noops");
    EXPECT_THAT([&] { handle_->LoadProgram(ptx); }, ::testing::ThrowsMessage<CompileError>(HasSubstr("oops")));
}

TEST_F(CudaTest, AChipThatIsNewerThanNvrtcRunsPtx) {
    auto options = OwnStream();
    options.compiler.nvrtc_library = BuildPath("test/bin/libolder_nvrtc.so");
    const Handle handle(options);
    const Buffer<float> out(handle, 1);
    const auto kernel = handle.LoadKernel(Gains(), "k<1 + 2>", "-DOLDER").WithBlocks(1, 1);
    handle.SetVariable<float>(Gains(), "gain", 10, "-DOLDER");
    kernel(out);
    EXPECT_THAT(out.ToVector(), ElementsAre(30));
    EXPECT_THROW(Load(handle, "store")(out), LaunchError);
}

}  // namespace
}  // namespace olc::test
