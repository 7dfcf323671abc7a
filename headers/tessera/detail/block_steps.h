//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The stages of one job, as a kernel's `compute` meets them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_STEPS_H
#define TESSERA_DETAIL_BLOCK_STEPS_H

#include "block_loader.h"
#include "block_plan.h"

namespace tessera::block {
namespace detail {

/// How far a job has come. Each ring of stages derives from this.
struct progress {
  int index = 0, count = 0;
  /// The stage of step `index`, once the team has waited for it.
  const void *current = nullptr;
  bool is_entered = false;
};

} // namespace detail

/// A range of a job's stages. Each can be read until the loop moves on. After a
/// `break`, another loop goes on with the next.
///
/// It does not know the kernel's type, so it calls the ring through pointers.
/// They are constants, and the optimiser inlines them.
template <class Stage> class TESSERA_DETAIL_MARK("job") steps {
public:
  struct sentinel {};
  class iterator;

  TESSERA_DETAIL_DEVICE iterator begin() const {
    if (p->is_entered)
      move_on();
    return {*this};
  }
  TESSERA_DETAIL_DEVICE sentinel end() const { return {}; }

  /// The number of the step that the loop is at, and of all steps.
  TESSERA_DETAIL_DEVICE int index() const { return p->index; }
  TESSERA_DETAIL_DEVICE int size() const { return p->count; }

private:
  friend detail::access;
  template <class Ring>
  TESSERA_DETAIL_DEVICE explicit steps(Ring *ring)
      : p(ring), enter(&enter_ring<Ring>), leave(&leave_ring<Ring>) {}

  template <class Ring>
  TESSERA_DETAIL_DEVICE static const void *enter_ring(detail::progress *ring) {
    return &static_cast<Ring *>(ring)->enter();
  }
  template <class Ring>
  TESSERA_DETAIL_DEVICE static void leave_ring(detail::progress *ring) {
    static_cast<Ring *>(ring)->leave();
  }

  TESSERA_DETAIL_DEVICE const Stage &current() const {
    if (!p->is_entered)
      p->current = enter(p);
    p->is_entered = true;
    return *static_cast<const Stage *>(p->current);
  }
  TESSERA_DETAIL_DEVICE void move_on() const {
    current();
    leave(p);
    p->is_entered = false;
    ++p->index;
  }

  detail::progress *p;
  const void *(*enter)(detail::progress *);
  void (*leave)(detail::progress *);
};

template <class Stage> class steps<Stage>::iterator {
public:
  TESSERA_DETAIL_DEVICE const Stage &operator*() const { return all.current(); }
  TESSERA_DETAIL_DEVICE iterator &operator++() {
    all.move_on();
    return *this;
  }
  TESSERA_DETAIL_DEVICE bool operator!=(sentinel) const {
    return all.index() < all.size();
  }

  steps all;
};

namespace detail {

/// The calls of a kernel's members. The ring's state stays in registers only if
/// they are inlined.
template <class K> struct members {
  using L = layout<K>;

  TESSERA_DETAIL_DEVICE static int count(const K &kernel, job j) {
    int given;
    [[clang::always_inline]] given = int(kernel.steps(j));
    if constexpr (L::issuers != 0)
      if (!__builtin_constant_p(given))
        given = __builtin_block_common<int>(given);
    return greater(given, 0);
  }
  /// `where` is a step and its stage, or the resident tiles.
  template <class... Where>
  TESSERA_DETAIL_DEVICE static void load(const K &kernel, errand &e, job j,
                                         Where &&...where) {
    [[clang::always_inline]] kernel.load(access::make<loader>(&e), j, where...);
  }
  template <class Ring>
  TESSERA_DETAIL_DEVICE static void compute(const K &kernel, job j,
                                            Ring &ring) {
    auto all = access::make<steps<typename L::stage>>(&ring);
    if constexpr (L::has_resident) [[clang::always_inline]]
      kernel.compute(
          j, static_cast<const typename L::resident &>(L::the_resident()), all);
    else [[clang::always_inline]]
      kernel.compute(j, all);
  }
};

} // namespace detail
} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_STEPS_H
