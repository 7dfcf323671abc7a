//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What each target can do with images.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_IMAGE_H
#define TESSERA_TARGET_IMAGE_H

#include "IR/Image.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera {

class Processor;

/// Some bits of an image or sampler descriptor.
struct DescriptorField {
  unsigned First, Width;
};

struct ImageTarget {
  /// The processor, or the architecture of a target that is no AMD GPU.
  std::string Name;
  bool HasImages = false;
  /// Levels, gradients and gathers.
  bool HasExtended = false;
  /// Instructions with 16-bit data. The back end packs it or not.
  bool HasD16 = false;
  /// Whether that is worth using for stores and gathers too.
  bool HasD16Stores = false;
  /// The bits that an instruction's cache policy may have.
  unsigned CachePolicyBits = 0;
  /// Where an image's width, height and depth are, each less one.
  llvm::ArrayRef<DescriptorField> Sizes = {};

  static ImageTarget get(const Processor &P);
  static ImageTarget get(const llvm::Function &F);

  /// Whether Tessera's own operations give \p Access 16-bit data.
  bool usesD16(const ImageAccess &Access) const;

  /// Why \p Access cannot be compiled, or an empty string.
  std::string refusal(const ImageAccess &Access) const;
};

} // namespace tessera

#endif // TESSERA_TARGET_IMAGE_H
