//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The CUDA kernel, on <tessera/block.h>. A column-major operand is loaded as
/// its transpose, so `x @ w.T` and the gradients copy nothing.
///
//===----------------------------------------------------------------------===//

#include "product.h"

#include <tessera/block.h>

namespace block = tessera::block;

namespace tessera_torch {
namespace {

/// Cuts an operand into tiles of `Rows` by `Cols`, in the order that it has.
template <class T, int Rows, int Cols, bool RowMajor> struct tiling {
  static constexpr int down = RowMajor ? Rows : Cols;
  static constexpr int across = RowMajor ? Cols : Rows;
  using tensor = block::tensor<const T, down, across>;
  using tile = block::tile<T, down, across>;

  static auto view(const operand &x, std::int64_t batches) {
    auto *data = static_cast<const T *>(x.data);
    return RowMajor ? block::view(data, x.rows, x.cols, x.row_stride, batches,
                                  x.batch_stride)
                    : block::view(data, x.cols, x.rows, x.col_stride, batches,
                                  x.batch_stride);
  }
  // A call that is not inlined would put the loader in local memory.
  __device__ __forceinline__ static void copy(block::loader in, tile &to,
                                              const tensor &from, int row,
                                              int col, int batch) {
    in.copy(to, from, RowMajor ? row : col, RowMajor ? col : row, batch);
  }
  __device__ static decltype(auto) factor(const tile &t) {
    if constexpr (RowMajor)
      return t;
    else
      return transposed(t);
  }
};

template <class T, bool RowMajorA, bool RowMajorB> struct gemm {
  using team = block::team<256>;
  using A = tiling<T, 128, 64, RowMajorA>;
  using B = tiling<T, 64, 128, RowMajorB>;
  typename A::tensor a;
  typename B::tensor b;
  block::tensor<T, 128, 128> c;
  struct stage {
    typename A::tile a;
    typename B::tile b;
  };

  block::grid jobs() const {
    return {c.tiles_down(), c.tiles_across(), c.batches()};
  }
  __device__ int steps(block::job) const {
    return RowMajorA ? a.tiles_across() : a.tiles_down();
  }
  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    A::copy(in, s.a, a, j.row, k, j.batch);
    B::copy(in, s.b, b, k, j.col, j.batch);
  }
  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 128> sum{};
    for (const stage &s : in)
      mma(sum, A::factor(s.a), B::factor(s.b));
    store(c, sum, j.row, j.col, j.batch);
  }
};

template <class T, bool RowMajorA, bool RowMajorB>
block::status launch(const product &p, cudaStream_t stream) {
  using kernel = gemm<T, RowMajorA, RowMajorB>;
  const std::int64_t m = p.a.rows, n = p.b.cols;
  return block::launch<kernel>(
      stream, kernel::A::view(p.a, p.batches), kernel::B::view(p.b, p.batches),
      block::view(static_cast<T *>(p.c), m, n, n, p.batches, m * n));
}

template <class T> block::status launch(const product &p, cudaStream_t stream) {
  if (p.a.is_row_major())
    return p.b.is_row_major() ? launch<T, true, true>(p, stream)
                              : launch<T, true, false>(p, stream);
  return p.b.is_row_major() ? launch<T, false, true>(p, stream)
                            : launch<T, false, false>(p, stream);
}

} // namespace

std::string multiply_on_cuda(const product &p, void *stream) {
  auto queue = static_cast<cudaStream_t>(stream);
  return (p.type == element::f16 ? launch<_Float16>(p, queue)
                                 : launch<__bf16>(p, queue))
      .message();
}

} // namespace tessera_torch
