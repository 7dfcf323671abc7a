//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Other ways to write `C += A * B`, against the builtin on references.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"
#include <cstring>

namespace {

template <class T, int N> struct Forms {
  using Square = Matrix<T, N, N>;

  static const Square &at(const void *P) {
    return *static_cast<const Square *>(P);
  }
  static Square &at(void *P) { return *static_cast<Square *>(P); }

  static void plain(void *C, const void *A, const void *B, int) {
    at(C) = __builtin_matrix_multiply_add(at(A), at(B), at(C));
  }
  static void added(void *C, const void *A, const void *B, int) {
    at(C) += __builtin_matrix_multiply_add(at(A), at(B), Square{});
  }
  static void contracted(void *C, const void *A, const void *B, int) {
#pragma clang fp contract(fast)
    at(C) += at(A) * at(B);
  }
  static void subtracted(void *C, const void *A, const void *B, int) {
#pragma clang fp contract(fast)
    at(C) -= at(A) * at(B);
  }
  static void scaledA(void *C, const void *A, const void *B, int Count) {
    at(C) = __builtin_matrix_multiply_add(T(Count) * at(A), at(B), at(C));
  }
  static void scaledB(void *C, const void *A, const void *B, int Count) {
    at(C) = __builtin_matrix_multiply_add(at(A), T(Count) * at(B), at(C));
  }
  static void copied(void *C, const void *A, const void *B, int) {
    Square X, Y, Z;
    std::memcpy(&X, A, sizeof X);
    std::memcpy(&Y, B, sizeof Y);
    std::memcpy(&Z, C, sizeof Z);
    Z = __builtin_matrix_multiply_add(X, Y, Z);
    std::memcpy(C, &Z, sizeof Z);
  }
  static void subscripted(void *C, const void *A, const void *B, int) {
    Square X, Y, Z;
    for (int J = 0; J < N; ++J) {
      for (int I = 0; I < N; ++I) {
        X[I][J] = static_cast<const T *>(A)[J * N + I];
        Y[I][J] = static_cast<const T *>(B)[J * N + I];
        Z[I][J] = static_cast<const T *>(C)[J * N + I];
      }
    }
    Z = __builtin_matrix_multiply_add(X, Y, Z);
    for (int J = 0; J < N; ++J)
      for (int I = 0; I < N; ++I)
        static_cast<T *>(C)[J * N + I] = Z[I][J];
  }

  struct Class {
    Square Data;
    friend Class operator*(Class X, Class Y) {
      return {__builtin_matrix_multiply_add(X.Data, Y.Data, Square{})};
    }
    Class operator+(const Class &Other) const { return {Data + Other.Data}; }
  };
  static void wrapped(void *C, const void *A, const void *B, int) {
    auto &Result = *static_cast<Class *>(C);
    Result = Result +
             *static_cast<const Class *>(A) * *static_cast<const Class *>(B);
  }
  static Square byValue(Square X, Square Y, Square Z) {
    return __builtin_matrix_multiply_add(X, Y, Z);
  }
  static void passed(void *C, const void *A, const void *B, int) {
    at(C) = byValue(at(A), at(B), at(C));
  }

  static bool addAll() {
    std::pair<const char *, Kernel> All[] = {
        {"C += product", added},
        {"operator, contracted", contracted},
        {"C -= A * B", subtracted},
        {"scaled A", scaledA},
        {"scaled B", scaledB},
        {"through memcpy", copied},
        {"through subscripts", subscripted},
        {"in a class", wrapped},
        {"by value", passed}};
    for (auto [Name, Written] : All)
      add({"Other spellings, against the builtin",
           shapeName<T>(N, N, N) + ", " + Name, Written, plain, 1, fill<T>,
           Written != subtracted});
    return true;
  }
};

template <class T, int N, bool Casts>
void widened(void *Out, const void *A, const void *B, int) {
  using Sums = Matrix<int, N, N>;
  auto &C = *static_cast<Sums *>(Out);
  const auto &X = *static_cast<const Matrix<T, N, N> *>(A),
             &Y = *static_cast<const Matrix<T, N, N> *>(B);
  if constexpr (Casts)
    C += static_cast<Sums>(X) * static_cast<Sums>(Y);
  else
    C = __builtin_matrix_multiply_add(X, Y, C);
}

template <class T, int N> bool addWidened() {
  return add({"Other spellings, against the builtin",
              shapeName<T>(N, N, N) + ", cast to int", widened<T, N, true>,
              widened<T, N, false>, 1, fill<T>});
}

[[maybe_unused]] const bool All[] = {
    Forms<float, 4>::addAll(),     Forms<double, 6>::addAll(),
    Forms<float, 16>::addAll(),    Forms<float, 72>::addAll(),
    addWidened<signed char, 32>(), addWidened<short, 20>()};

} // namespace
