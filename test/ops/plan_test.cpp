#include <set>

#include <olc/builtin.hpp>

#include "src/ops/operator.hpp"
#include "src/ops/sweep.hpp"
#include "src/ops/tiling.hpp"
#include "test/ops/layouts.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {
namespace {

using namespace ops;
using testing::HasSubstr;

// Plans never read through a pointer.
template <class Value = float>
Value* Address(std::uintptr_t number) {
    return reinterpret_cast<Value*>((number + 1) << 40);
}

Shape CopyShape(const ConstView& from, const View& to) { return {Shape::Use::CopyWords, {{"to", to}, {"from", from}}}; }
Shape WriteShape(const ConstView& x, const View& out) { return {Shape::Use::Write, {{"out", out}, {"x", x}}}; }
std::string Refusal(const ConstView& x, const View& out) {
    return ErrorOf([&] { WriteShape(x, out); });
}

Shape Permuting(const Sizes& extents, const Sizes& order) {
    const auto from = Tensor(Address(0), extents).Permuted(order);
    return CopyShape(from, Tensor(Address(1), from.layout.Extents()));
}

/// Each byte's destination and source, sorted.
using Moves = std::vector<std::pair<std::uintptr_t, std::uintptr_t>>;

Moves MovesOf(const Axes& axes, std::uintptr_t to, std::uintptr_t from, std::size_t size) {
    Moves moves;
    for (std::size_t byte = 0; byte < size; ++byte) moves.emplace_back(to + byte, from + byte);
    for (const Axis& axis : axes) {
        const std::size_t row = moves.size();
        for (std::size_t index = 0; index < row * (axis.extent - 1); ++index) {
            moves.emplace_back(moves[index].first + axis.strides[0] * size,
                               moves[index].second + axis.strides[1] * size);
        }
    }
    std::ranges::sort(moves);
    return moves;
}

/// What the kernels would move for a plan, with the second of two equal moves left out.
Moves MovesOf(const Shape& shape, const Tiling& tiling, Axes piece) {
    for (const Axis& axis : tiling.batches) piece.push_back(axis);
    const std::size_t size = shape.element.size;
    Moves moves;
    for (std::int64_t number = 0; number < tiling.cuts[0].Pieces() * tiling.cuts[1].Pieces(); ++number) {
        auto corner = shape.addresses;
        std::int64_t rest = number;
        for (const Cut& cut : tiling.cuts) {
            const auto start = std::min(rest % cut.Pieces() * cut.length, cut.axis.extent - cut.length);
            rest /= cut.Pieces();
            for (const int operand : {0, 1}) corner[operand] += start * cut.axis.strides[operand] * size;
        }
        std::ranges::copy(MovesOf(piece, corner[0], corner[1], size), std::back_inserter(moves));
    }
    std::ranges::sort(moves);
    moves.erase(std::unique(moves.begin(), moves.end()), moves.end());
    return moves;
}

/// The two walks of a box must give each element the same slot, its own, and within the kernel's array.
void CheckSlots(const PermutePlan& plan) {
    const auto slots_of = [](Axes axes) {
        for (Axis& axis : axes) axis.strides[1] = axis.strides[2];
        return MovesOf(axes, 0, 0, 1);
    };
    const Moves slots = slots_of(plan.reading);
    EXPECT_TRUE(slots == slots_of(plan.writing));
    std::set<std::uintptr_t> used;
    for (const auto& move : slots) used.insert(move.second);
    const std::size_t capacity = plan.kernel_class.Steps() * kernels::block_size;
    EXPECT_EQ(used.size(), slots.size());
    EXPECT_LE(used.size(), capacity);
    EXPECT_LT(*used.rbegin(), capacity * 3 / 2);
}

TEST(Layout, RefusesWhatIsNotATensor) {
    EXPECT_THAT(ErrorOf([] { Layout(Integers(9, 2)); }), HasSubstr("at most 8 dimensions, not 9"));
    EXPECT_THAT(ErrorOf([] { Layout({2, 3}, {1}); }), HasSubstr("2 extents but 1 strides"));
    EXPECT_THAT(ErrorOf([] { Layout({2, -3}); }), HasSubstr("negative extent"));
    EXPECT_THAT(ErrorOf([] { Layout({1LL << 32, 1LL << 32}); }), HasSubstr("2^48"));
    EXPECT_THAT(ErrorOf([] { Layout({3}, {INT64_MIN}); }), HasSubstr("2^48"));
    EXPECT_THAT(ErrorOf([] { Layout::ColumnMajor(5, 2, 4); }),
                HasSubstr("leading dimension 4 is less than the 5 rows"));
    for (const Sizes& order : {Sizes{0, 0}, Sizes{0}, Sizes{0, 2}, Sizes{-1, 0}, Sizes{1, 0, 2}}) {
        EXPECT_THAT(ErrorOf([&] { Layout({2, 3}).Permuted(order); }), HasSubstr("not a permutation"));
    }
}

TEST(Layout, IsDenseWithTheLastDimensionFastest) {
    EXPECT_EQ(Describe(Layout({2, 3, 4})), "[2, 3, 4] by [12, 4, 1]");
    EXPECT_EQ(Describe(Layout({2, 3, 4}).Permuted({2, 0, 1})), "[4, 2, 3] by [1, 12, 4]");
    EXPECT_EQ(Layout(Sizes()).Count(), 1);
    EXPECT_EQ(Layout({1LL << 40, 1LL << 40, 0}).Count(), 0);
}

TEST(Shape, RefusesOperandsThatDoNotMatch) {
    const auto out = Tensor(Address(0), {4, 6});
    EXPECT_EQ(Refusal(Tensor(Address(1), {24}), out), "the ranks differ: x is [24] and out is [4, 6]");
    EXPECT_EQ(Refusal(Tensor(Address(1), {6, 4}), out), "the shapes differ: x is [6, 4] and out is [4, 6]");
    EXPECT_THAT(Refusal(Tensor(Address(1), {0, 4}), Tensor(Address(0), {0, 5})), HasSubstr("shapes differ"));
    EXPECT_THAT(Refusal(Tensor(Address<double>(1), {4, 6}), out), HasSubstr("x holds double and out holds float"));
    EXPECT_THAT(Refusal(Tensor(Address<int>(1), {4, 6}), out), HasSubstr("not half, float or double"));
    EXPECT_EQ(Refusal(Tensor<float>(nullptr, {4, 6}), out), "x is a null pointer");
    EXPECT_THAT(Refusal({Address<char>(1) + 1, out.element, out.layout}, out), HasSubstr("x is not aligned"));
    EXPECT_THAT(Refusal({Address(1), {Type::Float, 8}, out.layout}, out), HasSubstr("element size of 8"));
    EXPECT_TRUE(WriteShape(Vector<float>(nullptr, 0), Vector<float>(nullptr, 0)).Empty());
}

TEST(Shape, RefusesSureOverlapsOnly) {
    const auto square = Tensor(Address(0), {4, 4});
    EXPECT_THAT(Refusal(square, Tensor(Address(1), {4, 4}, {0, 1})), HasSubstr("two elements in one place"));
    EXPECT_THAT(Refusal(square, Tensor(Address(1), {4, 4}, {3, 1})), HasSubstr("two elements in one place"));
    EXPECT_THAT(Refusal(square.Permuted({1, 0}), square), HasSubstr("out overlaps x"));
    EXPECT_THAT(Refusal(Tensor(Address(0) + 15, {4, 4}), square), HasSubstr("out overlaps x"));
    EXPECT_THAT(Refusal(Vector(Address(0) + 7, 8, -1), Vector(Address(0), 8)), HasSubstr("out overlaps x"));

    EXPECT_EQ(Refusal(square, square), "no error");
    EXPECT_EQ(Refusal(Tensor(Address(0) + 16, {4, 4}), square), "no error");
    EXPECT_EQ(Refusal(Vector(Address(0), 8, 2), Vector(Address(0) + 1, 8, 2)), "no error");
    EXPECT_EQ(Refusal(Matrix(Address(0), 4, 4, 8), Matrix(Address(0) + 4, 4, 4, 8)), "no error");
    EXPECT_EQ(Refusal(Tensor(Address(0), {3, 2}), Tensor(Address(1), {3, 2}, {2, 3})), "no error");
}

TEST(Shape, MergesDimensionsAndWidensElements) {
    EXPECT_EQ(Permuting({2, 3, 1, 5, 7, 2, 3, 3}, {0, 1, 2, 3, 4, 5, 6, 7}).axes.size(), 1U);
    EXPECT_EQ(Permuting({8, 5, 7, 9}, {0, 2, 3, 1}).axes.size(), 3U);
    const Shape of_quads = Permuting({50, 70, 4}, {1, 0, 2});
    EXPECT_EQ(of_quads.axes.size(), 2U);
    EXPECT_EQ(of_quads.element.size, 16U);
}

TEST(CopyPlan, MovesExactlyTheBytesThatTheViewsName) {
    Random random(1);
    int tiled = 0;
    for (int round = 0; round < 150; ++round) {
        const auto extents = RandomExtents(random, round % 3 == 0 ? 24000 : 300);
        const Element element{Type::Other,
                              std::array<std::size_t, 7>{1, 2, 1, 4, 8, 12, 16}[round % (round % 3 == 0 ? 3 : 7)]};
        const auto to = RandomPlacement(random, extents, false), from = RandomPlacement(random, extents, true);
        SCOPED_TRACE(Describe(from.layout) + " to " + Describe(to.layout));
        char* const output = Address<char>(0) + to.start * element.size + Between(random, 0, 9) / 9;
        char* const input = Address<char>(1) + from.start * element.size;
        Axes plain;
        for (std::size_t axis = 0; axis < extents.size(); ++axis) {
            plain.push_back({extents[axis], {to.layout.Strides()[axis], from.layout.Strides()[axis]}});
        }

        const Shape shape = CopyShape({input, element, from.layout}, {output, element, to.layout});
        ASSERT_EQ((shape.addresses[0] | shape.addresses[1]) % shape.element.size, 0U);
        const Moves expected = MovesOf(plain, std::uintptr_t(output), std::uintptr_t(input), element.size);
        ASSERT_TRUE(MovesOf(shape.axes, shape.addresses[0], shape.addresses[1], shape.element.size) == expected);
        const CopyPlan plan = PlanCopy(shape);
        if (const auto* permute = std::get_if<PermutePlan>(&plan)) {
            ASSERT_TRUE(MovesOf(shape, permute->tiling, permute->writing) == expected);
            CheckSlots(*permute);
            ++tiled;
        }
    }
    EXPECT_GT(tiled, 5);
}

TEST(CopyPlan, ChoosesTheKernelByShape) {
    const auto plan = [](const Sizes& extents, const Sizes& order) { return PlanCopy(Permuting(extents, order)); };
    EXPECT_TRUE(std::holds_alternative<DirectPlan>(plan({300, 200, 100}, {1, 0, 2})));
    EXPECT_TRUE(std::holds_alternative<DirectPlan>(plan({30, 30}, {1, 0})));
    EXPECT_TRUE(std::holds_alternative<TransposePlan>(plan({8, 256, 56, 56}, {0, 2, 3, 1})));
    EXPECT_TRUE(std::holds_alternative<PermutePlan>(plan({8, 3, 224, 224}, {0, 2, 3, 1})));
    EXPECT_TRUE(std::holds_alternative<PermutePlan>(plan({300, 200, 3}, {1, 0, 2})));
    // One tile for each block would be more than a grid holds.
    EXPECT_TRUE(std::holds_alternative<PermutePlan>(plan({1 << 18, 1 << 18}, {1, 0})));
}

TEST(Classes, HoldNoSizes) {
    std::set<std::string> vectors, matrices, transposes;
    const auto params = [](const View& view) {
        return CopyClass{Sweep(WriteShape(view, view), Sweep::Unaligned::Narrow).Class()}.Source().params;
    };
    for (std::int64_t size = 600; size < 20000; size += 37) {
        vectors.insert(params(Vector(Address(0), size * size * size)));
        matrices.insert(params(Matrix(Address(0), size, size, size + 4)));
        transposes.insert(
            std::get<TransposePlan>(PlanCopy(Permuting({size, size + 3}, {1, 0}))).kernel_class.Source().params);
    }
    EXPECT_EQ(vectors.size(), 1U);
    EXPECT_EQ(matrices.size(), 2U);
    EXPECT_EQ(transposes.size(), 1U);
}

TEST(Classes, UseWideIndicesWhereCountOrSpanNeedsThem) {
    const auto bits = [](const View& view) { return IndexBits(WriteShape(view, view)); };
    EXPECT_EQ(bits(Matrix(Address(0), 30000, 30000, 30001)), 32);
    EXPECT_EQ(bits(Matrix(Address(0), 50000, 50000, 50001)), 64);
    EXPECT_EQ(bits(Matrix(Address(0), 2, 2, INT32_MAX)), 64);
}

TEST(Divisor, IsExactBelowHalfTheIndexRange) {
    __extension__ using Wide = unsigned __int128;
    Random random(2);
    for (const int bits : {32, 64}) {
        const std::uint64_t largest = (std::uint64_t{1} << (bits - 1)) - 1;
        for (int round = 0; round < 20000; ++round) {
            const std::uint64_t value = 1 + ((random() & largest) >> Between(random, 0, bits - 1));
            const auto divisor = MakeDivisor(value, bits);
            ASSERT_EQ(Wide(divisor.multiplier) >> bits, 0U) << value;
            for (const auto number :
                 {random() & largest, largest, value - 1, (largest / value * value - 1) & largest}) {
                const auto high = static_cast<std::uint64_t>(Wide(number) * divisor.multiplier >> bits);
                ASSERT_EQ((high + number) >> divisor.shift, number / value) << number << " / " << value;
            }
        }
    }
}

TEST(Operator, RefusesBadText) {
    EXPECT_THAT(ErrorOf([] { Operator("x + 1"); }), testing::AllOf(HasSubstr("'x + 1'"), HasSubstr("erfinv, exp")));
    EXPECT_THAT(ErrorOf([] { Operator::Expression(" \n"); }), HasSubstr("may not be empty"));
    EXPECT_THAT(ErrorOf([] { Operator::Expression("x // less\n - y"); }), HasSubstr("may not hold a comment"));
    EXPECT_THAT(ErrorOf([] { Operator::Functor("struct F {};", ""); }), HasSubstr("functor's type may not be empty"));
}

TEST(BuiltinPrograms, AreDistinctAndForTheTargetAsked) {
    std::set<std::string> programs, sources;
    for (const auto& request : BuiltinPrograms(TargetProperties("gfx90a:xnack-"))) {
        EXPECT_EQ(request.target, "gfx90a:xnack-");
        EXPECT_TRUE(programs.insert(request.source + request.params).second) << request.params;
        sources.insert(request.source);
    }
    EXPECT_EQ(sources.size(), 7U);
}

}  // namespace
}  // namespace olc::test
