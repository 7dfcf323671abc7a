//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The element types that tessera.* operations name. An LLVM type would not
/// do: it says neither an integer's sign nor that a float holds tf32.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_ELEMENT_H
#define TESSERA_IR_ELEMENT_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace tessera {

/// Integers from I32 on have no sign: sums and products in them wrap.
enum class Element {
  F16,
  BF16,
  TF32,
  F32,
  F64,
  F80,
  F128,
  S8,
  U8,
  S16,
  U16,
  I32,
  I64,
  I128
};

/// The spelling in an operation's name, such as "bf16".
llvm::StringRef nameOf(Element E);
std::optional<Element> parseElement(llvm::StringRef Name);

/// The width in a register; 32 for tf32.
unsigned bitsOf(Element E);
llvm::Type *typeOf(Element E, llvm::LLVMContext &Context);

inline bool isInteger(Element E) { return E >= Element::S8; }
inline bool isUnsigned(Element E) {
  return E == Element::U8 || E == Element::U16;
}

} // namespace tessera

#endif // TESSERA_IR_ELEMENT_H
