//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rewrites of plain IR that come before matrices are lowered.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_REWRITES_H
#define TESSERA_LOWER_MATRIX_REWRITES_H

namespace llvm {
class Function;
class Module;
class Type;
} // namespace llvm

namespace tessera::matrix {

/// Makes a subscript load or store one element, where Clang accesses them all.
bool narrowSubscripts(llvm::Function &F);

/// Brackets each chain of products so that it takes the fewest multiplications,
/// where the floating-point flags allow that.
void orderChains(llvm::Function &F);

/// Passes and returns long vectors through memory, in each signature that has a
/// type which satisfies \p IsDue.
void passInMemory(llvm::Module &M, bool (*IsDue)(const llvm::Type *));

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_REWRITES_H
