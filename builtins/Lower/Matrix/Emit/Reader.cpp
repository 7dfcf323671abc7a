//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks a statement's tree, and repeats its operations on vectors that fit the
/// registers.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Reader.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Fills the holes of \p Vector with copies of one of its real elements.
Value *withoutHoles(Builder &B, Value *Vector, const CellVector &L) {
  unsigned Filled = find_if(L, [](Cell C) { return !C.isHole(); }) - L.begin();
  return gather(B,
                map_to_vector(seq<unsigned>(L.size()), [&](unsigned Position) {
                  return Pick{Vector, L[Position].isHole() ? Filled : Position};
                }));
}

/// Does to \p Operands, of \p Width positions, what \p I does to its own.
Value *repeatOn(Builder &B, Instruction &I, ArrayRef<Value *> Operands,
                unsigned Width) {
  Type *T = FixedVectorType::get(I.getType()->getScalarType(), Width);
  if (auto *Old = dyn_cast<IntrinsicInst>(&I)) {
    CallInst *Call = B.CreateIntrinsic(T, Old->getIntrinsicID(), Operands);
    Call->copyIRFlags(Old);
    if (Old->isStrictFP())
      Call->addFnAttr(Attribute::StrictFP);
    return Call;
  }
  Instruction *Copy = I.clone();
  Copy->mutateType(T);
  for (auto [Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  return B.Insert(Copy);
}

/// The rows of \p L, if it holds neighbouring rows of one column and no more.
unsigned rowsOfOneColumn(const CellVector &L) {
  unsigned Count = 0;
  while (Count < L.size() && !L[0].isHole() &&
         L[Count] == Cell{L[0].Row + Count, L[0].Column})
    ++Count;
  return all_of(drop_begin(L, Count), [](Cell C) { return C.isHole(); }) ? Count
                                                                         : 0;
}

} // namespace

Reader::Reader(Builder &B, Emission &Shared, const Statement &S)
    : B(B), Shared(Shared), S(S), Access(B, Shared.Target.Unit),
      Head(B.GetInsertBlock()), Before(B.GetInsertPoint()->getPrevNode()) {}

const Pieces &Reader::piecesOf(Value *V) {
  return Shared.InRegisters.try_emplace(V, V).first->second;
}

/// Puts a constant or a matrix in registers where loops can index it.
View Reader::spill(Value *V) {
  if (auto Found = Spilled.find(V); Found != Spilled.end())
    return Found->second;
  Extent Size = Shared.Matrices.extentOf(V);
  View To{nullptr, V->getType()->getScalarType(), Size, nullptr, Align(16)};
  if (auto *C = dyn_cast<Constant>(V)) {
    auto *Table =
        new GlobalVariable(*Head->getModule(), C->getType(), true,
                           GlobalValue::PrivateLinkage, C, "matrix.constant");
    Table->setAlignment(To.Alignment);
    Table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    To.Pointer = Table;
  } else {
    Builder Early(Before ? Before->getNextNode() : &Head->front());
    To.Pointer = createTemporary(Early, To.denseBytes(), To.Alignment);
    Memory Stores(Early, Shared.Target.Unit);
    for (const CellVector &L : Shared.Matrices.layoutOf(Size, To.Element))
      Stores.store(To, {}, L, piecesOf(V).read(Early, L, Size));
  }
  return Spilled.try_emplace(V, To).first->second;
}

Value *Reader::readLeaf(Value *V, const Window &W, const CellVector &L) {
  if (Value *Scalar = Shared.Matrices.splatOf(V))
    return B.CreateVectorSplat(L.size(), Scalar);
  auto *I = dyn_cast<Instruction>(V);
  if (I && S.Fused.contains(I))
    return Access.load(matchLoad(I)->as(W.Size), W.At, L, W.How);
  if (W.At.isConstant() && !(isa<Constant>(V) && Shared.Matrices.isLarge(V)))
    return piecesOf(V).read(B, L, W.Size);
  return Access.load(spill(V).as(W.Size), W.At, L, W.How);
}

Value *Reader::insert(Instruction &Insert, const Window &W, const CellVector &L,
                      Value *Vector) {
  Value *Scalar = Insert.getOperand(1);
  auto Narrow = [&](Value *V) {
    return B.CreateZExtOrTrunc(V, B.getInt32Ty());
  };
  Value *Index = Narrow(Insert.getOperand(2));
  if (W.At.Row.Value)
    Index = B.CreateSub(Index, Narrow(W.At.Row.Value));
  if (W.At.Column.Value)
    Index = B.CreateSub(
        Index, B.CreateMul(Narrow(W.At.Column.Value), B.getInt32(W.Size.Rows)));
  auto Indices = map_to_vector(L, [&](Cell C) -> Constant * {
    return B.getInt32(C.isHole() ? INT32_MAX : C.indexIn(W.Size));
  });
  if (!isa<ConstantInt>(Index))
    return B.CreateSelect(B.CreateICmpEQ(B.CreateVectorSplat(L.size(), Index),
                                         ConstantVector::get(Indices)),
                          B.CreateVectorSplat(L.size(), Scalar), Vector);
  for (auto [Position, Here] : enumerate(Indices))
    if (Here == Index)
      Vector = B.CreateInsertElement(Vector, Scalar, Position);
  return Vector;
}

Vectors Reader::readElementwise(Instruction &I, const Window &W,
                                ArrayRef<CellVector> L) {
  SmallVector<Vectors, 3> Inputs;
  for (Value *Operand : inputsOf(I))
    Inputs.push_back(Operand->getType()->isVectorTy()
                         ? read(Operand, W, L)
                         : Vectors(L.size(), Operand));
  bool MayTrap = I.isIntDivRem() || isa<ConstrainedFPIntrinsic>(I);
  return map_to_vector(seq(L.size()), [&](size_t Index) {
    if (isa<InsertElementInst>(I))
      return insert(I, W, L[Index], Inputs[0][Index]);
    auto Operands = map_to_vector(Inputs, [&](const Vectors &Input) {
      Value *V = Input[Index];
      return MayTrap && V->getType()->isVectorTy()
                 ? withoutHoles(B, V, L[Index])
                 : V;
    });
    return repeatOn(B, I, Operands, L[Index].size());
  });
}

/// Reads cells of the transpose of \p V. Vectors from neighbouring columns are
/// read as one block and turned in registers; others, cell by cell.
Vectors Reader::readTransposed(Value *V, const Window &W,
                               ArrayRef<CellVector> L) {
  Vectors Result(L.size());
  for (auto [Index, First] : enumerate(L)) {
    if (Result[Index])
      continue;
    unsigned Rows = rowsOfOneColumn(First), Width = First.size();
    SmallVector<size_t> Block;
    for (size_t Next = Index; Rows && Next < L.size() && Block.size() < Width;
         ++Next)
      if (!Result[Next] && L[Next].size() == Width &&
          rowsOfOneColumn(L[Next]) == Rows &&
          L[Next][0] ==
              Cell{First[0].Row, First[0].Column + unsigned(Block.size())})
        Block.push_back(Next);

    if (Block.size() < 2) {
      CellVector Swapped = First;
      for (Cell &C : Swapped)
        std::swap(C.Row, C.Column);
      Result[Index] = readOne(V, W.transposed(), Swapped);
      continue;
    }
    Vectors Square =
        read(V, W.transposed(),
             columnLayout({First[0].Column, First[0].Row},
                          {unsigned(Block.size()), Rows}, Width, Width));
    Square.resize(Width, PoisonValue::get(Square[0]->getType()));
    transposeSquare(B, Square);
    for (auto [Member, Vector] : zip(Block, Square))
      Result[Member] = Vector;
  }
  return Result;
}

Vectors Reader::read(Value *V, const Window &W, ArrayRef<CellVector> L) {
  if (V == Given.first)
    return {Given.second};
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !S.Fused.contains(I) || matchLoad(I))
    return map_to_vector(
        L, [&](const CellVector &One) { return readLeaf(V, W, One); });
  if (matchTranspose(I))
    return readTransposed(I->getOperand(0), W, L);
  return readElementwise(*I, W, L);
}

