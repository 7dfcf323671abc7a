//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The copies that a kernel's `load` asks for.
///
/// Without TMA, threads copy chunks of 16 bytes. Consecutive threads fill
/// consecutive chunks of shared memory, as AMD's loads into LDS require, and so
/// the swizzle decides which chunk of the source each reads.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_LOADER_H
#define TESSERA_DETAIL_BLOCK_LOADER_H

#include "block_tiles.h"

namespace tessera::block {
namespace detail {

typedef unsigned chunk __attribute__((matrix_type(4, 1), aligned(16)));
typedef chunk aliasing_chunk __attribute__((may_alias));

/// A copy of a whole tile, as two blocks of a cluster compare it.
struct box {
  const void *to, *map;
  int row, col, batch;

  TESSERA_DETAIL_DEVICE bool operator==(const box &b) const {
    return to == b.to && map == b.map && row == b.row && col == b.col &&
           batch == b.batch;
  }
};

/// What one run of `load` is for. Once it is inlined, most of this is constant.
struct errand {
  enum purpose {
    /// Starts the copies.
    start,
    /// Only notes them, in `boxes`.
    note,
    /// Loads the chunks that are whole and aligned into `registers`.
    fetch,
    /// After those have been stored, copies the tiles that have other chunks.
    mend
  } what;
  /// The threads that share the copies, and this one's number and wave.
  unsigned threads, thread, wave;

  const void *stage = nullptr;
  chunk *registers = nullptr;
  /// Whether there is a step to fetch. If not, zeros will do.
  bool is_needed = true;

  /// How many asynchronous copies this wave is sure to have started.
  unsigned started = 0;

  /// The mbarrier that the copies signal.
  void *barrier = nullptr;
  /// The first copies of the other block of a cluster, and whose turn it is to
  /// load for both.
  static constexpr unsigned most_boxes = 4;
  box *boxes = nullptr;
  unsigned boxes_seen = 0, turn = 0;
};

/// A row of a tensor, as a lane's part and a part that the whole wave shares.
struct source_row {
  unsigned own, more;
};

template <class T, int Rows, int Cols, class RowOf> struct copier {
  using shape = tile_shape<T, Rows, Cols>;
  using bits = std::conditional_t<
      sizeof(stored_t<T>) == 1, unsigned char,
      std::conditional_t<sizeof(stored_t<T>) == 2, unsigned short, unsigned>>;
  static constexpr unsigned size = sizeof(bits), chunks = shape::bytes / 16;

  errand &e;
  char *to;
  const tensor_fields &from;
  /// The first column, and the batch.
  unsigned left, batch;
  RowOf row_of;

  struct source {
    const char *address;
    bool exists;
    /// If it does, the elements from there to the row's end.
    unsigned count;
  };

  /// Where chunk `first + thread` of the tile comes from. With a constant
  /// `first`, all of a thread's chunks can share one offset.
  TESSERA_DETAIL_DEVICE source locate(int first, bool is_constant) const {
    unsigned pass = 16 * e.threads, fixed = 16 * unsigned(first);
    unsigned own = 16 * e.thread, panel = fixed / shape::panel, more = 0;
    if (is_constant && first >= 0 && shape::panel % pass == 0 &&
        fixed % pass == 0) {
      own = shape::swizzle(fixed % shape::panel + own) % pass;
      more = fixed % shape::panel / shape::line;
    } else {
      panel = (fixed + own) / shape::panel;
      own = shape::swizzle((fixed + own) % shape::panel);
    }
    source_row row = row_of(own / shape::line, more);
    unsigned col = own % shape::line / size,
             across = left + panel * (shape::line / size);
    size_t row_bytes = size_t(from.stride) * size;
    bool exists = row.own + row.more < from.rows && batch < from.batches &&
                  across + col < from.cols;
    return {from.data + (row.own * row_bytes + col * size) +
                (batch * from.batch_bytes + row.more * row_bytes +
                 size_t(across) * size),
            exists, from.cols - across - col};
  }

  TESSERA_DETAIL_DEVICE bool has_all_columns() const {
    return left < from.cols && from.cols - left >= Cols;
  }
  /// Whether each chunk is aligned, and either exists whole or not at all.
  TESSERA_DETAIL_DEVICE bool is_chunked() const {
    return from.is_aligned && (from.cols * size % 16 == 0 || has_all_columns());
  }

  TESSERA_DETAIL_DEVICE bool is_full_pass(int first) const {
    return first >= 0 && unsigned(first) + e.threads <= chunks;
  }
  TESSERA_DETAIL_DEVICE bool owns(int first) const {
    return is_full_pass(first) || unsigned(first) + e.thread < chunks;
  }

  TESSERA_DETAIL_DEVICE void start_pass(int first, bool is_constant,
                                        bool is_inside) const {
    if (!owns(first))
      return;
    source s = locate(first, is_constant);
    __builtin_block_copy(
        to + 16 * (unsigned(first) + e.wave * unsigned(target<T>::wave_size)),
        s.address, int(is_inside || s.exists));
  }

  /// The path for any alignment. Its loads are done when it returns.
  TESSERA_DETAIL_DEVICE void copy_elements(int first) const {
#pragma nounroll
    for (; first < int(chunks); first += int(e.threads)) {
      if (!owns(first))
        continue;
      source s = locate(first, false);
      bits elements[16 / size] = {};
#pragma unroll
      for (unsigned i = 0; i < 16 / size; ++i)
        if (s.exists && i < s.count)
          __builtin_memcpy(&elements[i],
                           __builtin_assume_aligned(s.address + i * size, size),
                           size);
      __builtin_memcpy(
          __builtin_assume_aligned(to + 16 * (unsigned(first) + e.thread), 16),
          elements, 16);
    }
  }

  /// Thread t holds chunks t, t + threads and so on of the whole stage.
  TESSERA_DETAIL_DEVICE void pass_through_registers() const {
    auto offset = unsigned(to - static_cast<const char *>(e.stage)) / 16;
    int start = -int(offset % e.threads);
    if (e.what == errand::mend) {
      if (__builtin_expect(!is_chunked(), false))
        copy_elements(start);
      return;
    }
#pragma unroll
    for (unsigned i = 0; i <= (chunks + 127) / 128; ++i) {
      int first = start + int(i * e.threads);
      if (first >= int(chunks) || !owns(first))
        continue;
      source s = locate(first, true);
      e.registers[offset / e.threads + i] = __builtin_block_fetch<chunk>(
          s.address, int(s.exists & is_chunked() & e.is_needed));
    }
  }

  /// The passes of a usual copy are unrolled. `is_inside` says that all of its
  /// elements exist.
  TESSERA_DETAIL_DEVICE void start(bool is_usual, bool is_inside) const {
    if (__builtin_expect(is_usual && is_chunked(), true)) {
#pragma unroll
      for (unsigned i = 0; i < (chunks + 127) / 128; ++i)
        if (i * e.threads < chunks)
          start_pass(int(i * e.threads), true, is_inside);
    } else if (is_chunked()) {
#pragma nounroll
      for (unsigned first = 0; first < chunks; first += e.threads)
        start_pass(int(first), false, false);
    } else {
      copy_elements(0);
      if constexpr (target<T>::feed == by_boxes)
        __builtin_block_fence_shared();
      return;
    }
    e.started += chunks / e.threads;
    if constexpr (target<T>::feed == by_boxes)
      __builtin_block_track(e.barrier);
  }
};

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
                      int(unsigned(col) * Cols), batch},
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
            unsigned(col) * Cols,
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
