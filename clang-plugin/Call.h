//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One call of a builtin, on its way to becoming a tessera.* operation.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_CALL_H
#define TESSERA_PLUGIN_CALL_H

#include "Feature.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Diagnostic.h"

namespace tessera {

class Call {
public:
  /// What an operation may do besides computing its result.
  enum Effects { None, ReadsMemory, Any };

  Call(clang::Sema &S, const Builtin &Callee, clang::CallExpr &E,
       const clang::FunctionDecl *Caller)
      : S(S), Callee(Callee), E(E), Caller(Caller) {}

  clang::Sema &sema() const { return S; }
  clang::ASTContext &context() const;
  const Builtin &builtin() const { return Callee; }
  clang::CallExpr &expr() const { return E; }
  /// The function that holds the call; null in a global's initialiser.
  const clang::FunctionDecl *caller() const { return Caller; }

  /// Whether the call is in a CUDA or HIP function of the side, host or device,
  /// that is not being compiled. Its target is then not ours to check.
  bool isForOtherSide() const;

  unsigned numArgs() const { return E.getNumArgs(); }
  clang::Expr *arg(unsigned I) const { return E.getArg(I); }
  /// The unqualified type of argument \p I, as the user spelled it.
  clang::QualType type(unsigned I) const;

  /// Reports an error at the call. In an `artificial` function template, such
  /// as a wrapper in Tessera's headers, it is reported at the template's use.
  template <unsigned N>
  clang::DiagnosticBuilder error(const char (&Format)[N]) const {
    return report(E, context().getDiagnostics().getCustomDiagID(
                         clang::DiagnosticsEngine::Error, Format));
  }
  /// As error(), at argument \p I.
  template <unsigned N>
  clang::DiagnosticBuilder errorAt(unsigned I, const char (&Format)[N]) const {
    return report(*arg(I), context().getDiagnostics().getCustomDiagID(
                               clang::DiagnosticsEngine::Error, Format));
  }

  /// These three report an error where they fail.
  bool expectArgs(unsigned Count) const;
  std::optional<int64_t> constant(unsigned I) const;
  clang::Expr *converted(unsigned I, clang::QualType To) const;

  /// Turns the call into one of the operation \p Name. There can be no more
  /// \p Operands than arguments. Scalars, pointers and matrices reach the IR as
  /// they are, on every target; other types follow the target's C ABI.
  void emit(llvm::StringRef Name, llvm::ArrayRef<clang::Expr *> Operands,
            Effects Does);

private:
  clang::DiagnosticBuilder report(const clang::Expr &At, unsigned ID) const;

  clang::Sema &S;
  const Builtin &Callee;
  clang::CallExpr &E;
  const clang::FunctionDecl *Caller;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_CALL_H
