//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lane numbers, shuffles and wave barriers on NVIDIA and AMD GPUs.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Wave.h"
#include "compat/Intrinsics.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace tessera {

constexpr unsigned AllLanes = ~0U;
/// The last operand of shfl.sync that makes the whole warp one segment.
constexpr unsigned WholeWarp = 31;

Instruction *Wave::lane() {
  if (Lane)
    return Lane;
  Builder Entry(&F.getEntryBlock(),
                F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Entry.SetCurrentDebugLocation({});
  CallInst *Number = nullptr;
  if (Target.has(Capability::LaneRegister)) {
    Number = compat::callIntrinsic(Entry, Intrinsic::nvvm_read_ptx_sreg_laneid);
  } else {
    Number =
        compat::callIntrinsic(Entry, Intrinsic::amdgcn_mbcnt_lo,
                              {Entry.getInt32(AllLanes), Entry.getInt32(0)});
    if (Target.waveSize() == 64)
      Number = compat::callIntrinsic(Entry, Intrinsic::amdgcn_mbcnt_hi,
                                     {Entry.getInt32(AllLanes), Number});
  }
  Number->addRangeRetAttr({APInt(32, 0), APInt(32, Target.waveSize())});
  return Lane = Number;
}

Value *Wave::weighLaneBits(ArrayRef<unsigned> Weights) {
  // Bits that move by the same distance move together.
  SmallMapVector<int, unsigned, 4> MaskByShift;
  for (auto [Bit, Weight] : enumerate(Weights))
    if (Weight)
      MaskByShift[countr_zero(Weight) - static_cast<int>(Bit)] |= 1U << Bit;
  Builder Entry(lane()->getParent(), std::next(lane()->getIterator()));
  Entry.SetCurrentDebugLocation({});
  Value *Sum = nullptr;
  for (auto [Shift, Mask] : MaskByShift) {
    Value *Bits = Entry.CreateAnd(lane(), Mask);
    Bits = Shift < 0 ? Entry.CreateLShr(Bits, -Shift)
                     : Entry.CreateShl(Bits, Shift);
    Sum =
        Sum ? Entry.Insert(BinaryOperator::CreateDisjointOr(Sum, Bits)) : Bits;
  }
  return Sum ? Sum : Entry.getInt32(0);
}

Value *Wave::laneBit(unsigned Bit) {
  return B.CreateIsNotNull(B.CreateAnd(lane(), 1U << Bit));
}

Value *Wave::laneRow(const Layout &L) {
  return weighLaneBits(
      to_vector(map_range(L.LaneBits, [](Coord Bit) { return Bit.Row; })));
}

Value *Wave::onWords(Value *Vector, function_ref<Value *(Value *)> Move) {
  SmallVector<Value *> Words = toRegisters(B, Vector, B.getInt32Ty());
  for (Value *&Word : Words)
    Word = Move(Word);
  return part(B, fromRegisters(B, Words, Vector->getType()->getScalarType()), 0,
              lengthOf(Vector));
}

Value *Wave::exchangeWord(Value *Word, unsigned Mask) {
  Type *Int = B.getInt32Ty();
  Value *Unused = PoisonValue::get(Int);
  auto DPP = [&](unsigned Control) {
    return B.CreateIntrinsic(Intrinsic::amdgcn_update_dpp, Int,
                             {Unused, Word, B.getInt32(Control),
                              B.getInt32(0xf), B.getInt32(0xf), B.getTrue()});
  };
  constexpr unsigned RowXorMask = 0x160, QuadSwap1 = 0xb1, QuadSwap2 = 0x4e;
  if (Mask == 32)
    return B.CreateIntrinsic(Intrinsic::amdgcn_permlane64, Int, {Word});
  if (Target.has(Capability::SwapRows) && Mask == 16)
    return B.CreateIntrinsic(Intrinsic::amdgcn_permlanex16, Int,
                             {Unused, Word, B.getInt32(0x76543210),
                              B.getInt32(0xfedcba98), B.getFalse(),
                              B.getTrue()});
  if (Target.has(Capability::ExchangeInRows))
    return DPP(RowXorMask | Mask);
  if (Target.has(Capability::ExchangeInQuads) && Mask <= 2)
    return DPP(Mask == 1 ? QuadSwap1 : QuadSwap2);
  // ds_swizzle's bit mode: an AND mask in bits 0 to 4, an XOR mask from bit 10.
  return compat::callIntrinsic(B, Intrinsic::amdgcn_ds_swizzle,
                               {Word, B.getInt32(Mask << 10 | 0x1f)});
}

Value *Wave::exchange(Value *Vector, unsigned Bit) {
  unsigned Mask = 1U << Bit;
  if (Mask == 32 && !Target.has(Capability::SwapHalves))
    return read(Vector, B.CreateXor(lane(), Mask));
  return onWords(Vector, [&](Value *Word) -> Value * {
    if (!Target.has(Capability::Shuffle))
      return exchangeWord(Word, Mask);
    return compat::callIntrinsic(
        B, Intrinsic::nvvm_shfl_sync_bfly_i32,
        {B.getInt32(AllLanes), Word, B.getInt32(Mask), B.getInt32(WholeWarp)});
  });
}

Value *Wave::permuteWord(Value *Word, Value *Source) {
  auto Permute = [&](Value *From, Value *Data) {
    return compat::callIntrinsic(B, Intrinsic::amdgcn_ds_bpermute,
                                 {B.CreateShl(From, 2), Data});
  };
  if (Target.has(Capability::PermuteInWave))
    return Permute(Source, Word);
  // Each lane reads from its own half and from a copy of the other half.
  Value *Crossing = B.CreateAnd(B.CreateXor(Source, lane()), 32);
  Value *InOwnHalf = B.CreateXor(Source, Crossing);
  Value *Near = Permute(InOwnHalf, Word);
  Value *Far = Permute(InOwnHalf, exchangeWord(Word, 32));
  return B.CreateSelect(B.CreateIsNull(Crossing), Near, Far);
}

/// Broadcasts each lane's vector in turn; every lane keeps the one it wants.
Value *Wave::readByScanning(Value *Vector, Value *Source) {
  Value *Kept = nullptr;
  BasicBlock *Before = B.GetInsertBlock();
  emitLoop(B, B.getInt32(Target.waveSize()), [&](Value *Index) {
    BasicBlock *Body = B.GetInsertBlock();
    PHINode *SoFar = PHINode::Create(Vector->getType(), 2, "", Body->begin());
    Value *Offered = onWords(Vector, [&](Value *Word) {
      return B.CreateIntrinsic(Intrinsic::amdgcn_readlane, B.getInt32Ty(),
                               {Word, Index});
    });
    Kept = B.CreateSelect(B.CreateICmpEQ(Index, Source), Offered, SoFar);
    SoFar->addIncoming(Vector, Before);
    SoFar->addIncoming(Kept, Body);
  });
  return Kept;
}

Value *Wave::read(Value *Vector, Value *Source) {
  if (!Target.has(Capability::Shuffle) &&
      !Target.has(Capability::PermuteInWave) &&
      !Target.has(Capability::PermuteInHalves))
    return readByScanning(Vector, Source);
  return onWords(Vector, [&](Value *Word) -> Value * {
    if (!Target.has(Capability::Shuffle))
      return permuteWord(Word, Source);
    return compat::callIntrinsic(
        B, Intrinsic::nvvm_shfl_sync_idx_i32,
        {B.getInt32(AllLanes), Word, Source, B.getInt32(WholeWarp)});
  });
}

void Wave::synchronize() {
  if (Target.has(Capability::WaveBarrier)) {
    compat::callIntrinsic(B, Intrinsic::nvvm_bar_warp_sync,
                          {B.getInt32(AllLanes)});
    return;
  }
  // These only bind the compiler: a wave's accesses already happen in order.
  SyncScope::ID Scope = B.getContext().getOrInsertSyncScopeID("wavefront");
  B.CreateFence(AtomicOrdering::Release, Scope);
  compat::callIntrinsic(B, Intrinsic::amdgcn_wave_barrier);
  B.CreateFence(AtomicOrdering::Acquire, Scope);
}

/// An empty function that is compiled for the same GPU and modes as \p Caller.
static Function *createHelper(Function &Caller, FunctionType *Type,
                              const Twine &Name) {
  Function *Helper = Function::Create(Type, GlobalValue::InternalLinkage,
                                      "tessera_" + Name, Caller.getParent());
  for (Attribute A : Caller.getAttributes().getFnAttrs()) {
    // The vendors' attributes describe a launch, or what the caller uses.
    if (A.isStringAttribute() ? !A.getKindAsString().starts_with("nvvm.") &&
                                    !A.getKindAsString().starts_with("amdgpu-")
                              : A.hasAttribute(Attribute::OptimizeNone))
      Helper->addFnAttr(A);
  }
  Helper->addFnAttr(Attribute::NoInline);
  Helper->setConvergent();
  Helper->setDoesNotThrow();
  Helper->setDoesNotRecurse();
  Builder(BasicBlock::Create(Caller.getContext(), "", Helper))
      .CreateRet(PoisonValue::get(Type->getReturnType()));
  return Helper;
}

Value *Wave::emitOrCall(const Twine &Name, Type *Result,
                        ArrayRef<Value *> Operands,
                        function_ref<Value *(Wave &, ArrayRef<Value *>)> Body) {
  constexpr unsigned MaxInline = 4;
  if (++Repetitions <= MaxInline)
    return Body(*this, Operands);
  Function *&Helper = Helpers[Name.str()];
  if (!Helper) {
    auto Types =
        to_vector(map_range(Operands, [](Value *V) { return V->getType(); }));
    Helper = createHelper(
        F, FunctionType::get(Result, Types, /*isVarArg=*/false), Name);
    Instruction *Return = Helper->getEntryBlock().getTerminator();
    Wave Inside(*Helper, Target);
    Inside.B.SetInsertPoint(Return);
    SmallVector<Value *> Parameters(make_pointer_range(Helper->args()));
    Return->setOperand(0, Body(Inside, Parameters));
  }
  return callWaveWide(B, Helper, Operands);
}

} // namespace tessera
