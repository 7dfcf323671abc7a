//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions that bring tiles to shared memory, and that wait for them.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Tiles.h"
#include "compat/Intrinsics.h"
#include "compat/NVPTX.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned ChunkBytes = WidestBytes;

/// An operation that is one piece of PTX. Among the constraints, "s" passes a
/// pointer as an address in shared memory.
struct AssemblyRow {
  BlockOp::Kind What;
  StringLiteral Constraints, Text;
};

// clang-format off
constexpr AssemblyRow AssemblyRows[] = {
    {BlockOp::Elect, "=r", "{ .reg .pred p; elect.sync _|p, -1; selp.u32 $0, 1, 0, p; }"},
    {BlockOp::InitBarrier, "s,r", "mbarrier.init.shared::cta.b64 [$0], $1;"},
    {BlockOp::WaitBarrier, "s,r",
     "{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [$0], $1; @!p bra again; }"},
    {BlockOp::Expect, "s,r", "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [$0], $1;"},
    {BlockOp::Track, "s", "cp.async.mbarrier.arrive.shared::cta.b64 [$0];"},
    {BlockOp::LoadBox, "s,s,l,r,r,r",
     "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
     "[$0], [$2, {$4, $3, $5}], [$1];"},
    {BlockOp::MulticastBox, "s,s,l,r,r,r",
     "{ .reg .b16 both; mov.b16 both, 3; "
     "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
     "[$0], [$2, {$4, $3, $5}], [$1], both; }"},
    {BlockOp::FenceShared, "", "fence.proxy.async.shared::cta;"},
    {BlockOp::FinishStores, "", "cp.async.bulk.wait_group 0; fence.proxy.async.global;"},
    {BlockOp::SyncCluster, "",
     "fence.mbarrier_init.release.cluster; barrier.cluster.arrive; barrier.cluster.wait;"}};
// clang-format on

Value *lowerByRow(Team &T, BlockOp::Kind What, SmallVector<Value *> Operands,
                  Type *Result = nullptr) {
  const AssemblyRow &Row = *find_if(
      AssemblyRows, [&](const AssemblyRow &R) { return R.What == What; });
  for (auto [Letter, Operand] :
       zip(to_vector(split(Row.Constraints, ',')), Operands))
    if (Letter == "s")
      Operand = T.sharedAddress(Operand);
  std::string Constraints(Row.Constraints), Text(Row.Text);
  std::replace(Constraints.begin(), Constraints.end(), 's', 'r');
  // On sm_120a, ptxas calls a routine for the form that can reach a cluster.
  if (What == BlockOp::LoadBox && T.Target.has(Capability::TensorCopyInBlock))
    Text.replace(Text.find("cluster"), StringRef("cluster").size(), "cta");
  return T.assemble(Text, Constraints, Operands, Result);
}

Value *inGlobal(Builder &B, Value *Pointer) {
  return B.CreateAddrSpaceCast(Pointer, B.getPtrTy(GlobalSpace));
}

/// Where a chunk does not exist, a load of zeros needs no branch.
Value *sourceOrZeros(Builder &B, Value *From, Value *Exists) {
  return B.CreateSelect(B.CreateIsNotNull(Exists), inGlobal(B, From),
                        constantTable(B, Constant::getNullValue(ArrayType::get(
                                             B.getInt8Ty(), ChunkBytes))));
}

