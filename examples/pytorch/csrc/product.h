//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the operator asks of the kernels. It has nothing of PyTorch or of
/// Tessera, so neither compiler reads the other's headers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_PYTORCH_PRODUCT_H
#define TESSERA_EXAMPLES_PYTORCH_PRODUCT_H

#include <cstdint>
#include <string>

namespace tessera_torch {

enum class element { f16, bf16, f32, f64 };

/// A batch of matrices. Strides count elements.
struct operand {
  const void *data;
  std::int64_t rows, cols, row_stride, col_stride, batch_stride;

  bool is_row_major() const { return col_stride == 1 || cols <= 1; }
  bool is_col_major() const { return row_stride == 1 || rows <= 1; }
};

/// C = A * B, where C is contiguous and not empty.
struct product {
  element type;
  std::int64_t batches;
  operand a, b;
  void *c;
};

/// Computes the rows from `first` to before `last`, counted through the batch.
void multiply_on_cpu(const product &p, std::int64_t first, std::int64_t last);

/// Queues a product of 16-bit operands, each row-major or column-major, on the
/// current device. Returns why that failed, or nothing.
std::string multiply_on_cuda(const product &p, void *stream);

} // namespace tessera_torch

#endif // TESSERA_EXAMPLES_PYTORCH_PRODUCT_H
