//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds the visitor for older versions of Clang on RecursiveASTVisitor.
///
//===----------------------------------------------------------------------===//

#include "compat/ASTVisitor.h"

#ifdef TESSERA_VISITED_NODES
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace tessera::compat {
namespace {

/// Sends each step of the walk to the visitor, whose defaults come back to
/// Base.
template <class Visitor> struct Walk : RecursiveASTVisitor<Walk<Visitor>> {
  explicit Walk(Visitor &V) : V(V) {}
  RecursiveASTVisitor<Walk> &base() { return *this; }

  bool shouldVisitTemplateInstantiations() const {
    return V.ShouldVisitTemplateInstantiations;
  }
  bool shouldWalkTypesOfTypeLocs() const { return V.ShouldWalkTypesOfTypeLocs; }
  bool shouldVisitImplicitCode() const { return V.ShouldVisitImplicitCode; }

#define TESSERA_FORWARD(Name, Type)                                            \
  bool Name(Type Node) { return V.Name(Node); }
#define TESSERA_TRAVERSE(Node) TESSERA_FORWARD(Traverse##Node, Node *)
#define TESSERA_VISIT(Node) TESSERA_FORWARD(Visit##Node, Node *)
  TESSERA_TRAVERSED_NODES(TESSERA_TRAVERSE)
  TESSERA_VISITED_NODES(TESSERA_VISIT)
  TESSERA_FORWARD(TraverseAttr, Attr *)
  TESSERA_FORWARD(TraverseConstructorInitializer, CXXCtorInitializer *)
  TESSERA_FORWARD(TraverseNestedNameSpecifierLoc, NestedNameSpecifierLoc)
  TESSERA_FORWARD(TraverseTemplateArgumentLoc, const TemplateArgumentLoc &)
  TESSERA_FORWARD(TraverseType, QualType)
  TESSERA_FORWARD(TraverseTypeLoc, TypeLoc)
  TESSERA_FORWARD(VisitTemplateSpecializationTypeLoc,
                  TemplateSpecializationTypeLoc)

  Visitor &V;
};

} // namespace

#define TESSERA_DEFINE(Name, Type)                                             \
  template <bool IsConst>                                                      \
  bool ASTVisitorBase<IsConst>::Name(Pointer<Type> Node) {                     \
    return Walk(*this).base().Name(const_cast<Type *>(Node));                  \
  }
#define TESSERA_DEFINE_TRAVERSE(Node) TESSERA_DEFINE(Traverse##Node, Node)
TESSERA_TRAVERSED_NODES(TESSERA_DEFINE_TRAVERSE)
TESSERA_DEFINE(TraverseAttr, Attr)
TESSERA_DEFINE(TraverseConstructorInitializer, CXXCtorInitializer)

template <bool IsConst>
bool ASTVisitorBase<IsConst>::TraverseNestedNameSpecifierLoc(
    NestedNameSpecifierLoc Scope) {
  return Walk(*this).base().TraverseNestedNameSpecifierLoc(Scope);
}

template <bool IsConst>
bool ASTVisitorBase<IsConst>::TraverseTemplateArgumentLoc(
    const TemplateArgumentLoc &Argument) {
  return Walk(*this).base().TraverseTemplateArgumentLoc(Argument);
}

template <bool IsConst>
bool ASTVisitorBase<IsConst>::TraverseType(QualType T, bool) {
  return Walk(*this).base().TraverseType(T);
}

template <bool IsConst>
bool ASTVisitorBase<IsConst>::TraverseTypeLoc(TypeLoc Written, bool) {
  return Walk(*this).base().TraverseTypeLoc(Written);
}

template class ASTVisitorBase<false>;
template class ASTVisitorBase<true>;

} // namespace tessera::compat
#endif
