//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies tessera.matrix.panels.
///
//===----------------------------------------------------------------------===//

#include "IR/Panels.h"
#include "IR/Matrix.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {

bool PanelOp::hasValidElements() const {
  if (C == Element::F32 && B == Element::S8)
    return A == Element::U8 || A == Element::U4;
  if (HasRows)
    return false;
  if (C == Element::F32 && B == Element::F32 &&
      is_contained({Element::F16, Element::BF16, Element::S8}, A))
    return true;
  return (bitsOf(C) == 32 || bitsOf(C) == 64) &&
         MultiplyAdd{{}, A, B, C}.hasValidElements();
}

std::string PanelOp::name() const {
  return (Prefix + nameOf(A) + "." + nameOf(B) + "." + nameOf(C) +
          (HasRows ? ".rows" : ""))
      .str();
}

FunctionType *PanelOp::type(LLVMContext &Context) const {
  SmallVector<Type *> Types(NumArguments, Type::getInt64Ty(Context));
  for (Argument Data : {DataOfA, DataOfB, DataOfC})
    Types[Data] = PointerType::getUnqual(Context);
  Types[Alpha] = Types[Beta] = typeOf(C, Context);
  return FunctionType::get(Type::getVoidTy(Context), Types, /*isVarArg=*/false);
}

Expected<PanelOp> PanelOp::parse(const Function &F) {
  SmallVector<std::optional<Element>> Types;
  StringRef Fields = F.getName().drop_front(Prefix.size());
  bool HasRows = Fields.consume_back(".rows");
  for (StringRef Field : split(Fields, '.'))
    Types.push_back(parseElement(Field));
  if (Types.size() != 3 || is_contained(Types, std::nullopt))
    return createStringError("its name must end in three types");
  PanelOp Op{*Types[0], *Types[1], *Types[2], HasRows};
  if (!Op.hasValidElements())
    return createStringError("its element types cannot be combined");
  if (Error E = expectType(F, Op.type(F.getContext())))
    return E;
  return Op;
}

} // namespace tessera
