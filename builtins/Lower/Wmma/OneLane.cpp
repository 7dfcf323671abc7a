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
#include "Lower/Matrix/Prepare/Lines.h"
#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Multiply.h"
#include "Lower/Wmma/Narrow.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SmallVectorExtras.h"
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

/// Runs \p Body for each i32 row and column of \p F, with their index.
void forEachElement(Builder &B, const Fragment &F,
                    function_ref<void(Value *, Value *, Value *)> Body) {
  emitLoop(B, B.getInt32(F.columns()), [&](Value *Column) {
    emitLoop(B, B.getInt32(F.rows()), [&](Value *Row) {
      Body(Row, Column,
           B.CreateAdd(Row, B.CreateMul(Column, B.getInt32(F.rows()))));
    });
  });
}

/// The fragment \p F whose elements \p Make gives.
Value *generate(Builder &B, const Fragment &F,
                function_ref<Value *(Value *, Value *, Value *)> Make) {
  Buffer Result(B,
                Constant::getNullValue(FixedVectorType::get(
                    typeOf(F.Type, B.getContext()), F.rows() * F.columns())));
  forEachElement(B, F, [&](Value *Row, Value *Column, Value *Index) {
    Result.set(Index, Make(Row, Column, Index));
  });
  return Result.whole();
}

/// The index in \p Scales of an operand's element.
Value *groupOf(Builder &B, const Fragment &Scales, Value *Row, Value *Column) {
  Value *&Depth = Scales.isRight() ? Row : Column;
  Depth = B.CreateUDiv(Depth, B.getInt32(Scales.Block));
  return B.CreateAdd(Row, B.CreateMul(Column, B.getInt32(Scales.rows())));
}

/// \p Matrix, of elements of \p From, as the fragment \p To.
Value *convert(Builder &B, Value *Matrix, Element From, const Fragment &To) {
  if (From == To.Type || (!isFormat(From) && !isFormat(To.Type)))
    return castElements(B, Matrix, From, To.Type);
  Buffer Source(B, Matrix);
  return generate(B, To, [&](Value *, Value *, Value *Index) {
    return castElements(B, Source.get(Index), From, To.Type);
  });
}

/// For additions, 4-bit elements and interleaved ones.
Value *transferEach(Builder &B, const Access &A) {
  const Fragment &F = A.Kind;
  trapOnSplitGranule(B, A);
  unsigned PerByte = divideCeil(8, bitsOf(F.Type));
  Access Bytes = A;
  Bytes.Stride = B.CreateUDiv(A.Stride, B.getInt32(PerByte));
  Buffer Tile(B, A.Stored ? A.Stored
                          : Constant::getNullValue(FixedVectorType::get(
                                A.ElementType, F.rows() * F.columns())));
  Buffer Places(
      B, ConstantDataVector::get(
             B.getContext(), map_to_vector(seq(A.Size.Col), [&](unsigned I) {
               return F.position(I);
             })));
  forEachElement(B, F, [&](Value *Line, Value *Along, Value *Index) {
    if (A.IsTransposed)
      std::swap(Line, Along);
    auto Transfer = [&]() -> Value * {
      Value *Place = Places.get(Along);
      Value *Address = Bytes.advance(B, A.Pointer, Line,
                                     B.CreateUDiv(Place, B.getInt32(PerByte)));
      if (A.Adds) {
        addAtomically(B, Address, Tile.get(Index));
        return nullptr;
      }
      Value *Shift = B.CreateTrunc(
          B.CreateShl(B.CreateURem(Place, B.getInt32(PerByte)), 2),
          B.getInt8Ty());
      Value *Mask = B.CreateShl(
          B.getInt8(maskTrailingOnes<uint8_t>(bitsOf(F.Type))), Shift);
      Value *Byte = B.CreateFreeze(B.CreateLoad(B.getInt8Ty(), Address));
      if (!A.Stored) {
        Tile.set(Index, B.CreateLShr(B.CreateAnd(Byte, Mask), Shift));
        return nullptr;
      }
      Value *Kept = B.CreateAnd(Byte, B.CreateNot(Mask));
      B.CreateStore(B.CreateOr(Kept, B.CreateShl(Tile.get(Index), Shift)),
                    Address);
      return nullptr;
    };
    Value *IsInside = B.getTrue();
    if (A.Rows) {
      IsInside = B.CreateICmpSLT(Line, A.Rows);
      IsInside = B.CreateAnd(IsInside, B.CreateICmpSLT(Along, A.Columns));
    }
    emitBranch(B, IsInside, Transfer, [] { return nullptr; });
  });
  return A.Stored ? nullptr : Tile.whole();
}

