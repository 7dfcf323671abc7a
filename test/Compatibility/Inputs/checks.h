// What a kept program shares with the driver that runs it. A program defines
// `checks`, which one wave runs, and needs no header but Tessera's, so that its
// bitcode holds nothing of an SDK or of the simulator.
#ifndef CHECKS_H
#define CHECKS_H

struct __hip_texture;
struct __hip_surface;

enum Shape { line, plane, volume, lines, planes, cube, shapes };

struct World {
  /// Memory that the wave shares, for operands and results.
  alignas(32) char memory[1 << 16];
  /// Four channels of `float` in two levels, 4 texels along each axis. The
  /// texel (x, y, z) of a level holds `texel_value` times 1, 2, 4 and 8.
  __hip_texture *textures[shapes];
  __hip_surface *surfaces[shapes];
  /// Keeps the optimiser from knowing the operands.
  int one;
  /// For each lane: how many checks it made, and the line of one that failed.
  int made[64], failed[64];
};

#if defined(__CUDA__) || defined(__HIP__)
#define DEVICE __attribute__((device))
#define ANYWHERE __attribute__((host, device))
#define KERNEL extern "C" __attribute__((global))
#else
#define DEVICE
#define ANYWHERE
#define KERNEL extern "C"
#endif

KERNEL void checks(World *w);

ANYWHERE inline int texel_value(int x, int y, int z, int level) {
  return x + 4 * y + 16 * z + 128 * level;
}

DEVICE inline int lane() {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_tid_x();
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_workitem_id_x();
#else
  return 0;
#endif
}

DEVICE inline void barrier() {
#if defined(__NVPTX__)
  __syncthreads();
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#endif
}

DEVICE __attribute__((noinline)) inline void expect(World *w, bool holds,
                                                    int where) {
  ++w->made[lane()];
  if (!holds)
    w->failed[lane()] = where;
}
#define EXPECT(...) expect(w, __VA_ARGS__, __LINE__)

#endif
