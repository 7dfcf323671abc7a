// Ordinary ways to write a kernel get good code.
// RUN: %hip_device -O3 -S -o - --offload-arch=gfx942 -DSTAGING %s | FileCheck %s --check-prefix=STAGING
// RUN: %hip_device -O3 -S -o - --offload-arch=gfx950 -DBY_ROWS %s | FileCheck %s --check-prefixes=TRANSPOSING,REGISTERS --implicit-check-not=ds_read_u16
// RUN: %hip_device -O3 -S -o - --offload-arch=gfx1100 -DBY_ROWS %s | FileCheck %s --check-prefixes=WORDS,REGISTERS --implicit-check-not=ds_load_u16
// RUN: %hip_device -O3 -S -o - --offload-arch=gfx1201 -DBIAS %s | FileCheck %s --check-prefix=REGISTERS
// RUN: %cuda_device -O3 -S -o - --offload-arch=sm_80 -DLOOP -x cuda %s | FileCheck %s --check-prefix=LOOP --implicit-check-not=.local

#include <tessera/wmma.h>
using namespace tessera::wmma;
#ifdef __HIP__
#define KERNEL(threads)                                                        \
  __attribute__((global, amdgpu_flat_work_group_size(1, threads))) void
#else
#define KERNEL(threads) __attribute__((global)) void
#endif

#ifdef STAGING
// STAGING-COUNT-2: global_load_dwordx4
// STAGING-NOT: vmcnt
// STAGING-COUNT-8: v_mfma
// STAGING-COUNT-2: ds_write_b128
KERNEL(64) staging(const _Float16 *a, float *c, int k) {
  __attribute__((shared)) shared_tile<_Float16, 32, 32> tiles[2];
  fragment<accumulator, 32, 32, 32, float> sum;
  fill_fragment(sum, 0);
#pragma nounroll
  for (int step = 0; step < k / 32; ++step) {
    copy_wait();
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
    __builtin_amdgcn_s_barrier();
    copy_async<64>(tiles[~step & 1], a + step * 32, k,
                   __builtin_amdgcn_workitem_id_x());
    copy_commit();
    fragment<matrix_a, 32, 32, 32, _Float16, row_major> left;
    fragment<matrix_b, 32, 32, 32, _Float16, col_major> right;
    load_matrix_sync(left, tiles[step & 1].data, tiles->stride);
    load_matrix_sync(right, tiles[step & 1].data, tiles->stride);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c, sum, 32, mem_row_major);
}
#endif

#ifdef BY_ROWS
// TRANSPOSING-COUNT-16: ds_read_b64_tr_b16
// WORDS: ds_load_2addr_b32
KERNEL(64) by_rows(const _Float16 *a, const _Float16 *b, float *c) {
  __attribute__((shared)) shared_tile<_Float16, 32, 128> tile;
  copy_async<wave_size>(tile, b, 128, __builtin_amdgcn_workitem_id_x());
  __builtin_amdgcn_s_barrier();
  fragment<matrix_a, 16, 128, 32, _Float16, row_major> left;
  fragment<matrix_b, 16, 128, 32, _Float16, row_major> right;
  fragment<accumulator, 16, 128, 32, float> sum;
  fill_fragment(sum, 0);
  load_matrix_sync(left, a, 32);
  load_matrix_sync(right, tile.data, tile.stride);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 128, mem_row_major);
}
#endif

#ifdef BIAS
KERNEL(32)
biased(const __bf16 *a, const __bf16 *bias, __bf16 *c, int m, int n, int k) {
  fragment<accumulator, 64, 64, 16, float> sum;
  fill_fragment(sum, 0);
  for (int at = 0; at < k; at += 16) {
    fragment<matrix_a, 64, 64, 16, __bf16, row_major> left;
    fragment<matrix_b, 64, 64, 16, __bf16, col_major> right;
    load_matrix_sync(left, a + at, k);
    load_matrix_sync(right, a + 64 * k + at, k);
    mma_sync(sum, left, right, sum);
  }
  fragment<accumulator, 64, 64, 16, __bf16> out;
  load_matrix_sync(out, bias, 0, mem_row_major, {64, n});
  for (int i = 0; i < sum.num_elements; ++i) {
    float x = sum.x[i] + float(out.x[i]);
    sum.x[i] = x / (1 + fast_exp2(-1.4427f * x));
  }
  convert(out, sum);
  store_matrix_sync(c, out, n, mem_row_major, {m, n});
}
#endif
// REGISTERS: ScratchSize: 0

#ifdef LOOP
// LOOP-COUNT-32: atom
KERNEL(32) scatter(const float *p, float *c, int m, int n) {
  fragment<accumulator, 32, 32, 16, float> s;
  load_matrix_sync(s, p, 32, mem_row_major);
  for (int i = 0; i < s.num_elements; ++i)
    if (s.row(i) < m && s.col(i) < n)
      __nvvm_atom_add_gen_f(c + s.row(i) * n + s.col(i), s.x[i]);
}
#endif
