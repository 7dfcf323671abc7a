//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Temporary memory. What is short-lived and too big for the stack comes from
/// the heap.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_SCRATCH_H
#define TESSERA_LOWER_MATRIX_SCRATCH_H

#include "Lower/Matrix/Lanes.h"

namespace tessera::matrix {

class Scratch {
public:
  static constexpr uint64_t MaxStackBytes = 64 * 1024;
  /// A cache line, so that no vector straddles two.
  static constexpr uint64_t CacheLine = 64;

  Scratch(llvm::Function &F, bool HasHeap) : F(F), HasHeap(HasHeap) {}

  /// Stack memory that lasts as long as the function.
  llvm::AllocaInst *reserve(uint64_t Bytes, llvm::Align Alignment);

  /// Memory that lasts until release(), which must be reached from here.
  llvm::Value *acquire(Builder &B, uint64_t Bytes, llvm::Align Alignment);
  void release(Builder &B, llvm::Value *Pointer);

  bool usesHeap(uint64_t Bytes) const {
    return HasHeap && Bytes > MaxStackBytes;
  }

private:
  llvm::Function &F;
  bool HasHeap;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_SCRATCH_H
