//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// On x86, the registers that carry a matrix through a call are as wide as
/// -march allows, so two sides of a call can disagree. Clang notices that only
/// for vectors.
///
/// Within a module, such a call is an error. Between objects, each side defines
/// one symbol, in a COMDAT group that is named after the width. The linker
/// merges groups that agree, and reports the symbol as a duplicate if they do
/// not.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Lower/Matrix/Prepare/Signature.h"
#include "compat/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned NarrowestBits = 128;

/// The widest register that \p Side uses for a call of type \p T, or zero if
/// that is the same on every processor.
unsigned widthFor(FunctionType *T, const Function &Side) {
  unsigned Widest = 0;
  for (Type *Part : T->subtypes()) {
    if (!canHoldMatrix(Part) || bytesOf(Part) * 8 <= NarrowestBits)
      continue;
    uint64_t Bits = bit_ceil(bytesOf(Part) * 8),
             Available = VectorUnit::of(Side).RegisterBits;
    // Other lengths than powers of two go in one register, or in pieces.
    if (Bits == bytesOf(Part) * 8 || Bits <= Available)
      Widest = std::max<uint64_t>(Widest, std::min(Bits, Available));
    else if (Bits <= 4 * NarrowestBits)
      Widest = std::max(Widest, NarrowestBits);
  }
  return Widest;
}

void defineGuard(const GlobalValue &Symbol, unsigned Bits, Module &M) {
  std::string Name =
      (Symbol.getName() + ".passes_matrices_by_value.needs_one_march").str();
  if (M.getNamedValue(Name))
    return;
  Type *Byte = Type::getInt8Ty(M.getContext());
  auto *Guard = new GlobalVariable(M, Byte, true, GlobalValue::ExternalLinkage,
                                   Constant::getNullValue(Byte), Name);
  Guard->setVisibility(GlobalValue::HiddenVisibility);
  Guard->setComdat(M.getOrInsertComdat(Name + "." + std::to_string(Bits)));
  Guard->setSanitizerMetadata([] {
    GlobalValue::SanitizerMetadata None;
    None.NoAddress = None.NoHWAddress = true;
    return None;
  }());
}

/// The code that a call of \p Symbol may reach, as far as it is in the module.
SmallVector<Function *> definitionsOf(GlobalValue &Symbol) {
  GlobalObject *Object = Symbol.getAliaseeObject();
  if (auto *Indirect = dyn_cast_or_null<GlobalIFunc>(Object))
    return versionsOf(*Indirect);
  if (auto *F = dyn_cast_or_null<Function>(Object); F && !F->isDeclaration())
    return {F};
  return {};
}

} // namespace

void guardRegisterWidths(Module &M) {
  if (compat::tripleOf(M).getArch() != Triple::x86_64 ||
      compat::tripleOf(M).isOSWindows())
    return;
  MapVector<GlobalValue *, unsigned> Widths;
  auto Agree = [&](GlobalValue &Symbol, unsigned Bits, const Instruction &At) {
    unsigned Other = Widths.try_emplace(&Symbol, Bits).first->second;
    if (Other != Bits)
      reportError(At, "this call passes or returns a matrix in " + Twine(Bits) +
                          "-bit registers, but '" + Symbol.getName() +
                          "' is also defined or called with " + Twine(Other) +
                          "-bit ones; pass a pointer or a reference, or give "
                          "both functions the same target");
    return Other == Bits;
  };
  auto PassesMatrices = [](const GlobalValue &Symbol) {
    auto *F = dyn_cast<Function>(&Symbol);
    return !F || !keepsSignature(*F);
  };
  for (Function &F : M)
    if (!F.isDeclaration() && PassesMatrices(F))
      if (unsigned Bits = widthFor(F.getFunctionType(), F))
        Widths[&F] = Bits;

  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      auto *Callee =
          Call ? dyn_cast<GlobalValue>(Call->getCalledOperand()) : nullptr;
      unsigned Bits = Callee && PassesMatrices(*Callee)
                          ? widthFor(Call->getFunctionType(), F)
                          : 0;
      if (Bits && Agree(*Callee, Bits, I))
        all_of(definitionsOf(*Callee),
               [&](Function *Body) { return Agree(*Body, Bits, I); });
    }
  }
  if (compat::tripleOf(M).isOSBinFormatELF())
    for (auto [Symbol, Bits] : Widths)
      if (!Symbol->hasLocalLinkage())
        defineGuard(*Symbol, Bits, M);
}

} // namespace tessera::matrix
