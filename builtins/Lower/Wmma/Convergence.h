//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps each wave-wide operation where the whole wave runs it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_CONVERGENCE_H
#define TESSERA_LOWER_WMMA_CONVERGENCE_H

namespace llvm {
class Module;
} // namespace llvm

namespace tessera {

/// Marks the wave-wide operations of \p M convergent, and every function and
/// call that leads to one. \returns whether \p M has any operation. \p Op is
/// WmmaOp or BlockOp.
template <class Op> bool markConvergent(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_CONVERGENCE_H
