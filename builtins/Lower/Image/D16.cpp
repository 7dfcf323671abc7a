//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses between 16- and 32-bit data for AMDGPU image intrinsics.
///
//===----------------------------------------------------------------------===//

#include "Lower/Image/Steps.h"
#include "Lower/Image/Texels.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::image {
namespace {

/// The calls of the image intrinsics whose names go on with \p Action.
SmallVector<CallInst *> imageCalls(Module &M, StringRef Action) {
  SmallVector<CallInst *> Calls;
  if (!compat::tripleOf(M).isAMDGCN())
    return Calls;
  for (Function &F : M)
    if (StringRef Name = F.getName();
        Name.consume_front("llvm.amdgcn.image.") && Name.starts_with(Action))
      for (User *U : F.users())
        Calls.push_back(cast<CallInst>(U));
  return Calls;
}

/// Repeats \p Call with another result type and first operand.
CallInst *repeat(IRBuilderBase &B, CallInst &Call, Type *Result, Value *First) {
  SmallVector<Value *, 12> Operands(Call.args());
  Operands.front() = First;
  return B.CreateIntrinsic(Result, Call.getIntrinsicID(), Operands);
}

/// The descriptor of the image that \p Read reads.
Value *imageOf(CallInst &Read) {
  return *find_if(Read.args(), [](Value *Operand) {
    return Operand->getType()->isVectorTy();
  });
}

bool hasHalves(const Value *V) {
  return V->getType()->getScalarType()->isHalfTy();
}

/// Follows floats back, through vector moves, to the halves they were.
class Narrower {
public:
  explicit Narrower(CallInst &Store) : B(&Store) {}

  /// \p V as halves, or null. Constants alone do not count: they may be the
  /// bits of integers.
  Value *narrow(Value *V) {
    return isExact(V, 0) && SawHalf ? rebuild(V) : nullptr;
  }

private:
  static constexpr unsigned MaxDepth = 8;

  static bool isMove(const Value *V) {
    return isa<InsertElementInst, ExtractElementInst, ShuffleVectorInst,
               SelectInst>(V);
  }
  Type *halves(const Value *V) {
    return V->getType()->getWithNewType(B.getHalfTy());
  }

  bool isExact(Value *V, unsigned Depth) {
    if (!V->getType()->isFPOrFPVectorTy())
      return true;
    if (isa<Constant>(V))
      return B.CreateFPExt(B.CreateFPTrunc(V, halves(V)), V->getType()) == V;
    if (auto *Widened = dyn_cast<FPExtInst>(V))
      return SawHalf = hasHalves(Widened->getOperand(0));
    return Depth < MaxDepth && isMove(V) &&
           all_of(
               cast<User>(V)->operands(),
               [&](Value *Part) { return isExact(Part, Depth + 1); });
  }

  Value *rebuild(Value *V) {
    if (!V->getType()->isFPOrFPVectorTy())
      return V;
    if (isa<Constant>(V))
      return B.CreateFPTrunc(V, halves(V));
    if (auto *Widened = dyn_cast<FPExtInst>(V))
      return Widened->getOperand(0);
    Instruction *Move = cast<Instruction>(V)->clone();
    for (Use &Part : Move->operands())
      Part = rebuild(Part);
    Move->mutateType(halves(V));
    return B.Insert(Move);
  }

  IRBuilder<> B;
  bool SawHalf = false;
};

} // namespace

bool widenHalves(Module &M) {
  bool Changed = false;
  for (CallInst *Call : imageCalls(M, "")) {
    Value *First = Call->getArgOperand(0);
    Value *Data = Call->getType()->isVoidTy() ? First : Call;
    if (!hasHalves(Data) || ImageTarget::get(*Call->getFunction()).HasD16)
      continue;
    IRBuilder<> B(Call);
    Type *Floats = Data->getType()->getWithNewType(B.getFloatTy());
    if (Data == Call)
      Call->replaceAllUsesWith(
          convertAsD16(B, repeat(B, *Call, Floats, First), imageOf(*Call)));
    else
      repeat(B, *Call, B.getVoidTy(), B.CreateFPExt(First, Floats));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

bool narrowStores(Module &M) {
  bool Changed = false;
  for (CallInst *Store : imageCalls(M, "store.")) {
    Value *Data = Store->getArgOperand(0);
    if (!Store->getMetadata(MayNarrow))
      continue;
    Value *Halves = Narrower(*Store).narrow(Data);
    if (!Halves)
      continue;
    IRBuilder<> B(Store);
    repeat(B, *Store, B.getVoidTy(), Halves);
    Store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Data);
    Changed = true;
  }
  return Changed;
}

} // namespace tessera::image
