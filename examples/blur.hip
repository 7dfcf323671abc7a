//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A 3x3 blur of an RGBA image in half precision, from a texture to a surface.
///
/// Run it with: tessera-sim --arch=gfx1100 examples/blur.hip
///
//===----------------------------------------------------------------------===//

#include <hip/hip_runtime.h>
#include <tessera/image.h>

#include <stdio.h>
#include <stdlib.h>

namespace image = tessera::image;
using pixel = image::texel<_Float16, 4>;

constexpr int width = 50, height = 30;

// A pixel stays in two registers: both instructions are d16 where the GPU has
// them. The texture's sampler repeats the image's edges.
__global__ void blur(hipTextureObject_t in, hipSurfaceObject_t out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  pixel sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) {
      _Float16 weight = (dx ? 0.25f : 0.5f) * (dy ? 0.25f : 0.5f);
      sum += weight * image::sample<pixel>(in, x + dx + 0.5f, y + dy + 0.5f);
    }
  image::store(out, sum, x, y);
}

static void require(hipError_t error) {
  if (error != hipSuccess) {
    fprintf(stderr, "blur: %s\n", hipGetErrorString(error));
    exit(1);
  }
}

static hipResourceDesc makeImage() {
  hipChannelFormatDesc format =
      hipCreateChannelDesc(16, 16, 16, 16, hipChannelFormatKindFloat);
  hipResourceDesc resource{};
  resource.resType = hipResourceTypeArray;
  require(hipMallocArray(&resource.res.array.array, &format, width, height,
                         hipArraySurfaceLoadStore));
  return resource;
}

static pixel input[height][width], output[height][width];

static float expected(int x, int y, int channel) {
  auto clamp = [](int i, int n) { return i < 0 ? 0 : i < n ? i : n - 1; };
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      sum += (2 - dx * dx) * (2 - dy * dy) *
             float(input[clamp(y + dy, height)][clamp(x + dx, width)][channel]);
  return sum / 16;
}

int main() {
  // Multiples of 1/64, so that every sum is exact.
  for (auto &row : input)
    for (pixel &p : row)
      for (int channel = 0; channel < 4; ++channel)
        p[channel] = rand() % 65 / 64.f;

  hipResourceDesc source = makeImage(), target = makeImage();
  constexpr size_t pitch = sizeof input[0];
  require(hipMemcpy2DToArray(source.res.array.array, 0, 0, input, pitch, pitch,
                             height, hipMemcpyHostToDevice));
  hipTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = hipAddressModeClamp;
  hipTextureObject_t in;
  hipSurfaceObject_t out;
  require(hipCreateTextureObject(&in, &source, &sampling, nullptr));
  require(hipCreateSurfaceObject(&out, &target));

  blur<<<dim3((width + 7) / 8, (height + 7) / 8), dim3(8, 8)>>>(in, out);
  require(hipGetLastError());
  require(hipMemcpy2DFromArray(output, pitch, target.res.array.array, 0, 0,
                               pitch, height, hipMemcpyDeviceToHost));

  int wrong = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      for (int channel = 0; channel < 4; ++channel)
        wrong += float(output[y][x][channel]) != expected(x, y, channel);
  printf("blur of %dx%d pixels: %d wrong values\n", width, height, wrong);
  return wrong != 0;
}
