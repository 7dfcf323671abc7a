//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products on maps of Eigen's dynamic matrices.
///
//===----------------------------------------------------------------------===//

#include "Problem.h"
#include <Eigen/Core>

template <int OrderOfA, int OrderOfB> static void multiply(const Problem &P) {
  using Eigen::Dynamic, Eigen::Map, Eigen::Matrix;
  Map<Matrix<float, Dynamic, Dynamic, OrderOfA>> A(static_cast<float *>(P.A),
                                                   P.M, P.K);
  Map<Matrix<float, Dynamic, Dynamic, OrderOfB>> B(static_cast<float *>(P.B),
                                                   P.K, P.N);
  Map<Eigen::MatrixXf>(P.C, P.M, P.N).noalias() = A * B;
}

Run withEigen(const Problem &P) {
  constexpr int Row = Eigen::RowMajor, Column = Eigen::ColMajor;
  constexpr void (*Forms[2][2])(const Problem &) = {
      {multiply<Column, Column>, multiply<Column, Row>},
      {multiply<Row, Column>, multiply<Row, Row>}};
  return [P, Form = Forms[P.IsAByRows][P.IsBByRows]] { Form(P); };
}
