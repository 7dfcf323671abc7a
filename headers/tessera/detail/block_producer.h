//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The ring of stages on a GPU with TMA. A warpgroup of producers, which
/// follows the team, runs `load`. Each stage has two mbarriers: `full` ends a
/// phase when its copies have landed, and `empty` when every wave of the team
/// has read it. Phases carry on from job to job, so the next job's copies
/// overlap this one's epilogue.
///
/// The two blocks of a cluster have jobs one above the other, and keep in step:
/// each wave arrives on the barriers of both. A tile that both ask for is
/// loaded once, into both.
///
/// With tensor memory, a further warpgroup follows. The lowering gives its
/// first wave the team's products, so that they too overlap the epilogue.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_PRODUCER_H
#define TESSERA_DETAIL_BLOCK_PRODUCER_H

#include "block_steps.h"

namespace tessera::block::detail {

/// One side's place in the ring.
template <class K> struct box_ring : progress {
  using L = layout<K>;
  using barrier = unsigned long long;

  /// The resident tiles have the barriers after the stages'.
  static constexpr unsigned resident_slot = L::stages;
  static constexpr unsigned issuing_wave = (L::team + L::producers) / 32;

  const K &kernel;
  const schedule &s;
  unsigned slot = 0, phase = 0, resident_phase = 0;

  TESSERA_DETAIL_DEVICE box_ring(const K &k, const schedule &given)
      : kernel(k), s(given) {}

  TESSERA_DETAIL_DEVICE static barrier *full(unsigned at) {
    return reinterpret_cast<barrier *>(shared_memory + L::barriers_at +
                                       16 * at);
  }
  TESSERA_DETAIL_DEVICE static barrier *empty(unsigned at) {
    return full(at) + 1;
  }

  TESSERA_DETAIL_DEVICE unsigned blocks() const {
    return L::cluster == 1 ? 1 : s.cluster;
  }
  TESSERA_DETAIL_DEVICE static job partner_of(job j) {
    return {j.row ^ 1, j.col, j.batch};
  }
  /// A job with fewer steps than its partner passes the rest idly.
  TESSERA_DETAIL_DEVICE int partner_steps(job j) const {
    return blocks() == 1 ? 0 : members<K>::count(kernel, partner_of(j));
  }

  TESSERA_DETAIL_DEVICE void turn() {
    bool wraps = slot + 1 == (L::stages > 2 ? s.stages : L::stages);
    slot = wraps ? 0 : slot + 1;
    phase ^= wraps;
  }

  TESSERA_DETAIL_DEVICE void initialize() const {
    unsigned producing = L::producers / 32, computing = L::team / 32,
             all = blocks();
    if constexpr (L::issuers != 0) {
      computing = __builtin_block_readers<unsigned>(computing);
      __builtin_block_open_sums(full(resident_slot + 1), issuing_wave);
    }
    if (unsigned at = thread_number(); at <= resident_slot) {
      unsigned sharers = at == resident_slot ? 1 : all;
      __builtin_block_init_barrier(full(at), producing * sharers);
      __builtin_block_init_barrier(empty(at), computing * sharers);
      __builtin_block_fence_shared();
    }
    if constexpr (L::cluster == 1)
      __builtin_block_meet();
    else
      __builtin_block_sync_cluster();
  }

  // The producers

  TESSERA_DETAIL_DEVICE static errand errand_for(barrier *signalled) {
    unsigned thread = thread_number() - L::team;
    __builtin_assume(thread < L::producers);
    errand e{errand::start, L::producers, thread,
             __builtin_block_wave<unsigned>() - L::team / 32};
    e.barrier = signalled;
    return e;
  }

  TESSERA_DETAIL_DEVICE void load_step(job j, int step, bool is_paired) {
    errand e = errand_for(full(slot));
    box theirs[errand::most_boxes] = {};
    if constexpr (L::cluster > 1) {
      e.boxes = theirs;
      e.turn = unsigned(step) + unsigned(j.row);
      errand noting = e;
      noting.what = errand::note;
      if (is_paired)
        members<K>::load(kernel, noting, partner_of(j), step,
                         L::stage_in(slot));
    }
    members<K>::load(kernel, e, j, step, L::stage_in(slot));
  }

  TESSERA_DETAIL_DEVICE void produce(job j) {
    int own = members<K>::count(kernel, j), theirs = partner_steps(j),
        rounds = greater(own, theirs);
#pragma nounroll
    for (int step = 0; step < greater(rounds, int(L::has_resident)); ++step) {
      if (step < rounds) {
        // A new barrier counts as having ended a phase of parity 1.
        __builtin_block_wait_barrier(empty(slot), phase ^ 1);
        if (step < own)
          load_step(j, step, step < theirs);
        __builtin_block_arrive(full(slot), blocks());
        turn();
      }
      // These are free only when the job before has ended, so a step goes
      // first.
      if constexpr (L::has_resident)
        if (step == 0) {
          __builtin_block_wait_barrier(empty(resident_slot),
                                       resident_phase ^= 1);
          errand e = errand_for(full(resident_slot));
          members<K>::load(kernel, e, j, L::the_resident());
          __builtin_block_arrive(full(resident_slot), 1);
        }
    }
  }

  /// A product's release lands when it ends, which may be after its wave has.
  TESSERA_DETAIL_DEVICE void await_releases() {
#pragma nounroll
    for (unsigned i = 0; i < (L::stages > 2 ? s.stages : L::stages);
         ++i, turn())
      __builtin_block_wait_barrier(empty(slot), phase ^ 1);
  }

  // The team

  TESSERA_DETAIL_DEVICE const typename L::stage &enter() {
    __builtin_block_wait_barrier(full(slot), phase);
    return L::stage_in(slot);
  }

  TESSERA_DETAIL_DEVICE void leave() {
    if constexpr (L::stages == 1)
      __builtin_block_release(empty(slot), blocks());
    else
      __builtin_block_release_later(empty(slot), blocks());
    turn();
  }

  TESSERA_DETAIL_DEVICE void consume(job j) {
    index = 0;
    count = members<K>::count(kernel, j);
    is_entered = false;
    if constexpr (L::has_resident)
      __builtin_block_wait_barrier(full(resident_slot), resident_phase);
    members<K>::compute(kernel, j, *this);
    if constexpr (L::has_resident) {
      __builtin_block_release(empty(resident_slot), 1);
      resident_phase ^= 1;
    }
#pragma nounroll
    for (int rounds = greater(count, partner_steps(j)); index < rounds;
         ++index) {
      enter();
      __builtin_block_release(empty(slot), blocks());
      turn();
    }
  }
};

template <class K>
TESSERA_DETAIL_DEVICE void run_jobs(const K &kernel, const schedule &s,
                                    unsigned block) {
  using L = layout<K>;
  // Each thread starts with an equal part of 65,536 registers. In the smallest
  // block that is all it could have.
  constexpr int start = 65536 / L::threads / 8 * 8, few = 56, fewest = 40,
                spare = (start - few) * L::producers +
                        (start - fewest) * L::issuers,
                many = lesser((start + spare / int(L::team)) / 8 * 8, 248);
  constexpr bool moves_registers = L::threads > 256;
  box_ring<K> ring(kernel, s);
  ring.initialize();
  unsigned wave = __builtin_block_wave<unsigned>();
  if (wave < L::team / 32) {
    if constexpr (moves_registers)
      __builtin_block_take_registers(many);
    if constexpr (L::issuers != 0)
      __builtin_block_begin_team();
    for (unsigned index = s.first + block; index < s.end; index += s.blocks)
      ring.consume(s.job_at(index));
    if constexpr (L::issuers != 0)
      __builtin_block_end_team();
    if constexpr (L::buffer_bytes != 0)
      __builtin_block_finish_stores();
  } else if (L::issuers == 0 || wave < ring.issuing_wave) {
    if constexpr (moves_registers)
      __builtin_block_give_registers(few);
    for (unsigned index = s.first + block; index < s.end; index += s.blocks)
      ring.produce(s.job_at(index));
    if constexpr (L::issuers != 0 && L::cluster > 1)
      ring.await_releases();
    __builtin_block_commit();
    __builtin_block_wait(0);
  } else if constexpr (L::issuers != 0) {
    __builtin_block_give_registers(fewest);
    if (wave == ring.issuing_wave)
      __builtin_block_issue();
  }
  // Neither block may leave while the other can still reach its memory.
  if constexpr (L::cluster > 1)
    __builtin_block_sync_cluster();
}

} // namespace tessera::block::detail

#endif // TESSERA_DETAIL_BLOCK_PRODUCER_H
