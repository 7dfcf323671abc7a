//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the attention of attention.h, as CUDA or as HIP, and checks every
/// element against a softmax in double precision.
///
///     tessera-sim --arch=gfx942 examples/attention.cu
///
//===----------------------------------------------------------------------===//

#include "attention.h"

using attention::head;

/// The largest error in one query's output, over its first `visible` keys.
template <class T>
double error_of(const T *query, const T *k, const T *v, const T *output,
                int visible) {
  double total = 0, sums[head] = {}, worst = 0;
  for (int key = 0; key < visible; ++key) {
    double score = 0;
    for (int i = 0; i < head; ++i)
      score += double(query[i]) * double(k[key * head + i]);
    double weight = __builtin_exp(score / __builtin_sqrt(head));
    total += weight;
    for (int i = 0; i < head; ++i)
      sums[i] += weight * double(v[key * head + i]);
  }
  for (int i = 0; i < head; ++i) {
    double error = __builtin_fabs(double(output[i]) - sums[i] / total);
    worst = error > worst || error != error ? error : worst;
  }
  return worst;
}

template <class T>
bool check(const char *type, double tolerance, int heads, int length,
           bool causal) {
  size_t count = size_t(heads) * length * head;
  T *q = random_values<T>(count), *k = random_values<T>(count),
    *v = random_values<T>(count), *o = random_values<T>(count);
  // Sharpen the softmax, so that a wrong score shows.
  for (size_t i = 0; i < count; ++i)
    q[i] *= 8;

  attention::launch(q, k, v, o, heads, length, causal);
  finish();

  int wrong = 0;
  for (int row = 0; row < heads * length; ++row) {
    int own = row * head, first = row / length * length * head;
    wrong += !(error_of(q + own, k + first, v + first, o + own,
                        causal ? row % length + 1 : length) <= tolerance);
  }
  printf("%s attention, length %d%s: %s\n", type, length,
         causal ? ", causal" : "", wrong ? "WRONG" : "correct");
  return !wrong;
}

int main() {
  return !(check<_Float16>("f16", 1e-3, 2, 101, true) &&
           check<__bf16>("bf16", 8e-3, 1, 77, false));
}
