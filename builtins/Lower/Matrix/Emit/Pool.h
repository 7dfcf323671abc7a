//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Memory for the temporaries that are too large for the stack.
///
/// The C library's heap will not do: a program may replace it, a signal handler
/// may not call it, and longjmp would leak it. The pool is a lock-free list of
/// blocks, which only grows. A block names its owner, the address of a cell in
/// the frame that holds it. If that frame is abandoned, the next one with a
/// cell at the same address takes the block over.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_POOL_H
#define TESSERA_LOWER_MATRIX_EMIT_POOL_H

#include "llvm/IR/Instructions.h"

namespace tessera::matrix {

/// Whether \p F runs on an operating system, and may ask it for memory.
bool mayUsePool(const llvm::Function &F);

/// One block, and the temporaries that take turns in it.
struct Lease {
  uint64_t Bytes;
  llvm::SmallVector<llvm::AllocaInst *> Tenants;
};

/// Makes \p F take each block when it first needs it, and hand it back as it
/// returns or unwinds.
void moveToPool(llvm::Function &F, llvm::ArrayRef<Lease> Leases);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_POOL_H
