//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang contracts `m * 2 + 1` and `m + x * y` before it spreads the scalar
/// over a matrix, which makes ill-typed IR. This spreads it first.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "Matrix/Detail.h"

using namespace clang;

namespace tessera {

void mendScalarAddend(ASTContext &Context, BinaryOperator &Op) {
  if (!Op.isAdditiveOp() && Op.getOpcode() != BO_AddAssign &&
      Op.getOpcode() != BO_SubAssign)
    return;
  QualType Matrix = Op.getType().getUnqualifiedType();
  QualType Element = Matrix->castAs<MatrixType>()->getElementType();
  for (Stmt *&Child : Op.children()) {
    auto *Scalar = cast<Expr>(Child);
    if (Element->isRealFloatingType() &&
        Context.hasSameUnqualifiedType(Scalar->getType(), Element))
      Child = asMatrix(Context,
                       ImplicitCastExpr::Create(
                           Context, flatType(Context, Matrix), CK_VectorSplat,
                           Scalar, nullptr, VK_PRValue, FPOptionsOverride()),
                       Matrix);
  }
}

} // namespace tessera
