//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps bf16 values in integers between their definitions and their uses.
///
/// The x86 and gfx7 back ends have no bf16 registers. They hold a value that
/// lives across blocks as a `float`, and narrow it again at each use: by a call
/// on x86, and by an instruction that may flush it on gfx7.
///
/// A `freeze` stands between each cast and a phi. It costs nothing, and stops
/// CodeGenPrepare from giving the phi its old type back.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "Target/BF16.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera {
namespace {

/// Whether \p I treats bf16 as mere bits.
bool isMove(const Instruction &I) {
  return isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I);
}

Type *bitsType(Type *T) {
  return T->getWithNewType(Type::getInt16Ty(T->getContext()));
}

class MoveRewriter {
public:
  explicit MoveRewriter(Function &F) : F(F) {}

  void run(ArrayRef<Instruction *> Users) {
    // Operands are noted first: changing a type changes it for every user.
    SmallVector<std::pair<Use *, Type *>> Operands;
    for (Instruction *I : Users)
      for (Use &Operand : I->operands())
        if (isBF16(Operand->getType()))
          Operands.emplace_back(&Operand, Operand->getType());

    for (Instruction *I : Users) {
      if (!isMove(*I) || !isBF16(I->getType()))
        continue;
      if (isa<FPMathOperator>(I))
        I->copyFastMathFlags(FastMathFlags());
      I->mutateType(bitsType(I->getType()));
    }
    for (auto [Operand, Original] : Operands)
      rewrite(*Operand, Original);

    for (Instruction *I : Users) {
      if (!isa<BitCastInst>(I) || I->getType() != I->getOperand(0)->getType())
        continue;
      Value *Bits = I->getOperand(0);
      I->replaceAllUsesWith(
          isa<PHINode>(Bits) ? IRBuilder<>(I).CreateFreeze(Bits) : Bits);
      I->eraseFromParent();
    }
  }

private:
  void rewrite(Use &Operand, Type *Original) {
    auto *User = cast<Instruction>(Operand.getUser());
    if (isMove(*User))
      return Operand.set(bitsOf(Operand));
    bool IsAtHand =
        isa<Constant>(Operand) || blockOf(Operand) == User->getParent();
    if (Operand->getType() == Original && IsAtHand)
      return;
    IRBuilder<> B(User);
    Value *Bits = bitsOf(Operand);
    if (isa<PHINode>(Bits))
      Bits = B.CreateFreeze(Bits);
    Operand.set(B.CreateBitCast(Bits, Original));
  }

  BasicBlock *blockOf(Value *V) {
    auto *Definition = dyn_cast<Instruction>(V);
    return Definition ? Definition->getParent() : &F.getEntryBlock();
  }

  /// \p V as integers, cast straight after its definition.
  Value *bitsOf(Value *V) {
    if (!isBF16(V->getType()))
      return V;
    Value *&Cast = Casts[V];
    if (!Cast) {
      auto *Definition = dyn_cast<Instruction>(V);
      BasicBlock::iterator Place =
          Definition ? *Definition->getInsertionPointAfterDef()
                     : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
      IRBuilder<> B(Place->getParent(), Place);
      Cast = B.CreateBitCast(V, bitsType(V->getType()));
      if (isa<Instruction>(Cast) && any_of(V->users(), IsaPred<PHINode>))
        Cast = B.CreateFreeze(Cast);
    }
    return Cast;
  }

  Function &F;
  DenseMap<Value *, Value *> Casts;
};

} // namespace

bool moveAsIntegers(Function &F) {
  if (BF16Target::of(F).Moves == BF16Moves::Exact)
    return false;

  // The result of an invoke needs a block of its own to be cast in.
  for (BasicBlock &Block : F) {
    Instruction *Last = Block.getTerminator();
    if (!isBF16(Last->getType()))
      continue;
    if (!isa<InvokeInst>(Last))
      return true; // `asm goto`: there is no one place. The runtime copes.
    if (!SplitCriticalEdge(Last, 0))
      FoldSingleEntryPHINodes(Last->getSuccessor(0));
  }

  SmallVector<Instruction *> Users;
  for (Instruction &I : instructions(F))
    if (touchesBF16(I))
      Users.push_back(&I);
  MoveRewriter(F).run(Users);
  return !Users.empty();
}

} // namespace tessera
