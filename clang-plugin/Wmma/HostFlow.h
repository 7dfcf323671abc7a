//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds the flow graph of the host code of a CUDA or HIP file.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_WMMA_HOSTFLOW_H
#define TESSERA_PLUGIN_WMMA_HOSTFLOW_H

#include "Wmma/FlowGraph.h"
#include "compat/ASTVisitor.h"
#include "llvm/ADT/DenseSet.h"

namespace tessera {

/// Adds an edge for each way in which a value moves. It works on the AST,
/// because constants and template arguments are folded before there is any IR.
class HostFlow : public compat::ConstASTVisitor {
public:
  HostFlow();

  bool TraverseDecl(const clang::Decl *D) override;
  bool TraverseStmt(const clang::Stmt *S) override;
  bool TraverseConstructorInitializer(
      const clang::CXXCtorInitializer *Initializer) override;
  bool VisitDecl(const clang::Decl *D) override;
  bool VisitExpr(const clang::Expr *E) override;
  bool VisitReturnStmt(const clang::ReturnStmt *Return) override;
  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc Use) override;

protected:
  using Node = FlowGraph::Node;
  using Step = FlowGraph::Step;

  /// The value of an expression, or the condition that a statement tests.
  static Node valueOf(const clang::Stmt *S) { return {S, 0}; }

  /// Adds edges to \p To from all template arguments of \p Specialization.
  void readTemplateArguments(const clang::Decl &Specialization, Node To);

  FlowGraph Graph;
  /// The innermost branch or loop round the code that is being visited.
  const clang::Stmt *Control = nullptr;

private:
  void copy(const clang::Stmt *From, Node To, Step How = {});
  void write(Node From, const clang::Expr *Target, Step How = {},
             const clang::Decl *Field = nullptr);
  void bind(const clang::Expr *Value, Node Holder, clang::QualType T,
            Step How = {});
  void assign(const clang::Expr *E, const clang::Expr *Target,
              const clang::Expr *Value);
  void escape(const clang::FunctionDecl &F, const clang::Expr &Address);

  void visitReference(const clang::DeclRefExpr &E);
  void visitMember(const clang::MemberExpr &E);
  void visitInitializers(const clang::InitListExpr &E);
  void visitCall(const clang::CallExpr &E);
  void pass(const clang::Expr &Call, const clang::FunctionDecl *Callee,
            const clang::Expr *Object,
            llvm::ArrayRef<const clang::Expr *> Arguments);
  void passTemplateArguments(const clang::Decl &Specialization,
                             llvm::ArrayRef<clang::TemplateArgumentLoc> Written,
                             bool AreInOrder = true);

  const clang::FunctionDecl *Function = nullptr;
  llvm::DenseSet<const clang::Expr *> Callees;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_WMMA_HOSTFLOW_H
