//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cuts an access by the lanes of a wave into instructions, for the profile.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Machine/Profile.h"

using namespace llvm;

namespace tessera::sim {

/// The operands are the pointer, the size, the alignment, whether it writes,
/// and how many of the first lanes take part.
static void profile(Lane &First) {
  constexpr uint64_t Widest = 16, MaxSize = 4096;
  Request Shared{{}, 0, 0, First.get<bool>(3)};
  uint64_t Longest = 0, Alignment = First.get<unsigned>(2);
  SmallVector<AddressRange, 64> Global;
  for (Lane &L : First.wave().lanesIn(
           First.Active & maskTrailingOnes<LaneMask>(First.get<unsigned>(4)))) {
    AddressRange Bytes{L.get<uintptr_t>(0),
                       std::min(L.get<uint64_t>(1), MaxSize)};
    const Allocation *Target = L.find(Bytes.data(), Bytes.Size);
    if (!Target || !Bytes.Size)
      continue;
    Longest = std::max(Longest, Bytes.Size);
    Shared.Addresses[L.Id] = Bytes.Begin;
    Shared.Lanes |= Target->Where == Space::Shared ? L.bit() : 0;
    if (Target->Where == Space::Global)
      Global.push_back(Bytes);
  }

  // Only AMD's global accesses may be wider than their alignment.
  if (First.target().IsAMD && !Shared.Lanes)
    Alignment = Widest;
  for (uint64_t Left = Longest; Left; Left -= Shared.Size) {
    Shared.Size = std::min({Widest, Alignment, bit_floor(Left)});
    if (First.target().IsAMD && !Shared.Lanes && Left == 12)
      Shared.Size = Left;
    if (Shared.Lanes)
      profileShared(First, Shared);
    for (uintptr_t &Address : Shared.Addresses)
      Address += Shared.Size;
    SmallVector<AddressRange, 64> Parts;
    for (AddressRange &Rest : Global) {
      uintptr_t Size = std::min<uintptr_t>(Rest.Size, Shared.Size);
      Parts.push_back({Rest.Begin, Size});
      Rest = {Rest.Begin + Size, Rest.Size - Size};
    }
    if (!Parts.empty())
      profileGlobal(First, Parts, Shared.Writes);
  }
}

Operation modelRequest() { return {Reconvergence, profile}; }

} // namespace tessera::sim
