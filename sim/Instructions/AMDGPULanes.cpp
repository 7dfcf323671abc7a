//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's instructions that move data between lanes, after the RDNA and CDNA
/// instruction set guides.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessera::sim {

/// Gives each lane operand \p Data of the lane that \p From names, or zero if
/// the wave is too short to have that lane.
template <typename Function>
static Operation moves(unsigned Data, Function From) {
  return tracks(
      [=](Lane &L) {
        unsigned Other = From(L);
        if (const Lane *Source = L.source(Other))
          L.copyResult(Source->operand(Data));
        else if (Other < L.peers().size())
          L.poisonResult();
        else
          L.clearResult();
      },
      ActiveLanes);
}

/// RDNA1 to RDNA3.5 run the two halves of a wave of 64 one after the other, so
/// a lane reaches only its own half.
static unsigned bpermuteSource(const Lane &L) {
  const GPU &Target = L.target();
  bool InHalves = Target.major() == 0x10 || Target.major() == 0x11;
  unsigned Reach = InHalves ? 32 : Target.WaveSize;
  return L.Id / Reach * Reach + L.get<unsigned>(0) / 4 % Reach;
}

static unsigned quadSource(unsigned Self, unsigned Selectors) {
  return (Self & ~3U) | (Selectors >> Self % 4 * 2 & 3);
}

static unsigned swizzleSource(const Lane &L) {
  auto Pattern = L.get<unsigned>(1);
  if (Pattern >= 0xc000)
    L.report("the rotate and FFT modes of " + L.action().Name +
             " are not modelled");
  if (Pattern & 0x8000)
    return quadSource(L.Id, Pattern);
  unsigned Moved = ((L.Id & Pattern) | Pattern >> 5) ^ Pattern >> 10;
  return (L.Id & 32) | (Moved & 31);
}

/// Operands 2 and 3 hold a nibble for each lane of a row of 16.
static unsigned rowSource(const Lane &L) {
  return (L.Id & ~15U) | (L.get<uint64_t>(2) >> L.Id % 16 * 4 & 15);
}

/// The lane that a DPP control selects, or nothing past the end of the row.
static std::optional<unsigned> dppSource(const Lane &L, unsigned Control) {
  unsigned Row = L.Id & ~15U;
  unsigned Self = L.Id % 16;
  unsigned N = Control % 16;
  bool IsRDNA = L.target().Version >= 0x1000;
  auto InRow = [&](unsigned Lane) {
    return Lane < 16 ? std::optional(Row + Lane) : std::nullopt;
  };
  if (Control < 0x100)
    return quadSource(L.Id, Control);
  if (Control - N == 0x100) // row_shl
    return InRow(Self + N);
  if (Control - N == 0x110) // row_shr
    return InRow(Self - N);
  if (Control - N == 0x120) // row_ror
    return InRow((Self - N) % 16);
  if (Control == 0x140 || Control == 0x141) // row_mirror, row_half_mirror
    return L.Id ^ (N ? 7 : 15);
  if (Control == 0x142 && !IsRDNA) // row_bcast:15
    return Row ? std::optional(Row - 1) : std::nullopt;
  if (Control == 0x143 && !IsRDNA) // row_bcast:31
    return Row >= 32 ? std::optional(31U) : std::nullopt;
  if (Control - N == 0x150 && IsRDNA) // row_share
    return InRow(N);
  if (Control - N == 0x160 && IsRDNA) // row_xmask
    return L.Id ^ N;
  L.report(formatv("the DPP control {0:x} is not modelled for {1}", Control,
                   L.target().Name));
}

/// From operand \p Data on: the value, the control, the row mask, the bank mask
/// and whether a missing source reads as zero. The old value, if any, is first.
static void dpp(Lane &L, unsigned Data) {
  if (Data)
    L.copyResult(L.operand(0));
  else
    L.poisonResult();
  if (!(L.get<unsigned>(Data + 2) >> L.Id / 16 & 1) ||
      !(L.get<unsigned>(Data + 3) >> L.Id / 4 % 4 & 1))
    return;
  std::optional<unsigned> From = dppSource(L, L.get<unsigned>(Data + 1));
  if (From && L.isActive(*From))
    L.copyResult(L.peers()[*From].operand(Data));
  else if (L.get<bool>(Data + 4))
    L.clearResult();
}

/// Counts the set bits below this lane, in the half that starts at \p First.
static Operation countBelow(unsigned First) {
  return computes([First](Lane &L) {
    uint64_t Mask = uint64_t(L.get<uint32_t>(0)) << First;
    return L.get<uint32_t>(1) +
           popcount(Mask & maskTrailingOnes<uint64_t>(L.Id));
  });
}

Model modelAMDGPULanes(Callee C) {
  StringRef Name = C.Name;
  unsigned Version = C.Target.Version;
  if (Name == "mbcnt.lo" || Name == "mbcnt.hi")
    return countBelow(Name == "mbcnt.lo" ? 0 : 32);
  if (Name == "ballot")
    return Operation{ActiveLanes, [](Lane &L) {
                       uint64_t Mask = ballot(L, 0);
                       std::memcpy(L.result(), &Mask, L.resultSize());
                     }};
  if (Name == "readfirstlane")
    return moves(0, [](Lane &L) { return countr_zero(L.Active); });
  if (Name == "readlane")
    return moves(0, [Size = C.Target.WaveSize](Lane &L) {
      return L.get<unsigned>(1) % Size;
    });
  // HIP's shuffles reach the whole wave on every GPU; no one instruction does.
  if (Name == "shuffle")
    return moves(0, [](Lane &L) { return L.get<unsigned>(1); });
  if (Name == "ds.swizzle")
    return moves(0, swizzleSource);
  if (Name == "ds.bpermute" && Version >= 0x800)
    return moves(1, bpermuteSource);
  if ((Name == "update.dpp" || Name == "mov.dpp") && Version >= 0x800)
    return tracks([Data = Name == "update.dpp"](Lane &L) { dpp(L, Data); },
                  ActiveLanes);
  if (Name == "permlane16" && Version >= 0x1000)
    return moves(1, rowSource);
  if (Name == "permlanex16" && Version >= 0x1000)
    return moves(1, [](Lane &L) { return rowSource(L) ^ 16; });
  if (Name == "permlane64" && Version >= 0x1100)
    return moves(
        0, [Half = C.Target.WaveSize - 32](Lane &L) { return L.Id ^ Half; });
  return std::nullopt;
}

} // namespace tessera::sim
