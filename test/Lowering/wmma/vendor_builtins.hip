// A kernel on AMD's own builtins is compiled as it is without the plugin.
// DEFINE: %{flags} =
// DEFINE: %{same} = %hip_device %{flags} -cuid=same -S %s -o %t.ours && \
// DEFINE:   clang++ -x hip --offload-device-only -nogpuinc -nogpulib --no-gpu-bundle-output \
// DEFINE:     %{flags} -cuid=same -S %s -o %t.stock && diff %t.stock %t.ours && grep -q v_wmma %t.ours
// REDEFINE: %{flags} = --offload-arch=gfx1100 -O2
// RUN: %{same}
// REDEFINE: %{flags} = --offload-arch=gfx1100 -O0
// RUN: %{same}
// REDEFINE: %{flags} = --offload-arch=gfx1250 -O3
// RUN: %{same}

using Operand = _Float16 __attribute__((ext_vector_type(16)));
using Sum = float __attribute__((ext_vector_type(8)));

// On gfx1250 these sums reach past the first 256 registers.
constexpr int count = 40;

__attribute__((global, amdgpu_flat_work_group_size(32, 32))) void
products(const Operand *in, Sum *out, int steps) {
  Sum sums[count] = {};
  for (in += __builtin_amdgcn_workitem_id_x(); steps--; in += 32 * count) {
#pragma unroll
    for (int i = 0; i < count; ++i)
#ifdef __gfx1250__
      sums[i] = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, in[0], 0, in[32 * i],
                                                       0, sums[i], 0, 0);
#else
      sums[i] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(in[0], in[32 * i],
                                                           sums[i]);
#endif
  }
#pragma unroll
  for (int i = 0; i < count; ++i)
    out[32 * i + __builtin_amdgcn_workitem_id_x()] = sums[i];
}
