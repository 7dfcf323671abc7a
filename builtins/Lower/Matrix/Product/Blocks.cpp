//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For each block of the result:
///  1. Clear a buffer of sums.
///  2. Go along k, and add the product of one block of A and one of B to it.
///  3. Evaluate the rest of the expression on those sums, and write it.
///
/// All blocks of the result have one size, so that one kernel serves them. The
/// last of a row or column reaches back into its neighbour, and step 3 skips
/// what they share.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Blocks.h"
#include "Lower/Matrix/Emit/Loops.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned MaxColumns = 64, RowMultiple = 16, DepthMultiple = 4,
                   MaxDepths = 4;

/// \p Depths is how many times BlockBytes a block of a factor may have.
Shape chooseBlock(Shape Whole, unsigned ElementBytes, unsigned Depths) {
  unsigned Elements = bit_floor(BlockBytes / ElementBytes);
  Shape Block = Whole;
  Block.M = equalShare(Whole.M, Elements / MaxColumns, RowMultiple);
  Block.N = equalShare(Whole.N, MaxColumns);
  // Terms cannot be shared, so a few are left over for a kernel of their own.
  unsigned Depth =
      Depths * Elements / std::max({Block.M, Block.N, RowMultiple});
  if (Whole.K > Depth)
    Block.K = alignDown(Whole.K / divideCeil(Whole.K, Depth), DepthMultiple);
  return Block;
}

/// Each step from block to block along k loads and stores the sums. A kernel
/// seldom copies all of both factors, and so has room for a deeper block.
Shape chooseBlock(Reader &Tree, const Product &P, unsigned ElementBytes) {
  ProductBlock Where{{P.extentOfA(), {}}, {P.extentOfB(), {}}, {}, false};
  Product Piece = P;
  Piece.C = nullptr;
  for (unsigned Depths = MaxDepths;; Depths /= 2) {
    Piece.Size = chooseBlock(P.Size, ElementBytes, Depths);
    if (Depths == 1 || Kernel(Tree, Piece, nullptr, /*KeepsSums=*/false, &Where)
                           .fitsStack(MaxStackFrame - BlockBytes))
      return Piece.Size;
  }
}

/// The rows or columns of one block.
struct Stretch {
  Counter Start;
  /// Whether the block before has the first Shared of them too; null if never.
  Value *ReachesBack = nullptr;
  unsigned Shared = 0;
};

void forEachStretch(Builder &B, unsigned Total, unsigned Size,
                    function_ref<void(const Stretch &)> Body) {
  emitLoop(B, divideCeil(Total, Size), Size, {}, [&](Counter I) {
    if (Total % Size == 0)
      return Body({I});
    Value *Last = ConstantInt::get(I.Value->getType(), Total - Size);
    Value *ReachesBack = B.CreateICmpUGT(I.Value, Last);
    Body({{B.CreateSelect(ReachesBack, Last, I.Value), Total - Size},
          ReachesBack,
          Size - Total % Size});
  });
}

class BlockedResult {
public:
  BlockedResult(Reader &Tree, const Product &P, Value *Expression,
                const View &To, const View &Sums)
      : Tree(Tree), B(Tree.builder()), P(P), Expression(Expression), To(To),
        Sums(Sums) {}

  void finish(const Stretch &Rows, const Stretch &Columns);

private:
  void finishColumn(Origin Corner, Counter Column, unsigned FirstRow);

  Reader &Tree;
  Builder &B;
  const Product &P;
  Value *Expression;
  const View &To, &Sums;
};

void clear(Reader &Tree, const Multiplier &Mul, const View &Sums) {
  Builder &B = Tree.builder();
  Extent Flat{Sums.Size.size(), 1};
  forEachBlock(B, Flat, {4 * Mul.Width, 1}, Mul.Width,
               [&](Origin At, const Layout &L) {
                 for (const CellVector &Cells : L)
                   Tree.memory().store(Sums.as(Flat), At, Cells,
                                       Mul.zero(B, Cells.size()));
               });
}

