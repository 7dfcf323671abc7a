//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds what a program does with the registers of a wgmma.
///
/// In IR a product's results exist from its issue on, so an early read shows
/// only in their uses. Each value that is on its way from or to a product gets
/// a stamp, which says when it was made, and follows it through whatever only
/// moves bits. Instructions/PTX/Warpgroup.cpp judges the stamps:
///  - "stamp.read" precedes every other use of a result;
///  - "stamp.operands" precedes a product, which needs a fence since their
///  making.
/// Results that pass through a local variable, as at -O0, are followed by
/// address.
///
//===----------------------------------------------------------------------===//

#include "Program/Opcode.h"
#include "Translate/PTX/Steps.h"
#include "compat/ADT.h"
#include "compat/IR.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::sim::ptx {

static bool isProduct(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  StringRef Name = Call ? calleeName(*Call) : "";
  return Name.consume_front(PTXPrefix) && Name.starts_with("wgmma.mma_async");
}

/// Whether the optimiser could have made \p V of a copy.
static bool onlyMovesBits(const Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I &&
         (isa<PHINode, SelectInst, FreezeInst, BitCastInst, ZExtInst, TruncInst,
              ExtractValueInst, InsertValueInst, ExtractElementInst,
              InsertElementInst, ShuffleVectorInst>(I) ||
          I->getOpcode() == Instruction::Or ||
          ((I->isLogicalShift() || I->getOpcode() == Instruction::And) &&
           isa<Constant>(I->getOperand(1))));
}

static bool mayBeLocal(const Value *Pointer, const Function &F) {
  const Value *Object = getUnderlyingObject(Pointer, 0);
  return isa<AllocaInst>(Object) || F.hasOptNone() ||
         (isa<Argument>(Object) && !compat::isKernel(F));
}

/// The number of \p Call's arguments up to the end of the operand at \p First.
static unsigned endOfOperand(const CallInst &Call, unsigned First) {
  while (++First < Call.arg_size() &&
         Call.getAttributes().hasParamAttr(First, ContinuesOperand)) {
  }
  return std::min(First, Call.arg_size());
}

namespace {

class Stamps {
public:
  explicit Stamps(LLVMContext &Context) : B(Context) {}

  void checkOperands(CallInst &Product);
  /// Returns true if a result may be stored in a local variable.
  bool checkUses(ArrayRef<CallInst *> Products);

private:
  Value *of(Value *V);
  Value *latest(Instruction *Before, ArrayRef<Value *> Values);
  Value *emit(Instruction *Before, StringRef Name, Type *Result,
              ArrayRef<Value *> Operands = {}) {
    B.SetInsertPoint(Before);
    return callOperation(B, "ptx.stamp." + Name, Result, Operands);
  }

  IRBuilder<> B;
  DenseMap<Value *, Value *> Known;
  /// The time of each run of instructions between calls, by what precedes it.
  DenseMap<Value *, Value *> Runs;
};

} // namespace

/// The last call before \p I in its block that may advance time, or the block.
static Value *startOfRun(Instruction *I) {
  for (Instruction *Earlier = I; (Earlier = Earlier->getPrevNode());)
    if (auto *Call = dyn_cast<CallInst>(Earlier);
        Call && !isa<IntrinsicInst>(Call) &&
        (!calleeName(*Call).starts_with(PTXPrefix) ||
         calleeName(*Call).contains("wgmma")))
      return Call;
  return I->getParent();
}

Value *Stamps::latest(Instruction *Before, ArrayRef<Value *> Values) {
  SmallSetVector<Value *, 4> All;
  for (Value *V : Values)
    All.insert(of(V));
  All.remove(B.getInt32(0));
  B.SetInsertPoint(Before);
  Value *Latest = All.empty() ? B.getInt32(0) : All.front();
  for (Value *Other : drop_begin(All, !All.empty()))
    Latest = B.CreateSelect(B.CreateICmpUGT(Other, Latest), Other, Latest);
  return Latest;
}

