//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Copies 16 bytes to shared memory: with cp.async where there is one, and
/// elsewhere at once, which leaves nothing to commit or to wait for.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace tessera {

static void copy(Wave &W, Value *To, Value *From) {
  Builder &B = W.B;
  // A pointer of unknown origin is trusted to lead where the operation
  // requires.
  auto MayBeIn = [](Value *Pointer, unsigned Space) {
    return is_contained({Space, unsigned(GenericSpace)}, originOf(Pointer));
  };
  if (W.Target.has(Capability::AsyncCopy) && MayBeIn(To, SharedSpace) &&
      MayBeIn(From, GlobalSpace)) {
    compat::callIntrinsic(
        B, Intrinsic::nvvm_cp_async_cg_shared_global_16,
        {B.CreateAddrSpaceCast(To, B.getPtrTy(SharedSpace)),
         B.CreateAddrSpaceCast(From, B.getPtrTy(GlobalSpace))});
    return;
  }
  Type *Chunk = FixedVectorType::get(B.getInt32Ty(), WidestAccess.value() / 4);
  B.CreateAlignedStore(B.CreateAlignedLoad(Chunk, From, WidestAccess), To,
                       WidestAccess);
}

void lowerAsyncCopy(Wave &W, const WmmaOp &Op, CallInst &Call) {
  if (Op.What == WmmaOp::CopyAsync)
    copy(W, Call.getArgOperand(0), Call.getArgOperand(1));
  else if (W.Target.has(Capability::AsyncCopy) && Op.What == WmmaOp::CopyCommit)
    compat::callIntrinsic(W.B, Intrinsic::nvvm_cp_async_commit_group);
  else if (W.Target.has(Capability::AsyncCopy))
    compat::callIntrinsic(W.B, Intrinsic::nvvm_cp_async_wait_group,
                          {W.B.getInt32(Op.Pending)});
}

} // namespace tessera
