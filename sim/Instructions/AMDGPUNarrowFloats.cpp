//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's conversions to and from fp8, bf8 and fp4, after LLVM's descriptions of
/// them and AMD's emulator.
///
/// FP16_OVFL is clear when a kernel starts, so only fp4 saturates. A number
/// that is too large becomes infinity in OCP's bf8, and NaN in the others.
///
//===----------------------------------------------------------------------===//

#include "Instructions/AMDGPUMatrix.h"
#include "Instructions/Element.h"
#include <cmath>

using namespace llvm;

namespace tessera::sim {

namespace {

struct Conversion {
  Format To, From;
  unsigned Count;
  /// The operand that holds the numbers, or the first of two floats.
  unsigned Source = 0;
  /// The operands that it may have: the register of which it replaces a part,
  /// the scale, and which part of the narrow side it uses.
  std::optional<unsigned> Old = {}, Scale = {}, Part = {};

  bool narrows() const { return bitsOf(To) <= 8; }
  void operator()(Lane &L) const;
};

} // namespace

static void setNarrow(const Element &Result, Format Type, double X) {
  if (Type == Format::E2M1)
    Result.set(std::copysign(std::fmin(std::abs(X), 6), X));
  else if (std::isnan(X) && (Type == Format::E4M3 || Type == Format::E5M2))
    Result.setCode(Type == Format::E4M3 ? 0xff : 0xfe);
  else
    Result.set(X);
}

/// Only the exponent of a scale counts, as an e8m0. Narrowing divides by it.
void Conversion::operator()(Lane &L) const {
  auto Exponent = uint8_t(Scale ? L.get<uint32_t>(*Scale) >> 23 : 127);
  double Factor = decode(Format::E8M0, &Exponent);
  bool LacksScale = Scale && isUnwritten(L.operand(*Scale), 4);
  unsigned First =
      Part ? L.integer(*Part) * Count % (32 / bitsOf(narrows() ? To : From))
           : 0;
  if (Old)
    L.copyResult(L.operand(*Old));
  for (unsigned E : seq(Count)) {
    Element In =
        From == Format::F32 && Count == 2
            ? Element(From, L.operand(Source + E), 0)
            : Element(From, L.operand(Source), narrows() ? E : First + E);
    Element Out(To, L.result(), narrows() ? First + E : E);
    if (narrows())
      setNarrow(Out, To, std::copysign(In.get() / Factor, In.get()));
    else
      Out.set(In.get() * Factor);
    Out.follow(In, LacksScale);
  }
}

Model modelAMDGPUNarrowFloats(Callee C) {
  C.Name.consume_front("cvt.");
  bool IsScaled = C.Name.consume_front("scalef32.");
  unsigned Count = C.Name.consume_front("pk.")    ? 2
                   : C.Name.consume_front("pk8.") ? 8
                                                  : 1;
  auto To = parseAMDGPUFormat(C.Name.split('.').first, C.Target),
       From = parseAMDGPUFormat(C.Name.split('.').second, C.Target);
  if (!To || !From || (bitsOf(*To) <= 8) == (bitsOf(*From) <= 8) ||
      !isFloat(*To) || !isFloat(*From))
    return std::nullopt;
  Conversion F{*To, *From, Count};
  bool HasFloats = (F.narrows() ? From : To) == Format::F32;
  unsigned Version = C.Target.Version, Last = C.OperandSizes.size() - 1;
  bool Exists = Version >> 4 == 0x125;
  if (Count == 8) {
    F.Scale = Last;
  } else if (IsScaled) {
    // The form that replaces one of two halves has no model.
    Exists = Version == 0x950 && (Count == 2 || HasFloats);
    F.Scale = Last - 1;
    F.Part = Last;
    if (F.narrows()) {
      F.Old = 0;
      F.Source = 1;
    }
  } else {
    Exists |= HasFloats &&
              (Version == 0x942 || Version == 0x950 || Version >> 4 == 0x120);
    if (Last)
      F.Part = Last;
    if (F.narrows() && HasFloats)
      F.Old = 2;
  }
  return Exists ? Model(tracks(F)) : std::nullopt;
}

} // namespace tessera::sim
