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
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace tessera {
namespace {

struct ElementRow {
  StringLiteral Name;
  unsigned Bits;
  Type::TypeID ID;
};

/// In the order of the enumeration.
constexpr ElementRow Elements[] = {
    {"f16", 16, Type::HalfTyID},    {"bf16", 16, Type::BFloatTyID},
    {"tf32", 32, Type::FloatTyID},  {"f32", 32, Type::FloatTyID},
    {"f64", 64, Type::DoubleTyID},  {"f80", 80, Type::X86_FP80TyID},
    {"f128", 128, Type::FP128TyID}, {"s8", 8, Type::IntegerTyID},
    {"u8", 8, Type::IntegerTyID},   {"s16", 16, Type::IntegerTyID},
    {"u16", 16, Type::IntegerTyID}, {"i32", 32, Type::IntegerTyID},
    {"i64", 64, Type::IntegerTyID}, {"i128", 128, Type::IntegerTyID}};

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
  if (isInteger(E))
    return IntegerType::get(Context, bitsOf(E));
  return Type::getPrimitiveType(Context, rowOf(E).ID);
}

} // namespace tessera
