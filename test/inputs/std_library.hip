// What the standard headers must offer on each compiler.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <math.h>
#include <stdint.h>

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <type_traits>
#include <utility>

#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(...) CHECK(std::is_same<__VA_ARGS__>::value)

struct Base { int x, y; };
struct Derived : Base {};
enum class Small : unsigned char {};

CHECK(sizeof(std::int8_t) == 1 && sizeof(uint16_t) == 2 && sizeof(std::uint64_t) == 8 && sizeof(std::uintptr_t) == 8);
CHECK(INT32_MIN == INT_MIN && UINT64_MAX == ULLONG_MAX && UINT64_C(1) << 40 > UINT32_MAX && CHAR_BIT == 8);
CHECK(sizeof(std::ptrdiff_t) == sizeof(std::size_t) && sizeof(std::nullptr_t) == 8 && offsetof(Base, y) == 4);

CHECK(std::numeric_limits<int>::min() == INT_MIN && std::numeric_limits<const short>::max() == SHRT_MAX);
CHECK(std::numeric_limits<std::uint64_t>::max() == ULLONG_MAX && std::numeric_limits<long long>::lowest() == LLONG_MIN);
CHECK(std::numeric_limits<unsigned char>::digits == 8 && std::numeric_limits<int>::digits10 == 9);
CHECK(std::numeric_limits<float>::max() == FLT_MAX && std::numeric_limits<double>::epsilon() == DBL_EPSILON);
CHECK(std::numeric_limits<float>::lowest() == -FLT_MAX && std::numeric_limits<double>::digits == DBL_MANT_DIG);
CHECK(std::numeric_limits<float>::infinity() > FLT_MAX && !std::numeric_limits<Base>::is_specialized);

CHECK(std::is_integral_v<const int> && !std::is_integral_v<float> && std::is_floating_point_v<volatile double>);
CHECK(std::is_signed_v<const float> && std::is_unsigned_v<unsigned> && !std::is_signed_v<Base> && std::is_arithmetic_v<char>);
CHECK(std::is_base_of_v<Base, Derived> && std::is_convertible_v<Derived*, Base*> && std::is_trivially_copyable_v<Base>);
CHECK(std::is_pointer_v<int* const> && std::is_enum_v<Small> && std::is_constructible_v<float, int>);
CHECK(std::conjunction_v<std::true_type, std::negation<std::false_type>> && !std::disjunction_v<> && std::extent_v<int[3]> == 3);
SAME(std::decay_t<const int (&)[3]>, const int*);
SAME(std::remove_cv_t<std::remove_reference_t<const volatile int&>>, int);
SAME(std::conditional_t<false, int, std::enable_if_t<true, char>>, char);
SAME(std::make_unsigned_t<const long long>, const unsigned long long);
SAME(std::make_signed_t<unsigned short>, short);
SAME(std::common_type_t<char, int, float>, float);
SAME(std::underlying_type_t<Small>, unsigned char);
SAME(std::remove_pointer_t<decltype(std::declval<Base*>() + 1)>, Base);
SAME(std::make_index_sequence<3>, std::index_sequence<0, 1, 2>);

constexpr int Twice(int value) { return 2 * value; }

extern "C" __global__ void use(float* real, double* wide, int* whole, __half* half) {
    SAME(decltype(std::sqrt(*real)), float);
    SAME(decltype(std::sqrt(*whole)), double);
    SAME(decltype(std::pow(*real, *real)), float);
    SAME(decltype(std::pow(*wide, *real)), double);
    SAME(decltype(std::abs(*whole)), int);
    SAME(decltype(std::abs(*real)), float);
    assert(*whole > 0);
    std::swap(real[0], real[1]);
    auto [first, second] = std::make_pair(std::move(*real), std::exchange(*whole, Twice(*whole)));
    *wide = std::pow(first, second) + std::fma(*wide, M_PI, 1.0) + std::sqrt(second) + std::fmax(*real, 0) + __half2float(*half);
    *real = std::isnan(*real) || std::isinf(*wide) ? INFINITY : std::signbit(*real) ? NAN : std::floor(std::forward<float&>(*real));
    if (hipThreadIdx_x == 0) std::printf("%d\n", second);
}
