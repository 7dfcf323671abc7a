//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// cvt to and from pairs of e4m3, e5m2, e2m1 and ue8m0, after CUDA's own
/// conversions on the host.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Element.h"
#include "Instructions/PTX/PTX.h"
#include <cmath>

using namespace llvm;

namespace tessera::sim::ptx {

using Setter = std::function<void(const Element &, double)>;

/// Converts a pair. Of two operands, the first goes to the upper half.
static Operation convertPair(Format To, Format From, Setter Set) {
  return tracks([=, Set = std::move(Set)](Lane &L) {
    for (unsigned E : {0, 1}) {
      Element Source = L.numOperands() == 2 ? Element(From, L.operand(1 - E), 0)
                                            : Element(From, L.operand(0), E);
      Element Result(To, L.result(), E);
      Set(Result, Source.get());
      Result.follow(Source);
    }
  });
}

/// A NaN sets every bit but the sign, which in e2m1 is the largest number.
static Setter toNearest(Format To, bool Saturates, bool IsRectified) {
  double Largest = Saturates
                       ? APFloat::getLargest(semanticsOf(To)).convertToDouble()
                       : HUGE_VAL;
  return [=](const Element &Result, double X) {
    if (std::isnan(X))
      Result.setCode(maskTrailingOnes<uint32_t>(bitsOf(To) - 1));
    else
      Result.set(IsRectified && X <= 0 ? 0 : std::clamp(X, -Largest, Largest));
  };
}

/// ue8m0 has no sign, no zero and no infinity, as in CUDA's cuda_fp8.h.
static Setter toPowerOfTwo(bool RoundsUp, bool Saturates) {
  return [=](const Element &Result, double X) {
    if (std::isnan(X))
      return Result.setCode(0xff);
    X = std::clamp(std::abs(X), 0x1p-127, 0x1p128);
    int Exponent = std::ilogb(X);
    Exponent += RoundsUp && X > std::ldexp(1, Exponent);
    Result.setCode(std::min(Exponent + 127, Saturates ? 0xfe : 0xff));
  };
}

Model modelNarrowConversion(Instruction &I) {
  if (I.Types.size() != 2)
    return std::nullopt;
  bool Narrows = I.Types[0].Bits <= 8;
  PTXType Narrow = I.Types[!Narrows], Wide = I.Types[Narrows];
  std::optional<Format> Small = Narrow.Name == "ue8m0"  ? Format::E8M0
                                : Narrow.Name == "e2m1" ? Format::E2M1
                                                        : I.format(!Narrows);
  std::optional<Format> Large = I.format(Narrows);
  if (!Small || !Large || !isFloat(*Small) || Narrow.Count != 2)
    return std::nullopt;
  bool IsScale = Small == Format::E8M0;
  bool IsFP8 = Small == Format::E4M3 || Small == Format::E5M2;
  bool HasForm = Wide.Count == 1
                     ? Narrows && Large == Format::F32
                     : Large == (IsScale ? Format::BF16 : Format::F16) &&
                           (!Narrows || Small != Format::E2M1);
  if (!HasForm || !(IsFP8 ? I.Target.Version >= 89 : I.isOnFamily(100)) ||
      !I.takes(2 / Wide.Count) || I.ResultSize * 8 != I.Types[0].totalBits())
    return std::nullopt;

  if (Narrows && IsScale) {
    StringRef Rounding = I.oneOf({"rz", "rp"});
    if (Rounding.empty())
      return std::nullopt;
    return convertPair(*Small, *Large,
                       toPowerOfTwo(Rounding == "rp", I.has("satfinite")));
  }
  if (!I.has("rn") || (Narrows && !I.has("satfinite")))
    return std::nullopt;
  Format To = Narrows ? *Small : *Large;
  return convertPair(To, Narrows ? *Large : *Small,
                     toNearest(To, Narrows, !IsScale && I.has("relu")));
}

} // namespace tessera::sim::ptx
