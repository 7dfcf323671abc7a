//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds where each temporary is live, and packs them into as few places as
/// that allows.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Analysis/Operations.h"
#include "Lower/Matrix/Emit/Pool.h"
#include "compat/Target.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr StringLiteral Mark = "tessera.temporary";

uint64_t bytesOf(const AllocaInst *Slot) {
  return Slot->getAllocationSize(Slot->getDataLayout())->getFixedValue();
}

SmallVector<Instruction *> markersOf(AllocaInst *Slot, Intrinsic::ID ID) {
  SmallVector<Instruction *> Found;
  for (User *U : Slot->users())
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == ID)
      Found.push_back(Call);
  return Found;
}

/// Stretches of numbered instructions, each up to but without its second.
using Ranges = SmallVector<std::pair<unsigned, unsigned>>;

class Liveness {
public:
  explicit Liveness(Function &F) {
    for (Instruction &I : instructions(F)) {
      if (hidesControlFlow(I))
        Reentries.push_back(size());
      Numbers.try_emplace(&I, size());
    }
  }

  unsigned size() const { return Numbers.size(); }

  Ranges of(AllocaInst *Slot) const {
    Ranges Live;
    SmallPtrSet<Value *, 8> Seen;
    auto IsLiveAt = [&](unsigned At) {
      return any_of(Live,
                    [&](auto R) { return R.first <= At && At < R.second; });
    };
    if (!trace(Slot, markersOf(Slot, Intrinsic::lifetime_start), Seen, Live) ||
        any_of(Reentries, IsLiveAt))
      return {{0, size()}};
    return Live;
  }

private:
  bool trace(Instruction *Pointer, ArrayRef<Instruction *> Starts,
             SmallPtrSetImpl<Value *> &Seen, Ranges &Live) const;
  void extend(SmallVectorImpl<Instruction *> &Ends,
              ArrayRef<Instruction *> Starts, Ranges &Live) const;

  DenseMap<const Instruction *, unsigned> Numbers;
  /// Where control comes back from places that the CFG does not show.
  SmallVector<unsigned> Reentries;
};

/// Adds all paths that lead to one of \p Ends without passing one of \p Starts.
void Liveness::extend(SmallVectorImpl<Instruction *> &Ends,
                      ArrayRef<Instruction *> Starts, Ranges &Live) const {
  SmallPtrSet<BasicBlock *, 16> Entered;
  while (!Ends.empty()) {
    Instruction *End = Ends.pop_back_val();
    BasicBlock *Block = End->getParent();
    unsigned First = Numbers.at(&Block->front()), Last = Numbers.at(End);
    bool IsStarted = false;
    for (Instruction *Start : Starts) {
      if (unsigned At = Numbers.at(Start); First <= At && At <= Last) {
        First = At;
        IsStarted = true;
      }
    }
    Live.emplace_back(First, Last + 1);
    if (!IsStarted && Entered.insert(Block).second)
      for (BasicBlock *Before : predecessors(Block))
        Ends.push_back(Before->getTerminator());
  }
}

/// Adds where the uses of \p Pointer need its memory. A phi of pointers needs
/// it only on the edges that bring it. \returns false if the address escapes.
bool Liveness::trace(Instruction *Pointer, ArrayRef<Instruction *> Starts,
                     SmallPtrSetImpl<Value *> &Seen, Ranges &Live) const {
  SmallVector<Instruction *> Ends;
  SmallPtrSet<Value *, 16> Derived;
  for (SmallVector<Value *> Work{Pointer}; !Work.empty();) {
    for (Use &U : Work.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(I)) {
        Ends.push_back(Phi->getIncomingBlock(U)->getTerminator());
        if (Seen.insert(Phi).second && !trace(Phi, I, Seen, Live))
          return false;
      } else if (isa<GetElementPtrInst, SelectInst, AddrSpaceCastInst>(I)) {
        if (Derived.insert(I).second)
          Work.push_back(I);
      } else if (isa<LoadInst, CallBase, ICmpInst>(I) ||
                 (isa<StoreInst>(I) && I->getOperand(0) != U)) {
        Ends.push_back(I);
      } else {
        return false;
      }
    }
  }
  extend(Ends, Starts, Live);
  return true;
}

/// Memory that temporaries take turns in. The first of them is the largest.
struct Place {
  SmallVector<AllocaInst *> Tenants;
  BitVector Busy;

