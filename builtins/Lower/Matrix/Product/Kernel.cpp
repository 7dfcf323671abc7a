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
#include "Lower/Matrix/Product/RowReader.h"
#include "Lower/Matrix/Product/Spread.h"
#include "compat/IR.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// How many instructions of products without loops a basic block has room for.
constexpr unsigned MaxStraightInBlock = 1000;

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
  Machine Target = Tree.shared().Target;
  Target.IsCompact |= Block && Block->IsCompact;
  ProductContext Context;
  // Several passes take time that grows with the square of a block's length.
  // So even among the smallest products, one in many is a loop.
  Context.IsCrowded = Tree.shared().StraightLength > MaxStraightInBlock;
  Target.IsCompact |= Tree.shared().StraightLength >
                          MaxStraightInBlock + MaxStraightInBlock / 2 &&
                      !Target.Unit.IsGPU;

  // A is read in columns or in rows, and B one element at a time, both many
  // times over. On a CPU it pays to do anything else to them once, in whole
  // vectors.
  auto MayPrepare = [&](Extent Size) {
    return !Target.Unit.IsGPU && Size.size() > 16;
  };
  constexpr unsigned LongExpression = 8;
  bool IsLong = Left.length() > LongExpression;
  Context.IsATransposed = Left.isTransposed() && Left.runsAlongRows() &&
                          !IsLong && !Target.IsCompact && !Target.Unit.IsGPU &&
                          !Mul.isEmulated();
  Context.IsADense = Left.isDense();
  PreparesLeft = MayPrepare(P.extentOfA()) && !Context.IsATransposed &&
                 (Left.isTransposed() || IsLong);
  bool IsReread = !Target.Unit.IsGPU && !KeepsSums && P.Size.M > 4 * Mul.Width;
  PreparesRight = (MayPrepare(P.extentOfB()) || IsReread) &&
                  (Right.isComputed() || (Mul.Dot && Right.isTransposed()));
  Context.IsAComputed = !PreparesLeft && Left.isComputed();
  Context.IsBTransposed = IsBTransposed =
      PreparesRight ? !Mul.Dot && 2 * P.Size.M > Mul.Width && Right.keepOrder()
                    : Right.isTransposed();
  Context.IsBStrided =
      !PreparesRight && !Context.IsBTransposed && Right.isStrided();
  Context.IsBPrepared = PreparesRight;
  Context.KeepsSums = KeepsSums;
  Context.ResumesSums = Block;
  Context.IsStrict = B.getIsFPConstrained() && Mul.Sum->isFloatingPointTy();
  Context.Transpositions =
      (PreparesLeft && Left.isTransposed()) +
      (PreparesRight && Right.isTransposed() && !IsBTransposed);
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

bool Kernel::fitsStack(uint64_t Frame) const {
  uint64_t OfA = PreparesLeft ? Left.preparedBytes() : 0,
           OfB = PreparesRight ? Right.preparedBytes() : 0, Packed = 0;
  for (const Panel &Form : Chosen.Panels)
    if (Form.IsPacked)
      Packed = std::max(Packed, packedView(Form).denseBytes());
  return std::max({OfA, OfB, Packed}) <= MaxStackTemporary &&
         OfA + OfB + Packed <= Frame;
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

/// Vectors of two widths cost a second broadcast or a copy, but sums that are
/// kept have them.
Layout Kernel::rowsOf(Panel Form, unsigned First) const {
  Form.ReachesBack &= InMemory && !InMemory->IsVolatile;
  return Spreader(Form, Mul, Tree.shared().Target.Unit)
      .rows(First, KeepsSums ? Mul.MinWidth : Form.Width);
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
                             : rowsOf(Form, Form.First + Rows.First),
              Packed, /*IsPacking=*/Form.IsPacked && !Form.PacksApart};
    if (Form.PacksApart)
      packApart(Here);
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
    // Bands of one tile follow each other in one block. With nothing between
    // them, as when SROA dissolves the result's slot, the back end merges their
    // broadcasts of B, and spills them all.
    const VectorUnit &Unit = Tree.shared().Target.Unit;
    if (InMemory && Unit.Bits && Form.Columns == P.Size.N &&
        Form.Rows < P.Size.M && P.Size.K * P.Size.N > Unit.Registers)
      compat::keepAlive(B, InMemory->Pointer);
  });
  if (Packed)
    B.CreateLifetimeEnd(Packed->Pointer);
}

