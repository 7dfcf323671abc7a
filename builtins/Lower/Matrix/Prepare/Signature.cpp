//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the back ends do with a vector argument: they cut one whose length is a
/// power of two into registers, and any other into elements. What finds no
/// register goes on the stack, an element in eight bytes.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Signature.h"
#include "Lower/Matrix/Analysis/Shapes.h"
#include "compat/IR.h"
#include "compat/Target.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

unsigned elementsOf(const Type *T) {
  return canHoldMatrix(T) ? cast<FixedVectorType>(T)->getNumElements() : 0;
}

/// The convention of x86-64 System V or of AArch64 ELF.
class KnownABI {
public:
  static std::optional<KnownABI> of(const Function &F, CallingConv::ID CC) {
    const Triple &T = compat::tripleOf(*F.getParent());
    bool IsX86 = T.getArch() == Triple::x86_64 && !T.isX32() &&
                 !T.isOSWindows() && !T.isUEFI();
    bool IsArm = T.getArch() == Triple::aarch64 && T.isOSBinFormatELF();
    if (CC != CallingConv::C || !(IsX86 || IsArm))
      return std::nullopt;
    unsigned Bits = VectorUnit::of(F).RegisterBits;
    return Bits ? std::optional(KnownABI(IsX86, Bits / 8)) : std::nullopt;
  }

  bool returnsInMemory(Type *T) const {
    unsigned Registers = IsX86 ? 4 : 8;
    if (isPowerOf2_32(elementsOf(T)))
      return bytesOf(T) > Registers * RegisterBytes;
    // It stays whole only if the next power of two is the size of a register.
    uint64_t Padded = bit_ceil(bytesOf(T));
    return elementsOf(T) > Registers && (Padded < 16 || Padded > RegisterBytes);
  }

  Passing split(Type *T) const {
    // Twice what the registers hold, so that the stack is aligned for them.
    constexpr unsigned HeadBytes = 1024, Registers = 8;
    Type *Element = T->getScalarType();
    unsigned Count = elementsOf(T), Bits = T->getScalarSizeInBits();
    if (Bits > 64)
      return {};
    if (!isPowerOf2_32(Count))
      return {Passing::Split, Registers,
              // AArch64 has registers for vectors of one 64-bit element.
              !IsX86 && Bits == 64 ? FixedVectorType::get(Element, 1) : Element,
              FixedVectorType::get(Type::getInt64Ty(T->getContext()),
                                   Count - Registers)};
    unsigned InHead = HeadBytes * 8 / Bits;
    if (Count <= InHead)
      return {};
    return {Passing::Split, 1, FixedVectorType::get(Element, InHead),
            FixedVectorType::get(Element, Count - InHead)};
  }

private:
  KnownABI(bool IsX86, unsigned RegisterBytes)
      : IsX86(IsX86), RegisterBytes(RegisterBytes) {}

  bool IsX86;
  uint64_t RegisterBytes;
};

} // namespace

bool keepsSignature(const Function &F) {
  return F.isIntrinsic() || compat::isKernel(F) ||
         F.getName().starts_with(OperationPrefix) ||
         getAssumptions(F).contains(PassesVectors);
}

SmallVector<Function *> versionsOf(GlobalIFunc &Symbol) {
  SmallVector<Function *> Found;
  if (Function *Resolver = Symbol.getResolverFunction())
    for (Instruction &I : instructions(*Resolver))
      for (Value *Operand : I.operand_values())
        if (auto *F = dyn_cast<Function>(Operand);
            F && F->getFunctionType() == Symbol.getValueType())
          Found.push_back(F);
  return Found;
}

Signature::Signature(FunctionType *Old, Convention Which, CallingConv::ID CC,
                     const Function &Context, bool HasTailCalls)
    : Old(Old),
      Pointer(PointerType::get(Old->getContext(),
                               Context.getDataLayout().getAllocaAddrSpace())) {
  auto GoesByAddress = [&](Type *T) {
    return Which == Convention::Private
               ? isTooLong(T)
               : Which == Convention::ByAddress &&
                     elementsOf(T) > MaxElementsByValue;
  };
  std::optional<KnownABI> ABI = KnownABI::of(Context, CC);
  for (Type *T : Old->params()) {
    // A back end cannot be trusted to forward a byval block in a tail call.
    bool Splits = ABI && isTooLong(T) && !HasTailCalls;
    Parameters.push_back(GoesByAddress(T) ? Passing{Passing::Address}
                         : Splits         ? ABI->split(T)
                                          : Passing());
  }

  Type *T = Old->getReturnType();
  const Triple &Target = compat::tripleOf(*Context.getParent());
  // A tail call fails where the back end adds the pointer by itself.
  bool IsInMemory =
      ABI && elementsOf(T)
          ? (isTooLong(T) || HasTailCalls) && ABI->returnsInMemory(T)
          : elementsOf(T) > MaxElementsByValue && !compat::isGPU(Target);
  if (GoesByAddress(T))
    Result.How = Passing::Address;
  else if (IsInMemory)
    Result.How = Passing::StructReturn;
}

FunctionType *Signature::type() const {
  SmallVector<Type *> Types(movesResult(), Pointer);
  for (auto [T, P] : zip(Old->params(), Parameters)) {
    Types.append(P.Heads, P.Head);
    Types.push_back(P.How == Passing::AsIs ? T : Pointer);
  }
  return FunctionType::get(movesResult() ? Type::getVoidTy(Old->getContext())
                                         : Old->getReturnType(),
                           Types, Old->isVarArg());
}

bool Signature::isTooSlow() const {
  return any_of(type()->subtypes(),
                [](Type *T) { return elementsOf(T) > MaxElementsAsIs; });
}

AttributeList Signature::attributes(AttributeList Before,
                                    unsigned Arguments) const {
  LLVMContext &Context = Old->getContext();
  auto OfPointer = [&](const Passing &P, Type *Vector) {
    Type *Block = ArrayType::get(Type::getInt8Ty(Context), bytesOf(Vector));
    AttrBuilder Attributes(Context);
    if (P.How == Passing::Split)
      Attributes.addByValAttr(Block).addAlignmentAttr(8);
    else
      Attributes.addAttribute(Attribute::NoAlias);
    if (P.How == Passing::StructReturn)
      Attributes.addStructRetAttr(Block);
    return AttributeSet::get(Context, Attributes);
  };
  SmallVector<AttributeSet> Sets;
  if (movesResult())
    Sets.push_back(OfPointer(Result, Old->getReturnType()));
  for (unsigned I : seq(Arguments)) {
    Passing P = argument(I);
    Sets.append(P.Heads, AttributeSet());
    Sets.push_back(P.How == Passing::AsIs
                       ? Before.getParamAttrs(I).removeAttribute(
                             Context, Attribute::Returned)
                       : OfPointer(P, P.Tail ? P.Tail : Old->getParamType(I)));
  }
  AttrBuilder Function(Context, Before.getFnAttrs());
  Function.removeAttribute(Attribute::Speculatable);
  Function.removeAttribute(Attribute::AllocSize);
  if (Function.contains(Attribute::Memory))
    Function.addMemoryAttr(Before.getMemoryEffects() |
                           MemoryEffects::argMemOnly());
  return AttributeList::get(
      Context, AttributeSet::get(Context, Function),
      movesResult() ? AttributeSet() : Before.getRetAttrs(), Sets);
}

} // namespace tessera::matrix
