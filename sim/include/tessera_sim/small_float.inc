//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A 16-bit floating-point type of an SDK's, its pair, and their functions.
///
/// The includer defines the types TS_T and TS_PAIR, their fraction's TS_DIGITS, and
/// TS_OTHER, which converts explicitly. If it defines TS_NAME(before, after), that
/// makes the names of the conversion functions.
///
//===----------------------------------------------------------------------===//

// clang-format off
#define TS_CAT_(a, b) a##b
#define TS_CAT(a, b) TS_CAT_(a, b)
#define TS_RAW TS_CAT(TS_T, _raw)
#define TS_RAW_PAIR TS_CAT(TS_PAIR, _raw)
#define TS_BOTH(declaration, ...) TESSERA_SIM_BOTH declaration { return __VA_ARGS__; }
#define TS_DEVICE(declaration, ...) TESSERA_SIM_DEVICE declaration { return __VA_ARGS__; }
#define TS_ROUND(...) TS_T(TS_RAW{tessera_sim::narrow<TS_DIGITS>(__VA_ARGS__)})
#define TS_BITS(a) TS_RAW(a).x

struct TS_RAW { unsigned short x; };
struct alignas(4) TS_RAW_PAIR { unsigned short x, y; };
struct TS_OTHER;

struct TS_T {
  TS_T() = default;
  TESSERA_SIM_BOTH constexpr TS_T(const TS_RAW &raw) : __x(raw.x) {}
  template <class T, class = decltype(static_cast<TS_OTHER *>((T *)nullptr))>
  TESSERA_SIM_BOTH explicit TS_T(T x) : TS_T(float(x)) {}
  TESSERA_SIM_BOTH TS_T(float x) : TS_T(double(x)) {}
  TESSERA_SIM_BOTH TS_T(double x) : __x(tessera_sim::narrow<TS_DIGITS>(x)) {}
  TS_BOTH(operator float() const, tessera_sim::widen<TS_DIGITS>(__x))
  TS_BOTH(constexpr operator bool() const, __x & 0x7fff)
  TS_BOTH(operator TS_RAW() const, {__x})
  TS_BOTH(operator TS_RAW() const volatile, {__x})
  TS_BOTH(TS_T &operator=(const TS_RAW &raw), __x = raw.x, *this)
  TS_BOTH(volatile TS_T &operator=(const TS_RAW &raw) volatile, __x = raw.x, *this)
  TS_BOTH(TS_T &operator=(float x), *this = TS_T(x))
  TS_BOTH(TS_T &operator=(double x), *this = TS_T(x))
#define TS_TO(I) TS_BOTH(operator I() const, tessera_sim::to_integer<I>(__builtin_truncf(*this)))
#define TS_FROM(I) TS_TO(I) TESSERA_SIM_BOTH TS_T(I x) : TS_T(tessera_sim::from_integer(x)) {}
#define TS_ASSIGN(I) TS_FROM(I) TS_BOTH(TS_T &operator=(I x), *this = TS_T(x))
  TS_TO(char) TS_TO(signed char) TS_TO(unsigned char)
  TS_FROM(long) TS_FROM(unsigned long)
  TS_ASSIGN(short) TS_ASSIGN(unsigned short) TS_ASSIGN(int) TS_ASSIGN(unsigned)
  TS_ASSIGN(long long) TS_ASSIGN(unsigned long long)

protected:
  unsigned short __x;
};

struct alignas(4) TS_PAIR {
  TS_T x, y;
  TS_PAIR() = default;
  TESSERA_SIM_BOTH constexpr TS_PAIR(const TS_T &x, const TS_T &y) : x(x), y(y) {}
  TESSERA_SIM_BOTH TS_PAIR(const TS_RAW_PAIR &raw) : x(TS_RAW{raw.x}), y(TS_RAW{raw.y}) {}
  TS_BOTH(operator TS_RAW_PAIR() const, {TS_BITS(x), TS_BITS(y)})
};

// A function of values, and the same for each half of pairs.
#define TS_UNARY(SIDE, name, pair, ...) \
  SIDE(TS_T name(const TS_T a), __VA_ARGS__) \
  SIDE(TS_PAIR pair(const TS_PAIR a), {name(a.x), name(a.y)})
#define TS_BINARY(name, pair, ...) \
  TS_BOTH(TS_T name(const TS_T a, const TS_T b), __VA_ARGS__) \
  TS_BOTH(TS_PAIR pair(const TS_PAIR a, const TS_PAIR b), {name(a.x, b.x), name(a.y, b.y)})
