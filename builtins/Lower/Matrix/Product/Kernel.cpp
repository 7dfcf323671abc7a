//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loops and tiles of a product.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Kernel.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// How many instructions of products without loops a basic block has room for.
constexpr unsigned MaxStraightInBlock = 1000;

/// The rows of one column of sums: each row takes Spread positions. Vectors of
/// two widths cost a second broadcast or a copy, but sums that are kept have
/// them.
Layout rowsOf(const Panel &Form, unsigned First, unsigned MinWidth) {
  CellVector Cells;
  for (unsigned Row : seq(Form.Rows))
    Cells.append(Form.Spread, {First + Row, 0});
  return cut(Cells, Form.Width, std::max(MinWidth, Form.Spread));
}

/// The cells of one step's vector in a packed band, which has a column for
/// each.
CellVector packedCells(unsigned Vector, unsigned Slot, unsigned Count,
                       unsigned Step) {
  return columnLayout({Vector * Slot, Step}, {Count, 1}, Count).front();
}

/// The cells of A that one step multiplies into \p Sums. The step covers
/// \p Columns, \p Depth of them in each position.
CellVector cellsOfA(const CellVector &Sums, unsigned Depth,
                    ArrayRef<unsigned> Columns) {
  CellVector Cells;
  for (Cell Sum : Sums)
    for (unsigned I = 0; I < Depth; ++I)
      Cells.push_back(
          Sum.isHole() ? Cell()
                       : Cell{Sum.Row, Columns[Cells.size() % Columns.size()]});
  return Cells;
}

Value *low(Builder &B, Value *V, unsigned Width) {
  return slice(B, V, 0, Width, Width);
}

} // namespace

Value *finishSums(Reader &Tree, const Product &P, Value *Expression,
                  const Window &W, const CellVector &L, Value *Sums,
                  bool AddsC) {
  Builder &B = Tree.builder();
  Sums = Tree.quiet(Sums, L);
  if (AddsC)
    Sums = add(B, Sums,
               convert(B, Tree.quiet(Tree.readOne(*P.C, W, L), L),
                       Sums->getType()->getScalarType()));
  return Tree.readGiven(Expression, W, L, P.Result,
                        convert(B, Sums, P.resultType()));
}

Kernel::Kernel(Reader &Tree, const Product &P, Value *Expression,
               bool KeepsSums, const ProductBlock *Block)
    : Tree(Tree), B(Tree.builder()), P(P), Expression(Expression), Block(Block),
      Mul(Multiplier::choose(P, Tree.shared().Target.Unit)),
      Left(Tree, P, Mul, Factor::Left,
           Block ? std::optional(Block->A) : std::nullopt),
      Right(Tree, P, Mul, Factor::Right,
            Block ? std::optional(Block->B) : std::nullopt),
      KeepsSums(KeepsSums) {
  // A is read in columns and B one element at a time, both many times over. On
  // a CPU it pays to do anything else to them once, in whole vectors.
  Machine Target = Tree.shared().Target;
  Target.IsCompact |= Block && Block->IsCompact;
  auto MayPrepare = [&](Extent Size) {
    return !Target.Unit.IsGPU && Size.size() > 16;
  };
  constexpr unsigned LongExpression = 8;
  PreparesLeft = MayPrepare(P.extentOfA()) &&
                 (Left.isTransposed() || Left.length() > LongExpression);
  PreparesRight = MayPrepare(P.extentOfB()) &&
                  (Right.isComputed() || (Mul.Dot && Right.isTransposed()));
  ProductContext Context;
  Context.IsAComputed = !PreparesLeft && Left.isComputed();
  Context.IsBTransposed = !PreparesRight && Right.isTransposed();
  Context.IsBStrided =
      !PreparesRight && !Context.IsBTransposed && Right.isStrided();
  Context.KeepsSums = KeepsSums;
  Context.ResumesSums = Block;
  // Several passes take time that grows with the square of a block's length.
  // So even among the smallest products, one in many is a loop.
  Context.IsCrowded = Tree.shared().StraightLength > MaxStraightInBlock;
  Target.IsCompact |= Tree.shared().StraightLength >
                          MaxStraightInBlock + MaxStraightInBlock / 2 &&
                      !Target.Unit.IsGPU;
  Context.IsStrict = B.getIsFPConstrained() && Mul.Sum->isFloatingPointTy();
  Context.Transpositions = (PreparesLeft && Left.isTransposed()) +
                           (PreparesRight && Right.isTransposed());
  Context.LengthOfA = PreparesLeft ? 1 : std::max(Left.length(), 1U);
  Context.LengthOfResult = Block ? 2 : Tree.lengthOf(Expression);
  Chosen = planProduct(P, Mul, Target, Context);
}

