//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plugin's hooks for Wmma.
///
//===----------------------------------------------------------------------===//

#include "Feature.h"

namespace tessera {

std::unique_ptr<Feature> createWmmaFeature() {
  return std::make_unique<Feature>();
}

} // namespace tessera
