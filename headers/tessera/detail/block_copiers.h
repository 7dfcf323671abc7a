//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How threads share the copy of a tile, or of its scales.
///
/// Without TMA, threads copy chunks of 16 bytes. Consecutive threads fill
/// consecutive chunks of shared memory, as AMD's loads into LDS require, and so
/// the swizzle decides which chunk of the source each reads.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_COPIERS_H
#define TESSERA_DETAIL_BLOCK_COPIERS_H

#include "block_tiles.h"

namespace tessera::block::detail {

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
  static constexpr unsigned size = sizeof(bits), width = Cols / per_unit<T>,
                            chunks = shape::bytes / 16;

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
    return left < from.cols && from.cols - left >= width;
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

/// Gathers scales, in words of four blocks, into the order of `Scales`.
template <class Scales> struct scale_copier {
  static constexpr unsigned words = sizeof(Scales) / 4, chunks = words / 4,
                            bands = (Scales::rows + 127) / 128;

  errand &e;
  char *to;
  const tensor_fields &from;
  unsigned top, left, batch;

  struct source {
    const char *address;
    /// How many scales exist from there on.
    unsigned count;
  };

  TESSERA_DETAIL_DEVICE source locate(unsigned word) const {
    unsigned own = word / 128 % bands * 128 + word % 4 * 32 + word / 4 % 32;
    unsigned row = top + own, col = left + word / 128 / bands * 4;
    bool exists = own < Scales::rows && row < from.rows &&
                  batch < from.batches && col < from.cols;
    return {from.data +
                (batch * from.batch_bytes + size_t(row) * from.stride + col),
            exists ? from.cols - col : 0};
  }

  /// Whether each word is aligned, and either exists whole or not at all.
  TESSERA_DETAIL_DEVICE bool is_in_words() const {
    return (reinterpret_cast<size_t>(from.data) | from.stride |
            from.batch_bytes | from.cols) %
               4 ==
           0;
  }

  /// The path for any alignment. A thread has whole chunks, from `first +
  /// thread` on.
  TESSERA_DETAIL_DEVICE void copy_bytes(int first) const {
#pragma nounroll
    for (first += int(e.thread); first < int(chunks); first += int(e.threads)) {
#pragma nounroll
      for (unsigned i = 0; first >= 0 && i < 16; ++i) {
        source s = locate(4 * unsigned(first) + i / 4);
        to[16 * unsigned(first) + i] = i % 4 < s.count ? s.address[i % 4] : 0;
      }
    }
  }

  TESSERA_DETAIL_DEVICE void pass_through_registers() const {
    auto offset = unsigned(to - static_cast<const char *>(e.stage)) / 16;
    int start = -int(offset % e.threads);
    if (e.what == errand::mend) {
      if (__builtin_expect(!is_in_words(), false))
        copy_bytes(start);
      return;
    }
#pragma unroll
    for (unsigned i = 0; i <= (chunks + 127) / 128; ++i) {
      int first = start + int(i * e.threads);
      if (first >= int(chunks) || unsigned(first) + e.thread >= chunks)
        continue;
#pragma unroll
      for (unsigned j = 0; j < 4; ++j) {
        source s = locate(4 * (unsigned(first) + e.thread) + j);
        e.registers[offset / e.threads + i][j][0] =
            __builtin_block_fetch_word<unsigned>(
                s.address, int((s.count != 0) & is_in_words() & e.is_needed));
      }
    }
  }

  TESSERA_DETAIL_DEVICE void start() const {
    if (!__builtin_expect(is_in_words(), true)) {
      copy_bytes(0);
      if constexpr (target<Scales>::feed == by_boxes)
        __builtin_block_fence_shared();
      return;
    }
#pragma unroll
    for (unsigned i = 0; i < words / 128; ++i) {
      unsigned first = i * e.threads;
      if (first + e.thread >= words)
        continue;
      source s = locate(first + e.thread);
      __builtin_block_copy_word(
          to + 4 * (first + e.wave * unsigned(target<Scales>::wave_size)),
          s.address, int(s.count != 0));
    }
    e.started += words / e.threads;
    if constexpr (target<Scales>::feed == by_boxes)
      __builtin_block_track(e.barrier);
  }

  TESSERA_DETAIL_DEVICE void run() const {
    if constexpr (target<Scales>::feed == by_registers)
      pass_through_registers();
    else if (e.what == errand::start)
      start();
  }
};

} // namespace tessera::block::detail

#endif // TESSERA_DETAIL_BLOCK_COPIERS_H
