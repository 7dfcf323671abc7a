//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the attention of block_attention.h, as CUDA or as HIP, and checks it.
///
///     tessera-sim --arch=sm_90a examples/block_attention.cu [-- HEADS LENGTH]
///
//===----------------------------------------------------------------------===//

#include "gpu_runtime.h"

#include "block_attention.h"
#include <cmath>

constexpr int head = 64;

static bool check(int heads, int length) {
  size_t rows = size_t(heads) * length;
  auto *q = random_values<_Float16>(rows * head);
  auto *k = random_values<_Float16>(rows * head);
  auto *v = random_values<_Float16>(rows * head);
  auto *o = random_values<_Float16>(rows * head);
  require(launch_attention<head>(q, k, v, o, heads, length));
  finish();

  int wrong = 0;
  for (size_t row = 0; row < rows;
       row += sampling(1.0 * rows * length * head)) {
    double total = 0, sums[head] = {};
    for (size_t key = row - row % length; key <= row; ++key) {
      double score = 0;
      for (int i = 0; i < head; ++i)
        score += double(q[row * head + i]) * double(k[key * head + i]);
      double weight = std::exp(score / std::sqrt(head));
      total += weight;
      for (int i = 0; i < head; ++i)
        sums[i] += weight * double(v[key * head + i]);
    }
    for (int i = 0; i < head; ++i)
      wrong +=
          !(std::fabs(double(o[row * head + i]) - sums[i] / total) <= 2e-3);
  }
  printf("attention, %d heads of length %d: %s\n", heads, length,
         wrong ? "WRONG" : "correct");
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc == 3)
    return !check(atoi(argv[1]), atoi(argv[2]));
  return !(check(1, 389) && check(3, 7));
}
