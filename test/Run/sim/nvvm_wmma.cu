// wmma.load, wmma.mma and wmma.store, against a plain product.
// RUN: tessera-sim --arch=sm_80 %s
// RUN: not tessera-sim --arch=sm_80 %s -- 8 0 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: not tessera-sim --arch=sm_80 %s -- 0 4 2>&1 | FileCheck %s --check-prefix=STRIDE
// POINTER: misaligned access: wmma.load.a{{.*}} needs 32-byte alignment
// STRIDE: misaligned access: the stride of wmma.load.a{{.*}} is 104 bytes

#include "Inputs/expect.h"
#include <cuda_bf16.h>

constexpr int ld = 48;
int offset, extraStride;

// A is row-major, B and C are column-major, and D is row-major.
template <class In, class Out, class Kernel>
void check(int m, int n, int k, Kernel kernel) {
  In *a = managed<In>(ld * ld), *b = managed<In>(ld * ld);
  Out *c = managed<Out>(ld * ld), *d = managed<Out>(ld * ld);
  for (int i = 0; i < ld * ld; ++i)
    a[i] = i * i % 7, b[i] = i * i % 5, c[i] = i % 11 - 5, d[i] = 99;
  kernel<<<1, 32>>>(a + offset, b, c, d, ld + extraStride);
  for (int i = 0; i < ld; ++i)
    for (int j = 0; j < ld; ++j) {
      double sum = c[j * ld + i];
      for (int p = 0; p < k; ++p)
        sum += double(a[offset + i * ld + p]) * double(b[j * ld + p]);
      EXPECT(double(d[i * ld + j]) == (i < m && j < n ? sum : 99));
    }
}

// The builtins' names follow no one pattern. R and S are the types of the
// inputs' and the accumulator's registers.
#define KERNEL(name, R, S, loadA, loadB, loadC, multiply, store)               \
  __global__ void name(void *pa, void *pb, void *pc, void *pd, int lda) {      \
    R a[8], b[8];                                                              \
    S c[8];                                                                    \
    loadA(a, (R *)pa, lda, 0);                                                 \
    loadB(b, (R *)pb, ld, 1);                                                  \
    loadC(c, (S *)pc, ld, 1);                                                  \
    multiply(c, a, b, c, 1, 0);                                                \
    store((S *)pd, c, ld, 0);                                                  \
  }
#define HALF(shape, S, type)                                                   \
  KERNEL(shape##type, int, S, __hmma_##shape##_ld_a, __hmma_##shape##_ld_b,    \
         __hmma_##shape##_ld_c_##type, __hmma_##shape##_mma_##type##type,      \
         __hmma_##shape##_st_c_##type)
#define BYTE(shape, type)                                                      \
  KERNEL(shape##type, int, int, __imma_##shape##_ld_a_##type,                  \
         __imma_##shape##_ld_b_##type, __imma_##shape##_ld_c,                  \
         __imma_##shape##_mma_##type, __imma_##shape##_st_c_i32)

HALF(m16n16k16, float, f32)
HALF(m32n8k16, int, f16)
HALF(m8n32k16, float, f32)
BYTE(m32n8k16, s8)
BYTE(m8n32k16, u8)
KERNEL(bf16, int, float, __mma_bf16_m32n8k16_ld_a, __mma_bf16_m32n8k16_ld_b,
       __hmma_m32n8k16_ld_c_f32, __mma_bf16_m32n8k16_mma_f32,
       __hmma_m32n8k16_st_c_f32)
KERNEL(tf32, int, float, __mma_tf32_m16n16k8_ld_a, __mma_tf32_m16n16k8_ld_b,
       __mma_tf32_m16n16k8_ld_c, __mma_tf32_m16n16k8_mma_f32,
       __mma_m16n16k8_st_c_f32)
KERNEL(f64, double, double, __dmma_m8n8k4_ld_a, __dmma_m8n8k4_ld_b,
       __dmma_m8n8k4_ld_c, __dmma_m8n8k4_mma_f64, __dmma_m8n8k4_st_c_f64)

int main(int argc, char **argv) {
  if (argc > 2)
    offset = atoi(argv[1]), extraStride = atoi(argv[2]);
  check<half, float>(16, 16, 16, m16n16k16f32);
  check<half, half>(32, 8, 16, m32n8k16f16);
  check<half, float>(8, 32, 16, m8n32k16f32);
  offset = 16;
  check<signed char, int>(32, 8, 16, m32n8k16s8);
  check<unsigned char, int>(8, 32, 16, m8n32k16u8);
  offset = 0;
  check<nv_bfloat16, float>(32, 8, 16, bf16);
  check<float, float>(16, 16, 8, tf32);
  check<double, double>(8, 8, 4, f64);
}
