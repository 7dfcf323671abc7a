// Results that hang on one rounding are the same on every GPU, at every level.
// RUN: tessera-sim --arch=gfx700 %s
// RUN: tessera-sim --arch=gfx810 -O1 %s
// RUN: tessera-sim --arch=gfx906 -O3 -ffast-math %s
// RUN: tessera-sim --arch=gfx1100 -O0 %s
// RUN: tessera-sim --arch=gfx1100 %s
// RUN: tessera-sim --arch=gfx1201 %s

#include "../sim/Inputs/expect.h"
#include <hip/hip_runtime.h>
#include <initializer_list>
#include <tessera/image.h>

using namespace tessera::image;
using h4 = texel<_Float16, 4>;
using f4 = texel<float, 4>;

constexpr int width = 7, height = 3;

template <class T>
hipTextureObject_t make(T (*at)(int, int), bool is_normalised = false) {
  T *rows = managed<T>(height * 256);
  for (int i = 0; i < height * 256; ++i)
    rows[i] = at(i % 256, i / 256);
  hipResourceDesc resource{hipResourceTypePitch2D};
  resource.res.pitch2D = {rows, hipCreateChannelDesc<T>(), width, height,
                          256 * sizeof(T)};
  hipTextureDesc how{};
  how.normalizedCoords = is_normalised;
  how.readMode =
      sizeof(T) == 1 ? hipReadModeNormalizedFloat : hipReadModeElementType;
  hipTextureObject_t texture;
  EXPECT(!hipCreateTextureObject(&texture, &resource, &how, nullptr));
  return texture;
}

__device__ int bits(_Float16 value) {
  return __builtin_bit_cast(unsigned short, value);
}

// Each float lies three quarters of the way from the half 0x4000 to the next.
__global__ void floats_as_halves(hipTextureObject_t t) {
  EXPECT(bits(load<_Float16>(t, 0, 0)) == 0x4000);
  EXPECT(bits(sample<h4>(t, 1, 0).x) == 0x4000);
  EXPECT(bits(gather4<h4, 0>(t, 1, 1).z) == 0x4000);

  EXPECT(bits(load<float>(t, 2, 0)) == 0x4001);
  EXPECT(bits(sample<f4>(t, 3, 0).x) == 0x4001);
  EXPECT(bits(__builtin_convertvector(gather4<f4, 0>(t, 2, 1), h4).y) ==
         0x4001);
}

// Other formats round to nearest, which is down for 3 / 255 and up for 9 / 255.
__global__ void bytes_as_halves(hipTextureObject_t t) {
  EXPECT(bits(load<_Float16>(t, 0, 0)) == bits(3 / 255.0f));
  EXPECT(bits(load<_Float16>(t, 1, 0)) == bits(9 / 255.0f));
}

// A point filter reads the texel that holds the point, however near its edge.
__global__ void edges(hipTextureObject_t t, float unit_x, float unit_y) {
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      for (float within : {0x1p-12f, 1 - 0x1p-12f}) {
        float u = (x + within) * unit_x, v = (y + within) * unit_y;
        EXPECT(sample<float>(t, u, v) == x + 10 * y);
        EXPECT(sample<_Float16>(t, u, v) == x + 10 * y);
        EXPECT(sample_grad<float>(t, u, v, 0, 0, 0, 0) == x + 10 * y);
      }
    }
  }
}

int main() {
  floats_as_halves<<<1, 1>>>(
      make<float>([](int, int) { return 2 + 0x1.8p-10f; }));
  bytes_as_halves<<<1, 1>>>(make<unsigned char>(
      [](int x, int) -> unsigned char { return x ? 9 : 3; }));
  auto place = [](int x, int y) -> float { return x + 10 * y; };
  edges<<<1, 1>>>(make<float>(place), 1, 1);
  edges<<<1, 1>>>(make<float>(place, true), 1.0f / width, 1.0f / height);
  return hipGetLastError();
}
