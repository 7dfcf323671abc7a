//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Weights that are packed once and multiplied many times, and integers with
/// scales and zero points, for <tessera/matrix.h>.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_WEIGHTS_H
#define TESSERA_DETAIL_MATRIX_WEIGHTS_H

#include "matrix_dense.h"

#include <memory>
#include <vector>

namespace tessera {
namespace detail {

/// One number for all rows or columns, or one for each.
template <class T> struct per_line {
  const T *data = nullptr;
  T common = 0;
  std::ptrdiff_t count = dynamic;

  T operator[](std::ptrdiff_t line) const { return data ? data[line] : common; }
  void check(std::ptrdiff_t lines) const {
    if (count != dynamic && count != lines)
      refuse("tessera: there are %td scales or zero points, but %td are "
             "needed: one for each row of A, or each column of B\n",
             count, lines);
  }
};

template <class Given> auto to_per_line(const Given &given) {
  if constexpr (__is_arithmetic(Given)) {
    return per_line<Given>{nullptr, given};
  } else if constexpr (std::is_pointer_v<Given>) {
    return per_line<plain_t<decltype(*given)>>{given};
  } else {
    const auto m = tessera::view(given);
    if (m.cols == 1 ? !detail::runs_down(m)
                    : m.rows != 1 || !detail::runs_across(m))
      refuse("tessera: scales and zero points must be vectors with no gaps\n");
    return per_line<plain_t<decltype(*m.data)>>{m.data, 0, m.rows * m.cols};
  }
}

/// The transpose of an operand that is not a `matrix_view`.
template <class Operand> struct transposed_operand {
  Operand operand;

  const Operand &transposed() const { return operand; }
};

/// The most terms of bytes, each less a zero point, whose sum fits 32 bits.
inline constexpr std::ptrdiff_t exact_terms = 32768;

} // namespace detail

/// Bytes that stand for `scale * (byte - zero_point)`. The scale and the zero
/// point do not change along k: as A it may have one for each row, and as B one
/// for each column.
template <class T, class Scale, class Zero> struct quantized_view {
  matrix_view<const T> values;
  detail::per_line<Scale> scales;
  detail::per_line<Zero> zero_points;

  quantized_view transposed() const {
    return {values.transposed(), scales, zero_points};
  }
};

/// `scales` and `zero_points` are each a number, a pointer or a vector.
template <class Matrix, class Scales, class Zeros = int>
auto quantized(const Matrix &values, const Scales &scales,
               const Zeros &zero_points = 0) {
  const auto m = tessera::view(values);
  const auto s = detail::to_per_line(scales);
  const auto z = detail::to_per_line(zero_points);
  using T = detail::plain_t<decltype(*m.data)>;
  static_assert(std::is_integral_v<T> && sizeof(T) == 1,
                "tessera::quantized takes a matrix of 8-bit integers");
  static_assert(std::is_integral_v<decltype(z.common)>,
                "zero points must be integers");
  return quantized_view<T, decltype(s.common), decltype(z.common)>{m, s, z};
}

namespace detail {

template <class T> struct packed_storage {
  /// Bytes are stored signed; the zero points make up for that.
  using element = std::conditional_t<std::is_integral_v<T>, std::int8_t, T>;
  static constexpr std::uint32_t shift = std::is_unsigned_v<T> ? 128 : 0;
  struct alignas(panel_bytes) step {
    element terms[panel_bytes / sizeof(T)];
  };

  template <class U> explicit packed_storage(matrix_view<const U> w) {
    static_assert(std::is_integral_v<T>
                      ? std::is_same_v<T, U>
                      : is_number<U> && !std::is_integral_v<U>,
                  "weights must have the packed type, or be floating-point "
                  "numbers for a floating-point type");
    if (w.rows < 0 || w.cols < 0)
      refuse("tessera: weights cannot be %tdx%td\n", w.rows, w.cols);
    using words = words_of<T>;
    rows = w.rows;
    cols = w.cols;
    pitch = (pieces(cols, words::depth) | 1) * panel_bytes;
    steps.resize(static_cast<std::size_t>(pieces(rows, words::rows) * pitch /
                                          panel_bytes));
    if (!rows || !cols)
      return;
    if constexpr (std::is_same_v<T, U>) {
      detail::pack_panels(reinterpret_cast<T *>(steps.data()), pitch, w);
      if constexpr (shift != 0)
        for (step &each : steps)
          for (element &term : each.terms)
            term = static_cast<element>(term ^ -128);
    } else {
      // C++ has no cast between the 16-bit types; their sums' type holds both.
      for (std::ptrdiff_t row = 0; row < rows; ++row)
        for (std::ptrdiff_t k = 0; k < cols; ++k)
          detail::plus_bytes(steps.data(),
                             row / words::rows * pitch)[k / words::depth]
              .terms[row % words::rows * words::depth + k % words::depth] =
              static_cast<T>(static_cast<sum_t<U>>(w(row, k)));
    }
  }

  template <class Scale, class Zero>
  explicit packed_storage(const quantized_view<T, Scale, Zero> &q)
      : packed_storage(q.values) {
    q.scales.check(rows);
    q.zero_points.check(rows);
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
      scales.push_back(static_cast<float>(q.scales[row]));
      zeros.push_back(static_cast<std::uint32_t>(q.zero_points[row]) - shift);
      has_scales |= scales.back() < 1 || !(scales.back() <= 1);
      has_zeros |= zeros.back() != 0;
    }
    for (std::ptrdiff_t first = 0; first < cols; first += exact_terms)
      for (std::ptrdiff_t row = 0; row < rows; ++row) {
        std::uint32_t sum = 0;
        for (std::ptrdiff_t k = first; k < lesser(cols, first + exact_terms);
             ++k)
          sum += static_cast<std::uint32_t>(q.values(row, k)) - shift;
        row_sums.push_back(sum);
      }
  }

