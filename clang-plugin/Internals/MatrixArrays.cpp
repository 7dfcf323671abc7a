//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CodeGen loads some matrices as the array that they are in memory, and then
/// takes that for a vector, which makes ill-typed IR.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "Matrix/Detail.h"
#include "compat/Target.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace tessera {

/// Most targets return a matrix through memory.
static bool isLoadedAsArray(const ASTContext &Context, const Expr &E) {
  const llvm::Triple &Target = Context.getTargetInfo().getTriple();
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return !Target.isX86() && !Target.isAArch64() && !compat::isGPU(Target) &&
           Call->isPRValue();
  const auto *Cast = dyn_cast<CastExpr>(&E);
  return isa<AtomicExpr>(E) ||
         (Cast && Cast->getCastKind() == CK_AtomicToNonAtomic);
}

/// Puts each such value through `(T){value}`, which stores either form.
void mendArrays(ASTContext &Context, Stmt &Parent) {
  // A musttail call must stay the operand of its `return`.
  if (isa<CompoundLiteralExpr, ReturnStmt>(Parent))
    return;
  for (Stmt *&Child : Parent.children()) {
    auto *E = dyn_cast_or_null<Expr>(Child);
    if (!E || !isMatrix(E) || !isLoadedAsArray(Context, *E))
      continue;
    QualType T = E->getType().getUnqualifiedType();
    auto *Copy = new (Context) CompoundLiteralExpr(
        E->getBeginLoc(), Context.getTrivialTypeSourceInfo(T), T, VK_LValue, E,
        /*fileScope=*/false);
    Child = ImplicitCastExpr::Create(Context, T, CK_LValueToRValue, Copy,
                                     nullptr, VK_PRValue, FPOptionsOverride());
  }
}

} // namespace tessera
