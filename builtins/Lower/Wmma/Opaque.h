//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Fragments held by NVPTX's wmma.* instructions, whose layouts are secret.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_OPAQUE_H
#define TESSERA_LOWER_WMMA_OPAQUE_H

#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Multiply.h"

namespace tessera {

/// Lowers Load and Store.
llvm::Value *lowerOpaqueAccess(Wave &W, const Access &A);

/// Multiplies opaque operands of one type.
llvm::Value *multiplyOpaque(Wave &W, const Product &P);

/// Moves the accumulator \p Kind from its known layout into its opaque one.
llvm::Value *toOpaque(Wave &W, const Fragment &Kind, llvm::Value *Known);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_OPAQUE_H
