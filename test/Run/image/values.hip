// Every operation on every shape, against the formula that filled the image.
// RUN: tessera-sim --arch=gfx700 %s
// RUN: tessera-sim --arch=gfx803 -O0 %s
// RUN: tessera-sim --arch=gfx90a %s
// RUN: tessera-sim --arch=gfx1030 -O1 %s
// RUN: tessera-sim --arch=gfx1100 -O3 -include cmath %s
// RUN: tessera-sim --arch=gfx1201 %s

#include "../sim/Inputs/expect.h"
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <tessera/image.h>

using namespace tessera::image;
using h2 = texel<_Float16, 2>;
using h3 = texel<_Float16, 3>;
using h4 = texel<_Float16, 4>;
using b4 = texel<__bf16, 4>;
using f4 = texel<float, 4>;

/// Exact in half, and linear, so that it also predicts filtered values.
__host__ __device__ f4 at(float x, float y = 0, float z = 0, int level = 0) {
  float v = x + 8 * y + 64 * z + 400 * level;
  return {v, -v, v / 4, 2 * v + 1};
}

template <class T> __device__ bool same(T value, f4 expected) {
  for (int i = 0; i < __builtin_vectorelements(T); ++i)
    if (value[i] != expected[i])
      return false;
  return true;
}

struct Image {
  hipTextureObject_t texture;
  hipSurfaceObject_t surface;
};

/// Two levels of floats, filled by at().
Image make(hipExtent size, unsigned flags = 0, hipTextureDesc how = {}) {
  hipChannelFormatDesc format = hipCreateChannelDesc<float4>();
  hipResourceDesc resource{hipResourceTypeMipmappedArray};
  EXPECT(!hipMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, size, 2,
                                  flags));
  for (int level = 0; level < 2; ++level) {
    size_t w = size.width >> level, h = max(size.height >> level, size_t(1));
    size_t d = max(flags ? size.depth : size.depth >> level, size_t(1));
    f4 texels[512];
    for (size_t i = 0; i < w * h * d; ++i)
      texels[i] = at(i % w, i / w % h, i / w / h, level);
    hipMemcpy3DParms copy{};
    hipGetMipmappedArrayLevel(&copy.dstArray, resource.res.mipmap.mipmap,
                              level);
    copy.srcPtr = make_hipPitchedPtr(texels, w * sizeof(f4), w, h);
    copy.extent = {w, h, d};
    copy.kind = hipMemcpyHostToDevice;
    EXPECT(!hipMemcpy3D(&copy));
  }
  how.maxMipmapLevelClamp = 1;
  Image image;
  EXPECT(!hipCreateTextureObject(&image.texture, &resource, &how, nullptr));
  EXPECT(!hipCreateSurfaceObject(&image.surface, &resource));
  return image;
}

struct Images {
  Image line, plane, volume, lines, planes, cube, smooth;
};

__global__ void types(Images m, int x, int y) {
  auto t = m.plane.texture;
  f4 v = at(x, y);
  EXPECT(load<_Float16>(t, x, y) == v.x && load<float>(t, x, y) == v.x);
  EXPECT(same(load<texel<_Float16, 1>>(t, x, y), v) &&
         same(load<h2>(t, x, y), v));
  EXPECT(same(load<h3>(t, x, y), v) && same(load<texel<float, 3>>(t, x, y), v));
  EXPECT(same(load<b4>(t, x, y), v) && load<__bf16>(t, x, y) == v.x);
  EXPECT(load<h4>(t, x, y).z == v.z && load<f4>(t, x, y).w == v.w);
  EXPECT(float(load<half>(t, x, y)) == v.x &&
         float(load<half2>(t, x, y).y) == v.y);
  EXPECT(load<float3>(t, x, y).z == v.z &&
         float(load<__hip_bfloat16>(t, x, y)) == v.x);
  struct Index {
    __device__ operator unsigned() const { return 2; }
  };
  EXPECT(same(load<h4>(t, Index(), Index()), at(2, 2)));
  // 2 * 201 + 1 is a tie in bf16.
  EXPECT(load<b4>(m.volume.texture, 1, 1, 3).w == 404);
  EXPECT(same(load<h4>(t, -1, y), 0) && same(load<h4>(t, x, 4), 0));
}

