//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device functions that the stand-in headers and the translation leave to
/// the simulator.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static void freeOnDevice(Lane &L) {
  void *Pointer = L.get<void *>(0);
  if (!Pointer)
    return;
  Memory &Mem = L.grid().Mem;
  const Allocation *A = Mem.startingAt(Pointer);
  if (!A || A->From != Origin::DeviceHeap)
    L.report("free of " + L.describe(Pointer) +
             ", which device code's malloc did not give");
  Mem.release(*A);
}

/// HIP's _sync functions ask that a mask names the active lanes that pass it,
/// and no others.
static void checkMask(Lane &L) {
  LaneMask Wave = maskTrailingOnes<LaneMask>(L.target().WaveSize), Same = 0;
  LaneMask Mask = L.get<LaneMask>(0) & Wave;
  for (const Lane &Other : L.wave().lanesIn(L.Active))
    Same |= (Other.get<LaneMask>(0) & Wave) == Mask ? Other.bit() : 0;
  if (Mask != Same)
    L.report(formatv("lanes miss the wave-wide operation: its mask is {0:x}, "
                     "but the lanes that reach it with that mask are {1:x}",
                     Mask, Same));
}

Model modelLibrary(Callee C) {
  if (C.Name.consume_front("rule."))
    return modelRule(C);
  if (C.Name.consume_front("small."))
    return modelSmallFloats(C);
  if (C.Name == "assert")
    return Operation{Alone, [](Lane &L) {
                       L.report(formatv("assertion '{0}' failed",
                                        readString(L, L.get<const char *>(0))));
                     }};
  if (C.Name == "malloc")
    return computes([](Lane &L) {
      return L.grid().Mem.allocate(L.get<size_t>(0), Origin::DeviceHeap);
    });
  if (C.Name == "workspace")
    return computes([](Lane &L) { return L.grid().Shape.Workspace; });
  if (C.Name == "free")
    return Operation{Alone, freeOnDevice};
  if (C.Name == "shuffle")
    return modelAMDGPULanes(C);
  if (C.Name == "mask")
    return Operation{ActiveLanes, checkMask};
  if (C.Name == "count")
    return Operation{
        LiveLanes, [](Lane &L) {
          Barrier &B = L.block().barrier(0);
          B.arrive(L, 0, Publishes::AllStores, popcount(ballot(L, 0)));
          B.wait(L, [](Lane &L, unsigned Votes, unsigned) { L.set(Votes); });
        }};
  if (C.Name == "fence")
    return Operation{Alone, [](Lane &L) {
                       Ordering Order{L.get<Scope>(0), L.get<bool>(1),
                                      L.get<bool>(2)};
                       // For this, LLVM waits for CDNA's loads into LDS.
                       if (L.target().IsAMD && L.target().major() == 9 &&
                           Order.Releases && Order.Reach >= Scope::Block)
                         L.LoadsIntoShared.wait(L, 0);
                       fence(L, Order);
                     }};
  // The lanes in a loop start each iteration together.
  if (C.Name == "loop")
    return Operation{Reconvergence};
  if (C.Name == "request")
    return modelRequest();
  // The contents of a local variable before anything is stored in it.
  if (C.Name == "unwritten")
    return tracks([](Lane &L) {
      L.poisonResult();
      if (L.grid().Module.Info.Lines[L.At->Info->Line].Line)
        L.block().Unwritten.note(L, [] {
          return "declares a variable that may be read before it is set";
        });
    });
  return std::nullopt;
}

} // namespace tessera::sim
