//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits calls to the simulator's hooks.
///
//===----------------------------------------------------------------------===//

#include "Machine/Scheduler.h"
#include "Translate/Steps.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tessera::sim {

/// The innermost line of the main file that \p I was inlined into, else the
/// outermost line.
static std::string sourceOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  if (!Loc)
    return "";
  StringRef Main = sys::path::filename(I.getModule()->getSourceFileName());
  while (Loc->getInlinedAt() &&
         (!Loc->getLine() || sys::path::filename(Loc->getFilename()) != Main))
    Loc = Loc->getInlinedAt();
  if (!Loc->getLine())
    return "";
  return (Loc->getFilename() + ":" + Twine(Loc->getLine())).str();
}

unsigned frameSize(Type *T) {
  if (T->isPointerTy())
    return sizeof(void *);
  if (auto *Struct = dyn_cast<StructType>(T)) {
    unsigned Size = 0;
    for (Type *Member : Struct->elements())
      Size += frameSize(Member);
    return Size;
  }
  return divideCeil(T->getPrimitiveSizeInBits(), 8);
}

Site &SiteBuilder::create(const Instruction &I, const Twine &Name,
                          Operation Op) {
  return Sites.emplace_back(
      Site{Name.str(), sourceOf(I), std::move(Op), {}, {}});
}

Value *SiteBuilder::frame(Function &F, unsigned Size) {
  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *&Frame = Frames[&F];
  if (!Frame) {
    Frame = B.CreateAlloca(B.getInt8Ty(), 0U, B.getInt32(Size));
    Frame->setAlignment(Align(16));
  }
  if (cast<ConstantInt>(Frame->getArraySize())->getZExtValue() < Size)
    Frame->setOperand(0, B.getInt32(Size));
  return Frame;
}

Value *SiteBuilder::execute(IRBuilderBase &B, Site &S,
                            ArrayRef<Value *> Operands, Type *Result) {
  S.Offsets = {0};
  for (Value *Operand : Operands)
    S.Offsets.push_back(S.Offsets.back() + frameSize(Operand->getType()));
  unsigned ResultOffset = S.Offsets.back();
  S.Offsets.push_back(ResultOffset + frameSize(Result));

  Value *Frame = frame(*B.GetInsertBlock()->getParent(), S.Offsets.back());
  auto At = [&](unsigned Offset) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Frame, Offset);
  };
  for (auto [Operand, Offset] : zip(Operands, S.Offsets))
    B.CreateAlignedStore(Operand->getType()->isIntegerTy(1)
                             ? B.CreateZExt(Operand, B.getInt8Ty())
                             : Operand,
                         At(Offset), Align(1));
  call(B, hooks::execute, &S, Frame);

  if (Result->isVoidTy())
    return nullptr;
  if (!Result->isStructTy())
    return B.CreateAlignedLoad(Result, At(ResultOffset), Align(1));
  Value *Members = PoisonValue::get(Result);
  for (auto [Index, Member] : enumerate(Result->subtypes())) {
    Members = B.CreateInsertValue(
        Members, B.CreateAlignedLoad(Member, At(ResultOffset), Align(1)),
        Index);
    ResultOffset += frameSize(Member);
  }
  return Members;
}

void SiteBuilder::callAddress(IRBuilderBase &B, uintptr_t Hook, const Site *S,
                              ArrayRef<Value *> Arguments) {
  SmallVector<Value *> All(Arguments);
  if (S)
    All.insert(All.begin(), B.getInt64(reinterpret_cast<uintptr_t>(S)));
  SmallVector<Type *> Types;
  for (Value *Argument : All)
    Types.push_back(Argument->getType());
  B.CreateCall(FunctionType::get(B.getVoidTy(), Types, false),
               B.CreateIntToPtr(B.getInt64(Hook), B.getPtrTy()), All);
}

} // namespace tessera::sim
