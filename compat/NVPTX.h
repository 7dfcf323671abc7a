//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVPTX's barriers, and the properties of its kernels.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_NVPTX_H
#define TESSERA_COMPAT_NVPTX_H

#include "compat/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace tessera::compat {

/// `bar.sync`: of the whole block, or of \p Threads at barrier \p Number.
#if LLVM_VERSION_MAJOR >= 21
inline void meetAtBarrier(llvm::IRBuilderBase &B) {
  callIntrinsic(B, llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                {B.getInt32(0)});
}
inline void meetAtBarrier(llvm::IRBuilderBase &B, unsigned Number,
                          unsigned Threads) {
  callIntrinsic(B, llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_count,
                {B.getInt32(Number), B.getInt32(Threads)});
}
#else
inline void meetAtBarrier(llvm::IRBuilderBase &B) {
  callIntrinsic(B, llvm::Intrinsic::nvvm_barrier0);
}
inline void meetAtBarrier(llvm::IRBuilderBase &B, unsigned Number,
                          unsigned Threads) {
  callIntrinsic(B, llvm::Intrinsic::nvvm_barrier,
                {B.getInt32(Number), B.getInt32(Threads)});
}
#endif

/// LLVM 20 to 22 moved the properties of kernels, one by one, from
/// `!nvvm.annotations` to the functions. This puts on them those that are still
/// annotations, which the back end goes on reading. \returns whether it found
/// any.
inline bool mirrorAnnotations(llvm::Module &M) {
  using namespace llvm;
  NamedMDNode *All = M.getNamedMetadata("nvvm.annotations");
  if (!All)
    return false;
  auto NumberIn = [](const MDOperand &Value) {
    return mdconst::extract<ConstantInt>(Value)->getZExtValue();
  };
  for (const MDNode *Entry : All->operands())
    for (unsigned I = 1; I + 1 < Entry->getNumOperands(); I += 2) {
      auto *F = mdconst::dyn_extract_or_null<Function>(Entry->getOperand(0));
      if (!F)
        break;
      StringRef Key = cast<MDString>(Entry->getOperand(I))->getString();
      const MDOperand &Value = Entry->getOperand(I + 1);
      if (Key == "kernel")
        F->setCallingConv(CallingConv::PTX_Kernel);
      else if (Key == "maxntidx" || Key == "minctasm")
        F->addFnAttr(("nvvm." + Key.rtrim('x')).str(),
                     std::to_string(NumberIn(Value)));
      else if (Key == "grid_constant")
        for (const MDOperand &Position : cast<MDNode>(Value)->operands())
          F->addParamAttr(NumberIn(Position) - 1,
                          Attribute::get(M.getContext(), "nvvm.grid_constant"));
    }
  return true;
}

} // namespace tessera::compat

#endif // TESSERA_COMPAT_NVPTX_H
