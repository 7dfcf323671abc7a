//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A visitor of the AST with virtual functions.
///
/// Clang has had one since 20, and gave it today's signatures in 22. For older
/// versions this one has the part of that interface which Tessera overrides.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_ASTVISITOR_H
#define TESSERA_COMPAT_ASTVISITOR_H

#if __has_include("clang/AST/NestedNameSpecifierBase.h")
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace tessera::compat {
using ASTVisitor = clang::DynamicRecursiveASTVisitor;
using ConstASTVisitor = clang::ConstDynamicRecursiveASTVisitor;
} // namespace tessera::compat

#else
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

#define TESSERA_TRAVERSED_NODES(X)                                             \
  X(Decl) X(FunctionDecl) X(InitListExpr) X(Stmt)
#define TESSERA_VISITED_NODES(X)                                               \
  X(AttributedStmt)                                                            \
  X(CallExpr)                                                                  \
  X(CXXConstructExpr)                                                          \
  X(Decl) X(DeclRefExpr) X(Expr) X(MemberExpr) X(ReturnStmt) X(Stmt)

namespace tessera::compat {

template <bool IsConst> class ASTVisitorBase {
  template <class Node>
  using Pointer = std::conditional_t<IsConst, const Node *, Node *>;

public:
  bool ShouldVisitTemplateInstantiations = false;
  bool ShouldWalkTypesOfTypeLocs = true;
  bool ShouldVisitImplicitCode = false;

  virtual ~ASTVisitorBase() = default;

#define TESSERA_TRAVERSE(Node)                                                 \
  virtual bool Traverse##Node(Pointer<clang::Node>);
  TESSERA_TRAVERSED_NODES(TESSERA_TRAVERSE)
#undef TESSERA_TRAVERSE
  virtual bool TraverseAttr(Pointer<clang::Attr>);
  virtual bool
      TraverseConstructorInitializer(Pointer<clang::CXXCtorInitializer>);
  virtual bool TraverseNestedNameSpecifierLoc(clang::NestedNameSpecifierLoc);
  virtual bool TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc &);
  virtual bool TraverseType(clang::QualType, bool WithQualifier = true);
  virtual bool TraverseTypeLoc(clang::TypeLoc, bool WithQualifier = true);

#define TESSERA_VISIT(Node)                                                    \
  virtual bool Visit##Node(Pointer<clang::Node>) { return true; }
  TESSERA_VISITED_NODES(TESSERA_VISIT)
#undef TESSERA_VISIT
  virtual bool
  VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc) {
    return true;
  }
};

extern template class ASTVisitorBase<false>;
extern template class ASTVisitorBase<true>;
using ASTVisitor = ASTVisitorBase<false>;
using ConstASTVisitor = ASTVisitorBase<true>;

} // namespace tessera::compat
#endif

#endif // TESSERA_COMPAT_ASTVISITOR_H
