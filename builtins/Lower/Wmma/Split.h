//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Splits operations on large fragments into loops over their tiles.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_SPLIT_H
#define TESSERA_LOWER_WMMA_SPLIT_H

namespace llvm {
class Module;
} // namespace llvm

namespace tessera {

/// Rewrites each operation in \p M, a GPU's module, that has a fragment too
/// large for a lane's registers, in terms of operations that have none.
void splitLargeOperations(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_SPLIT_H
