//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rings of stages that a team fills for itself. A block has one job, and
/// each step has one barrier. That says both that this step's stage is full,
/// and that the stage of the step before is free.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_RINGS_H
#define TESSERA_DETAIL_BLOCK_RINGS_H

#include "block_steps.h"

namespace tessera::block::detail {

template <class K> struct own_ring : progress {
  using L = layout<K>;
  const K &kernel;
  job j;

  TESSERA_DETAIL_DEVICE own_ring(const K &k, job own) : kernel(k), j(own) {
    count = members<K>::count(kernel, j);
  }

  TESSERA_DETAIL_DEVICE static errand errand_to(errand::purpose what) {
    unsigned thread = thread_number();
    __builtin_assume(thread < L::team);
    return {what, L::team, thread, __builtin_block_wave<unsigned>()};
  }
};

/// Loads the next step into registers before this step's products, and stores
/// it after them.
template <class K> struct register_ring : own_ring<K> {
  using L = layout<K>;
  using own_ring<K>::kernel, own_ring<K>::j, own_ring<K>::index,
      own_ring<K>::count, own_ring<K>::errand_to;

  template <class Tiles> struct cargo {
    static constexpr unsigned chunks = sizeof(Tiles) / 16,
                              passes = (chunks + L::team - 1) / L::team;
    chunk registers[passes];

    /// Runs `load` on `to`. A tile's offset in it picks registers, and so must
    /// become a constant. LLVM does not subtract two constant addresses in
    /// shared memory, so this adds a zero that it cannot yet see to be one.
    template <class... Step>
    TESSERA_DETAIL_DEVICE static void load(const K &kernel, errand &e,
                                           Tiles &to, job j, Step... step) {
      Tiles &same = (&to)[e.wave / 32];
      e.stage = &same;
      members<K>::load(kernel, e, j, step..., same);
    }

    template <class... Step>
    TESSERA_DETAIL_DEVICE void fetch(const K &kernel, Tiles &to, bool is_needed,
                                     job j, Step... step) {
      errand e = errand_to(errand::fetch);
      e.registers = registers;
      e.is_needed = is_needed;
      load(kernel, e, to, j, step...);
    }

    template <class... Step>
    TESSERA_DETAIL_DEVICE void unload(const K &kernel, Tiles &to,
                                      bool is_needed, job j, Step... step) {
      errand e = errand_to(errand::mend);
#pragma unroll
      for (unsigned i = 0; i < passes; ++i)
        if (i * L::team + e.thread < chunks)
          reinterpret_cast<aliasing_chunk *>(&to)[i * L::team + e.thread] =
              registers[i];
      if (is_needed)
        load(kernel, e, to, j, step...);
    }
  };

  cargo<typename L::stage> next;
  bool has_two;
  unsigned slot = 0;

  TESSERA_DETAIL_DEVICE register_ring(const K &k, job own, const schedule &s)
      : own_ring<K>(k, own), has_two(L::stages > 1 && s.stages > 1) {
    if constexpr (L::has_resident) {
      cargo<typename L::resident> all;
      all.fetch(kernel, L::the_resident(), true, j);
      all.unload(kernel, L::the_resident(), true, j);
      __builtin_block_meet();
    }
    if (count) {
      next.fetch(kernel, L::stage_in(0), true, j, 0);
      next.unload(kernel, L::stage_in(0), true, j, 0);
    }
  }

  /// The last step fetches zeros, since a branch round the loads would cost
  /// more.
  TESSERA_DETAIL_DEVICE const typename L::stage &enter() {
    __builtin_block_meet();
    next.fetch(kernel, L::stage_in(0), index + 1 < count, j,
               lesser(index + 1, count - 1));
    __builtin_block_keep_order();
    return L::stage_in(slot);
  }

  TESSERA_DETAIL_DEVICE void leave() {
    __builtin_block_keep_order();
    if (!has_two)
      __builtin_block_meet();
    slot ^= has_two;
    next.unload(kernel, L::stage_in(slot), index + 1 < count, j, index + 1);
  }

  TESSERA_DETAIL_DEVICE void finish() {}
};

/// Keeps the asynchronous copies of all stages but one in flight.
template <class K> struct copy_ring : own_ring<K> {
  using L = layout<K>;
  using own_ring<K>::kernel, own_ring<K>::j, own_ring<K>::index,
      own_ring<K>::count, own_ring<K>::errand_to;

  /// What a wait leaves pending, where it need not wait for the newest step.
  static constexpr unsigned one_step =
      L::feed == by_groups
          ? 1
          : lesser<unsigned>(sizeof(typename L::stage) / 16 / L::team, 48);

  unsigned stages, read_slot = 0, write_slot = 0;
  bool is_newest_counted = false;

  TESSERA_DETAIL_DEVICE copy_ring(const K &k, job own, const schedule &s)
      : own_ring<K>(k, own), stages(L::stages > 2 ? s.stages : L::stages) {
    if constexpr (L::has_resident) {
      errand e = errand_to(errand::start);
      members<K>::load(kernel, e, j, L::the_resident());
    }
#pragma nounroll
    for (int step = 0; step + 1 < int(stages); ++step)
      start(step);
    if constexpr (L::has_resident) {
      __builtin_block_commit();
      __builtin_block_wait(0);
      __builtin_block_meet();
    }
  }

  TESSERA_DETAIL_DEVICE unsigned after(unsigned slot) const {
    return slot + 1 == stages ? 0 : slot + 1;
  }

  TESSERA_DETAIL_DEVICE void start(int step) {
    errand e = errand_to(errand::start);
    if (unsigned(step) < unsigned(count))
      members<K>::load(kernel, e, j, step, L::stage_in(write_slot));
    __builtin_block_commit();
    is_newest_counted = L::feed == by_groups || e.started >= one_step;
    write_slot = after(write_slot);
  }

  TESSERA_DETAIL_DEVICE const typename L::stage &enter() {
    if constexpr (L::stages == 1) {
      __builtin_block_meet();
      start(index);
    }
    if (__builtin_expect(stages > 2 && is_newest_counted, true))
      __builtin_block_wait(one_step);
    else
      __builtin_block_wait(0);
    __builtin_block_meet();
    if constexpr (L::stages > 1)
      start(int(unsigned(index) + stages - 1));
    return L::stage_in(read_slot);
  }

  TESSERA_DETAIL_DEVICE void leave() { read_slot = after(read_slot); }

  /// After a `break`, no copy may land in the memory of a block that has gone.
  TESSERA_DETAIL_DEVICE void finish() {
    if (index < count)
      __builtin_block_wait(0);
  }
};

template <class K>
TESSERA_DETAIL_DEVICE void run_one_job(const K &kernel, const schedule &s,
                                       unsigned block) {
  // Each die gets consecutive jobs, which share tiles.
  constexpr unsigned dies = target<K>::dies;
  if (dies > 1 && block < s.blocks / dies * dies)
    block = block % dies * (s.blocks / dies) + block / dies;
  job j = s.job_at(s.first + block);
  std::conditional_t<layout<K>::feed == by_registers, register_ring<K>,
                     copy_ring<K>>
      ring(kernel, j, s);
  members<K>::compute(kernel, j, ring);
  ring.finish();
}

} // namespace tessera::block::detail

#endif // TESSERA_DETAIL_BLOCK_RINGS_H