/// \p Bytes is 4 or 16.
void copy(Team &T, Value *To, Value *From, Value *Exists, unsigned Bytes) {
  Builder &B = T.B;
  Value *Zero = B.getInt32(0), *Size = B.getInt32(Bytes);
  To = B.CreateAddrSpaceCast(To, B.getPtrTy(SharedSpace));
  if (T.Target.has(Capability::LoadToShared)) {
    compat::callIntrinsic(
        B, Intrinsic::amdgcn_global_load_lds,
        {sourceOrZeros(B, From, Exists), To, Size, Zero, Zero});
    return;
  }
  To = B.CreateInBoundsPtrAdd(To, B.CreateNUWMul(T.W.lane(), Size));
  if (T.Target.has(Capability::AsyncLoadToShared))
    compat::callIntrinsic(B,
                          Bytes == ChunkBytes
                              ? Intrinsic::amdgcn_global_load_async_to_lds_b128
                              : Intrinsic::amdgcn_global_load_async_to_lds_b32,
                          {sourceOrZeros(B, From, Exists), To, Zero, Zero});
  else
    compat::callIntrinsic(
        B,
        Bytes == ChunkBytes ? Intrinsic::nvvm_cp_async_cg_shared_global_16_s
                            : Intrinsic::nvvm_cp_async_ca_shared_global_4_s,
        {To, inGlobal(B, From),
         B.CreateSelect(B.CreateIsNotNull(Exists), Size, Zero)});
}

/// CDNA's s_waitcnt keeps vmcnt in bits 0 to 3, 14 and 15, and lgkmcnt in bits
/// 8 to 11. The greatest count waits for nothing.
void waitForCounts(Builder &B, unsigned Memory, unsigned Shared) {
  constexpr unsigned NoExports = 0x70;
  compat::callIntrinsic(
      B, Intrinsic::amdgcn_s_waitcnt,
      {B.getInt32(Memory % 16 | Memory / 16 << 14 | NoExports | Shared << 8)});
}

void wait(Team &T, unsigned Pending) {
  Builder &B = T.B;
  if (T.Target.has(Capability::LoadToShared))
    waitForCounts(B, Pending, /*Shared=*/15);
  else if (T.Target.has(Capability::AsyncLoadToShared))
    compat::callIntrinsic(B, Intrinsic::amdgcn_s_wait_asynccnt,
                          {B.getInt16(Pending)});
  else
    compat::callIntrinsic(B, Intrinsic::nvvm_cp_async_wait_group,
                          {B.getInt32(Pending)});
}

void meetOnAMD(Team &T, bool OrdersGlobal) {
  Builder &B = T.B;
  LLVMContext &Context = B.getContext();
  // A fence for the block would also wait for the loads into LDS that are meant
  // to stay in flight.
  bool IsByHand = !OrdersGlobal && T.Target.has(Capability::LoadToShared);
  auto Fence = [&](AtomicOrdering Ordering) {
    FenceInst *Made = B.CreateFence(
        Ordering,
        Context.getOrInsertSyncScopeID(IsByHand ? "wavefront" : "workgroup"));
    if (!OrdersGlobal)
      Made->setMetadata(
          LLVMContext::MD_mmra,
          MMRAMetadata::getTagMD(Context, "amdgpu-synchronize-as", "local"));
  };
  Fence(AtomicOrdering::Release);
  if (IsByHand)
    waitForCounts(B, /*Memory=*/63, /*Shared=*/0);
  compat::callIntrinsic(B, Intrinsic::amdgcn_s_barrier);
  Fence(AtomicOrdering::Acquire);
}

void meet(Team &T, const BlockOp &Op) {
  Builder &B = T.B;
  if (!T.Target.has(Capability::WaveBarrier))
    meetOnAMD(T, Op.What == BlockOp::Sync);
  else if (Op.What == BlockOp::Sync && T.Target.feed() == Feed::Boxes)
    compat::meetAtBarrier(B, 1, Op.Constant);
  else
    compat::meetAtBarrier(B);
}

} // namespace

void waitForPhase(Team &T, Value *Barrier, Value *Parity) {
  lowerByRow(T, BlockOp::WaitBarrier, {Barrier, Parity});
}

void initializeBarrier(Team &T, Value *Barrier, Value *Count) {
  lowerByRow(T, BlockOp::InitBarrier, {Barrier, Count});
}

Value *isElected(Team &T) {
  return T.B.CreateIsNotNull(
      lowerByRow(T, BlockOp::Elect, {}, T.B.getInt32Ty()));
}

bool Arrival::mayBeRemote(const CallInst &Call) {
  const auto *Blocks = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  return !Blocks || !Blocks->isOne();
}

