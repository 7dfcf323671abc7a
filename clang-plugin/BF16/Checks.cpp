//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds bf16 mixed with half, and matrix products that sum in too few bits.
///
//===----------------------------------------------------------------------===//

#include "BF16/Checks.h"
#include "BF16/Halves.h"
#include "compat/AST.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tessera {
namespace {

/// A plugin cannot add a -W flag, but its warning can join one of Clang's.
unsigned addWarning(DiagnosticsEngine &Diagnostics, const char *Text) {
  unsigned ID = compat::addMatrixWarning(Diagnostics, Text);
  // The first query takes the group's severity of the moment. Ask now, so that
  // it is the command line's and not that of a pragma since popped.
  if (Diagnostics.isIgnored(ID, SourceLocation()))
    Diagnostics.setSeverity(ID, diag::Severity::Ignored, SourceLocation());
  return ID;
}

/// Whether \p Call converts its two arguments as an operator would.
bool isComparison(const CallExpr &Call) {
  return Call.getNumArgs() == 2 &&
         llvm::is_contained({clang::Builtin::BI__builtin_isgreater,
                             clang::Builtin::BI__builtin_isless,
                             clang::Builtin::BI__builtin_isgreaterequal,
                             clang::Builtin::BI__builtin_islessequal,
                             clang::Builtin::BI__builtin_islessgreater},
                            Call.getBuiltinCallee());
}

} // namespace

BF16Checks::BF16Checks(ASTContext &Context) : Context(Context) {
  DiagnosticsEngine &D = Context.getDiagnostics();
  Mixing = D.getCustomDiagID(
      DiagnosticsEngine::Error,
      "mixing %0 with %1 converts one to the other, and loses range or "
      "precision; cast %select{an operand to 'float'|the scalar through "
      "'float'}2");
  Reinterpretation = D.getCustomDiagID(
      DiagnosticsEngine::Error,
      "implicit conversion from %0 to %1 reinterprets the bits; use "
      "__builtin_convertvector to convert the values, or a cast to keep the "
      "bits");
  SumInBytes =
      addWarning(D, "matrix product of %0 elements wraps in %1 bits; use "
                    "__builtin_matrix_multiply_add with a 32-bit accumulator");
}

void BF16Checks::check(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S); !E || E->containsErrors())
    return;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S)) {
    checkReinterpretation(*Cast);
  } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    if (isComparison(*Call))
      checkMixing(Call->getExprLoc(), *Call->getArg(0), *Call->getArg(1),
                  /*IsAssignment=*/false);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&S)) {
    checkMixing(Choice->getQuestionLoc(), *Choice->getTrueExpr(),
                *Choice->getFalseExpr(), /*IsAssignment=*/false);
  } else if (const auto *Op = dyn_cast<BinaryOperator>(&S)) {
    if (Op->isAdditiveOp() || Op->isMultiplicativeOp() ||
        Op->isComparisonOp() || Op->isCompoundAssignmentOp())
      checkMixing(Op->getOperatorLoc(), *Op->getLHS(), *Op->getRHS(),
                  Op->isCompoundAssignmentOp());
    if (Op->getOpcode() == BO_Mul || Op->getOpcode() == BO_MulAssign)
      checkMatrixProduct(*Op);
  }
}

void BF16Checks::checkMixing(SourceLocation Operator, const Expr &Left,
                             const Expr &Right, bool IsAssignment) {
  const Expr *L = Left.IgnoreImpCasts(), *R = Right.IgnoreImpCasts();
  QualType LeftType = L->getType(), RightType = R->getType();
  if (!mixesBF16AndHalf(LeftType, RightType))
    return;
  // __fp16 is usually promoted to float, and two vectors are reinterpreted.
  if (Context.getTypeSize(scalarOf(Right.getType())) != 16 ||
      (LeftType->isVectorType() && RightType->isVectorType()) ||
      !shouldReport(Mixing, Operator))
    return;

  bool IsSplat =
      scalarOf(LeftType) != LeftType || scalarOf(RightType) != RightType;
  DiagnosticBuilder Report = Context.getDiagnostics().Report(Operator, Mixing);
  Report << LeftType.getUnqualifiedType() << RightType.getUnqualifiedType()
         << IsSplat << L->getSourceRange() << R->getSourceRange();
  if (IsSplat)
    return;
  const Expr &Widened = !IsAssignment && LeftType->isBFloat16Type() ? *L : *R;
  if (Context.getLangOpts().CPlusPlus)
    suggest(Report, Widened, "static_cast<float>(", ")");
  else if (isa<BinaryOperator, AbstractConditionalOperator>(Widened))
    suggest(Report, Widened, "(float)(", ")");
  else
    suggest(Report, Widened, "(float)", "");
}

void BF16Checks::checkReinterpretation(const ImplicitCastExpr &Cast) {
  if (Cast.getCastKind() != CK_BitCast || Cast.isPartOfExplicitCast())
    return;
  const Expr &Source = *Cast.getSubExpr();
  QualType From = Source.getType(), To = Cast.getType();
  if (!From->isVectorType() || !To->isVectorType() ||
      !mixesBF16AndHalf(From, To) ||
      !shouldReport(Reinterpretation, Source.getExprLoc()))
    return;

  DiagnosticBuilder Report =
      Context.getDiagnostics().Report(Source.getExprLoc(), Reinterpretation);
  Report << From << To << Source.getSourceRange();
  if (To->getAs<TypedefType>() &&
      From->castAs<VectorType>()->getNumElements() ==
          To->castAs<VectorType>()->getNumElements())
    suggest(
        Report, Source, "__builtin_convertvector(",
        ", " +
            To.getUnqualifiedType().getAsString(Context.getPrintingPolicy()) +
            ")");
}

void BF16Checks::checkMatrixProduct(const BinaryOperator &Product) {
  const auto *A = Product.getLHS()->getType()->getAs<ConstantMatrixType>();
  if (!A || !Product.getRHS()->getType()->isConstantMatrixType())
    return;
  SourceLocation Where = Product.getOperatorLoc();
  QualType Element = A->getElementType();
  if (Element->isIntegerType() && Context.getIntWidth(Element) <= 8 &&
      shouldReport(SumInBytes, Where))
    Context.getDiagnostics().Report(Where, SumInBytes)
        << Element << Context.getIntWidth(Element) << Product.getSourceRange();
}

bool BF16Checks::shouldReport(unsigned ID, SourceLocation Where) {
  const SourceManager &Sources = Context.getSourceManager();
  return !Sources.isInSystemHeader(Where) && !Sources.isInSystemMacro(Where) &&
         Reported.insert({ID, Where}).second;
}

void BF16Checks::suggest(const DiagnosticBuilder &Report, const Expr &E,
                         StringRef Before, StringRef After) const {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Begin = E.getBeginLoc(), End = E.getEndLoc();
  auto Encloses = [&](const Decl *D) {
    SourceRange Text = D->getSourceRange();
    return Text.isValid() &&
           Sources.isPointWithin(Begin, Text.getBegin(), Text.getEnd());
  };
  if (Begin.isMacroID() || End.isMacroID() ||
      llvm::any_of(Instantiations, Encloses))
    return;
  Report << FixItHint::CreateInsertion(Begin, Before);
  if (!After.empty())
    Report << FixItHint::CreateInsertion(
        Lexer::getLocForEndOfToken(End, 0, Sources, Context.getLangOpts()),
        After);
}

} // namespace tessera
