//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// ggml's Q8_0 and Q4_0 blocks as operands of <tessera/matrix.h>. The layouts
/// are those of ggml-common.h.
///
/// The weights are turned into panels as they are read, a few rows at a time.
/// Each block of the other operand gets its scale as a `float`, and its sum.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_BLOCKS_H
#define TESSERA_DETAIL_MATRIX_BLOCKS_H

#include "matrix_weights.h"

namespace tessera {

/// 32 elements, each `d * qs[i]`. `d` has the bits of a `_Float16`.
struct q8_0 {
  std::uint16_t d;
  std::int8_t qs[32];
};

/// 32 elements, each `d * (q - 8)`. The first 16 `q` are the low halves of
/// `qs`, and the others the high halves.
struct q4_0 {
  std::uint16_t d;
  std::uint8_t qs[16];
};

/// A matrix whose rows are runs of blocks. Its members count elements.
template <class Block> struct block_view {
  const Block *data;
  std::ptrdiff_t rows, cols, row_stride;

  detail::transposed_operand<block_view> transposed() const { return {*this}; }
};

namespace detail {
template <class T>
inline constexpr bool is_block =
    std::is_same_v<plain_t<T>, q8_0> || std::is_same_v<plain_t<T>, q4_0>;
} // namespace detail

template <class Block, std::enable_if_t<detail::is_block<Block>, int> = 0>
block_view<Block> view(const Block *data, std::ptrdiff_t rows,
                       std::ptrdiff_t cols, std::ptrdiff_t stride) {
  if (cols % 32 || stride % 32)
    detail::refuse(
        "tessera: a row of blocks has a multiple of 32 elements, but "
        "the length is %td and the stride %td\n",
        cols, stride);
  return {data, rows, cols, stride};
}

template <class Block, std::enable_if_t<detail::is_block<Block>, int> = 0>
block_view<Block> view(const Block *data, std::ptrdiff_t rows,
                       std::ptrdiff_t cols) {
  return tessera::view(data, rows, cols, cols);
}

namespace detail {

/// The bytes of `m`.
template <class Block>
matrix_view<const char> bytes_of(const block_view<Block> &m) {
  return {reinterpret_cast<const char *>(m.data), m.rows,
          bytes_in<Block>(m.cols / 32), bytes_in<Block>(m.row_stride / 32), 1};
}

/// To the builtin, a byte with a value below 16.
struct __attribute__((annotate("tessera.format.u4"))) nibble {
  std::uint8_t value;
};

/// A block of the builtin's B.
struct summed_block {
  std::int8_t values[32];
  float scale;
  std::int32_t sum;
};

/// Converts bits of `_Float16`, a type that some targets lack.
template <int Count>
TESSERA_DETAIL_INLINE void
widen_halves(vector_of<float, Count> &to,
             const vector_of<std::uint16_t, Count> &bits) {
#if defined(__F16C__) || defined(__aarch64__)
  to = __builtin_convertvector(
      __builtin_bit_cast(vector_of<_Float16, Count>, bits),
      vector_of<float, Count>);
#else
  using integers = vector_of<std::int32_t, Count>;
  const integers all = __builtin_convertvector(bits, integers),
                 size = all & 0x7fff;
  const integers normal = (size << 13) + (size < 0x7c00 ? integers(112 << 23)
                                                        : integers(224 << 23));
  const auto small =
      __builtin_convertvector(size, vector_of<float, Count>) * 0x1p-24F;
  to = __builtin_bit_cast(
      vector_of<float, Count>,
      (size < 0x400 ? __builtin_bit_cast(integers, small) : normal) |
          (all & 0x8000) << 16);
#endif
}

/// Writes the rows of `bytes` as scaled panels, `pitch` bytes apart.
template <class Block>
static void pack_blocks(void *to, std::ptrdiff_t pitch,
                        matrix_view<const char> bytes) {
  using half = half_panel<std::uint32_t>;
  for (std::ptrdiff_t row = 0; row < bytes.rows; row += half::rows) {
    const half rows(&bytes(row, 0), bytes.row_stride, bytes.rows - row);
    char *out = static_cast<char *>(to) + row / 16 * pitch + row % 16 * 4;
    auto put = [&](const auto &step) {
      __builtin_memcpy(out, &step, sizeof step);
      out += panel_bytes;
    };
#pragma nounroll
    for (std::ptrdiff_t at = 0; at < bytes.cols; at += bytes_in<Block>(1)) {
      half::step steps[4];
      for (int part : {0, 1}) {
        if (part == 0 || std::is_same_v<Block, q8_0>)
          rows.read(at + 2 + 16 * part, steps);
        for (const half::step &step : steps)
          if constexpr (std::is_same_v<Block, q8_0>)
            put(step ^ 0x80808080);
          else
            put(step >> 4 * static_cast<unsigned>(part) & 0x0f0f0f0f);
      }
      vector_of<std::uint16_t, half::rows> bits;
      for (int i = 0; i < half::rows; ++i) {
        std::uint16_t one;
        __builtin_memcpy(&one, rows.starts[i] + at, sizeof one);
        bits[i] = one;
      }
      vector_of<float, half::rows> scales;
      detail::widen_halves<half::rows>(scales, bits);
      put(scales);
    }
  }
}

/// Rounds 32 numbers to multiples of their greatest magnitude over 127, as ggml
/// does. NaN and infinity end up in the scale.
template <class T>
TESSERA_DETAIL_INLINE void quantize(summed_block &to, const T *from,
                                    std::ptrdiff_t stride) {
  using integers = vector_of<std::int32_t, 32>;
  vector_of<float, 32> x;
  if (std::is_same_v<T, float> && stride == 1) {
    __builtin_memcpy(&x, from, sizeof x);
  } else {
    float gathered[32];
#pragma nounroll
    for (int i = 0; i < 32; ++i)
      gathered[i] = static_cast<float>(from[i * stride]);
    __builtin_memcpy(&x, gathered, sizeof x);
  }
  const float most = __builtin_bit_cast(
      float,
      __builtin_reduce_max(__builtin_bit_cast(integers, x) & 0x7fffffff));
  to.scale = most / 127;
  // The reciprocal of a smaller one would overflow.
  const float factor = most > 0x1p-120F ? 127 / most : 0;
  // Adding this leaves the nearest integer in the lowest bits.
  constexpr float rounder = 0x1.8p23F;
  const auto q = __builtin_convertvector(
      __builtin_bit_cast(integers, x * factor + rounder),
      vector_of<std::int8_t, 32>);
  __builtin_memcpy(to.values, &q, sizeof q);
}

template <class T>
TESSERA_DETAIL_INLINE void read_block(summed_block &to, matrix_view<const T> b,
                                      std::ptrdiff_t block,
                                      std::ptrdiff_t col) {
  detail::quantize(to, &b(32 * block, col), b.row_stride);
}

TESSERA_DETAIL_INLINE void
read_block(summed_block &to, const transposed_operand<block_view<q8_0>> &b,
           std::ptrdiff_t block, std::ptrdiff_t col) {
  const char *from = &detail::bytes_of(b.operand)(col, bytes_in<q8_0>(block));
  std::uint16_t bits;
  __builtin_memcpy(&bits, from, sizeof bits);
  vector_of<float, 4> scale;
  detail::widen_halves<4>(scale, bits);
  to.scale = scale[0];
  __builtin_memcpy(to.values, from + sizeof bits, sizeof to.values);
}

template <class Block>
using block_element =
    std::conditional_t<std::is_same_v<Block, q8_0>, std::uint8_t, nibble>;

/// Rows of blocks as they lie.
template <class Block> struct block_rows {
  matrix_view<const char> bytes;
};

template <class Block>
TESSERA_DETAIL_INLINE void
multiply_piece(result<float> to, std::ptrdiff_t steps, block_rows<Block> a,
               columns<std::int8_t> b) {
  __builtin_matrix_block_rows(
      to.c.rows, to.c.cols, steps,
      reinterpret_cast<const block_element<Block> *>(a.bytes.data),
      a.bytes.row_stride, 0, b.data, b.step, b.column, to.c.data,
      bytes_in<float>(to.c.col_stride), to.alpha, to.beta);
}

template <class Block, class Right, class C>
static void multiply_blocks(result<C> to, block_view<Block> a, Right b) {
  using element = block_element<Block>;
  const std::ptrdiff_t blocks = a.cols / 32;
  [[clang::uninitialized]] scratch<40 << 10> room_of_a;
  [[clang::uninitialized]] room_of_columns room_of_b;

  auto left = [&](std::ptrdiff_t row, std::ptrdiff_t height,
                  std::ptrdiff_t step,
                  std::ptrdiff_t steps) -> panels<element> {
    const std::ptrdiff_t pitch = (steps / 8 * 9 | 1) * panel_bytes;
    auto *copy = room_of_a.template take<element>(pieces(height, 16) * pitch);
    detail::pack_blocks<Block>(
        copy, pitch,
        detail::bytes_of(a).block(row, bytes_in<Block>(step / 8), height,
                                  bytes_in<Block>(steps / 8)));
    return {copy, pitch, panel_bytes};
  };
  auto right = [&](std::ptrdiff_t col, std::ptrdiff_t width) {
    const std::ptrdiff_t column = bytes_in<summed_block>(blocks);
    auto *copy = room_of_b.take<summed_block>(width * column);
    for (std::ptrdiff_t j = 0; j < width; ++j)
      for (std::ptrdiff_t block = 0; block < blocks; ++block) {
        summed_block &out = copy[j * blocks + block];
        detail::read_block(out, b, block, col + j);
        out.sum = 0;
        for (std::int8_t value : out.values)
          out.sum += value;
      }
    return [copy, column](std::ptrdiff_t step) -> columns<std::int8_t> {
      return {copy[step / 8].values, 4, column};
    };
  };
  // It takes a second column to repay turning the blocks into panels.
  if (to.c.cols == 1) {
    auto in_place = [&](std::ptrdiff_t row, std::ptrdiff_t height, auto...) {
      return block_rows<Block>{
          detail::bytes_of(a).block(row, 0, height, bytes_in<Block>(blocks))};
    };
    return detail::multiply_in_pieces<float>(
        to, 8 * blocks, {a.rows, 1, 8 * blocks}, in_place, right);
  }
  // With few columns, the copy of A must stay in the first cache.
  const piece_size size{to.c.cols <= 4 ? 16 : 64,
                        columns_in_cache(to.c.cols, a.cols), 256};
  detail::multiply_in_pieces<float>(to, 8 * blocks, size, left, right);
}

} // namespace detail
} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_BLOCKS_H
