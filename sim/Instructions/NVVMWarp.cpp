//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's instructions that move data between lanes, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessera::sim {

/// The operands are the mask, the value, the lane or distance, and a word with
/// the clamp in its first byte and the segment mask in its second.
static void shuffle(Lane &L, char Mode) {
  int Self = L.Id;
  int B = L.get<int>(2) & 31;
  int Segment = L.get<int>(3) >> 8 & 31;
  int Limit = (Self & Segment) | (L.get<int>(3) & 31 & ~Segment);
  int From = Mode == 'u'   ? Self - B
             : Mode == 'd' ? Self + B
             : Mode == 'b' ? Self ^ B
                           : (Self & Segment) | (B & ~Segment);
  bool InRange = Mode == 'u' ? From >= Limit : From <= Limit;
  if (!InRange)
    From = Self;
  const Lane *Source = L.source(From);
  L.poisonResult();
  if (Source)
    copyWithShadow(L.result(), Source->operand(1), 4);
  if (L.resultSize() > 4) {
    L.set(InRange, 4);
    markUnwritten(L.result() + 4, 1, false);
  }
}

/// The lanes whose second operand is the same as this one's.
static LaneMask matching(const Lane &L) {
  LaneMask Mask = 0;
  for (const Lane &Other : L.wave().lanesIn(L.Active))
    if (std::memcmp(Other.operand(1), L.operand(1), L.operandSize(1)) == 0)
      Mask |= Other.bit();
  return Mask;
}

/// Unlike the others, redux takes its mask last.
static Model modelReduction(StringRef Name) {
  using Function = uint32_t (*)(uint32_t, uint32_t);
  using U = uint32_t;
  Function F =
      StringSwitch<Function>(Name)
          .Case("add", [](U X, U Y) { return X + Y; })
          .Case("and", [](U X, U Y) { return X & Y; })
          .Case("or", [](U X, U Y) { return X | Y; })
          .Case("xor", [](U X, U Y) { return X ^ Y; })
          .Case("min", [](U X, U Y) { return int(X) < int(Y) ? X : Y; })
          .Case("max", [](U X, U Y) { return int(X) > int(Y) ? X : Y; })
          .Case("umin", [](U X, U Y) { return std::min(X, Y); })
          .Case("umax", [](U X, U Y) { return std::max(X, Y); })
          .Default(nullptr);
  if (!F)
    return std::nullopt;
  static constexpr Meeting MaskLast{
      [](const Lane &L) { return lanesOfMask(L, 1); }, /*IsAtAnySite=*/true,
      false, true, /*Key=*/1};
  return computes(
      [F](Lane &L) {
        auto Result = L.get<U>(0);
        for (const Lane &Other : L.wave().lanesIn(L.Active & ~L.bit())) {
          Result = F(Result, Other.get<U>(0));
          if (isUnwritten(Other.operand(0), sizeof(U)))
            markUnwritten(L.result(), sizeof(U), true);
        }
        return Result;
      },
      &MaskLast);
}

Model modelNVVMWarp(Callee C) {
  StringRef Name = C.Name;
  if (Name.consume_front("shfl.sync."))
    return tracks([Mode = Name.front()](Lane &L) { shuffle(L, Mode); },
                  MaskedLanes);
  if (Name == "activemask")
    return computes([](Lane &L) { return uint32_t(L.Active); }, ActiveLanes);
  if (Name == "vote.ballot.sync")
    return computes([](Lane &L) { return uint32_t(ballot(L, 1)); },
                    MaskedLanes);
  if (Name == "vote.any.sync")
    return computes([](Lane &L) { return ballot(L, 1) != 0; }, MaskedLanes);
  if (Name == "vote.all.sync")
    return computes([](Lane &L) { return ballot(L, 1) == L.Active; },
                    MaskedLanes);
  if (Name == "vote.uni.sync")
    return computes([](Lane &L) { return matching(L) == L.Active; },
                    MaskedLanes);
  if (Name.starts_with("match.any.sync."))
    return computes([](Lane &L) { return uint32_t(matching(L)); }, MaskedLanes);
  if (Name.starts_with("match.all.sync."))
    return Operation{MaskedLanes, [](Lane &L) {
                       bool AllMatch = matching(L) == L.Active;
                       L.set(AllMatch ? L.get<uint32_t>(0) : 0);
                       L.set(AllMatch, 4);
                     }};
  if (Name.consume_front("redux.sync."))
    return modelReduction(Name);
  return std::nullopt;
}

} // namespace tessera::sim
