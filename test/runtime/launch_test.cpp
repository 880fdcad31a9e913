#include <olc/buffer.hpp>

#include "support/bytes.hpp"
#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class LaunchTest : public StandInTest {
protected:
    static auto Refused(const std::string& kernel, const std::string& reason) {
        return ThrowsMessage<LaunchError>(AllOf(HasSubstr("kernel '" + kernel + "'"), HasSubstr(reason)));
    }
    KernelInvoke Load(const char* kernel, Dim3 vld = 64, Dim3 vgd = 64) const {
        return handle_.AddKernel("", "", Kernels(), kernel, vld, vgd, "");
    }
    KernelInvoke Volume() const { return handle_.AddKernel("", "", Input("struct_args.hip"), "volume", 1, 1, ""); }

    const Handle handle_{Options()};
    void* const out_ = reinterpret_cast<void*>(0x1122334455667788);
};

TEST_F(LaunchTest, LaysOutEachByteAsTheMetadataSays) {
    const Extent extent{2, 3, 4};
    const double cell = 0.5;
    Volume()(char{-1}, extent, cell, out_);
    Volume()(std::vector<OpKernelArg>{char{-1}, OpKernelArg::FromBytes(&extent, sizeof extent), cell, out_});

    const auto expected = ByteWriter()(std::array<char, 4>{-1, 0, 0, 0}, extent, cell, out_).Take();
    ASSERT_EQ(expected.size(), 32U);
    const auto has_them = ::testing::Field(&stand_in::Launch::arguments, expected);
    EXPECT_THAT(stand_in::Launches(), ElementsAre(has_them, has_them));
}

TEST_F(LaunchTest, LeavesTheHiddenArgumentsOfNewerCodeObjectsToTheRuntime) {
    OLC_REQUIRE_COMPILER(Hiprtc6());
    auto options = Options(1);
    options.compiler.hiprtc_library = Hiprtc6().library;
    const auto each = Handle(options).LoadKernel(Kernels(), "each");
    each.ForElements(5000)(out_, std::size_t{5000});
    EXPECT_EQ(stand_in::Launches().at(0).arguments, ByteWriter()(out_, std::size_t{5000}).Take());
    EXPECT_EQ(each.GetProgram().GetVariable("physics::gravity").size, 3 * sizeof(float));
}

TEST_F(LaunchTest, PassesNullArraysAndNoArguments) {
    int array[2]{};
    Load("store")(nullptr);
    Load("store")(array);
    Load("nothing")();
    const auto launches = stand_in::Launches();
    EXPECT_EQ(launches.at(0).arguments, std::string(8, '\0'));
    EXPECT_EQ(LoadAt<int*>(launches.at(1).arguments, 0), &array[0]);
    EXPECT_EQ(launches.at(2).arguments, "");
}

TEST_F(LaunchTest, RefusesAnotherTypeOfTheSameSize) {
    RegisterSource("typed.hip", R"(
        extern "C" __global__ void plain(const float*, float, size_t) {}
        __global__ void mangled(const float*, float, size_t) {})");
    const Buffer<float> floats(handle_, 1);
    const Buffer<double> doubles(handle_, 1);
    const Buffer<std::byte> bytes(handle_, 4);
    enum class Count : long { One = 1 };
    for (const char* name : {"plain", "mangled"}) {
        const auto kernel = handle_.LoadKernel("typed.hip", name).WithBlocks(1, 1);
        EXPECT_THAT([&] { kernel(floats, 2, 1UL); },
                    Refused(name, "2 of 3 is a float, but was given a 32-bit integer"));
        EXPECT_THAT([&] { kernel(doubles, 2.F, 1UL); },
                    Refused(name, "1 of 3 is a pointer to a float, but was given a pointer to a double"));
        EXPECT_THAT([&] { kernel(floats, 2.F, out_); },
                    Refused(name, "3 of 3 is a 64-bit integer, but was given a pointer"));
        EXPECT_THAT(
            [&] {
                kernel(std::vector<OpKernelArg>{floats, 2.F, 1.0});
            },
            Refused(name, "but was given a double"));

        kernel(floats, 2.F, -1LL);
        kernel(static_cast<const void*>(doubles.Data()), 2.F, Count::One);
        kernel(bytes, std::array<char, 4>{}, 1UL);
        kernel(std::vector<OpKernelArg>{nullptr, OpKernelArg::FromBytes("four", 4), 1L});
    }
    EXPECT_EQ(stand_in::Launches().size(), 8U);
}

