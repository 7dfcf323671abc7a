//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The example's filter in Eigen alone, with fixed sizes and no hidden
/// temporaries. Which products and which use of the solver are fastest depends
/// on the processor, so each is timed.
///
//===----------------------------------------------------------------------===//

#include "Filters.h"

namespace {

enum Products { Blocked, Lazy };
enum Solving { ForGain, ForInverse };

template <Products How, class A, class B> auto times(const A &X, const B &Y) {
  if constexpr (How == Lazy)
    return X.lazyProduct(Y);
  else
    return X * Y;
}

template <Products How> void predict(Estimate &E, const Inputs &In) {
  Matrix<States, 1> X;
  X.noalias() = times<How>(In.F, E.x);
  E.x = X;
  Matrix<States, States> FP;
  FP.noalias() = times<How>(In.F, E.P);
  E.P = In.Q;
  E.P.noalias() += times<How>(FP, In.F.transpose());
}

template <Products How, Solving Solver>
void update(Estimate &E, const Inputs &In) {
  Matrix<States, Measured> PHt, K, KR;
  PHt.noalias() = times<How>(E.P, In.H.transpose());
  Matrix<Measured, Measured> S = In.R;
  S.noalias() += times<How>(In.H, PHt);
  Eigen::LLT<Matrix<Measured, Measured>> Factors(S);
  if constexpr (Solver == ForGain) {
    K = PHt;
    Factors.matrixU().template solveInPlace<Eigen::OnTheRight>(K);
    Factors.matrixL().template solveInPlace<Eigen::OnTheRight>(K);
  } else {
    Matrix<Measured, Measured> Inverse = Matrix<Measured, Measured>::Identity();
    Factors.matrixU().template solveInPlace<Eigen::OnTheRight>(Inverse);
    S.noalias() = times<How>(Inverse, Inverse.transpose());
    K.noalias() = times<How>(PHt, S);
  }

  Matrix<Measured, 1> Y = In.Z;
  Y.noalias() -= times<How>(In.H, E.x);
  E.x.noalias() += times<How>(K, Y);

  Matrix<States, States> A = Matrix<States, States>::Identity(), AP;
  A.noalias() -= times<How>(K, In.H);
  AP.noalias() = times<How>(A, E.P);
  KR.noalias() = times<How>(K, In.R);
  E.P.noalias() = times<How>(AP, A.transpose());
  E.P.noalias() += times<How>(KR, K.transpose());
}

template <Products How, Solving Solver>
void step(Estimate &E, const Inputs &In) {
  predict<How>(E, In);
  update<How, Solver>(E, In);
}

} // namespace

std::vector<Filter> eigenFilters() {
  return {{"Eigen, noalias, solves for the gain", step<Blocked, ForGain>},
          {"Eigen, noalias, inverts the factor", step<Blocked, ForInverse>},
          {"Eigen, lazyProduct, solves for the gain", step<Lazy, ForGain>},
          {"Eigen, lazyProduct, inverts the factor", step<Lazy, ForInverse>}};
}