__global__ void descriptors(Images m, int x, int y) {
  const void *object = m.plane.texture;
  descriptor words = *(const descriptor *)object;
  sampler point = *((const sampler *)object + 3);
  sampler linear = *((const sampler *)m.smooth.texture + 3);
  EXPECT(same(load<h4>(words, x, y), at(x, y)));

#if __clang_major__ >= 22 && defined(__HIP_DEVICE_COMPILE__)
  __amdgpu_texture_t pointer;
  memcpy(&pointer, &object, sizeof object);
  EXPECT(same(load<h4>(pointer, x, y), at(x, y)));
  EXPECT(same(sample<h4>(pointer, point, x + 0.9f, y), at(x, y)));
  EXPECT(same(
      (h4)__builtin_amdgcn_image_load_2d_v4f16_i32(15, x, y, pointer, 0, 0),
      at(x, y)));
#endif
  EXPECT(same(load<h4>(m.plane.surface, x, y), at(x, y)));
  EXPECT(same(sample<h4>(words, point, x + 0.9f, y), at(x, y)));
  EXPECT(same(sample<h4>(words, linear, 0.25f, 0.5f), at(1.5, 1.5)));
  EXPECT(same(sample<h4>(m.plane.texture, linear, 0.25f, 0.5f), at(1.5, 1.5)));
}

__global__ void shapes(Images m, int x, int y, int z) {
  EXPECT(same(load<h4>(m.line.texture, x), at(x)));
  EXPECT(same(load<h4>(m.volume.texture, x, y, z), at(x, y, z)));
  EXPECT(same(load<h4, kind::array>(m.lines.texture, x, z), at(x, 0, z)));
  EXPECT(same(load<h4, kind::array>(m.planes.texture, x, y, z), at(x, y, z)));
  EXPECT(same(load<h4, kind::cube>(m.cube.texture, x, y, 5), at(x, y, 5)));

  float u = x + 0.5f, v = y + 0.25f;
  EXPECT(same(sample<h4>(m.line.texture, u), at(x)));
  EXPECT(same(sample<h4>(m.plane.texture, 100, -3), at(7, 0)));
  EXPECT(same(sample<h4>(m.smooth.texture, 1 + u / 8, -1 + 0.125), at(x, 0)));
  EXPECT(same(sample<h4>(m.volume.texture, u, v, z), at(x, y, z)));
  EXPECT(same(sample<h4, kind::array>(m.lines.texture, u, z), at(x, 0, z)));
  EXPECT(same(sample<h4, kind::array>(m.planes.texture, u, v, z), at(x, y, z)));

  // The faces as OpenGL and Vulkan orient them. Each direction meets texel
  // (3, 1) of 4 x 4, or (0, 1) where s is reversed, and so on.
  float a = z * 0.75f, b = z * 0.25f, c = z;
  auto face = [&](float x, float y, float z) {
    return sample<h4, kind::cube>(m.cube.texture, x, y, z);
  };
  EXPECT(same(face(c, b, a), at(0, 1, 0)) && same(face(-c, b, a), at(3, 1, 1)));
  EXPECT(same(face(a, c, b), at(3, 2, 2)) && same(face(a, -c, b), at(3, 1, 3)));
  EXPECT(same(face(a, b, c), at(3, 1, 4)) && same(face(a, b, -c), at(0, 1, 5)));
}

