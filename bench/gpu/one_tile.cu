//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One 16x16x16 tile, f16 into f32, from global memory: portable, or with
/// -DRAW on AMD's own builtins. It includes nothing of an SDK.
///
//===----------------------------------------------------------------------===//

#define KERNEL extern "C" __attribute__((global, launch_bounds(64))) void

#ifndef RAW
#include <tessera/wmma.h>
using namespace tessera::wmma;

KERNEL tile(const _Float16 *a, const _Float16 *b, float *c) {
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> left;
  fragment<matrix_b, 16, 16, 16, _Float16, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  fill_fragment(sum, 0);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 16, mem_row_major);
}
#else
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));

KERNEL tile(const _Float16 *a, const _Float16 *b, float *c) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), low = lane % 16,
           high = lane / 16;
#if defined(__GFX11__)
  using operand = const vec<_Float16, 16>;
  auto sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(
      ((operand *)a)[low], ((operand *)b)[low], vec<float, 8>());
  for (unsigned i = 0; i < 8; ++i)
    c[(2 * i + high) * 16 + low] = sum[i];
#elif defined(__GFX12__)
  using operand = const vec<_Float16, 8>;
  auto sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(
      ((operand *)a)[2 * low + high], ((operand *)b)[2 * low + high],
      vec<float, 8>());
  for (unsigned i = 0; i < 8; ++i)
    c[(8 * high + i) * 16 + low] = sum[i];
#else
  using operand = const vec<_Float16, 4>;
  auto sum = __builtin_amdgcn_mfma_f32_16x16x16f16(
      ((operand *)a)[4 * low + high], ((operand *)b)[4 * low + high],
      vec<float, 4>(), 0, 0, 0);
  for (unsigned i = 0; i < 4; ++i)
    c[(4 * high + i) * 16 + low] = sum[i];
#endif
}
#endif
