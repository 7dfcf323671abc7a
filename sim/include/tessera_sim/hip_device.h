//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// HIP's thread indices, synchronisation, shuffles, votes and intrinsics.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_DEVICE_H
#define TESSERA_SIM_INCLUDE_HIP_DEVICE_H

#include <tessera_sim/dot_products.h>
#include <tessera_sim/ocml.h>

// Outside the simulator these headers only compile, for the default wave size.
#if defined(__TESSERA_SIM_WAVE_SIZE__)
constexpr int warpSize = __TESSERA_SIM_WAVE_SIZE__;
#elif defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) ||           \
    defined(__GFX9__)
constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

#define TS_INDEX(name, X, Y, Z)                                                \
  struct __##name##_t {                                                        \
    __declspec(property(get = get_x)) unsigned x;                              \
    __declspec(property(get = get_y)) unsigned y;                              \
    __declspec(property(get = get_z)) unsigned z;                              \
    static TESSERA_SIM_DEVICE unsigned get_x() { return X; }                   \
    static TESSERA_SIM_DEVICE unsigned get_y() { return Y; }                   \
    static TESSERA_SIM_DEVICE unsigned get_z() { return Z; }                   \
    TESSERA_SIM_DEVICE operator uint3() const { return {X, Y, Z}; }            \
    TESSERA_SIM_DEVICE operator dim3() const { return {X, Y, Z}; }             \
  };                                                                           \
  static constexpr __attribute__((nodebug)) __##name##_t name {}
