// clang-scan-deps loads no plugin, yet must take the branches that the compiler takes.
// REQUIRES: clang-scan-deps
// RUN: clang-scan-deps -format=p1689 -- clang++ -std=c++20 %config -Werror -c %s \
// RUN:   | FileCheck %s --implicit-check-not=wrong
// CHECK-DAG: "logical-name": "tessera"
// CHECK-DAG: "logical-name": "clang"
// CHECK-DAG: "logical-name": "wmma"
#include <tessera/wmma.h>

#if __has_builtin(__builtin_matrix_multiply_add) &&                            \
    __has_builtin(__builtin_image_load)
import tessera;
#endif
#if __has_builtin(__builtin_wmma_fill) &&                                      \
    __has_builtin(__builtin_wmma_copy_wait)
import wmma;
#endif
#if __has_builtin(__builtin_trap) && __has_builtin(__is_same) &&               \
    __has_builtin(__make_integer_seq)
import clang;
#endif
#if __has_builtin(__builtin_nothing) ||                                        \
    __has_builtin(__builtin_amdgcn_s_barrier)
import wrong;
#endif
