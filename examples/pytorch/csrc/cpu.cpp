//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The CPU kernel, on <tessera/matrix.h>. It takes any strides as they are.
///
//===----------------------------------------------------------------------===//

#include "product.h"

#include <algorithm>
#include <tessera/matrix.h>

namespace tessera_torch {
namespace {

template <class T>
tessera::matrix_view<const T> view(const operand &x, std::int64_t batch) {
  return {static_cast<const T *>(x.data) + batch * x.batch_stride, x.rows,
          x.cols, x.row_stride, x.col_stride};
}

template <class T>
void multiply(const product &p, std::int64_t first, std::int64_t last) {
  const std::int64_t m = p.a.rows, n = p.b.cols;
  while (first < last) {
    std::int64_t batch = first / m, row = first % m;
    std::int64_t rows = std::min(m - row, last - first);
    tessera::multiply(tessera::view(static_cast<T *>(p.c) + first * n, rows, n,
                                    tessera::order::row_major),
                      view<T>(p.a, batch).block(row, 0, rows, p.a.cols),
                      view<T>(p.b, batch));
    first += rows;
  }
}

} // namespace

void multiply_on_cpu(const product &p, std::int64_t first, std::int64_t last) {
  switch (p.type) {
  case element::f16:
    return multiply<_Float16>(p, first, last);
  case element::bf16:
    return multiply<__bf16>(p, first, last);
  case element::f32:
    return multiply<float>(p, first, last);
  case element::f64:
    return multiply<double>(p, first, last);
  }
}

} // namespace tessera_torch
