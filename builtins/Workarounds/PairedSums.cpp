//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// From sm_100 on, NVPTX's back end carries a vector of floats from block to
/// block in 64-bit pairs. ptxas then copies each sum out of its pair before a
/// matrix instruction, and back after it. Scalar phis leave the sums where they
/// are.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tessera {

static bool holdsSums(const Value *V) {
  auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  return Vector && Vector->getElementType()->isFloatTy() &&
         Vector->getNumElements() >= 4;
}

void scalarizeCarriedSums(Function &F) {
  IRBuilder<> B(F.getContext());
  SmallVector<std::pair<PHINode *, SmallVector<PHINode *>>> Split;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis())
      if (holdsSums(&Phi))
        Split.push_back({&Phi, {}});

  for (auto &[Phi, Parts] : Split) {
    Value *Joined = PoisonValue::get(Phi->getType());
    B.SetInsertPoint(Phi->getParent()->getFirstInsertionPt());
    for (unsigned I :
         seq(cast<FixedVectorType>(Phi->getType())->getNumElements())) {
      Parts.push_back(
          PHINode::Create(B.getFloatTy(), 2, "", Phi->getIterator()));
      Joined = B.CreateInsertElement(Joined, Parts.back(), I);
    }
    Phi->replaceAllUsesWith(Joined);
  }

  for (auto &[Phi, Parts] : Split) {
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks())) {
      B.SetInsertPoint(From->getTerminator());
      // A switch may have several edges to a block, and they must agree.
      for (auto [I, Part] : enumerate(Parts))
        Part->addIncoming(is_contained(Part->blocks(), From)
                              ? Part->getIncomingValueForBlock(From)
                              : B.CreateExtractElement(Incoming, I),
                          From);
    }
    Phi->eraseFromParent();
  }

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Vector = nullptr;
    uint64_t Index = 0;
    if (!match(&I, m_ExtractElt(m_Value(Vector), m_ConstantInt(Index))) ||
        !holdsSums(Vector))
      continue;
    if (Value *Element = findScalarElement(Vector, Index)) {
      I.replaceAllUsesWith(Element);
      I.eraseFromParent();
    }
  }
}

} // namespace tessera
