//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads, stores, samples and gathers on the images of AMD GPUs.
///
/// A texture is an `__amdgpu_texture_t`, a `descriptor`, or a HIP texture or
/// surface object. A `sampler` follows it where one is needed, unless it is a
/// HIP texture object, which has its own. The number of coordinates says
/// whether the image has one, two or three dimensions.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IMAGE_H
#define TESSERA_IMAGE_H

#include "detail/config.h"
#include "detail/image_types.h"

#if defined(__CUDA__) || defined(__HIP__)
#define TESSERA_DETAIL_IMAGE                                                   \
  __attribute__((device, always_inline, artificial, nodebug)) inline
#else
#define TESSERA_DETAIL_IMAGE TESSERA_DETAIL_WRAPPER
#endif

namespace tessera::image {

/// `N` channels of `T`.
template <class T, int N> using texel = T __attribute__((ext_vector_type(N)));

/// The hardware's descriptions of an image and of how to filter it.
using descriptor = int __attribute__((ext_vector_type(8)));
using sampler = int __attribute__((ext_vector_type(4)));

/// In an array, an integer layer follows the coordinates. A cube is sampled by
/// a direction (x, y, z), and loaded or stored by (x, y, face).
enum class kind { plain, array, cube };

namespace detail {

using tessera::detail::image_data_t;
using tessera::detail::image_operand;
using tessera::detail::image_repack;

/// The builtins' name for the shape that has these arguments, of which `Extra`
/// are a level, and each axis has `PerAxis`. A wrong count is left for the
/// builtin to report.
template <kind Kind, int Extra, int PerAxis, class... Args>
constexpr const char *shape() {
  int axes = (-Extra + ... + int(__is_scalar(Args) || __is_class(Args))) -
             (Kind == kind::array);
  axes /= PerAxis;
  if (Kind == kind::plain)
    return axes < 2 ? "1d" : axes == 2 ? "2d" : "3d";
  return Kind == kind::cube ? "cube" : axes < 2 ? "1darray" : "2darray";
}

} // namespace detail

/// `load<T>(texture, x[, y[, z]])`: the texel at integer coordinates.
template <class T, kind Kind = kind::plain, class Texture, class... Args>
TESSERA_DETAIL_IMAGE T load(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_load(
      detail::image_data_t<T>(), detail::shape<Kind, 0, 1, Args...>(), texture,
      detail::image_operand(args)...));
}

/// `load_level<T>(texture, x[, y[, z]], level)`
template <class T, kind Kind = kind::plain, class Texture, class... Args>
TESSERA_DETAIL_IMAGE T load_level(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_load_level(
      detail::image_data_t<T>(), detail::shape<Kind, 1, 1, Args...>(), texture,
      detail::image_operand(args)...));
}

/// `store(texture, value, x[, y[, z]])`
template <kind Kind = kind::plain, class Texture, class T, class... Args>
TESSERA_DETAIL_IMAGE void store(Texture texture, T value, Args... args) {
  __builtin_image_store(detail::image_repack<detail::image_data_t<T>>(value),
                        detail::shape<Kind, 0, 1, Args...>(), texture,
                        detail::image_operand(args)...);
}

/// `store_level(texture, value, x[, y[, z]], level)`
template <kind Kind = kind::plain, class Texture, class T, class... Args>
TESSERA_DETAIL_IMAGE void store_level(Texture texture, T value, Args... args) {
  __builtin_image_store_level(
      detail::image_repack<detail::image_data_t<T>>(value),
      detail::shape<Kind, 1, 1, Args...>(), texture,
      detail::image_operand(args)...);
}

/// `sample<T>(texture[, sampler], u[, v[, w]])`: level 0, filtered.
template <class T, kind Kind = kind::plain, class Texture, class... Args>
TESSERA_DETAIL_IMAGE T sample(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_sample(
      detail::image_data_t<T>(), detail::shape<Kind, 0, 1, Args...>(), texture,
      detail::image_operand(args)...));
}

/// `sample_level<T>(texture[, sampler], u[, v[, w]], level)`
template <class T, kind Kind = kind::plain, class Texture, class... Args>
TESSERA_DETAIL_IMAGE T sample_level(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_sample_level(
      detail::image_data_t<T>(), detail::shape<Kind, 1, 1, Args...>(), texture,
      detail::image_operand(args)...));
}

/// `sample_grad<T>(texture[, sampler], u, v, du_dx, dv_dx, du_dy, dv_dy)`, and
/// likewise in one or three dimensions.
template <class T, kind Kind = kind::plain, class Texture, class... Args>
TESSERA_DETAIL_IMAGE T sample_grad(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_sample_grad(
      detail::image_data_t<T>(), detail::shape<Kind, 0, 3, Args...>(), texture,
      detail::image_operand(args)...));
}

/// `gather4<T, Channel>(texture[, sampler], u, v)`: one channel of the four
/// texels that linear filtering would blend. With (i, j) the least of their
/// coordinates, the order is (i, j+1), (i+1, j+1), (i+1, j), (i, j).
template <class T, int Channel, kind Kind = kind::plain, class Texture,
          class... Args>
TESSERA_DETAIL_IMAGE T gather4(Texture texture, Args... args) {
  return detail::image_repack<T>(__builtin_image_gather4(
      detail::image_data_t<T>(), detail::shape<Kind, 0, 1, Args...>(), Channel,
      texture, detail::image_operand(args)...));
}

} // namespace tessera::image

#undef TESSERA_DETAIL_IMAGE

#endif // TESSERA_IMAGE_H
