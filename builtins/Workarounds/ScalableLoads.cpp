//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// VectorCombine aborts on a plain load of a scalable vector that is only cast
/// to other types, because it asks for a fixed size. Our loads have masks, but
/// a bound on the length of a vector, as from -msve-vector-bits, may prove them
/// all true.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/Function.h"

using namespace llvm;

void tessera::keepScalableMasks(Function &F) {
  Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
  if (Range.isValid())
    F.addFnAttr(Attribute::getWithVScaleRangeArgs(
        F.getContext(), Range.getVScaleRangeMin(), /*MaxValue=*/0));
}
