//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Covers a product with one matrix instruction.
///
///  1. Both operands are read as "outer x K": A as it is, and B transposed.
///  2. An operand stays in its lanes. Comparing its lane bits with those of the
///     instruction says which real row each of the instruction's rows is.
///  3. K needs no such map. A and B have it in the same lanes, and each lane
///     hands over its elements in the same order, padded with zeros.
///  4. The two maps give the layout in which the sums come out. The tables make
///     it the accumulator's own; for shapes below 16, it may take shuffles.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Instructions.h"
#include "Lower/Wmma/Multiply.h"
#include "Lower/Wmma/Rearrange.h"

using namespace llvm;

namespace tessera {
namespace {

SmallVector<unsigned> distinctColumns(const Layout &L) {
  SmallVector<unsigned> Columns;
  for (Coord E : L.Elements)
    if (E.Row == 0)
      Columns.push_back(E.Col);
  sort(Columns);
  return Columns;
}

/// One operand, cut into the pieces that an instruction takes.
class Side {
public:
  Side(Distributed Matrix, Element Type, Layout Hardware)
      : Type(Type), Matrix(std::move(Matrix)), Hardware(std::move(Hardware)),
        Ks(distinctColumns(this->Matrix.Where)),
        HardwareKs(distinctColumns(this->Hardware)) {
    mapRows();
  }

  Element Type;
  /// The first real row of each piece.
  SmallVector<unsigned> Origins;

  unsigned steps() const { return divideCeil(Ks.size(), HardwareKs.size()); }

  unsigned realRow(unsigned HardwareRow) const {
    unsigned Row = 0;
    for (auto [From, To] : RowMap)
      Row += HardwareRow & From ? To : 0;
    return Row;
  }

  Value *piece(Builder &B, unsigned Origin, unsigned Step) const {
    Indices Picked;
    for (Coord E : Hardware.Elements) {
      unsigned K = Step * HardwareKs.size() +
                   (find(HardwareKs, E.Col) - HardwareKs.begin());
      Picked.push_back(
          K < Ks.size() ? Matrix.Where.indexOf({Origin + realRow(E.Row), Ks[K]})
                        : Matrix.Where.size());
    }
    return pick(B, Matrix.Vector, Picked);
  }

private:
  void mapRows() {
    for (auto [Ours, Theirs] : zip(Matrix.Where.LaneBits, Hardware.LaneBits))
      if (Theirs.Row)
        RowMap.emplace_back(Theirs.Row, Ours.Row);
    Layout Rows = Matrix.Where.rowsOnly();
    // No instruction has more than one row bit in its element index.
    if (Layout Theirs = Hardware.rowsOnly();
        Theirs.size() > 1 && Rows.size() > 1) {
      RowMap.emplace_back(Theirs.Elements[1].Row, Rows.Elements[1].Row);
      Rows = Rows.without(Rows.Elements[1]);
    }
    for (Coord E : Rows.Elements)
      Origins.push_back(E.Row);
  }

  Distributed Matrix;
  Layout Hardware;
  SmallVector<unsigned> Ks, HardwareKs;
  /// The real row bit, or zero, for each row bit of the instruction.
  SmallVector<std::pair<unsigned, unsigned>> RowMap;
};

/// A product as one instruction sees it, in one orientation.
struct Covering {
  Covering(const WaveTarget &Target, const Product &P,
           const InstructionForm &Form, bool IsTransposed)
      : Left(side(Target, IsTransposed ? P.B : P.A, Layout::parse(Form.A))),
        Right(side(Target, IsTransposed ? P.A : P.B,
                   Layout::parse(Form.B).transposed())),
        Accumulator(Target.layoutOf(P.C.Kind)) {
    if (IsTransposed)
      Accumulator = Accumulator.transposed();
    Layout Hardware = Layout::parse(Form.D);
    auto Real = [&](Coord C) {
      return Coord{Left.realRow(C.Row), Right.realRow(C.Col)};
    };
    append_range(Sums.LaneBits, map_range(Hardware.LaneBits, Real));
    for (unsigned Row : Left.Origins)
      for (unsigned Col : Right.Origins)
        for (Coord E : Hardware.Elements)
          Sums.Elements.push_back(Coord{Row, Col} + Real(E));
  }