TEST_F(LaunchTest, RefusesWrongArguments) {
    const auto volume = Volume();
    EXPECT_THAT([&] { volume('a', Extent{}, 1.0); }, Refused("volume", "takes 4 arguments, but was given 3"));
    EXPECT_THAT([&] { volume('a', Extent{}, 1.0F, out_); },
                Refused("volume", "argument 3 of 4 is a double, but was given a float"));
    EXPECT_THAT([&] { volume('a', 1, 1.0, out_); }, Refused("volume", "argument 2 of 4 has 12 bytes, but was given 4"));
    EXPECT_THAT([&] { volume('a', Extent{}, 1.0, 7L); }, Refused("volume", "argument 4 of 4 is a pointer"));
    EXPECT_THAT([&] { volume(std::vector<OpKernelArg>{1, 2, 3, 4}); }, Refused("volume", "argument 1 of 4"));
    EXPECT_THAT(stand_in::Launches(), IsEmpty());
}

TEST_F(LaunchTest, RefusesWrongShapes) {
    EXPECT_THAT([&] { Load("store", 256, 1000); }, Refused("store", "the next size that fits is 1024 x 1 x 1"));
    EXPECT_THAT([&] { Load("store", 256, 100); }, Refused("store", "the next size that fits is 256"));
    EXPECT_THAT([&] { Load("store", 0, 0); }, Refused("store", "no threads"));
    EXPECT_THAT([&] { Load("bounded", {16, 16}, {16, 16}); }, Refused("bounded", "limit of 128 threads"));
    EXPECT_THAT([&] { Load("store", {1UL << 32, 1UL << 32}); }, Refused("store", "device's limit of 1024 x 1024"));
    EXPECT_THAT([&] { Load("store", 256, 1UL << 32); }, Refused("store", "limit of 16777215 x"));
    EXPECT_THAT([&] { return Load("store").WithBlocks(256, 1UL << 56); }, Refused("store", "a grid of"));
    EXPECT_THAT([&] { return Load("store").ForElements(1UL << 32); }, Refused("store", "a grid of"));
    EXPECT_THAT([&] { return Load("reverse").WithSharedMemory(65536 - 1023); }, Refused("reverse", "limit of 64512"));
    EXPECT_THAT([&] { handle_.LoadKernel(Kernels(), "store")(out_); }, Refused("store", "no shape"));
    EXPECT_THAT(ErrorOf([&] { Load("stor"); }),
                AllOf(HasSubstr("no kernel 'stor'"), HasSubstr("store"), HasSubstr("weigh")));
    EXPECT_THAT(stand_in::Launches(), IsEmpty());
}

TEST_F(LaunchTest, KeepsToARequiredBlock) {
    // HIP C++ has no way to state one on every version, but code objects from OpenCL do.
    const auto code = handle_.LoadProgram(Kernels()).GetCodeObject();
    auto kernels = code.Kernels();
    for (auto& kernel : kernels) kernel.resources.required_block = {128, 1, 1};
    const auto program = handle_.LoadProgram(CodeObject({code.Target(), code.Image(), kernels}));
    EXPECT_THAT([&] { Kernel(program, "store", 64, 128); }, Refused("store", "requires a block of 128 x 1 x 1"));
    EXPECT_EQ(handle_.Run(Kernel(program, "store", 128, 128)).ForElements(1000).GetShape().block, Dim3(128));
}

TEST_F(LaunchTest, AnEmptyGridDoesNothingButIsStillChecked) {
    Load("store", {64, 2}, {100, 0})(out_);
    Load("store").ForElements(0)(out_);
    Load("store").ForElements(0, GridPolicy::Full())(out_);
    EXPECT_THROW(Load("store", 64, 0)(), LaunchError);
    EXPECT_THAT(stand_in::Launches(), IsEmpty());
}

