#include <cstring>

#include <olc/buffer.hpp>
#include <olc/builtin.hpp>
#include <olc/copy_tensor.hpp>
#include <olc/entrywise.hpp>
#include <olc/fused_cg.hpp>
#include <olc/reduce.hpp>

#include "kernels/olc/ops/arguments.hpp"
#include "test/hip_stand_in/fixture.hpp"

namespace olc::test {
namespace {

using namespace ops;
using testing::ElementsAre;

/// The host side on AMD: each launch is checked against real hsaco, but no kernel runs.
using OperationsOnHip = StandInTest;

constexpr std::int64_t kSide = 512, kSize = kSide * kSide;

std::vector<std::string> LaunchedKernels() {
    std::vector<std::string> names;
    for (const auto& launch : stand_in::Launches()) names.push_back(launch.kernel);
    return names;
}

template <class Value>
void QueueCommonOperations(const Handle& handle) {
    Buffer<Value> xs(handle, kSize), ys(handle, kSize);
    Buffer<std::conditional_t<sizeof(Value) == 8, double, float>> results(handle, 2);
    Value *const x = xs.Data(), *const y = ys.Data();
    Apply(handle, "exp", Vector(x, 77777), Vector(y, 77777));
    Apply(handle, "add", Matrix(x, 96, 11, 104), Matrix(y, 96, 11, 96), Matrix(y, 96, 11, 96));
    for (const auto reduction : {Reduction::Sum, Reduction::Min, Reduction::Max}) {
        Reduce(handle, reduction, Vector(x, kSize - 1), results.Data());
    }
    Dot(handle, Vector(x, 5), Vector(y, 5), results.Data());
    for (const std::size_t size : {4096, 333}) CopyTensor(handle, Vector(x, size), Vector(y, size));
    CopyTensor(handle, Tensor(x, {3, 128, 200}).Permuted({0, 2, 1}), Tensor(y, {3, 200, 128}));
    if constexpr (std::is_floating_point_v<Value>) {
        const Buffer<Value*> directions(handle, std::vector{y});
        cg::UpdateP(handle, x, y, x, 2, kSize);
        cg::UpdateX(handle, x, directions.Data(), results.Data(), 1, kSize);
        cg::Part2Async(handle, x, y, y, 2, results.Data(), 0, kSize, results.Data() + 1);
    }
}

TEST_F(OperationsOnHip, FindWhatTheBuiltinProgramsWarmed) {
    auto options = Options();
    options.compiler.cache_dir = directory_ / "cache";
    Compiler(options.compiler).CompileBatch(BuiltinPrograms(TargetProperties("gfx90a")));

    const Handle handle(options);
    QueueCommonOperations<Half>(handle);
    QueueCommonOperations<float>(handle);
    QueueCommonOperations<double>(handle);
    EXPECT_EQ(handle.GetCompiler().Statistics().compiled, 0U);
    EXPECT_GT(handle.GetCompiler().Statistics().cached, 25U);
}

TEST_F(OperationsOnHip, QueueOnTheHandlesStreamWithoutWaitingOrKeepingScratch) {
    const Handle handle(OwnStream());
    const auto in_use = handle.GetPool().Statistics().in_use;
    QueueCommonOperations<Half>(handle);
    const auto launches = stand_in::Launches();
    ASSERT_FALSE(launches.empty());
    for (const auto& launch : launches) EXPECT_EQ(launch.stream, handle.GetStream().Get());
    EXPECT_GE(stand_in::PendingWork(handle.GetStream()), launches.size());
    EXPECT_EQ(handle.GetPool().Statistics().in_use, in_use);
}

TEST_F(OperationsOnHip, LaunchNoMoreKernelsThanTheyNeed) {
    const Handle handle(Options());
    Buffer<float> x(handle, kSize), result(handle, 1);
    const auto nothing = Tensor<float>(nullptr, {3, 0});
    Apply(handle, "exp", nothing, nothing);
    CopyTensor(handle, nothing, nothing);
    CopyTensor(handle, Vector(x.Data(), kSize), Vector(x.Data(), kSize));
    cg::UpdateX(handle, x.Data(), nullptr, nullptr, 0, kSize);
    EXPECT_THAT(LaunchedKernels(), ElementsAre());

    Reduce(handle, Reduction::Sum, Vector(x.Data(), 1000), result.Data());
    EXPECT_THAT(LaunchedKernels(), ElementsAre("olc_reduce"));
    cg::Part2Async(handle, x.Data(), x.Data(), x.Data(), 1, result.Data(), 0, kSize, result.Data());
    EXPECT_THAT(LaunchedKernels(), ElementsAre("olc_reduce", "olc_cg_part2", "olc_reduce"));
}

TEST_F(OperationsOnHip, KeepAHugeGridWithinHipsLimitAndPassTheFullCount) {
    const Handle handle(Options());
    Buffer<float> x(handle, 4);
    const auto huge = Vector(x.Data(), (std::size_t{1} << 40) + 3);
    Apply(handle, "scale", huge, huge, {2.5});

    struct Arguments {
        kernels::operands memory;
        kernels::walk<1> points;
        kernels::scalars extra;
    } arguments{};
    const auto launch = stand_in::Launches().at(0);
    ASSERT_GE(launch.arguments.size(), sizeof(arguments));
    std::memcpy(&arguments, launch.arguments.data(), sizeof(arguments));
    EXPECT_LT(std::uint64_t{launch.grid[0]} * launch.block[0], std::uint64_t{1} << 32);
    EXPECT_EQ(arguments.memory.data[0], x.Data());
    EXPECT_EQ(arguments.memory.tail, 3U);
    EXPECT_EQ(arguments.points.count, std::uint64_t{1} << 38);
    EXPECT_EQ(arguments.extra.values[0], 2.5);
}

}  // namespace
}  // namespace olc::test
