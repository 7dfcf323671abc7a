//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products on panels with the outer products of Arm's SME.
///
/// A block is two strips of rows by as many columns, in four tiles of ZA, whose
/// horizontal slices are columns of C. Each step multiplies two vectors of A by
/// two that run across the columns of B. For each sliver of columns:
///
///  1. Unless B's words lie that way already, turn them: load each column as a
///     horizontal slice, and store the vertical ones to a buffer.
///  2. Go down the rows with blocks. Masks cover the ragged edges.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Lower/Matrix/Product/Panels/Strip.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned SegmentBits = 128;
/// The bytes of one step in the buffer.
constexpr unsigned TurnedStep = 2 * PanelOp::PanelBytes;

/// The instructions that move a slice of a tile, for one size of word.
struct SliceMoves {
  Intrinsic::ID Load, Store, StoreVertical;
};
constexpr SliceMoves OfWords{Intrinsic::aarch64_sme_ld1w_horiz,
                             Intrinsic::aarch64_sme_st1w_horiz,
                             Intrinsic::aarch64_sme_st1w_vert};
constexpr SliceMoves OfDoubleWords{Intrinsic::aarch64_sme_ld1d_horiz,
                                   Intrinsic::aarch64_sme_st1d_horiz,
                                   Intrinsic::aarch64_sme_st1d_vert};

class SMEEngine {
public:
  SMEEngine(Builder &B, const PanelProduct &P, const MatrixInstruction &Use)
      : B(B), P(P), Use(Use),
        Moves(P.Op.wordBytes() == 4 ? OfWords : OfDoubleWords),
        Words(B, P, SegmentBits / 8 / P.Op.wordBytes(), /*IsScalable=*/true) {}

  void emit();

private:
  /// The rows or the columns of a block, as two strips. The second may be
  /// empty.
  struct Edge {
    Value *First[2], *Count[2], *Mask[2];
  };
  /// Where the two strips of B's first step lie, and the bytes to the next
  /// step.
  struct Sliver {
    Value *Strips[2], *Step;
  };

  Edge edge(Value *First, Value *Count) const;
  void move(Intrinsic::ID How, unsigned Tile, Value *Slice, Value *Address,
            Value *Mask) const;
  void forEachHalf(const Edge &Along, function_ref<void(unsigned)> Body) const;
  void takeZA() const;
  void turn(const Edge &Columns, Value *To) const;
  void gather(Value *From, Value *Count, Value *To) const;
  Sliver prepare(const Edge &Columns, Value *Count, Value *Buffer) const;
  void accumulate(const Edge &Rows, const Edge &Columns, Sliver OfB) const;
  void emitBlock(const Edge &Rows, const Edge &Columns, Sliver OfB) const;

  Builder &B;
  const PanelProduct &P;
  const MatrixInstruction &Use;
  const SliceMoves &Moves;
  Strip Words;
};

SMEEngine::Edge SMEEngine::edge(Value *First, Value *Count) const {
  Value *Low = B.CreateBinaryIntrinsic(Intrinsic::umin, Count, Words.length());
  Value *High = B.CreateSub(Count, Low);
  return {{First, B.CreateNUWAdd(First, Words.length())},
          {Low, High},
          {Words.first(Low), Words.first(High)}};
}

void SMEEngine::move(Intrinsic::ID How, unsigned Tile, Value *Slice,
                     Value *Address, Value *Mask) const {
  B.CreateIntrinsic(
      How, {},
      {Mask, Address, B.getInt32(Tile), B.CreateTrunc(Slice, B.getInt32Ty())});
}

void SMEEngine::forEachHalf(const Edge &Along,
                            function_ref<void(unsigned)> Body) const {
  Body(0);
  emitIf(B, B.CreateIsNotNull(Along.Count[1]), [&] { Body(1); });
}

