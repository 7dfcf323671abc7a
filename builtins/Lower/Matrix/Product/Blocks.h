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

#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Product/Kernel.h"

namespace tessera::matrix {

/// The most bytes of a block's sums, and of its copy of each factor.
constexpr unsigned BlockBytes = MaxStackFrame / 3;

/// The size of the fewest equal parts of \p Total that have at most \p Most
/// each. It is a multiple of \p Multiple, as \p Most must be, unless there is
/// one part.
unsigned equalShare(unsigned Total, unsigned Most, unsigned Multiple = 1);

/// Writes \p Expression, an elementwise function of \p P, to \p To. For each
/// block of the result, \p Add fills a buffer of type \p Sum with the sums of
/// its terms.
void sumInBlocks(Reader &Tree, const Product &P, llvm::Value *Expression,
                 const View &To, llvm::Type *Sum, Extent Block,
                 llvm::function_ref<void(Origin, const View &)> Add);

/// Writes \p Expression, an elementwise function of \p P, to \p To. \p Report
/// sees the kernel that does most of the work.
void emitInBlocks(Reader &Tree, const Product &P, llvm::Value *Expression,
                  const View &To,
                  llvm::function_ref<void(const Kernel &)> Report);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_BLOCKS_H
