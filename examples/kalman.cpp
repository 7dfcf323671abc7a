//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows a simulated vehicle with the 15 error states of inertial navigation,
/// given fixes of its position and velocity. It checks each step against the
/// textbook's formulas in Eigen, and the last estimate against the truth.
///
///   clang++ --config=tessera.cfg -O3 -march=native -I/usr/include/eigen3
///           kalman.cpp
///
//===----------------------------------------------------------------------===//

#include "kalman.h"
#include <cmath>
#include <cstdio>
#include <random>

// Where each three states start.
enum { Position = 0, Velocity = 3, Attitude = 6, ForceBias = 9, RateBias = 12 };
constexpr int States = 15, Measured = 6, Steps = 600;
constexpr double Seconds = 0.1;

/// How the errors grow in one step of a vehicle that drives in a circle.
static Matrix<States, States> transition(int step) {
  double c = std::cos(0.02 * step), s = std::sin(0.02 * step);
  Matrix<3, 3> heading{{c, -s, 0}, {s, c, 0}, {0, 0, 1}};
  Matrix<3, 1> force = heading * Matrix<3, 1>(0, 2, 9.81);

  Matrix<States, States> F = Matrix<States, States>::Identity();
  F.block<3, 3>(Position, Velocity) = Seconds * Matrix<3, 3>::Identity();
  F.block<3, 3>(Velocity, ForceBias) = -Seconds * heading;
  F.block<3, 3>(Attitude, RateBias) = -Seconds * heading;
  auto cross = tessera::make_matrix<double>({{0, -force.z(), force.y()},
                                             {force.z(), 0, -force.x()},
                                             {-force.y(), force.x(), 0}});
  tessera::store(F.block<3, 3>(Velocity, Attitude), -Seconds * cross);
  return F;
}

/// A sample of noise whose covariance is diagonal.
template <int N> static Matrix<N, 1> noise(const Matrix<N, N> &covariance) {
  static std::mt19937 engine;
  Matrix<N, 1> sample;
  for (int i = 0; i < N; ++i)
    sample[i] =
        std::normal_distribution(0.0, std::sqrt(covariance(i, i)))(engine);
  return sample;
}

int main() {
  using Square = Matrix<States, States>;
  const Square Q = 1e-6 * Square::Identity();
  const Matrix<Measured, States> H = Matrix<Measured, States>::Identity();
  const Matrix<Measured, Measured> R =
      Matrix<Measured, 1>(4, 4, 9, 0.01, 0.01, 0.04).asDiagonal();

  KalmanFilter<States> filter{Matrix<States, 1>::Zero(), Square::Identity()};
  Matrix<States, 1> truth = noise(filter.P);
  for (int step = 0; step < Steps; ++step) {
    Square F = transition(step);
    truth = F * truth + noise(Q);
    Matrix<Measured, 1> z = H * truth + noise(R);

    Eigen::MatrixXd P = F * filter.P * F.transpose() + Q, HP = H * P;
    Eigen::MatrixXd K = (HP * H.transpose() + R).llt().solve(HP).transpose();
    Matrix<States, 1> x = F * filter.x;
    x += K * (z - H * x);
    P -= K * HP;

    filter.predict(F, Q);
    filter.update(z, H, R);
    if (!filter.x.isApprox(x, 1e-9) || !filter.P.isApprox(P, 1e-9)) {
      std::printf("step %d differs from Eigen's\n", step);
      return 1;
    }
  }

  Matrix<States, 1> error = filter.x - truth;
  if (!(error.array().square() < 25 * filter.P.diagonal().array()).all()) {
    std::puts("an error is more than 5 standard deviations");
    return 1;
  }
  tessera::print_matrix(tessera::load(filter.P.block<3, 3>(Position, Position)),
                        "covariance of the position:");
  std::printf("%.2f m from the truth after %d steps, each checked\n",
              error.segment<3>(Position).norm(), Steps);
}
