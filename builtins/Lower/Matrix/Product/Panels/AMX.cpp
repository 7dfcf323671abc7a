//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products on panels with Intel's tile registers.
///
/// AMX's tiles are row-major, so it computes the transpose of C: a row of its
/// first operand is a column of B, and its second operand is 16 steps of a
/// panel, as they lie. A block of 32x32 sums takes all eight registers:
///
///                     rows 0-15   rows 16-31
///                       tmm6        tmm7       A
///     columns  0-15  |  tmm0        tmm1      | tmm4   B
///     columns 16-31  |  tmm2        tmm3      | tmm5
///
/// The configuration gives each register its extents, so that ragged edges need
/// no copies. It is slow to change. Each extent is therefore cut into a run of
/// whole blocks and one ragged block, and each combination of runs is
/// configured once.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Lower/Matrix/Product/Panels/Strip.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// The words along each edge of a register, and of a block.
constexpr unsigned TileEdge = 16, BlockEdge = 2 * TileEdge, WordBytes = 4;
constexpr unsigned FirstOfB = 4, FirstOfA = 6;

/// The positions from First to End, in blocks of the same Size.
struct Run {
  Value *First, *End, *Size;
};

class AMXEngine {
public:
  AMXEngine(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
            const VectorUnit &Unit)
      : B(B), P(P), Use(Use), Width(Unit.width(P.resultType())),
        Configuration(createBuffer(B, 64)),
        Buffer(createBuffer(B, BlockEdge * BlockEdge * WordBytes)) {}

  void emit();

private:
  void forEachRun(Value *Total, unsigned Size,
                  function_ref<void(const Run &)> Body);
  void forEachBlock(const Run &Along, function_ref<void(Value *)> Body);
  void forEachHalf(const Run &Along, function_ref<void(unsigned)> Body);
  void forEachSum(function_ref<void(unsigned, unsigned, unsigned)> Body);
  void move(Intrinsic::ID How, unsigned Tile, Value *Address, Value *Stride);
  void configure();
  void accumulate(Value *Row, Value *Column);
  void emitBlock(Value *Row, Value *Column);

  Builder &B;
  /// Its Beta is that of the run of steps at hand.
  PanelProduct P;
  const MatrixInstruction &Use;
  unsigned Width;
  Value *Configuration, *Buffer;
  Run Rows{}, Columns{}, Steps{};
};

void AMXEngine::forEachRun(Value *Total, unsigned Size,
                           function_ref<void(const Run &)> Body) {
  Value *Whole = B.CreateAnd(Total, P.index(-int64_t(Size)));
  emitLoop(B, P.index(0), {}, [&](Value *&First) {
    Value *IsWhole = B.CreateICmpULT(First, Whole);
    Value *End = B.CreateSelect(IsWhole, Whole, Total);
    Body({First, End,
          B.CreateSelect(IsWhole, P.index(Size), B.CreateSub(Total, Whole))});
    First = End;
    return B.CreateICmpNE(End, Total);
  });
}

void AMXEngine::forEachBlock(const Run &Along,
                             function_ref<void(Value *)> Body) {
  emitLoop(B, Along.First, {}, [&](Value *&First) {
    Body(First);
    First = B.CreateNUWAdd(First, Along.Size);
    return B.CreateICmpNE(First, Along.End);
  });
}

/// Calls \p Body for each half that the blocks of a run reach into.
void AMXEngine::forEachHalf(const Run &Along,
                            function_ref<void(unsigned)> Body) {
  Body(0);
  emitIf(B, B.CreateICmpUGT(Along.Size, P.index(TileEdge)), [&] { Body(1); });
}

/// Calls \p Body with each register of sums in use, and its first row and
/// column.
void AMXEngine::forEachSum(
    function_ref<void(unsigned, unsigned, unsigned)> Body) {
  forEachHalf(Columns, [&](unsigned J) {
    forEachHalf(
        Rows, [&](unsigned I) { Body(2 * J + I, I * TileEdge, J * TileEdge); });
  });
}

void AMXEngine::move(Intrinsic::ID How, unsigned Tile, Value *Address,
                     Value *Stride) {
  B.CreateIntrinsic(
      How, {},
      {B.getInt8(Tile), Address, B.CreateSExt(Stride, B.getInt64Ty())});
}

void AMXEngine::configure() {
  constexpr unsigned OffsetOfWidths = 16, OffsetOfHeights = 48;
  auto Set = [&](unsigned Tile, Value *Height, Value *Words) {
    B.CreateStore(
        B.CreateTrunc(Height, B.getInt8Ty()),
        B.CreatePtrAdd(Configuration, P.index(OffsetOfHeights + Tile)));
    B.CreateStore(
        B.CreateTrunc(B.CreateMul(Words, P.index(WordBytes)), B.getInt16Ty()),
        B.CreatePtrAdd(Configuration, P.index(OffsetOfWidths + 2 * Tile)));
  };
  // A half that is not in use must still have a valid extent.
  auto Half = [&](const Run &Along, unsigned Which) {
    Value *Edge = P.index(TileEdge);
    return Which ? B.CreateBinaryIntrinsic(Intrinsic::smax, P.index(1),
                                           B.CreateSub(Along.Size, Edge))
                 : B.CreateBinaryIntrinsic(Intrinsic::umin, Along.Size, Edge);
  };
  for (unsigned J : seq(2)) {
    Set(FirstOfA + J, Steps.Size, Half(Rows, J));
    Set(FirstOfB + J, Half(Columns, J), Steps.Size);
    for (unsigned I : seq(2))
      Set(2 * J + I, Half(Columns, J), Half(Rows, I));
  }
  B.CreateIntrinsic(Intrinsic::x86_ldtilecfg, {}, {Configuration});
}

