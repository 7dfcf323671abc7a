// RUN: %hip_device --offload-arch=gfx1100 -DSURE -O2 -c -o %t.o -Werror %s
// RUN: %hip_device --offload-arch=gfx1201 -DSURE -fsyntax-only -Xclang -verify=generation %s
// RUN: %hip_device --offload-arch=gfx1100 -mwavefrontsize64 -DSURE -fsyntax-only -Xclang -verify=wave %s
// RUN: %clangxx -x hip --offload-host-only -nogpuinc -nogpulib --offload-arch=gfx1201 -DSURE -fsyntax-only %s

// A call in a function or branch that is not used is no error; one that is used is.
// RUN: %hip_device --offload-arch=gfx1201 -O0 -c -o %t.o %s
// RUN: %hip_device --offload-arch=gfx942 -O2 -c -o %t.o %s
// RUN: %hip_device --offload-arch=gfx1201 -DUSED -O0 -S -o %t.s -Xclang -verify=used %s
// RUN: %hip_device --offload-arch=gfx942 -DUSED -O2 -S -o %t.s -Xclang -verify=used %s

#define DEVICE __attribute__((device))
typedef _Float16 h16 __attribute__((ext_vector_type(16)));
typedef float f8 __attribute__((ext_vector_type(8)));

#ifdef SURE
DEVICE f8 sure(h16 x, f8 z) {
  // generation-error@+2 {{'__builtin_amdgcn_wmma_f32_16x16x16_f16_w32' needs gfx11, but the target is gfx1201; <tessera/wmma.h> has matrix operations for every GPU}}
  // wave-error@+1 {{needs wave32, but the target is gfx1100 in wave64; <tessera/wmma.h>}}
  return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, x, z);
}
#endif

template <class T>
DEVICE inline f8 helper(T x, f8 z) {
  return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, x, z); // used-error-re {{needs gfx11, but the target is gfx{{1201|942}}; <tessera/wmma.h>}}
}
DEVICE inline f8 also_unused(h16 x, f8 z) { return helper(x, z); }

DEVICE __attribute__((used)) f8 dead_branch(h16 x, f8 z) {
  if (sizeof(x) == 1)
    return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, x, z);
#ifdef USED
  z = helper(x, z);
#endif
  return z;
}
