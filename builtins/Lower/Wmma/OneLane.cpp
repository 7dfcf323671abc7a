//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one lane holds the whole tile, so a fragment is a column-major matrix.
/// Its up to 16,384 elements cannot be handled one by one as a GPU lane's few
/// are: operations become matrix operations, or else loops.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/OneLane.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Multiply.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/MatrixBuilder.h"

using namespace llvm;

namespace tessera {
namespace {

Value *transpose(Builder &B, Value *Matrix, unsigned Rows, unsigned Columns) {
  return MatrixBuilder(B).CreateMatrixTranspose(Matrix, Rows, Columns);
}

/// A vector in stack memory, for loops to index.
class Buffer {
public:
  Buffer(Builder &B, Value *Initial)
      : B(B), T(Initial->getType()),
        Memory(matrix::createTemporary(B, T->getPrimitiveSizeInBits() / 8,
                                       TemporaryAlignment)) {
    B.CreateAlignedStore(Initial, Memory, TemporaryAlignment);
  }

  Value *address(Value *Index) {
    return B.CreateInBoundsGEP(T->getScalarType(), Memory, Index);
  }
  Value *get(Value *Index) {
    return B.CreateLoad(T->getScalarType(), address(Index));
  }
  void set(Value *Index, Value *V) { B.CreateStore(V, address(Index)); }
  Value *whole() { return B.CreateAlignedLoad(T, Memory, TemporaryAlignment); }

private:
  Builder &B;
  Type *T;
  Value *Memory;
};

/// Copies the part of each line that lies inside the extent. \p Lines holds the
/// lines one after the other.
Value *transferInside(Builder &B, const Access &A, Value *Lines) {
  Buffer Tile(B, Lines);
  Value *Rows =
      B.CreateBinaryIntrinsic(Intrinsic::smin, A.Rows, B.getInt32(A.Size.Row));
  Value *Columns = B.CreateBinaryIntrinsic(Intrinsic::smin, A.Columns,
                                           B.getInt32(A.Size.Col));
  Value *Zero = B.getInt32(0);
  auto CopyLine = [&](Value *Row) {
    Value *Own = Tile.address(B.CreateMul(Row, B.getInt32(A.Size.Col)));
    Value *Theirs = A.advance(B, A.Pointer, Row, Zero);
    Align Alignment(A.ElementBytes);
    B.CreateMemCpy(A.Stored ? Theirs : Own, Alignment, A.Stored ? Own : Theirs,
                   Alignment, B.CreateMul(Columns, B.getInt32(A.ElementBytes)));
  };
  auto Copy = [&] {
    emitLoop(B, Rows, CopyLine);
    return nullptr;
  };
  emitBranch(
      B,
      B.CreateAnd(B.CreateICmpSGT(Rows, Zero), B.CreateICmpSGT(Columns, Zero)),
      Copy, [] { return nullptr; });
  return A.Stored ? nullptr : Tile.whole();
}

Value *transfer(Builder &B, const Access &A) {
  // To the matrix intrinsics, each line of memory is a column.
  unsigned Length = A.Size.Col, Count = A.Size.Row;
  Value *Stride = B.CreateZExt(A.Stride, B.getInt64Ty());
  Align Alignment(A.ElementBytes);
  // The verifier refuses a constant stride that makes lines overlap, such as 0.
  auto *Known = dyn_cast<ConstantInt>(A.Stride);
  Access Inside = A;
  if (!A.Rows) {
    Inside.Rows = B.getInt32(Count);
    Inside.Columns = B.getInt32(Length);
  }
  bool IsPlain = !A.Rows && !(Known && Known->getZExtValue() < Length);

  if (A.Stored) {
    Value *Lines =
        A.IsTransposed ? A.Stored : transpose(B, A.Stored, Count, Length);
    if (!IsPlain)
      return transferInside(B, Inside, Lines);
    MatrixBuilder(B).CreateColumnMajorStore(Lines, A.Pointer, Alignment, Stride,
                                            /*IsVolatile=*/false, Length,
                                            Count);
    return nullptr;
  }
  Value *Lines =
      IsPlain ? MatrixBuilder(B).CreateColumnMajorLoad(
                    A.ElementType, A.Pointer, Alignment, Stride,
                    /*IsVolatile=*/false, Length, Count)
              : transferInside(B, Inside,
                               Constant::getNullValue(FixedVectorType::get(
                                   A.ElementType, Length * Count)));
  return A.IsTransposed ? Lines : transpose(B, Lines, Length, Count);
}

Value *reduce(Builder &B, const WmmaOp &Op, CallInst &Call) {
  const Fragment &To = Op.Fragments[0], &From = Op.Fragments[1];
  bool ByRows = Op.What == WmmaOp::ReduceRows;
  auto Length = [&](const Fragment &F) {
    return ByRows ? F.columns() : F.rows();
  };
  auto Index = [&](const Fragment &F, Value *Line, Value *Place) {
    return B.CreateAdd(
        ByRows ? Line : Place,
        B.CreateMul(ByRows ? Place : Line, B.getInt32(F.rows())));
  };
  Element Wide = sumTypeOf(From.Type);
  Buffer Source(B, Call.getArgOperand(0)),
      Result(B, Constant::getNullValue(Call.getType()));
  Buffer Total(B, Constant::getNullValue(
                      FixedVectorType::get(typeOf(Wide, B.getContext()), 1)));
  Value *First = B.getInt32(0);
  emitLoop(B, B.getInt32(ByRows ? From.rows() : From.columns()),
           [&](Value *Line) {
             auto Term = [&](Value *Place) {
               return castElements(B, Source.get(Index(From, Line, Place)),
                                   From.Type, Wide);
             };
             Total.set(First, Term(First));
             if (Length(From) > 1)
               emitLoop(B, B.getInt32(Length(From) - 1), [&](Value *Place) {
                 Value *Next = Term(B.CreateAdd(Place, B.getInt32(1)));
                 Total.set(First, makeSafeInLoop(combine(
                                      B, Op.Combine, Total.get(First), Next)));
               });
             Value *Reduced = castElements(B, Total.get(First), Wide, To.Type);
             emitLoop(B, B.getInt32(Length(To)), [&](Value *Place) {
               Result.set(Index(To, Line, Place), Reduced);
             });
           });
  return Result.whole();
}

} // namespace

Value *lowerForOneLane(Builder &B, const WmmaOp &Op, CallInst &Call) {
  const Fragment &F = Op.Fragments.front(), &From = Op.Fragments.back();
  Value *First = Call.getArgOperand(0);
  auto Multiply = [&](const Product &P) {
    return multiplyInLane(B, F.Size, P);
  };
  switch (Op.What) {
  case WmmaOp::Load:
  case WmmaOp::Store:
    return transfer(B, Access(Op, Call));
  case WmmaOp::MultiplyAdd:
    return Op.Saturate ? multiplySaturating(B, productOf(Op, Call), Multiply)
                       : Multiply(productOf(Op, Call));
  case WmmaOp::Row:
    return B.CreateURem(First, B.getInt32(F.rows()));
  case WmmaOp::Column:
    return B.CreateUDiv(First, B.getInt32(F.rows()));
  case WmmaOp::Convert:
    return castElements(B, First, From.Type, F.Type);
  case WmmaOp::Transpose:
    return castElements(B, transpose(B, First, From.rows(), From.columns()),
                        From.Type, F.Type);
  default:
    return reduce(B, Op, Call);
  }
}

} // namespace tessera
