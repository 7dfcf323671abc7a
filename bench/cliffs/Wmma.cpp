//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One tile of a GEMM with <tessera/wmma.h>, against the builtin.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"
#include <tessera/wmma.h>
#include <type_traits>

using namespace tessera::wmma;

namespace {

constexpr int Edge = 16;
/// The stride of all three operands is Count, which is also the length of k.
constexpr int Depth = 48;

template <class T> using Sum = std::conditional_t<__is_integral(T), int, float>;
template <bool IsRow>
using Order = std::conditional_t<IsRow, row_major, col_major>;

enum Form {
  /// C += A * B, for one step along k.
  Step,
  /// C = A * B, in a loop along k.
  Loop,
  /// C = max(2 * A * B + C, 0), in that loop.
  Epilogue,
  /// As Step, with extents that leave the tile whole.
  Extents
};

template <class T, bool RowA, bool RowB, bool RowC, Form Which>
void withFragments(void *Out, const void *A, const void *B, int Count) {
  fragment<matrix_a, Edge, Edge, Edge, T, Order<RowA>> Left;
  fragment<matrix_b, Edge, Edge, Edge, T, Order<RowB>> Right;
  fragment<accumulator, Edge, Edge, Edge, Sum<T>> Sums, Old;
  constexpr layout_t Layout = RowC ? mem_row_major : mem_col_major;
  constexpr bool Loops = Which == Loop || Which == Epilogue;
  auto *C = static_cast<Sum<T> *>(Out);
  auto Run = [&](auto... Extent) {
    if (Loops)
      fill_fragment(Sums, 0);
    else
      load_matrix_sync(Sums, C, Count, Layout, Extent...);
    for (int K = 0; K < (Loops ? Count : Edge); K += Edge) {
      load_matrix_sync(Left, static_cast<const T *>(A) + K * (RowA ? 1 : Count),
                       Count, Extent...);
      load_matrix_sync(Right,
                       static_cast<const T *>(B) + K * (RowB ? Count : 1),
                       Count, Extent...);
      mma_sync(Sums, Left, Right, Sums);
    }
    if constexpr (Which == Epilogue) {
      load_matrix_sync(Old, C, Count, Layout);
#pragma unroll
      for (int I = 0; I < Sums.num_elements; ++I) {
        Sum<T> X = 2 * Sums.x[I] + Old.x[I];
        Sums.x[I] = X > 0 ? X : 0;
      }
    }
    store_matrix_sync(C, Sums, Count, Layout, Extent...);
  };
  if constexpr (Which == Extents)
    Run(extent(Count, Count));
  else
    Run();
}

template <bool Turns, class T> auto load(const T *From, int Stride) {
  auto Lines = __builtin_matrix_column_major_load(From, Edge, Edge, Stride);
  return Turns ? __builtin_matrix_transpose(Lines) : Lines;
}

/// The best that the builtin can do: a row-major C is computed as its
/// transpose, and only the factors of the other order are transposed.
template <class T, bool RowA, bool RowB, bool RowC, Form Which>
void withBuiltin(void *Out, const void *A, const void *B, int Count) {
  constexpr bool Loops = Which == Loop || Which == Epilogue;
  auto *C = static_cast<Sum<T> *>(Out);
  Matrix<Sum<T>, Edge, Edge> Sums{};
  if (!Loops)
    Sums = load<false>(C, Count);
  for (int K = 0; K < (Loops ? Count : Edge); K += Edge) {
    auto Left = load<RowA != RowC>(
        static_cast<const T *>(A) + K * (RowA ? 1 : Count), Count);
    auto Right = load<RowB != RowC>(
        static_cast<const T *>(B) + K * (RowB ? Count : 1), Count);
    Sums = RowC ? __builtin_matrix_multiply_add(Right, Left, Sums)
                : __builtin_matrix_multiply_add(Left, Right, Sums);
  }
  if constexpr (Which == Epilogue)
    Sums = Sum<T>(2) * Sums + load<false>(C, Count);
  __builtin_matrix_column_major_store(Sums, C, Count);
}

template <class T, bool RowA, bool RowB, bool RowC, Form Which> bool addOne() {
  const char *Names[] = {"one step", "loop", "loop and epilogue", "extents"};
  auto Letter = [](bool IsRow) { return IsRow ? 'r' : 'c'; };
  return add({"wmma, against the builtin (orders of A, B and C)",
              shapeName<T>(Edge, Edge, Edge) + " " + Letter(RowA) +
                  Letter(RowB) + Letter(RowC) + ", " + Names[Which],
              withFragments<T, RowA, RowB, RowC, Which>,
              withBuiltin<T, RowA, RowB, RowC, Which>, Depth, fill<T>});
}

/// Each number has a bit for each of A, B and C that is row-major.
template <class T, Form Which, int... Orders> bool addOrders() {
  return (addOne<T, bool(Orders & 4), bool(Orders & 2), bool(Orders & 1),
                 Which>() &&
          ...);
}

template <class T> bool addForms() {
  return addOrders<T, Step, 0, 7>() && addOrders<T, Loop, 5, 7>() &&
         addOrders<T, Epilogue, 0, 7>() && addOrders<T, Extents, 0, 7>();
}

[[maybe_unused]] const bool All[] = {
    addOrders<float, Step, 1, 2, 3, 4, 5, 6>(),
    addOrders<_Float16, Loop, 0, 1, 2, 3, 4, 6>(),
    addForms<float>(),
    addForms<_Float16>(),
    addForms<__bf16>(),
    addForms<signed char>()};

} // namespace
