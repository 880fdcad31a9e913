#include <thread>

#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using KernelCacheTest = StandInTest;

std::vector<std::string> Names(const std::vector<KernelInvoke>& kernels) {
    std::vector<std::string> names;
    names.reserve(kernels.size());
    for (const auto& kernel : kernels) names.push_back(kernel.GetName());
    return names;
}

TEST_F(KernelCacheTest, FilesKernelsInSlots) {
    const Handle handle(Options());
    handle.AddKernel("a", "c", Kernels(), "weigh", 1, 1, "", SIZE_MAX);
    EXPECT_TRUE(handle.HasKernel("a", "c"));
    EXPECT_THAT(ErrorOf([&] { handle.GetKernel("a", "c"); }), HasSubstr("slot 0 of ('a', 'c')"));
    handle.AddKernel("a", "c", Kernels(), "store", 1, 1, "");
    EXPECT_THAT(Names(handle.GetKernels("a", "c")), ElementsAre("store", "weigh"));
    EXPECT_FALSE(handle.HasKernel("ac", "") || handle.HasKernel("c", "a") || Handle(Options()).HasKernel("a", "c"));

    handle.AddKernel("a", "", Kernels(), "store", 1, 1, "");
    handle.AddKernel("", "c", Kernels(), "store", 1, 1, "");
    handle.ClearKernels("a", "c");
    handle.ClearKernels("never", "filed");
    EXPECT_FALSE(handle.HasKernel("a", "c") || handle.HasKernel("a", "") || handle.HasKernel("", "c"));
    EXPECT_TRUE(handle.GetKernels("a", "c").empty());
}

TEST_F(KernelCacheTest, ARepeatedCallFollowsEachChange) {
    const Handle handle(Options());
    const auto add = [&](const char* kernel, Dim3 vgd, const char* params) {
        return handle.AddKernel("a", "c", Kernels(), kernel, 64, vgd, params);
    };
    const auto first = add("store", 64, "");
    EXPECT_EQ(add("store", 128, "").GetProgram(), first.GetProgram());
    EXPECT_THROW(add("store", 100, ""), LaunchError);
    EXPECT_EQ(handle.GetKernel("a", "c").GetShape().grid, Dim3(2));
    EXPECT_EQ(add("weigh", 64, "").GetName(), "weigh");
    EXPECT_NE(add("weigh", 64, "-DVALUE=2").GetProgram(), first.GetProgram());
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), 2);
}

TEST_F(KernelCacheTest, AnInvokerOutlivesItsHandleAndItsModuleOutlivesItsKernels) {
    const int before = stand_in::LoadedModules();
    {
        KernelInvoke nothing;
        {
            const Handle handle(OwnStream());
            nothing = handle.AddKernel("a", "c", Kernels(), "nothing", 1, 1, "");
            handle.ClearKernels("a", "c");
        }
        nothing();
        nothing.On(NewStream())();
        EXPECT_EQ(stand_in::LoadedModules(), before + 1);
    }
    EXPECT_EQ(stand_in::LoadedModules(), before);
    EXPECT_EQ(stand_in::Launches().size(), 2U);
}

TEST_F(KernelCacheTest, ModulesAreSharedOnOneDeviceOnly) {
    const Handle first(Options()), second(OwnStream()), other(Options(1));
    const auto program = first.LoadProgram(Kernels());
    EXPECT_EQ(second.LoadProgram(Kernels()), program);
    EXPECT_NE(other.LoadProgram(Kernels()), program);
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), 2);
    EXPECT_THAT(ErrorOf([&] { other.Run(Kernel(program, "store", 1, 1)); }), HasSubstr("loaded on device 0"));
    EXPECT_THAT(ErrorOf([&] { other.AddProgram(program, "p", ""); }), HasSubstr("loaded on device 0"));
}

TEST_F(KernelCacheTest, ThreadsThatWantOneProgramWaitForOneCompile) {
    auto options = EmptyCache();
    options.compiler.disable_cache = true;
    const Handle handle(options);
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int thread = 0; thread < 8; ++thread) {
        threads.emplace_back([&, config = std::to_string(thread % 3)] {
            for (int round = 0; round < 50; ++round) {
                handle.AddKernel("a", config, Kernels(), "nothing", 1, 1, "")();
                for (const auto& kernel : handle.GetKernels("a", config)) EXPECT_EQ(kernel.GetName(), "nothing");
                if (round % 7 == 0) handle.ClearKernels("a", config);
                if (round % 11 == 0) handle.SetStream(NewStream());
            }
        });
    }
    threads.clear();
    EXPECT_EQ(handle.GetCompiler().Statistics().compiled, 1U);
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), 1);
    EXPECT_EQ(stand_in::Launches().size(), 400U);
}

