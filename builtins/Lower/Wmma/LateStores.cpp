//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A copy need not be seen before the wait that covers it. If no such wait lies
/// between a copy and the end of its loop's body, the chunk stays in registers
/// until then. Variables carry it there, so the copy may be under a condition.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/LateStores.h"
#include "Lower/Wmma/Emit.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/ADT.h"
#include "compat/Intrinsics.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace tessera {
namespace {

/// Each chunk takes five registers.
constexpr unsigned MaxChunks = 8;

using Table = DenseMap<Function *, WmmaOp>;

const WmmaOp *operationOf(const Instruction &I, const Table &Operations) {
  const auto *Call = dyn_cast<CallInst>(&I);
  auto Found = Operations.find(Call ? Call->getCalledFunction() : nullptr);
  return Found == Operations.end() ? nullptr : &Found->second;
}

/// Whether every path from \p Copy reaches the latch of \p L, and one of them a
/// product, with nothing on the way that may need the copy.
bool canWait(CallInst &Copy, const Loop &L, const LoopInfo &Loops,
             const Table &Operations) {
  SmallSetVector<BasicBlock *, 8> Reached;
  Reached.insert(Copy.getParent());
  unsigned Commits = 0, LeastPending = ~0U;
  bool Multiplies = false;
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    BasicBlock *Block = Reached[Next];
    // Nothing needs the copy after a trap.
    if (isa<UnreachableInst>(Block->getTerminator()) && Next)
      continue;
    if (!L.contains(Block))
      return false;
    if (Block != L.getLoopLatch())
      compat::insertRange(Reached, successors(Block));
    for (Instruction &I :
         make_range(Next ? Block->begin() : Copy.getIterator(), Block->end())) {
      const WmmaOp *Op = operationOf(I, Operations);
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Op && !isa<IntrinsicInst>(Call) &&
          !Call->hasFnAttr(Attribute::NoCallback))
        return false;
      if (!Op)
        continue;
      if (Op->What == WmmaOp::CopyCommit && Loops.getLoopFor(Block) != &L)
        return false;
      Commits += Op->What == WmmaOp::CopyCommit;
      Multiplies |= Op->isProduct();
      if (Op->What == WmmaOp::CopyWait)
        LeastPending = std::min(LeastPending, Op->Pending);
    }
  }
  return Multiplies && Commits <= LeastPending;
}

} // namespace

void lowerCopiesWithLateStores(Function &F, const Table &Operations) {
  DominatorTree Tree(F);
  LoopInfo Loops(Tree);
  MapVector<Loop *, SmallVector<CallInst *>> Late;
  for (Instruction &I : instructions(F)) {
    const WmmaOp *Op = operationOf(I, Operations);
    Loop *L = Loops.getLoopFor(I.getParent());
    auto *Copy = dyn_cast<CallInst>(&I);
    if (Op && Op->What == WmmaOp::CopyAsync && L && L->getLoopLatch() &&
        Copy->arg_size() == 2 && Late.lookup(L).size() < MaxChunks &&
        originOf(Copy->getArgOperand(0)) == SharedSpace &&
        originOf(Copy->getArgOperand(1)) == GlobalSpace &&
        canWait(*Copy, *L, Loops, Operations))
      Late[L].push_back(Copy);
  }

  Builder B(F.getContext());
  Type *Chunk = FixedVectorType::get(B.getInt32Ty(), WidestAccess.value() / 4);
  Type *Shared = B.getPtrTy(SharedSpace);
  // The scheduler would otherwise bring the loads and the stores together
  // again.
  auto KeepOrder = [&] {
    compat::callIntrinsic(B, Intrinsic::amdgcn_sched_barrier, {B.getInt32(0)});
  };
  // Branches for the stores split the latches, so these are found first.
  auto Ends = to_vector(map_range(make_first_range(Late), [](Loop *L) {
    return std::pair(&*L->getHeader()->getFirstInsertionPt(),
                     L->getLoopLatch()->getTerminator());
  }));
  SmallVector<AllocaInst *> Variables;
  SmallVector<CallInst *> Done;
  for (auto [Copies, Span] : zip(make_second_range(Late), Ends)) {
    Instruction *Top = Span.first, *Bottom = Span.second;
    B.SetInsertPoint(Bottom);
    KeepOrder();
    for (CallInst *Copy : Copies) {
      auto Variable = [&](Constant *Initial) {
        B.SetInsertPoint(F.getEntryBlock().begin());
        Variables.push_back(B.CreateAlloca(Initial->getType()));
        B.SetInsertPoint(Top);
        B.CreateStore(Initial, Variables.back());
        return Variables.back();
      };
      Value *Data = Variable(PoisonValue::get(Chunk)),
            *To = Variable(PoisonValue::get(Shared)),
            *IsOwed = Variable(B.getFalse());
      B.SetInsertPoint(Copy);
      B.CreateStore(
          B.CreateAlignedLoad(Chunk, Copy->getArgOperand(1), WidestAccess),
          Data);
      B.CreateStore(B.CreateAddrSpaceCast(Copy->getArgOperand(0), Shared), To);
      B.CreateStore(B.getTrue(), IsOwed);
      if (Copy == Copies.back())
        KeepOrder();

      B.SetInsertPoint(Bottom);
      B.SetCurrentDebugLocation(Copy->getDebugLoc());
      emitBranch(
          B, B.CreateLoad(B.getInt1Ty(), IsOwed),
          [&]() -> Value * {
            B.SetCurrentDebugLocation(Copy->getDebugLoc());
            B.CreateAlignedStore(B.CreateLoad(Chunk, Data),
                                 B.CreateLoad(Shared, To), WidestAccess);
            return nullptr;
          },
          []() -> Value * { return nullptr; });
      Done.push_back(Copy);
    }
  }
  for (CallInst *Copy : Done)
    Copy->eraseFromParent();
  if (!Variables.empty()) {
    Tree.recalculate(F);
    PromoteMemToReg(Variables, Tree);
  }
}

} // namespace tessera
