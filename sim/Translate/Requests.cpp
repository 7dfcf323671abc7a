//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prepares the profile. It counts what a wave asks for in one instruction, so
/// the accesses must have the back end's widths, and the lanes must make each
/// together.
///
//===----------------------------------------------------------------------===//

#include "Program/Opcode.h"
#include "Translate/Steps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;

namespace tessera::sim {

void mergeAccesses(Function &F) {
  if (F.hasOptNone())
    return;
  std::unique_ptr<TargetMachine> Machine =
      createMachineFor(F, CodeGenOptLevel::Default);
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Registry(Machine.get());
  Registry.registerModuleAnalyses(MAM);
  Registry.registerFunctionAnalyses(FAM);
  Registry.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  FunctionPassManager Passes;
  Passes.addPass(InferAddressSpacesPass());
  Passes.addPass(SeparateConstOffsetFromGEPPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(LoadStoreVectorizerPass());
  Passes.run(F, FAM);
}

static void request(Instruction &I, Value *Pointer, Value *Size,
                    MaybeAlign Alignment, bool Writes, unsigned Lanes = 64) {
  if (isa<AllocaInst>(getUnderlyingObject(Pointer, 0)))
    return;
  IRBuilder<> B(&I);
  callOperation(B, "request", B.getVoidTy(),
                {Pointer, B.CreateZExt(Size, B.getInt64Ty()),
                 B.getInt32(Alignment.valueOrOne().value()), B.getInt1(Writes),
                 B.getInt32(Lanes)});
}

static void requestForPTX(CallInst &Call, Opcode Op) {
  IRBuilder<> B(&Call);
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return;
  Value *Shared = Call.getArgOperand(0);
  if (StringRef Count = Op.oneOf({"x1", "x2", "x4"}); !Count.empty())
    request(Call, Shared, B.getInt64(16), Align(16), Op.is({"stmatrix"}),
            8 * (Count[1] - '0'));
  if (!Op.is({"cp"}) || Op.oneOf({"ca", "cg"}).empty() || Call.arg_size() < 3 ||
      !all_of(drop_begin(Call.args(), 2),
              [](Value *V) { return V->getType()->isIntegerTy(); }))
    return;
  Value *Size = Call.getArgOperand(2), *Read = Size;
  if (Call.arg_size() > 3U + Op.allowCacheHints())
    Read = Call.getArgOperand(3);
  if (Read->getType()->isIntegerTy(1))
    Read = B.CreateSelect(Read, Constant::getNullValue(Size->getType()), Size);
  request(Call, Call.getArgOperand(1), Read, Align(16), false);
  request(Call, Shared, Size, Align(16), true);
}

static void requestForAMDGPU(CallInst &Call, StringRef Name) {
  auto Request = [&](unsigned Operand, uint64_t Size, bool Writes) {
    request(Call, Call.getArgOperand(Operand),
            ConstantInt::get(Type::getInt64Ty(Call.getContext()), Size),
            Align(bit_ceil(Size)), Writes);
  };
  unsigned Bits = 0;
  if (Name.starts_with("ds.read.tr") || Name.starts_with("ds.load.tr")) {
    Request(0, Call.getDataLayout().getTypeStoreSize(Call.getType()), false);
  } else if (Name == "global.load.lds" || Name == "load.to.lds") {
    // Its lanes write side by side, and so never conflict.
    Request(0, cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue(), false);
  } else if (Name.consume_front("global.load.async.to.lds.b") &&
             !Name.getAsInteger(10, Bits)) {
    Request(0, Bits / 8, false);
    Request(1, Bits / 8, true);
  }
}

void addRequests(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // Lanes that poll must be free to go their own ways.
    if (I.isAtomic() || I.isVolatile())
      continue;
    if (Value *Pointer = getLoadStorePointerOperand(&I)) {
      uint64_t Size = F.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
      request(I, Pointer,
              ConstantInt::get(Type::getInt64Ty(F.getContext()), Size),
              getLoadStoreAlignment(&I), isa<StoreInst>(I));
    } else if (auto *Bytes = dyn_cast<MemIntrinsic>(&I)) {
      if (auto *Copy = dyn_cast<MemTransferInst>(Bytes))
        request(I, Copy->getRawSource(), Copy->getLength(),
                Copy->getSourceAlign(), false);
      request(I, Bytes->getRawDest(), Bytes->getLength(), Bytes->getDestAlign(),
              true);
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (StringRef Name = calleeName(*Call); Name.consume_front(PTXPrefix))
        requestForPTX(*Call, Opcode(Name));
      else if (Name.consume_front("llvm.amdgcn."))
        requestForAMDGPU(*Call, Name);
    }
  }
}

} // namespace tessera::sim