TEST_F(KernelCacheTest, ACompileDoesNotHoldUpOtherKernels) {
    // The log says why a program is compiled just before it is, which lets the test stop a compile half way.
    std::promise<void> compiling, launched;
    auto options = EmptyCache();
    options.compiler.log_level = LogLevel::Info;
    options.compiler.log_sink = [&](LogLevel, std::string_view message) {
        if (!message.starts_with("compiling") || message.find("names.hip") == message.npos) return;
        compiling.set_value();
        launched.get_future().wait();
    };
    const Handle handle(options);
    handle.LoadProgram(Kernels());
    const std::jthread slow([&] { handle.AddKernel("a", "c", Input("names.hip"), "plain", 1, 1, "", 1); });
    compiling.get_future().wait();
    handle.AddKernel("a", "c", Kernels(), "nothing", 1, 1, "")();
    EXPECT_EQ(stand_in::Launches().size(), 1U);
    EXPECT_FALSE(handle.HasProgram(Input("names.hip"), ""));
    launched.set_value();
}

TEST_F(KernelCacheTest, AFailureLeavesNoTrace) {
    const Handle handle(Options());
    const auto path = directory_.Write("late.hip", "__global__ void late() { oops; }");
    const auto add = [&] { return handle.AddKernel("a", "c", path, "late", 1, 1, ""); };
    EXPECT_THAT(add, ::testing::ThrowsMessage<CompileError>(HasSubstr("oops")));
    directory_.Write("late.hip", "__global__ void late() {}");
    stand_in::FailNext("hipModuleLoadData", hipErrorInvalidValue);
    EXPECT_THROW(add(), DeviceError);
    EXPECT_FALSE(handle.HasKernel("a", "c") || handle.HasProgram(path, ""));
    EXPECT_EQ(add().GetName(), "late");
    EXPECT_TRUE(handle.HasProgram(path, ""));
}

TEST_F(KernelCacheTest, ARegistrationReloadsOnlyTheProgramsThatLookItUp) {
    const Handle handle(EmptyCache());
    const auto write = [&](const std::string& name) {
        return directory_.Write("k.hip",
                                "#if __has_include(<late/extra.h>)\n#endif\n__global__ void " + name + "() {}");
    };
    const auto kernel_of = [&](const std::string& name) {
        return handle.LoadProgram(name, "").GetCodeObject().Kernels().at(0).name;
    };
    const auto file = write("before");
    RegisterSource("folder/main.hip", "#include \"../names/name.h\"\n__global__ void NAME() {}");
    RegisterSource("names/name.h", "#define NAME first");
    EXPECT_EQ(kernel_of(file), "before");
    EXPECT_EQ(kernel_of("folder/main.hip"), "first");

    write("after");
    RegisterSource("names/name.h", "#define NAME second");
    RegisterSource("extra.h", "");
    EXPECT_TRUE(handle.HasProgram(file, ""));
    EXPECT_EQ(kernel_of(file), "before");
    EXPECT_EQ(kernel_of("folder/main.hip"), "second");

    RegisterSource("late/extra.h", "");
    EXPECT_EQ(kernel_of(file), "after");
    RegisterSource(file, "__global__ void registered() {}");
    EXPECT_EQ(kernel_of(file), "registered");
}

TEST_F(KernelCacheTest, ALoadThatBeganBeforeARegistrationDoesNotAnswerALaterCall) {
    const Handle handle(EmptyCache());
    for (const std::string old_text : {"__global__ void old() {}", "#error old"}) {
        RegisterSource("racing.hip", old_text);
        const auto loading = handle.Prefetch({{"racing.hip"}});
        RegisterSource("racing.hip", "__global__ void fresh() {}");
        EXPECT_NO_THROW(handle.LoadKernel("racing.hip", "fresh"));
    }
}

TEST_F(KernelCacheTest, FollowsARegisteredSourceWhenItChanges) {
    const Handle handle(Options());
    const auto add = [&] { return handle.AddKernel("a", "c", "edited.hip", "edited", 1, 1, ""); };
    RegisterSource("edited.hip", "__global__ void edited() {}");
    add();
    const auto loads = stand_in::CallCount("hipModuleLoadData");
    RegisterSource("unrelated.hip", directory_.Path());
    const auto old = add();
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), loads);

    RegisterSource("edited.hip", "__global__ void edited(int) {}");
    EXPECT_FALSE(handle.HasProgram("edited.hip", ""));
    add()(1);
    old();
    EXPECT_EQ(stand_in::Launches().size(), 2U);
}

}  // namespace
}  // namespace olc::test