/// Lane l arrives in block l.
Arrival Arrival::of(Team &T, CallInst &Call, bool IsRemote) {
  Builder &B = T.B;
  Value *Address = T.sharedAddress(Call.getArgOperand(0));
  Value *IsMade = B.CreateICmpULT(T.W.lane(), Call.getArgOperand(1));
  if (!IsRemote)
    return {Address, IsMade, false};
  Value *Rank = mayBeRemote(Call)
                    ? B.CreateSelect(IsMade, T.W.lane(), B.getInt32(0))
                    : compat::callIntrinsic(
                          B, Intrinsic::nvvm_read_ptx_sreg_cluster_ctarank);
  return {T.assemble("mapa.shared::cluster.u32 $0, $1, $2;", "=r,r,r",
                     {Address, Rank}, B.getInt32Ty()),
          IsMade, true};
}

void Arrival::make(Team &T) const {
  T.W.synchronize();
  T.assemble(Twine("@$1 mbarrier.arrive.shared::") +
                 (IsRemote ? "cluster" : "cta") + ".b64 _, [$0];",
             "r,b", {Address, IsMade});
}

void Arrival::release(Team &T) const {
  // TMA is ordered after plain loads only by a proxy fence.
  if (T.MayLoadFromTiles)
    T.assemble("fence.proxy.async.shared::cta;");
  make(T);
}

Value *lowerFeed(Team &T, const BlockOp &Op, CallInst &Call) {
  Builder &B = T.B;
  auto Operand = [&](unsigned I) { return Call.getArgOperand(I); };
  switch (Op.What) {
  case BlockOp::Swizzle:
  case BlockOp::Locate:
    return swizzle(T, Op.Tiles[0], Operand(0));
  case BlockOp::WaveNumber:
    return T.waveNumber();
  case BlockOp::Fetch:
    return B.CreateAlignedLoad(
        Call.getType(), sourceOrZeros(B, Operand(0), Operand(1)), WidestAccess);
  case BlockOp::FetchWord:
    return B.CreateLoad(Call.getType(),
                        sourceOrZeros(B, Operand(0), Operand(1)));
  case BlockOp::Sync:
  case BlockOp::Meet:
    meet(T, Op);
    break;
  case BlockOp::KeepOrder:
    if (T.Target.has(Capability::SchedulingBarrier))
      compat::callIntrinsic(B, Intrinsic::amdgcn_sched_barrier,
                            {B.getInt32(0)});
    break;
  case BlockOp::Copy:
  case BlockOp::CopyWord:
    copy(T, Operand(0), Operand(1), Operand(2),
         Op.What == BlockOp::Copy ? ChunkBytes : 4);
    break;
  case BlockOp::Commit:
    if (T.Target.has(Capability::AsyncCopy))
      compat::callIntrinsic(B, Intrinsic::nvvm_cp_async_commit_group);
    break;
  case BlockOp::Wait:
    wait(T, Op.Constant);
    break;
  case BlockOp::Arrive:
    Arrival::of(T, Call, Arrival::mayBeRemote(Call)).make(T);
    break;
  case BlockOp::Release:
  case BlockOp::ReleaseLater:
    Arrival::of(T, Call, Arrival::mayBeRemote(Call)).release(T);
    break;
  case BlockOp::GiveRegisters:
  case BlockOp::TakeRegisters:
    // Unoptimised code calls functions, whose needs ptxas does not bound.
    // LLVM 20 has the intrinsic only for sm_90a.
    if (T.W.isOptimized())
      T.assemble(Twine("setmaxnreg.") +
                 (Op.What == BlockOp::GiveRegisters ? "dec" : "inc") +
                 ".sync.aligned.u32 " + Twine(Op.Constant) + ";");
    break;
  // These mean something only where useTensorMemory() takes them.
  case BlockOp::Readers:
  case BlockOp::Common:
    return Operand(0);
  case BlockOp::OpenSums:
  case BlockOp::BeginTeam:
  case BlockOp::EndTeam:
  case BlockOp::Issue:
    break;
  default:
    return lowerByRow(T, Op.What, SmallVector<Value *>(Call.args()),
                      Call.getType());
  }
  return nullptr;
}

} // namespace tessera
