//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products on Eigen's fixed-size matrices.
///
//===----------------------------------------------------------------------===//

#include "Products.h"
#include <Eigen/Core>

template <Problem P>
static void product(const void *X, const void *Y, void *Z) {
  using T = typename Elements<P.Kind>::C;
  Eigen::Map<const Eigen::Matrix<T, P.M, P.K>, Eigen::Aligned64> A(
      static_cast<const T *>(X));
  Eigen::Map<const Eigen::Matrix<T, P.K, P.N>, Eigen::Aligned64> B(
      static_cast<const T *>(Y));
  Eigen::Map<Eigen::Matrix<T, P.M, P.N>, Eigen::Aligned64> C(
      static_cast<T *>(Z));
  C.noalias() += A * B;
}

const Kernels EigenKernels = tabulate([](auto I) -> Kernel {
  if constexpr (Problems[I].Kind <= F64)
    return product<Problems[I]>;
  return nullptr;
});
