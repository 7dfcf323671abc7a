// Whatever Sema accepts reaches an object file: every access and shape with
// halves, and every data type with every access.
// DEFINE: %{compile} = %clangxx --target=amdgcn-amd-amdhsa -nogpulib -I%build/include \
// DEFINE:   -c %s -o %t.o
// RUN: %{compile} -mcpu=gfx700 -O2
// RUN: %{compile} -mcpu=gfx803 -O2
// RUN: %{compile} -mcpu=gfx810 -O2
// RUN: %{compile} -mcpu=gfx900 -O1
// RUN: %{compile} -mcpu=gfx90a -O2
// RUN: %{compile} -mcpu=gfx1100 -O0
// RUN: %{compile} -mcpu=gfx1201 -O2

#include <tessera/image.h>

using namespace tessera::image;

struct Inputs {
  descriptor t;
  sampler s;
  int x;
  float u;
};
using In = const Inputs __attribute__((address_space(4))) *;

/// `Axes` has an entry for each axis, and `Layer` one if there are layers.
template <class T, kind K, int... Axes> struct Forms {
  template <class... Layer> static void run(In in, T *v, Layer... layer) {
    descriptor t = in->t;
    sampler s = in->s;
    int x = in->x;
    float u = in->u;
    v[0] = load<T, K>(t, x + Axes..., layer...);
    store<K>(t, v[1], x + Axes..., layer...);
    v[2] = sample<T, K>(t, s, u + Axes..., layer...);
#ifndef __gfx90a__
    v[3] = load_level<T, K>(t, x + Axes..., layer..., x);
    store_level<K>(t, v[4], x + Axes..., layer..., x);
    v[5] = sample_level<T, K>(t, s, u + Axes..., layer..., u);
    v[6] = sample_grad<T, K>(t, s, u + Axes..., layer..., u * Axes...,
                             u - Axes...);
    if constexpr (__is_same(T, texel<_Float16, 4>) &&
                  sizeof...(Axes) + (K != kind::cube) == 3)
      v[7] = gather4<T, 1, K>(t, s, u + Axes..., layer...);
#endif
  }
};

template <class T> void plane(In in, T *v) {
  Forms<T, kind::plain, 1, 2>::run(in, v);
}
#define TYPE(...) template void plane(In, __VA_ARGS__ *);
TYPE(_Float16)
TYPE(texel<_Float16, 1>)
TYPE(texel<_Float16, 2>)
TYPE(texel<_Float16, 3>)
TYPE(texel<_Float16, 4>)
TYPE(float)
TYPE(texel<float, 3>)
TYPE(texel<__bf16, 1>)
TYPE(texel<__bf16, 3>)

using h4 = texel<_Float16, 4>;
void line(In in, h4 *v) { Forms<h4, kind::plain, 1>::run(in, v); }
void volume(In in, h4 *v) { Forms<h4, kind::plain, 1, 2, 3>::run(in, v); }
void lines(In in, h4 *v) { Forms<h4, kind::array, 1>::run(in, v, in->x); }
void planes(In in, h4 *v) { Forms<h4, kind::array, 1, 2>::run(in, v, in->x); }
void cube(In in, h4 *v) { Forms<h4, kind::cube, 1, 2, 3>::run(in, v); }
