//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces the calls that the host cannot make by their models, and records
/// the order in which diverged lanes reach them.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Program/Marks.h"
#include "Program/Opcode.h"
#include "Translate/Steps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/DynamicLibrary.h"
#include <gnu/lib-names.h>

using namespace llvm;

namespace tessera::sim {
namespace {

/// Orders a function's blocks so that each follows its predecessors, except
/// along back edges, and all of a loop precedes what follows the loop.
class BlockOrder {
public:
  explicit BlockOrder(Function &F) : Loops(DominatorTree(F)) {
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      Number.try_emplace(Block, Number.size());
  }

  Loop *loopOf(const Instruction &I) const {
    return Loops.getLoopFor(I.getParent());
  }
  /// \p Index orders the instructions of one block.
  Position of(const Instruction &I, unsigned Index) const {
    return within(loopOf(I), {Number.lookup(I.getParent()), Index});
  }
  Position endOf(const Loop &L) const { return within(&L, {~0U}); }

private:
  Position within(const Loop *L, Position P) const {
    for (; L; L = L->getParentLoop())
      P.insert(P.begin(), Number.lookup(L->getHeader()));
    return P;
  }

  LoopInfo Loops;
  DenseMap<const BasicBlock *, unsigned> Number;
};

/// A call that an operation will replace.
struct Modelled {
  unsigned Site;
  Operation Op;
};
using SiteMap = MapVector<CallInst *, Modelled>;

} // namespace

/// Removes empty assembly whose outputs are all tied to inputs.
static bool removeIdentityAsm(CallInst &Call) {
  auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  if (!StringRef(Asm->getAsmString()).trim().empty())
    return false;
  SmallVector<Value *> Outputs;
  unsigned Argument = 0;
  for (const InlineAsm::ConstraintInfo &C : Asm->ParseConstraints()) {
    unsigned Tied = 0;
    if (C.Type == InlineAsm::isOutput && !C.isIndirect)
      Outputs.push_back(nullptr);
    else if (C.Type == InlineAsm::isInput && !C.Codes.empty() &&
             !StringRef(C.Codes.front()).getAsInteger(10, Tied) &&
             Tied < Outputs.size())
      Outputs[Tied] = Call.getArgOperand(Argument);
    Argument += C.hasArg();
  }
  if (is_contained(Outputs, nullptr))
    return false;

  if (!Outputs.empty()) {
    IRBuilder<> B(&Call);
    Value *Result = PoisonValue::get(Call.getType());
    // The back end does not see a constant through the assembly.
    for (Value *&Output : Outputs)
      if (isa<ConstantInt>(Output))
        Output = B.CreateFreeze(Output);
    for (auto [Index, Output] : enumerate(Outputs))
      Result = Outputs.size() == 1
                   ? B.CreateBitOrPointerCast(Output, Call.getType())
                   : B.CreateInsertValue(Result, Output, Index);
    Call.replaceAllUsesWith(Result);
  }
  Call.eraseFromParent();
  return true;
}

/// Whether the host's back end or math library does what \p F means.
static bool runsOnHost(const Function &F) {
  if (F.isIntrinsic())
    return !F.isTargetIntrinsic() && !F.getName().starts_with("llvm.va_");
  static auto Math = sys::DynamicLibrary::getLibrary(LIBM_SO);
  return Math.getAddressOfSymbol(F.getName().str().c_str()) &&
         any_of(F.getFunctionType()->subtypes(),
                [](Type *T) { return T->isFloatingPointTy(); });
}

/// The bytes that a value takes in a frame.
static unsigned frameSize(Type *T) {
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

static ActionInfo describe(const CallInst &Call) {
  Type *First =
      Call.arg_empty() ? Call.getType() : Call.getArgOperand(0)->getType();
  Type *Data =
      (Call.getType()->isVoidTy() ? First : Call.getType())->getScalarType();
  CallShape Shape{{},
                  frameSize(Call.getType()),
                  First->isPointerTy() ? Space(First->getPointerAddressSpace())
                                       : Space::Generic,
                  Data->isHalfTy(),
                  Data->isBFloatTy()};
  for (const Use &Argument : Call.args()) {
    if (!Call.getAttributes().hasParamAttr(Argument.getOperandNo(),
                                           ContinuesOperand))
      Shape.OperandSizes.push_back(0);
    Shape.OperandSizes.back() += frameSize(Argument->getType());
  }
  Intrinsic::ID ID = Call.getIntrinsicID();
  return {(ID ? Intrinsic::getBaseName(ID) : calleeName(Call)).str(),
          /*IsOperation=*/true, Shape};
}

/// A scale that is the constant 0 stands for 1 and not for e8m0's least value:
/// on gfx1250 by the instruction's rule, and on gfx950 if both are, since the
/// back end then picks the instruction that has none.
static void neutraliseZeroScales(CallInst &Call) {
  auto IsZero = [&](unsigned I) {
    auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(I));
    return Number && Number->isZero();
  };
  auto Neutralise = [&](unsigned I) {
    Type *T = Call.getArgOperand(I)->getType();
    Call.setArgOperand(
        I, ConstantInt::get(
               T, APInt::getSplat(T->getIntegerBitWidth(), APInt(8, 127))));
  };
  StringRef Name = calleeName(Call);
  if (Name.starts_with("llvm.amdgcn.mfma.scale.") && IsZero(6) && IsZero(8))
    for_each(std::array{6, 8}, Neutralise);
  if (Name.starts_with("llvm.amdgcn.wmma.scale") && Name.contains("f8f6f4"))
    for (unsigned Scale : {8, 11})
      if (unsigned Type = Scale - 1; IsZero(Scale) && IsZero(Type))
        Neutralise(Scale);
}

/// Adds \p Call to \p Models, unless it stays or is gone.
static void modelCall(CallInst &Call, SiteMap &Models, Translation &T) {
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (!removeIdentityAsm(Call))
      T.refuse(Call, "the inline assembly '" + Asm->getAsmString() + "'");
    return;
  }
  auto *F = dyn_cast<Function>(Call.getCalledOperand());
  if (!F || !F->isDeclaration() || Translation::isHook(Call))
    return;
  // A promise to the optimiser has no effect on a GPU, whether or not it holds.
  if (F->getIntrinsicID() == Intrinsic::assume) {
    Call.eraseFromParent();
    return;
  }
  neutraliseZeroScales(Call);
  const GPU &Target = T.Info.Target;
  ActionInfo Does = describe(Call);
  if (Model Op = model({Does.Shape, Does.Name, Target}))
    Models[&Call] = {T.site(Call, Does), *Op};
  else if (StringRef Name = F->getName(); Name.consume_front(PTXPrefix))
    T.refuse(Call,
             "PTX's '" + Name + "' with these operands on " + Target.Name);
  else if (!runsOnHost(*F))
    T.refuse(Call, demangle(F->getName()) + " in waves of " +
                       Twine(Target.WaveSize) + " on " + Target.Name);
}

