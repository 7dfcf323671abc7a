//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps negative strides from LLVM's alias analysis, which assumes that a
/// matrix intrinsic touches nothing below its pointer.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {

/// Returns zero, as far as LLVM knows anything.
constexpr StringLiteral OpaqueZero = "tessera.matrix.opaque_zero";

void hideStridedPointers(Function &F) {
  for (Instruction &I : instructions(F)) {
    std::optional<View> Store = matchStore(&I);
    std::optional<View> Access = Store ? Store : matchLoad(&I);
    if (!Access || !Access->mayDescend())
      continue;
    Builder B(&I);
    auto *Zero =
        cast<Function>(F.getParent()
                           ->getOrInsertFunction(OpaqueZero, B.getInt32Ty())
                           .getCallee());
    Zero->setDoesNotAccessMemory();
    Zero->setDoesNotThrow();
    Zero->setWillReturn();
    Zero->setSpeculatable();
    I.setOperand(Store ? 1 : 0,
                 B.CreatePtrAdd(Access->Pointer, B.CreateCall(Zero)));
  }
}

void revealStridedPointers(Module &M) {
  Function *Zero = M.getFunction(OpaqueZero);
  if (!Zero)
    return;
  for (User *U : make_early_inc_range(Zero->users())) {
    auto *Call = cast<Instruction>(U);
    replaceAndRecursivelySimplify(Call,
                                  Constant::getNullValue(Call->getType()));
  }
  Zero->eraseFromParent();
}

} // namespace tessera
