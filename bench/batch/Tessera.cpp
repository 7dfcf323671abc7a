//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The batches by <tessera/matrix.h>, in each layout.
///
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include <tessera/matrix.h>

template <bool IsShared, class Item, class Matrix>
static auto factor(const void *Data) {
  if constexpr (IsShared)
    return *static_cast<const Matrix *>(Data);
  else
    return static_cast<const Item *>(Data);
}

template <template <class, int, int> class Item, Problem P>
static void run(const void *X, const void *Y, void *Z, size_t Count) {
  using T = std::conditional_t<P.IsDouble, double, float>;
  using tessera::matrix;
  auto A =
      factor<P.Shared == SharedA, Item<T, P.M, P.K>, matrix<T, P.M, P.K>>(X);
  auto B =
      factor<P.Shared == SharedB, Item<T, P.K, P.N>, matrix<T, P.K, P.N>>(Y);
  auto *C = static_cast<Item<T, P.M, P.N> *>(Z);
  if constexpr (P.Adds)
    tessera::multiply_add_batch(A, B, C, Count);
  else
    tessera::multiply_batch(A, B, C, Count);
}

template <template <class, int, int> class Item>
static Batch find(size_t Index) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return std::array{run<Item, Problems[I]>...}[Index];
  }(std::make_index_sequence<Problems.size()>());
}

Batch plainBatch(size_t Index) { return find<tessera::matrix>(Index); }
Batch interleavedBatch(size_t Index) {
  return find<tessera::matrix_group>(Index);
}
