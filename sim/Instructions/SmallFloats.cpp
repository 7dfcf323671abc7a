//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operations on half and bfloat that Translate/SmallFloats.cpp builds all
/// others from. The last operand of each is the number of elements.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/APFloat.h"

using namespace llvm;

namespace tessera::sim {

/// Runs \p Element(Lane, Index) for each element. The first \p Vectors operands
/// have one of those each.
template <typename Function>
static Operation forEach(unsigned Vectors, Function Element) {
  return tracks([=](Lane &L) {
    auto Count = L.get<unsigned>(L.numOperands() - 1);
    bool MayBeUnwritten = isUnwritten(L.Frame, L.operand(Vectors) - L.Frame);
    for (unsigned E = 0; E < Count; ++E) {
      Element(L, E, Count);
      if (MayBeUnwritten)
        trackElement(L, E, Count, Vectors);
    }
  });
}

Model modelSmallFloats(Callee C) {
  auto [Name, TypeName] = C.Name.split('.');
  Format T = TypeName == "f16" ? Format::F16 : Format::BF16;
  const fltSemantics *Semantics =
      T == Format::F16 ? &APFloat::IEEEhalf() : &APFloat::BFloat();
  if (Name == "widen")
    return forEach(1, [T](Lane &L, unsigned E, unsigned) {
      L.set(decode(T, L.operand(0), E), E);
    });
  if (Name == "narrow")
    return forEach(1, [T](Lane &L, unsigned E, unsigned) {
      encode(T, L.get<double>(0, E), L.result(), E, L.get<RoundingMode>(1));
    });
  if (Name == "fma")
    return forEach(3, [T](Lane &L, unsigned E, unsigned) {
      auto X = [&](unsigned N) { return decode(T, L.operand(N), E); };
      encode(T, fusedMultiplyAdd(X(0), X(1), X(2)), L.result(), E);
    });
  if (Name == "class")
    return forEach(1, [=](Lane &L, unsigned E, unsigned) {
      APFloat X(*Semantics, APInt(16, L.get<uint16_t>(0, E)));
      L.set<uint16_t>(X.classify(), E);
    });
  // A wide integer is not exact in a double, so it rounds directly.
  return forEach(1, [=](Lane &L, unsigned E, unsigned Count) {
    unsigned Words = L.operandSize(0) / Count / 8;
    SmallVector<uint64_t, 2> Integer;
    for (unsigned W = 0; W < Words; ++W)
      Integer.push_back(L.get<uint64_t>(0, E * Words + W));
    APFloat Result(*Semantics);
    Result.convertFromAPInt(APInt(64 * Words, Integer), L.get<bool>(1),
                            RoundingMode::NearestTiesToEven);
    L.set<uint16_t>(Result.bitcastToAPInt().getZExtValue(), E);
  });
}

} // namespace tessera::sim
