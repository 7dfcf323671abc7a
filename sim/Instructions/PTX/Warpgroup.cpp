//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Brings a warpgroup together, and judges what it does with its registers.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/Warpgroup.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {
struct Warpgroups final : BlockState {
  std::array<Warpgroup, MaxBlockThreads / 32 / Warpgroup::Size> All;
  /// The registers that groups have given back, for each thread of one.
  unsigned Spare = 0;
};
} // namespace

Warpgroup &Warpgroup::of(const Lane &L) {
  return L.block().state<Warpgroups>().All[L.wave().Id / Size];
}

bool Warpgroup::join(Lane &L) {
  Block &B = L.block();
  if (alignTo(L.wave().Id + 1, Size) * 32 > B.Lanes.size())
    L.report(formatv("{0} needs all 128 threads of a warpgroup, but the block "
                     "has {1}",
                     L.action().Name, B.Lanes.size()));
  if (!Arrived.empty() && Arrived.front()->here() != L.here())
    L.report(L.action().Name +
                 " needs all warps of a warpgroup at one instruction",
             formatv("\n  wave {0} waits for {1}{2}",
                     Arrived.front()->wave().Id, Arrived.front()->action().Name,
                     L.grid().Module.describe(Arrived.front()->here())));
  Arrived.push_back(&L);
  Waves[L.wave().Id % Size] = &L.wave();
  for (Lane &Each : L.peers())
    L.wave().block(Each, *this);
  return Arrived.size() == Size;
}

void Warpgroup::release() {
  Arrived.clear();
  for (Wave *W : Waves)
    for (Lane &L : W->Lanes)
      W->wake(L);
  Waves[0]->Owner.grid().noteProgress();
}

std::string Warpgroup::describe(const Lane &L) const {
  if (Wanted)
    return formatv(
        "waits for {0} more registers at {1}, and others have given back {2}",
        Wanted, L.action().Name, L.block().state<Warpgroups>().Spare);
  return formatv(
      "waits at {0}, which {1} of the {2} warps of its warpgroup have reached",
      L.action().Name, Arrived.size(), Size);
}

// setmaxnreg

static void setRegisters(Lane &L, bool Raises) {
  auto Count = L.get<unsigned>(0);
  if (Count < 24 || Count > 256 || Count % 8)
    L.report(formatv(
        "the count {0} of setmaxnreg is no multiple of 8 from 24 to 256",
        Count));
  Warpgroup &Own = Warpgroup::of(L);
  if (!Own.join(L))
    return;
  // ptxas ignores the instruction if it does not know what a thread starts
  // with.
  unsigned Now = Own.Registers ? Own.Registers : L.grid().Info.Registers;
  if (!Now)
    return Own.release();
  if (Own.Registers && (Raises ? Count < Now : Count > Now))
    L.report(formatv("{0} cannot go from {1} registers to {2}", L.action().Name,
                     Now, Count));

  auto &State = L.block().state<Warpgroups>();
  Own.Registers = Count;
  if (Count > Now) {
    Own.Wanted = Count - Now;
  } else {
    State.Spare += Now - Count;
    Own.release();
  }
  for (Warpgroup &Group : State.All)
    if (Group.Wanted && Group.Wanted <= State.Spare) {
      State.Spare -= std::exchange(Group.Wanted, 0);
      Group.release();
    }
}

Model modelRegisterLimit(Instruction &I) {
  I.allow({"sync", "aligned"});
  if (!I.takes(1) || I.Target.Version < 90 || !isAlpha(I.Target.Name.back()))
    return std::nullopt;
  return Operation{WholeWave, [Raises = I.oneOf({"inc", "dec"}) == "inc"](
                                  Lane &L) { setRegisters(L, Raises); }};
}

// The stamps of Translate/PTX/Accumulators.cpp

static void readResult(Lane &L, Time Stamp) {
  if (Stamp % 2 || !Stamp)
    return;
  Warp &W = Warpgroup::warpOf(L);
  for (const Warp::Product &P : W.InFlight)
    if (P.Stamp == Stamp)
      L.report(
          "missing wait: the result of a wgmma is used while it is in flight",
          "\n  it was issued" + L.grid().Module.describe(P.At) +
              "\n  note: it needs wgmma.commit_group and a wgmma.wait_group "
              "that covers it. To keep the compiler from moving a use above "
              "those, pass the registers through asm volatile(\"\" : "
              "\"+f\"(x))");
  W.Read.try_emplace(Stamp, L.here());
}

/// The operands are the stamps of the sums, and of A if it is in registers.
static void checkFence(Lane &L) {
  const Warp &W = Warpgroup::warpOf(L);
  auto Sums = L.get<Time>(0), A = L.get<Time>(1);
  auto IsNew = [&](Time Stamp) { return Stamp % 2 && Stamp > W.LastFence; };
  if (A > W.Ended)
    readResult(L, A);
  if (!W.LastFence)
    L.report("missing fence: wgmma.fence must come before the first wgmma");
  if (IsNew(Sums) || IsNew(A))
    L.report(formatv(
        "missing fence: {0} of this wgmma changed after the last wgmma.fence",
        IsNew(A) ? "the registers of A" : "the sums"));
  if (const Place *Reader = W.Read.lookup(Sums))
    L.report("missing fence: the sums of this wgmma were read after the last "
             "wgmma.fence",
             "\n  they were read" + L.grid().Module.describe(Reader));
}

/// The operands are the stamp, the address and the size of a store.
static void keepResult(Lane &L) {
  auto Stamp = L.get<Time>(0);
  const char *Address = L.get<char *>(1);
  Warp &W = Warpgroup::warpOf(L);
  if (!StackRange.contains(Address))
    return readResult(L, Stamp);
  for (unsigned At = 0; At < L.get<unsigned>(2) && Stamp > W.Ended; At += 4)
    W.Kept[Address + At] = Stamp;
}

static void recallResult(Lane &L) {
  readResult(L, Warpgroup::warpOf(L).Kept.lookup(L.get<char *>(0)));
}

Model modelStamp(Instruction &I) {
  if (I.has("now"))
    return computes([](Lane &L) { return Warpgroup::warpOf(L).Now + 1; });
  if (I.has("product"))
    return computes([](Lane &L) { return Warpgroup::warpOf(L).LastProduct; });
  if (I.has("read") && I.takes(1))
    return Operation{Alone, [](Lane &L) { readResult(L, L.get<Time>(0)); }};
  if (I.has("operands") && I.takes(2))
    return Operation{Alone, checkFence};
  if (I.has("keep") && I.takes(3))
    return Operation{Alone, keepResult};
  if (I.has("recall") && I.takes(1))
    return Operation{Alone, recallResult};
  return std::nullopt;
}

} // namespace tessera::sim::ptx