  /// The `left` of multiply_in_pieces, for the terms from `first` on.
  auto panels_from(std::ptrdiff_t first) const {
    return [this, skipped = first / words_of<T>::depth](
               std::ptrdiff_t row, std::ptrdiff_t, std::ptrdiff_t at,
               std::ptrdiff_t) -> panels<element> {
      return {detail::plus_bytes(steps.data(),
                                 row / words_of<T>::rows * pitch)[skipped + at]
                  .terms,
              pitch, panel_bytes};
    };
  }

  std::ptrdiff_t rows, cols, pitch;
  std::vector<step> steps;
  /// These are for integers only. Each `exact_terms` have row sums of their
  /// own.
  std::vector<float> scales;
  std::vector<std::uint32_t> zeros, row_sums;
  bool has_scales = false, has_zeros = false;
};

} // namespace detail

/// A matrix in the form that products read fastest, which is the same for every
/// processor. It never changes, so copies and threads share its memory.
template <class T> class packed_weights {
  static_assert(detail::is_number<T> &&
                    (!std::is_integral_v<T> || sizeof(T) == 1),
                "packed weights are 'float', 'double', '__bf16', '_Float16' or "
                "8-bit integers");
  using storage = detail::packed_storage<T>;

public:
  packed_weights() = default;

  /// Floating-point elements of another type are rounded to `T`.
  template <class Matrix, class Shape = detail::shape_t<const Matrix>>
  explicit packed_weights(const Matrix &weights) {
    const matrix_view<const typename Shape::element> w = tessera::view(weights);
    if constexpr (std::is_integral_v<T> &&
                  std::is_same_v<T, typename Shape::element>)
      packed = std::make_shared<const storage>(tessera::quantized(w, 1));
    else
      packed = std::make_shared<const storage>(w);
  }

  template <class Scale, class Zero>
  explicit packed_weights(const quantized_view<T, Scale, Zero> &weights)
      : packed(std::make_shared<const storage>(weights)) {}

  std::ptrdiff_t rows() const { return packed ? packed->rows : 0; }
  std::ptrdiff_t cols() const { return packed ? packed->cols : 0; }

  /// For a product that has the weights on its right.
  detail::transposed_operand<packed_weights> transposed() const {
    return {*this};
  }

  friend const storage &storage_of(const packed_weights &w) {
    return *w.packed;
  }

private:
  std::shared_ptr<const storage> packed;
};

template <class Matrix>
packed_weights(const Matrix &)
    -> packed_weights<typename detail::shape_t<const Matrix>::element>;

