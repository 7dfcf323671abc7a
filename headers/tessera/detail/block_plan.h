//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a kernel becomes on the target being compiled: its threads, its stages
/// and the layout of its shared memory. The host learns that at run time, so
/// that one program can hold code for many GPUs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_PLAN_H
#define TESSERA_DETAIL_BLOCK_PLAN_H

#include "block_target.h"
#include <type_traits>

namespace tessera::block {

/// One of a launch's pieces of work.
struct TESSERA_DETAIL_MARK("job") job {
  int row, col, batch;
};

namespace detail {

/// What the host needs to launch.
struct plan {
  /// Which of the launch's kernels this GPU runs.
  int chosen;
  int threads, cluster;
  /// A device may have less shared memory than the GPU that was compiled for.
  int least_stages, most_stages;
  int stage_bytes, other_bytes;
  bool loads_boxes, stores_boxes, is_persistent;
};

/// What the host tells each block.
struct schedule {
  unsigned rows, cols;
  /// Block b has the jobs first + b, first + b + blocks and so on, up to end.
  unsigned first, blocks, end;
  unsigned stages, cluster;

  /// Jobs go down the columns of bands of rows. Those that run at one time then
  /// lie in a square, and share their tiles in the L2 cache. Each even job has
  /// the next one below it, if `rows` is even.
  TESSERA_DETAIL_DEVICE job job_at(unsigned index) const {
    unsigned band = lesser(rows, 16U), place = index % (rows * cols);
    unsigned top = place / (band * cols) * band;
    unsigned height = lesser(band, rows - top), within = place - top * cols;
    return {int(top + within % height), int(within / height),
            int(index / (rows * cols))};
  }
};

template <class K, class = void> struct resident_of {
  struct type {};
  static constexpr bool exists = false;
};
template <class K> struct resident_of<K, std::void_t<typename K::resident>> {
  using type = typename K::resident;
  static constexpr bool exists = true;
};

#define TESSERA_DETAIL_OPTION(name, otherwise)                                 \
  template <class K, class = void> inline constexpr int name##_of = otherwise; \
  template <class K>                                                           \
  inline constexpr int name##_of<K, std::void_t<decltype(+K::name)>> =         \
      K::name;
TESSERA_DETAIL_OPTION(stages, 8)
TESSERA_DETAIL_OPTION(cluster, 1)
TESSERA_DETAIL_OPTION(persistent, true)
#undef TESSERA_DETAIL_OPTION

/// Shared memory holds, in this order: buffers for stores, mbarriers, the
/// resident tiles, and the stages.
template <class K> struct layout {
  using stage = typename K::stage;
  using resident = typename resident_of<K>::type;
  static constexpr bool has_resident = resident_of<K>::exists;

  static constexpr int feed = target<K>::feed;
  static constexpr unsigned team = K::team::size,
                            producers = feed == by_boxes ? 128 : 0,
                            issuers = target<K>::has_tensor_memory ? 128 : 0,
                            threads = team + producers + issuers;
  static constexpr unsigned cluster = target<K>::multicasts ? cluster_of<K> : 1;

  /// Registers hold one step, and a wait's count is a constant.
  static constexpr int useful_stages =
      lesser(stages_of<K>, feed == by_registers ? 2
                           : feed == by_boxes   ? 8
                                                : 3);
  static constexpr int barrier_bytes = feed == by_boxes ? 1024 : 0;
  static constexpr int resident_bytes =
      has_resident ? (sizeof(resident) + 1023) / 1024 * 1024 : 0;
  static constexpr int free_bytes =
      target<K>::shared_bytes - barrier_bytes - resident_bytes;
  static constexpr int room = greater(free_bytes, 0) / int(sizeof(stage));

  /// Each wave has two buffers of 2 KB, unless that costs a stage that matters.
  static constexpr int buffer_bytes =
      feed == by_boxes && room &&
              (free_bytes - int(team) * 128) / int(sizeof(stage)) >=
                  lesser(lesser(room, useful_stages), 4)
          ? team * 128
          : 0;
  static constexpr unsigned stages = unsigned(greater(
      lesser((free_bytes - buffer_bytes) / int(sizeof(stage)), useful_stages),
      1));

  static constexpr int barriers_at = buffer_bytes,
                       resident_at = barriers_at + barrier_bytes,
                       stages_at = resident_at + resident_bytes;

  TESSERA_DETAIL_DEVICE static resident &the_resident() {
    return *reinterpret_cast<resident *>(shared_memory + resident_at);
  }
  TESSERA_DETAIL_DEVICE static stage &stage_in(unsigned slot) {
    return *reinterpret_cast<stage *>(shared_memory + stages_at +
                                      slot * unsigned(sizeof(stage)));
  }

  static constexpr plan plan_as(int chosen) {
    return {chosen,
            int(threads),
            int(cluster),
            feed == by_registers ? 1 : int(lesser(stages, 2U)),
            int(stages),
            int(sizeof(stage)),
            stages_at,
            feed == by_boxes,
            buffer_bytes != 0,
            feed == by_boxes && persistent_of<K>};
  }
};

/// The kernels of one launch.
template <class... Ks> struct choice {
  /// The first with room for three stages, or for all that it asks for; failing
  /// that, the one with room for most.
  static constexpr plan make_plan() {
    int rooms[] = {
        layout<Ks>::room >= lesser(stages_of<Ks>, 3) ? 3 : layout<Ks>::room...};
    int best = 0;
    for (int i = 1; i < int(sizeof...(Ks)); ++i)
      best = rooms[i] > rooms[best] ? i : best;
    plan plans[] = {layout<Ks>::plan_as(best)...};
    return plans[best];
  }
  static constexpr plan chosen = make_plan();
  static constexpr bool fits = (layout<Ks>::room || ...);
};

template <class Choice> __attribute__((device)) plan plan_of = Choice::chosen;

} // namespace detail
} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_PLAN_H
