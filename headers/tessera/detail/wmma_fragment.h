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

#include "../formats.h"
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

/// An error at each call for which `condition` is a constant, and holds.
#define TESSERA_DETAIL_REFUSE(condition, message)                              \
  _Pragma("clang diagnostic push")                                             \
      _Pragma("clang diagnostic ignored \"-Wgcc-compat\"")                     \
          __attribute__((diagnose_if(condition, message, "error"))) _Pragma(   \
              "clang diagnostic pop")

/// For a function that takes a pointer to `T` and a stride `ld`.
#define TESSERA_DETAIL_WHOLE_BYTES                                             \
  TESSERA_DETAIL_REFUSE(                                                       \
      detail::is_unpacked<T>,                                                  \
      "4-bit elements lie two to a byte; pass a pointer to packed<T>")         \
  TESSERA_DETAIL_REFUSE(ld % detail::per_unit<T> != 0,                         \
                        "an odd stride splits a byte of 4-bit elements; pad "  \
                        "each row or column to an even length")

namespace tessera::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
/// One value for each row of an accumulator of the same shape. Every lane that
/// holds part of a row has a copy of that row's value.
struct per_row;
/// Likewise, one value for each column.
struct per_col;
/// One value for each `Block` elements along K: M x K / Block of them for a
/// matrix_a, and K / Block x N for a matrix_b.
template <int Block> struct scale_a;
template <int Block> struct scale_b;
struct row_major;
struct col_major;
/// The layout of weights that `interleave` has packed.
struct interleaved;

namespace precision {
/// A `float` of which a product uses at least the top ten mantissa bits.
struct tf32;
} // namespace precision

enum layout_t { mem_row_major, mem_col_major };
enum class reduce_op { sum, max, min };

/// Asks that products of 8-bit floats be added to their sums in `float`, on the
/// GPUs whose matrix unit keeps fewer bits.
inline constexpr struct full_precision_t {
} full_precision;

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
/// and adds the constants `num_elements`, `num_storage_elements` and
/// `wave_size`.
template <int Use, int M, int N, int K, class Element, int Order, bool IsTF32>
struct [[clang::annotate("tessera.wmma.kind")]] kind {};

template <class Use>
inline constexpr int use_code = __is_same(Use, matrix_a)      ? 0
                                : __is_same(Use, matrix_b)    ? 1
                                : __is_same(Use, accumulator) ? 2
                                : __is_same(Use, per_row)     ? 3
                                : __is_same(Use, per_col)     ? 4
                                                              : -1;
template <int Block>
inline constexpr int use_code<scale_a<Block>> = 5 + 8 * (Block < 0 ? 0 : Block);
template <int Block>
inline constexpr int use_code<scale_b<Block>> = use_code<scale_a<Block>> + 1;

/// Stands for no layout in a type, and for the type's own in an access.
inline constexpr int own_order = 2;

template <class Layout>
inline constexpr int order_code = __is_same(Layout, row_major)   ? mem_row_major
                                  : __is_same(Layout, col_major) ? mem_col_major
                                  : __is_same(Layout, void)      ? own_order
                                  : __is_same(Layout, interleaved) ? 3
                                                                   : -1;

template <class T> struct storage {
  using type = T;
};
template <> struct storage<precision::tf32> {
  using type = float;
};

template <class T> struct storage<packed<T>> {
  using type = T;
};

/// `T` as the builtins see it: tf32 and the SDKs' classes are built-in types or
/// formats.
template <class T> struct scalar {
  using type = tessera::detail::format_of<
      tessera::detail::builtin_type_t<typename storage<T>::type>>;
};
template <class T> struct scalar<const T> {
  using type = const typename scalar<T>::type;
};
template <class T> using scalar_t = typename scalar<T>::type;

/// The built-in type that carries the bits of `T`.
template <class T>
using carrier_t =
    typename tessera::detail::choice<tessera::detail::is_format<scalar_t<T>>,
                                     unsigned char, scalar_t<T>>::type;

/// How many elements of `T` lie in one element of an array.
template <class T>
inline constexpr int per_unit =
    tessera::detail::format_traits<scalar_t<__remove_cv(T)>>::bits == 4 ? 2 : 1;

/// Whether an array of `T` has a byte for each element of 4 bits.
template <class T> inline constexpr bool is_unpacked = per_unit<T> == 2;
template <class T> inline constexpr bool is_unpacked<packed<T>> = false;
template <class T> inline constexpr bool is_unpacked<const T> = is_unpacked<T>;

