//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's loads, stores, atomic operations and conversions of addresses, as IR.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Emitter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessera::sim::ptx {

static SyncScope::ID scopeOf(Opcode &Op, LLVMContext &Context) {
  Scope Reach = Op.scope(Scope::Grid);
  return Reach == Scope::Grid
             ? SyncScope::ID(SyncScope::System)
             : Context.getOrInsertSyncScopeID(
                   Reach == Scope::Block ? "block" : "cluster");
}

static AtomicOrdering orderOf(Opcode &Op, AtomicOrdering Default) {
  return StringSwitch<AtomicOrdering>(
             Op.oneOf({"relaxed", "acquire", "release", "acq_rel"}))
      .Case("relaxed", AtomicOrdering::Monotonic)
      .Case("acquire", AtomicOrdering::Acquire)
      .Case("release", AtomicOrdering::Release)
      .Case("acq_rel", AtomicOrdering::AcquireRelease)
      .Default(Default);
}

/// The \p Count registers of \p O.
static ArrayRef<Operand> elementsOf(const Operand &O, unsigned Count,
                                    Registers &R) {
  if (Count == 1)
    return O;
  if (O.Is == Operand::Vector && O.Parts.size() == Count)
    return O.Parts;
  R.fail("a vector does not fit its type");
  return {};
}

void Emitter::emitLoadOrStore(unsigned Count) {
  PTXType T = Types.back();
  bool Stores = is({"st"}), IsVolatile = has("volatile");
  allow({"weak", "mmio"});
  if (allowCacheHints())
    operand(2);
  Value *Pointer = R.address(operand(!Stores), space());
  ArrayRef<Operand> Elements = elementsOf(operand(Stores), Count, R);
  Type *Data = B.getIntNTy(T.totalBits());
  Data = Count > 1 ? FixedVectorType::get(Data, Count) : Data;
  Align Alignment(T.totalBits() / 8 * Count);
  AtomicOrdering Order = orderOf(*this, AtomicOrdering::NotAtomic);
  SyncScope::ID Reach = scopeOf(*this, B.getContext());

  if (Stores) {
    Value *All = PoisonValue::get(Data);
    for (auto [Index, O] : enumerate(Elements))
      All = Count > 1 ? B.CreateInsertElement(All, R.read(O, T), Index)
                      : R.read(O, T);
    B.CreateAlignedStore(All, Pointer, Alignment, IsVolatile)
        ->setAtomic(Order, Reach);
    return;
  }
  LoadInst *All = B.CreateAlignedLoad(Data, Pointer, Alignment, IsVolatile);
  All->setAtomic(Order, Reach);
  for (auto [Index, O] : enumerate(Elements))
    R.write(O, Count > 1 ? B.CreateExtractElement(All, Index) : All,
            T.isSigned());
}

void Emitter::emitAtomic(unsigned Count) {
  using RMW = AtomicRMWInst;
  PTXType T = Types.back();
  unsigned First = is({"atom"});
  StringRef Name = oneOf({"add", "min", "max", "exch", "cas"});
  if (Name.empty() && !T.isFloat())
    Name = oneOf({"inc", "dec", "and", "or", "xor"});
  allow({"noftz"});
  if (allowCacheHints())
    operand(First + 2);
  auto How = StringSwitch<RMW::BinOp>(Name)
                 .Case("add", T.isFloat() ? RMW::FAdd : RMW::Add)
                 .Case("min", T.isFloat()    ? RMW::FMin
                              : T.isSigned() ? RMW::Min
                                             : RMW::UMin)
                 .Case("max", T.isFloat()    ? RMW::FMax
                              : T.isSigned() ? RMW::Max
                                             : RMW::UMax)
                 .Case("inc", RMW::UIncWrap)
                 .Case("dec", RMW::UDecWrap)
                 .Case("and", RMW::And)
                 .Case("or", RMW::Or)
                 .Case("xor", RMW::Xor)
                 .Default(RMW::Xchg);
  AtomicOrdering Order = orderOf(*this, AtomicOrdering::Monotonic);
  SyncScope::ID Reach = scopeOf(*this, B.getContext());
  Value *Base = R.address(operand(First), space());
  ArrayRef<Operand> Results;
  if (First)
    Results = elementsOf(operand(0), Count, R);
  unsigned Size = T.totalBits() / 8;

  for (auto [Index, O] : enumerate(elementsOf(operand(First + 1), Count, R))) {
    Value *Pointer = B.CreatePtrAdd(Base, B.getInt64(Index * Size));
    Align Alignment(Index ? Size : Size * Count);
    Value *X = R.read(O, T);
    Value *Old =
        Name == "cas"
            ? B.CreateExtractValue(
                  B.CreateAtomicCmpXchg(
                      Pointer, X, in(First + 2), Alignment, Order,
                      AtomicCmpXchgInst::getStrongestFailureOrdering(Order),
                      Reach),
                  0)
            : B.CreateAtomicRMW(How, Pointer,
                                RMW::isFPOperation(How) ? asFloat(X, T) : X,
                                Alignment, Order, Reach);
    if (Index < Results.size())
      R.write(Results[Index], Old);
  }
}

bool Emitter::emitAccess() {
  if (!is({"ld", "ldu", "st", "atom", "red"}) || has("async") || has("bulk") ||
      Types.back().Bits < 8)
    return false;
  StringRef Vector = oneOf({"v2", "v4", "v8"});
  unsigned Count = Vector.empty() ? 1 : Vector[1] - '0';
  if (is({"atom", "red"}))
    emitAtomic(Count);
  else
    emitLoadOrStore(Count);
  return true;
}

bool Emitter::emitAddress() {
  if (!is({"cvta"}))
    return false;
  Space From = space(), To = Space::Generic;
  if (has("to"))
    std::swap(From, To);
  Value *Pointer =
      R.address({Operand::Address, {}, 0, false, {operand(1)}}, From);
  R.write(operand(0), B.CreateAddrSpaceCast(Pointer, B.getPtrTy(unsigned(To))));
  return true;
}

} // namespace tessera::sim::ptx
