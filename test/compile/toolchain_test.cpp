// Compilers, drivers and chips of different ages.

#include "src/dialect/cuda/installation.hpp"
#include "src/dialect/hip/installation.hpp"
#include "support/paths.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// A folder of libraries that are never loaded, first on the library path.
class LibrariesTest : public testing::Test {
protected:
    std::string Install(const std::string& name, const std::string& link = "") const {
        fs::copy_file(BuildPath("test/bin/plain-compile"), folder_ / name);
        if (!link.empty()) {
            fs::remove(folder_ / link);
            fs::create_symlink(name, folder_ / link);
        }
        return folder_ / name;
    }

    const TempDirectory folder_;
    const ScopedVariable path_{"LD_LIBRARY_PATH", folder_.Path()};
};

TEST_F(LibrariesTest, TheComgrInTheKeyIsTheOneThatHiprtcOpens) {
    const auto second = Install("libamd_comgr.so.2"), third = Install("libamd_comgr.so.3");
    const auto unversioned = Install("libamd_comgr.so");
    for (const auto& [hiprtc, comgr] : {std::pair("libamdhip64.so.5.2.21153", second),
                                        {"libhiprtc.so.6.3.42134", second},
                                        {"libhiprtc.so.6.4.60401", unversioned},
                                        {"libhiprtc.so.7.0.70000", third}}) {
        EXPECT_THAT(FindHipInstallation(Settings({.hiprtc_library = Install(hiprtc)})).libraries, Contains(comgr));
    }
}

TEST_F(LibrariesTest, NvrtcIsNoNewerThanTheDriverUnlessItIsChosen) {
    const auto twelve = Install("libnvrtc.so.12"), thirteen = Install("libnvrtc.so.13");
    const auto found = [](const std::string& chosen) {
        return FindCudaInstallation(Settings({.nvrtc_library = chosen})).libraries.back();
    };
    Install("libcuda.so.580.65.06", "libcuda.so.1");
    EXPECT_EQ(found(""), thirteen);
    Install("libcuda.so.570.86.15", "libcuda.so.1");
    EXPECT_EQ(found(""), twelve);
    EXPECT_EQ(found(thirteen), thirteen);
}

class NewerChipTest : public OnEachCompiler {};
OLC_RUN_ON(NewerChipTest, {Nvrtc(), Nvrtc12()});

TEST_P(NewerChipTest, GetsACubinOfItsGenerationOrElsePtx) {
    auto request = Numbered(1);
    request.accept_compatible_target = true;
    request.target = "sm_95";
    EXPECT_EQ(CodeObject::FromImage(CompileOnce(request).Image()).Target().Name(), "sm_90");
    request.target = "sm_150";
    const auto code = CompileOnce(request);
    EXPECT_THAT(code.Image(), HasSubstr(".target sm_121"));
    EXPECT_EQ(code.Kernel("put").arguments.size(), 1U);
    EXPECT_TRUE(Hits(request));

    request.accept_compatible_target = false;
    EXPECT_THAT(ErrorOf([&] { CompileOnce(request); }), HasSubstr("does not know target sm_150"));
}

}  // namespace
}  // namespace olc::test
