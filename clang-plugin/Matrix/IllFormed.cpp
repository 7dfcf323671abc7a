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
  if (ID != Builtin::BI__builtin_matrix_column_major_load &&
      ID != Builtin::BI__builtin_matrix_column_major_store)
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

/// \p Vector, which has as many elements as the type \p Matrix, as a matrix.
Expr *asMatrix(ASTContext &Context, Expr *Vector, QualType Matrix) {
  return ImplicitCastExpr::Create(Context, Matrix, CK_BitCast, Vector, nullptr,
                                  VK_PRValue, FPOptionsOverride());
}

QualType flatType(ASTContext &Context, QualType Matrix) {
  const auto *T = Matrix->castAs<ConstantMatrixType>();
  return Context.getVectorType(
      T->getElementType(), T->getNumElementsFlattened(), VectorKind::Generic);
}

/// Clang contracts `m * 2 + 1` and `m + x * y` before it spreads the scalar
/// over a matrix, which makes ill-typed IR.
void mendScalarAddend(ASTContext &Context, BinaryOperator &Op) {
  if (!Op.isAdditiveOp() && Op.getOpcode() != BO_AddAssign &&
      Op.getOpcode() != BO_SubAssign)
    return;
  QualType Matrix = Op.getType().getUnqualifiedType();
  QualType Element = Matrix->castAs<MatrixType>()->getElementType();
  for (Stmt *&Child : Op.children()) {
    auto *Scalar = cast<Expr>(Child);
    if (Element->isRealFloatingType() &&
        Context.hasSameUnqualifiedType(Scalar->getType(), Element))
      Child = asMatrix(Context,
                       ImplicitCastExpr::Create(
                           Context, flatType(Context, Matrix), CK_VectorSplat,
                           Scalar, nullptr, VK_PRValue, FPOptionsOverride()),
                       Matrix);
  }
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

bool isZero(const ASTContext &Context, const Expr *E) {
  bool Value;
  return E->getType()->isRealType() && !E->HasSideEffects(Context) &&
         E->EvaluateAsBooleanCondition(Value, Context) && !Value;
}

/// The first element of \p List that matters. In C, Clang drops them all with
/// no more than a warning.
const Expr *droppedElement(const ASTContext &Context,
                           const InitListExpr &List) {
  if (const InitListExpr *Written = List.getSyntacticForm())
    for (const Expr *Element : Written->inits())
      if (!isZero(Context, Element))
        return Element;
  return nullptr;
}

bool isEmptyList(const Expr *E) {
  const auto *List = dyn_cast<InitListExpr>(E);
  return List && List->getNumInits() == 0 && isMatrix(List);
}

/// A matrix of zeros that Clang emits right and at once. For `T()` it emits an
/// array, and for `T{}` it takes quadratic time and memory.
Expr *zeroMatrix(ASTContext &Context, const Expr &Like) {
  const auto *T = Like.getType()->castAs<ConstantMatrixType>();
  // A vector of three is padded to four.
  if (T->getNumElementsFlattened() == 3) {
    auto *List = new (Context)
        InitListExpr(Context, Like.getBeginLoc(), {}, Like.getEndLoc());
    List->setType(Like.getType());
    return List;
  }
  return asMatrix(Context,
                  new (Context)
                      ImplicitValueInitExpr(flatType(Context, Like.getType())),
                  Like.getType());
}

void mendZeros(ASTContext &Context, Stmt &Parent) {
  for (Stmt *&Child : Parent.children())
    if (auto *E = dyn_cast_or_null<Expr>(Child); E && isMatrix(E))
      if (isa<CXXScalarValueInitExpr>(E) ||
          (isEmptyList(E) && !droppedElement(Context, *cast<InitListExpr>(E))))
        Child = zeroMatrix(Context, *E);
}

/// Whether CodeGen loads the matrix \p E as the array that it is in memory, and
/// then takes it for a vector. Most targets return a matrix through memory.
bool isLoadedAsArray(const ASTContext &Context, const Expr &E) {
  const llvm::Triple &Target = Context.getTargetInfo().getTriple();
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return !Target.isX86() && !Target.isAArch64() && !Target.isGPU() &&
           Call->isPRValue();
  const auto *Cast = dyn_cast<CastExpr>(&E);
  return isa<AtomicExpr>(E) ||
         (Cast && Cast->getCastKind() == CK_AtomicToNonAtomic);
}

/// Puts each such value through `(T){value}`, which stores either form.
void mendArrays(ASTContext &Context, Stmt &Parent) {
  // A musttail call must stay the operand of its `return`.
  if (isa<CompoundLiteralExpr, ReturnStmt>(Parent))
    return;
  for (Stmt *&Child : Parent.children()) {
    auto *E = dyn_cast_or_null<Expr>(Child);
    if (!E || !isMatrix(E) || !isLoadedAsArray(Context, *E))
      continue;
    QualType T = E->getType().getUnqualifiedType();
    auto *Copy = new (Context) CompoundLiteralExpr(
        E->getBeginLoc(), Context.getTrivialTypeSourceInfo(T), T, VK_LValue, E,
        /*fileScope=*/false);
    Child = ImplicitCastExpr::Create(Context, T, CK_LValueToRValue, Copy,
                                     nullptr, VK_PRValue, FPOptionsOverride());
  }
}

void checkEmptyList(ASTContext &Context, InitListExpr &List) {
  if (const Expr *Element = droppedElement(Context, List))
    error(Context, Element->getExprLoc(),
          "a matrix cannot be initialized from a list of elements; load it "
          "from an "
          "array with __builtin_matrix_column_major_load")
        << Element->getSourceRange();
  else // It belongs to a declaration, so only its contents can be replaced.
    if (Expr *Zero = zeroMatrix(Context, List); !isa<InitListExpr>(Zero))
      List.updateInit(Context, 0, Zero);
}

} // namespace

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