#define TS_REGISTERS(name, prefix)                                             \
  TS_INDEX(name, unsigned(prefix##x()), unsigned(prefix##y()),                 \
           unsigned(prefix##z()))
TS_REGISTERS(threadIdx, __builtin_amdgcn_workitem_id_);
TS_REGISTERS(blockIdx, __builtin_amdgcn_workgroup_id_);
TS_REGISTERS(blockDim, __builtin_amdgcn_workgroup_size_);
TS_INDEX(gridDim, __builtin_amdgcn_grid_size_x() / blockDim.x,
         __builtin_amdgcn_grid_size_y() / blockDim.y,
         __builtin_amdgcn_grid_size_z() / blockDim.z);
#undef TS_REGISTERS
#undef TS_INDEX

extern "C" {
__device__ int __tessera_sim_shuffle(int value, unsigned lane);
/// Checks the mask of a _sync function.
__device__ void __tessera_sim_mask(uint64_t mask);
/// A barrier, which counts the threads that pass true.
__device__ int __tessera_sim_count(bool predicate);
}

TESSERA_SIM_DEVICE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
TESSERA_SIM_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
TESSERA_SIM_DEVICE void __syncwarp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

namespace tessera_sim {

/// Reads \p value from lane \p from, unless that lies beyond this lane's
/// segment of \p width lanes.
template <class T>
TESSERA_SIM_DEVICE T shuffle(T value, unsigned from, int width) {
  if (from > (__lane_id() | (width - 1)))
    from = __lane_id();
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
    word = __tessera_sim_shuffle(word, from);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

/// Returns the part of \p mask that names lanes.
template <class Mask> TESSERA_SIM_DEVICE uint64_t checked(Mask mask) {
  static_assert(__is_integral(Mask) && sizeof(Mask) == 8,
                "HIP's masks are 64-bit integers, whatever the size of a wave");
  __tessera_sim_mask(mask);
  return mask & ~0ULL >> (64 - warpSize);
}

} // namespace tessera_sim

// clang-format off
#define TS_IS(declaration, ...) TESSERA_SIM_DEVICE declaration { return __VA_ARGS__; }
TS_IS(int __syncthreads_count(int p), __tessera_sim_count(p))
TS_IS(int __syncthreads_or(int p), __tessera_sim_count(p) != 0)
TS_IS(int __syncthreads_and(int p), __tessera_sim_count(!p) == 0)
TS_IS(void __threadfence_block(), __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"))
TS_IS(void __threadfence(), __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"))
TS_IS(void __threadfence_system(), __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""))

TS_IS(unsigned long long __ballot(int p), __builtin_amdgcn_ballot_w64(p))
TS_IS(unsigned long long __activemask(), __ballot(1))
TS_IS(int __any(int p), __ballot(p) != 0)
TS_IS(int __all(int p), __ballot(!p) == 0)
template <class Mask> TS_IS(void __syncwarp(Mask m), tessera_sim::checked(m), __syncwarp())
template <class Mask> TS_IS(unsigned long long __ballot_sync(Mask m, int p), tessera_sim::checked(m) & __ballot(p))
template <class Mask> TS_IS(int __any_sync(Mask m, int p), __ballot_sync(m, p) != 0)
template <class Mask> TS_IS(int __all_sync(Mask m, int p), __ballot_sync(m, !p) == 0)

#define TS_SHUFFLE(name, from) \
  template <class T> TESSERA_SIM_DEVICE T name(T value, unsigned n, int width = warpSize) { \
    unsigned lane = __lane_id(); \
    return tessera_sim::shuffle(value, from, width); \
  } \
  template <class Mask, class T> \
  TS_IS(T name##_sync(Mask m, T value, unsigned n, int width = warpSize), tessera_sim::checked(m), name(value, n, width))
TS_SHUFFLE(__shfl, lane - lane % width + n % width)
TS_SHUFFLE(__shfl_up, n > lane % width ? lane : lane - n)
TS_SHUFFLE(__shfl_down, lane + n)
TS_SHUFFLE(__shfl_xor, lane ^ n)

TS_IS(long long clock64(), __builtin_readcyclecounter())
TS_IS(long long clock(), __builtin_readcyclecounter())
TS_IS(long long wall_clock64(), __builtin_readsteadycounter())
TS_IS(void __trap(), __builtin_trap())
template <class T> TS_IS(T __ldg(const T *p), *p)
TS_IS(void *memcpy(void *to, const void *from, size_t n), __builtin_memcpy(to, from, n))
TS_IS(void *memset(void *to, int byte, size_t n), __builtin_memset(to, byte, n))

#define TS_TO_INTEGER(T, name, From) \
  TS_IS(T __##From##2##name##_rn(From x), rint(x)) \
  TS_IS(T __##From##2##name##_rz(From x), x) \
  TS_IS(T __##From##2##name##_rd(From x), floor(x)) \
  TS_IS(T __##From##2##name##_ru(From x), ceil(x)) \
  TS_IS(From __##name##2##From##_rn(T x), x)
TS_TO_INTEGER(int, int, float) TS_TO_INTEGER(unsigned, uint, float) TS_TO_INTEGER(long long, ll, float)
TS_TO_INTEGER(int, int, double) TS_TO_INTEGER(unsigned, uint, double) TS_TO_INTEGER(long long, ll, double)
TS_IS(float __double2float_rn(double x), x)
TS_IS(int __float_as_int(float x), __builtin_bit_cast(int, x))
TS_IS(unsigned __float_as_uint(float x), __builtin_bit_cast(unsigned, x))
TS_IS(float __int_as_float(int x), __builtin_bit_cast(float, x))
TS_IS(float __uint_as_float(unsigned x), __builtin_bit_cast(float, x))
TS_IS(long long __double_as_longlong(double x), __builtin_bit_cast(long long, x))
TS_IS(double __longlong_as_double(long long x), __builtin_bit_cast(double, x))

TS_IS(unsigned __popc(unsigned x), __builtin_popcount(x))
TS_IS(unsigned __popcll(unsigned long long x), __builtin_popcountll(x))
TS_IS(int __clz(int x), __builtin_clzg(unsigned(x), 32))
TS_IS(int __clzll(long long x), __builtin_clzg(uint64_t(x), 64))
TS_IS(unsigned __ffs(unsigned x), __builtin_ffs(x))
TS_IS(unsigned __ffsll(unsigned long long x), __builtin_ffsll(x))
TS_IS(unsigned __brev(unsigned x), __builtin_bitreverse32(x))
TS_IS(unsigned long long __brevll(unsigned long long x), __builtin_bitreverse64(x))
TS_IS(int __mul24(int x, int y), int(int64_t(x << 8 >> 8) * (y << 8 >> 8)))
TS_IS(unsigned __umul24(unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
TS_IS(int __mulhi(int x, int y), int64_t(x) * y >> 32)
TS_IS(unsigned __umulhi(unsigned x, unsigned y), uint64_t(x) * y >> 32)
    // clang-format on

    TESSERA_SIM_DEVICE
    unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= ((uint64_t(y) << 32 | x) >> 8 * (s >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

#undef TS_TO_INTEGER
#undef TS_SHUFFLE
#undef TS_IS

#endif // TESSERA_SIM_INCLUDE_HIP_DEVICE_H
