// Only an array that this module defines for good has its alignment raised. Any
// other is tested at run time.
// RUN: %cuda_device --offload-arch=sm_70 -fgpu-rdc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %cuda_device --offload-arch=sm_80 -fgpu-rdc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %hip_device --offload-arch=gfx1201 -fgpu-rdc -O2 -S -emit-llvm %s -o - | FileCheck %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

#define DEVICE __attribute__((device))
struct Tile {
  float x[256];
};

// CHECK-DAG: @declared = external {{.*}} align 4
// CHECK-DAG: @replaceable = weak {{.*}} align 4
// CHECK-DAG: @merged = linkonce_odr {{.*}} align 4
// CHECK-DAG: @placed = {{.*}} section "tiles", align 4
// CHECK-DAG: @{{.*}}staged{{.*}} = {{.*}} align 32
extern DEVICE Tile declared;
DEVICE __attribute__((weak)) Tile replaceable;
inline DEVICE Tile merged;
DEVICE __attribute__((section("tiles"))) Tile placed;

template <class... Pointers>
DEVICE __attribute__((always_inline)) void fill(float value, Pointers... p) {
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, value);
  (store_matrix_sync(p, c, 16, mem_row_major), ...);
}

// CHECK-LABEL: define {{.*}} @foreign(
// CHECK: ptrtoint {{.*}}@declared
extern "C" __attribute__((global)) void foreign(float value) {
  fill(value, declared.x, replaceable.x, merged.x, placed.x);
}

// CHECK-LABEL: define {{.*}} @own(
// CHECK-NOT: ptrtoint
// CHECK: ret void
extern "C" __attribute__((global)) void own(float *value, int i) {
  __attribute__((shared)) float staged[256];
  fill(*value, staged);
  *value = staged[i];
}
