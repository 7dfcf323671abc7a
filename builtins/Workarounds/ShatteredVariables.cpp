//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps LLVM's scalar optimisations from taking large matrices apart, element
/// by element.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Signature.h"
#include "Workarounds/Workarounds.h"
#include "compat/IR.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {
namespace {

/// What the instructions of a function do to one variable.
class Accesses {
public:
  explicit Accesses(AllocaInst &Variable) : DL(Variable.getDataLayout()) {
    visit(Variable, 0);
  }

  /// Whether SROA would turn a matrix in it into a long chain of insertions, or
  /// into as many values as it has elements.
  bool shatters() const {
    constexpr unsigned FewWrites = 16;
    if (IsPinned || Wholes.empty())
      return false;
    return ElementWrites > FewWrites || HasIndexedWrite ||
           any_of(Wholes, [&](Range Whole) {
             return any_of(Blocks, [&](Range R) { return cuts(R, Whole); });
           });
  }

private:
  using Range = std::pair<int64_t, int64_t>;

  static bool cuts(Range R, Range Whole) {
    auto IsInside = [&](int64_t At) {
      return Whole.first < At && At < Whole.second;
    };
    return IsInside(R.first) || IsInside(R.second);
  }

  void visit(Value &Pointer, std::optional<int64_t> Offset) {
    for (User *U : Pointer.users()) {
      auto *I = cast<Instruction>(U);
      if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
        APInt Step(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
        bool IsKnown = Offset && GEP->accumulateConstantOffset(DL, Step);
        visit(*GEP, IsKnown ? std::optional(*Offset + Step.getSExtValue())
                            : std::nullopt);
      } else if (isa<AddrSpaceCastInst>(I)) {
        visit(*I, Offset);
      } else if (getLoadStorePointerOperand(I) == &Pointer) {
        noteAccess(*I, Offset);
      } else if (auto *Block = dyn_cast<MemIntrinsic>(I)) {
        if (auto *Length = dyn_cast<ConstantInt>(Block->getLength());
            Length && Offset)
          Blocks.insert({*Offset, *Offset + Length->getSExtValue()});
      } else if (auto *Call = dyn_cast<IntrinsicInst>(I)) {
        IsPinned |= compat::keepsAlive(*Call);
      }
    }
  }

  void noteAccess(Instruction &I, std::optional<int64_t> Offset) {
    Type *T = getLoadStoreType(&I);
    if (isTooLong(T) && Offset) {
      Range R{*Offset, *Offset + bytesOf(T)};
      Wholes.insert(R);
      Blocks.insert(R);
    } else if (isa<StoreInst>(I) && !isTooLong(T)) {
      ++ElementWrites;
      HasIndexedWrite |= !Offset;
    }
  }

  const DataLayout &DL;
  /// The bytes of each long vector, and of those and each copy or fill.
  SmallSet<Range, 4> Wholes, Blocks;
  unsigned ElementWrites = 0;
  bool HasIndexedWrite = false, IsPinned = false;
};

} // namespace

bool pinVariables(Function &F) {
  bool Changed = false;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (!Variable || !Accesses(*Variable).shatters())
      continue;
    // SROA leaves a variable alone if its address has a fake use.
    Instruction *Next = Variable;
    while (isa<AllocaInst>(Next))
      Next = Next->getNextNode();
    Builder B(Next);
    compat::keepAlive(B, Variable);
    Changed = true;
  }
  return Changed;
}

void unpinVariable(Value &Variable) {
  for (User *U : make_early_inc_range(Variable.users()))
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && compat::keepsAlive(*Call) && isa<AllocaInst>(Variable))
      Call->eraseFromParent();
}

} // namespace tessera