/// Copies a band of A, as tiles of no columns would.
void Kernel::packApart(const Band &Rows) {
  const Panel &Form = Rows.Form;
  Type *OfRow = ArrayType::get(Mul.Operand, stepsOf(Form).terms());
  forEachSpan(B, Form.Rows, Form.Width, Chosen.IsStraight, [&](Span Some) {
    Panel Part = Form;
    Part.Rows = Some.Count;
    Part.Chains = 1;
    View To = *Rows.Packed;
    To.Pointer =
        B.CreateGEP(OfRow, To.Pointer,
                    Some.From.Value ? Some.From.Value : B.getInt32(Some.First));
    Counter From = Tree.inside({{}, {Rows.From, {}}}, {Some.From, {}}).At.Row;
    Layout Cells(ArrayRef(Rows.Rows).slice(
        Some.First / Form.Width * Form.Spread, Part.vectors()));
    Band Here{Part, From, Cells, To,
              /*IsPacking=*/true};
    forEachGroup(Here, {}, [&](Span Group) {
      for (unsigned Index : seq(Here.Rows.size()))
        readA(Here, Index, Group);
    });
  });
}

/// Calls \p Body for each group of steps whose vectors of A are read together.
void Kernel::forEachGroup(const Band &Rows, MutableArrayRef<Value *> Carried,
                          function_ref<void(Span)> Body) {
  const Panel &Form = Rows.Form;
  Stepping All = stepsOf(Form);
  unsigned Group = Chosen.TurnsA && !Rows.readsCopy() ? Form.Group : 1;
  // Steps that pack A are long, and only the first tile takes them, so
  // unrolling them would add much code for little gain.
  unsigned Unroll =
      Rows.IsPacking ? std::max(Form.Chains, Form.Group) : Form.Unroll;
  unsigned Head = Rows.IsPacking || Chosen.IsStraight ? 0 : Form.Peeled;
  unsigned Trips = Chosen.IsStraight ? 0 : (All.regular() - Head) / Unroll;
  auto Take = [&](Counter From, unsigned First, unsigned End) {
    for (; First < End; First += Group)
      Body({From, First, std::min(Group, End - First)});
  };
  Take({}, 0, Head);
  emitLoop(B, Trips, Unroll, Carried,
           [&](Counter From) { Take(From, Head, Head + Unroll); });
  Take({}, Head + Trips * Unroll, All.size());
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

/// What each step of \p Group multiplies into the vector of sums \p Index.
Vectors Kernel::readA(const Band &Rows, unsigned Index, Span Group) {
  const Panel &Form = Rows.Form;
  const CellVector &Sums = Rows.Rows[Index];
  unsigned Depth = Mul.depth();
  auto Copy = [&](unsigned Step) {
    return packedCells(Index, Form.Width * Depth, Sums.size() * Depth, Step);
  };
  if (Rows.readsCopy())
    return {Tree.memory().load(*Rows.Packed, {{}, Group.From},
                               Copy(Group.First), Reach::Exact)};

  Stepping All = stepsOf(Form);
  Origin At{Rows.From, scaled(Group.From, Form)};
  Vectors Result;
  if (Chosen.TurnsA) {
    unsigned First = All.firstLoaded(Group.First);
    Vectors Turned = RowReader(Tree, Left, Mul, Form, At).read(Sums, First);
    for (unsigned Step : seq(Group.First, Group.First + Group.Count)) {
      unsigned Offset = All.firstTerm(Step) - First,
               Word = divideCeil(Offset, All.terms());
      Result.push_back(Left.cancel(Turned[Word], All.added(Step),
                                   Word * All.terms() - Offset));
    }
  } else {
    SmallVector<unsigned> Terms = All.added(Group.First);
    Result.push_back(Terms.size() == 4 && Depth == 4 && Sums.size() >= 8
                         ? Left.readBytes(At, Sums, Terms)
                         : Left.read(At, cellsOfA(Sums, Depth, Terms)));
  }
  if (Rows.IsPacking)
    for (auto [Offset, Vector] : enumerate(Result))
      Tree.memory().store(*Rows.Packed, {{}, Group.From},
                          Copy(Group.First + Offset), Vector);
  return Result;
}

/// What \p Step multiplies into column \p Index of \p Tile, to be repeated.
Value *Kernel::readB(const Panel &Form, Origin At, unsigned Step, Span Tile,
                     unsigned Index) {
  Stepping All = stepsOf(Form);
  unsigned Column = Tile.First + Index;
  if (Form.IndexesB && IsBTransposed) {
    unsigned First = alignDown(Index, Form.Width);
    CellVector Cells;
    for (unsigned I : seq(First, std::min(First + Form.Width, Tile.Count)))
      Cells.push_back({Step, Tile.First + I});
    return splatWord(B, Right.read(At, padded(Cells)), Right.word(),
                     Index - First, Form.Width);
  }
  auto Read = [&](unsigned First, unsigned Count) {
    return Right.read(At,
                      columnLayout({First, Column}, {Count, 1}, Count).front());
  };
  if (Form.IndexesB && Step < All.regular() && All.regular() >= Form.Group) {
    unsigned First = std::min<unsigned>(alignDown(Step, Form.Group),
                                        All.regular() - Form.Group);
    return splatWord(B, Read(First * All.terms(), Form.Group * All.terms()),
                     Right.word(), Step - First, Form.Width);
  }
  Value *Word = Read(All.firstTerm(Step), All.terms());
  if (Mul.Sum->isIntegerTy() || All.added(Step) == All.read(Step))
    return Word;
  // A's zeros do not cancel an infinity.
  return Right.cancel(repeat(B, Word, Form.Width * Mul.depth()),
                      All.added(Step));
}

/// Adds all of k to \p Sums, which are whole columns of the band. If A is
/// biased, each column ends with a vector that sums the bias times B.
Vectors Kernel::accumulate(const Band &Rows, Vectors Sums, ColumnReader ReadB) {
  const Panel &Form = Rows.Form;
  unsigned Count = Sums.size();
  for (unsigned I : seq(Count * (Form.Chains - 1)))
    Sums.push_back(Mul.zero(B, widthOf(Sums[I])));

  unsigned OfA = Rows.Rows.size(), PerColumn = OfA + Mul.IsABiased,
           Columns = Count / PerColumn;
  bool Turns = Chosen.TurnsA && !Rows.readsCopy();
  bool HoldsB = Form.IndexesB || (Turns && Form.registersHoldingB(Columns) <
                                               Form.registersHoldingA());
  // The vectors of A that are in registers together.
  unsigned Held = HoldsB || Chosen.IsDense ? 1 : PerColumn;
  // If a broadcast dies at its one use, x86's back end overwrites it with the
  // sum. Many sums that change registers at each step end up spilled.
  const VectorUnit &Unit = Tree.shared().Target.Unit;
  bool PinsB = PerColumn == 1 && Mul.IsFused && Unit.Registers <= 16 &&
               Unit.Bits > SegmentBits && Count * Form.Chains > 6 &&
               (InMemory || !Chosen.IsStraight);
  // AArch64's scheduler would hoist the loads of later steps until sums spill.
  // It moves nothing past a fake use.
  bool EndsRegion = Unit.IndexesElements && Count >= Unit.Registers / 4 &&
                    (InMemory || !Chosen.IsStraight);
  forEachGroup(Rows, Sums, [&](Span Group) {
    SmallVector<Vectors> A(PerColumn);
    auto Read = [&](unsigned I) {
      if (A[I].empty())
        A[I] = I < OfA ? readA(Rows, I, Group)
                       : Vectors(Group.Count, Mul.bias(widthOf(A[0][0])));
    };
    if (!HoldsB)
      for_each(seq(PerColumn), Read);
    for (unsigned First = 0; First < PerColumn; First += Held) {
      Read(First);
      Value *Latest = nullptr;
      for (unsigned Offset : seq(Group.Count)) {
        unsigned Step = Group.First + Offset;
        Value **Chain = Sums.data() + Step % Form.Chains * Count;
        for (unsigned Column : seq(Columns)) {
          Value *Y = ReadB(Group.From, Step, Chosen.IsDense ? First : Column);
          Y = repeat(B, Y, widthOf(A[First][Offset]));
          for (unsigned I : seq(First, First + Held)) {
            Value *&Sum = Chain[Column * PerColumn + I], *X = A[I][Offset];
            Sum = Mul.multiplyAdd(B, Sum, X, repeat(B, Y, widthOf(X)));
            // LLVM would regroup the additions of integers, and hold a step's
            // products until the next one's are ready.
            if (Mul.Dot && Mul.needsAddition() && Count > Unit.Registers / 4)
              Sum = fence(B, Sum);
            Latest = Sum;
          }
          if (PinsB)
            compat::keepAlive(B, Y);
        }
      }
      if (EndsRegion && (Group.Count > 1 || First + Held == PerColumn))
        compat::keepAlive(B, Latest);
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
        Origin OfB{scaled(Step, Form), From};
        if (!Chosen.IsDense)
          return readB(Form, OfB, Offset, {From, First, Count}, Index);
        CellVector Cells;
        for (Cell Sum : L[Index])
          Cells.push_back(Sum.isHole() ? Cell() : Cell{Offset, Sum.Column});
        return Right.read(OfB, Cells);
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
  Spreader(Form, Mul, Tree.shared().Target.Unit)
      .addUp(B, L, Sums, /*JoinsColumns=*/Form.Rows == P.Size.M);
  finish(At, L, Sums, (P.C || Block) && !Form.StartsFromC);
  Tree.memory().forget();
}

Value *Kernel::resumedSums(Origin At, const CellVector &L) {
  return Tree.quiet(Tree.memory().load(Block->Sums, At, L, Reach::Exact), L);
}

/// Whether a column of a tile may be written before the next is finished. Only
/// a plan of one tile has no test of overlap.
bool Kernel::mayWriteEarly() const {
  if (Block || !Chosen.hasOneTile(P.Size))
    return true;
  if (Expression != P.Result || !P.C)
    return Expression == P.Result;
  std::optional<View> C = matchLoad(*P.C);
  return C && C->Pointer == InMemory->Pointer &&
         C->Stride == InMemory->Stride && C->Element == InMemory->Element;
}

void Kernel::finish(Origin At, const Layout &L, const Vectors &Sums,
                    bool AddsC) {
  // Each part is what one store can write, so that a later load of it finds the
  // value in that store.
  Window W{P.extent(), At};
  SmallVector<std::pair<CellVector, Value *>, 0> Parts;
  auto Write = [&] {
    for (auto &[Cells, V] : Parts)
      Tree.memory().store(*InMemory, At, Cells, V);
    Parts.clear();
  };
  // Early stores free registers, which the parts of ragged columns need. But
  // AArch64's scheduler hurries a column towards its store, and spills for it.
  auto IsRagged = [&](const CellVector &Cells) {
    return Tree.memory().runs(*InMemory, Cells).size() > 1;
  };
  bool WritesEarly =
      InMemory && mayWriteEarly() &&
      (!Tree.shared().Target.Unit.IndexesElements || any_of(L, IsRagged));
  for (auto [Cells, Sum] : zip(L, Sums)) {
    if (WritesEarly && !Parts.empty() &&
        Parts.back().first[0].Column != Cells[0].Column)
      Write();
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
  if (InMemory)
    return Write();
  for (auto &[Cells, V] : Parts)
    InRegisters.add(V, Cells, P.extent());
  // In a crowded block some products are loops. InstCombine would sink the
  // arithmetic of all others past them, but not the loads, which then spill.
  if (Tree.shared().Target.Unit.Bits &&
      Tree.shared().StraightLength > MaxStraightInBlock)
    for (Value *V : make_second_range(Parts))
      compat::keepAlive(B, V);
}

} // namespace tessera::matrix
