//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For each block of the result, and each stretch of k:
///  1. Copy that part of A as a column-major matrix of words, unless it is one.
///  2. Copy that part of B, unless its words lie in memory.
///  3. Call the operation.
///
/// If the sums are the result, and B needs no copy, they are added in the
/// result's own place, and a block has all of the columns. Otherwise they go to
/// a buffer, from which the rest of the expression is evaluated.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/PanelBlocks.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Product/Blocks.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// The steps of one call, and those of one of AMX's tiles.
constexpr unsigned MaxSteps = 128, StepMultiple = 16;
/// Every engine's tiles are whole in a block of such a multiple of columns.
constexpr unsigned ColumnMultiple = 32;
/// The part of A that one call may read again and again from the second cache.
constexpr unsigned CachedBytes = 128 * 1024;

/// A matrix in memory, and the bytes from one row, and one column, to the next.
struct Strided {
  Value *Pointer, *Row, *Column;
};

/// Whether the operation can access \p V.
bool isPlain(const View &V) {
  return !V.IsVolatile && V.Alignment >= V.elementBytes() &&
         V.Pointer->getType()->getPointerAddressSpace() == 0;
}

class PanelBlocks {
public:
  PanelBlocks(Reader &Tree, const Product &P, PanelOp Op)
      : Tree(Tree), B(Tree.builder()), P(P), Op(Op), Depth(Op.depth()),
        Sum(typeOf(Op.C, B.getContext())) {}

  void emit(Value *Expression, const View &To);

private:
  std::optional<View> loadOf(Value *V, Extent Size) const;
  Strided strided(const View &V) const;
  Strided advance(Strided From, Origin At) const;
  Counter start(Span S) const;
  void findFactors();
  Vectors readWords(const Window &W, Span Rows, Span Terms) const;
  Strided copyA(Origin At, Extent Size, Value *Copy) const;
  Strided copyB(Origin At, Extent Size, Value *Copy) const;
  void multiply(Origin At, Extent Size, Strided Sums, bool Adds) const;
  bool writeC(const View &To) const;

  Reader &Tree;
  Builder &B;
  const Product &P;
  PanelOp Op;
  unsigned Depth;
  Type *Sum;
  /// The factors that need no copy.
  std::optional<Strided> OfA, OfB;
};

/// Where \p V lies, if the statement only loads it.
std::optional<View> PanelBlocks::loadOf(Value *V, Extent Size) const {
  std::optional<View> From = matchLoad(V);
  if (!From || !isPlain(*From) ||
      !Tree.contains(V, [](Instruction *) { return true; }))
    return std::nullopt;
  return From->as(Size);
}

Strided PanelBlocks::strided(const View &V) const {
  Value *Bytes = B.getInt64(V.elementBytes());
  Value *Stride = B.CreateSExt(Tree.memory().stride(V), B.getInt64Ty());
  return {V.Pointer, Bytes, B.CreateMul(Stride, Bytes)};
}

Strided PanelBlocks::advance(Strided From, Origin At) const {
  for (auto [Count, Bytes] : {std::pair(At.Row.Value, From.Row),
                              std::pair(At.Column.Value, From.Column)})
    if (Count)
      From.Pointer = B.CreatePtrAdd(
          From.Pointer,
          B.CreateMul(B.CreateZExt(Count, B.getInt64Ty()), Bytes));
  return From;
}

/// The first position of a span that forEachSpan() has made.
Counter PanelBlocks::start(Span S) const {
  if (!S.First)
    return S.From;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  return {ConstantInt::get(B.getIndexTy(DL, 0), S.First), S.First};
}

void PanelBlocks::findFactors() {
  if (P.Size.K % Depth == 0)
    if (std::optional<View> From = loadOf(*P.B, P.extentOfB()))
      OfB = strided(*From);
  if (Depth > 1)
    return;
  if (std::optional<View> From = loadOf(*P.A, P.extentOfA()))
    OfA = strided(*From);
  if (!matchTranspose(*P.B))
    return;
  if (std::optional<View> From =
          loadOf(cast<User>(*P.B)->getOperand(0), P.extentOfB().transposed())) {
    OfB = strided(*From);
    std::swap(OfB->Row, OfB->Column);
  }
}

