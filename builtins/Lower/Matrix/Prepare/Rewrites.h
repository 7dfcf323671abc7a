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

#ifndef TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H
#define TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H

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

/// Copies a long array as a vector, where Clang loads and stores a matrix in
/// the type that it has in memory.
void copyArraysAsVectors(llvm::Function &F);

/// Passes and returns long vectors through memory, in each signature that has a
/// type which satisfies \p IsDue.
void passInMemory(llvm::Module &M, bool (*IsDue)(const llvm::Type *));
/// The first step of that, for functions that others can call.
void addEntries(llvm::Module &M, bool (*IsDue)(const llvm::Type *));

/// Keeps a caller and a callee from passing a matrix in different registers.
void guardRegisterWidths(llvm::Module &M);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H