namespace detail {

template <class T, class B>
constexpr piece_size piece_of_weights(const matrix_view<const B> &b) {
  // With few columns the weights are read once, and best in the longest runs.
  return {16 * words_of<T>::rows, columns_in_cache(b.cols, bytes_in<B>(b.rows)),
          b.cols <= 16 ? 512 : 256};
}

/// Floating-point weights.
template <class T, class B, class C>
[[gnu::noinline]] static void multiply_packed(result<C> to,
                                              const packed_storage<T> &w,
                                              matrix_view<const B> b) {
  constexpr std::ptrdiff_t depth = words_of<T>::depth;
  [[clang::uninitialized]] room_of_columns room;
  detail::multiply_in_pieces<sum_t<C>>(
      to, pieces(w.cols, depth), detail::piece_of_weights<T>(b),
      w.panels_from(0), detail::columns_of<depth>(b, w.rows, room));
}

/// Bytes, and the rows of B from `first` on. `Sum` is that of the raw values.
/// `adjust(row, col, sum_of_column)` is as for multiply_in_pieces.
template <class Sum, class T, class B, class C, class Adjust>
TESSERA_DETAIL_INLINE void
multiply_bytes(result<C> to, const packed_storage<T> &w, std::ptrdiff_t first,
               matrix_view<const B> b, Adjust adjust) {
  [[clang::uninitialized]] room_of_columns room;
  typename wrapping<Sum>::type column_sums[most_buffered_cols];
  std::ptrdiff_t first_col = 0;
  auto right = [&, inner = detail::columns_of<4>(b, w.rows, room)](
                   std::ptrdiff_t col, std::ptrdiff_t width) {
    const auto columns_from = inner(col, width);
    const columns<B> all = columns_from(0);
    first_col = col;
    for (std::ptrdiff_t j = 0; j < width; ++j) {
#pragma clang fp reassociate(on)
      const B *terms = detail::plus_bytes(all.data, j * all.column);
      typename wrapping<Sum>::type sum = 0;
      if (w.has_zeros)
#pragma clang loop unroll(disable)
        for (std::ptrdiff_t k = 0; k < b.rows; ++k)
          sum += static_cast<decltype(sum)>(terms[k]);
      column_sums[j] = sum;
    }
    return columns_from;
  };
  detail::multiply_in_pieces<Sum>(
      to, pieces(b.rows, 4), detail::piece_of_weights<T>(b),
      w.panels_from(first), right, [&](std::ptrdiff_t row, std::ptrdiff_t col) {
        return adjust(row, col, column_sums[col - first_col]);
      });
}

/// Bytes by `float`, which is computed in `float`.
template <class T, class C>
static void multiply_widened(result<C> to, const packed_storage<T> &w,
                             matrix_view<const float> b) {
  detail::multiply_bytes<float>(
      to, w, 0, b, [&](std::ptrdiff_t row, std::ptrdiff_t, float column_sum) {
        // An infinite sum of the column must not meet a zero point of zero.
        return [scales = w.scales.data() + row, zeros = w.zeros.data() + row,
                column_sum](std::ptrdiff_t i, float sum) {
          const auto zero =
              static_cast<float>(static_cast<std::int32_t>(zeros[i]));
          return scales[i] * (zeros[i] ? sum - zero * column_sum : sum);
        };
      });
}

/// Bytes by bytes. With a and b for the zero points, and n terms,
///
///     sum((A - a) * (B - b)) = sum(A * B) - b * sum(A) - a * (sum(B) - n * b)
template <class T, class B, class Scale, class Zero, class C>
static void multiply_quantized(result<C> to, const packed_storage<T> &w,
                               const quantized_view<B, Scale, Zero> &b) {
  b.scales.check(to.c.cols);
  b.zero_points.check(to.c.cols);
  if constexpr (std::is_integral_v<C>)
    for (std::ptrdiff_t j = 0; j < to.c.cols; ++j)
      if (w.has_scales || b.scales[j] < 1 || !(b.scales[j] <= 1))
        refuse("tessera: a product with scales other than 1 needs a result of "
               "'float'\n");

  for (std::ptrdiff_t first = 0; first < w.cols;
       first += exact_terms, to.beta = 1) {
    const std::ptrdiff_t terms = lesser(exact_terms, w.cols - first);
    const std::uint32_t *row_sums =
        w.row_sums.data() + first / exact_terms * w.rows;
    auto adjust = [&](std::ptrdiff_t row, std::ptrdiff_t col,
                      std::uint32_t column_sum) {
      const auto zero = static_cast<std::uint32_t>(b.zero_points[col]);
      return [scales = w.scales.data() + row, zeros = w.zeros.data() + row,
              sums = row_sums + row, zero,
              scale = static_cast<float>(b.scales[col]),
              rest = column_sum - static_cast<std::uint32_t>(terms) * zero](
                 std::ptrdiff_t i, std::int32_t raw) {
        const auto sum = static_cast<std::int32_t>(
            static_cast<std::uint32_t>(raw) - zero * sums[i] - zeros[i] * rest);
        if constexpr (std::is_integral_v<C>)
          return (void)scales, (void)scale, sum;
        else
          return static_cast<float>(sum) * (scales[i] * scale);
      };
    };
    detail::multiply_bytes<std::int32_t>(
        to, w, first, b.values.block(first, 0, terms, to.c.cols), adjust);
  }
}

} // namespace detail
} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_WEIGHTS_H
