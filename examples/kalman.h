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
    propagate(F, Q);
  }

  /// Takes in `z`, a measurement of `H * x` with noise of covariance `R`.
  template <int M>
  void update(const Matrix<M, 1> &z, const Matrix<M, N> &H,
              const Matrix<M, M> &R) {
    using namespace tessera;
    auto pht = multiply(load(P), transpose(load(H)));

    // The gain is P * H' / S. Eigen factors S into U' * U, and inverts U.
    Matrix<M, M> S, V = Matrix<M, M>::Identity();
    store(S, multiply_add(load(H), pht, load(R)));
    S.llt().matrixU().template solveInPlace<Eigen::OnTheRight>(V);
    auto k = multiply(pht, multiply(load(V), transpose(load(V))));

    store(x, multiply_add(k, load(z) - multiply(load(H), load(x)), load(x)));

    // Joseph's form keeps P symmetric and positive in spite of rounding.
    Matrix<N, N> A, noise;
    store(A, identity_matrix<double, N>() - multiply(k, load(H)));
    store(noise, multiply(multiply(k, load(R)), transpose(k)));
    propagate(A, noise);
  }

  /// P = A * P * A' + Q. Both steps share this code, which spares the caches.
  [[gnu::noinline]] void propagate(const Matrix<N, N> &A,
                                   const Matrix<N, N> &Q) {
    using namespace tessera;
    auto ap = multiply(load(A), load(P));
    store(P, multiply_add(ap, transpose(load(A)), load(Q)));
  }
};

#endif // TESSERA_EXAMPLES_KALMAN_H
