// Each function is lowered for its own target, not for the command line's.
// REQUIRES: host-x86_64
// RUN: clang %config -O2 -S %s -o - | FileCheck %s
// RUN: clang %config -O2 %s -o %t && %t
// RUN: clang %config -O0 %s -o %t && %t

#include "Inputs/product.h"

// clang-format off
// CHECK-LABEL: {{^}}baseline:
// CHECK-NOT:   {{[yz]mm}}
// CHECK:       mulps
// CHECK-NOT:   {{[yz]mm}}
// CHECK:       .size baseline,
DEFINE_CHECK(baseline, float, float, 32, 32, 32)

// CHECK-LABEL: {{^}}avx2:
// CHECK:       vfmadd{{.*}}ymm
// CHECK:       .size avx2,
__attribute__((target("avx2,fma"))) DEFINE_CHECK(avx2, float, float, 32, 32, 32)

// CHECK-LABEL: {{^}}"clones.arch_x86-64-v4.{{[0-9]}}":
// CHECK:       vfmadd{{.*}}zmm
// CHECK:       .size "clones.arch_x86-64-v4
__attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
DEFINE_CHECK(clones, float, float, 32, 32, 32)

__attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
DEFINE_CHECK(mixed_clones, __bf16, float, 20, 9, 14)

int main(void) {
  int has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return baseline() || clones() || mixed_clones() || (has_avx2 && avx2());
}
