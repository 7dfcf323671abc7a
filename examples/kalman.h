//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A Kalman filter whose data and solver are Eigen's, and whose products are
/// Tessera's. kalman.cpp runs and checks it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_KALMAN_H
#define TESSERA_EXAMPLES_KALMAN_H

#include <Eigen/Cholesky>
#include <tessera/matrix.h>

template <int Rows, int Cols> using Matrix = Eigen::Matrix<double, Rows, Cols>;

/// The estimate `x` of N states, and its covariance `P`.
template <int N> struct KalmanFilter {
  Matrix<N, 1> x;
  Matrix<N, N> P;

  /// Moves on by a step that multiplies the states by `F`, and adds noise of
  /// covariance `Q`.
  void predict(const Matrix<N, N> &F, const Matrix<N, N> &Q) {
    using namespace tessera;
    store(x, multiply(load(F), load(x)));
    auto fp = multiply(load(F), load(P));
    store(P, multiply_add(fp, transpose(load(F)), load(Q)));
  }

  /// Takes in `z`, a measurement of `H * x` with noise of covariance `R`.
  template <int M>
  void update(const Matrix<M, 1> &z, const Matrix<M, N> &H,
              const Matrix<M, M> &R) {
    using namespace tessera;
    auto pht = multiply(load(P), transpose(load(H)));

    // The gain is P * H' / S. Eigen factors S into L * L', and inverts L.
    Matrix<M, M> S, inverse = Matrix<M, M>::Identity();
    store(S, multiply_add(load(H), pht, load(R)));
    S.llt().matrixL().solveInPlace(inverse);
    auto k = multiply(multiply(pht, transpose(load(inverse))), load(inverse));

    store(x, multiply_add(k, load(z) - multiply(load(H), load(x)), load(x)));

    // Joseph's form keeps P symmetric and positive in spite of rounding.
    auto a = identity_matrix<double, N>() - multiply(k, load(H));
    auto noise = multiply(multiply(k, load(R)), transpose(k));
    store(P, multiply_add(multiply(a, load(P)), transpose(a), noise));
  }
};

#endif // TESSERA_EXAMPLES_KALMAN_H
