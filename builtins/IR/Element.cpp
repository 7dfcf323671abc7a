//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of element types.
///
//===----------------------------------------------------------------------===//

#include "IR/Element.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace tessera {
namespace {

struct ElementRow {
  StringLiteral Name;
  unsigned Bits;
  std::optional<APFloat::Semantics> Values = {};
};

/// In the order of the enumeration.
constexpr ElementRow Elements[] = {{"f16", 16, APFloat::S_IEEEhalf},
                                   {"bf16", 16, APFloat::S_BFloat},
                                   {"tf32", 32, APFloat::S_IEEEsingle},
                                   {"f32", 32, APFloat::S_IEEEsingle},
                                   {"f64", 64, APFloat::S_IEEEdouble},
                                   {"f80", 80, APFloat::S_x87DoubleExtended},
                                   {"f128", 128, APFloat::S_IEEEquad},
                                   {"e4m3", 8, APFloat::S_Float8E4M3FN},
                                   {"e5m2", 8, APFloat::S_Float8E5M2},
                                   {"e4m3fnuz", 8, APFloat::S_Float8E4M3FNUZ},
                                   {"e5m2fnuz", 8, APFloat::S_Float8E5M2FNUZ},
                                   {"e2m1", 4, APFloat::S_Float4E2M1FN},
                                   {"e8m0", 8},
                                   {"s4", 4},
                                   {"u4", 4},
                                   {"s8", 8},
                                   {"u8", 8},
                                   {"s16", 16},
                                   {"u16", 16},
                                   {"i32", 32},
                                   {"i64", 64},
                                   {"i128", 128}};

const ElementRow &rowOf(Element E) {
  return Elements[static_cast<unsigned>(E)];
}

} // namespace

StringRef nameOf(Element E) { return rowOf(E).Name; }

std::optional<Element> parseElement(StringRef Name) {
  for (const ElementRow &Row : Elements)
    if (Row.Name == Name)
      return static_cast<Element>(&Row - Elements);
  return std::nullopt;
}

unsigned bitsOf(Element E) { return rowOf(E).Bits; }

Type *typeOf(Element E, LLVMContext &Context) {
  if (isInteger(E) || isFormat(E))
    return IntegerType::get(Context, bitsOf(carrierOf(E)));
  return Type::getFloatingPointTy(Context, semanticsOf(E));
}

const fltSemantics &semanticsOf(Element E) {
  assert(rowOf(E).Values && "an integer or an exponent has no such values");
  return APFloat::EnumToSemantics(
      rowOf(E).Values.value_or(APFloat::S_IEEEsingle));
}

} // namespace tessera