  uint64_t bytes() const { return bytesOf(Tenants.front()); }
  bool admits(AllocaInst *Slot, const Ranges &Live) const {
    // A small temporary must not depend on the pool for a large one's sake.
    return (bytesOf(Slot) > MaxStackTemporary) ==
               (bytes() > MaxStackTemporary) &&
           all_of(Live, [&](auto R) {
             return Busy.find_first_in(R.first, R.second) < 0;
           });
  }
};

/// \returns the places from the largest to the smallest.
SmallVector<Place, 0> share(Function &F, ArrayRef<AllocaInst *> Slots) {
  std::multimap<uint64_t, AllocaInst *, std::greater<>> BySize;
  for (AllocaInst *Slot : Slots)
    BySize.emplace(bytesOf(Slot), Slot);
  Liveness Lives(F);
  SmallVector<Place, 0> Places;
  for (AllocaInst *Slot : make_second_range(BySize)) {
    Ranges Live = Lives.of(Slot);
    Place *Found =
        find_if(Places, [&](const Place &P) { return P.admits(Slot, Live); });
    if (Found == Places.end())
      Found = &Places.emplace_back(Place{{}, BitVector(Lives.size())});
    Found->Tenants.push_back(Slot);
    for (auto [First, End] : Live)
      Found->Busy.set(First, End);
  }
  return Places;
}

void placeOnStack(const Place &P) {
  AllocaInst *Shared = P.Tenants.front();
  Function &F = *Shared->getFunction();
  for_each(P.Tenants, dropMarkers);
  if (!Shared->getParent()->isEntryBlock() || P.Tenants.size() > 1)
    Shared->moveBefore(F.getEntryBlock(), F.getEntryBlock().begin());
  for (AllocaInst *Slot : drop_begin(P.Tenants)) {
    Shared->setAlignment(std::max(Shared->getAlign(), Slot->getAlign()));
    Slot->replaceAllUsesWith(Shared);
    Slot->eraseFromParent();
  }
  // A life that starts here and never ends makes the coroutine passes put the
  // memory in the frame, and not on the stack.
  if (F.isPresplitCoroutine() && bytesOf(Shared) > MaxStackTemporary)
    Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateLifetimeStart(Shared);
}

/// SROA can keep a small temporary in registers, unless it is shared. The back
/// end shares the rest, if their lives have ends.
bool isLeftToLLVM(AllocaInst *Slot) {
  constexpr uint64_t Small = 1024;
  return bytesOf(Slot) < Small &&
         (compat::isGPU(compat::tripleOf(*Slot->getModule())) ||
          !markersOf(Slot, Intrinsic::lifetime_end).empty());
}

} // namespace

AllocaInst *reserveTemporary(Function &F, uint64_t Bytes, Align Alignment) {
  LLVMContext &Context = F.getContext();
  auto *Slot =
      new AllocaInst(ArrayType::get(Type::getInt8Ty(Context), Bytes),
                     F.getDataLayout().getAllocaAddrSpace(), nullptr, Alignment,
                     "matrix.temp", F.getEntryBlock().begin());
  Slot->setMetadata(Mark, MDNode::get(Context, {}));
  return Slot;
}

AllocaInst *createTemporary(Builder &B, uint64_t Bytes, Align Alignment) {
  AllocaInst *Slot =
      reserveTemporary(*B.GetInsertBlock()->getParent(), Bytes, Alignment);
  B.CreateLifetimeStart(Slot);
  return Slot;
}

void dropMarkers(AllocaInst *Slot) {
  for (User *U : make_early_inc_range(Slot->users()))
    if (cast<Instruction>(U)->isLifetimeStartOrEnd())
      cast<Instruction>(U)->eraseFromParent();
}

void placeTemporaries(Function &F, bool Optimizes) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : F.getEntryBlock()) {
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && I.hasMetadata(Mark)) {
      Slot->setMetadata(Mark, nullptr);
      if (!Optimizes || !isLeftToLLVM(Slot))
        Slots.push_back(Slot);
    }
  }
  if (Slots.empty())
    return;

  SmallVector<Place, 0> Places = share(F, Slots);
  SmallVector<Lease> Leases;
  uint64_t Frame = 0;
  for (const Place &P : reverse(Places)) {
    Frame += P.bytes();
    if (!mayUsePool(F) ||
        (P.bytes() <= MaxStackTemporary && Frame <= MaxStackFrame)) {
      placeOnStack(P);
    } else {
      Leases.push_back({P.bytes(), P.Tenants});
    }
  }
  moveToPool(F, Leases);
}

} // namespace tessera::matrix