Value *Stamps::of(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  auto *Load = dyn_cast<LoadInst>(V);
  if (!I || I->getType()->isIntegerTy(1) ||
      (Load && mayBeLocal(Load->getPointerOperand(), *I->getFunction())))
    return B.getInt32(0);
  if (Value *Stamp = Known.lookup(V))
    return Stamp;

  if (auto *Phi = dyn_cast<PHINode>(I)) {
    auto *Stamp = PHINode::Create(B.getInt32Ty(), 2, "", Phi->getIterator());
    Known[V] = Stamp;
    for (auto [From, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      Stamp->addIncoming(of(From), Block);
    return Stamp;
  }
  Value *Stamp = nullptr;
  if (isProduct(I)) {
    Stamp = emit(I->getNextNode(), "product", B.getInt32Ty());
  } else if (onlyMovesBits(I)) {
    Stamp = latest(I, SmallVector<Value *>(I->operands()));
  } else {
    Value *Start = startOfRun(I), *&Time = Runs[Start];
    if (!Time)
      Time = emit(isa<BasicBlock>(Start)
                      ? &*I->getParent()->getFirstNonPHIOrDbgOrAlloca()
                      : cast<Instruction>(Start)->getNextNode(),
                  "now", B.getInt32Ty());
    Stamp = Time;
  }
  return Known[V] = Stamp;
}

void Stamps::checkOperands(CallInst &Product) {
  SmallVector<Value *> Arguments(Product.args());
  unsigned First = endOfOperand(Product, 0);
  unsigned Count = endOfOperand(Product, First) - First;
  Value *Sums = latest(&Product, ArrayRef(Arguments).take_front(First));
  // One argument is a descriptor.
  Value *A =
      latest(&Product, ArrayRef(Arguments).slice(First, Count > 1 ? Count : 0));
  emit(&Product, "operands", B.getVoidTy(), {Sums, A});
}

bool Stamps::checkUses(ArrayRef<CallInst *> Products) {
  SetVector<Value *> Results(Products.begin(), Products.end());
  SmallVector<Use *> Uses;
  for (size_t I = 0; I < Results.size(); ++I)
    for (Use &U : Results[I]->uses()) {
      if (onlyMovesBits(U.getUser()))
        Results.insert(U.getUser());
      else if (!isProduct(U.getUser()) && !isa<ReturnInst>(U.getUser()))
        Uses.push_back(&U);
    }

  bool IsKept = false;
  // One check of a stamp is enough for a run, before the first of its uses.
  MapVector<std::pair<Value *, Value *>, Instruction *> Checks;
  for (Use *U : Uses) {
    auto *I = cast<Instruction>(U->getUser());
    Value *Stamp = of(*U);
    if (auto *Store = dyn_cast<StoreInst>(I);
        Store && mayBeLocal(Store->getPointerOperand(), *I->getFunction())) {
      emit(I, "keep", B.getVoidTy(),
           {Stamp, Store->getPointerOperand(),
            B.getInt32(
                I->getDataLayout().getTypeStoreSize(U->get()->getType()))});
      IsKept = true;
    } else if (Instruction *&First = Checks[{startOfRun(I), Stamp}];
               !First || I->comesBefore(First)) {
      First = I;
    }
  }
  for (auto [Key, First] : Checks)
    emit(First, "read", B.getVoidTy(), Key.second);
  return IsKept;
}

/// Checks the reads of local variables, but for those that \p Fed only get.
static void checkLocals(Module &M, SetVector<Value *> Fed) {
  for (size_t I = 0; I < Fed.size(); ++I)
    if (onlyMovesBits(Fed[I]))
      compat::insertRange(Fed, cast<User>(Fed[I])->operand_values());
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || Load->getType()->isPointerTy() || Fed.contains(Load) ||
          !mayBeLocal(Load->getPointerOperand(), F))
        continue;
      IRBuilder<> B(Load);
      callOperation(B, "ptx.stamp.recall", B.getVoidTy(),
                    Load->getPointerOperand());
    }
}

void watchAccumulators(Module &M, ArrayRef<WeakTrackingVH> Pinned) {
  SmallVector<CallInst *> Products;
  SetVector<Value *> Fed;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isProduct(&I)) {
        auto *Product = Products.emplace_back(cast<CallInst>(&I));
        Fed.insert(Product->arg_begin(),
                   Product->arg_begin() + endOfOperand(*Product, 0));
      }
  for (Value *V : Pinned)
    if (V)
      Fed.insert(V);

  Stamps All(M.getContext());
  bool IsKept = All.checkUses(Products);
  for (CallInst *Product : Products)
    All.checkOperands(*Product);
  if (IsKept)
    checkLocals(M, Fed);
}

} // namespace tessera::sim::ptx
