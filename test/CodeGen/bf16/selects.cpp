// Whatever Sema accepts must get through each back end, and link without
// routines that libgcc 12 or a GPU lacks.
// REQUIRES: clang-22+
// DEFINE: %{check} = -w -fenable-matrix -S -o - %s | FileCheck %s --implicit-check-not='{{__trunc.fbf2|__extendbf|__float.*bf}}'
// DEFINE: %{amd} = timeout 120 %clangxx --target=amdgcn-amd-amdhsa -nogpulib
// DEFINE: %{nvidia} = %clangxx --target=nvptx64-nvidia-cuda -nogpulib -ffp-contract=fast
// RUN: %clangxx --target=x86_64-linux-gnu -O2 %{check}
// RUN: %clangxx --target=x86_64-linux-gnu -O2 -march=diamondrapids %{check}
// RUN: %clangxx --target=x86_64-linux-gnu -O1 -ffp-model=strict %{check}
// RUN: %clangxx --target=aarch64-linux-gnu -O0 %{check}
// RUN: %clangxx --target=aarch64-linux-gnu -O2 -march=armv9-a+bf16 %{check}
// RUN: %clangxx --target=aarch64-linux-gnu -O1 -ffp-model=strict %{check}
// RUN: %{amd} -mcpu=gfx700 -O0 %{check}
// RUN: %{amd} -mcpu=gfx803 -O1 %{check}
// RUN: %{amd} -mcpu=gfx950 -O1 %{check}
// RUN: %{amd} -mcpu=gfx1201 -O1 %{check}
// RUN: %{amd} -mcpu=gfx1250 -O1 -ffast-math %{check}
// RUN: %{nvidia} -march=sm_75 -O1 %{check}
// RUN: %{nvidia} -march=sm_80 -O0 %{check}
// RUN: %{nvidia} -march=sm_90 -O1 %{check}
// CHECK: matrices

#include "../../Run/bf16/Inputs/mixing.h"

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

template <class T> void arithmetic(T *x, int n) {
  T sum = x[0];
  for (int i = 0; i < n; ++i)
    sum = n & i ? sum * x[i] + x[1] : -sum / x[2] - x[3];
  x[0] = __builtin_elementwise_fma(sum, x[4], x[5]);
  x[1] = __builtin_elementwise_sqrt(__builtin_elementwise_abs(x[6]));
  x[2] = __builtin_elementwise_minnum(x[7], __builtin_elementwise_floor(x[8]));
  x[3] = x[9] < x[10] ? x[11] : __builtin_elementwise_copysign(x[12], x[13]);
}

template <class Other, int N> void convert(Vector<__bf16, N> *x) {
  auto *other = reinterpret_cast<Vector<Other, N> *>(x + 8);
  x[0] = __builtin_convertvector(other[0], Vector<__bf16, N>);
  other[1] = __builtin_convertvector(x[1], Vector<Other, N>);
}

template <int N> void vectors(Vector<__bf16, N> *x, __bf16 *scalar, int n) {
  arithmetic(x, n);
  convert<_Float16, N>(x + 100);
  convert<float, N>(x + 200);
  convert<long double, N>(x + 300);
  convert<double, N>(x + 400);
  convert<signed char, N>(x + 500);
  convert<unsigned long, N>(x + 600);
  scalar[0] = __builtin_reduce_maximum(x[20]) + x[21][n];
}
template void vectors<1>(Vector<__bf16, 1> *, __bf16 *, int);
template void vectors<3>(Vector<__bf16, 3> *, __bf16 *, int);
template void vectors<8>(Vector<__bf16, 8> *, __bf16 *, int);

void scalars(__bf16 *x, int *n, __int128 *wide, _BitInt(100) * wider,
             __fp16 *storage, _Complex float *complex) {
  arithmetic(x, n[0]);
  n[1] = __builtin_isnan(x[20]) + __builtin_isnormal(x[21]) + !x[22];
  x[23] = __builtin_elementwise_ldexp(x[23], n[2]);
  x[24]++;
  x[25] = wide[0], wide[1] = x[26];
  x[27] = wider[0], wider[1] = x[28];
  addTo(storage[0], x[29]), addTo(x[30], storage[1]);
  complex[0] *= x[31];
  x[32] = __atomic_fetch_add(&x[33], x[34], __ATOMIC_RELAXED);
}

template <class T> using Matrix = T __attribute__((matrix_type(3, 3)));

void matrices(Matrix<__bf16> *x, Matrix<_Float16> *half, Matrix<int> *n) {
  x[0] = x[1] * x[2] + (Matrix<__bf16>)half[0] - (Matrix<__bf16>)n[0];
  half[1] = (Matrix<_Float16>)x[3];
}
