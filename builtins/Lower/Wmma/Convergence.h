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
class Function;
class Module;
} // namespace llvm

namespace tessera {

/// Marks the wave-wide operations of \p M convergent, and every function and
/// call that leads to one. \returns whether \p M has any operation.
bool markConvergent(llvm::Module &M);

/// Notes that the lowering has put WMMA instructions of AMD into \p F.
void requestHolds(llvm::Function &F);

/// Keeps the back end from sinking the instructions that requestHolds() noted.
/// \returns whether \p M changed.
bool holdProducts(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_CONVERGENCE_H