#define TS_TERNARY(name, pair, ...) \
  TS_DEVICE(TS_T name(const TS_T a, const TS_T b, const TS_T c), __VA_ARGS__) \
  TS_DEVICE(TS_PAIR pair(const TS_PAIR a, const TS_PAIR b, const TS_PAIR c), {name(a.x, b.x, c.x), name(a.y, b.y, c.y)})
#define TS_SATURATE(x) __hmin(__hmax(x, TS_T(0)), TS_T(1))

TS_BINARY(__hmax, __hmax2, TS_RAW{tessera_sim::extreme<TS_DIGITS>(true, TS_BITS(a), TS_BITS(b))})
TS_BINARY(__hmin, __hmin2, TS_RAW{tessera_sim::extreme<TS_DIGITS>(false, TS_BITS(a), TS_BITS(b))})
#define TS_UNLESS_NAN(x) TS_RAW{tessera_sim::choose<unsigned short>(__builtin_isunordered(float(a), float(b)), 0x7fff, TS_BITS(x))}
TS_BINARY(__hmax_nan, __hmax2_nan, TS_UNLESS_NAN(__hmax(a, b)))
TS_BINARY(__hmin_nan, __hmin2_nan, TS_UNLESS_NAN(__hmin(a, b)))

#define TS_ARITHMETIC(op, name, pair) \
  TS_BINARY(name, pair, TS_ROUND(double(float(a)) op float(b))) \
  TS_BOTH(TS_T operator op(const TS_T &a, const TS_T &b), name(a, b)) \
  TS_BOTH(TS_PAIR operator op(const TS_PAIR &a, const TS_PAIR &b), pair(a, b)) \
  TS_BOTH(TS_T &operator op##=(TS_T &a, const TS_T &b), a = name(a, b)) \
  TS_BOTH(TS_PAIR &operator op##=(TS_PAIR &a, const TS_PAIR &b), a = pair(a, b))
#define TS_VARIANTS(op, name) \
  TS_ARITHMETIC(op, name, name##2) \
  TS_BINARY(name##_rn, name##2_rn, name(a, b)) \
  TS_BINARY(name##_sat, name##2_sat, TS_SATURATE(name(a, b)))
TS_VARIANTS(+, __hadd) TS_VARIANTS(-, __hsub) TS_VARIANTS(*, __hmul)
TS_ARITHMETIC(/, __hdiv, __h2div)
TS_UNARY(TS_BOTH, __hneg, __hneg2, -float(a))
TS_UNARY(TS_BOTH, __habs, __habs2, __builtin_fabsf(a))
TS_TERNARY(__hfma, __hfma2, tessera_sim::fma_to_odd(float(a), float(b), float(c)))
TS_TERNARY(__hfma_sat, __hfma2_sat, TS_SATURATE(__hfma(a, b, c)))
TS_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), TS_T(0)))

#define TS_SIGNS(T, negate, ...) \
  TS_BOTH(T operator+(const T &a), a) \
  TS_BOTH(T operator-(const T &a), negate(a)) \
  TS_BOTH(T &operator++(T &a), a += T(__VA_ARGS__)) \
  TS_BOTH(T &operator--(T &a), a -= T(__VA_ARGS__)) \
  TESSERA_SIM_BOTH T operator++(T &a, int) { T old = a; return ++a, old; } \
  TESSERA_SIM_BOTH T operator--(T &a, int) { T old = a; return --a, old; }
TS_SIGNS(TS_T, __hneg, 1)
TS_SIGNS(TS_PAIR, __hneg2, 1, 1)

#define TS_TEST(name, ...) \
  TESSERA_SIM_BOTH bool __h##name(const TS_T a, const TS_T b) { float x = a, y = b; return __VA_ARGS__; } \
  TS_BOTH(TS_PAIR __h##name##2(const TS_PAIR a, const TS_PAIR b), {int(__h##name(a.x, b.x)), int(__h##name(a.y, b.y))}) \
  TS_BOTH(unsigned __h##name##2_mask(const TS_PAIR a, const TS_PAIR b), 0xffffU * __h##name(a.x, b.x) | 0xffff0000U * __h##name(a.y, b.y)) \
  TS_BOTH(bool __hb##name##2(const TS_PAIR a, const TS_PAIR b), __h##name##2_mask(a, b) == ~0U)
#define TS_COMPARE(op, name, used) \
  TS_TEST(name, (x op y) & !__builtin_isunordered(x, y)) \
  TS_TEST(name##u, (x op y) | __builtin_isunordered(x, y)) \
  TS_BOTH(bool operator op(const TS_T &a, const TS_T &b), __h##used(a, b)) \
  TS_BOTH(bool operator op(const TS_PAIR &a, const TS_PAIR &b), __hb##used##2(a, b))
TS_COMPARE(==, eq, eq) TS_COMPARE(!=, ne, neu) TS_COMPARE(<, lt, lt)
TS_COMPARE(<=, le, le) TS_COMPARE(>, gt, gt) TS_COMPARE(>=, ge, ge)
TS_BOTH(bool __hisnan(const TS_T a), a != a)
TS_BOTH(TS_PAIR __hisnan2(const TS_PAIR a), __hneu2(a, a))
TS_BOTH(int __hisinf(const TS_T a), __builtin_isinf_sign(float(a)))

#define TS_MATH(name) TS_UNARY(TS_DEVICE, h##name, h2##name, __builtin_##name(float(a)))
TS_MATH(trunc) TS_MATH(ceil) TS_MATH(floor) TS_MATH(rint) TS_MATH(sqrt) TS_MATH(log) TS_MATH(log2)
TS_MATH(log10) TS_MATH(exp) TS_MATH(exp2) TS_MATH(exp10) TS_MATH(cos) TS_MATH(sin) TS_MATH(tanh)
TS_UNARY(TS_DEVICE, hrcp, h2rcp, 1 / double(float(a)))
TS_UNARY(TS_DEVICE, hrsqrt, h2rsqrt, 1 / __builtin_sqrt(float(a)))

TS_BOTH(float __low2float(const TS_PAIR p), p.x)
TS_BOTH(float __high2float(const TS_PAIR p), p.y)
TS_BOTH(TS_PAIR __lowhigh2highlow(const TS_PAIR p), {p.y, p.x})

TS_DEVICE(TS_T atomicAdd(TS_T *p, TS_T x),
          TS_RAW{tessera_sim::update<__MEMORY_SCOPE_DEVICE>(
              (unsigned short *)p, [x](unsigned short old) { return TS_BITS(TS_T(TS_RAW{old}) + x); })})
TS_DEVICE(TS_PAIR atomicAdd(TS_PAIR *p, TS_PAIR x), {atomicAdd(&p->x, x.x), atomicAdd(&p->y, x.y)})

// HIP's are templates.
#ifndef __HIP__
#define TS_SHUFFLE(name, Lane) \
  TS_DEVICE(TS_PAIR name(unsigned mask, TS_PAIR p, Lane n, int width = warpSize), \
            __builtin_bit_cast(TS_PAIR, name(mask, __builtin_bit_cast(int, p), n, width))) \
  TS_DEVICE(TS_T name(unsigned mask, TS_T a, Lane n, int width = warpSize), name(mask, TS_PAIR(a, a), n, width).x)
TS_SHUFFLE(__shfl_sync, int) TS_SHUFFLE(__shfl_xor_sync, int)
TS_SHUFFLE(__shfl_up_sync, unsigned) TS_SHUFFLE(__shfl_down_sync, unsigned)
#define TS_LOAD(name) TS_DEVICE(TS_T name(const TS_T *p), *p) TS_DEVICE(TS_PAIR name(const TS_PAIR *p), *p)
#define TS_STORE(name) TS_DEVICE(void name(TS_T *p, TS_T x), void(*p = x)) TS_DEVICE(void name(TS_PAIR *p, TS_PAIR x), void(*p = x))
TS_LOAD(__ldg) TS_LOAD(__ldca) TS_LOAD(__ldcg) TS_LOAD(__ldcs) TS_LOAD(__ldcv) TS_LOAD(__ldlu)
TS_STORE(__stcg) TS_STORE(__stcs) TS_STORE(__stwb) TS_STORE(__stwt)
TS_UNARY(TS_DEVICE, htanh_approx, h2tanh_approx, htanh(a))
TS_DEVICE(TS_PAIR __hcmadd(const TS_PAIR a, const TS_PAIR b, const TS_PAIR c),
          {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))})
#endif

#ifdef TS_NAME
TS_BOTH(TS_T TS_NAME(__double2, )(double x), x)
TS_BOTH(TS_T TS_NAME(__float2, )(float x), x)
TS_BOTH(float TS_NAME(__, 2float)(TS_T a), a)
TS_BOTH(signed char TS_NAME(__, 2char_rz)(TS_T a), a)
TS_BOTH(unsigned char TS_NAME(__, 2uchar_rz)(TS_T a), a)
#define TS_INTEGER(FROM_SIDE, SIDE, I, name, mode, round) \
  FROM_SIDE(TS_T TS_NAME(__##name##2, _##mode)(I x), TS_ROUND(tessera_sim::from_integer(x), tessera_sim::mode)) \
  SIDE(I TS_NAME(__, 2##name##_##mode)(TS_T a), tessera_sim::to_integer<I>(__builtin_##round##f(a)))
#define TS_MODE(A, B, ...) \
  TS_INTEGER(A, B, short, short, __VA_ARGS__) TS_INTEGER(A, B, unsigned short, ushort, __VA_ARGS__) \
  TS_INTEGER(A, B, int, int, __VA_ARGS__) TS_INTEGER(A, B, unsigned, uint, __VA_ARGS__) \
  TS_INTEGER(A, B, long long, ll, __VA_ARGS__) TS_INTEGER(A, B, unsigned long long, ull, __VA_ARGS__)
// The sides that may convert from an integer, and to one.
#define TS_ROUNDING(FROM_SIDE, SIDE, mode, round) \
  TS_BOTH(TS_T TS_NAME(__float2, _##mode)(float x), TS_ROUND(x, tessera_sim::mode)) TS_MODE(FROM_SIDE, SIDE, mode, round)
TS_ROUNDING(TS_BOTH, TS_DEVICE, rn, rint)
#if TS_DIGITS == 10
TS_ROUNDING(TS_BOTH, TS_BOTH, rz, trunc) TS_ROUNDING(TS_BOTH, TS_DEVICE, rd, floor) TS_ROUNDING(TS_BOTH, TS_DEVICE, ru, ceil)
#else
TS_ROUNDING(TS_DEVICE, TS_BOTH, rz, trunc) TS_ROUNDING(TS_DEVICE, TS_DEVICE, rd, floor) TS_ROUNDING(TS_DEVICE, TS_DEVICE, ru, ceil)
#endif

TS_BOTH(TS_T TS_NAME(__short_as_, )(short x), __builtin_bit_cast(TS_T, x))
TS_BOTH(TS_T TS_NAME(__ushort_as_, )(unsigned short x), TS_RAW{x})
TS_BOTH(short TS_NAME(__, _as_short)(TS_T a), TS_BITS(a))
TS_BOTH(unsigned short TS_NAME(__, _as_ushort)(TS_T a), TS_BITS(a))
TS_BOTH(TS_PAIR TS_NAME(make_, 2)(TS_T x, TS_T y), {x, y})
TS_BOTH(TS_PAIR TS_NAME(__halves2, 2)(TS_T x, TS_T y), {x, y})
TS_BOTH(TS_PAIR TS_CAT(TS_NAME(__, 2), TS_NAME(, 2))(TS_T x), {x, x})
TS_BOTH(TS_PAIR TS_NAME(__float2, 2_rn)(float x), {x, x})
TS_BOTH(TS_PAIR TS_NAME(__floats2, 2_rn)(float x, float y), {x, y})
TS_BOTH(TS_PAIR TS_NAME(__float22, 2_rn)(float2 v), {v.x, v.y})
TS_BOTH(float2 TS_NAME(__, 22float2)(TS_PAIR p), {p.x, p.y})
TS_BOTH(TS_T TS_NAME(__low2, )(TS_PAIR p), p.x)
TS_BOTH(TS_T TS_NAME(__high2, )(TS_PAIR p), p.y)
TS_BOTH(TS_PAIR TS_NAME(__low2, 2)(TS_PAIR p), {p.x, p.x})
TS_BOTH(TS_PAIR TS_NAME(__high2, 2)(TS_PAIR p), {p.y, p.y})
TS_BOTH(TS_PAIR TS_NAME(__lows2, 2)(TS_PAIR p, TS_PAIR q), {p.x, q.x})
TS_BOTH(TS_PAIR TS_NAME(__highs2, 2)(TS_PAIR p, TS_PAIR q), {p.y, q.y})
#endif
// clang-format on

#undef TS_ARITHMETIC
#undef TS_ASSIGN
#undef TS_BINARY
#undef TS_BITS
#undef TS_BOTH
#undef TS_CAT
#undef TS_CAT_
#undef TS_COMPARE
#undef TS_DEVICE
#undef TS_DIGITS
#undef TS_FROM
#undef TS_INTEGER
#undef TS_LOAD
#undef TS_MATH
#undef TS_MODE
#undef TS_NAME
#undef TS_OTHER
#undef TS_PAIR
#undef TS_RAW
#undef TS_RAW_PAIR
#undef TS_ROUND
#undef TS_ROUNDING
#undef TS_SATURATE
#undef TS_SHUFFLE
#undef TS_SIGNS
#undef TS_STORE
#undef TS_T
#undef TS_TERNARY
#undef TS_TEST
#undef TS_TO
#undef TS_UNARY
#undef TS_UNLESS_NAN
#undef TS_VARIANTS
