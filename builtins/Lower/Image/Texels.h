//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Code that makes an instruction's coordinates and data exact.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_IMAGE_TEXELS_H
#define TESSERA_LOWER_IMAGE_TEXELS_H

#include "Target/Image.h"
#include "llvm/IR/IRBuilder.h"

namespace tessera::image {

/// Moves \p Coordinates to the corner of their texel, if \p Sampler filters by
/// point. The hardware rounds them to 1/256 of a texel, and so would read the
/// next texel from just below its edge.
void floorForPointFilter(llvm::IRBuilderBase &B, const ImageTarget &Target,
                         llvm::MutableArrayRef<llvm::Value *> Coordinates,
                         llvm::Value *Image, llvm::Value *Sampler);

/// \p Floats, which an instruction has read, hidden from InstCombine. That
/// would merge a conversion to half into the instruction, which rounds
/// differently.
llvm::Value *keepAsFloats(llvm::IRBuilderBase &B, llvm::Value *Floats);

/// The halves that a d16 instruction would have read in place of \p Floats.
/// \p Image is a descriptor of a GPU before gfx10.
llvm::Value *convertAsD16(llvm::IRBuilderBase &B, llvm::Value *Floats,
                          llvm::Value *Image);

} // namespace tessera::image

#endif // TESSERA_LOWER_IMAGE_TEXELS_H
