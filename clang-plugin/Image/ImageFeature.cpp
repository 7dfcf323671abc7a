//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plugin's hooks for Image.
///
//===----------------------------------------------------------------------===//

#include "Feature.h"

namespace tessera {

std::unique_ptr<Feature> createImageFeature() {
  return std::make_unique<Feature>();
}

} // namespace tessera
