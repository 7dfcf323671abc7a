//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the plugin does that Clang has no interface for: it builds or rewrites
/// parts of the AST, and relies on how Sema and CodeGen treat them. Each
/// mechanism has a file of its own. These are the files to check against a new
/// Clang, and to delete when it gains an interface or loses a fault.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_INTERNALS_INTERNALS_H
#define TESSERA_PLUGIN_INTERNALS_INTERNALS_H

#include "Feature.h"
#include "clang/Basic/SourceLocation.h"
#include <optional>

namespace clang {
class AsmLabelAttr;
class BinaryOperator;
class DiagnosticsEngine;
class Expr;
class InitListExpr;
class Preprocessor;
class RecoveryExpr;
} // namespace clang

namespace tessera {

// BuiltinTemplates.cpp

/// Makes `__has_builtin` true for \p B.
void announceBuiltin(clang::Preprocessor &PP, const Builtin &B);
/// Declares \p B as an implicit function template. Overload resolution then
/// gives a call its type, in C as in C++.
void declareBuiltin(clang::Sema &S, const Builtin &B);
/// Keep Clang from asking for the definition of a builtin's specialisation:
/// when that is made, and when it has been called.
void excuseDefinition(clang::FunctionDecl &Specialization);
void forgetUse(clang::Sema &S, clang::FunctionDecl &Specialization);

// RedirectedCalls.cpp

/// A function that no lookup finds, and that CodeGen calls by \p Symbol.
clang::FunctionDecl *makeHiddenFunction(clang::ASTContext &Context,
                                        llvm::StringRef Name,
                                        llvm::StringRef Symbol,
                                        clang::QualType Result,
                                        llvm::ArrayRef<clang::QualType> Types);
/// Makes \p E pass \p Operands, no more than it had, to a hidden function
/// \p Name. \returns that function.
clang::FunctionDecl *redirectCall(clang::ASTContext &Context,
                                  clang::CallExpr &E, llvm::StringRef Name,
                                  llvm::ArrayRef<clang::Expr *> Operands);

// UntypedCalls.cpp

/// If Sema is choosing \p Callee for a call in code that runs, takes away its
/// result type. \returns the place of that call.
std::optional<clang::SourceLocation>
removeResultType(clang::Sema &S, clang::FunctionDecl &Callee);
/// A call at \p At whose arguments have the types of \p Callee's parameters.
clang::CallExpr &makeStandInCall(clang::ASTContext &Context,
                                 const clang::FunctionDecl &Callee,
                                 clang::SourceLocation At);

// DependentExtents.cpp

/// Lets a template give __builtin_matrix_column_major_load extents that depend
/// on its parameters.
void allowDependentExtents(clang::Sema &S);
/// Restores what a precompiled header or a module does not record of that.
void resumeDependentExtents(clang::Decl &Imported);

// InjectedMembers.cpp

/// Adds `static constexpr int Name = Value` to a class that is complete.
void addConstant(clang::TagDecl &Class, llvm::StringRef Name, unsigned Value);

// FunctionMarks.cpp

/// Puts \p Text among the assumptions of \p F in IR.
void markFunction(clang::FunctionDecl &F, llvm::StringRef Text);
/// Gives `NAME` or `NAME=VALUE` to each function that is emitted from now on.
void markLaterFunctions(clang::CompilerInstance &Compiler,
                        std::string Attribute);

// Respelling.cpp

/// Asks the lowering to give bf16 the \p Spelling in all mangled names.
void requestRespelling(clang::CompilerInstance &Compiler,
                       llvm::StringRef Spelling);
/// Exempts from that a name that the user has spelled out.
void keepVerbatim(clang::ASTContext &Context, clang::AsmLabelAttr &Label);

// SearchPaths.cpp

/// Lets `#include <tessera/...>` find the headers that lie beside this library.
void addIncludeDirectory(clang::CompilerInstance &Compiler);
/// Where no file of Tessera's is read, as with -fplugin= alone, -MD must still
/// list one that changes with it.
void addDependency(clang::CompilerInstance &Compiler);

// DriverLayout.cpp

/// Whether Clang's driver was asked for row-major matrices. Without
/// -fenable-matrix, it does not pass that on.
bool isRowMajorOnCommandLine();

// TidyDiagnostics.cpp

/// clang-tidy looks a diagnostic's ID up in a table of its own, and crashes on
/// one that a plugin made. If it is the running program, this gives it such
/// diagnostics under one of Clang's IDs.
void adaptToClangTidy(clang::DiagnosticsEngine &Diagnostics);

// NewerSpellings.cpp

/// Adds the version needed, and the way round, to an older Clang's errors.
void explainNewerSpellings(clang::DiagnosticsEngine &Diagnostics);

// AbandonedCode.cpp

/// Reports \p E if Clang gave it up with no error.
void checkAbandonedExpr(clang::ASTContext &Context, clang::RecoveryExpr &E);
/// Finds the `&&` or `||` on a matrix that made \p D invalid with no error.
/// \p HasMatrices says that an operand whose type is lost may be one.
void checkAbandonedDecl(clang::ASTContext &Context, const clang::Decl &D,
                        bool HasMatrices);

// Each of these rewrites the operands of a node that CodeGen would get wrong.

/// HalfConversions.cpp
void mendHalfConversion(clang::ASTContext &Context, clang::Stmt &S);
/// ScalarAddends.cpp
void mendScalarAddend(clang::ASTContext &Context, clang::BinaryOperator &Op);
/// MatrixArrays.cpp
void mendArrays(clang::ASTContext &Context, clang::Stmt &Parent);
/// ZeroMatrices.cpp
void mendZeros(clang::ASTContext &Context, clang::Stmt &Parent);
void mendEmptyList(clang::ASTContext &Context, clang::InitListExpr &List);

} // namespace tessera

#endif // TESSERA_PLUGIN_INTERNALS_INTERNALS_H
