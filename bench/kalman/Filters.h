//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The filters that are timed. Each is compiled in a file of its own, with the
/// same flags.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_KALMAN_FILTERS_H
#define TESSERA_BENCH_KALMAN_FILTERS_H

#include "kalman.h"
#include <vector>

constexpr int States = 15, Measured = 6;

using Estimate = KalmanFilter<States>;

/// All are dense, and unknown to the compiler.
struct Inputs {
  Matrix<States, States> F, Q;
  Matrix<Measured, States> H;
  Matrix<Measured, Measured> R;
  Matrix<Measured, 1> Z;
};

struct Filter {
  const char *Name;
  /// One prediction and one update.
  void (*Step)(Estimate &, const Inputs &);
};

/// The example's filter.
Filter tesseraFilter();
/// The same formulas in each of the ways that Eigen offers to write them.
std::vector<Filter> eigenFilters();

#endif // TESSERA_BENCH_KALMAN_FILTERS_H
