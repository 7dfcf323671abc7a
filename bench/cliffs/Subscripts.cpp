//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Code that works element by element, on a matrix and on a C array that has
/// the same order in memory. Then code that mixes subscripts with products.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"
#include <cmath>
#include <cstring>

#define QUOTE(Text) #Text
#define GROUP(Text, Level) Text " at -" QUOTE(Level)

namespace {

template <class T, int N> struct AsMatrix {
  Matrix<T, N, N> Data;
  T get(int I, int J) const { return Data[I][J]; }
  void set(int I, int J, T X) { Data[I][J] = X; }
};

template <class T, int N> struct AsArray {
  T Data[N][N];
  T get(int I, int J) const { return Data[J][I]; }
  void set(int I, int J, T X) { Data[J][I] = X; }
};

template <class T, int N, class Square> void factor(Square &S) {
  for (int J = 0; J < N; ++J) {
    for (int K = 0; K < J; ++K)
      for (int I = J; I < N; ++I)
        S.set(I, J, S.get(I, J) - S.get(I, K) * S.get(J, K));
    T Scale = 1 / std::sqrt(S.get(J, J));
    for (int I = J; I < N; ++I)
      S.set(I, J, S.get(I, J) * Scale);
  }
}

template <class T, int N, class Square>
[[gnu::noinline]] void factorInPlace(Square &S) {
  factor<T, N>(S);
}

template <class T, int N, class Square, bool IsLocal>
void cholesky(void *Out, const void *A, const void *, int Count) {
  auto *Results = static_cast<Square *>(Out);
  if (!IsLocal)
    std::memcpy(Out, A, Count * sizeof(Square));
  for (int I = 0; I < Count; ++I) {
    if constexpr (IsLocal) {
      Square S = static_cast<const Square *>(A)[I];
      factor<T, N>(S);
      Results[I] = S;
    } else {
      factorInPlace<T, N>(Results[I]);
    }
  }
}

template <class T, int N> void fillDefinite(void *Operand) {
  for (size_t At = 0; At < OperandBytes / sizeof(T); ++At) {
    int I = At % N, J = At / N % N;
    static_cast<T *>(Operand)[At] = T(1) / (1 + I + J) + (I == J);
  }
}

template <class T, int N, bool IsLocal> bool addCholesky() {
  return add({GROUP("Cholesky by subscripts, against a C array,", LEVEL),
              shapeName<T>(N, N) + (IsLocal ? ", local" : ", by reference"),
              cholesky<T, N, AsMatrix<T, N>, IsLocal>,
              cholesky<T, N, AsArray<T, N>, IsLocal>, 8, fillDefinite<T, N>});
}

template <class T, int... N>
const bool Added =
    ((addCholesky<T, N, false>() && addCholesky<T, N, true>()) && ...);

/// Changes one element of a matrix between products. The plain form does that
/// on a vector, which stays in registers.
template <class T, bool IsIndexed, bool IsPlain>
void nudge(void *Out, const void *A, const void *B, int Count) {
  using Square = Matrix<T, 4, 4>;
  using Flat = T __attribute__((vector_size(sizeof(Square))));
  Square State = *static_cast<const Square *>(A);
  for (int I = 0; I < Count; ++I) {
    int Row = IsIndexed ? I & 3 : 1;
    if constexpr (IsPlain) {
      Flat Elements;
      std::memcpy(&Elements, &State, sizeof State);
      Elements[8 + Row] = T(I);
      std::memcpy(&State, &Elements, sizeof State);
    } else {
      State[Row][2] = T(I);
    }
    State = __builtin_matrix_multiply_add(*static_cast<const Square *>(B),
                                          State, Square{});
  }
  *static_cast<Square *>(Out) = State;
}

template <class T, bool IsIndexed> bool addNudge() {
  return add({GROUP("Subscripts between products, against a vector,", LEVEL),
              shapeName<T>(4, 4) + (IsIndexed ? ", any row" : ", one row"),
              nudge<T, IsIndexed, false>, nudge<T, IsIndexed, true>, 16,
              fill<T>});
}

[[maybe_unused]] const bool *All[] = {&Added<float, 3, 4, 5, 7, 8, 12>,
                                      &Added<double, 2, 3, 4, 6, 15>};
[[maybe_unused]] const bool Mixed[] = {
    addNudge<float, false>(), addNudge<float, true>(),
    addNudge<double, false>(), addNudge<double, true>()};

} // namespace
