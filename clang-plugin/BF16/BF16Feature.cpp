//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plugin's hooks for BF16.
///
//===----------------------------------------------------------------------===//

#include "Feature.h"

namespace tessera {

std::unique_ptr<Feature> createBF16Feature() {
  return std::make_unique<Feature>();
}

} // namespace tessera