/// Copies the part of each line that lies inside the extent. \p Tile holds the
/// lines one after the other.
void copyInside(Builder &B, const Access &A, Value *Tile) {
  auto Clamp = [&](Value *Given, unsigned Most) {
    return Given ? B.CreateBinaryIntrinsic(Intrinsic::smin, Given,
                                           B.getInt32(Most))
                 : B.getInt32(Most);
  };
  Value *Rows = Clamp(A.Rows, A.Size.Row),
        *Columns = Clamp(A.Columns, A.Size.Col), *Zero = B.getInt32(0);
  auto CopyLine = [&](Value *Row) {
    Value *Own = B.CreateInBoundsGEP(A.ElementType, Tile,
                                     B.CreateMul(Row, B.getInt32(A.Size.Col)));
    Value *Theirs = A.advance(B, A.Pointer, Row, Zero);
    Align Alignment(A.ElementBytes);
    B.CreateMemCpy(A.Stored ? Theirs : Own, Alignment, A.Stored ? Own : Theirs,
                   Alignment, B.CreateMul(Columns, B.getInt32(A.ElementBytes)));
  };
  auto Copy = [&] {
    emitLoop(B, Rows, CopyLine);
    return nullptr;
  };
  Value *HasRows = B.CreateICmpSGT(Rows, Zero);
  emitBranch(B, B.CreateAnd(HasRows, B.CreateICmpSGT(Columns, Zero)), Copy,
             [] { return nullptr; });
}

/// Whether the matrix intrinsics cannot access the tile where it lies.
Value *needsCopy(Builder &B, const Access &A) {
  // The verifier refuses a constant stride that makes lines overlap, such as 0.
  if (!A.Rows && !isa<ConstantInt>(A.Stride))
    return B.getFalse();
  Value *Length = B.getInt32(A.Size.Col);
  Value *Needs = B.CreateICmpULT(A.Stride, Length);
  if (!A.Rows)
    return Needs;
  Needs = B.CreateOr(Needs, B.CreateICmpSLT(A.Rows, B.getInt32(A.Size.Row)));
  return B.CreateOr(Needs, B.CreateICmpSLT(A.Columns, Length));
}