Value *Reader::readGiven(Value *V, const Window &W, const CellVector &L,
                         Value *Known, Value *Vector) {
  SaveAndRestore Bind(Given, {Known, Vector});
  return readOne(V, W, L);
}

Value *Reader::quiet(Value *Vector, const CellVector &L) {
  return B.getIsFPConstrained() ? withoutHoles(B, Vector, L) : Vector;
}

Window Reader::inside(const Window &W, Origin At) {
  auto Add = [&](Counter X, Counter Y) -> Counter {
    if (!X.Value || !Y.Value)
      return X.Value ? X : Y;
    Value *&Sum = Offsets[{B.GetInsertBlock(), X.Value, Y.Value}];
    if (!Sum)
      Sum = B.CreateAdd(X.Value, Y.Value, "", true, true);
    return {Sum, X.Max + Y.Max};
  };
  return {W.Size, {Add(W.At.Row, At.Row), Add(W.At.Column, At.Column)}, W.How};
}

bool Reader::contains(Value *V,
                      function_ref<bool(Instruction *)> Predicate) const {
  auto *I = dyn_cast<Instruction>(V);
  return I && S.Fused.contains(I) &&
         (Predicate(I) || any_of(inputsOf(*I), [&](Value *Operand) {
            return contains(Operand, Predicate);
          }));
}

