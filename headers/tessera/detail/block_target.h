//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the plugin tells <tessera/block.h> of the target, and checks for it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_TARGET_H
#define TESSERA_DETAIL_BLOCK_TARGET_H

#include "wmma_fragment.h"

#define TESSERA_DETAIL_DEVICE                                                  \
  __attribute__((device, always_inline, artificial, nodebug)) inline
#define TESSERA_DETAIL_MARK(name) [[clang::annotate("tessera.block." name)]]

namespace tessera::block::detail {

using size_t = decltype(sizeof 0);
using wmma::detail::carrier_t, wmma::detail::per_unit, wmma::detail::scalar_t;

/// How tiles get to shared memory: through registers, by asynchronous copies
/// that end in groups or are counted, or by TMA.
enum feed { by_registers, by_groups, by_count, by_boxes };

/// The plugin adds `feed`, `shared_bytes`, `wave_size`, `dies`,
/// `has_tensor_memory` and `multicasts`. The parameter lets a template's `if
/// constexpr` discard a branch.
template <class = void> struct TESSERA_DETAIL_MARK("target") target {};

/// These name a tile and an accumulator to the builtins. The plugin checks
/// both, and adds `num_elements`, `waves_down`, `waves_apart` and
/// `stores_boxes` to the second.
template <class T, int Rows, int Cols, bool IsTF32, bool IsTransposed>
struct TESSERA_DETAIL_MARK("tile") tile_kind {};
template <class T, int Rows, int Cols, int Threads, bool HasWholeRows>
struct TESSERA_DETAIL_MARK("share") share_kind {};

template <class Stage> struct TESSERA_DETAIL_MARK("stage") stage_kind {};

template <bool Holds, const char *Message, long long... Numbers>
struct TESSERA_DETAIL_MARK("require") requirement {};

/// As a static_assert, but the error is at the user's line. Each "{}" in the
/// message stands for a number.
template <bool Holds, const char *Message, long long... Numbers>
inline constexpr bool require =
    sizeof(requirement<Holds, Message, Numbers...>) && Holds;

template <class T> TESSERA_DETAIL_WRAPPER constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T> TESSERA_DETAIL_WRAPPER constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

TESSERA_DETAIL_DEVICE unsigned thread_number() {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_tid_x();
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_workitem_id_x();
#else
  return 0;
#endif
}

TESSERA_DETAIL_DEVICE unsigned block_number() {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_ctaid_x();
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_workgroup_id_x();
#else
  return 0;
#endif
}

/// All of a block's dynamic shared memory. A swizzle repeats after 1024 bytes.
extern __attribute__((shared, aligned(1024))) char shared_memory[];

} // namespace tessera::block::detail

#endif // TESSERA_DETAIL_BLOCK_TARGET_H
