// The stand-ins for half and bfloat16 compute what CUDA's do on the host, and do so on the device too.
// REQUIRES: cuda-sdk
// RUN: %real_cuda --offload-host-only -O1 -w %s -o %t %link_cuda && %t > %t.real
// RUN: tessera-sim --arch=sm_80 -O1 %s | diff %t.real -

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#ifdef FP8
#include <cuda_fp8.h>
#endif
#include <stdint.h>
#include <stdio.h>

constexpr unsigned count = 1 << 16;

// The i-th operand. Halves get every value, and wider types those near them.
template <class T> __host__ __device__ T operand(unsigned i) {
  uint64_t noise = (i + 1) * 0x9e3779b97f4a7c15;
  if constexpr (sizeof(T) == 2)
    return __builtin_bit_cast(T, uint16_t(i));
  else if constexpr (__is_integral(T))
    return T(int64_t(noise & ~0ULL << (noise >> 8) % 64) >> i % 64) +
           i / 64 % 3 - 1;
  else if constexpr (sizeof(T) == 4)
    return __builtin_bit_cast(T, (i << 16 | unsigned(noise >> 60) << 12) +
                                     unsigned(noise >> 20) % 3 - 1);
  else
    return double(operand<float>(i)) *
           (1 + 0x1p-50 * (int(noise >> 30 & 3) - 1));
}

// A second operand: a neighbour, the negation, a zero, or any.
template <class T> __host__ __device__ T partner(unsigned i) {
  unsigned noise = i * 0x9e3779b9,
           choices[] = {i + 1,       i ^ 0x8000,  i,
                        noise << 15, noise >> 16, i + (noise >> 21)};
  return operand<T>(choices[(noise >> 13) % 6]);
}

// CUDA's own host and device code differ in a NaN's bits.
template <class T> __host__ __device__ uint64_t bits(T x) {
  if constexpr (__is_integral(T))
    return x;
  else
    return float(x) != float(x) ? 1 : __builtin_bit_cast(unsigned, float(x));
}

template <class F> __global__ void on_device(uint64_t *results, F f) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = f(i);
}

template <class F> void show(const char *what, F f) {
  uint64_t digest = 0;
  for (unsigned i = 0; i < count; ++i)
    digest = (digest ^ f(i)) * 0x100000001b3, digest ^= digest >> 32;
  printf("%s: %lx\n", what, digest);
#ifdef __TESSERA_SIM__
  static uint64_t *results;
  if (!results)
    cudaMallocManaged(&results, count * sizeof *results);
  on_device<<<count / 256, 256>>>(results, f);
  for (unsigned i = 0; i < count; ++i)
    if (results[i] != f(i))
      return void(
          printf("the device gives %lx for operand %x\n", results[i], i));
#endif
}

// clang-format off
#define SHOW(From, ...) \
  show(#From ": " #__VA_ARGS__, [] __host__ __device__(unsigned i) { \
    [[maybe_unused]] From a = operand<From>(i), b = partner<From>(i); \
    return bits(__VA_ARGS__); \
  });
#define ROUNDED(From, name) \
  SHOW(From, name##_rn(a)) SHOW(From, name##_rz(a)) SHOW(From, name##_rd(a)) SHOW(From, name##_ru(a))
#define INTEGER(T, t, I, i) SHOW(I, __##i##2##t##_rn(a)) SHOW(I, T(a)) SHOW(T, (I)a) SHOW(T, __##t##2##i##_rz(a))
#define ALL(T, t) \
  ROUNDED(float, __float2##t) SHOW(float, T(a)) SHOW(double, T(a)) SHOW(T, float(a)) SHOW(T, bool(a)) \
  INTEGER(T, t, short, short) INTEGER(T, t, unsigned short, ushort) INTEGER(T, t, int, int) \
  INTEGER(T, t, unsigned, uint) INTEGER(T, t, long long, ll) INTEGER(T, t, unsigned long long, ull) \
  SHOW(T, (signed char)a) SHOW(T, (unsigned char)a) \
  SHOW(T, a + b) SHOW(T, a - b) SHOW(T, a * b) SHOW(T, a / b) SHOW(T, -a) SHOW(T, ++a) SHOW(T, __habs(a)) \
  SHOW(T, __hadd_sat(a, b)) SHOW(T, __hmul_sat(a, b)) SHOW(T, __hmax(a, b)) SHOW(T, __hmin(a, b)) \
  SHOW(T, __hmax_nan(a, b)) SHOW(T, __hmin_nan(a, b)) \
  SHOW(T, (a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a >= b) + 16 * __hne(a, b) + 32 * __hltu(a, b)) \
  SHOW(T, __hisinf(a) + 4 * __hisnan(a))

int main() {
  ALL(__half, half)
  ALL(__nv_bfloat16, bfloat16)
  ROUNDED(int, __int2half)
  ROUNDED(unsigned long long, __ull2half)
#ifdef FP8
  SHOW(float, __nv_fp8_e4m3(a)) SHOW(float, __nv_fp8_e5m2(a)) SHOW(__half, __nv_fp8_e4m3(a))
#endif
  SHOW(__half, __nv_bfloat16(a))
  SHOW(__nv_bfloat16, __half(a))
}
// clang-format on
