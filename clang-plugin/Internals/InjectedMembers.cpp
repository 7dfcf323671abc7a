//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A builtin cannot be a constant expression, since Clang evaluates only its
/// own. So the numbers that a header needs from the tables are added to a class
/// as its instantiation completes.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace tessera {

void addConstant(TagDecl &Class, StringRef Name, unsigned Value) {
  ASTContext &Context = Class.getASTContext();
  QualType T = Context.IntTy.withConst();
  SourceLocation At = Class.getLocation();
  auto *Member =
      VarDecl::Create(Context, &Class, At, At, &Context.Idents.get(Name), T,
                      Context.getTrivialTypeSourceInfo(T, At), SC_Static);
  Member->setConstexpr(true);
  Member->setImplicitlyInline();
  Member->setAccess(AS_public);
  Member->setInit(IntegerLiteral::Create(
      Context, llvm::APInt(Context.getIntWidth(T), Value), Context.IntTy, At));
  SmallVector<PartialDiagnosticAt> Notes;
  Member->checkForConstantInitialization(Notes);
  Class.addDecl(Member);
}

} // namespace tessera