TEST_F(LaunchTest, ChangesShapeStreamAndSharedMemoryForOneLaunch) {
    const auto store = Load("store", {8, 4, 2}, {32, 8, 2});
    const hipStream_t stream = NewStream();
    store.WithSharedMemory(65536).WithWorkItems(32, 96).On(stream)(out_);
    store(out_);
    const auto launches = stand_in::Launches();
    const auto shape = [](const stand_in::Launch& launch) {
        return std::tuple(launch.block, launch.grid, launch.shared_bytes, launch.stream);
    };
    EXPECT_THAT(shape(launches.at(0)),
                ::testing::FieldsAre(ElementsAre(32, 1, 1), ElementsAre(3, 1, 1), 65536, stream));
    EXPECT_THAT(shape(launches.at(1)), ::testing::FieldsAre(ElementsAre(8, 4, 2), ElementsAre(4, 2, 1), 0, nullptr));
}

TEST_F(LaunchTest, TimesTheKernelAlone) {
    Load("store")(out_);
    EXPECT_EQ(Load("store").Timed(out_), 1.0F);
}

TEST_F(LaunchTest, ADeviceErrorCarriesTheCallAndTheCode) {
    stand_in::FailNext("hipModuleLaunchKernel", hipErrorInvalidValue);
    using ::testing::Property;
    EXPECT_THAT([&] { Load("store")(out_); },
                ::testing::Throws<DeviceError>(AllOf(Property(&DeviceError::Call, "hipModuleLaunchKernel"),
                                                     Property(&DeviceError::Code, hipErrorInvalidValue),
                                                     Property(&DeviceError::what, HasSubstr("'store'")))));
}

TEST_F(LaunchTest, SynchronousLaunchesBlameTheRightKernel) {
    const ScopedVariable variable("OLC_SYNC_LAUNCHES", "1");
    const Handle handle(Options());
    const auto launch = [&](const char* name) {
        return ErrorOf([&] { handle.LoadKernel(Kernels(), name).ForElements(1)(out_); });
    };
    stand_in::FaultIn("bounded");
    EXPECT_EQ(launch("store"), "no error");
    EXPECT_THAT(launch("bounded"), AllOf(HasSubstr("kernel 'bounded' failed"), HasSubstr("hipErrorIllegalAddress")));
    EXPECT_THAT(launch("store"), HasSubstr("'store' was not launched, because earlier work failed"));
    EXPECT_THAT(stand_in::Violations(), IsEmpty());
    stand_in::Reset();
}

TEST_F(LaunchTest, SizesGridsByOccupancyAndAsksTheDriverOnce) {
    auto options = Options();
    options.compute_units = 10;
    const auto bounded = Handle(options).LoadKernel(Kernels(), "bounded", "-DVALUE=3");
    for (int round = 0; round < 3; ++round) {
        const auto occupancy = bounded.GetOccupancy();
        EXPECT_EQ(occupancy.BestBlockSize(), 128U);
        EXPECT_EQ(occupancy.FillingGrid(1 << 20, 128), 160U);
        EXPECT_EQ(occupancy.BlockForGrid(1000, 10), 128U);
        EXPECT_EQ(occupancy.ClipGrid({1UL << 40, 5}, 128), Dim3(UINT32_MAX / 128, 5));
        EXPECT_EQ(bounded.ForElements(1 << 20).GetShape().grid, Dim3(8192));
        EXPECT_EQ(bounded.ForElements(1 << 20, GridPolicy::AvoidSaturation(0.5, -1)).GetShape().grid, Dim3(70));
        EXPECT_EQ(bounded.WithSharedMemory(16384).GetOccupancy().ResidentBlocks(128), 4U);
    }
    // Two block sizes to find the best, and two amounts of shared memory.
    EXPECT_EQ(stand_in::CallCount("hipModuleOccupancyMaxPotentialBlockSize"), 4);
    EXPECT_THAT([&] { bounded.GetOccupancy().ResidentBlocks(256); }, Refused("bounded", "1 to 128 threads"));
}

TEST_F(LaunchTest, FindsVariablesByTheirSourceNames) {
    const auto program = Load("weigh").GetProgram();
    EXPECT_EQ(program.GetVariable("counter").size, sizeof(int));
    EXPECT_EQ(program.GetVariable("physics::gravity").size, 3 * sizeof(float));
    EXPECT_THAT(ErrorOf([&] { program.GetVariable("gravity"); }),
                AllOf(HasSubstr("counter"), HasSubstr("physics::gravity")));
}

}  // namespace
}  // namespace olc::test
