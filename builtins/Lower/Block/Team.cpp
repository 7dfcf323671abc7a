//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Wave numbers, and inline PTX.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Team.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/IR.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace tessera {

Value *Team::waveNumber() {
  if (Number)
    return Number;
  constexpr unsigned MaxThreads = 1024;
  unsigned Size = W.Target.waveSize();
  Builder Entry(W.lane()->getParent(), std::next(W.lane()->getIterator()));
  Entry.SetCurrentDebugLocation({});
  bool HasShuffle = Target.has(Capability::Shuffle);
  Value *Thread =
      HasShuffle
          ? compat::callIntrinsic(Entry, Intrinsic::nvvm_read_ptx_sreg_tid_x)
          : compat::callIntrinsic(Entry, Intrinsic::amdgcn_workitem_id_x);
  Value *Own = Entry.CreateLShr(Thread, Log2_32(Size));
  // Only some lanes may have called another function, to ask for a row.
  if (HasShuffle && !compat::isKernel(*W.lane()->getFunction()))
    return Number = Own;
  CallInst *First =
      HasShuffle
          ? compat::callIntrinsic(Entry, Intrinsic::nvvm_shfl_sync_idx_i32,
                                  {Entry.getInt32(~0U), Own, Entry.getInt32(0),
                                   Entry.getInt32(Size - 1)})
          : Entry.CreateIntrinsic(Intrinsic::amdgcn_readfirstlane,
                                  Own->getType(), {Own});
  First->addRangeRetAttr({APInt(32, 0), APInt(32, MaxThreads / Size)});
  return Number = First;
}

/// \p Index, which is less than \p Count, times \p Step.
static Offset scaled(Builder &B, Value *Index, unsigned Count, unsigned Step) {
  unsigned Bits = 0;
  for (unsigned I : seq(Count))
    Bits |= I * Step;
  return {
      B.CreateNUWMul(B.CreateURem(Index, B.getInt32(Count)), B.getInt32(Step)),
      Bits};
}

Offset Team::firstRow(const Arrangement &A) {
  Offset Turn = scaled(B, waveNumber(), A.Down, Arrangement::Edge);
  if (!A.IsPaired)
    return Turn;
  Value *Row = B.getInt32(0);
  for (unsigned Bit = Arrangement::Edge; Bit <= Turn.Bits; Bit *= 2)
    Row = B.CreateOr(B.CreateNUWMul(B.CreateUDiv(B.CreateAnd(Turn.Dynamic, Bit),
                                                 B.getInt32(Bit)),
                                    B.getInt32(A.dealt(Bit))),
                     Row);
  return {Row, A.dealt(Turn.Bits)};
}

Offset Team::firstColumn(const Arrangement &A) {
  return scaled(B, B.CreateUDiv(waveNumber(), B.getInt32(A.Down)), A.Across,
                A.Own.Col);
}

Value *Team::sharedAddress(Value *Pointer) {
  return B.CreatePtrToInt(
      B.CreateAddrSpaceCast(Pointer, B.getPtrTy(SharedSpace)), B.getInt32Ty());
}

CallInst *Team::assemble(const Twine &Text, StringRef Constraints,
                         ArrayRef<Value *> Operands, Type *Result) {
  auto Types =
      to_vector(map_range(Operands, [](Value *V) { return V->getType(); }));
  auto *Signature = FunctionType::get(Result ? Result : B.getVoidTy(), Types,
                                      /*isVarArg=*/false);
  std::string All =
      (Constraints + (Constraints.empty() ? "" : ",") + "~{memory}").str();
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Signature, Text.str(), All, /*hasSideEffects=*/true),
      Operands);
  Call->setConvergent();
  Call->setDoesNotThrow();
  return Call;
}

Instruction *placeOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

bool isRealCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call) &&
         !(Callee && Callee->getName().starts_with(OperationPrefix));
}

} // namespace tessera