View Kernel::packedView(const Panel &Form) const {
  unsigned Steps = divideCeil(P.Size.K, Form.Spread * Mul.depth());
  return {nullptr,
          Mul.Operand,
          {Form.vectors() * Form.Width * Mul.depth(), Steps},
          nullptr,
          CacheLine};
}

bool Kernel::fitsStack() const {
  uint64_t OfA = PreparesLeft ? Left.preparedBytes() : 0,
           OfB = PreparesRight ? Right.preparedBytes() : 0, Packed = 0;
  for (const Panel &Form : Chosen.Panels)
    if (Form.IsPacked)
      Packed = std::max(Packed, packedView(Form).denseBytes());
  return std::max({OfA, OfB, Packed}) <= MaxStackTemporary &&
         OfA + OfB + Packed <= MaxStackFrame;
}

void Kernel::emit(const View &To) {
  InMemory = &To;
  emitPanels();
}

Pieces Kernel::emit() {
  InRegisters = Pieces(P.extent().size());
  emitPanels();
  return std::move(InRegisters);
}

void Kernel::emitPanels() {
  unsigned &Length = Tree.shared().StraightLength;
  Length = Chosen.IsStraight ? Length + Chosen.StraightLength
                             : std::min(Length, MaxStraightInBlock + 1);
  if (Chosen.AvoidsMasks)
    Tree.memory().avoidMasks();
  if (PreparesLeft)
    Left.prepare();
  if (PreparesRight)
    Right.prepare();
  for (const Panel &Form : Chosen.Panels)
    emitPanel(Form);
  Right.release();
  Left.release();
}

void Kernel::emitPanel(const Panel &Form) {
  std::optional<View> Packed;
  if (Form.IsPacked) {
    Packed = packedView(Form);
    Packed->Pointer =
        createTemporary(B, Packed->denseBytes(), Packed->Alignment);
  }

  bool Unroll = Chosen.IsStraight || !InMemory;
  forEachSpan(B, Form.Count * Form.Rows, Form.Rows, Unroll, [&](Span Rows) {
    Band Here{Form, Rows.From,
              Chosen.IsDense ? denseLayout(P.extent(), Form.Width)
                             : rowsOf(Form, Form.First + Rows.First,
                                      KeepsSums ? Mul.MinWidth : Form.Width),
              Packed, /*IsPacking=*/Form.IsPacked};
    Vectors Initial = initialSums(Here);
    // If B is biased, initialSums() has just read and packed all of A.
    Here.IsPacking &= !Mul.IsBBiased;
    unsigned Done = Here.IsPacking ? Form.narrowestTile(P.Size.N) : 0;
    if (Done)
      emitTile(Here, {}, 0, Done, Initial);
    Here.IsPacking = false;
    forEachSpan(B, P.Size.N - Done, Form.Columns, Unroll, [&](Span Columns) {
      emitTile(Here, Columns.From, Done + Columns.First, Columns.Count,
               Initial);
    });
  });
  if (Packed)
    B.CreateLifetimeEnd(Packed->Pointer);
}

/// Calls \p Body for each step, which is given as a counter plus a constant.
void Kernel::forEachStep(const Panel &Form, unsigned Unroll,
                         MutableArrayRef<Value *> Carried,
                         function_ref<void(Counter, unsigned)> Body) {
  unsigned Terms = Form.Spread * Mul.depth();
  unsigned Trips = P.Size.K / Terms / Unroll;
  emitLoop(B, Trips, Unroll, Carried, [&](Counter Step) {
    for (unsigned Offset : seq(Unroll))
      Body(Step, Offset);
  });
  for (unsigned Step :
       seq<unsigned>(Trips * Unroll, divideCeil(P.Size.K, Terms)))
    Body({}, Step);
}

/// Turns a counter of steps into one of k.
Counter Kernel::scaled(Counter Step, const Panel &Form) {
  unsigned Terms = Form.Spread * Mul.depth();
  if (!Step.Value || Terms == 1)
    return Step;
  Value *&K = Scaled[Step.Value];
  if (!K)
    K = B.CreateMul(Step.Value, ConstantInt::get(Step.Value->getType(), Terms),
                    "", true, true);
  return {K, Step.Max * Terms};
}

