//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The places, loads, stores and reductions of a team's accumulators.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Tiles.h"
#include "Lower/Wmma/Rearrange.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned Edge = Arrangement::Edge;

Value *transfer(Team &T, const BlockOp &Op, CallInst &Call) {
  Builder &B = T.B;
  const ShareType &S = Op.Shares[0];
  Arrangement Places = T.Target.arrange(S);
  Layout L = T.Target.layoutOf(S);
  unsigned First = Op.What != BlockOp::Load;
  Access A(S.Type, L.extent(), Call.getArgOperand(First),
           Call.getArgOperand(First + 1));
  A.Stored = First ? Call.getArgOperand(0) : nullptr;
  Value *Row = T.firstRow(Places).Dynamic,
        *Column = T.firstColumn(Places).Dynamic;
  auto Left = [&](unsigned Operand, Value *Passed) {
    return B.CreateBinaryIntrinsic(Intrinsic::ssub_sat,
                                   Call.getArgOperand(First + Operand), Passed);
  };
  A.Rows = Left(2, Row);
  A.Columns = Left(3, Column);
  A.Pointer = A.advance(B, A.Pointer, Row, Column);
  A.Adds = Op.What == BlockOp::Add;
  return emitBranch(
      B, A.Adds ? isFirstHolder(T.W, L) : B.getTrue(),
      [&] { return transferBounded(T.W, A, L); }, [] { return nullptr; });
}

/// Each wave has two buffers of its own, so it needs no barrier: it fills one
/// while TMA reads the other.
void storeBoxes(Team &T, const ShareType &S, CallInst &Call) {
  constexpr unsigned Buffers = 2, BufferBytes = Edge * 128;
  Builder &B = T.B;
  Arrangement Places = T.Target.arrange(S);
  unsigned Line = TileType{S.Rows, S.Columns, S.Type}.lineBytes();
  TileType Box{Edge, Line * 8 / bitsOf(S.Type), S.Type};
  Distributed All{T.Target.layoutOf(S), Call.getArgOperand(0)};
  Value *Own = B.CreateInBoundsPtrAdd(
      Call.getArgOperand(2),
      B.CreateNUWMul(T.waveNumber(), B.getInt32(Buffers * BufferBytes)));
  Value *Top = B.CreateAdd(Call.getArgOperand(3), T.firstRow(Places).Dynamic);
  Value *Left =
      B.CreateAdd(Call.getArgOperand(4), T.firstColumn(Places).Dynamic);

  unsigned Count = 0;
  for (unsigned Row = 0; Row != Places.Own.Row; Row += Edge) {
    for (unsigned Column = 0; Column != Places.Own.Col; Column += Box.Columns) {
      // An earlier store may have ended on either buffer.
      if (Count != 1) {
        T.assemble("cp.async.bulk.wait_group.read " +
                   Twine(Count ? Buffers - 1 : 0) + ";");
        T.W.synchronize();
      }
      Coord Corner{Places.realRow(Row), Column};
      Distributed Part = partOf(B, All, Corner, {Box.Rows, Box.Columns});
      Value *Buffer = B.CreateInBoundsPtrAdd(
          Own, B.getInt32(Count++ % Buffers * BufferBytes));
      TileAccess Into(T, Box, Buffer, T.noOffset(), T.noOffset());
      Into.Stored = Part.Vector;
      transferRuns(T.W, Into, Part.Where, WidestAccess);
      T.assemble("fence.proxy.async.shared::cta;");
      T.W.synchronize();
      T.assemble("{ .reg .pred p; elect.sync _|p, -1; "
                 "@p cp.async.bulk.tensor.3d.global.shared::cta.bulk_group "
                 "[$0, {$2, $3, $4}], [$1]; cp.async.bulk.commit_group; }",
                 "l,r,r,r,r",
                 {Call.getArgOperand(1), T.sharedAddress(Buffer),
                  B.CreateAdd(Left, B.getInt32(Corner.Col)),
                  B.CreateAdd(Top, B.getInt32(Corner.Row)),
                  Call.getArgOperand(5)});
    }
  }
}

} // namespace

Value *lowerOnShare(Team &T, const BlockOp &Op, CallInst &Call) {
  const ShareType &S = Op.Shares[0];
  Value *First = Call.getArgOperand(0);
  switch (Op.What) {
  case BlockOp::Row:
    return T.B.CreateNUWAdd(T.firstRow(T.Target.arrange(S)).Dynamic,
                            rowOf(T.W, T.Target.layoutOf(S), First));
  case BlockOp::Column:
    return T.B.CreateNUWAdd(
        T.firstColumn(T.Target.arrange(S)).Dynamic,
        rowOf(T.W, T.Target.layoutOf(S).transposed(), First));
  case BlockOp::Load:
  case BlockOp::Store:
  case BlockOp::Add:
    return transfer(T, Op, Call);
  case BlockOp::StoreBoxes:
    storeBoxes(T, S, Call);
    return nullptr;
  default:
    const ShareType &From = Op.Shares.back();
    return reduce(T.W, {T.Target.nominalLayoutOf(From), First}, From.Type,
                  T.Target.nominalLayoutOf(S), S.Type,
                  static_cast<Reduction>(Op.Constant),
                  Op.What == BlockOp::ReduceColumns);
  }
}

} // namespace tessera
