//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The matrices of <tessera/block.h>: tiles in shared memory, and the tensors
/// in global memory that are cut into them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_TILES_H
#define TESSERA_DETAIL_BLOCK_TILES_H

#include "block_target.h"
#include <type_traits>

namespace tessera::block {

using wmma::precision::tf32;

namespace detail {

/// A tile is stored as panels side by side. This is the width of one.
TESSERA_DETAIL_WRAPPER constexpr unsigned line_bytes(unsigned row_bytes) {
  return row_bytes % 128 == 0 ? 128 : row_bytes % 64 == 0 ? 64 : 32;
}

template <class T> using stored_t = typename wmma::detail::storage<T>::type;

template <class T, int Rows, int Cols, bool IsTransposed = false>
using tile_tag =
    tile_kind<scalar_t<T>, Rows, Cols, __is_same(T, tf32), IsTransposed>;

/// The element of column `col`, which lies in `unit`.
template <class T> TESSERA_DETAIL_DEVICE T &element_at(T *unit, int) {
  return *unit;
}
template <class T>
TESSERA_DETAIL_DEVICE const T element_at(const packed<T> *unit, int col) {
  return (*unit)[col & 1];
}

template <class T, int Rows, int Cols> struct tile_shape {
  static constexpr unsigned checked = sizeof(tile_tag<T, Rows, Cols>),
                            row_bytes = greater(Cols / per_unit<T>, 1) *
                                        sizeof(stored_t<T>),
                            line = line_bytes(row_bytes),
                            panel = greater(Rows, 1) * line,
                            bytes = greater(Rows, 1) * row_bytes * checked;

  /// Where a byte of a panel lies, and also which byte lies at an offset.
  TESSERA_DETAIL_DEVICE static unsigned swizzle(unsigned offset) {
    return __builtin_block_swizzle<unsigned>(tile_tag<T, Rows, Cols>(), offset);
  }
};

inline constexpr char are_bad_scales[] =
    "there are no such {}x{} scales; use e8m0 or e4m3, up to 256 rows, and a "
    "multiple of 4 blocks";

} // namespace detail

/// A matrix in a stage. Only a loader's copies write it.
template <class T, int Rows, int Cols>
class TESSERA_DETAIL_MARK("memory") tile {
  using shape = detail::tile_shape<T, Rows, Cols>;

public:
  static constexpr int rows = Rows, cols = Cols;

  /// A tile exists only in the shared memory that Tessera gives it.
  tile() = delete;
  tile(const tile &) = delete;
  tile &operator=(const tile &) = delete;

  TESSERA_DETAIL_DEVICE detail::stored_t<T> operator()(int row, int col) const {
    unsigned byte = unsigned(col) / detail::per_unit<T> *
                    unsigned(sizeof(detail::stored_t<T>));
    return detail::element_at(
        reinterpret_cast<const storage_t<detail::stored_t<T>> *>(
            bytes + byte / shape::line * shape::panel +
            __builtin_block_locate<unsigned>(detail::tile_tag<T, Rows, Cols>(),
                                             unsigned(row) * shape::line +
                                                 byte % shape::line)),
        col);
  }

private:
  alignas(8 * shape::line) char bytes[shape::bytes];
};

/// The scales of a tile in a stage: for each of its `Rows` rows of A, or
/// columns of B, one for each of `Blocks` blocks along K.
template <class T, int Rows, int Blocks>
class TESSERA_DETAIL_MARK("memory") scales
    : detail::requirement<(__is_same(detail::scalar_t<T>, e8m0) ||
                           __is_same(detail::scalar_t<T>, e4m3)) &&
                              (Rows > 0 && Rows <= 256 && Blocks > 0 &&
                               Blocks % 4 == 0),
                          detail::are_bad_scales, Rows, Blocks> {
public:
  static constexpr int rows = Rows, cols = Blocks;

  scales() = delete;
  scales(const scales &) = delete;
  scales &operator=(const scales &) = delete;

private:
  /// As tcgen05 reads them: 512 bytes hold 4 blocks of 128 rows.
  alignas(
      128) char bytes[detail::greater((Rows + 127) / 128 * (Blocks / 4), 1) *
                      512];
};

/// A tile, to be read by a product with its rows and columns exchanged.
template <class T, int Rows, int Cols> struct transposed_tile {
  const tile<T, Rows, Cols> &original;
};

template <class T, int Rows, int Cols>
TESSERA_DETAIL_DEVICE transposed_tile<T, Rows, Cols>
transposed(const tile<T, Rows, Cols> &original) {
  return {original};
}

/// Row-major matrices in global memory. The strides count elements.
template <class T> struct matrix_view {
  T *data;
  long long rows, cols, stride, batches, batch_stride;
};

template <class T>
constexpr matrix_view<T> view(T *data, long long rows, long long cols,
                              long long stride, long long batches = 1,
                              long long batch_stride = 0) {
  return {data, rows, cols, stride, batches, batch_stride};
}

namespace detail {

/// A view that launch has checked, on its way to becoming a tensor.
template <class T> struct checked_view : matrix_view<T> {
  /// Describes it to TMA, in boxes of these rows and bytes. Null without TMA.
  bool (*describe)(void *map, const matrix_view<const void> &,
                   int element_bytes, int box_rows, int box_bytes);
  bool may_store_boxes;
};

struct tensor_fields {
#if defined(__CUDA__)
  alignas(128) unsigned long long map[16];
#endif
  char *data;
  /// Two 4-bit elements count as one column.
  unsigned rows, cols, batches, stride;
  size_t batch_bytes;
  /// Whether every row starts at a multiple of 16 bytes.
  bool is_aligned;
  bool has_map;

