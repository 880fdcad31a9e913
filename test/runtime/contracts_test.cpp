// Places where HIP's runtime does something other than one would expect.
#include <zstd.h>

#include <olc/event.hpp>

#include "src/object/formats.hpp"
#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ContractTest = StandInTest;

/// As clang's offload bundler lays it out.
std::string Bundle(const std::vector<std::pair<std::string, std::string>>& images_by_target) {
    constexpr std::uint64_t kIndexSize = 4096;
    std::string index = "__CLANG_OFFLOAD_BUNDLE__" + ByteWriter()(std::uint64_t{images_by_target.size()}).Take(),
                images;
    for (const auto& [target, image] : images_by_target) {
        const auto id = "hipv4-amdgcn-amd-amdhsa--" + target;
        index += ByteWriter()(kIndexSize + images.size(), image.size(), id.size()).Take() + id;
        images += image;
    }
    index.resize(kIndexSize);
    return index + images;
}

std::string Compressed(const std::string& bundle, std::uint16_t version, std::uint16_t method = 1) {
    std::string frame(ZSTD_compressBound(bundle.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), bundle.data(), bundle.size(), 3));
    const auto size = [&](std::uint64_t value) { return ByteWriter()(value).Take().substr(0, version == 3 ? 8 : 4); };
    const std::string hash(8, '\0'), total = version == 1 ? "" : size(8 * (version + 1) + frame.size());
    return "CCOB" + ByteWriter()(version, method).Take() + total + size(bundle.size()) + hash + frame;
}

TEST_F(ContractTest, LoadsCompressedBundles) {
    const Handle handle(Options());
    const auto image = handle.LoadProgram(Kernels()).GetCodeObject().Image();
    const auto bundle = Bundle({{"gfx1030", "other"}, {"gfx90a", image}});
    const auto load = [&](const std::string& bytes) {
        return Handle(Options()).LoadProgram(directory_.Write("packed.co", bytes)).GetCodeObject().Image();
    };
    for (const int version : {1, 2, 3}) EXPECT_EQ(load(Compressed(bundle, version)), image) << version;
    EXPECT_THAT(ErrorOf([&] { load(Compressed(bundle, 2).substr(0, 100)); }), HasSubstr("is damaged"));
    EXPECT_THAT(ErrorOf([&] { load(Compressed(bundle, 2, 0)); }), HasSubstr("--no-offload-compress"));
}

TEST(Contract, GenericCodeRunsOnItsFamilyWhereThereIsNoneForTheChip) {
    const auto bundle =
        Bundle({{"gfx11-generic", "11"}, {"gfx1100", "1100"}, {"gfx9-generic", "9"}, {"gfx9-4-generic:xnack-", "9-4"}});
    const auto chosen = [&](const char* device) { return Unbundle(bundle, TargetProperties(device)); };
    EXPECT_EQ(chosen("gfx1100"), "1100");
    EXPECT_EQ(chosen("gfx1151"), "11");
    EXPECT_EQ(chosen("gfx906:xnack-"), "9");
    EXPECT_EQ(chosen("gfx942:sramecc+:xnack-"), "9-4");
    for (const char* device : {"gfx90a", "gfx942:xnack+", "gfx1030"}) EXPECT_THROW(chosen(device), Error) << device;
}

TEST(Contract, CachedCodeForAnEarlierChipOfTheGenerationServes) {
    const auto compatible = [](const char* device) {
        std::string names;
        for (const auto& target : TargetProperties(device).Compatible()) names += target.DbId() + ' ';
        return names;
    };
    EXPECT_EQ(compatible("sm_89"), "sm_89 sm_86 sm_80 ");
    EXPECT_EQ(compatible("sm_103"), "sm_103 sm_103a sm_100 ");
    EXPECT_EQ(compatible("sm_90"), "sm_90 sm_90a ");
}

TEST_F(ContractTest, AFillingGridOnRdnaIsTheSameForEitherModeOfKernel) {
    const Handle rdna(Options(1));
    for (const char* mode : {"-mcumode", "-mno-cumode"}) {
        const auto occupancy = rdna.LoadKernel(Kernels(), "each", mode).GetOccupancy();
        EXPECT_EQ(occupancy.FillingGrid(SIZE_MAX, 256) * 256, 36U * 2048) << mode;
    }
}

TEST_F(ContractTest, TheBestBlockKeepsTheMostThreadsResident) {
    // 96 registers leave room for 1,280 threads: one block of 1,024, or two of 640.
    RegisterSource("hungry.hip", R"(__global__ void hungry() { asm volatile("" : : : "v95"); })");
    EXPECT_EQ(Handle(Options()).LoadKernel("hungry.hip", "hungry").GetOccupancy().BestBlockSize(), 640U);
}

TEST_F(ContractTest, AQueryLeavesTheAppsLastErrorAlone) {
    stand_in::KeepNotReadyOutOfLastError();
    const Handle handle(OwnStream());
    Event event(handle);
    handle.LoadKernel(Kernels(), "nothing").ForElements(1)();
    event.Record(handle);
    void* memory = nullptr;
    ASSERT_EQ(hipMalloc(&memory, SIZE_MAX), hipErrorOutOfMemory);
    EXPECT_FALSE(event.IsComplete());
    EXPECT_EQ(hipGetLastError(), hipErrorOutOfMemory);
}

TEST_F(ContractTest, AnEventOutlivesTheHandleWhoseStreamItWasRecordedOn) {
    Event event{Handle(Options())};
    event.Record(Handle(OwnStream()));
    EXPECT_TRUE(event.IsComplete());
}

TEST_F(ContractTest, ARejectedImageComesWithAdvice) {
    stand_in::FailNext("hipModuleLoadData", hipErrorNoBinaryForGpu);
    EXPECT_THAT(ErrorOf([&] { Handle(Options()).LoadProgram(Kernels(), "-DVALUE=5"); }),
                AllOf(HasSubstr("This is HIP " + std::to_string(HIP_VERSION_MAJOR)), HasSubstr("OLC_HIPRTC_LIBRARY")));
}

}  // namespace
}  // namespace olc::test
