//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps loads, stores and copies away from memory that only one lane can see.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_PRIVATEMEMORY_H
#define TESSERA_LOWER_WMMA_PRIVATEMEMORY_H

#include "Lower/Wmma/Wave.h"

namespace tessera {

/// Reports each access in \p M whose pointer can be traced to a lane's own
/// memory. \p M must be as the front end wrote it.
void rejectPrivateMemory(llvm::Module &M);

/// Removes the marks that <tessera/wmma.h> leaves for rejectPrivateMemory().
/// \returns whether there were any.
bool forgetAccessMarks(llvm::Module &M);

/// Stops the kernel if a pointer of \p Call, whose origin is unknown, turns out
/// to be a lane's own.
void trapOnPrivateMemory(Wave &W, llvm::CallInst &Call);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_PRIVATEMEMORY_H
