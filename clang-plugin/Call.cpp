//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reports errors in a builtin's call, and rewrites a correct one.
///
//===----------------------------------------------------------------------===//

#include "Call.h"
#include "Internals/Internals.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace tessera {

ASTContext &Call::context() const { return S.Context; }

bool Call::isForOtherSide() const {
  if (!S.getLangOpts().CUDA)
    return false;
  CUDAFunctionTarget Side = S.CUDA().IdentifyTarget(Caller);
  return Side != CUDAFunctionTarget::HostDevice &&
         (Side == CUDAFunctionTarget::Host) == S.getLangOpts().CUDAIsDevice;
}

QualType Call::type(unsigned I) const {
  QualType Passed = arg(I)->getType().getUnqualifiedType();
  QualType Spelled = arg(I)->IgnoreImpCasts()->getType().getUnqualifiedType();
  return context().hasSameType(Passed, Spelled) ? Spelled : Passed;
}

DiagnosticBuilder Call::report(const Expr &At, unsigned ID) const {
  DiagnosticsEngine &Diagnostics = S.getDiagnostics();
  if (Caller && Caller->hasAttr<ArtificialAttr>() &&
      Caller->getPointOfInstantiation().isValid())
    return Diagnostics.Report(Caller->getPointOfInstantiation(), ID);
  DiagnosticBuilder Report = Diagnostics.Report(At.getBeginLoc(), ID);
  Report << At.getSourceRange();
  return Report;
}

bool Call::expectArgs(unsigned Count) const {
  if (numArgs() < Count)
    error("too few arguments to function call, expected %0, have %1")
        << Count << numArgs();
  if (numArgs() > Count)
    errorAt(Count, "too many arguments to function call, expected %0, have %1")
        << Count << numArgs();
  return numArgs() == Count;
}

std::optional<int64_t> Call::constant(unsigned I) const {
  if (std::optional<llvm::APSInt> Value =
          arg(I)->getIntegerConstantExpr(context()))
    return Value->tryExtValue().value_or(INT64_MAX);
  errorAt(I, "%ordinal0 argument to '%1' must be a constant integer")
      << I + 1 << Callee.Name;
  return std::nullopt;
}

Expr *Call::converted(unsigned I, QualType To) const {
  if (context().hasSameUnqualifiedType(type(I), To))
    return arg(I);
  if (!(To->isIntegerType() ? type(I)->isIntegralOrUnscopedEnumerationType()
                            : To->isRealType() && type(I)->isRealType())) {
    errorAt(I, "%ordinal0 argument must be of type %1 (was %2)")
        << I + 1 << To << type(I);
    return nullptr;
  }
  ExprResult Value = arg(I);
  CastKind Kind = To->isBooleanType() ? CK_IntegralToBoolean
                                      : S.PrepareScalarCast(Value, To);
  return ImplicitCastExpr::Create(context(), To, Kind, Value.get(), nullptr,
                                  VK_PRValue, FPOptionsOverride());
}

void Call::emit(StringRef Name, ArrayRef<Expr *> Operands, Effects Does) {
  ASTContext &Context = context();
  FunctionDecl *Operation = redirectCall(Context, E, Name, Operands);
  if (Does == None)
    Operation->addAttr(ConstAttr::CreateImplicit(Context));
  if (Does == ReadsMemory)
    Operation->addAttr(PureAttr::CreateImplicit(Context));
}

} // namespace tessera
