//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between the plugin's core and one group of builtins.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_FEATURE_H
#define TESSERA_PLUGIN_FEATURE_H

#include "IR/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>

namespace clang {
class ASTContext;
class CallExpr;
class CompilerInstance;
class Decl;
class FunctionDecl;
class QualType;
class Sema;
class Stmt;
class TagDecl;
} // namespace clang

namespace tessera {

class Call;

/// A type-generic builtin. It takes any arguments, by value; its feature checks
/// them. Only the result type must be known earlier, while Clang still parses.
struct Builtin {
  enum ResultKind {
    Void,
    /// The unqualified type of the argument at ResultArgument.
    LikeArgument,
    /// A template argument: `builtin<Result>(...)`. C++ only.
    Explicit,
  };

  llvm::StringRef Name;
  ResultKind Result;
  unsigned ResultArgument = 0;
};

/// One group of builtins and checks. The hooks run before CodeGen sees the
/// code, so they may rewrite it. They see instantiations, never templates.
class Feature {
public:
  virtual ~Feature() = default;

  /// Also called where only the preprocessor runs, with no other hook.
  virtual llvm::ArrayRef<Builtin> builtins() const { return {}; }

  /// Runs before Clang makes its code generator.
  virtual void configure(clang::CompilerInstance &, const Options &) {}
  /// Runs before parsing starts.
  virtual void initialize(clang::Sema &) {}

  /// Whether check() will refuse the argument that gives a call its type. That
  /// call gets none, so that Clang does not first complain about its result.
  virtual bool refusesResult(const clang::ASTContext &, const Builtin &,
                             llvm::ArrayRef<clang::QualType>) const {
    return false;
  }
  /// Checks a call of one of builtins(): reports errors, or ends in Call::emit.
  virtual void check(Call &) {}

  /// See each declaration and statement, parents before children. An
  /// expression that instantiations share is seen once for each of them.
  virtual void visitDecl(clang::Decl &) {}
  virtual void visitStmt(clang::Stmt &) {}

  /// Sees each declaration that Clang gave up with no error.
  virtual void visitAbandoned(const clang::Decl &) {}

  /// Sees each call of one of Clang's own builtins for the target at hand. The
  /// caller is null in a global's initialiser.
  virtual void visitTargetBuiltin(clang::CallExpr &,
                                  const clang::FunctionDecl * /*Caller*/) {}

  /// Sees a class or enumeration as soon as it is defined or instantiated.
  virtual void completeTag(clang::TagDecl &) {}
  /// Runs at the end of the translation unit.
  virtual void finish() {}
};

std::unique_ptr<Feature> createBF16Feature();
std::unique_ptr<Feature> createBlockFeature();
std::unique_ptr<Feature> createImageFeature();
std::unique_ptr<Feature> createMatrixFeature();
std::unique_ptr<Feature> createVendorFeature();
std::unique_ptr<Feature> createWmmaFeature();

} // namespace tessera

#endif // TESSERA_PLUGIN_FEATURE_H
