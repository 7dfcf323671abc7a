//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The types of <tessera/wmma.h>.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_WMMA_FRAGMENT_H
#define TESSERA_DETAIL_WMMA_FRAGMENT_H

#include "config.h"
#include "sdk_types.h"

/// Marks a wrapper whose arguments of these numbers point to a tile. Clang
/// records the line of each call of a function that has this attribute, so the
/// lowering, which removes it, can refuse a lane's own memory at that line.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define TESSERA_DETAIL_ACCESS(arguments)                                       \
  __attribute__((                                                              \
      warning("tessera.wmma.memory " arguments))) TESSERA_DETAIL_WRAPPER
#else
#define TESSERA_DETAIL_ACCESS(arguments) TESSERA_DETAIL_WRAPPER
#endif

namespace tessera::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
/// One value for each row of an accumulator of the same shape. Every lane that
/// holds part of a row has a copy of that row's value.
struct per_row;
struct row_major;
struct col_major;

namespace precision {
/// A `float` of which a product uses at least the top ten mantissa bits.
struct tf32;
} // namespace precision

enum layout_t { mem_row_major, mem_col_major };
enum class reduce_op { sum, max, min };

/// How many rows and columns, counted from a tile's corner, exist in memory.
/// Either may exceed the tile's, or be zero or negative. An unsigned count in
/// the upper half of its type's range has wrapped below zero, and so means
/// none.
struct extent {
  int rows = 0, cols = 0;

  extent() = default;

  template <class Rows, class Cols>
  TESSERA_DETAIL_WRAPPER constexpr extent(Rows row_count, Cols col_count)
      : rows(clamp(row_count)), cols(clamp(col_count)) {}

private:
  template <class T> TESSERA_DETAIL_WRAPPER static constexpr int clamp(T n) {
    if constexpr (__is_enum(T))
      return clamp(static_cast<__underlying_type(T)>(n));
    else if constexpr (__is_class(T))
      return clamp(+n);
    else if constexpr (__is_same(T, int) || __is_same(T, unsigned))
      return static_cast<int>(n);
    else if constexpr (sizeof(T) < sizeof(int))
      return has_wrapped(n) ? 0 : static_cast<int>(n);
    else if (n < 1 || has_wrapped(n))
      return 0;
    else
      return n < 0x7fffffff ? static_cast<int>(n) : 0x7fffffff;
  }

  /// A byte can hold the 128 rows of the largest tile, so that is a real count.
  template <class T>
  TESSERA_DETAIL_WRAPPER static constexpr bool has_wrapped(T n) {
    if constexpr (__is_unsigned(T) && !__is_same(T, bool))
      return n > static_cast<T>(-1) / 2 && n != 128;
    else
      return false;
  }
};

namespace detail {

/// Names a fragment type to the builtins. The plugin checks each instantiation,
/// and adds the constants `num_elements` and `wave_size` to it.
template <int Use, int M, int N, int K, class Element, int Order, bool IsTF32>
struct [[clang::annotate("tessera.wmma.kind")]] kind {};

template <class Use>
inline constexpr int use_code = __is_same(Use, matrix_a)      ? 0
                                : __is_same(Use, matrix_b)    ? 1
                                : __is_same(Use, accumulator) ? 2
                                : __is_same(Use, per_row)     ? 3
                                                              : -1;

/// Stands for no layout in a type, and for the type's own in an access.
inline constexpr int own_order = 2;

template <class Layout>
inline constexpr int order_code = __is_same(Layout, row_major)   ? mem_row_major
                                  : __is_same(Layout, col_major) ? mem_col_major
                                  : __is_same(Layout, void)      ? own_order
                                                                 : -1;

template <class T> struct storage {
  using type = T;
};
template <> struct storage<precision::tf32> {
  using type = float;
};

/// `T` as the builtins see it: tf32 and the SDKs' classes are built-in types.
template <class T> struct scalar {
  using type = tessera::detail::builtin_type_t<typename storage<T>::type>;
};
template <class T> struct scalar<const T> {
  using type = const typename scalar<T>::type;
};
template <class T> using scalar_t = typename scalar<T>::type;

template <class Use, int M, int N, int K, class T, class Layout>
using kind_for = kind<use_code<Use>, M, N, K, scalar_t<T>, order_code<Layout>,
                      __is_same(T, precision::tf32)>;

} // namespace detail

/// The number of lanes that hold a fragment together. It is 1 on a CPU, and so
/// in the host code of a CUDA or HIP program, where it cannot size a launch.
inline constexpr int wave_size =
    detail::kind_for<accumulator, 16, 16, 16, float, void>::wave_size;

/// One lane's share of a tile. For a product of shape M x N x K, a matrix_a has
/// M x K elements, a matrix_b K x N, and an accumulator M x N.
template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  using element_type = T;
  using storage_element_type = typename detail::storage<T>::type;
  using fill_argument_type = storage_element_type;

  static constexpr int num_elements =
      detail::kind_for<Use, M, N, K, T, Layout>::num_elements;
  static constexpr int num_storage_elements = num_elements;

  alignas(8) storage_element_type x[num_elements];

  /// The row of the tile in which `x[i]` lies.
  TESSERA_DETAIL_WRAPPER static int row(int i) {
    return __builtin_wmma_row<int>(detail::kind_for<Use, M, N, K, T, Layout>(),
                                   i);
  }
  /// The column of the tile in which `x[i]` lies.
  TESSERA_DETAIL_WRAPPER static int col(int i) {
    return __builtin_wmma_col<int>(detail::kind_for<Use, M, N, K, T, Layout>(),
                                   i);
  }
};

namespace detail {

/// A fragment as the builtins take it: a tag, and `x` as one value.
template <class Fragment> struct view;
template <class Use, int M, int N, int K, class T, class Layout>
struct view<fragment<Use, M, N, K, T, Layout>> {
  using type = fragment<Use, M, N, K, T, Layout>;
  using tag = kind_for<Use, M, N, K, T, Layout>;
  using element = scalar_t<T>;
  typedef element share __attribute__((matrix_type(type::num_elements, 1)));
  typedef share aliasing_share __attribute__((may_alias));

  TESSERA_DETAIL_WRAPPER static share get(const type &f) {
    return *reinterpret_cast<const aliasing_share *>(f.x);
  }
  TESSERA_DETAIL_WRAPPER static void set(type &f, share value) {
    *reinterpret_cast<aliasing_share *>(f.x) = value;
  }
};

/// Finds the fragment that a class is, or is derived from.
template <class Use, int M, int N, int K, class T, class Layout>
view<fragment<Use, M, N, K, T, Layout>>
view_for(fragment<Use, M, N, K, T, Layout> *);

/// Does not exist for other types, or for a const fragment.
template <class F>
using view_of = decltype(view_for(static_cast<F *>(nullptr)));

} // namespace detail
} // namespace tessera::wmma

#endif // TESSERA_DETAIL_WMMA_FRAGMENT_H
