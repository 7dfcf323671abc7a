//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The checks and reports that concern one thread.
///
//===----------------------------------------------------------------------===//

#include "Machine/Lane.h"
#include "Machine/Grid.h"
#include "Machine/Report.h"
#include "Machine/Visitors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

void Lane::clearResult() {
  std::memset(result(), 0, resultSize());
  markUnwritten(result(), resultSize(), false);
}

const Lane *Lane::source(unsigned Other) const {
  if (Other >= peers().size())
    return nullptr;
  if (isActive(Other))
    return &peers()[Other];
  block().Unwritten.note(*this, [&] {
    return formatv("reads lane {0}, which misses this wave-wide operation",
                   Other)
        .str();
  });
  return nullptr;
}

std::string Lane::format(const Twine &Message, const Twine &Notes) const {
  return formatv(
      "{0}\n  in kernel '{1}', {2}{3}{4}", Message.str(), grid().Info.Name,
      grid().describeThread(block().Serial, wave().firstThread() + Id),
      At ? grid().Module.describe(here()) : "", Notes.str());
}

void Lane::report(const Twine &Message, const Twine &Notes) const {
  grid().makeHeldReport();
  reportRace(Message, Notes);
}

void Lane::reportRace(const Twine &Message, const Twine &Notes) const {
  std::string Text = format(Message, Notes);
  grid().show(*this);
  if (!Escape)
    fail(Text);
  printError(Text);
  exitAtBreakpoint();
  _longjmp(*Escape, 1);
}

void Lane::reportUnwritten(const Twine &Use) {
  std::string Message = "unwritten data: " + Use.str() +
                        " depends on something that nothing wrote";
  std::string Notes = block().Unwritten.describe(*this);
  if (Running != this || !grid().Options.FindsRaces || grid().IsDebugged)
    report(Message, Notes);
  grid().holdReport(format(Message, Notes));
  wave().block(*this, Polls);
  yield();
  llvm_unreachable("nothing wakes the lane");
}

/// A struct may have padding, or fields that are not in use, so its copy is a
/// mistake only if nothing of it has been written. The optimiser may have split
/// the copy, which can therefore be judged only at the end.
void Lane::noteResult(const char *Shadow, size_t Size, bool IsCopy) {
  if (!IsCopy) {
    if (!isAllZero(Shadow, Size))
      reportUnwritten("the value that is stored in global memory");
    return;
  }
  auto *Same = std::find_if(
      Copied.data(), Copied.data() + Copied.size(), [&](const auto &Entry) {
        return Entry.first->At->Info->Line == At->Info->Line;
      });
  if (Same == Copied.data() + Copied.size())
    Same = &Copied.emplace_back(here(), false);
  Same->second |= is_contained(StringRef(Shadow, Size), 0);
}

void Lane::exit() {
  Bulk.finish(*this);
  for (auto [Where, WasWritten] : Copied) {
    if (WasWritten)
      continue;
    returnTo(Where);
    reportUnwritten("all that is copied to global memory");
  }
  wave().remove(*this);
  yield();
  llvm_unreachable("nothing resumes the lane");
}

void Lane::addLocal(AddressRange Variable) {
  auto It = partition_point(Locals, [&](const Allocation &A) {
    return A.Bytes.Begin >= Variable.Begin + Variable.Size;
  });
  // A loop makes its variable-length array again and again.
  if (It != Locals.end() && It->Bytes.Begin >= Variable.Begin)
    It->Bytes = Variable;
  else
    Locals.insert(It, {Variable, Space::Private});
}

void Lane::dropLocalsBelow(const void *StackPointer) {
  while (!Locals.empty() && Locals.back().Bytes.data() < StackPointer)
    Locals.pop_back();
}

Allocation *Lane::findLocal(const void *Pointer, size_t Size) {
  auto It = partition_point(
      Locals, [&](const Allocation &A) { return A.Bytes.data() > Pointer; });
  return It != Locals.end() && It->contains(Pointer, Size) ? &*It : nullptr;
}

Allocation *Lane::find(const void *Pointer, size_t Size) {
  if (SharedRange.contains(Pointer)) {
    Block *Owner = block().Owner.blockAt(Pointer);
    return Owner ? Owner->findShared(Pointer, Size) : nullptr;
  }
  return StackRange.contains(Pointer) ? findLocal(Pointer, Size)
                                      : grid().Mem.find(Pointer, Size);
}

std::string Lane::describe(const void *Pointer) const {
  auto Nearest = [&](ArrayRef<Allocation> Among) {
    return min_element(Among,
                       [&](const Allocation &A, const Allocation &B) {
                         return A.distanceTo(Pointer) < B.distanceTo(Pointer);
                       })
        ->describe(Pointer);
  };
  if (Stack.Aperture.contains(Pointer))
    return Locals.empty() || Pointer < Locals.back().Bytes.data() - 64
               ? "a local variable of a function that has returned"
               : Nearest(Locals);
  if (StackRange.contains(Pointer))
    return "a local variable of another thread";
  if (!SharedRange.contains(Pointer))
    return grid().Mem.describe(Pointer);
  const Block *Owner = block().Owner.blockAt(Pointer);
  return Owner ? Nearest(Owner->Shared) : "shared memory of no block in reach";
}

