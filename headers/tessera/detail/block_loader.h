//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The copies that a kernel's `load` asks for.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_LOADER_H
#define TESSERA_DETAIL_BLOCK_LOADER_H

#include "block_copiers.h"

namespace tessera::block {
namespace detail {

inline constexpr char
    is_other_type[] =
        "a tile and its tensor must have one element type; a tile "
        "of tf32 takes a tensor of float",
    is_other_tile[] = "a {}x{} tile does not match a tensor of {}x{} tiles",
    is_no_index[] =
        "the index of 'copy_rows' must be a function from an int to "
        "an integer";

} // namespace detail

/// Starts a kernel's copies. All threads that run `load` make the same calls.
class TESSERA_DETAIL_MARK("loader") loader {
public:
  /// Copies the tile of `from` that is `row` tiles down and `col` across.
  template <class T, int Rows, int Cols, class U, int M, int N>
  TESSERA_DETAIL_DEVICE void copy(tile<T, Rows, Cols> &to,
                                  const tensor<U, M, N> &from, int row, int col,
                                  int batch = 0) const {
    if constexpr (fits<T, Rows, Cols, U, M, N>) {
      const detail::tensor_fields &f = detail::access::fields(from);
      unsigned top = unsigned(row) * Rows;
      if constexpr (detail::target<T>::feed == detail::by_boxes)
        if (copy_box(to,
                     {&to, f.address_of_map(), int(top),
                      int(unsigned(col) * (Cols / detail::per_unit<T>)), batch},
                     std::is_const_v<U> && f.has_map))
          return;
      auto chunks = share_out(to, f, col, batch,
                              [top](unsigned own, unsigned more)
                                  __attribute__((always_inline)) {
                                    return detail::source_row{own, top + more};
                                  });
      if constexpr (detail::target<T>::feed == detail::by_registers)
        chunks.pass_through_registers();
      else
        chunks.start((detail::target<T>::feed != detail::by_boxes) &
                         (top < f.rows) & (f.rows - top >= Rows) &
                         chunks.has_all_columns() &
                         (unsigned(batch) < f.batches),
                     true);
    }
  }

  /// Likewise for scales, whose tensor has a row for each row of A or column of
  /// B.
  template <class T, int Rows, int Blocks, class U, int M, int N>
  TESSERA_DETAIL_DEVICE void copy(scales<T, Rows, Blocks> &to,
                                  const tensor<U, M, N> &from, int row, int col,
                                  int batch = 0) const {
    if constexpr (fits<T, Rows, Blocks, U, M, N>)
      detail::scale_copier<scales<T, Rows, Blocks>>{
          *e,
          reinterpret_cast<char *>(&to),
          detail::access::fields(from),
          unsigned(row) * Rows,
          unsigned(col) * Blocks,
          unsigned(batch)}
          .run();
  }

  /// Fills each row `r` of `to` from the row `index(r)` of `from`, `col` tiles
  /// across. A row that `from` lacks, such as -1, gives zeros.
  template <class T, int Rows, int Cols, class U, int M, int N, class Index>
  TESSERA_DETAIL_DEVICE void copy_rows(tile<T, Rows, Cols> &to,
                                       const tensor<U, M, N> &from, Index index,
                                       int col, int batch = 0) const {
    if constexpr (fits<T, Rows, Cols, U, Rows, N> &&
                  detail::require<is_index<Index>(0), detail::is_no_index>) {
      auto chunks = share_out(
          to, detail::access::fields(from), col, batch,
          [&](unsigned own, unsigned more) __attribute__((always_inline)) {
            auto row = index(int(own + more));
            if constexpr (sizeof row > sizeof(int))
              row = row == static_cast<decltype(row)>(int(row)) ? row
                                                                : 0x7fffffff;
            return detail::source_row{unsigned(row), 0};
          });
      if constexpr (detail::target<T>::feed == detail::by_registers)
        chunks.pass_through_registers();
      else if (e->what == detail::errand::start)
        chunks.start(true, false);
    }
  }

private:
  friend detail::access;
  TESSERA_DETAIL_DEVICE explicit loader(detail::errand *purpose) : e(purpose) {}

  template <class T, int Rows, int Cols, class U, int M, int N>
  static constexpr bool fits =
      detail::require<__is_same(const detail::scalar_t<T>,
                                const detail::scalar_t<U>),
                      detail::is_other_type> &&
      detail::require<Rows == M && Cols == N, detail::is_other_tile, Rows, Cols,
                      M, N>;

  template <class F, class Row = decltype(std::declval<F &>()(0))>
  TESSERA_DETAIL_DEVICE static constexpr bool is_index(int) {
    return std::is_integral_v<std::decay_t<Row>>;
  }
  template <class> TESSERA_DETAIL_DEVICE static constexpr bool is_index(long) {
    return false;
  }

  template <class T, int Rows, int Cols, class RowOf>
  TESSERA_DETAIL_DEVICE detail::copier<T, Rows, Cols, RowOf>
  share_out(tile<T, Rows, Cols> &to, const detail::tensor_fields &from, int col,
            int batch, RowOf row_of) const {
    return {*e,
            reinterpret_cast<char *>(&to),
            from,
            unsigned(col) * (Cols / detail::per_unit<T>),
            unsigned(batch),
            row_of};
  }

  /// \returns whether that leaves the threads nothing to copy.
  template <class T, int Rows, int Cols>
  TESSERA_DETAIL_DEVICE bool copy_box(tile<T, Rows, Cols> &to, detail::box b,
                                      bool has_map) const {
    using shape = detail::tile_shape<T, Rows, Cols>;
    unsigned number = e->boxes_seen++;
    bool is_compared = e->boxes && number < e->most_boxes;
    if (e->what == detail::errand::note) {
      if (is_compared)
        e->boxes[number] = b;
      return true;
    }
    if (!__builtin_expect(has_map, true))
      return false;
    if (e->wave || !__builtin_block_elect<int>())
      return true;

    __builtin_block_expect(e->barrier, shape::bytes);
    bool is_common = is_compared && e->boxes[number] == b;
#pragma unroll
    for (unsigned i = 0; i < shape::bytes / shape::panel; ++i) {
      char *panel = reinterpret_cast<char *>(&to) + i * shape::panel;
      int col = b.col + int(i * (shape::line / sizeof(detail::stored_t<T>)));
      if (!is_common)
        __builtin_block_load_box(panel, e->barrier, b.map, b.row, col, b.batch);
      else if constexpr (detail::target<T>::multicasts)
        if ((number + i + e->turn) % 2)
          __builtin_block_multicast_box(panel, e->barrier, b.map, b.row, col,
                                        b.batch);
    }
    return true;
  }

  detail::errand *e;
};

} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_LOADER_H
