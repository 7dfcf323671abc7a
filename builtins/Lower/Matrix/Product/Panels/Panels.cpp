//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes the functions that compute products on panels.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Panels/Panels.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// The attributes of \p User that say how any code is to be generated there.
AttributeSet attributesFor(const Function &User, bool IsCompact) {
  // These describe the user's own entry, or its state of SME.
  constexpr StringLiteral Own[] = {"aarch64_",  "alloc-",     "fmv-",
                                   "interrupt", "thunk",      "min-legal-",
                                   "wasm-",     "llvm.assume"};
  constexpr Attribute::AttrKind Shared[] = {
      Attribute::FnRetThunkExtern, Attribute::NoImplicitFloat,
      Attribute::NoRedZone,        Attribute::SafeStack,
      Attribute::SanitizeAddress,  Attribute::SanitizeHWAddress,
      Attribute::SanitizeMemory,   Attribute::SanitizeThread,
      Attribute::ShadowCallStack,  Attribute::StackProtect,
      Attribute::StackProtectReq,  Attribute::StackProtectStrong,
      Attribute::UWTable,          Attribute::VScaleRange};
  AttrBuilder Kept(User.getContext());
  for (Attribute A : User.getAttributes().getFnAttrs()) {
    auto IsPrefix = [&](StringRef Prefix) {
      return A.getKindAsString().starts_with(Prefix);
    };
    if (A.isStringAttribute() ? none_of(Own, IsPrefix)
                              : is_contained(Shared, A.getKindAsEnum()))
      Kept.addAttribute(A);
  }
  // The call neither changes the mode nor saves ZA, which would take time and
  // the help of a run-time library.
  if (isStreaming(User))
    Kept.addAttribute("aarch64_pstate_sm_enabled");
  else if (User.hasFnAttribute("aarch64_pstate_sm_compatible"))
    Kept.addAttribute("aarch64_pstate_sm_compatible");
  if (mayHoldZA(User))
    Kept.addAttribute("aarch64_za_state_agnostic");
  Kept.addAttribute(Attribute::NoInline).addAttribute(Attribute::NoUnwind);
  // Otherwise Intel's preference for 256 bits makes the widest vectors illegal.
  Kept.addAttribute("min-legal-vector-width", "512");
  if (IsCompact)
    Kept.addAttribute(Attribute::OptimizeForSize);
  return AttributeSet::get(User.getContext(), Kept);
}

PanelProduct operandsOf(Builder &B, Function &F, PanelOp Op) {
  Type *Index = B.getIndexTy(F.getDataLayout(), 0);
  SmallVector<Value *> V;
  for (Argument &A : F.args())
    V.push_back(A.getArgNo() < PanelOp::Alpha && A.getType()->isIntegerTy()
                    ? B.CreateTrunc(&A, Index)
                    : &A);
  return {Op,
          V[PanelOp::M],
          V[PanelOp::N],
          V[PanelOp::Steps],
          V[PanelOp::DataOfA],
          V[PanelOp::PanelOfA],
          V[PanelOp::StepOfA],
          V[PanelOp::DataOfB],
          V[PanelOp::StepOfB],
          V[PanelOp::ColumnOfB],
          V[PanelOp::DataOfC],
          V[PanelOp::ColumnOfC],
          V[PanelOp::Alpha],
          V[PanelOp::Beta]};
}

void define(Function &F, PanelOp Op, bool IsCompact,
            const MatrixInstruction *Use) {
  Builder B(ReturnInst::Create(F.getContext(),
                               BasicBlock::Create(F.getContext(), "", &F)));
  // Some sanitizers overlook masked accesses, which scalars never need.
  VectorUnit Unit = isSanitized(F)
                        ? VectorUnit()
                        : VectorUnit::scalable(F).value_or(VectorUnit::of(F));
  if (Unit.IsScalable)
    keepScalableMasks(F);
  PanelProduct P = operandsOf(B, F, Op);
  if (Op.HasRows)
    return emitOnRows(B, P, Unit.IsScalable ? VectorUnit::of(F) : Unit);
  if (!Use)
    return emitOnVectors(B, P, {Unit, IsCompact});
  switch (Use->Unit) {
  case MatrixInstruction::AMX:
    return emitOnAMX(B, P, *Use, Unit);
  case MatrixInstruction::SME:
    return emitOnSME(B, P, *Use);
  case MatrixInstruction::MMLA:
    return emitOnMMLA(B, P, *Use, Unit);
  }
}

/// The function that computes \p Op for \p User, with \p Use unless that is
/// null.
Function *getPanelFunction(Function &User, PanelOp Op, bool IsCompact,
                           const MatrixInstruction *Use) {
  Module &M = *User.getParent();
  AttributeSet Attributes = attributesFor(User, IsCompact);
  // An engine may add to its function's attributes, so the name says which ones
  // it was made for.
  std::string Name =
      "__" + Op.name() + "." + (Use ? Use->Name.str() + "." : "") +
      utohexstr(xxh3_64bits(Attributes.getAsString()), /*LowerCase=*/true);
  if (Function *Existing = M.getFunction(Name))
    return Existing;
  Function *F =
      Function::Create(Op.type(M.getContext()), GlobalValue::InternalLinkage,
                       User.getAddressSpace(), Name, &M);
  F->addFnAttrs(AttrBuilder(M.getContext(), Attributes));
  F->addParamAttr(PanelOp::DataOfC, Attribute::NoAlias);
  define(*F, Op, IsCompact, Use);
  return F;
}

/// Chooses between tiles and vectors, at run time if the extents are not known.
void lowerCall(CallInst &Call, PanelOp Op, bool IsCompact) {
  Function &User = *Call.getFunction();
  auto Find = [&](bool HasTiles) {
    return Op.isScaled() ? nullptr
                         : MatrixInstruction::find(User, Op.A, Op.B, HasTiles);
  };
  // MMLA takes more code than a dot product does.
  const MatrixInstruction *Choices[] = {IsCompact ? nullptr : Find(false),
                                        Find(true)};
  Builder B(&Call);
  auto CallOn = [&](unsigned Tiles) {
    cast<CallInst>(B.Insert(Call.clone()))
        ->setCalledFunction(
            getPanelFunction(User, Op, IsCompact, Choices[Tiles]));
  };
  Value *OnTiles = Choices[true]
                       ? repaysTiles(B, Call.getArgOperand(PanelOp::M),
                                     Call.getArgOperand(PanelOp::N),
                                     Call.getArgOperand(PanelOp::Steps))
                       : B.getFalse();
  if (auto *Known = dyn_cast<ConstantInt>(OnTiles))
    CallOn(Known->isOne());
  else
    emitSwitch(B, OnTiles, 2, {}, CallOn);
  Call.eraseFromParent();
}

} // namespace

Value *createBuffer(Builder &B, uint64_t Bytes) {
  Builder Entry(&B.GetInsertBlock()->getParent()->getEntryBlock().front());
  AllocaInst *Slot = Entry.CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes));
  Slot->setAlignment(CacheLine);
  return Slot;
}

bool lowerPanelOperations(Module &M, bool Optimizes) {
  return forEachOperation<PanelOp>(M, [&](const PanelOp &Op, Function &F) {
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      Function &Caller = *Call->getFunction();
      lowerCall(*Call, Op,
                !Optimizes || Caller.hasOptNone() || Caller.hasMinSize());
    }
    F.eraseFromParent();
  });
}

} // namespace tessera::matrix
