//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions with which a wave loads from shared memory and hands the
/// elements round its lanes: NVIDIA's ldmatrix, and AMD's transposing reads.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_TARGET_SHAREDLOADS_H
#define TESSERA_BUILTINS_TARGET_SHAREDLOADS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Intrinsics.h"

namespace tessera {

struct SharedLoad {
  llvm::StringLiteral Needs;
  unsigned ElementBytes;
  /// A Layout, whose row is the lane that gives an element's address, and whose
  /// column counts elements from that address.
  llvm::StringLiteral Result;
  llvm::Intrinsic::ID Intrinsic;

  /// Those that load more come first.
  static llvm::ArrayRef<SharedLoad> all();
};

} // namespace tessera

#endif // TESSERA_BUILTINS_TARGET_SHAREDLOADS_H
