// Each name of <tessera/image.h>, and so each access, shape, kind of data and
// kind of texture.
#include "checks.h"
#include <tessera/image.h>

using namespace tessera::image;
using Halves = texel<_Float16, 4>;

/// Whether `value` is the start of the texel (x, y, z).
template <class T>
DEVICE static bool is(T value, int x, int y = 0, int z = 0, int level = 0) {
  bool all = true;
  for (int i = 0; i < __builtin_vectorelements(T); ++i)
    all &= float(value[i]) == texel_value(x, y, z, level) << i;
  return all;
}

KERNEL void checks(World *w) {
  if (lane() != 0)
    return;
  __hip_texture **t = w->textures;
  __hip_surface **s = w->surfaces;
  int one = w->one;
  EXPECT(load<_Float16>(t[line], 3) == 3 && load<__bf16>(t[line], one) == 1);
  EXPECT(is(load<texel<_Float16, 2>>(t[plane], one, 2), 1, 2));
  EXPECT(is(load<texel<float, 3>, kind::plain>(t[volume], 1, 2, 3), 1, 2, 3));
  EXPECT(is(load<texel<__bf16, 4>, kind::array>(t[lines], one, 2), 1, 0, 2));
  EXPECT(is(load<Halves, kind::array>(s[planes], one, 2, 3), 1, 2, 3));
  EXPECT(is(load<Halves, kind::cube>(t[cube], one, 2, 5), 1, 2, 5));
  EXPECT(is(load_level<Halves>(t[plane], 1, 0, one), 1, 0, 0, 1));

  // An object starts with its descriptor, and its sampler is 48 bytes in.
  __amdgpu_texture_t pointer;
  __builtin_memcpy(&pointer, &t[plane], sizeof t[plane]);
  descriptor words = *reinterpret_cast<descriptor *>(t[plane]);
  sampler point = reinterpret_cast<sampler *>(t[plane])[3];
  EXPECT(is(load<Halves>(pointer, 3, one), 3, 1));
  EXPECT(is(sample<Halves>(words, point, 0.375f, 0.625f), 1, 2));
  EXPECT(
      is(sample<Halves, kind::array>(t[planes], 0.375f, 0.625f, 3), 1, 2, 3));
  EXPECT(is(sample<Halves, kind::cube>(t[cube], 0.75f, 0.25f, 1), 3, 1, 4));
  EXPECT(is(sample_level<Halves>(t[plane], 0.75f, 0.25f, one), 1, 0, 0, 1));
  EXPECT(is(sample_grad<Halves>(t[line], 0.75f, 0.5f * one, 0), 1, 0, 0, 1));
  Halves corners = gather4<Halves, 1>(t[plane], 0.5f, 0.5f);
  EXPECT(corners.x == 18 && corners.y == 20 && corners.z == 12 &&
         corners.w == 10);

  store(s[plane], Halves{1, 2, 4, 8}, 3, 3);
  EXPECT(is(load<Halves>(s[plane], 3, 3), 1));
  store<kind::cube>(s[cube], texel<__bf16, 4>{2, 4, 8, 16}, 0, 0, one);
  EXPECT(is(load<Halves, kind::cube>(s[cube], 0, 0, 1), 2));
  store_level(s[volume], texel<float, 4>{3, 6, 12, 24}, 1, 1, 1, one);
  EXPECT(is(load_level<Halves>(s[volume], 1, 1, 1, 1), 3));
}
