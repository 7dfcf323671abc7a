//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pairs of functions that do the same work: an ordinary way to write it, and
/// the plain form that it should keep up with.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_CLIFFS_H
#define TESSERA_BENCH_CLIFFS_H

#include <cstddef>
#include <string>

template <class T, int Rows, int Columns>
using Matrix = T __attribute__((matrix_type(Rows, Columns)));

/// Each operand is this long. Count is a size that the compiler cannot see.
constexpr size_t OperandBytes = 64 * 1024;
using Kernel = void (*)(void *Out, const void *A, const void *B, int Count);
using Filler = void (*)(void *Operand);

struct Pair {
  std::string Group, Name;
  Kernel Written, Plain;
  int Count;
  /// Fills A and B.
  Filler Fill;
  /// Whether the two must write the same bytes. They need not if they take
  /// their data in different orders.
  bool Agree = true;
};

/// \returns true, to initialise a variable with.
bool add(Pair New);

/// Small integers, whose sums are exact in any order.
template <class T> void fill(void *Operand) {
  for (size_t I = 0; I < OperandBytes / sizeof(T); ++I)
    static_cast<T *>(Operand)[I] = static_cast<T>(I * I % 1021 % 4);
}

template <class T> std::string shapeName(int M, int N, int K = 0) {
  return (__is_same(T, __bf16) ? "bf"
          : __is_integral(T)   ? "i"
                               : "f") +
         std::to_string(8 * sizeof(T)) + " " + std::to_string(M) + "x" +
         std::to_string(N) + (K ? "x" + std::to_string(K) : "");
}

#endif // TESSERA_BENCH_CLIFFS_H