/// What is wrong with an access to \p Target, or null.
static const char *findFault(const Allocation &Target, const Access &A,
                             const Block &Own) {
  if (A.Writes && Target.Where == Space::Constant)
    return "write to constant memory";
  bool IsShared = Target.Where == Space::Shared;
  if ((A.Where == Space::Shared || A.Where == Space::Cluster) && !IsShared)
    return "shared access to memory that is not shared";
  if (A.Where == Space::Shared &&
      Target.Bytes.Begin % SharedAperture >> Block::RankShift != Own.Rank)
    return "access to another block's shared memory that lacks shared::cluster";
  if (A.Where == Space::Global && (IsShared || Target.Where == Space::Private))
    return "global access to memory that is not global";
  return nullptr;
}

const Allocation *Lane::check(const void *Pointer, const Access &A,
                              const void *Object) {
  if (A.Size == 0)
    return nullptr;
  Allocation *Target = Object ? find(Object, 0) : find(Pointer, A.Size);
  const char *Fault = Target && Target->contains(Pointer, A.Size)
                          ? findFault(*Target, A, block())
                          : "access outside an allocation";
  if (!Fault && isAddrAligned(Align(A.Alignment), Pointer)) {
    grid().Mem.prepare(*Target, Pointer, A.Size);
    return Target;
  }
  std::string What =
      formatv("{0} of {1} bytes at {2}", action().Name, A.Size,
              Target ? Target->describe(Pointer) : describe(Pointer));
  if (Fault)
    report(Twine(Fault) + ": " + What);
  report(formatv("misaligned access: {0} needs {1}-byte alignment", What,
                 A.Alignment));
}

History *Lane::historyOf(const void *Pointer) const {
  if (!grid().Options.FindsRaces || StackRange.contains(Pointer))
    return nullptr;
  return SharedRange.contains(Pointer) ? &block().Owner.SharedHistory
                                       : &grid().GlobalHistory;
}

void Lane::remember(History &H, const Event &E) {
  H.check(*this, E);
  H.record(*this, E);
  if (block().Owner.Blocks.size() > 1)
    Visitors::note(*this, E);
}

void Lane::access(const Event &E, const void *Object) {
  const Allocation *Target = check(E.Address, E.What, Object);
  if (History *H = historyOf(E.Address);
      H && Target && Target->Where != Space::Constant)
    remember(*H, E);
  if (!E.What.Writes)
    noteIfUnwritten(E.Address, E.What.Size);
}

void Lane::noteIfUnwritten(const void *Pointer, size_t Size) const {
  if (isUnwritten(Pointer, Size))
    block().Unwritten.note(*this, [&] {
      return "reads " + describe(Pointer) + ", which nothing wrote";
    });
}

void Lane::read(const void *Pointer, const Access &A, const void *Object) {
  History *H = historyOf(Pointer);
  if (H && A.Order.Reach != Scope::None)
    if (Releases *Variable = H->findReleases(Pointer))
      observe(*this, *Variable, A.Order);
  if (H)
    Knows.HasNewLoads = Knows.HasUnconsumedLoads = true;
  access({static_cast<const char *>(Pointer), A, Role::Loads, Knows.Now, bit()},
         Object);
}

void Lane::write(void *To, const void *From, const char *Shadow,
                 const Access &A, const void *Object, LaneMask Lanes) {
  if (A.Size == 0)
    return;
  check(To, A, Object);
  if (!StackRange.contains(To)) {
    bool IsSilent =
        std::memcmp(To, From, A.Size) == 0 && !isUnwritten(To, A.Size);
    if (History *H = Copies.takeStore(To) ? nullptr : historyOf(To)) {
      Event E{static_cast<char *>(To), A,       Role::Stores, Knows.Now,
              Lanes | bit(),           IsSilent};
      remember(*H, E);
      Knows.HasUnfencedStores = true;
      if (A.Order.Reach != Scope::None) {
        Releases *Variable = H->findReleases(To);
        if (Variable && !A.IsUpdate)
          Variable->clear();
        if (A.Order.Releases || Knows.at(Scope::Wave).Until)
          publish(*this, H->releases(To), A.Order);
      }
    }
    if (!SharedRange.contains(To))
      noteResult(Shadow, A.Size, A.IsCopy);
    // A count of the tries in a loop that waits is no progress.
    if (!IsSilent)
      grid().noteChange(std::exchange(LastChanged, To) != To);
  }
  std::memmove(To, From, A.Size);
  std::memmove(shadowOf(To), Shadow, A.Size);
}

} // namespace tessera::sim
