//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the matrix instruction that covers a product best, and issues it.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Instructions.h"
#include "Lower/Wmma/Multiply.h"
#include "Lower/Wmma/Rearrange.h"

using namespace llvm;

namespace tessera {

static std::optional<UnitPlan> planFor(const WaveTarget &Target,
                                       const Product &P, Element A, Element B,
                                       Element Sum) {
  std::optional<UnitPlan> Best;
  std::tuple<bool, unsigned, unsigned, bool> BestCost;
  for (const MatrixInstruction &I : Target.unit().Instructions) {
    for (bool IsTransposed : {false, true}) {
      if (I.A != (IsTransposed ? B : A) || I.B != (IsTransposed ? A : B) ||
          I.Sum != Sum || I.Scales || !Target.has(I))
        continue;
      std::optional<Covering> Way = Covering::of(
          Target.unit(), I.Form, P.A.Kind, P.B.Kind, P.C.Kind, IsTransposed);
      if (!Way)
        continue;
      unsigned Count = Way->numTiles() * Way->steps();
      // Prefer a plan with no shuffles, then the one with the least padding,
      // and then the one with the fewest instructions.
      std::tuple Cost{Way->shufflesSums(),
                      Count * I.Form.Size.M * I.Form.Size.N * I.Form.Size.K,
                      Count, IsTransposed};
      if (!Best || Cost < BestCost) {
        Best = UnitPlan{&I, std::move(*Way)};
        BestCost = Cost;
      }
    }
  }
  return Best;
}

std::optional<UnitPlan> planOnUnit(const WaveTarget &Target, const Product &P) {
  Element A = P.A.Kind.Type, B = P.B.Kind.Type, Wide = sumTypeOf(A);
  if (auto Plan =
          planFor(Target, P, A, B, P.C.Kind.Type == P.Result ? P.Result : Wide))
    return Plan;
  // An instruction with wider sums serves as well, and one on floats for tf32.
  if (A == Element::TF32)
    A = B = Element::F32;
  return planFor(Target, P, A, B, Wide);
}

Value *multiplyOnUnit(Wave &W, const UnitPlan &Plan, const Product &P,
                      bool Saturate) {
  Builder &B = W.B;
  const MatrixInstruction &I = *Plan.Instruction;
  const Covering &C = Plan.Way;
  auto AsFactor = [&](const Operand &O) {
    return relayoutPacked(W, {W.Target.layoutOf(O.Kind), O.Vector},
                          W.Target.unit().factorLayoutOf(O.Kind), O.Kind.Type);
  };
  auto Pick = [&](Value *Factor, Indices Picked) {
    if (bitsOf(I.A) == 4) {
      for (size_t Pair = 0; Pair != Picked.size() / 2; ++Pair)
        Picked[Pair] = Picked[2 * Pair] / 2;
      Picked.truncate(Picked.size() / 2);
    }
    return pick(B, Factor, Picked);
  };
  Value *Lefts = AsFactor(C.IsTransposed ? P.B : P.A),
        *Rights = AsFactor(C.IsTransposed ? P.A : P.B);
  Value *Start = relayout(
      W, {C.Accumulator, castElements(B, P.C.Vector, P.C.Kind.Type, I.Sum)},
      C.Sums);
  SmallVector<Value *> Tiles;
  for (unsigned T = 0; T != C.numTiles(); ++T)
    Tiles.push_back(part(B, Start, T, C.Sums.size() / C.numTiles()));

  // K is outermost, so that neighbouring instructions are independent.
  for (unsigned Step = 0; Step != C.steps(); ++Step) {
    SmallVector<Value *> Across;
    for (unsigned Origin : C.Right.origins())
      Across.push_back(Pick(Rights, C.Right.indices(Origin, Step)));
    Value **Tile = Tiles.begin();
    for (unsigned Origin : C.Left.origins()) {
      Value *Left = Pick(Lefts, C.Left.indices(Origin, Step));
      for (Value *Right : Across) {
        *Tile = issue(B, I, {Left, Right, *Tile, Saturate});
        ++Tile;
      }
    }
  }
  return castElements(B, relayout(W, {C.Sums, join(B, Tiles)}, C.Accumulator),
                      I.Sum, P.Result);
}

} // namespace tessera
