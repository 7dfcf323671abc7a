//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each wave multiplies its rows of A by its columns of B, in slices along K,
/// as wmma would multiply fragments.
///
/// A product does not change if K is renumbered in both operands. So K is
/// numbered for the widest loads; or, where A is an accumulator, as that has
/// it. A NarrowPlan has its own order, since its scales depend on that.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Multiply.h"
#include "Lower/Block/Tiles.h"
#include "Lower/Wmma/Narrow.h"
#include "Lower/Wmma/Rearrange.h"
#include <numeric>

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned Edge = Arrangement::Edge;

/// The bits of K that \p Places use.
unsigned depthBits(ArrayRef<Coord> Places) {
  unsigned Bits = 0;
  for (Coord C : Places)
    Bits |= C.Col;
  return Bits;
}

/// Deep enough for the longest instruction, for a load of 16 bytes, and for a
/// register of scales.
unsigned sliceDepth(const WaveTarget &Target, const BlockOp &Op) {
  Element Type = bitsOf(Op.leftType()) < bitsOf(Op.Tiles.back().Type)
                     ? Op.leftType()
                     : Op.Tiles.back().Type;
  unsigned Tile = Target.unit().TileEdge;
  Layout A = Target.layoutOf({FragmentUse::A, {Tile, Tile, Tile}, Type});
  unsigned Lanes = 1U << popcount(depthBits(A.LaneBits));
  unsigned Depth = std::max(Edge, Op.block());
  if (!Target.has(Capability::Shuffle))
    Depth = std::max(Depth, Lanes * 128 / bitsOf(Type));
  else if (isFormat(Type))
    Depth = std::max(Depth, Lanes * 32 / bitsOf(Type));
  for (const MatrixInstruction &I : Target.unit().Instructions)
    if (bitsOf(I.A) == bitsOf(Type) && Target.has(I))
      Depth = std::max({Depth, I.Form.Size.K, I.Scales ? 4 * Op.block() : 0});
  return std::gcd(Depth, Op.depth());
}

/// The bits of a slice's K, in the order in which they become the real ones.
/// ldmatrix gives a lane 4 bytes, and the next to its neighbour. Elsewhere a
/// lane takes 16.
SmallVector<unsigned> orderOfBits(const WaveTarget &Target, const Layout &A,
                                  Element Type) {
  unsigned InLanes = depthBits(A.LaneBits), InElements = depthBits(A.Elements);
  SmallVector<unsigned> Order;
  auto Take = [&](unsigned &Bits, unsigned Most) {
    for (; Bits && Most; --Most, Bits &= Bits - 1)
      Order.push_back(Bits & -Bits);
  };
  unsigned Run = Target.has(Capability::Shuffle) ? 32 : 128;
  Take(InElements, Log2_32(Run / bitsOf(Type)));
  Take(InLanes, ~0U);
  Take(InElements, ~0U);
  return Order;
}

class WaveProduct {
public:
  WaveProduct(Team &T, const BlockOp &Op, CallInst &Call)
      : T(T), Op(Op), Call(Call), Places(T.Target.arrange(Op.Shares[0])),
        Unit(*Call.getFunction(), T.Target.waves(Places)),
        Slice{Places.Own.Row, Places.Own.Col, sliceDepth(Unit.Target, Op)},
        A{FragmentUse::A, Slice, Op.leftType()},
        B{FragmentUse::B, Slice, Op.Tiles.back().Type},
        OfA(Unit.Target.layoutOf(A)),
        OfB(Unit.Target.layoutOf(B).transposed()) {
    if (!isNarrowProduct(A.Type, B.Type)) {
      Order = orderOfBits(Unit.Target, OfA, A.Type);
      return;
    }
    Narrow.emplace(Unit.Target, A, B, Op.block());
    OfA = Narrow->Left.Factor;
    OfB = Narrow->Right.Factor;
  }

