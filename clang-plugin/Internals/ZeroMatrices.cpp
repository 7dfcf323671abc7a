//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For the matrix `T()` Clang emits an array, and for `T{}` it takes quadratic
/// time and memory. This gives it a matrix of zeros that it emits right and at
/// once.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "Matrix/Detail.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tessera {

static Expr *zeroMatrix(ASTContext &Context, const Expr &Like) {
  const auto *T = Like.getType()->castAs<ConstantMatrixType>();
  // A vector of three is padded to four.
  if (T->getNumElementsFlattened() == 3) {
    auto *List = new (Context)
        InitListExpr(Context, Like.getBeginLoc(), {}, Like.getEndLoc());
    List->setType(Like.getType());
    return List;
  }
  return asMatrix(Context,
                  new (Context)
                      ImplicitValueInitExpr(flatType(Context, Like.getType())),
                  Like.getType());
}

void mendZeros(ASTContext &Context, Stmt &Parent) {
  for (Stmt *&Child : Parent.children())
    if (auto *E = dyn_cast_or_null<Expr>(Child); E && isMatrix(E))
      if (isa<CXXScalarValueInitExpr>(E) ||
          (isEmptyList(E) && !droppedElement(Context, *cast<InitListExpr>(E))))
        Child = zeroMatrix(Context, *E);
}

/// The list belongs to a declaration, so only its contents can be replaced.
void mendEmptyList(ASTContext &Context, InitListExpr &List) {
  if (Expr *Zero = zeroMatrix(Context, List); !isa<InitListExpr>(Zero))
    List.updateInit(Context, 0, Zero);
}

} // namespace tessera