/// A caller may have left its own ZA dormant, with the address of a block in
/// TPIDR2_EL0 that says where to save it. The ABI asks whoever needs ZA to save
/// it there and clear that register. LLVM would call __arm_tpidr2_save for
/// this, which Debian 12's libgcc lacks.
void SMEEngine::takeZA() const {
  constexpr unsigned OffsetOfSlices = 8;
  Value *Dormant = B.CreateIntrinsic(Intrinsic::aarch64_sme_get_tpidr2,
                                     ArrayRef<Type *>(), {});
  emitUnlikely(B, B.CreateIsNotNull(Dormant), [&] {
    Value *Block = B.CreateIntToPtr(Dormant, B.getPtrTy());
    Value *To = B.CreateLoad(B.getPtrTy(), Block);
    Value *Slices = B.CreateLoad(
        B.getInt16Ty(), B.CreatePtrAdd(Block, P.index(OffsetOfSlices)));
    emitIf(
        B, B.CreateAnd(B.CreateIsNotNull(To), B.CreateIsNotNull(Slices)), [&] {
          Type *Slice = ScalableVectorType::get(B.getInt8Ty(), SegmentBits / 8);
          forEachIndex(B, B.CreateZExt(Slices, B.getInt32Ty()), [&](Value *I) {
            B.CreateIntrinsic(Intrinsic::aarch64_sme_str, {},
                              {I, B.CreateGEP(Slice, To, I), B.getInt32(0)});
          });
        });
    B.CreateIntrinsic(Intrinsic::aarch64_sme_set_tpidr2, {}, {B.getInt64(0)});
  });
  B.CreateIntrinsic(Intrinsic::aarch64_sme_za_enable, ArrayRef<Type *>(), {});
}

/// Copies a sliver whose columns have no gaps.
void SMEEngine::turn(const Edge &Columns, Value *To) const {
  forEachPart(B, P.Steps, Words.length(), [&](Value *First, Value *Steps) {
    Value *Mask = Words.first(Steps);
    forEachHalf(Columns, [&](unsigned J) {
      forEachIndex(B, Columns.Count[J], [&](Value *Slice) {
        Value *Column = B.CreateAdd(Columns.First[J], Slice);
        Value *From = B.CreatePtrAdd(P.B, B.CreateMul(Column, P.ColumnOfB));
        move(Moves.Load, J, Slice, Words.word(From, First), Mask);
      });
    });
    forEachIndex(B, Steps, [&](Value *Slice) {
      Value *Step = B.CreatePtrAdd(
          To, B.CreateMul(B.CreateAdd(First, Slice), P.index(TurnedStep)));
      for (unsigned J : seq(2))
        move(Moves.StoreVertical, J, Slice, Words.word(Step, Words.length(J)),
             Columns.Mask[J]);
    });
  });
}

/// Copies \p Count columns with any strides, word by word.
void SMEEngine::gather(Value *From, Value *Count, Value *To) const {
  Type *Word = B.getIntNTy(8 * P.Op.wordBytes());
  forEachIndex(B, P.Steps, [&](Value *Step) {
    Value *Source = B.CreatePtrAdd(From, B.CreateMul(Step, P.StepOfB));
    Value *Target = B.CreatePtrAdd(To, B.CreateMul(Step, P.index(TurnedStep)));
    forEachIndex(B, Count, [&](Value *Column) {
      Value *Address = B.CreatePtrAdd(Source, B.CreateMul(Column, P.ColumnOfB));
      B.CreateStore(B.CreateAlignedLoad(Word, Address, Align()),
                    Words.word(Target, Column));
    });
  });
}

SMEEngine::Sliver SMEEngine::prepare(const Edge &Columns, Value *Count,
                                     Value *Buffer) const {
  Value *Word = P.index(P.Op.wordBytes());
  Value *Source =
      B.CreatePtrAdd(P.B, B.CreateMul(Columns.First[0], P.ColumnOfB));
  Value *Copies = B.CreateICmpNE(P.ColumnOfB, Word);
  emitIf(B, Copies, [&] {
    if (P.Op.depth() > 1)
      return turn(Columns, Buffer);
    emitSwitch(B, B.CreateICmpEQ(P.StepOfB, Word), 2, {}, [&](unsigned Turns) {
      Turns ? turn(Columns, Buffer) : gather(Source, Count, Buffer);
    });
  });
  Value *First = B.CreateSelect(Copies, Buffer, Source);
  return {{First, Words.word(First, Words.length())},
          B.CreateSelect(Copies, P.index(TurnedStep), P.StepOfB)};
}

