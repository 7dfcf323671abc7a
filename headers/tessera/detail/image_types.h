//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps the SDKs' classes, such as half and float4, to the scalars and vectors
/// that the image builtins take.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_IMAGE_TYPES_H
#define TESSERA_DETAIL_IMAGE_TYPES_H

#include "config.h"
#include "sdk_types.h"

namespace tessera::detail {

// The number of the members x, y, z and w. Call with three zeros.
template <class T> constexpr int image_channels(long, long, long) { return 1; }
template <class T, class = decltype(T::y)>
constexpr int image_channels(int, long, long) {
  return 2;
}
template <class T, class = decltype(T::z)>
constexpr int image_channels(int, int, long) {
  return 3;
}
template <class T, class = decltype(T::w)>
constexpr int image_channels(int, int, int) {
  return 4;
}

/// Any other type maps to itself, for the builtin to accept or refuse.
template <class T, class = void> struct image_data {
  using type = builtin_type_t<T>;
};

template <bool> struct image_enable {};
template <> struct image_enable<true> {
  using type = void;
};

template <class T>
struct image_data<T, typename image_enable<__is_floating_point(
                         builtin_type_t<decltype(T::x)>)>::type> {
  using type = builtin_type_t<decltype(T::x)> __attribute__((
      ext_vector_type(image_channels<T>(0, 0, 0))));
};

template <class T>
using image_data_t = typename image_data<__remove_cv(T)>::type;

/// A class stands for the number it converts to: in some releases of HIP,
/// threadIdx.x is one.
template <class T> TESSERA_DETAIL_WRAPPER auto image_operand(T value) {
  if constexpr (__is_class(T))
    return +value;
  else
    return value;
}

/// The same channels in another type. A vector of three has room for four.
template <class To, class From>
TESSERA_DETAIL_WRAPPER To image_repack(From from) {
  if constexpr (__is_same(To, From)) {
    return from;
  } else {
    __remove_cv(To) to{};
    __builtin_memcpy(static_cast<void *>(&to), &from,
                     sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
  }
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_IMAGE_TYPES_H
