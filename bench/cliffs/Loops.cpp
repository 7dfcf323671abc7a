//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Small products in a loop, with one factor that stays the same. In the plain
/// form the compiler does not know that, and so hoists nothing.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"

namespace {

enum Invariant { Left, Right, TransposedRight, CopiedRight };

template <class T, int N, Invariant Which, bool Hides>
void multiplyAll(void *__restrict Out, const void *A, const void *B,
                 int Count) {
  using Square = Matrix<T, N, N>;
  const auto *Each = static_cast<const Square *>(A);
  const auto *Shared = static_cast<const Square *>(B);
  const Square Doubled = *Shared + *Shared;
  if (Which == CopiedRight)
    Shared = &Doubled;
  for (int I = 0; I < Count; ++I) {
    if (Hides)
      asm volatile("" : "+r"(Shared));
    Square &Result = static_cast<Square *>(Out)[I];
    if constexpr (Which == Left)
      Result = __builtin_matrix_multiply_add(*Shared, Each[I], Square{});
    else if constexpr (Which == TransposedRight)
      Result = __builtin_matrix_multiply_add(
          Each[I], __builtin_matrix_transpose(*Shared), Square{});
    else
      Result = __builtin_matrix_multiply_add(Each[I], *Shared, Square{});
  }
}

template <class T, int N, Invariant Which> bool addOne(const char *Name) {
  return add({"Products in a loop, against one that hoists nothing",
              shapeName<T>(N, N) + ", " + Name, multiplyAll<T, N, Which, false>,
              multiplyAll<T, N, Which, true>, 10, fill<T>});
}

template <class T, int... N>
const bool Added =
    ((addOne<T, N, Left>("same A") && addOne<T, N, Right>("same B") &&
      addOne<T, N, TransposedRight>("same transposed B") &&
      addOne<T, N, CopiedRight>("same computed B")) &&
     ...);

[[maybe_unused]] const bool *All[] = {&Added<float, 4, 8>,
                                      &Added<double, 3, 4, 6, 10>};

} // namespace
