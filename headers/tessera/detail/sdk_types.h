//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps the SDKs' 16-bit floating-point classes to the built-in types with the
/// same bits. They are recognised by name: to declare them here would clash
/// with a program or an SDK that defines one as an alias.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_SDK_TYPES_H
#define TESSERA_DETAIL_SDK_TYPES_H

// C++11 is the default of older versions of hipcc.
#if __cplusplus < 201402L
#error "Tessera's headers need C++17: add -std=c++17"
#endif

namespace tessera::detail {

/// Whether the signature of this function, which spells out `T` with its
/// namespaces and without its aliases, ends in `ending`.
template <class T> constexpr bool is_spelled(const char *ending) {
  const char *signature = __PRETTY_FUNCTION__;
  auto length = __builtin_strlen(ending), total = __builtin_strlen(signature);
  return length <= total &&
         __builtin_strcmp(signature + (total - length), ending) == 0;
}

template <class T, bool IsHalf = is_spelled<T>("[T = __half]"),
          bool IsBFloat = is_spelled<T>("[T = __nv_bfloat16]") ||
                          is_spelled<T>("[T = __hip_bfloat16]") ||
                          is_spelled<T>("[T = hip_bfloat16]")>
struct builtin_type {
  using type = T;
};
template <class T> struct builtin_type<T, true, false> {
  using type = _Float16;
};
template <class T> struct builtin_type<T, false, true> {
  using type = __bf16;
};

/// The built-in type that `T` holds; `T` itself unless it is an SDK's class.
template <class T> using builtin_type_t = typename builtin_type<T>::type;

} // namespace tessera::detail

#endif // TESSERA_DETAIL_SDK_TYPES_H
