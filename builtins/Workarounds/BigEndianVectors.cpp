//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Big-endian back ends put the element of a one-element vector in the wrong
/// part of a register, so that a product of such vectors comes out as zero.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"

using namespace llvm;

namespace tessera {

void scalarizeIfBigEndian(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.getDataLayout().isBigEndian())
    Analyses.invalidate(F, ScalarizerPass().run(F, Analyses));
}

} // namespace tessera
