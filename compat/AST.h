//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's nodes, options and diagnostics.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_AST_H
#define TESSERA_COMPAT_AST_H

#include "compat/Choose.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticCategories.h"

namespace tessera::compat {

inline clang::QualType typeOf(const clang::TagDecl &Tag) {
  clang::ASTContext &Context = Tag.getASTContext();
  return TESSERA_EITHER(Context, Context.getCanonicalTagType(&Tag),
                        Context.getTagDeclType(&Tag));
}

/// `__builtin_convertvector(E, To)`.
inline clang::Expr *convertVector(clang::ASTContext &Context, clang::Expr *E,
                                  clang::QualType To) {
  using namespace clang;
  TypeSourceInfo *Written =
      Context.getTrivialTypeSourceInfo(To, E->getBeginLoc());
  SourceLocation Begin = E->getBeginLoc(), End = E->getEndLoc();
  ConvertVectorExpr *Node = nullptr;
  return TESSERA_EITHER(
      Node,
      Node->Create(Context, E, Written, To, VK_PRValue, OK_Ordinary, Begin, End,
                   {}),
      new (Context) std::decay_t<decltype(*Node)>(E, Written, To, VK_PRValue,
                                                  OK_Ordinary, Begin, End));
}

/// Whether \p T is `__amdgpu_texture_t`, which came with Clang 22.
inline bool isTexture(clang::QualType T) {
  const auto *Basic = T->getAs<clang::BuiltinType>();
  return Basic &&
         TESSERA_EITHER(Basic, Basic->getKind() == Basic->AMDGPUTexture, false);
}

/// So did `-fmatrix-memory-layout=row-major`.
inline bool hasRowMajorMatrices(const clang::LangOptions &Language) {
  return TESSERA_EITHER(
      Language,
      Language.getDefaultMatrixMemoryLayout() ==
          std::decay_t<decltype(Language)>::MatrixMemoryLayout::MatrixRowMajor,
      false);
}

#if __has_include("clang/Options/Options.h")
/// The arguments of `__cluster_dims__`, null where one is left out.
inline llvm::SmallVector<const clang::Expr *, 3>
clusterDimensionsOf(const clang::Decl &D) {
  if (const auto *Cluster = D.getAttr<clang::CUDAClusterDimsAttr>())
    return {Cluster->getX(), Cluster->getY(), Cluster->getZ()};
  return {};
}
#else
inline llvm::SmallVector<const clang::Expr *, 3>
clusterDimensionsOf(const clang::Decl &) {
  return {};
}
#endif

template <class Group>
auto addWarningTo(clang::DiagnosticsEngine &Diagnostics, const char *Text)
    -> decltype(unsigned(Group::MatrixConversion)) {
  using IDs = std::conditional_t<true, clang::DiagnosticIDs, Group>;
  IDs &Known = *Diagnostics.getDiagnosticIDs();
  return Known.getCustomDiagID(typename IDs::CustomDiagDesc(
      clang::diag::Severity::Warning, Text, IDs::CLASS_WARNING,
      /*ShowInSystemHeader=*/false, /*ShowInSystemMacro=*/false,
      Group::MatrixConversion));
}

/// Adds a warning to `-Wmatrix-conversion`, or to no group before Clang 22.
inline unsigned addMatrixWarning(clang::DiagnosticsEngine &Diagnostics,
                                 const char *Text) {
  clang::diag::Group Any{};
  return TESSERA_EITHER(
      Any, addWarningTo<std::decay_t<decltype(Any)>>(Diagnostics, Text),
      Diagnostics.getDiagnosticIDs()->getCustomDiagID(
          clang::DiagnosticIDs::Warning, Text));
}

/// \p Info with another \p Message and \p ID. Clang 19 keeps the ID, which its
/// clang-tidy does not mind.
inline clang::Diagnostic relabel(const clang::Diagnostic &Info, unsigned ID,
                                 const clang::DiagnosticStorage &Details,
                                 llvm::StringRef Message) {
  return TESSERA_EITHER(Info,
                        std::decay_t<decltype(Info)>(Info.getDiags(),
                                                     Info.getLocation(), ID,
                                                     Details, Message),
                        std::decay_t<decltype(Info)>(Info.getDiags(), Message));
}

} // namespace tessera::compat

#endif // TESSERA_COMPAT_AST_H
