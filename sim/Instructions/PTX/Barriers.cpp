//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's barriers, mbarriers and fences.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "Machine/MBarrier.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

static Barrier::Delivery deliveryOf(StringRef Name) {
  return StringSwitch<Barrier::Delivery>(Name)
      .Case("popc",
            [](Lane &L, unsigned Votes, unsigned) { L.setInteger(Votes); })
      .Case("or",
            [](Lane &L, unsigned Votes, unsigned) { L.setInteger(Votes != 0); })
      .Case("and", [](Lane &L, unsigned Votes,
                      unsigned Voters) { L.setInteger(Votes == Voters); })
      .Default(nullptr);
}

/// The operands are the barrier's number, a count of threads unless all take
/// part, and a reduction's predicate.
static Model modelBlockBarrier(Instruction &I, const Meeting *Meets) {
  constexpr unsigned Barriers = 16;
  I.allow({"cta"});
  StringRef Kind = I.oneOf({"sync", "arrive", "red"});
  Barrier::Delivery Reduce = deliveryOf(I.oneOf({"popc", "or", "and"}));
  unsigned Least = Reduce ? 2 : 1;
  if (Kind.empty() || (Kind == "red") != bool(Reduce) ||
      !I.takes(Least, Least + 1))
    return std::nullopt;
  return Operation{
      Meets,
      [=, HasCount = I.operands() > Least, Waits = Kind != "arrive"](Lane &L) {
        auto Number = L.get<unsigned>(0);
        unsigned Count = HasCount ? L.get<unsigned>(1) : 0;
        for (const Lane &Other : L.wave().lanesIn(L.Active))
          if (Other.get<unsigned>(0) != Number)
            Other.report("mismatched barrier: the lanes of a wave name "
                         "different barriers");
        if (Number >= Barriers)
          L.report(formatv("there is no barrier {0}: a block has {1}", Number,
                           Barriers));
        if (HasCount && (!Count || Count % 32))
          L.report(formatv(
              "the count {0} of barrier {1} is no positive multiple of 32",
              Count, Number));
        Barrier &B = L.block().barrier(Number);
        B.arrive(L, Count, Publishes::AllStores,
                 Reduce ? popcount(ballot(L, 1 + HasCount)) : 0);
        if (Waits)
          B.wait(L, Reduce);
      }};
}

static Model modelClusterBarrier(Instruction &I, const Meeting *Meets) {
  I.allow({"acquire", "release"});
  if (!I.Target.hasBulkCopy() || !I.takes(0))
    return std::nullopt;
  if (I.oneOf({"arrive", "wait"}) == "wait")
    return Operation{Meets, [](Lane &L) { L.block().Owner.barrier().wait(L); }};
  return Operation{Meets,
                   [What = I.has("relaxed") ? Publishes::FencedStores
                                            : Publishes::AllStores](Lane &L) {
                     L.block().Owner.barrier().arrive(L, 0, What);
                   }};
}

Model modelBarrier(Instruction &I) {
  static constexpr Meeting Masked{
      [](const Lane &L) { return lanesOfMask(L, 0); }, /*IsAtAnySite=*/true,
      /*RunsOnce=*/true};
  if (I.takes(1) && I.has("warp") && I.has("sync"))
    return Operation{&Masked, [](Lane &L) { synchronize(L.wave(), L.Active); }};
  const Meeting *Meets =
      I.has("aligned") || I.is({"bar"}) ? LiveLanes : LiveLanesAnywhere;
  return I.has("cluster") ? modelClusterBarrier(I, Meets)
                          : modelBlockBarrier(I, Meets);
}

Model modelFence(Instruction &I) {
  I.allow({"sc", "acq_rel", "mbarrier_init"});
  I.after("sync_restrict::");
  Ordering Order{I.scope(Scope::None), !I.has("release"), !I.has("acquire")};
  if (!I.has("proxy")) {
    if (Order.Reach == Scope::None)
      return std::nullopt;
    return Operation{Alone, [Order](Lane &L) { fence(L, Order); }};
  }
  if (!I.oneOf({"async", "async::generic"}).empty() && I.Target.hasBulkCopy())
    return Operation{Alone,
                     [Where = I.space()](Lane &L) { fenceProxy(L, Where); }};
  if (I.oneOf({"alias", "tensormap::generic"}).empty())
    return std::nullopt;
  return Operation{Alone, [Order](Lane &L) { fence(L, Order); }};
}

static Operation arrival(Instruction &I, bool Drops) {
  return {Alone, [=, Where = I.space(), Releases = !I.has("relaxed"),
                  ExpectsBytes = I.has("expect_tx"),
                  MayEnd = !I.has("noComplete")](Lane &L) {
            MBarrier &B = MBarrier::at(L, L.get<char *>(0), Where);
            unsigned Given = L.numOperands() > 1 ? L.get<unsigned>(1) : 1;
            unsigned Count = ExpectsBytes ? 1 : Given;
            uint64_t Before = B.state();
            if (ExpectsBytes)
              B.expectBytes(L, Given);
            if (Drops)
              B.expectFewer(L, Count);
            B.arrive(L, Count, pastOfArrival(L, Releases));
            if (!MayEnd && (B.state() ^ Before) >> 63)
              L.report(L.action().Name + " ends the phase");
            L.setInteger(Before);
          }};
}

Model modelMBarrier(Instruction &I) {
  // CUTLASS leaves the scope at .cta between blocks, so none is checked.
  I.allow({"cta", "cluster", "acquire", "release", "relaxed"});
  Space Where = I.space();
  auto With = [=](auto Run) {
    return Operation{Alone, [=](Lane &L) {
                       Run(L, MBarrier::at(L, L.get<char *>(0), Where));
                     }};
  };
  StringRef Kind =
      I.oneOf({"init", "inval", "arrive", "arrive_drop", "expect_tx",
               "complete_tx", "test_wait", "try_wait", "pending_count"});
  bool NeedsHopper = I.Text.contains("_tx") || Kind == "try_wait";
  if (I.Target.Version < (NeedsHopper ? 90 : 80))
    return std::nullopt;

  if (Kind == "init" && I.takes(2))
    return Operation{Alone, [=](Lane &L) {
                       MBarrier::initialize(L, L.get<char *>(0), Where,
                                            L.get<unsigned>(1));
                     }};
  if (Kind == "inval" && I.takes(1))
    return With([=](Lane &L, MBarrier &B) { B.invalidate(L, Where); });
  if (Kind.starts_with("arrive") && I.takes(1, 2))
    return arrival(I, Kind == "arrive_drop");
  if (Kind.ends_with("_tx") && I.takes(2))
    return With(
        [Sign = int64_t(Kind == "expect_tx" ? 1 : -1)](Lane &L, MBarrier &B) {
          B.expectBytes(L, Sign * L.get<unsigned>(1));
        });
  if (Kind.ends_with("_wait") && I.takes(2, 3))
    return With([Bit = I.has("parity") ? 0 : 63,
                 Acquires = !I.has("relaxed")](Lane &L, MBarrier &B) {
      L.setInteger(B.test(L, L.integer(1) >> Bit & 1, Acquires));
    });
  if (Kind == "pending_count" && I.takes(1))
    return Operation{Alone, [](Lane &L) { L.setInteger(L.get<uint32_t>(0)); }};
  return std::nullopt;
}

} // namespace tessera::sim::ptx
