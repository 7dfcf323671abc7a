//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's loads from global memory straight into LDS, their waits, and the
/// transposing reads of LDS. After the CDNA4 instruction set guide, LLVM's
/// notes on AMDGPU's DMA operations, and for gfx1250 the layouts of AMD's
/// emulator.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Machine/Wave.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

/// A wave counts instructions, whichever of its lanes took part. Its ordinary
/// loads and stores are not counted, since the compiler may move or merge them.
static void loadIntoShared(Lane &L, char *To, unsigned Size, int Offset) {
  L.LoadsIntoShared.issue(L, To + Offset, L.get<char *>(0) + Offset, Size,
                          Size);
  L.LoadsIntoShared.commit();
  if (L.Id == unsigned(countr_zero(L.Active)))
    for (Lane &Other : L.peers())
      if (!L.isActive(Other.Id))
        Other.LoadsIntoShared.commit();
}

/// The lanes' data lie side by side from one address, which M0 holds.
static void loadSideBySide(Lane &L) {
  auto Size = L.get<unsigned>(2);
  if (Size != 4 && (Size != 16 || L.target().Version != 0x950))
    L.report(formatv("{0} of {1} bytes is not modelled for {2}",
                     L.action().Name, Size, L.target().Name));
  char *Base = L.get<char *>(1);
  if (Base != L.peers()[countr_zero(L.Active)].get<char *>(1))
    L.report(L.action().Name + " needs the same LDS address in every lane");
  loadIntoShared(L, Base + size_t(Size) * L.Id, Size, L.get<int>(3));
}

/// Each lane gives the address of \p Count elements of \p Size bytes. \p From
/// says whose address, and which element there, a lane's element comes from.
template <typename Function>
static Operation transposes(unsigned Size, unsigned Count, Function From) {
  return tracks(
      [=](Lane &First) {
        unsigned Bytes = Size * Count;
        for (Lane &L : First.peers())
          L.read(L.get<char *>(0), {Bytes, Bytes, Space::Shared});
        for (Lane &L : First.peers())
          for (unsigned E = 0; E < Count; ++E)
            copyWithShadow(L.result() + size_t(E) * Size,
                           L.peers()[From(L.Id, E)].template get<char *>(0) +
                               size_t(L.Id % Count) * Size,
                           Size);
      },
      WholeWave);
}

static Model modelGFX1250(StringRef Name) {
  if (Name == "ds.load.tr16.b128")
    return transposes(2, 8,
                      [](unsigned Id, unsigned E) { return Id / 8 * 8 + E; });
  if (Name == "ds.load.tr8.b64")
    return transposes(1, 8, [](unsigned Id, unsigned E) {
      return Id / 16 * 16 + E / 4 * 8 + Id / 8 % 2 * 4 + E % 4;
    });
  if (Name == "s.wait.asynccnt")
    return Operation{
        Alone, [](Lane &L) { L.LoadsIntoShared.wait(L, L.get<uint16_t>(0)); }};
  unsigned Bits = 0;
  if (!Name.consume_front("global.load.async.to.lds.b") ||
      Name.getAsInteger(10, Bits))
    return std::nullopt;
  return Operation{ActiveLanes, [Bits](Lane &L) {
                     loadIntoShared(L, L.get<char *>(1), Bits / 8,
                                    L.get<int>(2));
                   }};
}

Model modelAMDGPUShared(Callee C) {
  unsigned Version = C.Target.Version;
  if (Version >> 4 == 0x125)
    return modelGFX1250(C.Name);
  if (C.Target.major() != 9)
    return std::nullopt;
  if (C.Name == "global.load.lds" || C.Name == "load.to.lds")
    return Operation{ActiveLanes, loadSideBySide};
  // vmcnt is in bits 0 to 3, 14 and 15.
  if (C.Name == "s.waitcnt")
    return Operation{Alone, [](Lane &L) {
                       auto Counts = L.get<unsigned>(0);
                       L.LoadsIntoShared.wait(L, Counts % 16 +
                                                     Counts / 16384 % 4 * 16);
                       fence(L, {Scope::Block, true, true});
                     }};
  // Each 16 lanes read a matrix of 16 columns, and each lane gets one column.
  unsigned Count = C.Name == "ds.read.tr16.b64"  ? 4
                   : C.Name == "ds.read.tr8.b64" ? 8
                                                 : 0;
  if (Version != 0x950 || !Count)
    return std::nullopt;
  return transposes(8 / Count, Count, [Count](unsigned Id, unsigned E) {
    return Id / 16 * 16 + (16 * E + Id % 16) / Count;
  });
}

} // namespace tessera::sim
