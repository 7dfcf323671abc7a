//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of __builtin_matrix_panels and __builtin_matrix_block_rows, on
/// which the run-time products of <tessera/matrix.h> rest. Their arguments are
/// those of the operation, and their pointers give the types.
///
//===----------------------------------------------------------------------===//

#include "IR/Panels.h"
#include "Call.h"
#include "Matrix/Checks.h"
#include "Types.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace tessera {

static std::optional<Element> checkData(const Call &Site, unsigned I) {
  QualType T = Site.type(I);
  std::optional<Element> Found;
  if (T->isPointerType() && !T->getPointeeType().hasAddressSpace())
    Found = elementOf(T->getPointeeType(), Site.context());
  if (!Found)
    Site.errorAt(I, "%ordinal0 argument must point to numbers (was %1)")
        << I + 1 << T;
  return Found;
}

void checkPanels(Call &Site, bool HasRows) {
  if (!Site.expectArgs(PanelOp::NumArguments))
    return;
  auto A = checkData(Site, PanelOp::DataOfA),
       B = checkData(Site, PanelOp::DataOfB),
       C = checkData(Site, PanelOp::DataOfC);
  if (!A || !B || !C)
    return;
  auto Pointee = [&](unsigned I) {
    return Site.type(I)->getPointeeType().getUnqualifiedType();
  };
  PanelOp Op{*A, *B, *C, HasRows};
  if (!Op.hasValidElements())
    return void(Site.error("products of %0 and %1 cannot be summed in %2")
                << Pointee(PanelOp::DataOfA) << Pointee(PanelOp::DataOfB)
                << Pointee(PanelOp::DataOfC));

  SmallVector<Expr *> Operands;
  for (unsigned I : llvm::seq(Site.numArgs())) {
    QualType T = Site.context().LongLongTy;
    if (I >= PanelOp::Alpha)
      T = Pointee(PanelOp::DataOfC);
    else if (llvm::is_contained<unsigned>(
                 {PanelOp::DataOfA, PanelOp::DataOfB, PanelOp::DataOfC}, I))
      T = Site.type(I);
    Operands.push_back(Site.converted(I, T));
  }
  if (!llvm::is_contained(Operands, nullptr))
    Site.emit(Op.name(), Operands, Call::Any);
}

} // namespace tessera
