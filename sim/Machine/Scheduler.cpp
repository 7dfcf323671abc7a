//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a kernel's threads, a lane to a fiber.
///
/// A lane runs until it reaches an operation that needs other lanes. When no
/// lane of a wave can run, the lanes that are furthest behind in the program go
/// on together, which is how diverged lanes reconverge on a GPU. A wave runs
/// until it reaches a barrier, so a missing barrier shows as a wrong result.
///
//===----------------------------------------------------------------------===//

#include "Machine/Scheduler.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
// Boost includes <cxxabi.h>, which the bare context switch does not need. Keep
// out libc++abi's, which may lie among LLVM's headers and defies libstdc++.
#define __CXXABI_H
#include <boost/context/detail/fcontext.hpp>
#include <csignal>

using namespace llvm;
namespace context = boost::context::detail;

namespace tessera::sim {
namespace {

/// The distance between two stacks, and the part of it that is mapped.
constexpr size_t StackSpacing = 0x180000;
constexpr size_t StackSize = StackSpacing - RedZone;

/// What the scheduler knows of a lane beyond what instructions see.
struct Fiber {
  enum { Runnable, Waiting, AtBarrier, Done } State = Runnable;
  Lane *L = nullptr;
  /// The other side: the lane while it is suspended, else the scheduler.
  context::fcontext_t Other = nullptr;
  /// The calls that led to the current function, outermost first.
  std::vector<const Site *> Calls;

  void switchSides() { Other = context::jump_fcontext(Other, nullptr).fctx; }
  const Site *step(size_t Depth) const {
    return Depth < Calls.size() ? Calls[Depth] : L->At;
  }
  bool isWith(const Fiber &F) const {
    return F.State == Waiting && L->At == F.L->At && Calls == F.Calls;
  }
  bool isBehind(const Fiber &F) const {
    for (size_t D = 0; D <= std::min(Calls.size(), F.Calls.size()); ++D)
      if (step(D) != F.step(D))
        return step(D)->Position < F.step(D)->Position;
    return false;
  }
};

using WaveRef = MutableArrayRef<Fiber>;

Fiber *Running = nullptr;

/// Turns a crash of device code into a report, for as long as it lives.
class FaultHandler {
public:
  FaultHandler() {
    static std::array<char, 1 << 16> SignalStack;
    stack_t Stack = {SignalStack.data(), 0, SignalStack.size()};
    sigaltstack(&Stack, &OldStack);
    struct sigaction Action = {};
    Action.sa_handler = handle;
    Action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    sigaction(SIGSEGV, &Action, &OldSegv);
    sigaction(SIGFPE, &Action, &OldFpe);
  }
  ~FaultHandler() {
    sigaction(SIGSEGV, &OldSegv, nullptr);
    sigaction(SIGFPE, &OldFpe, nullptr);
    sigaltstack(&OldStack, nullptr);
  }

private:
  static void handle(int Signal) {
    if (!Running)
      return;
    Running->L->At = nullptr;
    Running->L->report(Signal == SIGFPE
                           ? "integer division by zero or with overflow"
                           : "stack overflow, or a call through a bad pointer");
  }

