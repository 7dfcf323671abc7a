//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products of row-major data, which is transposed as it is loaded and stored,
/// against the same products with their factors exchanged.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"

namespace {

template <class T, int Rows, int Columns, bool Turns>
auto load(const void *From, int Index = 0) {
  auto Lines = static_cast<const Matrix<T, Columns, Rows> *>(From)[Index];
  if constexpr (Turns)
    return __builtin_matrix_transpose(Lines);
  else
    return Lines;
}

/// C = 2 * (the sum of Count products) + C.
template <class T, int M, int N, int K, bool Turns, bool Loops>
void multiply(void *Out, const void *A, const void *B, int Count) {
  auto Old = load<T, M, N, Turns>(Out);
  decltype(Old) Sum{};
  for (int I = 0; I < (Loops ? Count : 1); ++I) {
    auto Left = load<T, M, K, Turns>(A, I);
    auto Right = load<T, K, N, Turns>(B, I);
    if constexpr (Turns)
      Sum = __builtin_matrix_multiply_add(Left, Right, Sum);
    else
      Sum = __builtin_matrix_multiply_add(Right, Left, Sum);
  }
  auto &Result = *static_cast<Matrix<T, N, M> *>(Out);
  if constexpr (Turns)
    Result = __builtin_matrix_transpose(T(2) * Sum + Old);
  else
    Result = T(2) * Sum + Old;
}

template <class T, int M, int N, int K, bool Loops = false> bool addOne() {
  return add({"Row-major products, against exchanged factors",
              shapeName<T>(M, N, K) + (Loops ? ", summed in a loop" : ""),
              multiply<T, M, N, K, true, Loops>,
              multiply<T, M, N, K, false, Loops>, 4, fill<T>});
}

[[maybe_unused]] const bool All[] = {
    addOne<float, 3, 3, 3>(),         addOne<float, 4, 4, 4>(),
    addOne<float, 5, 7, 9>(),         addOne<float, 16, 3, 16>(),
    addOne<float, 1, 32, 32>(),       addOne<float, 32, 1, 32>(),
    addOne<float, 23, 23, 23>(),      addOne<float, 70, 70, 70>(),
    addOne<double, 6, 6, 6>(),        addOne<double, 15, 15, 15>(),
    addOne<float, 6, 16, 16, true>(), addOne<double, 20, 20, 8, true>()};

} // namespace
