//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface of libtessera-lower.so, for front ends other than Clang.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWERING_H
#define TESSERA_LOWERING_H

#include "version.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace tessera {

/// Makes the default pipelines of `builder` lower `tessera.*` operations, at
/// every optimisation level, and defines the pipeline `tessera-lower`.
/// Malformed operations are reported through the module's `LLVMContext`.
__attribute__((visibility("default"))) void
register_lowering(llvm::PassBuilder &builder);

} // namespace tessera

#endif // TESSERA_LOWERING_H
