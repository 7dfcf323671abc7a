//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits a product of fixed shape as calls of the operation on panels.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELBLOCKS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELBLOCKS_H

#include "IR/Panels.h"
#include "Lower/Matrix/Emit/Reader.h"

namespace tessera::matrix {

/// Writes \p Expression, an elementwise function of \p P, to \p To. \p Op has
/// the types of the factors, and that of the sums.
void emitOnPanels(Reader &Tree, const Product &P, llvm::Value *Expression,
                  const View &To, PanelOp Op);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELBLOCKS_H
