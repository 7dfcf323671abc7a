//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Multiplies with no matrix unit. Tile by tile, each lane fetches the rows of
/// A and the columns of B that its sums need. What is left is a small product
/// within the lane, for which the matrix lowering picks FMA or dot
/// instructions.
///
//===----------------------------------------------------------------------===//

#include "IR/Matrix.h"
#include "Lower/Wmma/Multiply.h"
#include "Lower/Wmma/Rearrange.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

Value *multiplyInLane(Builder &B, Shape Size, const Product &P) {
  auto Stored = [](Element E) { return E == Element::TF32 ? Element::F32 : E; };
  Element Sum = sumTypeOf(P.A.Kind.Type);
  MultiplyAdd Op{Size, Stored(P.A.Kind.Type), Stored(P.B.Kind.Type), Sum};
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Op.name(), Op.type(B.getContext()));
  CallInst *Call =
      B.CreateCall(Callee, {P.A.Vector, P.B.Vector,
                            castElements(B, P.C.Vector, P.C.Kind.Type, Sum)});
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return castElements(B, Call, Sum, P.Result);
}

namespace {

/// More tile products than this become a loop, over fragments in memory.
constexpr unsigned MaxUnrolledTiles = 4;

Layout firstTile(const WaveTarget &Target, const Fragment &F) {
  unsigned Beyond = ~(Target.unit().TileEdge - 1);
  return Target.layoutOf(F).without({Beyond, Beyond});
}

/// The rows of \p Down crossed with the columns of \p Across, column-major.
Layout cross(const Layout &Down, const Layout &Across) {
  Layout Result;
  for (Coord Column : Across.Elements)
    for (Coord Row : Down.Elements)
      Result.Elements.push_back(Row + Column);
  for (auto [Row, Column] : zip(Down.LaneBits, Across.LaneBits))
    Result.LaneBits.push_back(Row + Column);
  return Result;
}

class TileMultiplier {
public:
  TileMultiplier(Wave &W, const Product &P)
      : A(firstTile(W.Target, P.A.Kind)), B(firstTile(W.Target, P.B.Kind)),
        C(firstTile(W.Target, P.C.Kind)), Caller(W), P(P) {}

  const Layout A, B, C;

  Value *multiply(Value *TileA, Value *TileB, Value *TileC) const {
    return Caller.emitOrCall(
        "multiply_" + P.A.Kind.name() + "_" + P.B.Kind.name(), TileC->getType(),
        {TileA, TileB, TileC}, [&](Wave &W, ArrayRef<Value *> Tiles) {
          return expand(W, Tiles[0], Tiles[1], Tiles[2]);
        });
  }

private:
  Value *expand(Wave &W, Value *TileA, Value *TileB, Value *TileC) const {
    Layout Rows = C.rowsOnly(),
           Columns = C.transposed().rowsOnly().transposed();
    Layout Depth{{}, SmallVector<Coord, 6>(C.LaneBits.size())};
    for (unsigned K = 0; K != A.extent().Col; ++K)
      Depth.Elements.push_back({K, 0});
    Layout Sums = cross(Rows, Columns);

    Product Own = P;
    Own.A.Vector = relayout(W, {A, TileA}, cross(Rows, Depth.transposed()));
    Own.B.Vector = relayout(W, {B, TileB}, cross(Depth, Columns));
    Own.C.Vector = relayout(W, {C, TileC}, Sums);
    return relayout(
        W,
        {Sums,
         multiplyInLane(W.B, {Rows.size(), Columns.size(), Depth.size()}, Own)},
        C);
  }

  Wave &Caller;
  const Product &P;
};

Value *multiplyUnrolled(Builder &B, const TileMultiplier &T, const Product &P,
                        Shape Grid) {
  SmallVector<Value *> Tiles;
  for (unsigned M = 0; M != Grid.M; ++M) {
    for (unsigned N = 0; N != Grid.N; ++N) {
      Value *Sum = part(B, P.C.Vector, Tiles.size(), T.C.size());
      for (unsigned K = 0; K != Grid.K; ++K) {
        Value *Left = part(B, P.A.Vector, M * Grid.K + K, T.A.size());
        Sum = T.multiply(Left, part(B, P.B.Vector, N * Grid.K + K, T.B.size()),
                         Sum);
      }
      Tiles.push_back(Sum);
    }
  }
  return join(B, Tiles);
}

/// A fragment in stack memory, to be indexed by tile.
class Spilled {
public:
  Spilled(Builder &B, Value *Vector, unsigned TileLength)
      : B(B), Tile(FixedVectorType::get(Vector->getType()->getScalarType(),
                                        TileLength)),
        Count(lengthOf(Vector) / TileLength),
        Memory(temporary(B, Vector->getType())) {
    for (unsigned I = 0; I != Count; ++I)
      store(B.getInt32(I), part(B, Vector, I, TileLength));
  }

  Value *load(Value *Index) {
    return B.CreateAlignedLoad(Tile, B.CreateInBoundsGEP(Tile, Memory, Index),
                               alignment());
  }
  void store(Value *Index, Value *V) {
    B.CreateAlignedStore(V, B.CreateInBoundsGEP(Tile, Memory, Index),
                         alignment());
  }
  Value *reload() {
    return join(B, to_vector(map_range(seq(Count), [&](unsigned I) {
                  return load(B.getInt32(I));
                })));
  }

private:
  Align alignment() const {
    return commonAlignment(TemporaryAlignment,
                           Tile->getPrimitiveSizeInBits() / 8);
  }

  Builder &B;
  Type *Tile;
  unsigned Count;
  Value *Memory;
};

Value *multiplyInLoop(Builder &B, const TileMultiplier &T, const Product &P,
                      Shape Grid) {
  Spilled Left(B, P.A.Vector, T.A.size()), Right(B, P.B.Vector, T.B.size()),
      Sums(B, P.C.Vector, T.C.size());
  Value *Across = B.getInt32(Grid.N), *Deep = B.getInt32(Grid.K);
  emitRolledLoop(B, Grid.M * Grid.N * Grid.K, [&](Value *Index) {
    Value *Tile = B.CreateUDiv(Index, Deep), *K = B.CreateURem(Index, Deep);
    auto AtDepth = [&](Value *Outer) {
      return B.CreateAdd(B.CreateMul(Outer, Deep), K);
    };
    Value *TileA = Left.load(AtDepth(B.CreateUDiv(Tile, Across)));
    Value *TileB = Right.load(AtDepth(B.CreateURem(Tile, Across)));
    Sums.store(Tile, T.multiply(TileA, TileB, Sums.load(Tile)));
  });
  return Sums.reload();
}

} // namespace

Value *multiplyByLane(Wave &W, const Product &Given) {
  // Round a 16-bit sum once, and not after every tile.
  Product P = Given;
  P.Result = P.C.Kind.Type = sumTypeOf(P.A.Kind.Type);
  P.C.Vector = castElements(W.B, P.C.Vector, Given.C.Kind.Type, P.Result);

  auto Tiles = [&](unsigned Dimension) -> unsigned {
    return divideCeil(Dimension, W.Target.unit().TileEdge);
  };
  Shape Size = P.C.Kind.Size, Grid{Tiles(Size.M), Tiles(Size.N), Tiles(Size.K)};
  auto *Multiply = Grid.M * Grid.N * Grid.K <= MaxUnrolledTiles
                       ? multiplyUnrolled
                       : multiplyInLoop;
  return castElements(W.B, Multiply(W.B, TileMultiplier(W, P), P, Grid),
                      P.Result, Given.Result);
}

} // namespace tessera
