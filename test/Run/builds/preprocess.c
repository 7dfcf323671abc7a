// RUN: clang %config -E %s | FileCheck %s
// RUN: clang %config -E -x c++ %s | FileCheck %s
// RUN: clang %config -E -x hip -nogpuinc -nogpulib --offload-arch=gfx1100 --offload-device-only \
// RUN:   --no-gpu-bundle-output %s | FileCheck %s
// RUN: clang %config -M %s | FileCheck %s --check-prefix=DEPENDS
// CHECK-NOT: pragma
// CHECK: {{^}}int has_builtins;
// CHECK: {{^}}int has_version;
// DEPENDS-DAG: product.h
// DEPENDS-DAG: tessera/{{.*}}version.h

// Preprocessed text compiles, and each step of -save-temps loads what it needs.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang %config -E %S/Inputs/main.c -o text.i && clang %config -O1 text.i -o text && ./text
// RUN: clang %config -O0 -save-temps %S/Inputs/main.c -o o0 && ./o0
// RUN: clang++ %config -O2 -save-temps -x c++ %S/Inputs/tile.cu -o o2 && ./o2

// The config file does no harm to assembly, or to linking alone.
// RUN: echo '.globl f; f:' > f.S && clang %config -Werror -c f.S
// RUN: clang --config=%build/tessera.cfg -Werror main.o f.o -o linked && ./linked

#if __has_builtin(__builtin_matrix_multiply_add) &&                            \
    __has_builtin(__builtin_wmma_mma)
#include "Inputs/product.h"
int has_builtins;
#endif
#if TESSERA_VERSION >= 100 && TESSERA_VERSION % 100 == TESSERA_VERSION_PATCH
int has_version;
#endif
