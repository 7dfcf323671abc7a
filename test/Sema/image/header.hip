// Errors stand at the user's line, and only on the side that uses the code.
// DEFINE: %{flags} = -I%build/include -fsyntax-only -Wall -Wextra -Wpedantic -Xclang -verify-ignore-unexpected=note %s
// RUN: %hip_device --offload-arch=gfx1100 %{flags} -DMISTAKES -Xclang -verify
// RUN: %hip_device --offload-arch=gfx942 %{flags} -Xclang -verify=device
// RUN: %cuda_device --offload-arch=sm_80 %{flags} -std=c++26 -Xclang -verify=device
// RUN: %clangxx -x hip --offload-host-only --offload-arch=gfx1100 -nogpuinc -nogpulib %{flags} -Xclang -verify=host

#include <tessera/image.h>

namespace image = tessera::image;
using h4 = image::texel<_Float16, 4>;
struct __hip_texture;

// clang-format off
__attribute__((global)) void kernel(__hip_texture *t, h4 *out) {
  out[0] = image::sample<h4>(t, 0.5f, 0.5f); // device-error {{has none of AMD's image instructions}}
  out[1] = [=] { return __builtin_image_load(h4(), "1d", t, 0); }(); // device-error {{has none}}
#ifdef MISTAKES
  image::load<double>(t, 0); // expected-error {{image data must be one to four}}
  image::load<h4>(t); // expected-error {{'load' on a 1d image takes 1 coordinate, but 0 were given}}
  image::load<h4>(t, 1, 2, 3, 4); // expected-error {{'load' on a 3d image takes 3 coordinates, but 4 were given}}
  image::load<h4>(t, 0.5f); // expected-error {{must be an integer}}
  image::sample<h4, image::kind::cube>(t, 1, 2); // expected-error {{takes 3 coordinates}}
  image::gather4<h4, 4>(t, 1, 2); // expected-error {{the channel must be from 0 to 3}}
  image::gather4<h4, 0>(t, 1); // expected-error {{a gather needs a 2d, 2darray or cube image}}
  image::store(t, h4(), 1); // expected-error {{a texture object cannot be written}}
#endif
}

__attribute__((host, device)) float both(__hip_texture *t) {
  return __builtin_image_load(0.f, "1d", t, 0); // host-error {{has none}} device-error {{has none}}
}
