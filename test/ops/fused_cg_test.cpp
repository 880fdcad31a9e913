#include <cmath>

#include <olc/fused_cg.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

namespace cg = ops::cg;

template <class Real>
class FusedCg : public Operations {
protected:
    FusedCg() { format_ = sizeof(Real) == 4 ? FloatFormat() : DoubleFormat(); }

    static Real* At(DeviceNumbers& numbers, std::size_t index = 0) { return static_cast<Real*>(numbers.At(index)); }

    /// Calls check(size, shift) for vectors that start `shift` elements into an allocation of size + 2.
    static void ForEachSize(const std::function<void(std::size_t, std::size_t)>& check) {
        for (const std::size_t size : {0, 1, 3, 1000, 4099, 200003}) {
            for (const std::size_t shift : {0, 1}) {
                SCOPED_TRACE(testing::Message() << size << " elements from " << shift);
                check(size, shift);
            }
        }
    }
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(FusedCg, Reals, );

TYPED_TEST(FusedCg, UpdateP) {
    this->ForEachSize([this](std::size_t size, std::size_t shift) {
        auto p = this->Randoms(size + 2), z = this->Randoms(size + 2), old = this->Randoms(size + 2);
        cg::UpdateP(this->Gpu(), this->At(p, shift), this->At(z), this->At(old), 0.375, size);
        Exacts expected = p.Initial();
        for (std::size_t i = 0; i < size; ++i) expected[shift + i] = 0.375 * old.Initial()[i] + z.Initial()[i];
        EXPECT_TRUE(AllNear(this->format_, p.Read(), expected, 1, 1));
    });
}

TYPED_TEST(FusedCg, UpdateX) {
    this->ForEachSize([this](std::size_t size, std::size_t shift) {
        // Only the last direction is shifted, which the host cannot see.
        auto alpha = this->Randoms(11);
        std::vector<DeviceNumbers> directions;
        std::vector<const TypeParam*> pointers;
        for (std::size_t j = 0; j < 11; ++j) {
            pointers.push_back(this->At(directions.emplace_back(this->Randoms(size + 2)), j == 10 ? shift : 0));
        }
        const Buffer<const TypeParam*> p(this->Gpu(), pointers);
        for (const std::size_t count : {0, 1, 4, 11}) {
            auto x = this->Randoms(size + 2);
            cg::UpdateX(this->Gpu(), this->At(x), p.Data(), this->At(alpha), count, size);
            Exacts expected = x.Initial();
            for (std::size_t j = 0; j < count; ++j) {
                const Exact* const direction = directions[j].Initial().data() + (j == 10 ? shift : 0);
                for (std::size_t i = 0; i < size; ++i) expected[i] += alpha.Initial()[j] * direction[i];
            }
            EXPECT_TRUE(AllNear(this->format_, x.Read(), expected, 16, 1)) << count << " directions";
        }
    });
}

TYPED_TEST(FusedCg, Part2) {
    this->ForEachSize([this](std::size_t size, std::size_t shift) {
        auto a = this->Randoms(size + 2), b = this->Randoms(size + 2), c = this->Randoms(size + 2);
        auto alphas = this->Upload({9, 9, 9});
        const Exact sum =
            cg::Part2(this->Gpu(), this->At(a, shift), this->At(b), this->At(c), 0.625, this->At(alphas), 1, size);
        Exacts expected = a.Initial();
        Exact expected_sum = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const Exact updated = expected[shift + i] -= 0.625 * c.Initial()[i];
            expected_sum += b.Initial()[i] * updated * updated;
        }
        EXPECT_TRUE(AllNear(this->format_, a.Read(), expected, 1, 1));
        EXPECT_TRUE(AllNear(this->format_, {sum}, {expected_sum}, 16, std::sqrt(Exact(size))));
        EXPECT_EQ(alphas.Read(), (Exacts{9, 0.625, 9}));
    });
}

TYPED_TEST(FusedCg, Part2CombinesOnceEvenOnAnEmptyRank) {
    auto a = this->Upload({3, 5}), ones = this->Upload({1, 1}), alphas = this->Upload({0});
    std::vector<double> contributions;
    const cg::Combine combine = [&](double local) {
        contributions.push_back(local);
        return local + 100;
    };
    const auto part2 = [&](std::size_t size) {
        return cg::Part2(this->Gpu(), this->At(a), this->At(ones), this->At(ones), 1, this->At(alphas), 0, size,
                         combine);
    };
    EXPECT_EQ(part2(2), 120);
    EXPECT_EQ(part2(0), 100);
    EXPECT_EQ(contributions, (std::vector<double>{20, 0}));
}

TYPED_TEST(FusedCg, Part2AsyncCarriesNanToTheDevice) {
    auto a = this->Upload({1, NAN, 1}), c = this->Upload({1, 1, INFINITY}), scalars = this->Upload({0, 0});
    cg::Part2Async(this->Gpu(), this->At(a), this->At(c), this->At(c), 2, this->At(scalars), 0, 3,
                   this->At(scalars, 1));
    EXPECT_TRUE(AllNear(this->format_, a.Read(), {-1, NAN, -INFINITY}, 0));
    EXPECT_TRUE(AllNear(this->format_, scalars.Read(), {2, NAN}, 0));
}

TYPED_TEST(FusedCg, RefusesNullPointers) {
    auto numbers = this->Randoms(4);
    auto* const x = this->At(numbers);
    EXPECT_EQ(ErrorOf([&] { cg::UpdateP(this->Gpu(), x, nullptr, x, 1, 4); }), "p, z or p_old is a null pointer");
    EXPECT_EQ(ErrorOf([&] { cg::UpdateX(this->Gpu(), x, nullptr, x, 1, 4); }), "p or alpha is a null pointer");
    EXPECT_EQ(ErrorOf([&] { cg::Part2(this->Gpu(), x, x, x, 1, nullptr, 0, 4); }), "alphas is a null pointer");
    EXPECT_EQ(ErrorOf([&] { cg::Part2(this->Gpu(), x, nullptr, x, 1, x, 0, 4); }), "b is a null pointer");
}

}  // namespace
}  // namespace olc::test