__global__ void extended(Images m, int one) {
#ifndef __gfx90a__
  EXPECT(same(load_level<h4>(m.line.texture, 3, one), at(3, 0, 0, 1)));
  EXPECT(same(load_level<h4>(m.volume.texture, 3, 1, 1, one), at(3, 1, 1, 1)));
  EXPECT(same(load_level<h4, kind::array>(m.planes.texture, 3, 1, 2, one),
              at(3, 1, 2, 1)));
  EXPECT(same(sample_level<h4>(m.smooth.texture, 0.625, 0.25, one),
              at(2, 0, 0, 1)));
  EXPECT(same(sample_level<h4, kind::cube>(m.cube.texture, 0.5, 0.5, 1, one),
              at(1, 0, 4, 1)));

  // The image is twice as wide as high: this step is two texels along u only.
  float step = one * 0.25f;
  EXPECT(same(sample_grad<h4>(m.smooth.texture, 0.625, 0.25, 0, 0, step, 0),
              at(2, 0, 0, 1)));
  EXPECT(same(sample_grad<h4>(m.smooth.texture, 0.625, 0.25, 0, step, 0, 0),
              at(4.5, 0.5)));
  EXPECT(same(sample_grad<h4, kind::array>(m.lines.texture, 2.5, 1, 0, 2 * one),
              at(2, 0, 1, 1)));
  // On each face, a step of the major axis' length across is two texels, and a
  // step along the direction is none.
  for (int face = 0; face < 6 * one; ++face) {
    f4 d = 1.5, across = 0;
    d[face / 2] = face % 2 ? -2 : 2;
    auto level = [&](f4 s) {
      return int(sample_grad<float, kind::cube>(m.cube.texture, d.x, d.y, d.z,
                                                0, 0, 0, s.x, s.y, s.z) /
                 400);
    };
    EXPECT(level(4 * d) == 0);
    across[(face / 2 + 1) % 3] = 2;
    EXPECT(level(across) == 1 && level(across / 2) == 0);
  }

  f4 corners = {at(2, 2).x, at(3, 2).x, at(3, 1).x, at(2, 1).x};
  EXPECT(same(gather4<h4, 0>(m.plane.texture, 3, 2 * one), corners));
  EXPECT(same(gather4<b4, 1>(m.plane.texture, 3, 2 * one), -corners));
  EXPECT(same(gather4<f4, 2, kind::array>(m.planes.texture, 3, 2, one),
              (corners + 64) / 4));
  EXPECT(gather4<h4, 3, kind::cube>(m.cube.texture, 0, 0, one).w ==
         at(1, 1, 4).w);

  store_level(m.plane.surface, h4{1, 2, 3, 4}, 3, 1, one);
  EXPECT(same(load_level<f4>(m.plane.surface, 3, 1, 1), f4{1, 2, 3, 4}));
  EXPECT(same(load<f4>(m.plane.surface, 3, 1), at(3, 1)));
#endif
}

__global__ void stores(Images m, int x, h4 value) {
  f4 wide = __builtin_convertvector(value, f4);
  store(m.line.surface, value, x);
  store(m.volume.surface, wide, x, 1, 2);
  store<kind::array>(m.lines.surface, __builtin_convertvector(value, b4), x, 2);
  store<kind::array>(m.planes.surface,
                     make_float4(value.w, value.x, 0.5f, value.y), x, 1, 2);
  store<kind::cube>(m.cube.surface, value, x, 1, 4);
  store(m.line.surface, value, 8);
  EXPECT(same(load<f4>(m.line.surface, x), wide) &&
         same(load<f4>(m.line.surface, 7), at(7)));
  EXPECT(same(load<f4>(m.volume.surface, x, 1, 2), wide));
  EXPECT(same(load<f4, kind::array>(m.lines.surface, x, 2), wide));
  EXPECT(same(load<f4, kind::array>(m.planes.surface, x, 1, 2),
              f4{4, 1, 0.5, -2}));
  EXPECT(same(load<f4, kind::cube>(m.cube.surface, x, 1, 4), wide));
}

__global__ void bytes(hipSurfaceObject_t s) {
  EXPECT(same(load<f4>(s, 2, 1), f4{0.2f, 1, 0, 1}));
  store(s, h2{0.4, 7}, 0, 1);
}

int main() {
  hipTextureDesc normalised{};
  normalised.normalizedCoords = 1;
  hipTextureDesc smooth = normalised;
  smooth.filterMode = hipFilterModeLinear;
  Images m = {make({8, 0, 0}),
              make({8, 4, 0}),
              make({8, 4, 4}),
              make({8, 0, 3}, hipArrayLayered),
              make({8, 4, 3}, hipArrayLayered),
              make({4, 4, 6}, hipArrayCubemap, normalised),
              make({8, 4, 0}, 0, smooth)};
  types<<<1, 1>>>(m, 5, 3);
  descriptors<<<1, 1>>>(m, 6, 1);
  shapes<<<1, 1>>>(m, 3, 1, 2);
  extended<<<1, 1>>>(m, 1);
  stores<<<1, 1>>>(m, 2, h4{1, -2, 3, 4});

  uchar2 *rows = managed<uchar2>(256);
  rows[128 + 2] = {51, 255};
  hipResourceDesc pitched{hipResourceTypePitch2D};
  pitched.res.pitch2D = {rows, hipCreateChannelDesc<uchar2>(), 3, 2, 256};
  hipSurfaceObject_t surface;
  EXPECT(!hipCreateSurfaceObject(&surface, &pitched));
  bytes<<<1, 1>>>(surface);
  EXPECT(rows[128].x == 102 && rows[128].y == 255);
  return hipGetLastError();
}
