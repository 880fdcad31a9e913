#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::HasSubstr;

class VariablesTest : public StandInTest {
protected:
    /// The stand-in's device memory is the host's.
    static float& Gain(const Program& program) { return *static_cast<float*>(program.GetVariable("gain").address); }
    static Program Instance(const Handle& handle, const char* name, const char* params = "") {
        return handle.LoadKernel(Gains(), name, params).GetProgram();
    }
};

TEST_F(VariablesTest, TwoHandlesShareThemWhicheverEntryAnswersEach) {
    auto uncached = EmptyCache();
    uncached.compiler.disable_cache = true;
    const Handle first(EmptyCache()), second(uncached);
    first.GetCompiler().Compile({Gains(), "gfx90a", "", {"k<1>", "k<2>"}});
    EXPECT_EQ(Instance(first, "k<1>"), Instance(second, "k<1>"));
}

TEST_F(VariablesTest, WhatSharesThemFollowsFromTheAppsCallsAlone) {
    const auto hidden = directory_.Write("hidden.hip",
                                         "__device__ int next() { static int n; return ++n; } template <int N> "
                                         "__global__ void k(int* o) { *o = next(); }");
    for (const std::string params : {"-DCOLD", "-DWARM"}) {
        for (const auto& name : {Gains(), hidden}) {
            SCOPED_TRACE(name + params);
            const Handle handle(EmptyCache()), second(EmptyCache()), joint(EmptyCache());
            const auto compile = [&](const std::vector<std::string>& kernels) {
                return handle.GetCompiler().Compile({name, handle.GetTargetProperties().DbId(), params, kernels});
            };
            const auto load = [&](const Handle& on, const char* kernel) {
                return on.LoadKernel(name, kernel, params).GetProgram();
            };
            if (params == "-DWARM") compile({"k<1>", "k<2>"});
            const auto bare = handle.LoadProgram(name, params);
            EXPECT_NE(load(handle, "k<1>"), load(handle, "k<2>"));
            EXPECT_NE(load(handle, "k<1>"), bare);
            EXPECT_EQ(load(handle, "k<1>"), load(second, "k<1>"));

            const auto both = joint.Prefetch({{name, params, {"k<1>", "k<2>"}}})[0].get();
            EXPECT_EQ(load(joint, "k<1>"), both);
            EXPECT_EQ(load(joint, "k<2>"), both);
            EXPECT_NE(load(handle, "k<1>"), both);

            const auto code = compile({"k<1>"});
            EXPECT_EQ(handle.LoadProgram(code), second.LoadProgram(code));
            EXPECT_NE(handle.LoadProgram(code), handle.LoadProgram(compile({"k<2>"})));
        }
    }
}

TEST_F(VariablesTest, TheSetterReachesPresentAndLaterInstancesOfThatProgram) {
    const Handle handle(Options());
    const auto present = Instance(handle, "k<1>");
    handle.SetVariable<float>(Gains(), "gain", 10);
    EXPECT_EQ(Gain(present), 10);
    EXPECT_EQ(Gain(Instance(handle, "k<2>")), 10);
    EXPECT_EQ(Gain(handle.Prefetch({{Gains(), "", {"k<3>"}}})[0].get()), 10);
    EXPECT_EQ(Gain(handle.AddKernel("a", "c", Gains(), "k<4>", 1, 1, "").GetProgram()), 10);
    EXPECT_EQ(Gain(Instance(handle, "k<1>", "-DOTHER")), 0);
}

TEST_F(VariablesTest, AModuleGetsEachValueOnce) {
    const Handle handle(Options());
    handle.SetVariable<float>(Gains(), "gain", 10);
    Gain(Instance(handle, "k<1>")) = 11;
    RegisterSource("unrelated.hip", directory_.Path());
    EXPECT_EQ(Gain(Instance(handle, "k<1>")), 11);
    handle.SetVariable<float>(Gains(), "gain", 12);
    EXPECT_EQ(Gain(Instance(handle, "k<1>")), 12);
}

TEST_F(VariablesTest, TheSetterComesAfterEarlierWorkOnTheStream) {
    const Handle handle(OwnStream());
    const auto program = handle.LoadProgram(Gains());
    handle.Fill(&Gain(program), 1, 1);
    handle.SetVariable<float>(Gains(), "gain", 2);
    handle.Finish();
    EXPECT_EQ(Gain(program), 2);
}

TEST_F(VariablesTest, ARefusedValueChangesNothing) {
    const Handle handle(OwnStream());
    handle.SetVariable<float>(Gains(), "gain", 10);
    EXPECT_THAT(ErrorOf([&] { handle.SetVariable<double>(Gains(), "gain", 1); }),
                HasSubstr("'gain' has 4 bytes, but was given 8"));
    EXPECT_THAT(ErrorOf([&] { handle.SetVariable<float>(Gains(), "loss", 1); }), HasSubstr("the program has gain"));
    stand_in::SetCapturing(handle.GetStream(), true);
    EXPECT_THAT(ErrorOf([&] { handle.SetVariable<float>(Gains(), "gain", 1); }), HasSubstr("during a stream capture"));
    EXPECT_EQ(Gain(Instance(handle, "k<1>")), 10);
    stand_in::SetCapturing(handle.GetStream(), false);
}

}  // namespace
}  // namespace olc::test
