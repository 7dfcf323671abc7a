//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps the SDKs' 16-bit floating-point classes to the built-in types with the
/// same bits, without including the SDKs' headers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_SDK_TYPES_H
#define TESSERA_DETAIL_SDK_TYPES_H

struct __half;
struct __nv_bfloat16;
struct __hip_bfloat16;
struct hip_bfloat16;

namespace tessera::detail {

template <class T> struct builtin_type {
  using type = T;
};
template <> struct builtin_type<__half> {
  using type = _Float16;
};
template <> struct builtin_type<__nv_bfloat16> {
  using type = __bf16;
};
template <> struct builtin_type<__hip_bfloat16> {
  using type = __bf16;
};
template <> struct builtin_type<hip_bfloat16> {
  using type = __bf16;
};

/// The built-in type that `T` holds; `T` itself unless it is an SDK's class.
template <class T> using builtin_type_t = typename builtin_type<T>::type;

} // namespace tessera::detail

#endif // TESSERA_DETAIL_SDK_TYPES_H
