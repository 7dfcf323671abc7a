//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Memory that the source does not show. Each temporary starts as a marked
/// alloca. Once a function's code is complete, those that are never live
/// together share their memory, and what would strain the stack moves to the
/// pool.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_TEMPORARIES_H
#define TESSERA_LOWER_MATRIX_EMIT_TEMPORARIES_H

#include "Lower/Matrix/Analysis/Cells.h"

namespace tessera::matrix {

/// The most stack for one temporary, and for all those of one function.
constexpr uint64_t MaxStackTemporary = 64 * 1024, MaxStackFrame = 96 * 1024;
/// So that no vector straddles two.
constexpr llvm::Align CacheLine = llvm::Align::Constant<64>();

/// A temporary of \p F. It is live from each llvm.lifetime.start on it to its
/// last use. Its address must not outlive that use.
llvm::AllocaInst *reserveTemporary(llvm::Function &F, uint64_t Bytes,
                                   llvm::Align Alignment);
/// A temporary whose life starts at \p B.
llvm::AllocaInst *createTemporary(Builder &B, uint64_t Bytes,
                                  llvm::Align Alignment);

/// Erases the starts and ends of the life of \p Slot.
void dropMarkers(llvm::AllocaInst *Slot);

/// Gives the temporaries of \p F their final places.
void placeTemporaries(llvm::Function &F, bool Optimizes);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_TEMPORARIES_H
