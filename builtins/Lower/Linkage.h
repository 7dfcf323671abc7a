//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Undoes what a target's C ABI does to the calls of operations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_LINKAGE_H
#define TESSERA_LOWER_LINKAGE_H

namespace llvm {
class Module;
} // namespace llvm

namespace tessera {

/// To Clang an operation is a C function. On some targets it therefore marks
/// the name as literal, or passes the vectors in memory. This gives each
/// operation in \p M the name and the type that it has everywhere else.
bool removeTargetLinkage(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_LINKAGE_H
