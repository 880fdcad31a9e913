// olc must be built against the ROCm that the machine has, and say so when it was not.
#include "test/support/gpu.hpp"
#include "test/support/process.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Installation, TheHeadersInOptRocmComeBeforeTheDistributions) {
    const TempDirectory root;
    for (const char* header : {"usr/include/hip/hiprtc.h", "usr/include/amd_comgr.h", "opt/rocm/include/hip/hiprtc.h",
                               "opt/rocm/include/amd_comgr/amd_comgr.h"}) {
        root.Write(header, "");
    }
    root.Write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(probe NONE)\ninclude(\"" +
                                     SourcePath("cmake/RocmHeaders.cmake") +
                                     "\")\nmessage(\"${OLC_HIP_INCLUDE_DIR} ${OLC_COMGR_INCLUDE_DIR}\")\n");
    const ScopedVariable rocm("ROCM_PATH", std::nullopt), hip("HIP_PATH", std::nullopt);
    const auto result =
        Execute({"cmake", "-GNinja", "-S", root.Path(), "-B", root / "build", "-DCMAKE_FIND_ROOT_PATH=" + root.Path()});
    EXPECT_THAT(result.err, HasSubstr(root / "opt/rocm/include " + root / "opt/rocm/include"));
}

TEST(Installation, SetUpAddsNoOlderRocmBesideTheMachines) {
    const TempDirectory root;
    root.Write("include/hip/hiprtc.h", "");
    const auto packages =
        Execute({"bash", "-c", "source \"$0\"; echo \"${build_packages[@]}\"", SourcePath("tools/setup.sh")},
                {"ROCM_PATH=" + root.Path()});
    EXPECT_THAT(packages.out, AllOf(HasSubstr("cmake"), Not(HasSubstr("hip")), Not(HasSubstr("comgr"))));
}

TEST(Installation, ARuntimeOfAnotherVersionIsNamed) {
    const auto reason = WhyNoGpu(Vendor::Amd);
    if (reason.empty()) GTEST_SKIP() << "the runtime that olc was built for works here";
    if (reason.find("without this vendor's headers") != std::string::npos) GTEST_SKIP() << "olc was built without HIP";
    const TempDirectory root;
    // One of the two is not the version that olc was built for.
    for (const char* library : {"lib/libamdhip64.so.6", "lib/libamdhip64.so.7"}) root.Write(library, "");
    const ScopedVariable variable("ROCM_PATH", root.Path());
    EXPECT_THAT(WhyNoGpu(Vendor::Amd), AllOf(HasSubstr("olc was built for libamdhip64.so."),
                                             HasSubstr("this machine has " + root / "lib/libamdhip64.so.")));
}

}  // namespace
}  // namespace olc::test
