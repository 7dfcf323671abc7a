//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Last touches to the vendors' matrix intrinsics, whoever emitted them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_VENDORINTRINSICS_H
#define TESSERA_LOWER_WMMA_VENDORINTRINSICS_H

namespace llvm {
class Module;
} // namespace llvm

namespace tessera {

/// \returns whether \p M changed.
bool finishVendorIntrinsics(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_VENDORINTRINSICS_H
