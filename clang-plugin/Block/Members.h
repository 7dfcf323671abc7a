//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Refuses what a block kernel's members cannot mean on every GPU.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_CLANG_PLUGIN_BLOCK_MEMBERS_H
#define TESSERA_CLANG_PLUGIN_BLOCK_MEMBERS_H

#include "llvm/ADT/SetVector.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tessera {

/// A block may run many jobs, and may have threads besides its team. So its
/// number, its size and its barrier are not the user's.
class MemberChecker {
public:
  /// Remembers \p F if its parameters show that it is part of a kernel.
  void consider(const clang::FunctionDecl &F);
  /// Checks those functions, and all that they call.
  void finish();

private:
  /// Those that take a loader, and all that take a job or steps.
  llvm::SetVector<const clang::FunctionDecl *> Loading, Others;
};

} // namespace tessera

#endif // TESSERA_CLANG_PLUGIN_BLOCK_MEMBERS_H
