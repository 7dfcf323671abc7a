//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's barriers, fences and cp.async, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static Barrier::Delivery reductionOf(StringRef Name) {
  return StringSwitch<Barrier::Delivery>(Name)
      .StartsWith("red.popc",
                  [](Lane &L, unsigned Votes, unsigned) { L.set(Votes); })
      .StartsWith("red.or",
                  [](Lane &L, unsigned Votes, unsigned) { L.set(Votes != 0); })
      .StartsWith("red.and", [](Lane &L, unsigned Votes,
                                unsigned Voters) { L.set(Votes == Voters); })
      .Default(nullptr);
}

/// The operands are the barrier's number, a count of threads unless all take
/// part, and a reduction's predicate.
static Operation blockBarrier(StringRef Name) {
  constexpr unsigned Barriers = 16;
  bool HasCount = Name.ends_with("count"), Waits = !Name.starts_with("arrive");
  Barrier::Delivery Reduce = reductionOf(Name);
  return {Name.contains("aligned") ? LiveLanes : LiveLanesAnywhere,
          [=](Lane &L) {
            auto Number = L.get<unsigned>(0);
            unsigned Count = HasCount ? L.get<unsigned>(1) : 0;
            for (const Lane &Other : L.wave().lanesIn(L.Active))
              if (Other.get<unsigned>(0) != Number)
                Other.report("mismatched barrier: the lanes of a wave name "
                             "different barriers");
            if (Number >= Barriers)
              L.report(formatv("there is no barrier {0}: a block has {1}",
                               Number, Barriers));
            if (HasCount && (!Count || Count % 32))
              L.report(formatv("the count {0} of barrier {1} is no positive "
                               "multiple of 32",
                               Count, Number));
            Barrier &B = L.block().barrier(Number);
            B.arrive(L, Count, Publishes::AllStores,
                     Reduce ? popcount(ballot(L, 1 + HasCount)) : 0);
            if (Waits)
              B.wait(L, Reduce);
          }};
}

static Operation clusterBarrier(StringRef Name) {
  const Meeting *Meets =
      Name.contains("aligned") ? LiveLanes : LiveLanesAnywhere;
  if (Name.starts_with("wait"))
    return {Meets, [](Lane &L) { L.block().Owner.barrier().wait(L); }};
  return {Meets,
          [What = Name.contains("relaxed") ? Publishes::FencedStores
                                           : Publishes::AllStores](Lane &L) {
            L.block().Owner.barrier().arrive(L, 0, What);
          }};
}

static Model modelAsyncCopy(StringRef Name) {
  if (Name == "commit.group")
    return Operation{Alone, [](Lane &L) { L.Copies.commit(); }};
  if (Name == "wait.group")
    return Operation{Alone,
                     [](Lane &L) { L.Copies.wait(L, L.get<unsigned>(0)); }};
  if (Name == "wait.all")
    return Operation{Alone, [](Lane &L) {
                       L.Copies.commit();
                       L.Copies.wait(L, 0);
                     }};
  unsigned Size = 0;
  if (!(Name.consume_front("ca.shared.global.") ||
        Name.consume_front("cg.shared.global.")) ||
      Name.consumeInteger(10, Size))
    return std::nullopt;
  return Operation{
      Alone, [Size](Lane &L) {
        unsigned Read = L.numOperands() > 2 ? L.get<unsigned>(2) : Size;
        if (Read > Size)
          L.report(
              formatv("the source size {0} of {1} exceeds the size of the copy",
                      Read, L.action().Name));
        L.Copies.issue(L, L.get<char *>(0), L.get<char *>(1), Size, Read);
      }};
}

Model modelNVVMSynchronisation(Callee C) {
  StringRef Name = C.Name;
  if (Name.consume_front("cp.async."))
    return C.Target.hasAsyncCopy() ? modelAsyncCopy(Name) : std::nullopt;
  if (Name.consume_front("barrier.cta."))
    return blockBarrier(Name);
  if (Name.consume_front("barrier.cluster."))
    return clusterBarrier(Name);
  if (Name == "bar.warp.sync") {
    static constexpr Meeting Once{
        [](const Lane &L) { return lanesOfMask(L, 0); },
        /*IsAtAnySite=*/true, /*RunsOnce=*/true};
    return Operation{&Once, [](Lane &L) { synchronize(L.wave(), L.Active); }};
  }
  if (Name == "nanosleep")
    return Operation{};
  Scope Reach = StringSwitch<Scope>(Name)
                    .Case("membar.cta", Scope::Block)
                    .Case("fence.sc.cluster", Scope::Cluster)
                    .Cases({"membar.gl", "membar.sys"}, Scope::Grid)
                    .Default(Scope::None);
  if (Reach == Scope::None)
    return std::nullopt;
  return Operation{Alone, [Reach](Lane &L) { fence(L, {Reach, true, true}); }};
}

} // namespace tessera::sim