/// The values of k that one step reads from a factor. Those from K on stand for
/// zeros. A short last step of integers reaches back instead, so that B, which
/// is read far more often, is read whole, and only A has the zeros.
SmallVector<unsigned> Kernel::termsOf(const Panel &Form, unsigned Step,
                                      Factor::Side Which) const {
  unsigned K = P.Size.K, Terms = Form.Spread * Mul.depth(),
           First = Step * Terms;
  unsigned From =
      Mul.Sum->isIntegerTy() && K >= Terms ? std::min(First, K - Terms) : First;
  return map_to_vector(seq(From, From + Terms), [&](unsigned Term) {
    return Term < First && Which == Factor::Left ? K : Term;
  });
}

Vectors Kernel::readA(const Band &Rows, Counter Step, unsigned Offset) {
  const Panel &Form = Rows.Form;
  unsigned Depth = Mul.depth();
  SmallVector<unsigned> Terms = termsOf(Form, Offset, Factor::Left);
  Vectors Result;
  for (auto [Index, Sums] : enumerate(Rows.Rows)) {
    CellVector Copy =
        packedCells(Index, Form.Width * Depth, Sums.size() * Depth, Offset);
    if (Rows.Packed && !Rows.IsPacking) {
      Result.push_back(
          Tree.memory().load(*Rows.Packed, {{}, Step}, Copy, Reach::Exact));
      continue;
    }
    Origin At{Rows.From, scaled(Step, Form)};
    Result.push_back(Terms.size() == 4 && Depth == 4 && Sums.size() >= 8
                         ? Left.readBytes(At, Sums, Terms)
                         : Left.read(At, cellsOfA(Sums, Depth, Terms)));
    if (Rows.IsPacking)
      Tree.memory().store(*Rows.Packed, {{}, Step}, Copy, Result.back());
  }
  return Result;
}

/// Adds all of k to \p Sums, which are whole columns of the band. If A is
/// biased, each column ends with a vector that sums the bias times B.
Vectors Kernel::accumulate(const Band &Rows, Vectors Sums, ColumnReader ReadB) {
  const Panel &Form = Rows.Form;
  unsigned Count = Sums.size();
  for (unsigned I : seq(Count * (Form.Chains - 1)))
    Sums.push_back(Mul.zero(B, widthOf(Sums[I])));

  // Steps that pack A are long, and only the first tile takes them, so
  // unrolling them would add much code for little gain.
  unsigned Unroll =
      Rows.IsPacking && !Chosen.IsStraight ? Form.Chains : Form.Unroll;
  forEachStep(Form, Unroll, Sums, [&](Counter Step, unsigned Offset) {
    Vectors A = readA(Rows, Step, Offset);
    if (Mul.IsABiased)
      A.push_back(Mul.bias(widthOf(A.front())));
    Value **Chain = Sums.data() + Offset % Form.Chains * Count;
    unsigned PerColumn = Chosen.IsDense ? 1 : A.size();
    for (unsigned Index : seq(Count / PerColumn)) {
      Value *Column = ReadB(Step, Offset, Index);
      for (unsigned I : seq(Index * PerColumn, (Index + 1) * PerColumn)) {
        Value *X = A[I % A.size()];
        Chain[I] =
            Mul.multiplyAdd(B, Chain[I], X, repeat(B, Column, widthOf(X)));
      }
    }
  });

  for (unsigned Half = Sums.size() / 2; Half >= Count; Half /= 2)
    for (unsigned I : seq(Half))
      Sums[I] = add(B, Sums[I], Sums[Half + I]);
  Sums.truncate(Count);
  return Sums;
}

/// What one column of sums starts as: zero, less what a bias of B will add.
Vectors Kernel::initialSums(const Band &Rows) {
  Vectors Sums = map_to_vector(Rows.Rows, [&](const CellVector &L) -> Value * {
    return Mul.zero(B, L.size());
  });
  if (Mul.IsABiased)
    Sums.push_back(Sums.front());
  if (!Mul.IsBBiased)
    return Sums;
  Constant *Bias = Mul.bias(1);
  return map_to_vector(
      accumulate(Rows, Sums, [&](Counter, unsigned, unsigned) { return Bias; }),
      [&](Value *Sum) { return B.CreateNeg(Sum); });
}

