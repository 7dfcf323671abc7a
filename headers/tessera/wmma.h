//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Matrix operations that a wave carries out together, on every GPU and CPU.
/// The names are those of nvcuda::wmma; docs/wmma.md is the reference.
///
/// All lanes of a wave must make each call, with the same arguments other than
/// fragments. Template parameters after the fragments' are not for callers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_WMMA_H
#define TESSERA_WMMA_H

#include "detail/wmma_fragment.h"
#include "detail/wmma_print.h"
#include "detail/wmma_staging.h"
#include "detail/wmma_weights.h"

// As with <mma.h>, `half` and `__nv_bfloat16` need no include of their own.
#if defined(__CUDACC__) && __has_include(<cuda_bf16.h>)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace tessera::wmma {

/// Rounds to tf32, to nearest with ties away from zero.
TESSERA_DETAIL_WRAPPER float __float_to_tf32(float value) {
  unsigned bits = __builtin_bit_cast(unsigned, value);
  bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return __builtin_bit_cast(
      float, (is_nan ? bits | 0x400000U : bits + 0x1000U) & ~0x1fffU);
}

/// 2 to the power `x`, for a softmax. On a GPU it is one instruction, good to
/// 2 units in the last place, that flushes subnormal results to zero.
TESSERA_DETAIL_WRAPPER float fast_exp2(float x) {
#if defined(__AMDGCN__)
  return __builtin_amdgcn_exp2f(x);
#elif defined(__NVPTX__)
  return __nvvm_ex2_approx_ftz_f(x);
#else
  return __builtin_exp2f(x);
#endif
}

template <class F, class V = detail::view_of<F>>
TESSERA_DETAIL_WRAPPER void
fill_fragment(F &f, const typename F::fill_argument_type &value) {
  typename V::element bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  V::set(f, __builtin_wmma_fill<typename V::share>(typename V::tag(), bits));
}

// These are macros because the plugin reports an error at the user's line only
// if the builtin stands in the function that the user calls.
#define TESSERA_DETAIL_LOAD(order, ...)                                        \
  V::set(f,                                                                    \
         __builtin_wmma_load<typename V::share>(                               \
             typename V::tag(), order,                                         \
             reinterpret_cast<const detail::scalar_t<T> *>(p), __VA_ARGS__))
#define TESSERA_DETAIL_WRITE(builtin, order, ...)                              \
  builtin(typename V::tag(), order, V::get(f),                                 \
          reinterpret_cast<detail::scalar_t<T> *>(p), __VA_ARGS__)
#define TESSERA_DETAIL_STORE(...)                                              \
  TESSERA_DETAIL_WRITE(__builtin_wmma_store, __VA_ARGS__)
#define TESSERA_DETAIL_ADD(...)                                                \
  TESSERA_DETAIL_WRITE(__builtin_wmma_atomic_add, __VA_ARGS__)
#define TESSERA_DETAIL_WHOLE_GRANULES                                          \
  TESSERA_DETAIL_WHOLE_BYTES TESSERA_DETAIL_REFUSE(                            \
      V::is_split_by(e), "this extent splits a byte of 4-bit elements, or a "  \
                         "group of interleaved ones; pad the matrix")
#define TESSERA_DETAIL_BY_LAYOUT(access, ...)                                  \
  (layout == mem_row_major ? access(mem_row_major, __VA_ARGS__)                \
                           : access(mem_col_major, __VA_ARGS__))

/// Loads a matrix_a or matrix_b whose rows or columns are `ld` elements apart.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("1")
void load_matrix_sync(F &f, const T *p,
                      unsigned ld) TESSERA_DETAIL_WHOLE_BYTES {
  TESSERA_DETAIL_LOAD(detail::own_order, ld);
}

/// Loads any other fragment.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("1")
void load_matrix_sync(F &f, const T *p, unsigned ld, layout_t layout) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_LOAD, ld);
}

/// Loads what lies inside `e` and zeros elsewhere, from any pointer and stride.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("1")
void load_matrix_sync(F &f, const T *p, unsigned ld,
                      extent e) TESSERA_DETAIL_WHOLE_GRANULES {
  TESSERA_DETAIL_LOAD(detail::own_order, ld, e.rows, e.cols);
}

