// The formats in constant expressions, and what they refuse.
// DEFINE: %{check} = clang++ -I%build/include -fsyntax-only -Wall -Wextra -Wconversion \
// DEFINE:   -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: %{check} -std=c++17 %s
// RUN: %{check} -std=c++23 -ffast-math -Wno-nan-infinity-disabled %s
// RUN: %{check} -x cuda --cuda-device-only --offload-arch=sm_120a -nocudainc -nocudalib \
// RUN:   --cuda-feature=+ptx87 -Wno-unknown-cuda-version %s
// RUN: %{check} -x hip --offload-device-only --offload-arch=gfx942 -nogpuinc -nogpulib %s

// The library takes over the names of some of Clang's type traits.
#include <type_traits>

#include <tessera/formats.h>

using namespace tessera;
using std::is_same_v;

template <class... T>
constexpr bool are_bytes =
    ((sizeof(T) == 1 && std::is_trivially_copyable_v<T> &&
      std::is_trivially_default_constructible_v<T> &&
      std::is_standard_layout_v<T>) &&
     ...);
static_assert(are_bytes<e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m1, e8m0, s4, u4,
                        packed<e2m1>, packed<s4>, packed<u4>>);
static_assert(!std::is_convertible_v<float, e4m3> &&
              !std::is_convertible_v<e4m3, float> &&
              !std::is_convertible_v<e4m3, e4m3fnuz> &&
              !std::is_constructible_v<e4m3, void *> &&
              !std::is_constructible_v<e4m3, _Complex float>);

constexpr bool gives(float x, int a, int b, int c, int d, int e, int up) {
  return e4m3(x).bits() == a && e5m2(x).bits() == b &&
         e4m3fnuz(x).bits() == c && e2m1(x).bits() == d && s4(x).bits() == e &&
         e8m0::ceil(x).bits() == up;
}
static_assert(gives(0.25f, 0x28, 0x34, 0x30, 0x0, 0x0, 0x7d));
static_assert(gives(2.5f, 0x42, 0x41, 0x4a, 0x4, 0x2, 0x81));
static_assert(gives(465, 0x7e, 0x5f, 0x7f, 0x7, 0x7, 0x88));
static_assert(gives(-1e9f, 0xfe, 0xfb, 0xff, 0xf, 0x8, 0x9d));
static_assert(gives(-0.f, 0x80, 0x80, 0x00, 0x8, 0x0, 0x00));
static_assert(gives(__builtin_inff(), 0x7e, 0x7b, 0x7f, 0x7, 0x7, 0xfe));
static_assert(gives(-__builtin_nanf(""), 0x7f, 0x7f, 0x80, 0x7, 0x0, 0xff));

// Through float, each of these would round twice.
static_assert(e4m3(17 + 0x1p-40) == e4m3(18) && e4m3(17) == e4m3(16));
static_assert(e2m1(2.5L + 0x1p-50L) == e2m1(3));
static_assert(e8m0((3LL << 40) - 1).bits() == 127 + 41);
static_assert(e8m0::ceil((1ULL << 63) + 1).bits() == 127 + 64);

static_assert(e5m2(_Float16(1.5f)) == e5m2(__bf16(1.5f)) && u4(true) == u4(1));
static_assert(_Float16(e5m2fnuz(-3)) == -3 && __bf16(e2m1(6)) == 6);
static_assert(double(e8m0(0)) == 0x1p-127 && u4(e4m3(3.5)) == u4(4));
static_assert(int(e2m1(-1.5)) == -1 && (signed char)e4m3(448) == 127 &&
              unsigned(s4(-1)) == 0);
static_assert(e4m3(-0.f) == e4m3() && s4(-1) < s4(0) && !e4m3(-0.f));
static_assert(s4::from_bits(0xff).bits() == 0xf);

constexpr packed<s4> replaced(packed<s4> pair, int i) {
  pair.set(i, s4(-1));
  return pair;
}
constexpr packed<s4> pair(s4(1), s4(-2));
static_assert(pair.bits() == 0xe1 && pair[0] == s4(1) && pair[1] == s4(-2));
static_assert(replaced(pair, 0).bits() == 0xef &&
              replaced(pair, 1).bits() == 0xf1);
static_assert(packed<e2m1>::from_bits(0x72)[1] == e2m1(6));

static_assert(is_same_v<storage_t<u4>, packed<u4>> &&
              is_same_v<storage_t<const e2m1>, const packed<e2m1>> &&
              is_same_v<storage_t<e4m3>, e4m3> &&
              is_same_v<storage_t<float>, float>);
static_assert(bits_of<const s4> == 4 && bits_of<e8m0> == 8 &&
              bits_of<packed<s4>> == 8 && bits_of<__bf16> == 16);

template <class T>
constexpr bool limits(double lowest, double least, double min, double max,
                      int digits, int min_exponent, int max_exponent) {
  using L = std::numeric_limits<T>;
  return L::is_specialized && double(L::lowest()) == lowest &&
         double(L::denorm_min()) == least && double(L::min()) == min &&
         double(L::max()) == max && L::digits == digits &&
         L::min_exponent == min_exponent && L::max_exponent == max_exponent &&
         L::has_quiet_NaN == (L::quiet_NaN() != L::quiet_NaN()) &&
         L::has_infinity == (L::infinity() > L::max()) &&
         double(L::epsilon()) == (L::is_integer ? 0 : 2. / (1 << digits));
}
static_assert(limits<e4m3>(-448, 0x1p-9, 0x1p-6, 448, 4, -5, 9));
static_assert(limits<e5m2>(-57344, 0x1p-16, 0x1p-14, 57344, 3, -13, 16));
static_assert(limits<e4m3fnuz>(-240, 0x1p-10, 0x1p-7, 240, 4, -6, 8));
static_assert(limits<e5m2fnuz>(-57344, 0x1p-17, 0x1p-15, 57344, 3, -14, 16));
static_assert(limits<e2m1>(-6, 0.5, 1, 6, 2, 1, 3));
static_assert(limits<e8m0>(0x1p-127, 0x1p-127, 0x1p-127, 0x1p127, 1, -126,
                           128));
static_assert(limits<s4>(-8, 0, -8, 7, 3, 0, 0));
static_assert(limits<const u4>(0, 0, 0, 15, 4, 0, 0));

// HIP's classes. CUDA's real ones are in Run/formats/sdk.cu.
#define STANDS_FOR(Theirs, Ours)                                          \
  struct Theirs {                                                         \
    unsigned char x;                                                      \
  };                                                                      \
  static_assert(is_same_v<detail::format_of<const Theirs>, const Ours> && \
                !detail::is_format<Theirs> && Ours(Theirs{9}).bits() == 9)
STANDS_FOR(__hip_fp8_e4m3, e4m3);
STANDS_FOR(__hip_fp8_e5m2, e5m2);
STANDS_FOR(__hip_fp8_e4m3_fnuz, e4m3fnuz);
STANDS_FOR(__hip_fp8_e5m2_fnuz, e5m2fnuz);
static_assert(e4m3(__hip_fp8_e4m3_fnuz{0x40}) == e4m3(1));
namespace other {
struct __hip_fp8_e4m3;
static_assert(is_same_v<detail::format_of<__hip_fp8_e4m3>, __hip_fp8_e4m3>);
} // namespace other

void refused(packed<u4> &two) {
  two[0] = u4(1);               // expected-error {{no viable overloaded '='}}
  (void)(e4m3() == e4m3fnuz()); // expected-error {{invalid operands}}
  packed<e4m3> wide;            // expected-error@*:* {{tessera::packed holds e2m1, s4 or u4}}
}
