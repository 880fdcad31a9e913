#include <sstream>

#include <sys/wait.h>
#include <unistd.h>

#include <olc/buffer.hpp>
#include <olc/event.hpp>

#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::HasSubstr;
using HandleTest = StandInTest;

int CurrentDevice() {
    int device = -1;
    EXPECT_EQ(hipGetDevice(&device), hipSuccess);
    return device;
}

TEST_F(HandleTest, DescribesTheCurrentDevice) {
    const Handle cdna;
    EXPECT_EQ(cdna.GetDeviceName(), "gfx90a");
    EXPECT_EQ(cdna.GetTargetProperties().DbId(), "gfx90a:sramecc+:xnack-");
    EXPECT_EQ(cdna.GetTargetProperties().Xnack(), false);
    EXPECT_EQ(cdna.GetMaxHardwareComputeUnits(), 104U);
    EXPECT_EQ(cdna.GetWavefrontWidth(), 64U);
    EXPECT_EQ(cdna.GetLocalMemorySize(), 65536U);
    EXPECT_EQ(cdna.GetGlobalMemorySize(), std::size_t{8} << 30);
    EXPECT_EQ(cdna.GetDbBasename(), "gfx90a:sramecc+:xnack-68");
    EXPECT_THAT((std::ostringstream() << cdna).str(), HasSubstr("Stand-in 0"));

    ASSERT_EQ(hipSetDevice(1), hipSuccess);
    const Handle rdna;
    EXPECT_EQ(rdna.GetDbBasename(), "gfx1030_36");
    EXPECT_EQ(rdna.GetMaxHardwareComputeUnits(), 72U);
    stand_in::LimitMemory(12345);
    EXPECT_EQ(GetAvailableMemory(), 12345U);
    EXPECT_EQ(ListDevices().at(1).name, "Stand-in 1");
}

TEST_F(HandleTest, TakesTheCallsOfAnOlCompileProgram) {
    const auto options = Options().compiler;
    const ScopedVariable cache("OLC_CACHE_DIR", options.cache_dir),
        library("OLC_HIPRTC_LIBRARY", options.hiprtc_library);
    const hipStream_t stream = NewStream();
    olCompile::Handle moved(stream);
    const olCompile::Handle handle(std::move(moved));
    const std::vector<std::size_t> vld{64, 1, 1}, vgd{256, 1, 1};
    const std::string algorithm = "store", config = "n256", program = Kernels(), params;
    int* out = nullptr;

    handle.AddKernel(algorithm, config, program, "store", vld, vgd, params)(out);
    for (auto&& kernel : handle.GetKernels(algorithm, config)) kernel(out);
    const olCompile::Kernel kernel(handle.LoadProgram(program, params), "store", vld, vgd);
    std::vector<olCompile::OpKernelArg> args{out};
    handle.Run(kernel)(args);
    EXPECT_EQ(hipStreamSynchronize(handle.GetStream()), hipSuccess);
    EXPECT_TRUE(handle.GetStream() == stream && stream == handle.GetStream() && handle.GetStream() != nullptr);
    handle.SetStream(0);  // NOLINT(modernize-use-nullptr)
    EXPECT_FALSE(handle.GetStream());
    handle.GetKernel(algorithm, config)(out);

    const auto on = [](hipStream_t wanted) { return ::testing::Field(&stand_in::Launch::stream, wanted); };
    EXPECT_THAT(stand_in::Launches(), ::testing::ElementsAre(on(stream), on(stream), on(stream), on(nullptr)));
    EXPECT_EQ(handle.GetKernel(algorithm, config).GetName(), "store");
}

TEST_F(HandleTest, LeavesTheCurrentDeviceAloneEvenWhenItFails) {
    {
        auto options = Options(1);
        options.own_stream = true;
        const Handle handle(options);
        const Buffer<int> out(handle, 64, MemoryKind::Zeroed);
        const auto store = handle.LoadKernel(Kernels(), "store").ForElements(64);
        store.Timed(out);
        Event(handle).Record(handle);
        stand_in::FailNext("hipModuleLaunchKernel", hipErrorInvalidValue);
        EXPECT_THROW(store(out), DeviceError);
        EXPECT_EQ(CurrentDevice(), 0);
    }
    EXPECT_EQ(CurrentDevice(), 0);
    EXPECT_EQ(stand_in::Launches().at(0).device, 1);
    EXPECT_EQ(hipGetLastError(), hipSuccess);
}

TEST_F(HandleTest, SpreadsProcessesByLocalRankElseByProcessId) {
    const HandleOptions options{.spread_over_devices = true};
    EXPECT_EQ(Handle(options).GetDeviceInfo().ordinal, ::getpid() % 2);
    for (const int rank : {0, 1, 2, 5}) {
        const ScopedVariable variable("OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(rank));
        EXPECT_EQ(Handle(options).GetDeviceInfo().ordinal, rank % 2);
    }
}

TEST_F(HandleTest, RefusesOptionsThatCannotBeMet) {
    const auto error = [](const HandleOptions& options) { return ErrorOf([&] { Handle{options}; }); };
    EXPECT_THAT(error(Options(2)), HasSubstr("no AMD device 2"));
    EXPECT_THAT(error({.device = 0, .spread_over_devices = true}), HasSubstr("not both"));
    EXPECT_THAT(error({.stream = NewStream(), .own_stream = true}), HasSubstr("not both"));
    EXPECT_THAT(error({.vendor = Vendor::Amd, .stream = Stream(NewStream(), Vendor::Nvidia)}),
                HasSubstr("other vendor's"));
}

TEST_F(HandleTest, ComputeUnitsComeFromTheOptionThenTheVariable) {
    const ScopedVariable variable("OLC_DEVICE_CU", "12");
    EXPECT_EQ(Handle().GetMaxComputeUnits(), 12U);
    EXPECT_EQ(Handle().GetDeviceInfo().compute_units, 104U);
    EXPECT_EQ(Handle(HandleOptions{.compute_units = 7}).GetMaxComputeUnits(), 7U);
}

TEST_F(HandleTest, HandlesWithDefaultCompilerOptionsShareWorkersAndCancelApart) {
    const ScopedVariable cache("OLC_CACHE_DIR", directory_.Path()), library("OLC_HIPRTC_LIBRARY", compiler_.library);
    const Handle first, second(HandleOptions{.device = 1, .own_stream = true}), third(Options());
    auto loading = second.Prefetch({{Kernels()}});
    first.GetCompiler().Cancel();
    EXPECT_NO_THROW(loading[0].get());
    EXPECT_EQ(first.GetCompiler().Statistics().compiled, 1U);
    EXPECT_EQ(third.GetCompiler().Statistics().compiled, 0U);
}

TEST_F(HandleTest, AChildOfForkIsToldThatTheRuntimeIsUnusable) {
    const Handle handle;
    const pid_t child = ::fork();
    if (child == 0) ::_exit(ErrorOf([] { Handle(); }).find("before fork()") == std::string::npos);
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST_F(HandleTest, AChildOfForkMayDestroyAHandleThatWasPrefetching) {
    std::optional<Handle> destroyed(Options()), replaced(Options());
    const auto first = destroyed->Prefetch({{Kernels()}}), second = replaced->Prefetch({{Kernels()}});
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(20);
        *replaced = std::move(*destroyed);
        replaced.reset();
        ::_exit(0);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace olc::test
