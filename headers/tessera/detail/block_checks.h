//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a launch checks of a kernel and its arguments, when it is compiled.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_CHECKS_H
#define TESSERA_DETAIL_BLOCK_CHECKS_H

#include "block_steps.h"
#include <utility>

namespace tessera::block::detail {

/// Stands for any one member of `K`, so that they can be counted.
template <class K> struct any_member {
  template <class T, class = std::enable_if_t<!std::is_base_of_v<T, K>>>
  operator T() const;
};

/// A number converts as it would in a call, though braces refuse to narrow it.
template <class Number> struct any_number {
  template <class T, class = std::enable_if_t<std::is_convertible_v<Number, T>>>
  operator T() const;
};

/// What a launch makes of each argument, to initialise a member with it.
template <class T> struct as_member {
  using type =
      std::conditional_t<std::is_arithmetic_v<T>, any_number<T>, const T &>;
};
template <class T> struct as_member<matrix_view<T>> {
  using type = checked_view<T>;
};

template <class K, class... Arguments,
          class = decltype(K{std::declval<Arguments>()...})>
constexpr bool is_made_of(int) {
  return true;
}
template <class K, class...> constexpr bool is_made_of(long) { return false; }

template <class K, class = void> inline constexpr bool has_types = false;
template <class K>
inline constexpr bool
    has_types<K, std::void_t<typename K::stage, decltype(K::team::size)>> =
        true;

template <class K, class = void> inline constexpr bool has_jobs = false;
template <class K>
inline constexpr bool has_jobs<K, std::void_t<decltype(&K::jobs)>> = true;

/// Whether `K` has the functions that a kernel needs.
template <class K> struct member_check {
  using L = layout<K>;
  template <class T> TESSERA_DETAIL_DEVICE static T any();

  template <class C = const K &>
  TESSERA_DETAIL_DEVICE static constexpr auto has_steps(int)
      -> decltype(int(any<C>().steps(job())), true) {
    return true;
  }
  template <class C = const K &>
  TESSERA_DETAIL_DEVICE static constexpr auto has_load(int)
      -> decltype(any<C>().load(any<loader>(), job(), 0,
                                any<typename L::stage &>()),
                  true) {
    return true;
  }
  template <class C = const K &,
            std::enable_if_t<sizeof(C) && !L::has_resident, int> = 0>
  TESSERA_DETAIL_DEVICE static constexpr auto has_compute(int)
      -> decltype(any<C>().compute(job(), any<steps<typename L::stage> &>()),
                  true) {
    return true;
  }
  template <class C = const K &,
            std::enable_if_t<sizeof(C) && L::has_resident, int> = 0>
  TESSERA_DETAIL_DEVICE static constexpr auto has_compute(int)
      -> decltype(any<C>().load(any<loader>(), job(),
                                any<typename L::resident &>()),
                  any<C>().compute(job(), any<const typename L::resident &>(),
                                   any<steps<typename L::stage> &>()),
                  true) {
    return true;
  }
  TESSERA_DETAIL_DEVICE static constexpr bool has_steps(long) { return false; }
  TESSERA_DETAIL_DEVICE static constexpr bool has_load(long) { return false; }
  TESSERA_DETAIL_DEVICE static constexpr bool has_compute(long) {
    return false;
  }
};

inline constexpr char lacks_types[] =
    "a block kernel needs the member types 'team', a block::team, and 'stage', "
    "a struct of tiles";
inline constexpr char lacks_steps[] =
    "a block kernel needs '__device__ int steps(block::job) const'";
inline constexpr char lacks_load[] =
    "a block kernel needs '__device__ void load(block::loader, block::job, int "
    "step, stage &) const'";
inline constexpr char lacks_compute[] =
    "a block kernel needs '__device__ void compute(block::job, "
    "block::steps<stage>) const'";
inline constexpr char lacks_resident[] =
    "a block kernel with a 'resident' needs '__device__ void "
    "load(block::loader, block::job, resident &) const' and '__device__ void "
    "compute(block::job, const resident &, block::steps<stage>) const'";
inline constexpr char lacks_jobs[] = "a launch with no grid needs 'block::grid "
                                     "jobs() const' in each of its kernels";
inline constexpr char has_one_grid[] =
    "kernels with different tiles need different grids; pass none, and give "
    "each a 'block::grid jobs() const'";
inline constexpr char is_bad_team[] =
    "a team has 128, 256, 384 or 512 threads, not {}";
inline constexpr char is_bad_option[] =
    "a kernel's 'stages' must be at least 1, and its 'cluster' 1 or 2";
inline constexpr char is_not_plain[] =
    "a block kernel's members are copied to the GPU as bytes, so they must be "
    "trivially copyable";
inline constexpr char are_other_arguments[] =
    "these {} arguments do not match the kernel's members; pass one for each, "
    "in order, with a block::view of the same element type for a tensor";
inline constexpr char is_too_large[] =
    "one stage needs {} bytes of shared memory, but this GPU has {} for it; "
    "use smaller tiles, or give 'launch' a second kernel that has them";

template <class K, class... Arguments> constexpr bool is_kernel() {
  if constexpr (!require<has_types<K>, lacks_types>) {
    return false;
  } else {
    using M = member_check<K>;
    constexpr bool has_resident = resident_of<K>::exists;
    using resident =
        std::conditional_t<has_resident, typename resident_of<K>::type,
                           typename K::stage>;
    constexpr int threads = K::team::size, cluster = cluster_of<K>;
    constexpr bool is_team =
        threads % 128 == 0 && threads >= 128 && threads <= 512;
    constexpr bool are_options =
        stages_of<K> >= 1 && (cluster == 1 || cluster == 2);
    constexpr bool computes = M::has_compute(0);
    constexpr bool are_enough =
        is_made_of<K, typename as_member<Arguments>::type...>(0);
    constexpr bool has_room_for_more =
        is_made_of<K, typename as_member<Arguments>::type..., any_member<K>>(0);
    constexpr bool are_members = are_enough && !has_room_for_more;
    constexpr const char *lacks = has_resident ? lacks_resident : lacks_compute;
    return sizeof(stage_kind<typename K::stage>) &&
           sizeof(stage_kind<resident>) &&
           require<is_team, is_bad_team, threads> &&
           require<are_options, is_bad_option> &&
           require<std::is_trivially_copyable_v<K>, is_not_plain> &&
           require<M::has_steps(0), lacks_steps> &&
           require<M::has_load(0), lacks_load> && require<computes, lacks> &&
           require<are_members, are_other_arguments, sizeof...(Arguments)>;
  }
}

} // namespace tessera::block::detail

#endif // TESSERA_DETAIL_BLOCK_CHECKS_H
