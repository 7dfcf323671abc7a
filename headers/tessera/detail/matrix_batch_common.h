//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What both layouts of a batch need: the target's vectors, and a factor that
/// all products share.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_BATCH_COMMON_H
#define TESSERA_DETAIL_MATRIX_BATCH_COMMON_H

#include "matrix_objects.h"

// The vectors to compute with, and how many of them the registers hold. With
// only SSE each takes two registers, but code that is inlined into a function
// for AVX then uses all of its width. Files may differ in these, so only
// functions that are always inlined use them.
#if defined(__AVX512F__)
#define TESSERA_DETAIL_BATCH_BYTES 64
#define TESSERA_DETAIL_BATCH_REGISTERS 32
#elif defined(__AVX__)
#define TESSERA_DETAIL_BATCH_BYTES 32
#define TESSERA_DETAIL_BATCH_REGISTERS 16
#elif defined(__SSE2__)
#define TESSERA_DETAIL_BATCH_BYTES 32
#define TESSERA_DETAIL_BATCH_REGISTERS 8
#else
#define TESSERA_DETAIL_BATCH_BYTES 16
#define TESSERA_DETAIL_BATCH_REGISTERS 32
#endif

namespace tessera::detail {

/// An operand with one matrix for all products. It is a copy, so the results
/// cannot change it.
template <class T, int Rows, int Cols> struct shared_operand {
  using element = T;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr bool is_shared = true, is_native = true;

  matrix<T, Rows, Cols> value;

  TESSERA_DETAIL_WRAPPER const matrix<T, Rows, Cols> &
  operator[](std::size_t) const {
    return value;
  }

  TESSERA_DETAIL_WRAPPER auto transposed() const {
    return shared_operand<T, Cols, Rows>{__builtin_matrix_transpose(value)};
  }
};

/// For a factor whose every element is broadcast. LLVM would hoist a shared
/// one's broadcasts out of the loop even if they must then be spilled, which is
/// slower than to repeat them. It cannot, once it has lost track of the
/// address.
template <class Operand>
TESSERA_DETAIL_WRAPPER const Operand &for_broadcasts(const Operand &operand) {
  if constexpr (Operand::is_shared && Operand::rows * Operand::cols >
                                          TESSERA_DETAIL_BATCH_REGISTERS) {
    const Operand *volatile hidden = &operand;
    return *hidden;
  } else {
    return operand;
  }
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_BATCH_COMMON_H