/// Whether this GPU's matrix unit keeps fewer bits than `float` has, as it sums
/// products of these types. Up to `Last`, that is where they reach it as they
/// are.
template <class A, class B, int Last>
inline constexpr bool sums_coarsely =
#if defined(__CUDA_ARCH__)
    __CUDA_ARCH__ >= 890 && __CUDA_ARCH__ <= Last &&
    (__is_same(A, e4m3) || __is_same(A, e5m2)) &&
    (__is_same(B, e4m3) || __is_same(B, e5m2));
#else
    false;
#endif

/// The `x` of a fragment that has two elements in each byte.
template <class T, int Bytes> struct nibbles {
  /// It differs from `T` if that is an SDK's class.
  using format = scalar_t<T>;

  class reference {
  public:
    TESSERA_DETAIL_WRAPPER reference(packed<format> &byte, int half)
        : pair(byte), which(half) {}
    reference(const reference &) = default;
    TESSERA_DETAIL_WRAPPER operator T() const {
      return __builtin_bit_cast(T, pair[which]);
    }
    template <class U, class = decltype(static_cast<U>(format())),
              typename tessera::detail::choice<tessera::detail::is_format<U>,
                                               void, int>::type = 0>
    TESSERA_DETAIL_WRAPPER explicit operator U() const {
      return static_cast<U>(pair[which]);
    }
    TESSERA_DETAIL_WRAPPER unsigned char bits() const {
      return pair[which].bits();
    }
    TESSERA_DETAIL_WRAPPER reference &operator=(T value) {
      pair.set(which, __builtin_bit_cast(format, value));
      return *this;
    }
    TESSERA_DETAIL_WRAPPER reference &operator=(const reference &other) {
      return *this = other.operator T();
    }

  private:
    packed<format> &pair;
    int which;
  };

  TESSERA_DETAIL_WRAPPER reference operator[](int i) {
    return {pairs[i >> 1], i & 1};
  }
  TESSERA_DETAIL_WRAPPER const T operator[](int i) const {
    return __builtin_bit_cast(T, pairs[i >> 1][i & 1]);
  }

  packed<format> pairs[Bytes];
};

template <class T, int Count, int Units> struct elements {
  using type = nibbles<T, Units>;
};
template <class T, int Count> struct elements<T, Count, Count> {
  using type = T[Count];
};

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
  static constexpr int num_storage_elements =
      detail::kind_for<Use, M, N, K, T, Layout>::num_storage_elements;

  alignas(8) typename detail::elements<storage_element_type, num_elements,
                                       num_storage_elements>::type x;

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
  using element = carrier_t<T>;
  typedef element share
      __attribute__((matrix_type(type::num_storage_elements, 1)));
  typedef share aliasing_share __attribute__((may_alias));

  using scalar = scalar_t<T>;
  static constexpr int block = use_code<Use> / 8 ? use_code<Use> / 8 : 1;
  static constexpr bool is_left =
                            __is_same(Use, matrix_a) || use_code<Use> % 8 == 5,
                        is_right =
                            __is_same(Use, matrix_b) || use_code<Use> % 8 == 6;
  static constexpr int rows = is_right                  ? K / block
                              : __is_same(Use, per_col) ? 1
                                                        : M,
                       cols = is_left                   ? K / block
                              : __is_same(Use, per_row) ? 1
                                                        : N;
  static constexpr bool is_interleaved = __is_same(Layout, interleaved),
                        is_by_columns = __is_same(Layout, col_major) ||
                                        (is_interleaved && is_right);

  /// Whether an extent ends within a byte, or within interleaved elements.
  TESSERA_DETAIL_WRAPPER static constexpr bool is_split_by(extent e) {
    int length = is_by_columns ? e.rows : e.cols;
    return length > 0 && length < (is_by_columns ? rows : cols) &&
           length % (per_unit<T> * (is_interleaved ? 32 : 1)) != 0;
  }

  TESSERA_DETAIL_WRAPPER static share get(const type &f) {
    return *reinterpret_cast<const aliasing_share *>(&f.x);
  }
  TESSERA_DETAIL_WRAPPER static void set(type &f, share value) {
    *reinterpret_cast<aliasing_share *>(&f.x) = value;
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