/// One vector of words for each step in a block of A. Zeros fill the last.
Vectors PanelBlocks::readWords(const Window &W, Span Rows, Span Terms) const {
  unsigned Width = bit_ceil(Rows.Count);
  Vectors Columns = Tree.read(*P.A, Tree.inside(W, {Rows.From, Terms.From}),
                              columnLayout({Rows.First, Terms.First},
                                           {Rows.Count, Terms.Count}, Width));
  if (Depth == 1)
    return Columns;
  Type *Bits = FixedVectorType::get(B.getIntNTy(bitsOf(Op.A)), Width);
  for (Value *&Column : Columns)
    Column = B.CreateBitCast(Column, Bits);
  Columns.resize(alignTo(Terms.Count, Depth), Constant::getNullValue(Bits));
  Vectors Words;
  for (ArrayRef<Value *> Rest = Columns; !Rest.empty();
       Rest = Rest.drop_front(Depth))
    Words.push_back(
        B.CreateShuffleVector(concatenateVectors(B, Rest.take_front(Depth)),
                              createInterleaveMask(Width, Depth)));
  return Words;
}

Strided PanelBlocks::copyA(Origin At, Extent Size, Value *Copy) const {
  View To{Copy,
          Sum,
          {unsigned(alignTo(Size.Rows, Op.panelRows())),
           unsigned(divideCeil(Size.Columns, Depth))},
          nullptr,
          CacheLine};
  // The reader turns a transposed matrix in squares.
  Extent Block{Op.panelRows(), Depth};
  if (Tree.contains(
          *P.A, [](Instruction *I) { return matchTranspose(I).has_value(); }))
    Block.Rows = Block.Columns =
        std::clamp(Tree.shared().Target.Unit.width(P.operandType()), Depth, 8U);
  forEachSpan(B, Size.Columns, Block.Columns, false, [&](Span Terms) {
    Counter Step = Terms.From;
    if (Step.Value)
      Step = {B.CreateExactUDiv(Step.Value,
                                ConstantInt::get(Step.Value->getType(), Depth)),
              Step.Max / Depth};
    forEachSpan(B, Size.Rows, Block.Rows, false, [&](Span Rows) {
      Vectors Words = readWords({P.extentOfA(), At}, Rows, Terms);
      Layout L = columnLayout({Rows.First, Terms.First / Depth},
                              {Rows.Count, unsigned(Words.size())}, Block.Rows);
      for (auto [Cells, Vector] : zip_equal(L, Words))
        Tree.memory().store(To, {Rows.From, Step}, Cells, Vector);
    });
  });
  return strided(To);
}

Strided PanelBlocks::copyB(Origin At, Extent Size, Value *Copy) const {
  unsigned Rows = alignTo(Size.Rows, Depth);
  View To{Copy, P.operandType(), {Rows, Size.Columns}, nullptr, CacheLine};
  if (Rows != Size.Rows)
    emitLoop(B, Size.Columns, 1, {}, [&](Counter Column) {
      Type *Word = FixedVectorType::get(To.Element, Depth);
      Tree.memory().store(To, {{}, Column},
                          columnLayout({Rows - Depth, 0}, {Depth, 1}, Depth)[0],
                          Constant::getNullValue(Word));
    });
  Window Within{P.extentOfB(), At};
  Tree.readAll(
      *P.B, Size, /*IsDense=*/false, To.Element,
      [&](const Window &W, const Layout &L, const Vectors &Values) {
        for (auto [Cells, Vector] : zip(L, Values))
          Tree.memory().store(To, W.At, Cells, Vector);
      },
      &Within);
  return strided(To);
}