bool Reader::runsAlongRows(Value *V, bool IsTransposed) const {
  if (!V->getType()->isVectorTy() || Shared.Matrices.splatOf(V))
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !S.Fused.contains(I) || matchLoad(I))
    return IsTransposed;
  if (matchTranspose(I))
    return runsAlongRows(I->getOperand(0), !IsTransposed);
  return all_of(inputsOf(*I), [&](Value *Operand) {
    return runsAlongRows(Operand, IsTransposed);
  });
}

unsigned Reader::lengthOf(Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !S.Fused.contains(I))
    return 0;
  if (matchLoad(I))
    return 1;
  if (matchTranspose(I))
    return 1 + lengthOf(I->getOperand(0));
  // 16-bit floats are widened and rounded for each operation.
  Type *T = I->getType()->getScalarType();
  unsigned Length = T->isBFloatTy()                     ? 12
                    : !T->isHalfTy()                    ? 1
                    : Shared.Target.Unit.ConvertsHalves ? 3
                                                        : 60;
  if (std::optional<Product> P = Product::match(I))
    return Length + (P->C ? lengthOf(*P->C) : 0);
  for (Value *Operand : inputsOf(*I))
    Length += lengthOf(Operand);
  return Length;
}

void Reader::readAll(Value *V, Extent Size, bool IsDense, Type *Widest,
                     BlockConsumer Consume, const Window *Within) {
  const Machine &Target = Shared.Target;
  unsigned Width = Target.Unit.width(Widest);
  bool Transposes = false;
  contains(V, [&](Instruction *I) {
    std::optional<View> From = matchLoad(I);
    Width = std::min(Width, Target.Unit.width(I->getType()->getScalarType()));
    Transposes |= matchTranspose(I).has_value();
    IsDense &= !From || From->isDense();
    return false;
  });

  bool IsShort = Target.IsCompact || lengthOf(V) > 8;
  Extent Block{IsShort ? Width : 4 * Width, 1};
  if (Transposes) {
    Width = std::min(Width, IsShort ? 2U : 8U);
    Block = {Width, Width};
  } else if (IsDense && !Within) {
    Size = {Size.size(), 1};
  }
  forEachBlock(B, Size, Block, Width, [&](Origin At, const Layout &L) {
    Window W{Size, At};
    Consume(W, L, read(V, Within ? inside(*Within, At) : W, L));
  });
}

} // namespace tessera::matrix
