//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The address spaces of NVPTX's wmma.load and wmma.store.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_ADDRESSSPACES_H
#define TESSERA_LOWER_WMMA_ADDRESSSPACES_H

namespace llvm {
class Module;
} // namespace llvm

namespace tessera {

/// Gives these intrinsics their shared or global form where the pointer's
/// origin is known, whoever emitted them. \returns whether \p M changed.
bool specializeAddressSpaces(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_ADDRESSSPACES_H
