//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns into errors the uses of matrix types on which Clang would crash, or
/// that it would silently misread.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "Matrix/Checks.h"
#include "Matrix/Detail.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tessera {
namespace {

constexpr uint64_t MaxElements = 1024 * 1024;

/// Clang sizes a matrix as an array, but reads it as a vector, with no padding.
bool isPadded(const ASTContext &Context, QualType T) {
  if (T->isIntegerType())
    return Context.getIntWidth(T) != Context.getTypeSize(T);
  return !T->isBFloat16Type() &&
         llvm::APFloat::getSizeInBits(Context.getFloatTypeSemantics(T)) !=
             Context.getTypeSize(T);
}

void checkStridedAccess(ASTContext &Context, const CallExpr &Call) {
  unsigned ID = Call.getBuiltinCallee();
  if (ID != clang::Builtin::BI__builtin_matrix_column_major_load &&
      ID != clang::Builtin::BI__builtin_matrix_column_major_store)
    return;
  const Expr *Matrix = isMatrix(&Call) ? &Call : Call.getArg(0);
  const auto *T = Matrix->getType()->getAs<MatrixType>();
  if (T && T->getElementType()->isRealType() &&
      isPadded(Context, T->getElementType()))
    error(Context, Call.getExprLoc(),
          "%0 has padding in an array but none in a matrix; copy the elements "
          "one by one, or use a type that fills its bytes, such as 'double'")
        << T->getElementType();
}

void checkBinary(ASTContext &Context, BinaryOperator &Op) {
  if (!isMatrix(&Op) || Op.isCommaOp())
    return;
  for (const Expr *Operand : {Op.getLHS(), Op.getRHS()})
    if (Operand->IgnoreParenImpCasts()->getType()->isAnyComplexType())
      error(Context, Operand->getExprLoc(),
            "a matrix has no imaginary part, so that of %0 would be lost; use "
            "'__real__'")
          << Operand->IgnoreParenImpCasts()->getType()
          << Operand->getSourceRange();
  mendScalarAddend(Context, Op);
}

/// Clang reads `m[i][j][k]` as `m[i][k]`; only the source still has the j.
void checkSubscript(ASTContext &Context, const MatrixSubscriptExpr &E) {
  if (E.isIncomplete() || E.getRBracketLoc().isMacroID())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation At =
      Sources.getExpansionRange(E.getRowIdx()->getEndLoc()).getEnd();
  SourceLocation Column =
      Sources.getExpansionLoc(E.getColumnIdx()->getBeginLoc());
  if (At.isInvalid() || Column.isInvalid() ||
      !Sources.isWrittenInSameFile(At, Column))
    return;
  unsigned Opened = 0;
  while (std::optional<Token> Next =
             Lexer::findNextToken(At, Sources, Context.getLangOpts())) {
    At = Next->getLocation();
    if (!(At < Column) || Next->is(tok::hash))
      return;
    if (Next->is(tok::l_square) && ++Opened == 2)
      return void(error(Context, At, "a matrix takes two subscripts")
                  << E.getSourceRange());
  }
}

void checkEmptyList(ASTContext &Context, InitListExpr &List) {
  if (const Expr *Element = droppedElement(Context, List))
    error(Context, Element->getExprLoc(),
          "a matrix cannot be initialized from a list of elements; load it "
          "from an array with __builtin_matrix_column_major_load")
        << Element->getSourceRange();
  else
    mendEmptyList(Context, List);
}

bool isZero(const ASTContext &Context, const Expr *E) {
  bool Value;
  return E->getType()->isRealType() && !E->HasSideEffects(Context) &&
         E->EvaluateAsBooleanCondition(Value, Context) && !Value;
}

} // namespace

const Expr *droppedElement(const ASTContext &Context,
                           const InitListExpr &List) {
  if (const InitListExpr *Written = List.getSyntacticForm())
    for (const Expr *Element : Written->inits())
      if (!isZero(Context, Element))
        return Element;
  return nullptr;
}

void checkMatrixType(ASTContext &Context, QualType Matrix, SourceLocation At) {
  QualType Element = Matrix->castAs<ConstantMatrixType>()->getElementType();
  if (!Element->isRealType() || Element->isBooleanType())
    error(
        Context, At,
        "invalid matrix element type %0; use an integer or floating-point type")
        << Element;
}

void checkMatrixValue(ASTContext &Context, QualType Matrix, SourceLocation At) {
  const auto *T = Matrix->castAs<ConstantMatrixType>();
  QualType Element = T->getElementType();
  if (Element->isIntegerType() && !Element->isBooleanType() &&
      isPadded(Context, Element))
    error(Context, At,
          "invalid matrix element type %0, which has padding; use a type that "
          "fills its bytes, such as 'int'")
        << Element;
  else if (uint64_t(T->getNumRows()) * T->getNumColumns() > MaxElements)
    error(Context, At,
          "a %0x%1 matrix has more than %2 elements; work on tiles of it, with "
          "__builtin_matrix_column_major_load")
        << T->getNumRows() << T->getNumColumns() << unsigned(MaxElements);
}

void checkMatrixUse(ASTContext &Context, Stmt &E) {
  mendZeros(Context, E);
  mendArrays(Context, E);
  if (auto *Op = dyn_cast<BinaryOperator>(&E))
    checkBinary(Context, *Op);
  else if (auto *List = dyn_cast<InitListExpr>(&E); List && isEmptyList(List))
    checkEmptyList(Context, *List);
  else if (auto *Subscript = dyn_cast<MatrixSubscriptExpr>(&E))
    checkSubscript(Context, *Subscript);
  else if (auto *Call = dyn_cast<CallExpr>(&E); Call && !Call->containsErrors())
    checkStridedAccess(Context, *Call);
  else if (auto *Abandoned = dyn_cast<RecoveryExpr>(&E))
    checkAbandonedExpr(Context, *Abandoned);
}

} // namespace tessera