template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("1")
void load_matrix_sync(F &f, const T *p, unsigned ld, layout_t layout,
                      extent e) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_LOAD, ld, e.rows, e.cols);
}

/// Stores an accumulator. Every lane of the wave can read it afterwards.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void store_matrix_sync(T *p, const F &f, unsigned ld, layout_t layout) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_STORE, ld);
}

/// Stores what lies inside `e`, to any pointer and stride.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void store_matrix_sync(T *p, const F &f, unsigned ld, layout_t layout,
                       extent e) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_STORE, ld, e.rows, e.cols);
}

/// Stores a matrix_a or matrix_b, in the layout of its type.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void store_matrix_sync(T *p, const F &f,
                       unsigned ld) TESSERA_DETAIL_WHOLE_BYTES {
  TESSERA_DETAIL_STORE(detail::own_order, ld);
}

template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void store_matrix_sync(T *p, const F &f, unsigned ld,
                       extent e) TESSERA_DETAIL_WHOLE_GRANULES {
  TESSERA_DETAIL_STORE(detail::own_order, ld, e.rows, e.cols);
}

/// Adds each element of an accumulator, a per_row or a per_col to memory, once
/// and atomically.
template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void atomic_add_matrix_sync(T *p, const F &f, unsigned ld, layout_t layout) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_ADD, ld);
}

template <class F, class T, class V = detail::view_of<F>>
TESSERA_DETAIL_ACCESS("0")
void atomic_add_matrix_sync(T *p, const F &f, unsigned ld, layout_t layout,
                            extent e) {
  TESSERA_DETAIL_BY_LAYOUT(TESSERA_DETAIL_ADD, ld, e.rows, e.cols);
}

#undef TESSERA_DETAIL_WRITE
#undef TESSERA_DETAIL_ADD
#undef TESSERA_DETAIL_WHOLE_GRANULES
#undef TESSERA_DETAIL_LOAD
#undef TESSERA_DETAIL_STORE
#undef TESSERA_DETAIL_BY_LAYOUT

#define TESSERA_DETAIL_MMA(satf)                                               \
  __builtin_wmma_mma<typename VD::share>(                                      \
      typename VD::tag(), typename VA::tag(), typename VB::tag(),              \
      typename VC::tag(), satf, VA::get(a), VB::get(b), VC::get(c))

/// `d = a * b + c`. With `satf`, an integer result is clamped instead of
/// wrapping; infinity becomes the largest finite number, and NaN zero.
template <class D, class A, class B, class C, class VD = detail::view_of<D>,
          class VA = detail::view_of<A>, class VB = detail::view_of<B>,
          class VC = detail::view_of<C>>
TESSERA_DETAIL_WRAPPER void mma_sync(D &d, const A &a, const B &b, const C &c,
                                     bool satf) {
  if (satf)
    VD::set(d, TESSERA_DETAIL_MMA(true));
  else
    VD::set(d, TESSERA_DETAIL_MMA(false));
}

template <class D, class A, class B, class C, class VD = detail::view_of<D>,
          class VA = detail::view_of<A>, class VB = detail::view_of<B>,
          class VC = detail::view_of<C>>
TESSERA_DETAIL_WRAPPER void mma_sync(D &d, const A &a, const B &b, const C &c) {
  VD::set(d, TESSERA_DETAIL_MMA(false));
}

template <class D, class A, class B, class C, class VD = detail::view_of<D>,
          class VA = detail::view_of<A>, class VB = detail::view_of<B>,
          class VC = detail::view_of<C>>
TESSERA_DETAIL_WRAPPER void mma_sync(D &d, const A &a, const B &b, const C &c,
                                     full_precision_t) {
  if constexpr (detail::sums_coarsely<typename VA::scalar, typename VB::scalar,
                                      890> &&
                __is_same(typename VD::share, typename VC::share))
    VD::set(d, VC::get(c) + __builtin_wmma_mma<typename VD::share>(
                                typename VD::tag(), typename VA::tag(),
                                typename VB::tag(), typename VC::tag(), false,
                                VA::get(a), VB::get(b),
                                VC::get(typename VC::type())));
  else
    VD::set(d, TESSERA_DETAIL_MMA(false));
}

#undef TESSERA_DETAIL_MMA