void accumulate(Reader &Tree, const Product &P, Shape Block, Origin At,
                const View &Sums, function_ref<void(const Kernel &)> Report) {
  Builder &B = Tree.builder();
  auto Add = [&](Counter K, unsigned Depth) {
    Product Piece = P;
    Piece.C = nullptr;
    Piece.Size = {Block.M, Block.N, Depth};
    bool IsRest = Depth < Block.K;
    ProductBlock Where{{P.extentOfA(), {At.Row, K}},
                       {P.extentOfB(), {K, At.Column}},
                       Sums,
                       /*IsCompact=*/IsRest};
    Kernel Code(Tree, Piece, nullptr, /*KeepsSums=*/false, &Where);
    if (!IsRest)
      Report(Code);
    Code.emit(Sums);
  };
  emitLoop(B, P.Size.K / Block.K, Block.K, {},
           [&](Counter K) { Add(K, Block.K); });
  if (unsigned Rest = P.Size.K % Block.K) {
    const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
    unsigned First = P.Size.K - Rest;
    Add({ConstantInt::get(B.getIndexTy(DL, DL.getAllocaAddrSpace()), First),
         First},
        Rest);
  }
}

void BlockedResult::finishColumn(Origin Corner, Counter Column,
                                 unsigned FirstRow) {
  unsigned Width = Tree.shared().Target.Unit.width(Sums.Element);
  forEachSpan(B, Sums.Size.Rows - FirstRow, Width, false, [&](Span Rows) {
    CellVector Cells =
        columnLayout({FirstRow + Rows.First, 0}, {Rows.Count, 1}, Width)
            .front();
    Origin At{Rows.From, Column};
    Window W = Tree.inside({P.extent(), Corner}, At);
    Value *V = Tree.memory().load(Sums, At, Cells, Reach::Exact);
    Tree.memory().store(To, W.At, Cells,
                        finishSums(Tree, P, Expression, W, Cells, V, P.C));
    Tree.memory().forget();
  });
}

void BlockedResult::finish(const Stretch &Rows, const Stretch &Columns) {
  Origin Corner{Rows.Start, Columns.Start};
  emitLoop(B, Sums.Size.Columns, 1, {}, [&](Counter Column) {
    auto Write = [&] {
      if (!Rows.ReachesBack)
        return finishColumn(Corner, Column, 0);
      emitIf(B, Rows.ReachesBack,
             [&] { finishColumn(Corner, Column, Rows.Shared); });
      emitIf(B, B.CreateNot(Rows.ReachesBack),
             [&] { finishColumn(Corner, Column, 0); });
    };
    if (!Columns.ReachesBack)
      return Write();
    Value *IsShared =
        B.CreateICmpULT(Column.Value, ConstantInt::get(Column.Value->getType(),
                                                       Columns.Shared));
    emitIf(B, B.CreateNot(B.CreateAnd(Columns.ReachesBack, IsShared)), Write);
  });
}

} // namespace

unsigned equalShare(unsigned Total, unsigned Most, unsigned Multiple) {
  return std::min<unsigned>(
      Total, alignTo(divideCeil(Total, divideCeil(Total, Most)), Multiple));
}

void sumInBlocks(Reader &Tree, const Product &P, Value *Expression,
                 const View &To, Type *Sum, Extent Block,
                 function_ref<void(Origin, const View &)> Add) {
  Builder &B = Tree.builder();
  View Sums{nullptr, Sum, Block, nullptr, CacheLine};
  Sums.Pointer = createTemporary(B, Sums.denseBytes(), Sums.Alignment);
  forEachStretch(B, P.Size.N, Block.Columns, [&](const Stretch &Columns) {
    forEachStretch(B, P.Size.M, Block.Rows, [&](const Stretch &Rows) {
      Add({Rows.Start, Columns.Start}, Sums);
      BlockedResult(Tree, P, Expression, To, Sums).finish(Rows, Columns);
    });
  });
  B.CreateLifetimeEnd(Sums.Pointer);
}

void emitInBlocks(Reader &Tree, const Product &P, Value *Expression,
                  const View &To, function_ref<void(const Kernel &)> Report) {
  Multiplier Mul = Multiplier::choose(P, Tree.shared().Target.Unit);
  Shape Block = chooseBlock(Tree, P, Mul.Sum->getScalarSizeInBits() / 8);
  sumInBlocks(Tree, P, Expression, To, Mul.Sum, {Block.M, Block.N},
              [&](Origin At, const View &Sums) {
                clear(Tree, Mul, Sums);
                accumulate(Tree, P, Block, At, Sums, Report);
              });
}

} // namespace tessera::matrix
