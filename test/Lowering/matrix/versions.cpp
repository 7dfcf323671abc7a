// Each version of a function uses its own best instruction, also in its helpers, whether they are
// lowered early, inlined or neither.
// DEFINE: %{x86} = %clangxx --target=x86_64-linux-gnu -S %s -o %t.s
// RUN: for flags in "-O2 -DEDGE=96" "-O2 -DEDGE=32" "-Os -DEDGE=32 -fno-inline" "-O0 -g -DEDGE=32"; do \
// RUN:   %{x86} $flags && FileCheck %s --check-prefix=X86 < %t.s && \
// RUN:   %clangxx --target=aarch64-linux-gnu -rtlib=compiler-rt -S %s -o - $flags \
// RUN:     | FileCheck %s --check-prefix=ARM || exit 1; done
//
// RUN: %clangxx --target=x86_64-linux-gnu -std=c++17 -O1 -DEDGE=4 -DHEADER -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=HEADER
//
// One feature alone brings no narrow forms of its instruction.
// RUN: %{x86} -O2 -DEDGE=5 && FileCheck %s --check-prefix=NARROW < %t.s
template <class T> using tile = T __attribute__((matrix_type(EDGE, EDGE)));

template <class C, class A, class B>
inline void helper(tile<C> &c, const tile<A> &a, const tile<B> &b) {
  c = __builtin_matrix_multiply_add(a, b, c);
}

template <class C, class A, class B>
[[gnu::noinline]] void outer(void *c, const void *a, const void *b) {
  helper<C, A, B>(*(tile<C> *)c, *(const tile<A> *)a, *(const tile<B> *)b);
}

#define VERSION(attribute, name, ...)                                          \
  __attribute__((attribute)) void name(void *c, void *a, void *b) {            \
    outer<__VA_ARGS__>(c, a, b);                                               \
  }

#ifdef HEADER
#include <tessera/matrix.h>
// HEADER: vfmadd{{.*}}ps {{.*}}zmm
[[gnu::target_clones("avx512f", "default")]] void
any_size(float *c, const float *a, int n) {
  auto factor = tessera::view(a, n, n, tessera::order::col_major);
  tessera::multiply(tessera::view(c, n, n, tessera::order::col_major), factor,
                    factor);
}
#elif defined(__x86_64__)
// X86-DAG: vfmadd{{.*}}ps {{.*}}zmm
VERSION(target_clones("avx512f", "default"), real, float, float, float)
// X86-DAG: vpdpbusd {{.*}}zmm
// NARROW-DAG: vpdpbusd {{.*}}zmm
VERSION(target_clones("avx512vnni", "default"), whole, int, unsigned char,
        signed char)
// X86-DAG: vdpbf16ps {{.*}}zmm
// NARROW-DAG: vdpbf16ps {{.*}}zmm
VERSION(target("avx512bf16"), brain, float, __bf16, __bf16)
// X86-DAG: vfmadd{{.*}}pd {{.*}}ymm
VERSION(cpu_specific(haswell), wide, double, double, double)
// X86-DAG: vpdpwssd {{.*}}ymm
VERSION(target("arch=alderlake"), words, int, short, short)

// RUN: %{x86} -O2 -DEDGE=32 -fopenmp && FileCheck %s --check-prefix=OPENMP < %t.s
// OPENMP: vpmullq {{.*}}zmm
[[gnu::target("avx512dq")]] void threads(tile<long> *m, int count) {
#ifdef _OPENMP
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    m[i] = m[i] * m[i];
#endif
}
#else
// ARM-DAG: sdot
VERSION(target_clones("dotprod", "default"), whole, int, signed char,
        signed char)
// ARM-DAG: bf{{dot|mmla}}
VERSION(target_version("bf16"), brain, float, __bf16, __bf16)
VERSION(target_version("default"), brain, float, __bf16, __bf16)
// ARM-DAG: us{{dot|mmla}}
VERSION(target("+i8mm"), mixed, int, unsigned char, signed char)
#endif