/// A tile that is not whole goes through a temporary. Only the address and the
/// stride differ then, so a product reads and writes a whole tile in place.
Value *transfer(Builder &B, const Access &A) {
  if (A.Adds || A.Kind.granule() != 1)
    return transferEach(B, A);
  // To the matrix intrinsics, each line of memory is a column.
  unsigned Length = A.Size.Col, Count = A.Size.Row;
  Value *Pointer = A.Pointer, *Stride = B.CreateZExt(A.Stride, B.getInt64Ty());
  Align Alignment(A.ElementBytes);
  Value *Copies = needsCopy(B, A), *Tile = nullptr;
  uint64_t Bytes = uint64_t(Length) * Count * A.ElementBytes;
  if (Copies != B.getFalse()) {
    Tile = matrix::createTemporary(B, Bytes, TemporaryAlignment);
    Pointer = B.CreateSelect(
        Copies, B.CreateAddrSpaceCast(Tile, Pointer->getType()), Pointer);
    Stride = B.CreateSelect(Copies, B.getInt64(Length), Stride);
  }
  auto Copy = [&] {
    if (!A.Stored)
      B.CreateMemSet(Tile, B.getInt8(0), Bytes, TemporaryAlignment);
    copyInside(B, A, Tile);
    return nullptr;
  };

  if (A.Stored)
    MatrixBuilder(B).CreateColumnMajorStore(
        A.IsTransposed ? A.Stored : transpose(B, A.Stored, Count, Length),
        Pointer, Alignment, Stride, /*IsVolatile=*/false, Length, Count);
  if (Tile)
    emitBranch(B, Copies, Copy, [] { return nullptr; });
  if (A.Stored)
    return nullptr;
  Value *Lines = MatrixBuilder(B).CreateColumnMajorLoad(
      A.ElementType, Pointer, Alignment, Stride, /*IsVolatile=*/false, Length,
      Count);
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
  if (Length(From) == 1 && Length(To) > 1 && !isFormat(From.Type) &&
      !isFormat(To.Type))
    return matrix::repeatLine(
        B, castElements(B, Call.getArgOperand(0), From.Type, To.Type),
        {To.rows(), To.columns()}, /*IsColumn=*/ByRows);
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

/// The operand \p Side, 0 or 1, of a product, in a type that holds it and its
/// scale exactly.
Operand widen(Builder &B, const WmmaOp &Op, CallInst &Call, unsigned Side) {
  const Fragment &From = Op.Fragments[1 + Side];
  Element A = Op.Fragments[1].Type, Other = Op.Fragments[2].Type;
  Value *Matrix = Call.getArgOperand(Side);
  Fragment To = From;
  if (Op.What == WmmaOp::MultiplyAdd) {
    if (isNarrowProduct(A, Other))
      To.Type = !isInteger(sumTypeOf(A, Other)) ? Element::F32
                : isFormat(From.Type)           ? Element::S8
                                                : From.Type;
    return {To, convert(B, Matrix, From.Type, To)};
  }
  const Fragment &Scales = Op.Fragments[4 + Side];
  To.Type = Element::F64;
  Buffer Source(B, Matrix), Codes(B, Call.getArgOperand(3 + Side));
  return {To, generate(B, To, [&](Value *Row, Value *Column, Value *Index) {
            Value *Code = Codes.get(groupOf(B, Scales, Row, Column));
            Value *Product =
                castElements(B, Source.get(Index), From.Type, To.Type);
            for (Value *Factor : factorsOfScales(B, Code, Scales.Block))
              Product = B.CreateFMul(
                  Product, castElements(B, Factor, Element::F32, To.Type));
            return Product;
          })};
}

Value *dequantizeAll(Builder &B, const WmmaOp &Op, CallInst &Call) {
  Buffer Weights(B, Call.getArgOperand(0)), Scales(B, Call.getArgOperand(1)),
      Zeros(B, Call.getArgOperand(2));
  return generate(
      B, Op.Fragments[0], [&](Value *Row, Value *Column, Value *Index) {
        Value *Group = groupOf(B, Op.Fragments[2], Row, Column);
        Value *Weight = Weights.get(Index), *Scale = Scales.get(Group);
        return dequantize(B, Op, Weight, Scale, Zeros.get(Group));
      });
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
  case WmmaOp::AtomicAdd:
    return transfer(B, Access(Op, Call));
  case WmmaOp::MultiplyAdd:
  case WmmaOp::MultiplyScaled: {
    Product P = productOf(Op, Call);
    P.A = widen(B, Op, Call, 0);
    P.B = widen(B, Op, Call, 1);
    return Op.Saturate ? multiplySaturating(B, P, Multiply) : Multiply(P);
  }
  case WmmaOp::Dequantize:
    return dequantizeAll(B, Op, Call);
  case WmmaOp::Row:
    return B.CreateURem(First, B.getInt32(F.rows()));
  case WmmaOp::Column:
    return B.CreateUDiv(First, B.getInt32(F.rows()));
  case WmmaOp::Convert:
    return convert(B, First, From.Type, F);
  case WmmaOp::Transpose:
    return convert(B, transpose(B, First, From.rows(), From.columns()),
                   From.Type, F);
  default:
    return reduce(B, Op, Call);
  }
}

} // namespace tessera