void Kernel::emitTile(const Band &Rows, Counter From, unsigned First,
                      unsigned Count, ArrayRef<Value *> Initial) {
  const Panel &Form = Rows.Form;
  Origin At{Rows.From, From};
  Layout L;
  Vectors Sums;
  for (unsigned Column : seq(Chosen.IsDense ? 1 : Count)) {
    append_range(Sums, Initial);
    for (const CellVector &Vector : Rows.Rows)
      for (Cell &C : L.emplace_back(Vector))
        C.Column += C.isHole() ? 0 : First + Column;
  }
  if (Form.StartsFromC)
    Sums = map_to_vector(L, [&](const CellVector &Cells) {
      return Block ? resumedSums(At, Cells)
                   : Tree.quiet(Tree.readOne(*P.C, {P.extent(), At}, Cells),
                                Cells);
    });

  Sums = accumulate(
      Rows, Sums, [&](Counter Step, unsigned Offset, unsigned Index) {
        CellVector Cells;
        if (Chosen.IsDense)
          for (Cell Sum : L[Index])
            Cells.push_back(Sum.isHole() ? Cell() : Cell{Offset, Sum.Column});
        else
          for (unsigned Term : termsOf(Form, Offset, Factor::Right))
            Cells.push_back({Term, First + Index});
        return Right.read({scaled(Step, Form), From}, Cells);
      });

  // The back end would narrow a half-empty vector and compute it after the
  // others, spilling the broadcasts that they share.
  if (!Chosen.IsDense && Rows.Rows.size() > 1 && Mul.Sum->isFloatingPointTy())
    for (auto [Cells, Sum] : zip(L, Sums))
      if (Cells[Cells.size() / 2].isHole())
        Sum = B.CreateArithmeticFence(Sum, Sum->getType());

  if (Mul.IsABiased) {
    Vectors Unbiased;
    for (ArrayRef<Value *> Rest = Sums; !Rest.empty();
         Rest = Rest.drop_front(Initial.size()))
      for (Value *Sum : Rest.take_front(Initial.size() - 1))
        Unbiased.push_back(
            B.CreateSub(Sum, low(B, Rest[Initial.size() - 1], widthOf(Sum))));
    Sums = Unbiased;
  }
  for (unsigned Spread = Form.Spread; Spread > 1; Spread /= 2)
    addUpNeighbours(L, Sums);
  finish(At, L, Sums, (P.C || Block) && !Form.StartsFromC);
  Tree.memory().forget();
}

Value *Kernel::resumedSums(Origin At, const CellVector &L) {
  return Tree.quiet(Tree.memory().load(Block->Sums, At, L, Reach::Exact), L);
}

/// Adds each even position to the odd one beside it, making one vector of two.
void Kernel::addUpNeighbours(Layout &L, Vectors &Sums) {
  Layout Halved;
  Vectors Results;
  for (unsigned First = 0; First < L.size(); First += 2) {
    CellVector Cells;
    SmallVector<Pick> Even, Odd;
    for (unsigned I = First; I < std::min<size_t>(First + 2, L.size()); ++I) {
      for (unsigned Position = 0;
           Position < L[I].size() && !L[I][Position].isHole(); Position += 2) {
        Cells.push_back(L[I][Position]);
        Even.push_back({Sums[I], Position});
        Odd.push_back({Sums[I], Position + 1});
      }
    }
    unsigned Width = Halved.emplace_back(padded(Cells)).size();
    Even.resize(Width);
    Odd.resize(Width);
    Value *X = gather(B, Even), *Y = gather(B, Odd);
    Results.push_back(add(B, X, Y));
  }
  L = std::move(Halved);
  Sums = std::move(Results);
}

void Kernel::finish(Origin At, const Layout &L, const Vectors &Sums,
                    bool AddsC) {
  // Everything is read before anything is written. Each part is what one store
  // can write, so that a later load of it finds the value in that store.
  Window W{P.extent(), At};
  SmallVector<std::pair<CellVector, Value *>, 0> Parts;
  for (auto [Cells, Sum] : zip(L, Sums)) {
    SmallVector<Memory::Run> Runs{{0, unsigned(Cells.size())}};
    if (InMemory)
      Runs = Tree.memory().runs(*InMemory, Cells);
    for (auto [First, Count] : Runs) {
      CellVector Run = padded(CellVector(ArrayRef(Cells).slice(First, Count)));
      Value *V = slice(B, Sum, First, Count, Run.size());
      if (!Block)
        V = finishSums(Tree, P, Expression, W, Run, V, AddsC);
      else if (AddsC)
        V = add(B, Tree.quiet(V, Run), resumedSums(At, Run));
      Parts.emplace_back(Run, V);
    }
  }
  for (auto &[Cells, V] : Parts) {
    if (InMemory)
      Tree.memory().store(*InMemory, At, Cells, V);
    else
      InRegisters.add(V, Cells, P.extent());
  }
  // In a crowded block some products are loops. InstCombine would sink the
  // arithmetic of all others past them, but not the loads, which then spill.
  if (!InMemory && Tree.shared().Target.Unit.Bits &&
      Tree.shared().StraightLength > MaxStraightInBlock)
    for (Value *V : make_second_range(Parts))
      B.CreateIntrinsic(Intrinsic::fake_use, {V});
}

} // namespace tessera::matrix
