//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes device code one that a debugger of the host understands.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera::sim {

/// AMD's expressions name the address space of each variable.
static DIExpression *withoutAddressSpace(DIExpression *E) {
  SmallVector<uint64_t> Kept;
  for (DIExpression::ExprOperand Op : E->expr_ops()) {
    // It follows a DW_OP_constu with the space, and a DW_OP_swap.
    if (Op.getOp() == dwarf::DW_OP_xderef && Kept.size() >= 3)
      Kept.pop_back_n(3);
    else
      Op.appendToVector(Kept);
  }
  return DIExpression::get(E->getContext(), Kept);
}

static void removeAddressSpaces(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &R : filterDbgVars(I.getDbgRecordRange()))
        R.setExpression(withoutAddressSpace(R.getExpression()));
  for (GlobalVariable &V : M.globals()) {
    SmallVector<DIGlobalVariableExpression *> Descriptions;
    V.getDebugInfo(Descriptions);
    V.eraseMetadata(LLVMContext::MD_dbg);
    for (DIGlobalVariableExpression *D : Descriptions)
      V.addDebugInfo(DIGlobalVariableExpression::get(
          M.getContext(), D->getVariable(),
          withoutAddressSpace(D->getExpression())));
  }
}

/// Describes threadIdx and its like as variables, for conditions of
/// breakpoints.
static void describeIndices(Translation &T, DICompileUnit *Unit) {
  const std::pair<StringRef, uint64_t> Indices[] = {
      {"threadIdx", offsetof(CurrentLane, Thread)},
      {"blockIdx", offsetof(CurrentLane, Block)},
      {"blockDim", offsetof(CurrentLane, BlockSize)},
      {"gridDim", offsetof(CurrentLane, GridSize)}};
  // The headers' variables of these names are empty.
  SmallVector<Metadata *> Others;
  for (DIGlobalVariableExpression *D : Unit->getGlobalVariables())
    if (!is_contained(make_first_range(Indices), D->getVariable()->getName()))
      Others.push_back(D);
  Unit->replaceGlobalVariables(MDTuple::get(T.M.getContext(), Others));

  DIBuilder D(T.M, /*AllowUnresolved=*/true, Unit);
  DIFile *File = Unit->getFile();
  DIType *Unsigned =
      D.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> Members;
  for (StringRef Axis : {"x", "y", "z"})
    Members.push_back(D.createMemberType(File, Axis, File, 0, 32, 32,
                                         32 * Members.size(), DINode::FlagZero,
                                         Unsigned));
  DIType *Triple =
      D.createStructType(File, "", File, 0, 96, 32, DINode::FlagZero, nullptr,
                         D.getOrCreateArray(Members));
  for (auto [Name, Offset] : Indices)
    T.Current->addDebugInfo(D.createGlobalVariableExpression(
        Unit, Name, "", File, 0, Triple, /*IsLocalToUnit=*/true,
        /*isDefined=*/true,
        D.createExpression({dwarf::DW_OP_plus_uconst, Offset})));
  D.finalize();
}

static void stopAfterReport(CallInst &Hook, Translation &T) {
  if (is_contained({"variable", "enter", "leave"},
                   calleeName(Hook).rsplit('_').second))
    return;
  IRBuilder<> B(SplitBlockAndInsertIfThen(&Hook, Hook.getNextNode(),
                                          /*Unreachable=*/true));
  for (Instruction *Added : {Hook.getNextNode(), &*B.GetInsertPoint()})
    Added->setDebugLoc(Hook.getDebugLoc());
  B.SetCurrentDebugLocation(Hook.getDebugLoc());
  compat::callIntrinsic(B, Intrinsic::debugtrap);
  T.hook(B, "exit", {});
}

void prepareForDebugger(Translation &T) {
  Module &M = T.M;
  removeAddressSpaces(M);
  for (DICompileUnit *Unit : M.debug_compile_units())
    describeIndices(T, Unit);
  // NVIDIA's is version 2.
  M.setModuleFlag(Module::Max, "Dwarf Version", 4U);

  SmallVector<CallInst *> Hooks;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Translation::isHook(*Call))
        Hooks.push_back(Call);
  for (CallInst *Hook : Hooks)
    stopAfterReport(*Hook, T);
}

} // namespace tessera::sim
