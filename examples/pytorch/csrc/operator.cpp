//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operator tessera::matmul, on PyTorch's stable ABI. The project's own
/// compiler builds this file. A failed check is a RuntimeError in Python.
///
//===----------------------------------------------------------------------===//

#include "product.h"

#include <algorithm>
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

namespace tessera_torch {
namespace {

std::int64_t batches_of(const Tensor &t) {
  return t.dim() == 3 ? t.size(0) : 1;
}

operand operand_of(const Tensor &t) {
  std::int64_t row = t.dim() - 2, col = t.dim() - 1;
  return {t.const_data_ptr(), t.size(row),
          t.size(col),        t.stride(row),
          t.stride(col),      batches_of(t) == 1 ? 0 : t.stride(0)};
}

element element_of(const Tensor &t) {
  switch (t.scalar_type()) {
  case ScalarType::Half:
    return element::f16;
  case ScalarType::BFloat16:
    return element::bf16;
  case ScalarType::Float:
    return element::f32;
  default:
    STD_TORCH_CHECK(t.scalar_type() == ScalarType::Double,
                    "matmul takes Half, BFloat16, Float or Double, not ",
                    toString(t.scalar_type()));
    return element::f64;
  }
}

/// Checks the operands, and allocates their product.
Tensor new_result(const Tensor &a, const Tensor &b) {
  STD_TORCH_CHECK(a.device() == b.device(),
                  "matmul takes tensors on one device");
  STD_TORCH_CHECK(a.scalar_type() == b.scalar_type(),
                  "matmul takes tensors of one dtype, not ",
                  toString(a.scalar_type()), " and ",
                  toString(b.scalar_type()));
  for (const Tensor *t : {&a, &b})
    STD_TORCH_CHECK(t->dim() == 2 || t->dim() == 3,
                    "matmul takes 2 or 3 dimensions, not ", t->dim());
  operand x = operand_of(a), y = operand_of(b);
  STD_TORCH_CHECK(x.cols == y.rows, "matmul cannot multiply a ", x.rows, "x",
                  x.cols, " by a ", y.rows, "x", y.cols, " matrix");
  std::int64_t left = batches_of(a), right = batches_of(b);
  STD_TORCH_CHECK(left == right || left == 1 || right == 1,
                  "matmul cannot pair batches of ", left, " and ", right);
  if (a.dim() == 2 && b.dim() == 2)
    return torch::stable::new_empty(a, {x.rows, y.cols});
  return torch::stable::new_empty(a,
                                  {left == 1 ? right : left, x.rows, y.cols});
}

product product_of(const Tensor &a, const Tensor &b, const Tensor &c) {
  return {element_of(a), batches_of(c), operand_of(a), operand_of(b),
          c.mutable_data_ptr()};
}

Tensor matmul_on_cpu(const Tensor &a, const Tensor &b) {
  Tensor c = new_result(a, b);
  const product p = product_of(a, b, c);
  if (!c.numel())
    return c;
  // A thread gets rows enough to repay waking it, and its own pass over B.
  std::int64_t per_row = std::max<std::int64_t>(p.b.rows * p.b.cols, 1);
  std::int64_t grain = std::max<std::int64_t>((1 << 20) / per_row, 32);
  torch::stable::parallel_for(0, p.batches * p.a.rows, grain,
                              [&](std::int64_t first, std::int64_t last) {
                                multiply_on_cpu(p, first, last);
                              });
  return c;
}

#ifdef USE_CUDA
/// A GPU copies runs of memory, so one of the strides must be 1.
Tensor with_runs(const Tensor &t) {
  operand x = operand_of(t);
  return x.is_row_major() || x.is_col_major() ? t
                                              : torch::stable::contiguous(t);
}

Tensor matmul_on_cuda(const Tensor &a, const Tensor &b) {
  Tensor c = new_result(a, b);
  STD_TORCH_CHECK(a.scalar_type() == ScalarType::Half ||
                      a.scalar_type() == ScalarType::BFloat16,
                  "on CUDA, matmul takes Half or BFloat16, not ",
                  toString(a.scalar_type()));
  if (!c.numel())
    return c;
  torch::stable::accelerator::DeviceGuard guard(c.get_device_index());
  void *stream = nullptr;
  TORCH_ERROR_CODE_CHECK(
      aoti_torch_get_current_cuda_stream(c.get_device_index(), &stream));
  // The allocator reuses these only after the work on this stream.
  Tensor x = with_runs(a), y = with_runs(b);
  std::string failure = multiply_on_cuda(product_of(x, y, c), stream);
  STD_TORCH_CHECK(failure.empty(), "matmul: ", failure);
  return c;
}

STABLE_TORCH_LIBRARY_IMPL(tessera, CUDA, m) {
  m.impl("matmul", TORCH_BOX(&matmul_on_cuda));
}
#endif

STABLE_TORCH_LIBRARY_IMPL(tessera, CPU, m) {
  m.impl("matmul", TORCH_BOX(&matmul_on_cpu));
}

} // namespace
} // namespace tessera_torch

STABLE_TORCH_LIBRARY(tessera, m) {
  m.def("matmul(Tensor a, Tensor b) -> Tensor");
}