  TESSERA_DETAIL_DEVICE const void *address_of_map() const { return this; }
};

struct access;

inline constexpr char is_empty_tile[] = "a tensor's tiles cannot be {}x{}",
                      is_split_tile[] =
                          "a tensor of 4-bit elements must be const, and its "
                          "tiles cannot have an odd number of columns";

} // namespace detail

/// A kernel's parameter: a view, cut into tiles of `Rows` by `Cols`. Those at
/// its edges are padded with zeros. With a `const T` it is only read.
template <class T, int Rows, int Cols>
class tensor : detail::requirement<(Rows > 0 && Cols > 0),
                                   detail::is_empty_tile, Rows, Cols>,
               detail::requirement<detail::per_unit<T> == 1 ||
                                       (std::is_const_v<T> && Cols % 2 == 0),
                                   detail::is_split_tile> {
  using unit = storage_t<T>;
  static constexpr int per_unit = detail::per_unit<T>, width = Cols / per_unit;

public:
  template <class U,
            class = std::enable_if_t<std::is_convertible_v<U *, unit *>>>
  tensor(detail::checked_view<U> v) : fields() {
    constexpr long long size = sizeof(T);
    v.cols /= per_unit;
    v.stride /= per_unit;
    v.batch_stride /= per_unit;
    fields.data =
        reinterpret_cast<char *>(const_cast<std::remove_cv_t<U> *>(v.data));
    fields.rows = unsigned(v.rows);
    fields.cols = unsigned(v.cols);
    fields.batches = unsigned(v.batches);
    fields.stride = unsigned(v.stride);
    fields.batch_bytes = detail::size_t(v.batch_stride * size);
    fields.is_aligned = (reinterpret_cast<detail::size_t>(v.data) |
                         detail::size_t(v.stride * size) | fields.batch_bytes) %
                            16 ==
                        0;
    // Each wave stores its own 16 rows. A row's end must not split a chunk.
    constexpr bool is_read = std::is_const_v<T>;
    fields.has_map =
        v.describe && fields.is_aligned &&
        (is_read || (v.may_store_boxes && v.cols * size % 16 == 0)) &&
        v.describe(
            &fields,
            {v.data, v.rows, v.cols, v.stride, v.batches, v.batch_stride}, size,
            is_read ? Rows : 16, int(detail::line_bytes(width * size)));
  }

  /// TMA can use a tensor only where launch has put it, so pass it by
  /// reference.
  tensor(const tensor &) = delete;
  tensor(tensor &&) = default;

  TESSERA_DETAIL_WRAPPER int rows() const { return int(fields.rows); }
  TESSERA_DETAIL_WRAPPER int cols() const {
    return int(fields.cols) * per_unit;
  }
  TESSERA_DETAIL_WRAPPER int batches() const { return int(fields.batches); }
  TESSERA_DETAIL_WRAPPER int tiles_down() const {
    return int((fields.rows + Rows - 1) / Rows);
  }
  TESSERA_DETAIL_WRAPPER int tiles_across() const {
    return int((fields.cols + width - 1) / width);
  }

  TESSERA_DETAIL_WRAPPER bool contains(int row, int col, int batch = 0) const {
    return unsigned(row) < fields.rows &&
           unsigned(col) / per_unit < fields.cols &&
           unsigned(batch) < fields.batches;
  }
  /// An element that it contains. These count elements, not tiles.
  TESSERA_DETAIL_DEVICE decltype(auto) operator()(int row, int col,
                                                  int batch = 0) const {
    return detail::element_at(
        reinterpret_cast<unit *>(fields.data +
                                 unsigned(batch) * fields.batch_bytes) +
            (detail::size_t(unsigned(row)) * fields.stride +
             unsigned(col) / per_unit),
        col);
  }

private:
  friend detail::access;
  detail::tensor_fields fields;
};

/// The header's own way to what users do not see.
struct detail::access {
  template <class Tensor>
  TESSERA_DETAIL_DEVICE static const tensor_fields &fields(const Tensor &t) {
    return t.fields;
  }
  template <class T, class... Arguments>
  TESSERA_DETAIL_DEVICE static T make(Arguments... arguments) {
    return T(arguments...);
  }
};

} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_TILES_H
