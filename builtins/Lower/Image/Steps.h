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

namespace llvm {
class Module;
} // namespace llvm

namespace tessera::image {

/// Turns each tessera.image.* operation into an AMDGPU image intrinsic.
bool lowerOperations(llvm::Module &M);

/// Gives 32-bit data to the half image intrinsics of GPUs that have no d16.
bool widenHalves(llvm::Module &M);

/// Turns stores of widened halves into d16 stores.
bool narrowStores(llvm::Module &M);

} // namespace tessera::image

#endif // TESSERA_LOWER_IMAGE_STEPS_H
