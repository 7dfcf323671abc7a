//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads with ldmatrix or one of AMD's transposing reads. Each lane names a
/// short run of memory, and the instruction deals the runs out to the lanes.
/// Comparing what it deals with the wanted layout says which run each lane must
/// name.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Memory.h"
#include "Target/SharedLoads.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace tessera {
namespace {

/// One instruction, and the run that each lane names for it, relative to the
/// first element that it loads.
struct Piece {
  const SharedLoad *Load;
  Layout Runs;
  unsigned Size;
};

/// Fits \p Load to as many of \p Elements as it gives, from the first on.
std::optional<Piece> fit(const SharedLoad &Load, ArrayRef<Coord> Elements,
                         ArrayRef<Coord> LaneBits) {
  Layout Dealt = Layout::parse(Load.Result);
  if (Dealt.size() > Elements.size())
    return std::nullopt;
  Layout Runs{{Coord()}, SmallVector<Coord, 6>(LaneBits.size())};
  auto Matches = [&](Coord Given, Coord Wanted) {
    if (Given.Col)
      return Given == Wanted;
    Runs.LaneBits[countr_zero(Given.Row)] = Wanted;
    return popcount(Wanted.Row) + popcount(Wanted.Col) <= 1;
  };
  if (!std::equal(Dealt.LaneBits.begin(), Dealt.LaneBits.end(),
                  LaneBits.begin(), Matches))
    return std::nullopt;
  for (unsigned I = 1; I != Dealt.size(); ++I) {
    unsigned Top = bit_floor(I);
    Coord Step = Elements[Top] - Elements[0];
    if (I == Top ? !Matches(Dealt.Elements[I], Step)
                 : Elements[I] != Elements[I - Top] + Step)
      return std::nullopt;
  }
  return Piece{&Load, Runs, Dealt.size()};
}

/// Empty unless the target's instructions give all of \p L.
SmallVector<Piece> cut(const WaveTarget &Target, unsigned ElementBytes,
                       const Layout &L) {
  SmallVector<Piece> Pieces;
  for (ArrayRef<Coord> Left = L.Elements; !Left.empty();
       Left = Left.drop_front(Pieces.back().Size)) {
    std::optional<Piece> Next;
    for (const SharedLoad &Load : SharedLoad::all())
      if (!Next && Load.ElementBytes == ElementBytes && Target.has(Load))
        Next = fit(Load, Left, L.LaneBits);
    if (!Next)
      return {};
    Pieces.push_back(*Next);
  }
  return Pieces;
}

/// With no such instruction, two lanes that want neighbouring columns of 16-bit
/// elements can each load a word of one row, and then trade halves. \returns
/// the lane bit that tells them apart.
std::optional<unsigned> pairingBit(const Wave &W, const Access &A,
                                   const Layout &L) {
  unsigned Bit = find(L.LaneBits, Coord{0, 1}) - L.LaneBits.begin();
  if (!W.Target.has(Capability::ExchangeInQuads) || A.ElementBytes != 2 ||
      Bit > 1 || L.size() % 2)
    return std::nullopt;
  for (unsigned I = 0; I != L.size(); I += 2)
    if (L.Elements[I + 1] != L.Elements[I] + Coord{1, 0})
      return std::nullopt;
  return Bit;
}

Value *loadInPairs(Wave &W, const Access &A, Layout L, unsigned Bit) {
  Builder &B = W.B;
  L.LaneBits[Bit] = {1, 0};
  Access::Addresses AddressOf = A.addresses(W, L);
  // v_perm numbers the bytes of its second operand first.
  constexpr unsigned LowHalves = 0x05040100, HighHalvesSwapped = 0x03020706;
  Value *Selector = B.CreateSelect(
      W.laneBit(Bit), B.getInt32(HighHalvesSwapped), B.getInt32(LowHalves));
  SmallVector<Value *> Words;
  for (unsigned I = 0; I != L.size(); I += 2)
    Words.push_back(B.CreateAlignedLoad(B.getInt32Ty(),
                                        AddressOf(L.Elements[I]), Align(4)));
  for (Value *&Own : Words) {
    Value *Other = W.exchange(fromRegisters(B, Own, B.getInt32Ty()), Bit);
    Own = compat::callIntrinsic(
        B, Intrinsic::amdgcn_perm,
        {B.CreateExtractElement(Other, uint64_t(0)), Own, Selector});
  }
  return fromRegisters(B, Words, A.ElementType);
}

} // namespace

bool hasSharedLoad(const Wave &W, const Access &A, const Layout &L) {
  return !A.Stored &&
         (!cut(W.Target, A.ElementBytes, L).empty() || pairingBit(W, A, L));
}

Value *loadShared(Wave &W, const Access &A, const Layout &L) {
  Builder &B = W.B;
  SmallVector<Piece> Pieces = cut(W.Target, A.ElementBytes, L);
  if (std::optional<unsigned> Bit = pairingBit(W, A, L); Bit && Pieces.empty())
    return loadInPairs(W, A, L, *Bit);
  SmallVector<Value *> Registers;
  unsigned First = 0;
  for (const Piece &P : Pieces) {
    Value *Address = B.CreateAddrSpaceCast(
        A.addresses(W, P.Runs)(L.Elements[First]), B.getPtrTy(SharedSpace));
    First += P.Size;
    // NVIDIA's intrinsics are overloaded on the pointer, and AMD's on the data.
    bool GivesWords = W.Target.has(Capability::Shuffle);
    Type *Overload = GivesWords ? Address->getType()
                     : A.ElementBytes == 2
                         ? FixedVectorType::get(B.getInt16Ty(), P.Size)
                         : FixedVectorType::get(B.getInt32Ty(), P.Size / 4);
    Value *Loaded = callWaveWide(
        B,
        Intrinsic::getOrInsertDeclaration(B.GetInsertBlock()->getModule(),
                                          P.Load->Intrinsic, Overload),
        Address);
    append_range(Registers, GivesWords
                                ? resultRegisters(B, Loaded)
                                : toRegisters(B, Loaded, B.getInt32Ty()));
  }
  return fromRegisters(B, Registers, A.ElementType);
}

} // namespace tessera