  Value *build(StringSet<> &Warned) {
    Fragment C{FragmentUse::Accumulator, Slice, Op.Shares[0].Type};
    Value *Sum = Call.getArgOperand(0);
    auto Multiply = [&](const Product &P) {
      return multiply(Unit, P, Call, Warned);
    };
    for (unsigned K = 0; K != Op.depth(); K += Slice.K) {
      Value *Left = Op.What == BlockOp::MultiplyHeld ? takeA(K) : loadA(K);
      Value *Right = loadB(K);
      Product P{{A, Left}, {B, Right}, {C, Sum}, C.Type};
      auto [LeftScales, RightScales] = scalesAt(K);
      Unit.B.SetInsertPoint(&Call);
      Sum = Narrow ? Narrow->build(Unit, P, LeftScales, RightScales, Multiply)
                   : Multiply(P);
      // A product with no matrix unit may have split the block.
      T.B.SetInsertPoint(&Call);
    }
    return Sum;
  }

private:
  unsigned realDepth(unsigned K) const {
    if (Op.What == BlockOp::MultiplyHeld)
      return T.Target.arrange(Op.Shares[1]).realColumn(K);
    if (Narrow)
      return K;
    unsigned Real = K / Slice.K * Slice.K;
    for (auto [Place, Bit] : enumerate(Order))
      Real |= K & Bit ? 1U << Place : 0;
    return Real;
  }

  /// \p L is "outer x K", and starts \p K deep. \p IsAlongRows says that K runs
  /// along the rows of the tile.
  Value *load(const TileType &Tile, Value *Pointer, bool IsAlongRows, Layout L,
              Offset Outer, unsigned K) {
    for (Coord &E : L.Elements)
      E.Col += K;
    L = L.renumbered([&](Coord C) { return Coord{C.Row, realDepth(C.Col)}; });
    return IsAlongRows
               ? TileAccess(T, Tile, Pointer, Outer, T.noOffset()).load(L)
               : TileAccess(T, Tile, Pointer, T.noOffset(), Outer)
                     .load(L.transposed());
  }

  /// \p L is "outer x anything", in the wave's own numbers for A or for B.
  Layout withRealOuter(const Layout &L, bool IsRight) const {
    return L.renumbered([&](Coord C) {
      return Coord{IsRight ? Places.realColumn(C.Row) : Places.realRow(C.Row),
                   C.Col};
    });
  }

  Value *loadA(unsigned K) {
    return load(Op.Tiles[0], Call.getArgOperand(1), !Op.Tiles[0].IsTransposed,
                withRealOuter(OfA, /*IsRight=*/false), T.firstRow(Places), K);
  }

  Value *loadB(unsigned K) {
    const TileType &Tile = Op.Tiles.back();
    return load(Tile, Call.getArgOperand(2), Tile.IsTransposed,
                withRealOuter(OfB, /*IsRight=*/true), T.firstColumn(Places), K);
  }

  std::pair<Value *, Value *> scalesAt(unsigned K) {
    if (!Narrow || !Op.block())
      return {};
    Layout Left = withRealOuter(Narrow->Left.Scales, /*IsRight=*/false),
           Right = withRealOuter(Narrow->Right.Scales, /*IsRight=*/true);
    for (Coord &E : concat<Coord>(Left.Elements, Right.Elements))
      E.Col += K / Op.block();
    const ShareType &S = Op.Shares[0];
    return {
        loadScales(T, Call.getArgOperand(3), S.Rows, T.firstRow(Places), Left),
        loadScales(T, Call.getArgOperand(4), S.Columns, T.firstColumn(Places),
                   Right)};
  }

  Value *takeA(unsigned K) {
    Distributed All{T.Target.nominalLayoutOf(Op.Shares[1]),
                    Call.getArgOperand(1)};
    return relayout(T.W, partOf(T.B, All, {0, K}, {Slice.M, Slice.K}), OfA);
  }

  Team &T;
  const BlockOp &Op;
  CallInst &Call;
  Arrangement Places;
  /// The same wave, with the matrix unit that holds the sums.
  Wave Unit;
  Shape Slice;
  Fragment A, B;
  /// How a slice is loaded, as "outer x K".
  Layout OfA, OfB;
  SmallVector<unsigned> Order;
  std::optional<NarrowPlan> Narrow;
};

} // namespace

Value *multiplyInWaves(Team &T, const BlockOp &Op, CallInst &Call,
                       StringSet<> &Warned) {
  return WaveProduct(T, Op, Call).build(Warned);
}

} // namespace tessera
