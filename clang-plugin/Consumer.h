//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shows the features all code of a translation unit, before CodeGen.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_CONSUMER_H
#define TESSERA_PLUGIN_CONSUMER_H

#include "Feature.h"
#include <vector>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace tessera {

using Features = std::vector<std::unique_ptr<Feature>>;

std::unique_ptr<clang::ASTConsumer> createConsumer(Features All);

} // namespace tessera

#endif // TESSERA_PLUGIN_CONSUMER_H
