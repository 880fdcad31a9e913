// Run-time uses of the standard library, in C++14. Each result is a slot of `out`.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <new>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <utility>
#if __cplusplus >= 201703L
#include <optional>
#endif

struct Point { int x, y; };

namespace std {
template <> struct tuple_size<Point> : integral_constant<size_t, 2> {};
}

static_assert(std::tuple_size<Point>::value == 2 && sizeof(std::int_fast16_t) == 8 && sizeof(uint_fast32_t) == 8, "");

__device__ bool IsIntegral() {
    using namespace std;
    return is_same<int, decay<const int&>::type>::value && true_type::value;
}

extern "C" __global__ void use(const int* in, float* out) {
    std::array<int, 4> values{in[0], in[1], in[2], in[3]};
    out[0] = std::accumulate(values.begin(), values.end(), 0, std::plus<>());
    out[1] = *std::max_element(std::begin(values), std::end(values)) + std::min({in[0], in[1], in[2]});
    std::reverse(values.begin(), values.end());
    std::array<int, 4> copy{};
    std::copy(values.begin(), values.begin() + in[0], copy.begin());
    std::fill_n(values.begin(), in[0], 7);
    out[2] = copy[0] + values.at(in[1] % 4) + std::distance(copy.begin(), std::find(copy.begin(), copy.end(), 0));

    auto both = std::make_tuple(in[0], 0.5f);
    int whole = 0;
    float half = 0;
    std::tie(whole, half) = std::move(both);
    std::swap(whole, copy[0]);
    out[3] = whole + half + std::get<0>(std::make_pair(1, 2));

    const std::complex<float> z(in[2], in[3]);
    const std::complex<double> w(in[0], in[1]);
    out[4] = std::abs(z) + std::norm(z / std::conj(z)) + (z * z).real();
    out[5] = std::exp(w).real() + std::sqrt(w).imag() + std::arg(std::polar(1.0, 0.5)) + std::log(w).real();
    out[6] = std::sqrt(in[3]) + std::pow(2.0f, in[1]) + std::abs(-0.5f * in[0]) + std::abs(-in[0]) + std::isnan(half);

    alignas(Point) char room[sizeof(Point)];
    const Point* point = new (room) Point{in[0], in[1]};
    Point same;
    std::memcpy(&same, point, sizeof(same));
    out[7] = same.y + std::memcmp(&same, point, sizeof(same)) + IsIntegral();
    std::iota(copy.begin(), copy.end(), in[0]);
    out[8] = std::inner_product(copy.begin(), copy.end(), copy.rbegin(), 0) + (copy == values) +
             *std::lower_bound(copy.begin(), copy.end(), in[1], std::less<int>());
#if __cplusplus >= 201703L
    std::optional<int> maybe;
    if (in[0] > 0) maybe = in[2];
    out[9] = maybe.value_or(9) + maybe.value() + std::clamp(in[3], 0, 2) + std::apply(std::multiplies<>(), std::make_tuple(2, 3));
#endif
}
