// The loads and stores of <tessera/matrix.h> give the machine code of the builtins written by hand.
// REQUIRES: eigen
// DEFINE: %{asm} = %clangxx -std=c++17 -O2 -DNDEBUG %eigen --target=x86_64-linux-gnu -march=x86-64-v3 -S %s
// RUN: %{asm} -o %t.header.s
// RUN: %{asm} -o %t.hand.s -DBY_HAND
// RUN: FileCheck %s < %t.header.s
// RUN: diff -I addrsig %t.header.s %t.hand.s
// CHECK-COUNT-5: vfmadd
#include <Eigen/Core>
#include <array>
#include <tessera/matrix.h>

using namespace tessera;

#ifdef BY_HAND
#define EITHER(header, ...) __VA_ARGS__
#else
#define EITHER(header, ...) header
#endif
#define LOAD __builtin_matrix_column_major_load
#define STORE __builtin_matrix_column_major_store
#define MAD __builtin_matrix_multiply_add
#define T __builtin_matrix_transpose

void pointers(float *c, const float *a, const float *b, long stride) {
  EITHER(store(c,
               multiply_add(load<24, 20>(a, stride, order::col_major),
                            load<20, 9>(b, 12, order::row_major),
                            load<24, 9>(c, stride, order::col_major)),
               stride, order::col_major),
         STORE(MAD(LOAD(a, 24, 20, stride), T(LOAD(b, 9, 20, 12)),
                   LOAD(c, 24, 9, stride)),
               c, stride));
}

void blocks(Eigen::Matrix<double, 15, 15> &p, const Eigen::Matrix3d &r) {
  EITHER(
      store(p.block<3, 3>(0, 3), multiply(load(r), load(p.block<3, 3>(6, 6)))),
      STORE(MAD(LOAD(r.data(), 3, 3, 3), LOAD(p.data() + 96, 3, 3, 15),
                matrix<double, 3, 3>()),
            p.data() + 45, 15));
}

void whole(Eigen::Matrix<double, 15, 15> &p,
           const Eigen::Matrix<double, 15, 15> &f) {
  EITHER(store(p, multiply_add(load(f), load(f.transpose()), load(p))),
         STORE(MAD(LOAD(f.data(), 15, 15, 15), T(LOAD(f.data(), 15, 15, 15)),
                   LOAD(p.data(), 15, 15, 15)),
               p.data(), 15));
}

void arrays(float (&c)[4][8], const std::array<std::array<float, 5>, 4> &a,
            const std::array<float, 40> &b) {
  EITHER(store(c, multiply(load(a), load<5, 8>(b, order::row_major))),
         STORE(T(MAD(T(LOAD(a[0].data(), 5, 4, 5)), T(LOAD(b.data(), 8, 5, 8)),
                     matrix<float, 4, 8>())),
               c[0], 8));
}

// Matrices of this size are lowered before LLVM inlines anything.
void huge(float *c, const float *a, const float *b) {
  EITHER(store(c,
               multiply(load<72, 72>(a, order::col_major),
                        load<72, 72>(b, order::row_major)),
               order::col_major),
         STORE(MAD(LOAD(a, 72, 72, 72), T(LOAD(b, 72, 72, 72)),
                   matrix<float, 72, 72>()),
               c, 72));
}
