//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Interleaved batches, for <tessera/matrix.h>. Each position of a vector
/// belongs to another product, so the arithmetic is that of one product on
/// scalars, and needs no shuffles and no masks.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_BATCH_INTERLEAVED_H
#define TESSERA_DETAIL_MATRIX_BATCH_INTERLEAVED_H

#include "matrix_objects.h"

namespace tessera {

/// A group of `size` matrices, with the same element of each side by side. The
/// layout is the same on every target.
template <class T, int Rows, int Cols> struct alignas(64) matrix_group {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "tessera::matrix_group holds float or double; keep other types "
                "in plain arrays of matrices");

  static constexpr int size = 64 / sizeof(T);

  /// How many groups hold `count` matrices.
  TESSERA_DETAIL_WRAPPER static constexpr std::size_t
  groups(std::size_t count) {
    return count / size + (count % size != 0);
  }

  /// An element of the group's matrix number `index`.
  TESSERA_DETAIL_WRAPPER constexpr T &operator()(int index, int row, int col) {
    return data[col][row][index];
  }
  TESSERA_DETAIL_WRAPPER constexpr const T &operator()(int index, int row,
                                                       int col) const {
    return data[col][row][index];
  }

  T data[Cols][Rows][size];
};

} // namespace tessera

namespace tessera::detail {

// The vectors to compute with, and how many of them a tile may keep. With
// only SSE each takes two registers, but code that is inlined into a function
// for AVX then uses all of its width. Files may differ in these, so no
// function here is shared between files.
#if defined(__AVX512F__)
#define TESSERA_DETAIL_BATCH_BYTES 64
#define TESSERA_DETAIL_BATCH_REGISTERS 28
#elif defined(__AVX__)
#define TESSERA_DETAIL_BATCH_BYTES 32
#define TESSERA_DETAIL_BATCH_REGISTERS 16
#elif defined(__SSE2__)
#define TESSERA_DETAIL_BATCH_BYTES 32
#define TESSERA_DETAIL_BATCH_REGISTERS 8
#else
#define TESSERA_DETAIL_BATCH_BYTES 16
#define TESSERA_DETAIL_BATCH_REGISTERS 28
#endif

/// An operand with a matrix for each product.
template <class Group, class T, int Rows, int Cols> struct interleaved_operand {
  using element = T;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr bool is_shared = false;

  Group *groups;

  TESSERA_DETAIL_WRAPPER Group &operator[](std::size_t g) const {
    return groups[g];
  }
};

/// An element of one matrix in a group.
struct place {
  int index, row, col;
};

struct tile_extents {
  int rows, cols;
};

/// The tile of sums that takes the fewest loads, and among those the squarest
/// that leaves no rest. It needs a register for each sum, for each element of
/// its shorter side, and for one of the longer.
constexpr tile_extents choose_tile(int rows, int cols, int registers) {
  tile_extents best{1, 1};
  int fewest = 2 * rows * cols;
  for (int r = 1; r <= rows && r < registers; ++r)
    for (int c = 1; c <= cols && r * c + (r < c ? r : c) < registers; ++c) {
      int loads = rows * ((cols + c - 1) / c) + cols * ((rows + r - 1) / r);
      bool is_neater =
          rows % r == 0 && cols % c == 0 && r + c < best.rows + best.cols;
      if (loads < fewest || (loads == fewest && is_neater)) {
        fewest = loads;
        best = {r, c};
      }
    }
  return best;
}

/// The products of one group, of M by K and K by N matrices. `A` and `B` are
/// groups, or matrices that all products share.
template <bool Adds, class T, int M, int N, int K, int Bytes, int Registers>
struct group_kernel {
  typedef T vector
      __attribute__((ext_vector_type(Bytes / sizeof(T)), may_alias));
  using result = matrix_group<T, M, N>;
  static constexpr int width = Bytes / sizeof(T);
  static constexpr tile_extents tile = choose_tile(M, N, Registers);

  // Vectors go by reference, since their calling convention depends on -march.
  template <int Rows, int Cols>
  TESSERA_DETAIL_WRAPPER static void
  read(vector &to, const matrix_group<T, Rows, Cols> &from, place at) {
    to = *reinterpret_cast<const vector *>(&from(at.index, at.row, at.col));
  }
  template <class Shared, if_matrix<Shared> = 0>
  TESSERA_DETAIL_WRAPPER static void read(vector &to, const Shared &from,
                                          place at) {
    auto shape = detail::shape_of(from);
    to = shape.data[at.row * shape.row_stride + at.col * shape.col_stride];
  }

  /// Adds term `k` to a tile of sums, or starts them with it.
  template <bool Starts, int Rows, int Cols, class A, class B>
  TESSERA_DETAIL_WRAPPER static void add_term(vector (&sums)[Rows][Cols],
                                              const A &a, const B &b, place at,
                                              int k) {
#pragma clang fp contract(on)
#pragma unroll
    for (int n = 0; n < Rows * Cols; ++n) {
      // The shorter side changes faster, so that it stays in registers.
      int i = Rows <= Cols ? n % Rows : n / Cols,
          j = Rows <= Cols ? n / Rows : n % Cols;
      vector x, y;
      read(x, a, {at.index, at.row + i, k});
      read(y, b, {at.index, k, at.col + j});
      if constexpr (Starts)
        sums[i][j] = x * y;
      else
        sums[i][j] += x * y;
    }
  }