static bool callsDeviceCode(const CallInst &Call) {
  auto *F = dyn_cast<Function>(Call.getCalledOperand());
  return !F || !F->isDeclaration();
}

/// The calls, direct or not, during which a lane may wait for others.
static DenseSet<CallInst *> findWaitingCalls(Module &M, const SiteMap &Models) {
  SetVector<CallInst *> Waiting;
  for (const auto &[Call, Model] : Models)
    if (Model.Op.Meets)
      Waiting.insert(Call);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isIndirectCall())
        Waiting.insert(Call);
  DenseSet<Function *> Seen;
  for (size_t I = 0; I < Waiting.size(); ++I)
    if (Function *F = Waiting[I]->getFunction(); Seen.insert(F).second)
      for (User *U : F->users())
        if (auto *Call = dyn_cast<CallInst>(U))
          Waiting.insert(Call);
  return {Waiting.begin(), Waiting.end()};
}

/// Gives each call its position, and makes the lanes in a loop around one of \p
/// Waiting start each iteration together.
static void recordOrder(Function &F, const DenseSet<CallInst *> &Waiting,
                        SiteMap &Models, Translation &T) {
  BlockOrder Order(F);
  SetVector<Loop *> Loops;
  unsigned Index = 0;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !(Waiting.contains(Call) || callsDeviceCode(*Call)))
      continue;
    unsigned Site = Models.lookup(Call).Site;
    if (!Site) {
      Site = T.site(I, {"call"});
      IRBuilder<> B(Call);
      exempt(T.hook(B, "enter", B.getInt32(Site)));
      B.SetInsertPoint(Call->getNextNode());
      B.SetCurrentDebugLocation(Call->getDebugLoc());
      exempt(T.hook(B, "leave", {}));
    }
    T.Info.Sites[Site].Order = Order.of(I, Index++);
    for (Loop *L = Order.loopOf(I); L && Waiting.contains(Call);
         L = L->getParentLoop())
      Loops.insert(L);
  }

  for (Loop *L : Loops) {
    IRBuilder<> B(&*L->getHeader()->getFirstInsertionPt());
    auto *Start = cast<CallInst>(callOperation(B, "loop", B.getVoidTy(), {}));
    modelCall(*Start, Models, T);
    T.Info.Sites[Models[Start].Site].Order = Order.endOf(*L);
  }
}

