//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets every matrix alias its elements. To type-based alias analysis a matrix
/// is `char`, which aliases anything, but a member of a structure is then only
/// that structure's `char`, which no `float *` can reach. <tessera/matrix.h>
/// takes such pointers into any matrix.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

void tessera::matrix::aliasElements(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<LoadInst, StoreInst>(I) && getLoadStoreType(&I)->isVectorTy())
      I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}
