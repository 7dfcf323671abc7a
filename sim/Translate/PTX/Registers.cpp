//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The registers of one function's inline PTX, and its operands as IR.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Registers.h"
#include "Translate/Steps.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace tessera::sim::ptx {

void Registers::fail(const Twine &Text) {
  if (Problem.empty())
    Problem = Text.str();
}

void Registers::close() {
  if (Scopes.size() == 1)
    fail("a '}' has no '{'");
  else
    Scopes.pop_back();
}

AllocaInst *Registers::create(Type *T) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return All.emplace_back(new AllocaInst(T, 0, "", Entry.begin()));
}

void Registers::declare(StringRef Name, Type *T, uint64_t Count) {
  if (Count)
    Scopes.back().Families[Name] = {T, Count};
  else
    Scopes.back().Made[Name] = create(T);
}

AllocaInst *Registers::find(StringRef Name) {
  StringRef Stem = Name.rtrim("0123456789");
  uint64_t Number = UINT64_MAX;
  Name.drop_front(Stem.size()).getAsInteger(10, Number);
  for (Scope &S : reverse(Scopes)) {
    if (AllocaInst *Register = S.Made.lookup(Name))
      return Register;
    if (Family F = S.Families.lookup(Stem); Number < F.Count)
      return S.Made[Name] = create(F.T);
  }
  return nullptr;
}

void Registers::finish(Function &F) {
  if (All.empty())
    return;
  DominatorTree Dominators(F);
  PromoteMemToReg(All, Dominators);
}

Value *Registers::reinterpret(Value *V, Type *To, bool IsSigned) {
  if (V->getType() == To)
    return V;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  auto BitsOf = [&](Type *T) { return B.getIntNTy(DL.getTypeSizeInBits(T)); };
  V = B.CreateBitOrPointerCast(V, BitsOf(V->getType()));
  return B.CreateBitOrPointerCast(B.CreateIntCast(V, BitsOf(To), IsSigned), To);
}

Value *Registers::readRaw(const Operand &O, unsigned Bits) {
  Value *V = B.getInt(APInt(64, O.Bits).sextOrTrunc(Bits));
  if (O.Is == Operand::Single)
    return B.getInt32(O.Bits);
  if (O.Is == Operand::Double)
    return B.getInt64(O.Bits);
  if (O.Is == Operand::Name) {
    if (AllocaInst *Register = find(O.Text))
      V = B.CreateLoad(Register->getAllocatedType(), Register);
    else if (O.Text == "WARP_SZ")
      V = B.getInt32(32);
    else if (O.Text.starts_with('%'))
      V = callOperation(B, "ptx." + O.Text, B.getIntNTy(Bits > 32 ? 64 : 32),
                        {});
    else if (auto *Variable =
                 B.GetInsertBlock()->getModule()->getNamedGlobal(O.Text))
      V = B.Insert(new PtrToIntInst(Variable, B.getInt64Ty()));
    else
      fail("'" + O.Text + "' is not declared");
  } else if (O.Is != Operand::Integer) {
    fail("an operand must be a register or a number");
  }
  return O.IsNegated ? B.CreateIsNull(V->getType()->isIntegerTy()
                                          ? V
                                          : reinterpret(V, B.getInt64Ty()))
                     : V;
}

/// A literal stands for its value, in whatever floating type is wanted.
static std::optional<APInt> convertLiteral(const Operand &O, PTXType T) {
  if (O.Is < Operand::Single || O.Is > Operand::Double ||
      (T.Name != "f32" && T.Name != "f64") || T.Count > 1)
    return std::nullopt;
  APFloat X = O.Is == Operand::Single
                  ? APFloat(APFloat::IEEEsingle(), APInt(32, uint32_t(O.Bits)))
                  : APFloat(APFloat::IEEEdouble(), APInt(64, O.Bits));
  bool Unused = false;
  X.convert(T.Bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
            RoundingMode::NearestTiesToEven, &Unused);
  return X.bitcastToAPInt();
}

Value *Registers::read(const Operand &O, PTXType T) {
  unsigned Bits = T.totalBits();
  Type *Int = B.getIntNTy(Bits);
  if (std::optional<APInt> Literal = convertLiteral(O, T))
    return B.getInt(*Literal);
  if (O.Is != Operand::Vector)
    return reinterpret(readRaw(O, Bits), Int, T.isSigned());
  Value *Packed = Constant::getNullValue(Int);
  unsigned Each = Bits / O.Parts.size();
  if (Bits % O.Parts.size()) {
    fail("a vector does not fit its type");
    return Packed;
  }
  for (auto [Index, Part] : enumerate(O.Parts))
    Packed = B.CreateOr(
        B.CreateShl(B.CreateZExt(read(Part, {"b", Each}), Int), Index * Each),
        Packed);
  return Packed;
}

Type *Registers::typeOf(const Operand &O) {
  if (AllocaInst *Register = O.Is == Operand::Name ? find(O.Text) : nullptr)
    return Register->getAllocatedType();
  fail(O.Is == Operand::Name ? "'" + O.Text.str() + "' is not declared"
                             : "a result must go to a register");
  return B.getInt32Ty();
}

void Registers::write(const Operand &O, Value *V, bool IsSigned) {
  if (O.isSink())
    return;
  if (O.Is != Operand::Vector) {
    V = reinterpret(V, typeOf(O), IsSigned);
    if (AllocaInst *Register = find(O.Text))
      B.CreateStore(V, Register);
    return;
  }
  unsigned Bits = V->getType()->getPrimitiveSizeInBits();
  if (Bits % O.Parts.size())
    return fail("a vector does not fit its type");
  unsigned Each = Bits / O.Parts.size();
  V = reinterpret(V, B.getIntNTy(Bits));
  for (auto [Index, Part] : enumerate(O.Parts))
    write(Part, B.CreateTrunc(B.CreateLShr(V, Index * Each), B.getIntNTy(Each)),
          IsSigned);
}

Value *Registers::address(const Operand &O, Space Where) {
  PointerType *Pointer = B.getPtrTy(unsigned(Where));
  if (O.Is != Operand::Address) {
    fail("an address must be in brackets");
    return ConstantPointerNull::get(Pointer);
  }
  Value *Base = read(O.Parts.front(), {"u64", 64});
  if (O.Bits)
    Base = B.CreateAdd(Base, B.getInt64(O.Bits));
  return B.Insert(new IntToPtrInst(Base, Pointer));
}

} // namespace tessera::sim::ptx