/// Lets the machine interrupt each loop.
static void markIterations(Function &F, Translation &T) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  for (const BasicBlock *Latch : make_first_range(BackEdges)) {
    auto *End = const_cast<Instruction *>(Latch->getTerminator());
    IRBuilder<> B(End);
    exempt(T.hook(B, "iterate", B.getInt32(T.site(*End, {"loop"}))));
  }
}

/// Replaces \p Call by code that passes its operands and result in the frame.
static void execute(CallInst &Call, const Modelled &As, Translation &T) {
  IRBuilder<> B(&Call);
  unsigned Size = frameSize(Call.getType()), Offset = 0;
  for (Value *Operand : Call.args())
    Size += frameSize(Operand->getType());
  // A model may take a narrow register for a wide one.
  Value *Frame = T.frame(B, Size + sizeof(uint64_t));
  auto Next = [&](Type *Of) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Frame,
                                std::exchange(Offset, Offset + frameSize(Of)));
  };
  for (Value *Operand : Call.args())
    B.CreateAlignedStore(Operand->getType()->isIntegerTy(1)
                             ? B.CreateZExt(Operand, B.getInt8Ty())
                             : Operand,
                         Next(Operand->getType()), Align(1));
  exempt(T.hook(B, "execute", {B.getInt32(As.Site), Frame}));

  bool IsAlwaysWritten =
      !As.Op.TracksUnwritten && all_of(Call.args(), IsaPred<ConstantInt>);
  auto Load = [&](Type *Of) {
    Value *Loaded = B.CreateAlignedLoad(Of, Next(Of), Align(1));
    return IsAlwaysWritten ? exempt(Loaded) : Loaded;
  };
  if (Call.getType()->isStructTy())
    replaceMembers(Call, B, [&](unsigned, Type *Of) { return Load(Of); });
  else if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(Load(Call.getType()));
  Call.eraseFromParent();
}

/// The optimiser makes a wider value from an unwritten byte by multiplying its
/// extension, in which the upper bits would count as written.
static void widenUnwrittenBytes(Module &M) {
  Function *Unwritten = M.getFunction(UnwrittenByte);
  if (!Unwritten)
    return;
  for (User *Byte : to_vector(Unwritten->users()))
    for (User *U : make_early_inc_range(Byte->users()))
      if (auto *Wide = dyn_cast<ZExtInst>(U)) {
        IRBuilder<> B(cast<Instruction>(Byte));
        Wide->replaceAllUsesWith(
            callOperation(B, "unwritten", Wide->getType(), {}));
        Wide->eraseFromParent();
      }
}

void modelCalls(Translation &T) {
  Module &M = T.M;
  widenUnwrittenBytes(M);
  // A table of virtual functions names some that no file defines.
  for (Function &F : M)
    if (F.isDeclaration() && any_of(F.users(), IsaPred<Constant>))
      IRBuilder<>(BasicBlock::Create(M.getContext(), "", &F))
          .CreateUnreachable();

  SiteMap Models;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      IRBuilder<> B(&I);
      if (isa<UnreachableInst>(I))
        T.require(B, I, B.getFalse(), "the kernel reached unreachable code");
      else if (auto *Call = dyn_cast<CallInst>(&I))
        modelCall(*Call, Models, T);
    }

  DenseSet<CallInst *> Waiting = findWaitingCalls(M, Models);
  for (Function &F : M)
    if (!F.isDeclaration()) {
      recordOrder(F, Waiting, Models, T);
      markIterations(F, T);
    }
  for (const auto &[Call, Model] : Models)
    execute(*Call, Model, T);
}

} // namespace tessera::sim