  static Side side(const WaveTarget &Target, const Operand &O,
                   Layout Hardware) {
    Distributed Matrix{Target.layoutOf(O.Kind), O.Vector};
    return {O.Kind.Role == FragmentUse::B ? Matrix.transposed() : Matrix,
            O.Kind.Type, std::move(Hardware)};
  }

  unsigned numTiles() const {
    return Left.Origins.size() * Right.Origins.size();
  }

  Side Left, Right;
  /// How the fragment holds the sums, and how the instructions do.
  Layout Accumulator, Sums;
};

std::optional<UnitPlan> planFor(const WaveTarget &Target, const Product &P,
                                Element Input, Element Sum) {
  std::optional<UnitPlan> Best;
  std::tuple<bool, unsigned, unsigned> BestCost;
  for (const MatrixInstruction &I : matrixInstructions()) {
    if (!Target.has(I) || I.Input != Input || I.Sum != Sum)
      continue;
    for (bool IsTransposed : {false, true}) {
      Covering C(Target, P, I.Form, IsTransposed);
      unsigned Count = C.numTiles() * C.Left.steps();
      // No shuffles; then the least padding; then the widest instruction.
      std::tuple Cost{C.Sums.LaneBits != C.Accumulator.LaneBits,
                      Count * I.Form.Size.M * I.Form.Size.N * I.Form.Size.K,
                      Count};
      if (!Best || Cost < BestCost) {
        Best = UnitPlan{&I, IsTransposed, C.Left.steps()};
        BestCost = Cost;
      }
    }
  }
  return Best;
}

} // namespace

std::optional<UnitPlan> planOnUnit(const WaveTarget &Target, const Product &P) {
  Element Input = isInteger(P.A.Kind.Type) ? Element::S8 : P.A.Kind.Type;
  Element Wide = sumTypeOf(Input);
  if (auto Plan = planFor(Target, P, Input,
                          P.C.Kind.Type == P.Result ? P.Result : Wide))
    return Plan;
  // A wider instruction serves as well.
  return planFor(Target, P, Input == Element::TF32 ? Element::F32 : Input,
                 Wide);
}

Value *multiplyOnUnit(Wave &W, const UnitPlan &Plan, const Product &P,
                      bool Saturate) {
  Builder &B = W.B;
  const MatrixInstruction &I = *Plan.Instruction;
  Covering C(W.Target, P, I.Form, Plan.IsTransposed);
  Value *Start = relayout(
      W, {C.Accumulator, castElements(B, P.C.Vector, P.C.Kind.Type, I.Sum)},
      C.Sums);
  SmallVector<Value *> Tiles;
  for (unsigned T = 0; T != C.numTiles(); ++T)
    Tiles.push_back(part(B, Start, T, C.Sums.size() / C.numTiles()));

  // K is outermost, so that neighbouring instructions are independent.
  for (unsigned Step = 0; Step != Plan.Steps; ++Step) {
    auto Rights = to_vector(map_range(C.Right.Origins, [&](unsigned Origin) {
      return C.Right.piece(B, Origin, Step);
    }));
    Value **Tile = Tiles.begin();
    for (unsigned Origin : C.Left.Origins) {
      Value *Left = C.Left.piece(B, Origin, Step);
      for (Value *Right : Rights) {
        *Tile = issue(
            B, I, {Left, Right, *Tile, C.Left.Type, C.Right.Type, Saturate});
        ++Tile;
      }
    }
  }
  return castElements(B, relayout(W, {C.Sums, join(B, Tiles)}, C.Accumulator),
                      I.Sum, P.Result);
}

} // namespace tessera
