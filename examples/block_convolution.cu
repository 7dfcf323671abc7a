//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A padded 3x3 convolution with a bias and a ReLU, as CUDA or as HIP. It is a
/// GEMM whose A is never stored: each step gathers one neighbour of each pixel,
/// and gets zeros for those beyond the image's edge.
///
///     tessera-sim --arch=sm_90a examples/block_convolution.cu \
///         [-- IMAGES HEIGHT WIDTH CHANNELS FILTERS]
///
//===----------------------------------------------------------------------===//

#include "gpu_runtime.h"
#include <tessera/block.h>

namespace block = tessera::block;

template <int Depth> struct convolution {
  using team = block::team<256>;
  /// A row for each pixel of each image.
  block::tensor<const _Float16, 128, Depth> input;
  /// For each of the nine taps, a row for each filter.
  block::tensor<const _Float16, 128, Depth> weights;
  block::tensor<_Float16, 128, 128> output;
  const float *bias;
  unsigned height, width;
  struct stage {
    block::tile<_Float16, 128, Depth> input, weights;
  };

  block::grid jobs() const {
    return {output.tiles_down(), output.tiles_across()};
  }
  __device__ int steps(block::job) const { return 9 * input.tiles_across(); }

  __device__ void load(block::loader in, block::job j, int step,
                       stage &s) const {
    int tap = step % 9, down = tap / 3 - 1, across = tap % 3 - 1;
    auto neighbour = [&](int row) {
      unsigned pixel = j.row * 128 + row;
      bool exists = pixel / width % height + down < height &&
                    pixel % width + across < width;
      return exists ? int(pixel + down * width + across) : -1;
    };
    in.copy_rows(s.input, input, neighbour, step / 9);
    in.copy(s.weights, weights, j.col, step / 9, tap);
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 128> sum{};
    for (const stage &s : in)
      mma(sum, s.input, transposed(s.weights));
    for (int i = 0; i < sum.num_elements; ++i) {
      int filter = min(j.col * 128 + sum.col(i), output.cols() - 1);
      sum.x[i] = __builtin_fmaxf(sum.x[i] + bias[filter], 0);
    }
    store(output, sum, j.row, j.col);
  }
};

static bool check(int images, int height, int width, int channels,
                  int filters) {
  long pixels = 1L * images * height * width,
       tap_size = 1L * filters * channels;
  auto *input = random_values<_Float16>(pixels * channels);
  auto *weights = random_values<_Float16>(9 * tap_size);
  auto *output = random_values<_Float16>(pixels * filters);
  auto *bias = random_values<float>(filters);
  require(block::launch<convolution<64>, convolution<32>>(
      nullptr, block::view(input, pixels, channels, channels),
      block::view(weights, filters, channels, channels, 9, tap_size),
      block::view(output, pixels, filters, filters), bias, height, width));
  finish();

  int wrong = 0;
  for (long at = 0; at < pixels * filters;
       at += sampling(9.0 * pixels * tap_size)) {
    long pixel = at / filters, filter = at % filters;
    double sum = bias[filter];
    for (int tap = 0; tap < 9; ++tap) {
      long y = pixel / width % height + tap / 3 - 1,
           x = pixel % width + tap % 3 - 1;
      if (y < 0 || y >= height || x < 0 || x >= width)
        continue;
      long source = (pixel / width / height * height + y) * width + x;
      for (int c = 0; c < channels; ++c)
        sum += double(input[source * channels + c]) *
               double(weights[tap * tap_size + filter * channels + c]);
    }
    sum = sum > 0 ? sum : 0;
    wrong += !(__builtin_fabs(double(output[at]) - sum) <= 1e-3 * (1 + sum));
  }
  printf("convolution of %d images %dx%dx%d by %d filters: %s\n", images,
         height, width, channels, filters, wrong ? "WRONG" : "correct");
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc == 6)
    return !check(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]), atoi(argv[4]),
                  atoi(argv[5]));
  return !(check(2, 9, 11, 40, 72) && check(1, 5, 4, 3, 5));
}
