//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's instructions that move data between lanes.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// The lanes that operand \p Mask names, which is the last.
template <unsigned Mask>
static constexpr Meeting MaskedBy{
    [](const Lane &L) { return lanesOfMask(L, Mask); }, /*IsAtAnySite=*/true,
    /*RunsOnce=*/false, /*IsInstruction=*/true, /*Key=*/Mask};

/// Sets a result "d|p", of which either may be left out.
static void setPair(Lane &L, uint32_t Value, bool Predicate) {
  if (L.resultSize() >= 4)
    L.set(Value);
  if (L.resultSize() % 4)
    L.set(Predicate, L.resultSize() - 1);
}

/// The operands are the value, the lane or distance, a word with the clamp in
/// its first byte and the segment mask in its second, and the mask.
static void shuffle(Lane &L, char Mode) {
  int Self = L.Id;
  int B = L.get<int>(1) & 31;
  int Segment = L.get<int>(2) >> 8 & 31;
  int Limit = (Self & Segment) | (L.get<int>(2) & 31 & ~Segment);
  int From = Mode == 'u'   ? Self - B
             : Mode == 'd' ? Self + B
             : Mode == 'b' ? Self ^ B
                           : (Self & Segment) | (B & ~Segment);
  bool InRange = Mode == 'u' ? From >= Limit : From <= Limit;
  setPair(L, 0, InRange);
  if (const Lane *Source = L.source(InRange ? From : Self))
    copyWithShadow(L.result(), Source->operand(0), 4);
  else
    poison(L.result(), 4);
}

/// The lanes whose first operand is the same as this one's.
static LaneMask matching(const Lane &L) {
  LaneMask Mask = 0;
  for (const Lane &Other : L.wave().lanesIn(L.Active))
    if (Other.integer(0) == L.integer(0))
      Mask |= Other.bit();
  return Mask;
}

static Model modelReduction(Instruction &I) {
  using U = uint32_t;
  U Sign = U(!I.Types.empty() && I.Types[0].isSigned()) << 31;
  auto F = StringSwitch<std::function<U(U, U)>>(
               I.oneOf({"add", "and", "or", "xor", "min", "max"}))
               .Case("add", std::plus())
               .Case("and", std::bit_and())
               .Case("or", std::bit_or())
               .Case("xor", std::bit_xor())
               .Case("min",
                     [=](U X, U Y) { return (X ^ Sign) < (Y ^ Sign) ? X : Y; })
               .Case("max",
                     [=](U X, U Y) { return (X ^ Sign) > (Y ^ Sign) ? X : Y; })
               .Default(nullptr);
  if (!F || I.format(0) == Format::F32 || I.Target.Version < 80)
    return std::nullopt;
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
      &MaskedBy<1>);
}

static Model modelVote(Instruction &I) {
  auto F =
      StringSwitch<uint64_t (*)(const Lane &)>(
          I.oneOf({"ballot", "any", "all", "uni"}))
          .Case("ballot", [](const Lane &L) { return ballot(L, 0); })
          .Case("any",
                [](const Lane &L) -> uint64_t { return ballot(L, 0) != 0; })
          .Case("all",
                [](const Lane &L) -> uint64_t {
                  return ballot(L, 0) == L.Active;
                })
          .Case(
              "uni",
              [](const Lane &L) -> uint64_t { return matching(L) == L.Active; })
          .Default(nullptr);
  if (!F)
    return std::nullopt;
  return Operation{&MaskedBy<1>, [F](Lane &L) { L.setInteger(F(L)); }};
}

Model modelWarp(Instruction &I) {
  if (I.is({"activemask"}))
    return Operation{ActiveLanes, [](Lane &L) { L.setInteger(L.Active); }};
  if (!I.has("sync") || !I.takes(I.is({"shfl"}) ? 4 : I.is({"elect"}) ? 1 : 2))
    return std::nullopt;
  if (I.is({"shfl"})) {
    StringRef Mode = I.oneOf({"up", "down", "bfly", "idx"});
    if (Mode.empty())
      return std::nullopt;
    return tracks([Mode = Mode[0]](Lane &L) { shuffle(L, Mode); },
                  &MaskedBy<3>);
  }
  if (I.is({"elect"}))
    return Operation{&MaskedBy<0>, [](Lane &L) {
                       unsigned Leader = countr_zero(L.Active);
                       setPair(L, Leader, L.Id == Leader);
                     }};
  if (I.is({"match"}))
    return Operation{&MaskedBy<1>,
                     [NeedsAll = I.oneOf({"any", "all"}) == "all"](Lane &L) {
                       LaneMask Same = matching(L);
                       bool AllMatch = Same == L.Active;
                       setPair(L, NeedsAll && !AllMatch ? 0 : Same, AllMatch);
                     }};
  return I.is({"vote"}) ? modelVote(I) : modelReduction(I);
}

} // namespace tessera::sim::ptx
