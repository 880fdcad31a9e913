#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ProgramTest = StandInTest;

const std::vector<std::string> kInstances{"physics::scale<float, 4>", "physics::scale<double,2>"};

TEST_F(ProgramTest, HitsWhatWasWarmedForTheBareTarget) {
    auto options = EmptyCache();
    Compiler(options.compiler).Compile({Input("names.hip"), "gfx90a", "", kInstances});
    options.compute_units = 60;
    const Handle handle(options);
    for (const char* name : {"physics::scale<double, 2>", "physics::scale<float,4>", "physics::step", "plain"}) {
        handle.AddKernel("", "", Input("names.hip"), name, 1, 1, "")(nullptr);
    }
    EXPECT_EQ(handle.GetCompiler().Statistics().compiled, 0U);
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), 1);
    EXPECT_THAT(stand_in::Launches().at(0).kernel, HasSubstr("scaleIdLi2E"));
}

TEST_F(ProgramTest, MissesWhatWasWarmedForAnIncompatibleTarget) {
    Compiler(EmptyCache().compiler).Compile({Input("names.hip"), "gfx90a:xnack+"});
    const Handle handle(EmptyCache());
    EXPECT_EQ(handle.LoadProgram(Input("names.hip")).GetCodeObject().GetOrigin(), Origin::Compiled);
}

TEST_F(ProgramTest, CompilesEachInstanceThatIsAskedFor) {
    const Handle handle(Options());
    handle.LoadProgram(Input("names.hip"), "-DALONE");
    for (const auto& name : kInstances) {
        EXPECT_THAT(handle.LoadKernel(Input("names.hip"), name, "-DALONE").GetName(), HasSubstr(name.substr(0, 20)));
    }
}

TEST_F(ProgramTest, LoadsReadyCodeObjectsFromTheKernelPath) {
    auto options = Options();
    options.compiler.kernel_path = {{directory_.Path()}};
    const Handle handle(options);
    const auto image = handle.GetCompiler().Compile({Kernels(), "gfx90a"}).Image();
    directory_.Write("ready.hsaco", image);
    directory_.Write("cut.co", image.substr(0, image.size() / 2));
    directory_.Write("other.co", handle.GetCompiler().Compile({Kernels(), "gfx1030"}).Image());
    directory_.Write("text.ptx", ".version 8.0");

    handle.AddKernel("", "", "ready.hsaco", "nothing", 1, 1, "")();
    EXPECT_EQ(stand_in::Launches().size(), 1U);
    const auto error = [&](const char* name) { return ErrorOf([&] { handle.LoadProgram(name); }); };
    EXPECT_THAT(error("cut.co"), HasSubstr("cut.co: "));
    EXPECT_THAT(error("other.co"), HasSubstr("other.co: code for gfx1030 does not run on this device"));
    EXPECT_THAT(error("text.ptx"), HasSubstr("PTX does not run"));
    EXPECT_THAT(error("absent.hsaco"), HasSubstr("cannot find"));
    EXPECT_THAT(error("kernel.cl"), HasSubstr("it takes HIP or CUDA C++ source"));
}

TEST_F(ProgramTest, AnAddedProgramAnswersToItsName) {
    const Handle handle(Options());
    for (const char* params : {"", "-DVALUE=2"}) {
        const auto program = handle.LoadProgram(Kernels(), params);
        handle.AddProgram(program, "alias", "-DX");
        EXPECT_EQ(handle.AddKernel("a", "c", "alias", "store", 1, 1, "-DX").GetProgram(), program);
    }
    EXPECT_TRUE(handle.HasProgram("alias", "-DX"));
    EXPECT_FALSE(handle.HasProgram("alias", ""));
}

TEST_F(ProgramTest, PrefetchesInTheBackgroundWithAnErrorForEach) {
    const Handle handle(Options());
    const auto broken = directory_.Write("broken.hip", "oops");
    auto futures = handle.Prefetch(
        {{Kernels()}, {broken}, {Input("names.hip"), "", kInstances}, {Kernels(), "", {"absent"}}, {"absent.hsaco"}});
    const auto early = handle.LoadKernel(Input("names.hip"), kInstances[1]);
    EXPECT_EQ(futures[0].get(), handle.LoadProgram(Kernels()));
    EXPECT_THROW(futures[1].get(), CompileError);
    EXPECT_EQ(futures[2].get(), early.GetProgram());
    EXPECT_THAT(ErrorOf([&] { futures[3].get(); }), HasSubstr("no kernel 'absent'"));
    EXPECT_THAT(ErrorOf([&] { futures[4].get(); }), HasSubstr("cannot find"));
    EXPECT_FALSE(handle.HasProgram(broken, ""));
    EXPECT_EQ(stand_in::CallCount("hipModuleLoadData"), 2);
}

TEST_F(ProgramTest, ABadInstanceInAPrefetchDoesNotFailAGoodOne) {
    const Handle handle(Options());
    auto futures = handle.Prefetch(
        {{Input("names.hip"), "-DMIXED", {kInstances[0], "physics::scale<void, 1>"}}, {Input("names.hip"), "-DMIXED"}});
    EXPECT_EQ(handle.LoadKernel(Input("names.hip"), kInstances[0], "-DMIXED").GetName(), kInstances[0]);
    EXPECT_THROW(futures[0].get(), CompileError);
    EXPECT_NE(futures[1].get().GetCodeObject().FindKernel("plain"), nullptr);
}

TEST_F(ProgramTest, AFutureOutlivesItsHandle) {
    auto futures = Handle(Options()).Prefetch({{Kernels()}});
    EXPECT_NE(futures[0].get().GetCodeObject().FindKernel("store"), nullptr);
}

TEST_F(ProgramTest, ShowsWarningsOnceForEachLoad) {
    std::vector<std::string> messages;
    auto options = Options();
    options.compiler.log_sink = [&](LogLevel, std::string_view message) { messages.emplace_back(message); };
    RegisterSource("noisy.hip", "#warning take care\n__global__ void noisy() {}");
    const Handle first(options), second(options);
    for (const Handle* handle : {&first, &first, &second}) handle->LoadKernel("noisy.hip", "noisy");
    EXPECT_THAT(messages, ::testing::ElementsAre(AllOf(HasSubstr("noisy.hip"), HasSubstr("take care"))));
}

}  // namespace
}  // namespace olc::test
