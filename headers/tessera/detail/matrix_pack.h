//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Copies the operands of a run-time product into the forms that
/// __builtin_matrix_panels reads, which are the same on every target.
/// docs/ir.md describes its words, steps and panels.
///
/// Here and in the other headers of run-time products, a function that does
/// real work is static. Otherwise the linker could give a file that was
/// compiled for one processor the code of a file that was compiled for another.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_PACK_H
#define TESSERA_DETAIL_MATRIX_PACK_H

#include "matrix_view.h"

#include <new>

#define TESSERA_DETAIL_INLINE __attribute__((always_inline)) static inline

namespace tessera::detail {

inline constexpr std::ptrdiff_t panel_bytes = 64;

/// How elements of `T` fill words and panels.
template <class T> struct words_of {
  using word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  static constexpr std::ptrdiff_t depth = sizeof(word) / sizeof(T),
                                  rows = panel_bytes / sizeof(word);
};

/// An A of the builtin, with the bytes to its next panel and its next step.
template <class T> struct panels {
  const T *data;
  std::ptrdiff_t panel, step;
};

/// A B of the builtin, with the bytes to its next step and its next column.
template <class T> struct columns {
  const T *data;
  std::ptrdiff_t step, column;
};

template <class T> constexpr std::ptrdiff_t bytes_in(std::ptrdiff_t count) {
  return count * static_cast<std::ptrdiff_t>(sizeof(T));
}

template <class T> T *plus_bytes(T *pointer, std::ptrdiff_t bytes) {
  using byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T *>(reinterpret_cast<byte *>(pointer) + bytes);
}

/// Unwritten memory that is aligned to a cache line. Up to `OnStack` bytes of
/// it take no allocation.
template <std::ptrdiff_t OnStack> class scratch {
public:
  scratch() {}
  scratch(const scratch &) = delete;
  scratch &operator=(const scratch &) = delete;
  ~scratch() { release(); }

  /// Memory that lasts until the next call.
  template <class T> T *take(std::ptrdiff_t bytes) {
    if (bytes <= OnStack)
      return reinterpret_cast<T *>(local);
    if (bytes > size) {
      release();
      heap = ::operator new(static_cast<std::size_t>(bytes), line);
      size = bytes;
    }
    return static_cast<T *>(heap);
  }

private:
  static constexpr std::align_val_t line{panel_bytes};

  void release() {
    if (heap)
      ::operator delete(std::exchange(heap, nullptr), line);
  }

  void *heap = nullptr;
  std::ptrdiff_t size = 0;
  alignas(panel_bytes) unsigned char local[OnStack];
};

using room_of_columns = scratch<8 << 10>;

template <class T, int Count>
using vector_of = T __attribute__((ext_vector_type(Count)));

/// The rows of half a panel, which are read 16 bytes at a time and turned.
template <class Word> struct half_panel {
  static constexpr int rows = 32 / sizeof(Word), steps = rows / 2;
  using step = vector_of<Word, rows>;

  /// Rows from the `count`th on repeat the last, and are never multiplied.
  __attribute__((always_inline))
  half_panel(const void *first, std::ptrdiff_t stride, std::ptrdiff_t count) {
    for (int row = 0; row < rows; ++row)
      starts[row] = static_cast<const char *>(first) +
                    detail::lesser<std::ptrdiff_t>(row, count - 1) * stride;
  }

  /// Each half of a vector is a square of its own, so no shuffle crosses from
  /// one half to the other.
  __attribute__((always_inline)) void read(std::ptrdiff_t offset,
                                           step (&to)[steps]) const {
    step v[steps];
#pragma unroll
    for (int row = 0; row < steps; ++row) {
      vector_of<Word, steps> low, high;
      __builtin_memcpy(&low, starts[row] + offset, sizeof low);
      __builtin_memcpy(&high, starts[row + steps] + offset, sizeof high);
      if constexpr (steps == 2)
        v[row] = __builtin_shufflevector(low, high, 0, 1, 2, 3);
      else
        v[row] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
    if constexpr (steps == 2) {
      to[0] = __builtin_shufflevector(v[0], v[1], 0, 4, 2, 6);
      to[1] = __builtin_shufflevector(v[0], v[1], 1, 5, 3, 7);
    } else {
      step a = __builtin_shufflevector(v[0], v[1], 0, 8, 1, 9, 4, 12, 5, 13);
      step b = __builtin_shufflevector(v[2], v[3], 0, 8, 1, 9, 4, 12, 5, 13);
      step c = __builtin_shufflevector(v[0], v[1], 2, 10, 3, 11, 6, 14, 7, 15);
      step d = __builtin_shufflevector(v[2], v[3], 2, 10, 3, 11, 6, 14, 7, 15);
      to[0] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
      to[1] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
      to[2] = __builtin_shufflevector(c, d, 0, 1, 8, 9, 4, 5, 12, 13);
      to[3] = __builtin_shufflevector(c, d, 2, 3, 10, 11, 6, 7, 14, 15);
    }
  }

  const char *starts[rows];
};

/// Writes `steps` words of each of `count` rows, which start `stride` bytes
/// apart, to steps that are `pitch` bytes apart. It fills whole halves of a
/// panel.
template <class Word>
[[gnu::noinline]] static void
turn_words(void *to, std::ptrdiff_t pitch, const void *from,
           std::ptrdiff_t stride, std::ptrdiff_t count, std::ptrdiff_t steps) {
  using half = half_panel<Word>;
  for (std::ptrdiff_t row = 0; row < count; row += half::rows) {
    half rows(static_cast<const char *>(from) + row * stride, stride,
              count - row);
    char *out = static_cast<char *>(to) + bytes_in<Word>(row);
    if (steps < half::steps) {
#pragma nounroll
      for (std::ptrdiff_t step = 0; step < steps; ++step)
        for (int i = 0; i < half::rows; ++i)
          __builtin_memcpy(out + step * pitch + bytes_in<Word>(i),
                           rows.starts[i] + bytes_in<Word>(step), sizeof(Word));
      continue;
    }
#pragma nounroll
    for (std::ptrdiff_t next = 0; next < steps; next += half::steps) {
      // The last square reaches back into the one before.
      const std::ptrdiff_t step = detail::lesser(next, steps - half::steps);
      typename half::step turned[half::steps];
      rows.read(bytes_in<Word>(step), turned);
#pragma unroll
      for (int i = 0; i < half::steps; ++i)
        __builtin_memcpy(out + (step + i) * pitch, &turned[i], sizeof *turned);
    }
  }
}

/// Writes one whole step of a panel, from columns that are `stride` apart.
template <class T>
TESSERA_DETAIL_INLINE void interleave(T *to, const T *from,
                                      std::ptrdiff_t stride) {
  if constexpr (sizeof(T) >= 4) {
    __builtin_memcpy(to, from, panel_bytes);
  } else {
    using bits =
        std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
    constexpr unsigned depth = words_of<T>::depth;
    constexpr bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    vector_of<std::uint32_t, 16> words = 0;
#pragma unroll
    for (unsigned term = 0; term < depth; ++term) {
      vector_of<bits, 16> column;
      __builtin_memcpy(&column, from + term * stride, sizeof column);
      words |= __builtin_convertvector(column, decltype(words))
               << (is_little ? term : depth - 1 - term) * (32 / depth);
    }
    __builtin_memcpy(to, &words, sizeof words);
  }
}

/// Writes `a` as panels that are `pitch` bytes apart. Zeros fill the last step.
/// The rows beyond the matrix get any values, or none.
template <class T>
[[gnu::noinline]] static void pack_panels(T *to, std::ptrdiff_t pitch,
                                          matrix_view<const T> a) {
  using words = words_of<T>;
  constexpr std::ptrdiff_t depth = words::depth, height = words::rows;
  const std::ptrdiff_t whole = a.cols / depth;
  const bool is_down = a.row_stride == 1, is_across = a.col_stride == 1;

  // Steps are outermost, so that each column is read in one long run.
  const std::ptrdiff_t done = is_down ? a.rows / height * height : 0;
  for (std::ptrdiff_t step = 0; step < whole && done; ++step) {
    T *out = detail::plus_bytes(to, step * panel_bytes);
#pragma nounroll
    for (std::ptrdiff_t row = 0; row < done;
         row += height, out = detail::plus_bytes(out, pitch))
      detail::interleave(out, &a(row, step * depth), a.col_stride);
  }

  for (std::ptrdiff_t row = 0; row < a.rows; row += height) {
    T *out = detail::plus_bytes(to, row / height * pitch);
    const std::ptrdiff_t count = detail::lesser(height, a.rows - row);
    std::ptrdiff_t step = 0;
    if (row < done) {
      step = whole;
    } else if (is_down && depth == 1) {
#pragma nounroll
      for (; step < whole; ++step)
        __builtin_memcpy(out + step * height, &a(row, step),
                         static_cast<std::size_t>(count) * sizeof(T));
    } else if (is_across) {
      detail::turn_words<typename words::word>(out, panel_bytes, &a(row, 0),
                                               bytes_in<T>(a.row_stride), count,
                                               whole);
      step = whole;
    }
    for (std::ptrdiff_t k = step * depth; k < pieces(a.cols, depth) * depth;
         ++k)
#pragma clang loop vectorize(disable) unroll(disable)
      for (std::ptrdiff_t i = 0; i < count; ++i)
        out[(k / depth * height + i) * depth + k % depth] =
            k < a.cols ? a(row + i, k) : T();
  }
}

/// A copy of `b` in `room`, in a form that the builtin reads.
template <class T, std::ptrdiff_t Depth>
[[gnu::noinline]] static columns<T> copy_columns(matrix_view<const T> b,
                                                 room_of_columns &room) {
  // An odd number of cache lines puts neighbouring columns in different sets.
  const std::ptrdiff_t pitch =
      (pieces(bytes_in<T>(b.rows + Depth - 1), panel_bytes) | 1) * panel_bytes;
  T *to = room.take<T>(pitch * b.cols);
  using words = words_of<T>;
  if (Depth != 1 && detail::runs_down(b)) {
#pragma nounroll
    for (std::ptrdiff_t j = 0; j < b.cols; ++j)
      __builtin_memcpy(detail::plus_bytes(to, j * pitch), &b(0, j),
                       static_cast<std::size_t>(b.rows) * sizeof(T));
  } else if (words::depth == 1 && b.col_stride == 1) {
    detail::turn_words<typename words::word>(
        to, pitch, b.data, bytes_in<T>(b.row_stride), b.rows, b.cols);
  } else {
    // A panel of the transpose has the right words, in the other order.
    constexpr std::ptrdiff_t steps = 64, terms = steps * words::depth;
    alignas(panel_bytes) T panel[terms * words::rows];
    for (std::ptrdiff_t j = 0; j < b.cols; j += words::rows)
      for (std::ptrdiff_t k = 0; k < b.rows; k += terms) {
        auto part = b.block(k, j, detail::lesser(terms, b.rows - k),
                            detail::lesser(words::rows, b.cols - j));
        detail::pack_panels(panel, 0, part.transposed());
        detail::turn_words<typename words::word>(
            detail::plus_bytes(to + k, j * pitch), pitch, panel, panel_bytes,
            pieces(part.rows, words::depth), part.cols);
      }
  }
  for (std::ptrdiff_t j = 0; j < b.cols; ++j)
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::ptrdiff_t k = b.rows; k % Depth; ++k)
      detail::plus_bytes(to, j * pitch)[k] = T();
  return {to, bytes_in<T>(Depth), pitch};
}

/// `b` itself, if the builtin can read it and `is_slow` does not hold.
template <class T, std::ptrdiff_t Depth>
TESSERA_DETAIL_INLINE columns<T>
to_columns(matrix_view<const T> b, bool is_slow, room_of_columns &room) {
  if (detail::runs_down(b) ? b.rows % Depth != 0 : Depth != 1 || is_slow)
    return detail::copy_columns<T, Depth>(b, room);
  return {b.data, bytes_in<T>(Depth == 1 ? b.row_stride : Depth),
          bytes_in<T>(b.col_stride)};
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_PACK_H
