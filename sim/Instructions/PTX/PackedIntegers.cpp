//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's instructions on the bytes and halves of a register.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// dp4a and dp2a. The second takes the low or the high two bytes of B.
static Model modelDotProduct(Instruction &I) {
  if (I.Types.size() != 2)
    return std::nullopt;
  unsigned Count = I.kind()[2] - '0';
  unsigned FirstB = Count == 2 && I.oneOf({"lo", "hi"}) == "hi" ? 2 : 0;
  return computes([=, SignedA = I.Types[0].isSigned(),
                   SignedB = I.Types[1].isSigned()](Lane &L) {
    auto Sum = L.get<uint32_t>(2);
    for (unsigned E = 0; E < Count; ++E)
      Sum += packedInteger(L.get<uint32_t>(0), E, 32 / Count, SignedA) *
             packedInteger(L.get<uint32_t>(1), FirstB + E, 8, SignedB);
    return Sum;
  });
}

/// Each nibble of the selector picks a byte, or with its top bit that byte's
/// sign.
static uint32_t permuteBytes(uint32_t Low, uint32_t High, uint32_t Selectors) {
  uint64_t Bytes = uint64_t(High) << 32 | Low;
  uint32_t Result = 0;
  for (unsigned I = 0; I < 4; ++I) {
    unsigned Selector = Selectors >> 4 * I;
    auto Byte = int8_t(Bytes >> 8 * (Selector & 7));
    Result |= uint32_t(uint8_t(Selector & 8 ? Byte >> 7 : Byte)) << 8 * I;
  }
  return Result;
}

/// A mode is a choice among four selectors, the first at the low end.
template <uint64_t Choices>
static uint32_t permuteInMode(uint32_t Low, uint32_t High, uint32_t Choice) {
  return permuteBytes(Low, High, Choices >> Choice % 4 * 16);
}

static Operation permutation(Instruction &I) {
  return picksBytes(StringSwitch<decltype(&permuteBytes)>(
                        I.oneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
                        .Case("f4e", permuteInMode<0x6543'5432'4321'3210>)
                        .Case("b4e", permuteInMode<0x0123'7012'6701'5670>)
                        .Case("rc8", permuteInMode<0x3333'2222'1111'0000>)
                        .Case("ecl", permuteInMode<0x3333'3222'3211'3210>)
                        .Case("ecr", permuteInMode<0x3210'2210'1110'0000>)
                        .Case("rc16", permuteInMode<0x3232'1010'3232'1010>)
                        .Default(permuteBytes));
}

static uint32_t findSetBit(Lane &L) {
  auto Mask = L.get<uint32_t>(0), Position = L.get<uint32_t>(1);
  int64_t Offset = L.get<int>(2);
  if (!Offset)
    return Position < 32 && Mask >> Position & 1 ? Position : ~0U;
  for (int64_t Left = std::abs(Offset); Position < 32;
       Position += Offset > 0 ? 1 : -1)
    if (Mask >> Position & 1 && !--Left)
      return Position;
  return ~0U;
}

/// The SIMD video instructions, on whole registers.
static Model modelVideo(Instruction &I) {
  using Function = int64_t (*)(int64_t, int64_t);
  using N = int64_t;
  unsigned Count = I.kind().back() - '0';
  StringRef Name = I.kind().drop_back();
  bool Compares = Name == "vset";
  Function F =
      StringSwitch<Function>(
          Compares ? I.oneOf({"eq", "ne", "lt", "le", "gt", "ge"}) : Name)
          .Case("vadd", [](N X, N Y) { return X + Y; })
          .Case("vsub", [](N X, N Y) { return X - Y; })
          .Case("vavrg", [](N X, N Y) { return (X + Y + (X + Y >= 0)) >> 1; })
          .Case("vabsdiff", [](N X, N Y) { return std::abs(X - Y); })
          .Case("vmin", [](N X, N Y) { return std::min(X, Y); })
          .Case("vmax", [](N X, N Y) { return std::max(X, Y); })
          .Case("eq", [](N X, N Y) { return N(X == Y); })
          .Case("ne", [](N X, N Y) { return N(X != Y); })
          .Case("lt", [](N X, N Y) { return N(X < Y); })
          .Case("le", [](N X, N Y) { return N(X <= Y); })
          .Case("gt", [](N X, N Y) { return N(X > Y); })
          .Case("ge", [](N X, N Y) { return N(X >= Y); })
          .Default(nullptr);
  if (!F || (Count != 2 && Count != 4) || I.Types.size() != 3U - Compares)
    return std::nullopt;
  unsigned Bits = 32 / Count;
  N Most = maskTrailingOnes<uint32_t>(Bits - I.Types[0].isSigned());
  N Least = I.Types[0].isSigned() ? ~Most : 0;
  return tracks([=, Saturates = I.has("sat"), Adds = I.has("add"),
                 SignedA = I.Types.end()[-2].isSigned(),
                 SignedB = I.Types.back().isSigned()](Lane &L) {
    uint32_t Result = Adds ? L.get<uint32_t>(2) : 0;
    for (unsigned E = 0; E < Count; ++E) {
      N X = F(packedInteger(L.get<uint32_t>(0), E, Bits, SignedA),
              packedInteger(L.get<uint32_t>(1), E, Bits, SignedB));
      X = Saturates ? std::clamp(X, Least, Most) : X;
      Result += Adds ? X : (X & maskTrailingOnes<uint32_t>(Bits)) << E * Bits;
    }
    L.set(Result);
    trackElement(L, 0, 1, 2 + Adds);
  });
}

Model modelPackedInteger(Instruction &I) {
  if (!I.takes(3) || I.ResultSize != 4)
    return std::nullopt;
  return I.is({"prmt"})           ? permutation(I)
         : I.is({"fns"})          ? computes(findSetBit)
         : I.is({"dp4a", "dp2a"}) ? modelDotProduct(I)
                                  : modelVideo(I);
}

} // namespace tessera::sim::ptx
