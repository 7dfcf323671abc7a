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
struct fltSemantics;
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
  E4M3,
  E5M2,
  E4M3FNUZ,
  E5M2FNUZ,
  E2M1,
  E8M0,
  S4,
  U4,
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

/// The bits that one takes in memory; 32 for tf32.
unsigned bitsOf(Element E);
/// LLVM has no type for a format, so that is an i8.
llvm::Type *typeOf(Element E, llvm::LLVMContext &Context);

/// The values of a floating-point type.
const llvm::fltSemantics &semanticsOf(Element E);

/// Whether it is one of <tessera/formats.h>.
inline bool isFormat(Element E) {
  return E >= Element::E4M3 && E <= Element::U4;
}

/// The type of C's that carries its bits.
inline Element carrierOf(Element E) {
  return isFormat(E) ? Element::U8 : E == Element::TF32 ? Element::F32 : E;
}

inline bool isInteger(Element E) { return E >= Element::S4; }
inline bool isUnsigned(Element E) {
  return E == Element::U4 || E == Element::U8 || E == Element::U16;
}

} // namespace tessera

#endif // TESSERA_IR_ELEMENT_H
