//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cuts a large product into blocks whose temporaries fit on the stack.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_BLOCKS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_BLOCKS_H

#include "Lower/Matrix/Product/Kernel.h"

namespace tessera::matrix {

/// Writes \p Expression, an elementwise function of \p P, to \p To. \p Report
/// sees the kernel that does most of the work.
void emitInBlocks(Reader &Tree, const Product &P, llvm::Value *Expression,
                  const View &To,
                  llvm::function_ref<void(const Kernel &)> Report);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_BLOCKS_H
