//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of __builtin_matrix_multiply_add.
///
//===----------------------------------------------------------------------===//

#include "Call.h"
#include "IR/Matrix.h"
#include "Matrix/Checks.h"
#include "Types.h"

using namespace clang;

namespace tessera {
namespace {

struct Operand {
  unsigned Rows, Columns;
  QualType ElementType;
  Element Kind;
};

std::optional<Operand> asOperand(QualType T, const ASTContext &Context) {
  const auto *Matrix = T->getAs<ConstantMatrixType>();
  std::optional<Element> Kind =
      Matrix ? elementOf(Matrix->getElementType(), Context) : std::nullopt;
  if (!Kind)
    return std::nullopt;
  return Operand{Matrix->getNumRows(), Matrix->getNumColumns(),
                 Matrix->getElementType(), *Kind};
}

std::optional<Operand> checkOperand(const Call &C, unsigned I) {
  std::optional<Operand> Found = asOperand(C.type(I), C.context());
  const auto *Matrix = C.type(I)->getAs<ConstantMatrixType>();
  if (!Matrix)
    C.errorAt(I, "%ordinal0 argument must be a matrix (was %1)")
        << I + 1 << C.type(I);
  else if (!Found)
    C.errorAt(I, "matrices of %0 cannot be multiplied; cast to a matrix of a "
                 "standard integer or floating-point type")
        << Matrix->getElementType();
  return Found;
}

/// The operation is column-major. Row-major matrices are the transposes of
/// what it sees, and their product is that of the swapped transposes.
void emit(Call &Site, MultiplyAdd Op, bool IsRowMajor) {
  Expr *A = Site.arg(0), *B = Site.arg(1);
  if (IsRowMajor) {
    std::swap(A, B);
    std::swap(Op.A, Op.B);
    std::swap(Op.Size.M, Op.Size.N);
  }
  Site.emit(Op.name(), {A, B, Site.arg(2)}, Call::None);
}

} // namespace

bool canMultiplyAdd(const ASTContext &Context, ArrayRef<QualType> Types) {
  if (Types.size() != 3)
    return false;
  auto A = asOperand(Types[0], Context), B = asOperand(Types[1], Context),
       C = asOperand(Types[2], Context);
  return A && B && C && A->Columns == B->Rows && C->Rows == A->Rows &&
         C->Columns == B->Columns &&
         MultiplyAdd{{}, A->Kind, B->Kind, C->Kind}.hasValidElements();
}

void checkMultiplyAdd(Call &Site, bool IsRowMajor) {
  if (!Site.expectArgs(3))
    return;
  auto A = checkOperand(Site, 0), B = checkOperand(Site, 1),
       C = checkOperand(Site, 2);
  if (!A || !B || !C)
    return;
  MultiplyAdd Op{{A->Rows, B->Columns, A->Columns}, A->Kind, B->Kind, C->Kind};
  if (A->Columns != B->Rows)
    Site.errorAt(1, "2nd argument must have as many rows as the 1st has "
                    "columns (%0 vs %1)")
        << B->Rows << A->Columns;
  else if (C->Rows != A->Rows || C->Columns != B->Columns)
    Site.errorAt(
        2, "3rd argument must have the product's shape, %0x%1 (was %2x%3)")
        << A->Rows << B->Columns << C->Rows << C->Columns;
  else if (!Op.hasValidElements())
    Site.error("products of %0 and %1 cannot be summed in %2; use one "
               "element type, '__bf16' or '_Float16' into 'float', or 8- or "
               "16-bit integers into 32-bit ones")
        << A->ElementType << B->ElementType << C->ElementType;
  else
    emit(Site, Op, IsRowMajor);
}

} // namespace tessera
