//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The control flow of the matrix lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Moves \p B without changing the source line of what it emits.
void moveTo(Builder &B, Instruction *Before) {
  DebugLoc Line = B.getCurrentDebugLocation();
  B.SetInsertPoint(Before);
  B.SetCurrentDebugLocation(Line);
}

/// The planner has chosen the vectors and the unrolling; LLVM must not.
MDNode *finishedLoop(LLVMContext &Context) {
  MDBuilder MD(Context);
  Metadata *One =
      MD.createConstant(ConstantInt::get(Type::getInt32Ty(Context), 1));
  MDNode *Loop = MDNode::getDistinct(
      Context,
      {nullptr,
       MDNode::get(Context, MD.createString("llvm.loop.unroll.disable")),
       MDNode::get(Context, {MD.createString("llvm.loop.isvectorized"), One})});
  Loop->replaceOperandWith(0, Loop);
  return Loop;
}

/// Three blocks in a row. The builder is left in the middle one, which is new.
struct Detour {
  BasicBlock *Before, *Middle, *After;

  Detour(Builder &B, const Twine &Name) : Before(B.GetInsertBlock()) {
    After = Before->splitBasicBlock(B.GetInsertPoint(), Name + ".end");
    Middle = Before->splitBasicBlock(Before->getTerminator(), Name);
    moveTo(B, Middle->getTerminator());
  }
};

/// Replaces the jump at the end of \p From with a branch.
BranchInst *branch(Builder &B, BasicBlock *From, Value *Condition,
                   BasicBlock *Then, BasicBlock *Else) {
  Instruction *Jump = From->getTerminator();
  moveTo(B, Jump);
  BranchInst *Branch = B.CreateCondBr(Condition, Then, Else);
  Jump->eraseFromParent();
  return Branch;
}

} // namespace

void emitLoop(Builder &B, unsigned Trips, unsigned Step,
              MutableArrayRef<Value *> Carried,
              function_ref<void(Counter)> Body) {
  if (Trips <= 1) {
    if (Trips)
      Body({});
    return;
  }
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Type *IndexType = B.getIndexTy(DL, DL.getAllocaAddrSpace());
  emitLoop(B, ConstantInt::get(IndexType, 0), Carried, [&](Value *&Index) {
    Body({Index, (Trips - 1) * Step});
    Index =
        B.CreateAdd(Index, ConstantInt::get(IndexType, Step), "", true, true);
    return B.CreateICmpNE(Index, ConstantInt::get(IndexType, Trips * Step));
  });
}

void emitLoop(Builder &B, Value *First, MutableArrayRef<Value *> Carried,
              function_ref<Value *(Value *&)> Body) {
  Detour Loop(B, "matrix.loop");
  auto Enter = [&](Value *Initial) {
    PHINode *Phi = B.CreatePHI(Initial->getType(), 2);
    Phi->addIncoming(Initial, Loop.Before);
    return Phi;
  };
  PHINode *Index = Enter(First);
  SmallVector<PHINode *> Phis;
  for (Value *&V : Carried)
    V = Phis.emplace_back(Enter(V));

  Value *Next = Index, *More = Body(Next);

  BasicBlock *Latch = B.GetInsertBlock();
  Index->addIncoming(Next, Latch);
  for (auto [Phi, V] : zip(Phis, Carried))
    Phi->addIncoming(V, Latch);
  branch(B, Latch, More, Loop.Middle, Loop.After)
      ->setMetadata(LLVMContext::MD_loop, finishedLoop(B.getContext()));
  moveTo(B, &Loop.After->front());
}

void forEachSpan(Builder &B, unsigned Total, unsigned Step, bool Unroll,
                 function_ref<void(Span)> Body) {
  unsigned Trips = Unroll ? 0 : Total / Step;
  emitLoop(B, Trips, Step, {}, [&](Counter I) { Body({I, 0, Step}); });
  for (unsigned First = Trips * Step; First < Total; First += Step)
    Body({{}, First, std::min(Step, Total - First)});
}

void forEachBlock(Builder &B, Extent Size, Extent Block, unsigned Width,
                  function_ref<void(Origin, const Layout &)> Body) {
  forEachSpan(B, Size.Columns, Block.Columns, false, [&](Span Columns) {
    forEachSpan(B, Size.Rows, Block.Rows, false, [&](Span Rows) {
      Body({Rows.From, Columns.From},
           columnLayout({Rows.First, Columns.First},
                        {Rows.Count, Columns.Count}, Width));
    });
  });
}

BasicBlock *emitIf(Builder &B, Value *Condition, function_ref<void()> Body) {
  Detour If(B, "matrix.if");
  Body();
  BasicBlock *Last = B.GetInsertBlock();
  branch(B, If.Before, Condition, If.Middle, If.After);
  moveTo(B, &If.After->front());
  return Last;
}

void emitIf(Builder &B, Value *Condition, MutableArrayRef<Value *> Carried,
            function_ref<void()> Body) {
  emitSwitch(B, Condition, 2, Carried, [&](unsigned Holds) {
    if (Holds)
      Body();
  });
}

void emitSwitch(Builder &B, Value *Index, unsigned Cases,
                MutableArrayRef<Value *> Carried,
                function_ref<void(unsigned)> Body) {
  Detour Last(B, "matrix.case");
  Last.Before->getTerminator()->eraseFromParent();
  SwitchInst *Switch =
      SwitchInst::Create(Index, Last.Middle, Cases - 1, Last.Before);
  Vectors Initial(Carried);
  Builder Join(&Last.After->front());
  auto Phis = map_to_vector(
      Carried, [&](Value *V) { return Join.CreatePHI(V->getType(), Cases); });
  for (unsigned Case : seq(Cases)) {
    BasicBlock *Block = Last.Middle;
    if (Case + 1 < Cases) {
      Block = BasicBlock::Create(B.getContext(), "matrix.case",
                                 Block->getParent(), Block);
      BranchInst::Create(Last.After, Block);
      Switch->addCase(
          ConstantInt::get(cast<IntegerType>(Index->getType()), Case), Block);
    }
    moveTo(B, Block->getTerminator());
    copy(Initial, Carried.begin());
    Body(Case);
    for (auto [Phi, V] : zip(Phis, Carried))
      Phi->addIncoming(V, B.GetInsertBlock());
  }
  copy(Phis, Carried.begin());
  moveTo(B, &*Last.After->getFirstNonPHIIt());
}

BasicBlock *emitUnlikely(Builder &B, Value *Condition,
                         function_ref<void()> Body) {
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Last = emitIf(B, Condition, Body);
  Before->getTerminator()->setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  return Last;
}

} // namespace tessera::matrix