void AMXEngine::accumulate(Value *Row, Value *Column) {
  Value *OfA = addressInA(B, P, Row);
  Value *OfB = B.CreatePtrAdd(P.B, B.CreateMul(Column, P.ColumnOfB));
  Value *NextOfB = B.CreateMul(P.ColumnOfB, P.index(TileEdge));
  forEachBlock(Steps, [&](Value *Step) {
    Value *InA = B.CreatePtrAdd(OfA, B.CreateMul(Step, P.StepOfA));
    Value *InB = B.CreatePtrAdd(OfB, B.CreateMul(Step, P.index(WordBytes)));
    // Tile registers are not renamed, so each is loaded as late as it can be.
    forEachHalf(Columns, [&](unsigned J) {
      move(Intrinsic::x86_tileloadd64, FirstOfB + J,
           J ? B.CreatePtrAdd(InB, NextOfB) : InB, P.ColumnOfB);
      forEachHalf(Rows, [&](unsigned I) {
        if (!J)
          move(Intrinsic::x86_tileloadd64, FirstOfA + I,
               I ? B.CreatePtrAdd(InA, P.PanelOfA) : InA, P.StepOfA);
        B.CreateIntrinsic(Use.Intrinsic, {},
                          {B.getInt8(2 * J + I), B.getInt8(FirstOfB + J),
                           B.getInt8(FirstOfA + I)});
      });
    });
  });
}

void AMXEngine::emitBlock(Value *Row, Value *Column) {
  auto MoveSums = [&](Intrinsic::ID How, Value *Corner, Value *Stride) {
    forEachSum([&](unsigned Tile, unsigned Down, unsigned Across) {
      Value *Offset = B.CreateAdd(B.CreateMul(Stride, P.index(Across)),
                                  P.index(Down * WordBytes));
      move(How, Tile, B.CreatePtrAdd(Corner, Offset), Stride);
    });
  };
  Shortcuts May(B, P);
  Value *OfC = addressInC(B, P, Row, Column);
  emitSwitch(B, May.StartsFromC, 2, {}, [&](unsigned Loads) {
    if (Loads)
      return MoveSums(Intrinsic::x86_tileloadd64, OfC, P.ColumnOfC);
    for (unsigned Tile : seq(FirstOfB))
      B.CreateIntrinsic(Intrinsic::x86_tilezero, {}, {B.getInt8(Tile)});
  });
  accumulate(Row, Column);

  Value *Stride = P.index(BlockEdge * WordBytes);
  MoveSums(Intrinsic::x86_tilestored64,
           B.CreateSelect(May.StoresSums, OfC, Buffer),
           B.CreateSelect(May.StoresSums, P.ColumnOfC, Stride));
  emitIf(B, B.CreateNot(May.StoresSums), [&] {
    Strip(B, P, Width, /*IsScalable=*/false)
        .finishBuffer(Buffer, Stride, OfC, Rows.Size, Columns.Size);
  });
}

void AMXEngine::emit() {
  // The first byte names the palette. What no register uses must be zero.
  B.CreateMemSet(Configuration, B.getInt8(0), 64, Align(64));
  B.CreateStore(B.getInt8(1), Configuration);

  Value *Beta = P.Beta;
  Value *One = Beta->getType()->isIntegerTy()
                   ? B.getInt32(1)
                   : ConstantFP::get(Beta->getType(), 1);
  forEachRun(P.Steps, TileEdge, [&](const Run &OfSteps) {
    Steps = OfSteps;
    P.Beta = B.CreateSelect(B.CreateIsNull(Steps.First), Beta, One);
    forEachRun(P.N, BlockEdge, [&](const Run &OfColumns) {
      Columns = OfColumns;
      forEachRun(P.M, BlockEdge, [&](const Run &OfRows) {
        Rows = OfRows;
        configure();
        forEachBlock(Columns, [&](Value *Column) {
          forEachBlock(Rows, [&](Value *Row) { emitBlock(Row, Column); });
        });
      });
    });
  });
  // Otherwise each switch of context would save 8 KB of tiles.
  B.CreateIntrinsic(Intrinsic::x86_tilerelease, ArrayRef<Type *>(), {});
}

} // namespace

void emitOnAMX(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
               const VectorUnit &Unit) {
  AMXEngine(B, P, Use, Unit).emit();
}

} // namespace tessera::matrix
