//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Staging of tiles in shared memory, for <tessera/wmma.h>.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_WMMA_STAGING_H
#define TESSERA_DETAIL_WMMA_STAGING_H

#include "wmma_fragment.h"

namespace tessera::wmma {

/// A row-major tile for `__shared__` memory. Its rows are an odd multiple of 16
/// bytes apart, so any eight in a row start in different banks, and fragments
/// load from it without bank conflicts.
template <class T, int Rows, int Cols> struct shared_tile {
  static_assert(!detail::is_unpacked<T>,
                "a shared_tile holds 4-bit elements as packed<T>");
  static_assert(Rows > 0 && Cols > 0 && 16 % sizeof(T) == 0 &&
                    Cols * sizeof(T) % (16 * detail::per_unit<T>) == 0,
                "a shared_tile's row must be a multiple of 16 bytes");

  /// The `ld` to pass to load_matrix_sync and store_matrix_sync.
  static constexpr unsigned stride =
      (Cols * sizeof(T) | 16 * detail::per_unit<T>) / sizeof(T);

  alignas(32) T data[Rows * stride / detail::per_unit<T>];

  TESSERA_DETAIL_WRAPPER T *at(int row, int col) {
    return data + row * int(stride / detail::per_unit<T>) +
           col / detail::per_unit<T>;
  }
  TESSERA_DETAIL_WRAPPER const T *at(int row, int col) const {
    return data + row * int(stride / detail::per_unit<T>) +
           col / detail::per_unit<T>;
  }
};

namespace detail {

using size_t = decltype(sizeof 0);

// The simulator checks that a copy has all its threads, and is waited for even
// where it happens at once.
#if defined(__TESSERA_SIM__) && (defined(__NVPTX__) || defined(__AMDGCN__))
TESSERA_DETAIL_HOST_DEVICE void
note_copy(const void *to, const void *from, unsigned ld, int rows, int cols,
          int threads, unsigned thread,
          unsigned chunks) __asm__("__tessera_sim_rule.copy_async");
TESSERA_DETAIL_HOST_DEVICE void
note_chunk(const void *to,
           const void *from) __asm__("__tessera_sim_rule.copied");
#else
template <class... T> TESSERA_DETAIL_WRAPPER void note_copy(T...) {}
template <class... T> TESSERA_DETAIL_WRAPPER void note_chunk(T...) {}
#endif

/// Calls `copy(row, more_rows, col)` for each 16-byte chunk of a tile that
/// falls to `thread`. Neighbouring threads take neighbouring chunks.
template <int Threads, class T, int Rows, int Cols, class Copy>
TESSERA_DETAIL_WRAPPER void for_each_chunk(const shared_tile<T, Rows, Cols> &,
                                           unsigned thread, Copy copy) {
  static_assert(Threads > 0, "a copy needs at least one thread");
  constexpr unsigned width = 16 * per_unit<T> / sizeof(T),
                     across = Cols / width, chunks = Rows * across;
  __builtin_assume(thread < Threads);
#pragma unroll 16
  for (unsigned first = 0; first < chunks; first += Threads) {
    if (chunks % Threads != 0 && first + thread >= chunks)
      break;
    // Where it is possible, keep the thread's part apart from the constant one.
    if constexpr (Threads % across == 0)
      copy(thread / across, first / across, thread % across * width);
    else
      copy((first + thread) / across, 0U, (first + thread) % across * width);
  }
}

/// \p count elements of `T`, in elements of an array. A half would be lost.
template <class T, class Count>
TESSERA_DETAIL_WRAPPER Count in_units(Count count) {
  if (count % per_unit<T>)
    __builtin_trap();
  return count / per_unit<T>;
}

/// `ld` counts the elements of the array.
template <int Threads, class T, int Rows, int Cols>
TESSERA_DETAIL_WRAPPER void copy_chunks(shared_tile<T, Rows, Cols> &to,
                                        const T *from, unsigned ld,
                                        unsigned thread) {
  for_each_chunk<Threads>(
      to, thread,
      [&](unsigned row, unsigned more_rows,
          unsigned col) __attribute__((always_inline)) {
        __builtin_wmma_copy_async(
            to.at(int(row), int(col)) + more_rows * (to.stride / per_unit<T>),
            from +
                (size_t(row) * ld + col / per_unit<T>)+size_t(more_rows) * ld);
      });
}

} // namespace detail

/// Starts to copy the row-major tile at `from`, in global memory, to `to`, in
/// shared memory. `Threads` threads share the work, and each passes its number.
/// `from` and `ld * sizeof(T)` must be multiples of 16.
template <int Threads, class T, int Rows, int Cols>
TESSERA_DETAIL_ACCESS("0 1")
void copy_async(shared_tile<T, Rows, Cols> &to, const T *from, unsigned ld,
                unsigned thread) TESSERA_DETAIL_WHOLE_BYTES {
  detail::note_copy(&to, from, ld, Rows, Cols, Threads, thread,
                    Rows * Cols * sizeof(T) / detail::per_unit<T> / 16);
  detail::copy_chunks<Threads>(to, from, detail::in_units<T>(ld), thread);
}

/// As above, with zeros outside `e`, from any pointer and stride.
template <int Threads, class T, int Rows, int Cols>
TESSERA_DETAIL_ACCESS("0 1")
void copy_async(shared_tile<T, Rows, Cols> &to, const T *from, unsigned ld,
                unsigned thread, extent e) TESSERA_DETAIL_WHOLE_BYTES
    TESSERA_DETAIL_REFUSE(
        e.cols > 0 && e.cols < Cols && e.cols % detail::per_unit<T> != 0,
        "this extent splits a byte of 4-bit elements; pad the matrix") {
  constexpr int per_unit = detail::per_unit<T>;
  detail::note_copy(&to, from, ld, e.rows, e.cols, Threads, thread,
                    Rows * Cols * sizeof(T) / per_unit / 16);
  ld = detail::in_units<T>(ld);
  auto address = static_cast<unsigned>(reinterpret_cast<detail::size_t>(from));
  bool is_aligned = (address | ld * unsigned(sizeof(T))) % 16 == 0;
  if (__builtin_expect(is_aligned && e.rows >= Rows && e.cols >= Cols, true))
    return detail::copy_chunks<Threads>(to, from, ld, thread);

  if constexpr (per_unit != 1)
    e.cols = detail::in_units<T>(e.cols < 0      ? 0
                                 : e.cols < Cols ? e.cols
                                                 : Cols);
  constexpr unsigned width = 16 / sizeof(T), across = Cols / per_unit / width;
#pragma nounroll
  for (unsigned chunk = thread; chunk < Rows * across; chunk += Threads) {
    int row = chunk / across, col = chunk % across * width;
    int inside = row < e.rows && col < e.cols ? e.cols - col : 0;
    T *target = to.at(row, col * per_unit);
    // A row outside is never read. Not following it also keeps the compiler
    // from carrying this rare path's pointers round the caller's loop.
    const T *source =
        from + (detail::size_t(inside ? row : 0) * ld + unsigned(col));
    if (is_aligned && inside >= int(width)) {
      __builtin_wmma_copy_async(target, source);
      continue;
    }
#pragma nounroll
    for (int i = 0; i < int(width); ++i)
      target[i] = i < inside ? source[i] : T();
    detail::note_chunk(target, nullptr);
  }
}

/// Closes a group: the copies that this thread has started since the last one.
/// It is a template so that only a use is checked against the target.
template <int = 0> TESSERA_DETAIL_WRAPPER void copy_commit() {
  __builtin_wmma_copy_commit();
}

/// Waits for all of this thread's groups but the newest `Pending`. The other
/// threads' parts of a tile can be read after a barrier that follows this.
template <int Pending = 0> TESSERA_DETAIL_WRAPPER void copy_wait() {
  __builtin_wmma_copy_wait(Pending);
}

} // namespace tessera::wmma

#endif // TESSERA_DETAIL_WMMA_STAGING_H