/// Writes the product for the block at \p At to \p Sums, or \p Adds it.
void PanelBlocks::multiply(Origin At, Extent Size, Strided Sums,
                           bool Adds) const {
  unsigned Steps =
      equalShare(divideCeil(P.Size.K, Depth), MaxSteps, StepMultiple);
  auto Reserve = [&](bool IsNeeded, uint64_t Lines) -> Value * {
    return IsNeeded
               ? createTemporary(B, Lines * Steps * Op.wordBytes(), CacheLine)
               : nullptr;
  };
  Value *CopyOfA = Reserve(!OfA, alignTo(Size.Rows, Op.panelRows()));
  Value *CopyOfB = Reserve(!OfB, Size.Columns);
  Constant *Zero = Constant::getNullValue(Sum);
  Constant *One =
      Sum->isIntegerTy() ? ConstantInt::get(Sum, 1) : ConstantFP::get(Sum, 1);
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Op.name(), Op.type(B.getContext()));

  forEachSpan(B, P.Size.K, Steps * Depth, false, [&](Span Terms) {
    Counter K = start(Terms);
    Strided X = OfA ? advance(*OfA, {At.Row, K})
                    : copyA({At.Row, K}, {Size.Rows, Terms.Count}, CopyOfA);
    Strided Y =
        OfB ? advance(*OfB, {K, At.Column})
            : copyB({K, At.Column}, {Terms.Count, Size.Columns}, CopyOfB);
    Value *Beta = Adds ? One : Zero;
    if (!Adds && K.Value)
      Beta = B.CreateSelect(B.CreateIsNull(K.Value), Zero, One);
    B.CreateCall(Callee, {B.getInt64(Size.Rows), B.getInt64(Size.Columns),
                          B.getInt64(divideCeil(Terms.Count, Depth)), X.Pointer,
                          B.getInt64(PanelOp::PanelBytes), X.Column, Y.Pointer,
                          B.CreateMul(Y.Row, B.getInt64(Depth)), Y.Column,
                          Sums.Pointer, Sums.Column, One, Beta})
        ->setDoesNotThrow();
    Tree.memory().forget();
  });
  for (Value *Copy : {CopyOfB, CopyOfA})
    if (Copy)
      B.CreateLifetimeEnd(Copy);
}

/// Makes \p To hold C. \returns false if there is nothing to add.
bool PanelBlocks::writeC(const View &To) const {
  auto *Known = P.C ? dyn_cast<Constant>(*P.C) : nullptr;
  if (!P.C || (Known && Known->isNullValue()))
    return false;
  auto Copy = [&] {
    Tree.readAll(*P.C, To.Size, To.isDense(), Sum,
                 [&](const Window &W, const Layout &L, const Vectors &Values) {
                   for (auto [Cells, Vector] : zip(L, Values))
                     Tree.memory().store(To.as(W.Size), W.At, Cells, Vector);
                 });
  };
  // The caller has seen to it that the two are either apart or the same.
  std::optional<View> From = loadOf(*P.C, To.Size);
  if (!From)
    Copy();
  else if (From->Pointer != To.Pointer)
    emitIf(B, B.CreateICmpNE(From->Pointer, To.Pointer), Copy);
  return true;
}

void PanelBlocks::emit(Value *Expression, const View &To) {
  findFactors();
  auto RowsIn = [&](unsigned Bytes) {
    return equalShare(P.Size.M, Bytes / MaxSteps / Op.wordBytes(),
                      2 * Op.panelRows());
  };
  if (OfB && Expression == P.Result && P.resultType() == Sum && isPlain(To)) {
    View Result = To.as(P.extent());
    bool Adds = writeC(Result);
    forEachSpan(B, P.Size.M, RowsIn(OfA ? CachedBytes : MaxStackTemporary),
                false, [&](Span Rows) {
                  Origin At{start(Rows), {}};
                  multiply(At, {Rows.Count, P.Size.N},
                           advance(strided(Result), At), Adds);
                });
    return;
  }
  unsigned Rows = RowsIn(BlockBytes);
  unsigned Columns =
      BlockBytes / Op.wordBytes() / (OfB ? bit_ceil(Rows) : MaxSteps);
  Extent Block{Rows, equalShare(P.Size.N, Columns, ColumnMultiple)};
  sumInBlocks(Tree, P, Expression, To, Sum, Block,
              [&](Origin At, const View &Sums) {
                multiply(At, Block, strided(Sums), /*Adds=*/false);
              });
}

} // namespace

void emitOnPanels(Reader &Tree, const Product &P, Value *Expression,
                  const View &To, PanelOp Op) {
  PanelBlocks(Tree, P, Op).emit(Expression, To);
}

} // namespace tessera::matrix
