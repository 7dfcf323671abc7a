//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints matrices, for <tessera/matrix.h>. The functions are static because a
/// matrix has the same mangled name under either -fmatrix-memory-layout.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_PRINT_H
#define TESSERA_DETAIL_MATRIX_PRINT_H

#include "matrix_objects.h"
#include <iosfwd>

namespace tessera {

/// Prints the matrix with `printf`, a row to a line, after `label` if there is
/// one. Integers get all their digits, and other numbers six.
template <class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_HOST_DEVICE static void
print_matrix(const M &m, const char *label = nullptr) {
  using T = detail::element_t<M>;
  static_assert(!std::is_integral_v<T> || sizeof(T) <= sizeof(long long),
                "printf has no format for integers of more than 64 bits");
  if (label)
    __builtin_printf("%s\n", label);
  for (int row = 0; row < detail::rows_of<M>; ++row)
    for (int col = 0; col < detail::cols_of<M>; ++col) {
      const char *end = col + 1 == detail::cols_of<M> ? "\n" : "";
      T element = m[row][col];
      if constexpr (!std::is_integral_v<T>)
        __builtin_printf(" %9.6g%s", static_cast<double>(element), end);
      else if constexpr (std::is_signed_v<T>)
        __builtin_printf(" %6lld%s", static_cast<long long>(element), end);
      else
        __builtin_printf(" %6llu%s", static_cast<unsigned long long>(element),
                         end);
    }
}

/// Writes a row to a line, with no newline after the last. The stream's width
/// applies to each element. A matrix belongs to no namespace, so callers need
/// `using tessera::operator<<`.
template <class Char, class Traits, class M, detail::if_matrix<M> = 0>
static std::basic_ostream<Char, Traits> &
operator<<(std::basic_ostream<Char, Traits> &stream, const M &m) {
  using T = detail::element_t<M>;
  // Bytes are numbers here, and streams know no floats of 16 bits.
  using shown =
      std::conditional_t<sizeof(T) >= sizeof(int), T,
                         std::conditional_t<std::is_integral_v<T>, int, float>>;
  auto width = stream.width(0);
  for (int row = 0; row < detail::rows_of<M>; ++row)
    for (int col = 0; col < detail::cols_of<M>; ++col) {
      if (row || col)
        stream.put(stream.widen(col ? ' ' : '\n'));
      stream.width(width);
      stream << static_cast<shown>(m[row][col]);
    }
  return stream;
}

} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_PRINT_H
