//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang accepts __cluster_dims__ for NVPTX and emits nothing for it, so the
/// kernel would silently run in clusters of one block. The plugin passes the
/// dimensions on as an assumption, and this makes them the back end's
/// attribute.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

bool restoreClusterDimensions(Function &F) {
  for (StringRef Text : getAssumptions(F))
    if (Text.consume_front(ClusterDimensionsMark)) {
      // A comma would have ended the assumption.
      std::string Dimensions = Text.str();
      std::replace(Dimensions.begin(), Dimensions.end(), 'x', ',');
      F.addFnAttr("nvvm.cluster_dim", Dimensions);
      return true;
    }
  return false;
}

} // namespace tessera
