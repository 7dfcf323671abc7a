// Runs the extension's CUDA kernel with each type and order, against loops.
#include "csrc/cuda.cu"
#include "gpu_runtime.h"

using namespace tessera_torch;

/// Each line has `gap` unused elements. Batches repeat one matrix if `shared`.
template <class T>
operand make(int batches, int rows, int cols, bool row_major, int gap,
             bool shared) {
  int stride = (row_major ? cols : rows) + gap;
  int size = stride * (row_major ? rows : cols);
  return {random_values<T>(batches * size + 1),
          rows,
          cols,
          row_major ? stride : 1,
          row_major ? 1 : stride,
          shared ? 0 : size};
}

template <class T> double at(const operand &x, int batch, int row, int col) {
  return float(
      static_cast<const T *>(x.data)[batch * x.batch_stride +
                                     row * x.row_stride + col * x.col_stride]);
}

template <class T>
int check(element type, int orders, int batches, int m, int n, int k, int gap) {
  T *c = random_values<T>(batches * m * n);
  product p{type, batches, make<T>(batches, m, k, orders & 1, gap, false),
            make<T>(batches, k, n, orders & 2, gap, orders == 1), c};
  cudaStream_t stream;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::string failure = multiply_on_cuda(p, stream);
  require(cudaStreamSynchronize(stream));
  int wrong = !failure.empty();
  for (int i = 0; i < batches * m * n; ++i) {
    double sum = 0;
    for (int j = 0; j < k; ++j)
      sum += at<T>(p.a, i / (m * n), i / n % m, j) *
             at<T>(p.b, i / (m * n), j, i % n);
    wrong += !(__builtin_fabs(float(c[i]) - sum) <=
               __builtin_fabs(sum) / 256 + 1e-6 * k);
  }
  if (wrong)
    printf("orders %d, %dx%dx%d: %d wrong %s\n", orders, m, n, k, wrong,
           failure.c_str());
  return wrong != 0;
}

int main() {
  int wrong = 0;
  for (int orders = 0; orders < 4; ++orders) {
    wrong += check<_Float16>(element::f16, orders, 2, 136, 24, 72, 8);
    wrong += check<__bf16>(element::bf16, orders, 2, 5, 131, 67, 3);
    wrong += check<_Float16>(element::f16, orders, 1, 1, 3, orders % 3, 0);
  }
  return wrong;
}