/// `d = (a * a_scales) * (b * b_scales) + c`, for MXFP8, MXFP4 and NVFP4.
template <class D, class A, class SA, class B, class SB, class C,
          class VD = detail::view_of<D>, class VA = detail::view_of<A>,
          class VSA = detail::view_of<SA>, class VB = detail::view_of<B>,
          class VSB = detail::view_of<SB>, class VC = detail::view_of<C>>
TESSERA_DETAIL_WRAPPER void mma_sync(D &d, const A &a, const SA &a_scales,
                                     const B &b, const SB &b_scales,
                                     const C &c) {
  VD::set(d, __builtin_wmma_mma_scaled<typename VD::share>(
                 typename VD::tag(), typename VA::tag(), typename VB::tag(),
                 typename VC::tag(), typename VSA::tag(), typename VSB::tag(),
                 VA::get(a), VB::get(b), VC::get(c), VSA::get(a_scales),
                 VSB::get(b_scales)));
}

/// Copies a tile into a fragment of any use and element type that has the same
/// rows and columns. Elements convert as by `static_cast`.
template <class To, class From, class VT = detail::view_of<To>,
          class VF = detail::view_of<From>>
TESSERA_DETAIL_WRAPPER void convert(To &to, const From &from) {
  VT::set(to, __builtin_wmma_convert<typename VT::share>(
                  typename VT::tag(), typename VF::tag(), VF::get(from)));
}

/// As `convert`, with rows and columns exchanged.
template <class To, class From, class VT = detail::view_of<To>,
          class VF = detail::view_of<From>>
TESSERA_DETAIL_WRAPPER void transpose(To &to, const From &from) {
  VT::set(to, __builtin_wmma_transpose<typename VT::share>(
                  typename VT::tag(), typename VF::tag(), VF::get(from)));
}

#define TESSERA_DETAIL_REDUCE_WITH(builtin, code)                              \
  VT::set(to, builtin<typename VT::share>(                                     \
                  typename VT::tag(), typename VF::tag(),                      \
                  static_cast<int>(reduce_op::code), VF::get(from)))
#define TESSERA_DETAIL_REDUCE(builtin)                                         \
  (op == reduce_op::sum   ? TESSERA_DETAIL_REDUCE_WITH(builtin, sum)           \
   : op == reduce_op::max ? TESSERA_DETAIL_REDUCE_WITH(builtin, max)           \
                          : TESSERA_DETAIL_REDUCE_WITH(builtin, min))

/// Gives each element of `to` the sum, maximum or minimum of its row in `from`.
/// The two need only have the same number of rows.
template <class To, class From, class VT = detail::view_of<To>,
          class VF = detail::view_of<From>>
TESSERA_DETAIL_WRAPPER void reduce_rows(To &to, const From &from,
                                        reduce_op op) {
  TESSERA_DETAIL_REDUCE(__builtin_wmma_reduce_rows);
}

/// As `reduce_rows`, for columns.
template <class To, class From, class VT = detail::view_of<To>,
          class VF = detail::view_of<From>>
TESSERA_DETAIL_WRAPPER void reduce_cols(To &to, const From &from,
                                        reduce_op op) {
  TESSERA_DETAIL_REDUCE(__builtin_wmma_reduce_cols);
}

/// Gives each element of `to` its row's value in `from`.
template <class To, int M, int N, int K, class T,
          class VT = detail::view_of<To>,
          class VF = detail::view_of<fragment<per_row, M, N, K, T>>>
TESSERA_DETAIL_WRAPPER void
broadcast_rows(To &to, const fragment<per_row, M, N, K, T> &from) {
  TESSERA_DETAIL_REDUCE_WITH(__builtin_wmma_reduce_rows, sum);
}

/// Gives each element of `to` its column's value in `from`.
template <class To, int M, int N, int K, class T,
          class VT = detail::view_of<To>,
          class VF = detail::view_of<fragment<per_col, M, N, K, T>>>
TESSERA_DETAIL_WRAPPER void
broadcast_cols(To &to, const fragment<per_col, M, N, K, T> &from) {
  TESSERA_DETAIL_REDUCE_WITH(__builtin_wmma_reduce_cols, sum);
}

#undef TESSERA_DETAIL_REDUCE_WITH
#undef TESSERA_DETAIL_REDUCE

} // namespace tessera::wmma

#endif // TESSERA_WMMA_H