  stack_t OldStack;
  struct sigaction OldSegv, OldFpe;
};

} // namespace

template <typename Predicate>
static uint64_t lanesWhere(WaveRef Wave, Predicate Holds) {
  uint64_t Mask = 0;
  for (const Fiber &F : Wave)
    Mask |= uint64_t(Holds(F)) << F.L->Id;
  return Mask;
}

/// The lanes that wait at the same operation as \p Leader.
static uint64_t arrivedLanes(WaveRef Wave, const Fiber &Leader) {
  const Lane &L = *Leader.L;
  if (L.At->Op.Waits != Scope::MaskedLanes)
    return lanesWhere(Wave, [&](const Fiber &F) { return Leader.isWith(F); });
  // PTX lets such lanes meet at different instructions of one kind.
  return lanesWhere(Wave, [&](const Fiber &F) {
    return F.State == Fiber::Waiting &&
           (F.L->At == L.At || F.L->At->Name == L.At->Name) &&
           F.L->get<uint32_t>(0) == L.get<uint32_t>(0);
  });
}

/// The lanes without which the operation of \p L cannot run.
static uint64_t neededLanes(WaveRef Wave, const Lane &L) {
  Scope Waits = L.At->Op.Waits;
  if (Waits == Scope::ActiveLanes)
    return 0;
  if (Waits == Scope::WholeWave)
    return ~uint64_t(0) >> (64 - L.Grid->Target.WaveSize);
  uint64_t Live = lanesWhere(Wave, [](const Fiber &F) { return !F.L->Exited; });
  if (Waits == Scope::Block)
    return Live;
  uint32_t Mask = L.get<uint32_t>(0);
  if (!(Mask >> L.Id & 1))
    L.report(formatv("the mask {0:x} of {1} lacks the lane that executes it",
                     Mask, L.At->Name));
  return Live & Mask;
}

[[noreturn]] static void reportMissing(WaveRef Wave, const Fiber &Leader) {
  const Lane &L = *Leader.L;
  uint64_t Missing = neededLanes(Wave, L) & ~arrivedLanes(Wave, Leader);
  unsigned First = countr_zero(Missing);
  L.report(
      formatv("{0} of {1} lanes miss the wave-wide operation {2}: lane {3} {4}",
              popcount(Missing), L.Grid->Target.WaveSize, L.At->Name, First,
              First >= Wave.size()    ? "lies beyond the end of the block"
              : Wave[First].L->Exited ? "has exited"
                                      : "took another path"));
}

static void release(WaveRef Wave, const Fiber &Leader, uint64_t Group) {
  const Operation &Op = Leader.L->At->Op;
  for (Fiber &F : Wave) {
    if (!(Group >> F.L->Id & 1))
      continue;
    F.State = Op.Waits == Scope::Block ? Fiber::AtBarrier : Fiber::Runnable;
    F.L->Active = Group;
    if (Op.Waits != Scope::WholeWave || F.L->Id == 0)
      F.L->At->Op.Run(*F.L);
  }
}

/// Runs the earliest operation that has all its lanes. Returns false if no
/// lane waits.
static bool releaseEarliest(WaveRef Wave) {
  const Fiber *Stuck = nullptr;
  for (uint64_t Tried = 0;;) {
    const Fiber *Leader = nullptr;
    for (const Fiber &F : Wave)
      if (F.State == Fiber::Waiting && !(Tried >> F.L->Id & 1) &&
          (!Leader || F.isBehind(*Leader)))
        Leader = &F;
    if (!Leader && Stuck)
      reportMissing(Wave, *Stuck);
    if (!Leader)
      return false;

    uint64_t Group = arrivedLanes(Wave, *Leader);
    if (!(neededLanes(Wave, *Leader->L) & ~Group)) {
      release(Wave, *Leader, Group);
      return true;
    }
    // The other lanes are past this site: only a masked operation can still
    // meet them.
    if (Leader->L->At->Op.Waits != Scope::MaskedLanes)
      reportMissing(Wave, *Leader);
    Stuck = Stuck ? Stuck : Leader;
    Tried |= Group;
  }
}

/// Runs \p Wave until it ends or reaches a barrier, and returns true; or until
/// a lane yields.
static bool runWave(WaveRef Wave) {
  do {
    bool Yielded = false;
    for (Fiber &F : Wave) {
      if (F.State != Fiber::Runnable)
        continue;
      Running = &F;
      F.switchSides();
      Running = nullptr;
      Yielded |= F.State == Fiber::Runnable;
    }
    if (Yielded)
      return false;
  } while (releaseEarliest(Wave));
  return true;
}

static void runBlock(MutableArrayRef<Fiber> Block, unsigned WaveSize) {
  for (bool Done = false; !Done;) {
    bool Settled = true;
    for (size_t I = 0; I < Block.size(); I += WaveSize)
      Settled &= runWave(Block.drop_front(I).take_front(WaveSize));
    if (!Settled)
      continue;
    Done = true;
    for (Fiber &F : Block)
      if (F.State == Fiber::AtBarrier) {
        F.State = Fiber::Runnable;
        Done = false;
      }
  }
}

static Allocation stackOf(unsigned Thread) {
  static unsigned Mapped = 0;
  for (; Mapped <= Thread; ++Mapped)
    mapFixed(StackBase + Mapped * StackSpacing + RedZone, StackSize);
  // Staggered tops keep the stacks out of each other's cache sets.
  return {StackBase + Thread * StackSpacing + RedZone,
          StackSize - Thread % 64 * 832, Space::Private, ""};
}

static Dim3 unflatten(uint64_t Index, Dim3 Size) {
  return {unsigned(Index % Size[0]), unsigned(Index / Size[0] % Size[1]),
          unsigned(Index / Size[0] / Size[1])};
}

static void runLane(context::transfer_t Scheduler) {
  Fiber &F = *Running;
  F.Other = Scheduler.fctx;
  F.L->Grid->Code.Entry(F.L->Grid->Arguments);
  F.State = Fiber::Done;
  F.L->Exited = true;
  F.switchSides();
}

static void start(Fiber &F, MutableArrayRef<Lane> Lanes, unsigned Thread,
                  const Launch &Grid) {
  unsigned WaveSize = Grid.Target.WaveSize;
  Lane &L = Lanes[Thread] = Lane();
  L.Grid = &Grid;
  L.Id = Thread % WaveSize;
  L.WaveId = Thread / WaveSize;
  L.Wave = Lanes.drop_front(Thread - L.Id).take_front(WaveSize);
  L.Thread = unflatten(Thread, Grid.BlockSize);
  L.Stack = stackOf(Thread);

  F.L = &L;
  F.State = Fiber::Runnable;
  F.Calls.clear();
  F.Other = context::make_fcontext(L.Stack.data() + L.Stack.Size, L.Stack.Size,
                                   runLane);
}

void runKernel(Launch &L) {
  std::vector<Allocation> Shared = L.Code.Shared;
  Shared.push_back(
      {DynamicSharedBase, L.DynamicShared, Space::Shared, "extern"});
  for (const Allocation &A : Shared)
    L.Mem.add(A);

  FaultHandler Handler;
  unsigned Threads = L.BlockSize[0] * L.BlockSize[1] * L.BlockSize[2];
  std::vector<Lane> Lanes(Threads);
  std::vector<Fiber> Fibers(Threads);
  uint64_t Blocks = uint64_t(L.GridSize[0]) * L.GridSize[1] * L.GridSize[2];
  for (uint64_t Block = 0; Block < Blocks; ++Block) {
    L.Block = unflatten(Block, L.GridSize);
    for (const Allocation &A : Shared)
      std::memset(A.data(), PoisonByte, A.Size);
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      start(Fibers[Thread], Lanes, Thread, L);
    runBlock(Fibers, L.Target.WaveSize);
  }

  for (const Allocation &A : Shared)
    L.Mem.remove(A);
}

void hooks::execute(const Site *S, char *Frame) {
  Lane &L = *Running->L;
  L.At = S;
  L.Frame = Frame;
  if (S->Op.Waits == Scope::Thread)
    return S->Op.Run(L);
  Running->State = Fiber::Waiting;
  Running->switchSides();
}

void hooks::access(const Site *S, const void *Pointer, size_t Size,
                   unsigned Alignment, Space Where, unsigned Writes) {
  Running->L->At = S;
  Running->L->check(Pointer, {Size, Alignment, Where, Writes != 0});
}

void hooks::accessLocal(const Site *S, uintptr_t Address, size_t Size,
                        uintptr_t Variable, size_t VariableSize) {
  if (Size == 0 ||
      (Size <= VariableSize && Address - Variable <= VariableSize - Size))
    return;
  Running->L->At = S;
  Running->L->report(formatv("access outside an allocation: {0} of {1} bytes "
                             "at offset {2} of a {3}-byte local variable",
                             S->Name, Size, intptr_t(Address - Variable),
                             VariableSize));
}

void hooks::yield() { Running->switchSides(); }
void hooks::enter(const Site *Call) { Running->Calls.push_back(Call); }
void hooks::leave() { Running->Calls.pop_back(); }

} // namespace tessera::sim
