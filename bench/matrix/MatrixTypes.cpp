//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products on Clang's matrix types, under the name TABLE: with the builtin
/// where the plugin is loaded, and otherwise with operators.
///
//===----------------------------------------------------------------------===//

#include "Products.h"

template <class T, int Rows, int Columns>
using Matrix = T __attribute__((matrix_type(Rows, Columns)));

template <Problem P>
static void product(const void *X, const void *Y, void *Z) {
  using E = Elements<P.Kind>;
  auto &A = *static_cast<const Matrix<typename E::A, P.M, P.K> *>(X);
  auto &B = *static_cast<const Matrix<typename E::B, P.K, P.N> *>(Y);
  auto &C = *static_cast<Matrix<typename E::C, P.M, P.N> *>(Z);
#if __has_builtin(__builtin_matrix_multiply_add)
  C = __builtin_matrix_multiply_add(A, B, C);
#else
  C += A * B;
#endif
}

const Kernels TABLE = tabulate([](auto I) -> Kernel {
  constexpr Problem P = Problems[I];
  // Stock Clang unrolls everything: past this, a shape takes minutes to
  // compile.
  if constexpr (__has_builtin(__builtin_matrix_multiply_add) ||
                (P.Kind <= F64 && P.M * P.N * P.K <= 32 * 32 * 32))
    return product<P>;
  return nullptr;
});
