//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Orders chains of products, by the textbook dynamic programme.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MatrixBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

IntrinsicInst *asLink(Value *V) {
  auto *Call = dyn_cast<IntrinsicInst>(V);
  bool IsLink = Call && Call->getIntrinsicID() == Intrinsic::matrix_multiply &&
                (!isa<FPMathOperator>(Call) || Call->hasAllowReassoc());
  return IsLink ? Call : nullptr;
}

uint64_t dimension(IntrinsicInst &Link, unsigned Index) {
  return cast<ConstantInt>(Link.getArgOperand(2 + Index))->getZExtValue();
}

/// Whether \p V is a product whose only use is in a longer chain. A product
/// that is read in another shape than its own ends a chain.
bool isInner(Value *V) {
  IntrinsicInst *Link = asLink(V);
  IntrinsicInst *Outer =
      Link && Link->hasOneUse() ? asLink(Link->user_back()) : nullptr;
  return Outer && Outer->getParent() == Link->getParent() &&
         dimension(*Link, 0) ==
             dimension(*Outer, Link->use_begin()->getOperandNo());
}

class Chain {
public:
  explicit Chain(IntrinsicInst &Last) : Last(Last) {
    Sizes.push_back(dimension(Last, 0));
    collect(Last);
  }

  void reorder();

private:
  struct Bracket {
    uint64_t Cost = 0;
    /// The first factor of the right-hand side.
    unsigned Split = 0;
  };

  void collect(IntrinsicInst &Link);
  Value *build(IRBuilder<> &B, unsigned First, unsigned End);

  IntrinsicInst &Last;
  /// Factor I is Sizes[I] x Sizes[I + 1].
  SmallVector<Value *> Factors;
  SmallVector<uint64_t> Sizes;
  uint64_t CostAsWritten = 0;
  FastMathFlags Flags = FastMathFlags::getFast();
  /// For the factors from the first index up to the second.
  DenseMap<std::pair<unsigned, unsigned>, Bracket> Best;
};

void Chain::collect(IntrinsicInst &Link) {
  CostAsWritten += dimension(Link, 0) * dimension(Link, 1) * dimension(Link, 2);
  if (isa<FPMathOperator>(Link))
    Flags &= Link.getFastMathFlags();
  for (unsigned Side : {0, 1}) {
    Value *Operand = Link.getArgOperand(Side);
    if (isInner(Operand)) {
      collect(*asLink(Operand));
    } else {
      Factors.push_back(Operand);
      Sizes.push_back(dimension(Link, Side + 1));
    }
  }
}

Value *Chain::build(IRBuilder<> &B, unsigned First, unsigned End) {
  if (End == First + 1)
    return Factors[First];
  unsigned Split = Best[{First, End}].Split;
  Value *Left = build(B, First, Split), *Right = build(B, Split, End);
  return MatrixBuilder(B).CreateMatrixMultiply(Left, Right, Sizes[First],
                                               Sizes[Split], Sizes[End]);
}

void Chain::reorder() {
  unsigned Count = Factors.size();
  constexpr unsigned MaxFactors = 64;
  if (Count > MaxFactors)
    return;
  for (unsigned Length = 2; Length <= Count; ++Length) {
    for (unsigned First = 0, End = Length; End <= Count; ++First, ++End) {
      Bracket Cheapest{UINT64_MAX};
      for (unsigned Split = First + 1; Split < End; ++Split) {
        uint64_t Cost = Best.lookup({First, Split}).Cost +
                        Best.lookup({Split, End}).Cost +
                        Sizes[First] * Sizes[Split] * Sizes[End];
        if (Cost < Cheapest.Cost)
          Cheapest = {Cost, Split};
      }
      Best[{First, End}] = Cheapest;
    }
  }
  if (Best[{0, Count}].Cost >= CostAsWritten)
    return;
  IRBuilder<> B(&Last);
  B.setFastMathFlags(Flags);
  Last.replaceAllUsesWith(build(B, 0, Count));
  RecursivelyDeleteTriviallyDeadInstructions(&Last);
}

} // namespace

void orderChains(Function &F) {
  SmallVector<IntrinsicInst *> Ends;
  for (Instruction &I : instructions(F))
    if (asLink(&I) && !isInner(&I))
      Ends.push_back(asLink(&I));
  for (IntrinsicInst *End : Ends)
    Chain(*End).reorder();
}

} // namespace tessera::matrix
