//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps of the image lowering. Each returns whether it changed the module.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_IMAGE_STEPS_H
#define TESSERA_LOWER_IMAGE_STEPS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace tessera::image {

/// The metadata on a store that may become a d16 store. Tessera's own images
/// are floating or normalised; those of other code may hold integers, for which
/// 16-bit data means something else.
constexpr llvm::StringLiteral MayNarrow = "tessera.may_narrow";

/// Turns each tessera.image.* operation into an AMDGPU image intrinsic.
bool lowerOperations(llvm::Module &M);

/// Gives 32-bit data to the half image intrinsics of GPUs that have no d16.
bool widenHalves(llvm::Module &M);

/// Turns the marked stores of widened halves into d16 stores.
bool narrowStores(llvm::Module &M);

} // namespace tessera::image

#endif // TESSERA_LOWER_IMAGE_STEPS_H
