//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes the declarations behind the builtins.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_DECLARE_H
#define TESSERA_PLUGIN_DECLARE_H

#include "Feature.h"

namespace clang {
class ASTContext;
class Expr;
class Preprocessor;
} // namespace clang

namespace tessera {

/// Makes `__has_builtin` true for \p B.
void announceBuiltin(clang::Preprocessor &PP, const Builtin &B);

/// Declares \p B as an implicit function template. Overload resolution then
/// gives a call its type, in C as in C++.
void declareBuiltin(clang::Sema &S, const Builtin &B);

/// Makes \p E pass \p Operands, no more than it had, to a function that no
/// lookup finds and that CodeGen calls by \p Name. \returns that function.
clang::FunctionDecl *redirectCall(clang::ASTContext &Context,
                                  clang::CallExpr &E, llvm::StringRef Name,
                                  llvm::ArrayRef<clang::Expr *> Operands);

} // namespace tessera

#endif // TESSERA_PLUGIN_DECLARE_H