/// An empty strip is multiplied like any other. To leave it out would gain
/// nothing, since the other products would then wait for their own sums.
void SMEEngine::accumulate(const Edge &Rows, const Edge &Columns,
                           Sliver OfB) const {
  unsigned Terms = SegmentBits / bitsOf(P.Op.A);
  Type *Operand =
      ScalableVectorType::get(typeOf(P.Op.A, B.getContext()), Terms);
  Value *All =
      Constant::getAllOnesValue(Operand->getWithNewType(B.getInt1Ty()));
  auto Load = [&](Value *First, Value *Offset, Value *Mask) {
    return B.CreateBitCast(
        Words.load(P.resultType(), B.CreatePtrAdd(First, Offset), Mask),
        Operand);
  };
  Value *OfA[] = {addressInA(B, P, Rows.First[0]),
                  addressInA(B, P, Rows.First[1])};
  forEachIndex(B, P.Steps, [&](Value *Step) {
    Value *InA = B.CreateMul(Step, P.StepOfA),
          *InB = B.CreateMul(Step, OfB.Step);
    Value *X[2], *Y[2];
    for (unsigned I : seq(2)) {
      X[I] = Load(OfA[I], InA, Rows.Mask[I]);
      Y[I] = Load(OfB.Strips[I], InB, Columns.Mask[I]);
    }
    for (unsigned Tile : seq(4))
      B.CreateIntrinsic(Use.Intrinsic, {Operand},
                        {B.getInt32(Tile), All, All, Y[Tile / 2], X[Tile % 2]});
  });
}

void SMEEngine::emitBlock(const Edge &Rows, const Edge &Columns,
                          Sliver OfB) const {
  auto ForEachSlice =
      [&](function_ref<void(unsigned, Value *, Value *, Value *)> Body) {
        forEachHalf(Columns, [&](unsigned J) {
          forEachIndex(B, Columns.Count[J], [&](Value *Slice) {
            Value *Column = B.CreateAdd(Columns.First[J], Slice);
            for (unsigned I : seq(2))
              Body(2 * J + I, Slice, addressInC(B, P, Rows.First[I], Column),
                   Rows.Mask[I]);
          });
        });
      };
  constexpr unsigned AllTiles = 0xff;
  Shortcuts May(B, P);
  B.CreateIntrinsic(Intrinsic::aarch64_sme_zero, {}, {B.getInt32(AllTiles)});
  emitIf(B, May.StartsFromC, [&] {
    ForEachSlice([&](auto... Where) { move(Moves.Load, Where...); });
  });
  accumulate(Rows, Columns, OfB);
  emitSwitch(B, May.StoresSums, 2, {}, [&](unsigned Stores) {
    ForEachSlice([&](unsigned Tile, Value *Slice, Value *To, Value *Mask) {
      if (Stores)
        return move(Moves.Store, Tile, Slice, To, Mask);
      Type *T = Words.of(P.resultType());
      Value *Sums =
          B.CreateIntrinsic(Intrinsic::aarch64_sme_read_horiz, {T},
                            {Constant::getNullValue(T), Mask, B.getInt32(Tile),
                             B.CreateTrunc(Slice, B.getInt32Ty())});
      Words.finish({Sums}, To, Mask);
    });
  });
}

void SMEEngine::emit() {
  AllocaInst *Buffer =
      B.CreateAlloca(ArrayType::get(B.getInt8Ty(), TurnedStep), P.Steps);
  Buffer->setAlignment(Align(PanelOp::PanelBytes));
  takeZA();
  forEachPart(B, P.N, Words.length(2), [&](Value *Column, Value *Width) {
    Edge Columns = edge(Column, Width);
    Sliver OfB = prepare(Columns, Width, Buffer);
    forEachPart(B, P.M, Words.length(2), [&](Value *Row, Value *Height) {
      emitBlock(edge(Row, Height), Columns, OfB);
    });
  });
  B.CreateIntrinsic(Intrinsic::aarch64_sme_za_disable, ArrayRef<Type *>(), {});
}

} // namespace

void emitOnSME(Builder &B, const PanelProduct &P,
               const MatrixInstruction &Use) {
  Function &F = *B.GetInsertBlock()->getParent();
  if (!isStreaming(F)) {
    F.addFnAttr("aarch64_pstate_sm_body");
    defineVectorGranules(F);
  }
  // -msve-vector-bits says nothing of the length in streaming mode.
  F.removeFnAttr(Attribute::VScaleRange);
  F.addFnAttr(Attribute::getWithVScaleRangeArgs(F.getContext(), 1, 16));
  SMEEngine(B, P, Use).emit();
}

} // namespace tessera::matrix