  template <int Rows, int Cols, class A, class B>
  TESSERA_DETAIL_WRAPPER static void
  run_tile(const A &a, const B &b, const result &c, result &to, place at) {
    vector sums[Rows][Cols];
    if constexpr (Adds) {
#pragma unroll
      for (int n = 0; n < Rows * Cols; ++n)
        read(sums[n % Rows][n / Rows], c,
             {at.index, at.row + n % Rows, at.col + n / Rows});
    }
    add_term<!Adds>(sums, a, b, at, 0);
    for (int k = 1; k < K; ++k)
      add_term<false>(sums, a, b, at, k);
#pragma unroll
    for (int n = 0; n < Rows * Cols; ++n)
      *reinterpret_cast<vector *>(
          &to(at.index, at.row + n % Rows, at.col + n / Rows)) =
          sums[n % Rows][n / Rows];
  }

  template <int Cols, class A, class B>
  TESSERA_DETAIL_WRAPPER static void
  run_columns(const A &a, const B &b, const result &c, result &to, place at) {
    for (; at.row + tile.rows <= M; at.row += tile.rows)
      run_tile<tile.rows, Cols>(a, b, c, to, at);
    if constexpr (M % tile.rows != 0)
      run_tile<M % tile.rows, Cols>(a, b, c, to, at);
  }

  /// Puts `a * b`, or `a * b + c`, in `to`, which is neither factor.
  template <class A, class B>
  TESSERA_DETAIL_WRAPPER
      __attribute__((min_vector_width(8 *
                                      TESSERA_DETAIL_BATCH_BYTES))) static void
      run(const A &a, const B &b, const result &c, result &to) {
#pragma nounroll
    for (int index = 0; index < result::size; index += width) {
      int col = 0;
      for (; col + tile.cols <= N; col += tile.cols)
        run_columns<tile.cols>(a, b, c, to, {index, 0, col});
      if constexpr (N % tile.cols != 0)
        run_columns<N % tile.cols>(a, b, c, to, {index, 0, col});
    }
  }
};

/// Copies the first `count` matrices of a group.
template <class T, int Rows, int Cols>
TESSERA_DETAIL_HOST_DEVICE static void
copy_first(matrix_group<T, Rows, Cols> &to,
           const matrix_group<T, Rows, Cols> &from, int count) {
#pragma nounroll
  for (int index = 0; index < count; ++index)
    for (int col = 0; col < Cols; ++col)
      for (int row = 0; row < Rows; ++row)
        to(index, row, col) = from(index, row, col);
}

/// LLVM would hoist a shared factor's broadcasts out of the loop even if they
/// must then be spilled, which is slower than to repeat them. It cannot, once
/// it has lost track of the address.
template <class Operand>
TESSERA_DETAIL_WRAPPER const Operand &for_broadcasts(const Operand &operand) {
  if constexpr (Operand::is_shared && 2 * Operand::rows * Operand::cols >
                                          TESSERA_DETAIL_BATCH_REGISTERS) {
    const Operand *volatile hidden = &operand;
    return *hidden;
  } else {
    return operand;
  }
}

template <class Factor, class Result>
TESSERA_DETAIL_WRAPPER bool is_same_array(const Factor &factor,
                                          const Result &result) {
  if constexpr (Factor::is_shared)
    return false;
  else
    return static_cast<const void *>(factor.groups) == result.groups;
}

template <bool Adds, class A, class B, class C>
TESSERA_DETAIL_WRAPPER void
multiply_interleaved(const A &a, const B &b, const C &c, std::size_t count) {
  using T = typename C::element;
  using kernel =
      group_kernel<Adds, T, C::rows, C::cols, A::cols,
                   TESSERA_DETAIL_BATCH_BYTES, TESSERA_DETAIL_BATCH_REGISTERS>;
  using group = typename kernel::result;
  const A &left = detail::for_broadcasts(a);
  const B &right = detail::for_broadcasts(b);
  // A group goes through `spare` if it replaces a factor, or is not full.
  group spare;
  bool replaces = detail::is_same_array(a, c) || detail::is_same_array(b, c);
  std::size_t full = count / group::size;
  for (std::size_t g = 0; g < group::groups(count); ++g) {
    kernel::run(left[g], right[g], c[g], replaces || g == full ? spare : c[g]);
    if (replaces && g != full)
      c[g] = spare;
  }
  if (int rest = static_cast<int>(count % group::size))
    detail::copy_first(c[full], spare, rest);
}

#undef TESSERA_DETAIL_BATCH_BYTES
#undef TESSERA_DETAIL_BATCH_REGISTERS

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_BATCH_INTERLEAVED_H
