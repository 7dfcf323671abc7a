//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One number in a register that it may share with others, even within a byte.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_ELEMENT_H
#define TESSERA_SIM_INSTRUCTIONS_ELEMENT_H

#include "Instructions/Number.h"
#include "Machine/Addresses.h"
#include "llvm/Support/MathExtras.h"

namespace tessera::sim {

/// An element of an array of at most 32 bits each, with its own part of the
/// shadow.
class Element {
public:
  Element(Format Type, char *Array, unsigned Index)
      : Type(Type), Array(Array), Index(Index) {}

  double get() const { return decode(Type, Array, Index); }
  void set(double Value) const { encode(Type, Value, Array, Index); }
  void setCode(uint32_t Code) const { write(Array, Code); }
  /// Makes it unwritten if \p Source is, or if \p IsForced.
  void follow(const Element &Source, bool IsForced = false) const {
    write(shadowOf(Array),
          IsForced || Source.bytes(shadowOf(Source.Array)) & Source.mask() ? ~0U
                                                                           : 0);
  }

private:
  unsigned offset() const { return Index * bitsOf(Type) / 8; }
  unsigned shift() const { return Index * bitsOf(Type) % 8; }
  uint32_t mask() const {
    return llvm::maskTrailingOnes<uint32_t>(bitsOf(Type)) << shift();
  }
  uint32_t bytes(const char *Base) const {
    uint32_t Bytes = 0;
    std::memcpy(&Bytes, Base + offset(), sizeOf(Type));
    return Bytes;
  }
  void write(char *Base, uint32_t Code) const {
    uint32_t Bytes = (bytes(Base) & ~mask()) | (Code << shift() & mask());
    std::memcpy(Base + offset(), &Bytes, sizeOf(Type));
  }

  Format Type;
  char *Array;
  unsigned Index;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_ELEMENT_H
