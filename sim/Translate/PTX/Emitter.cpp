//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses how to emit an instruction, and calls the models.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Emitter.h"
#include "Translate/Steps.h"
#include "compat/ADT.h"
#include "compat/Intrinsics.h"

using namespace llvm;

namespace tessera::sim::ptx {

const Operand &Emitter::operand(unsigned I) {
  static const Operand Missing{Operand::Integer};
  Used = std::max<size_t>(Used, I + 1);
  return I < Operands.size() ? Operands[I] : Missing;
}

Value *Emitter::asFloat(Value *V, PTXType T) {
  Type *Element = T.Name == "bf16"  ? B.getBFloatTy()
                  : T.Name == "f16" ? B.getHalfTy()
                  : T.Bits == 64    ? B.getDoubleTy()
                                    : B.getFloatTy();
  return R.reinterpret(V, T.Count > 1 ? FixedVectorType::get(Element, T.Count)
                                      : Element);
}

void Emitter::emit() {
  if (is({"trap", "brkpt"})) {
    compat::callIntrinsic(B, Intrinsic::trap);
  } else if (Types.empty() || !(emitComparison() || emitAddress() ||
                                emitAccess() || emitInteger())) {
    return emitCall();
  }
  if (!isUnderstood() || Used != Operands.size())
    R.Problem = ("'" + Text + "' with " + Twine(Operands.size()) +
                 " operands is not modelled")
                    .str();
}

static bool hasResult(Opcode &Op, ArrayRef<Operand> Operands) {
  if (Operands.empty() || Operands[0].Is == Operand::Address)
    return false;
  if (Op.is({"bar", "barrier"}))
    return Op.has("red");
  if (Op.is({"wgmma"}))
    return Op.has("mma_async");
  if (Op.is({"tcgen05"}))
    return Op.has("ld");
  return !Op.is({"cp", "nanosleep", "pmevent", "setmaxnreg"});
}

/// A model gets each of PTX's operands as one of its own, so the registers of a
/// vector lie side by side. Its result has the registers that it sets.
void Emitter::emitCall() {
  // Floating-point arithmetic takes literals and wide registers by its types.
  bool IsTyped = !Types.empty() && (Types[0].isFloat() || is({"cvt"})) &&
                 !is({"mma", "wmma", "wgmma", "redux"}) &&
                 none_of(Operands, [](const Operand &O) {
                   return O.Is == Operand::Address;
                 });
  SmallVector<Value *> Arguments;
  SmallVector<unsigned> Continuing;
  auto Add = [&](const Operand &O) {
    if (IsTyped)
      return Arguments.push_back(R.read(O, Types.back()));
    if (O.Is != Operand::Vector)
      return Arguments.push_back(R.readRaw(O, 64));
    for (const Operand &Part : O.Parts) {
      if (&Part != &O.Parts.front())
        Continuing.push_back(Arguments.size());
      Value *V = R.readRaw(Part, Text.ends_with("f64") ? 64 : 32);
      // The selectors of scales are registers of 16 bits, or numbers.
      Arguments.push_back(is({"mma"}) && V->getType()->isIntegerTy(16)
                              ? B.CreateZExt(V, B.getInt32Ty())
                              : V);
    }
  };

  bool HasResult = hasResult(*this, Operands);
  // An mbarrier lies with the destination, which comes first.
  ArrayRef<Space> NextSpaces = Spaces;
  for (const Operand &O : Operands.drop_front(HasResult && !is({"wgmma"}))) {
    if (O.Is != Operand::Address) {
      Add(O);
      continue;
    }
    Value *Address = R.address(
        O, NextSpaces.empty() ? space() : compat::takeFront(NextSpaces));
    // An address in tensor memory is a number of 32 bits.
    Arguments.push_back(is({"tcgen05"}) && !has("alloc") && !has("commit")
                            ? B.CreatePtrToInt(Address, B.getInt32Ty())
                            : Address);
    for_each(drop_begin(O.Parts), Add);
  }

  SmallVector<const Operand *> Results;
  SmallVector<Type *> ResultTypes;
  if (HasResult)
    for (const Operand &O : IsTyped || Operands[0].Parts.empty()
                                ? Operands.take_front()
                                : ArrayRef(Operands[0].Parts))
      if (!O.isSink()) {
        Results.push_back(&O);
        ResultTypes.push_back(IsTyped ? B.getIntNTy(Types[0].totalBits())
                                      : R.typeOf(O));
      }
  if (!R.Problem.empty())
    return;

  auto *Call = cast<CallInst>(callOperation(
      B, "ptx." + Text,
      Results.empty() ? B.getVoidTy()
                      : StructType::get(B.getContext(), ResultTypes),
      Arguments));
  for (unsigned I : Continuing)
    Call->addParamAttr(I, Attribute::get(B.getContext(), ContinuesOperand));
  for (auto [Index, O] : enumerate(Results))
    R.write(*O, B.CreateExtractValue(Call, Index),
            IsTyped && Types[0].isSigned());
}

} // namespace tessera::sim::ptx
