//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The elements of <tessera/formats.h> in registers.
///
/// A vector of 4-bit elements is either packed, with two to a byte, or spread,
/// with each in the low half of its own.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_FORMATS_H
#define TESSERA_LOWER_WMMA_FORMATS_H

#include "Lower/Wmma/Wave.h"

namespace tessera {

/// Converts a scalar or a spread vector to or from a format, with the bits that
/// the header gives.
llvm::Value *convertFormat(Builder &B, llvm::Value *V, Element From,
                           Element To);

/// These do nothing unless \p Type has 4 bits.
llvm::Value *spread(Builder &B, llvm::Value *Packed, Element Type);
llvm::Value *pack(Builder &B, llvm::Value *Spread, Element Type);

/// As relayout(), for a vector that is packed if \p Type has 4 bits.
llvm::Value *relayoutPacked(Wave &W, const Distributed &From, const Layout &To,
                            Element Type);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_FORMATS_H
