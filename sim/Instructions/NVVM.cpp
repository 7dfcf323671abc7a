//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's special registers and address spaces, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static Model modelClusterRegister(StringRef Name) {
  if (Name.starts_with("clusterid."))
    return dimension(Name, [](const Lane &L) {
      Dim3 Index = L.block().Index;
      for (auto [I, Size] : zip(Index, L.grid().Shape.ClusterSize))
        I /= Size;
      return Index;
    });
  if (Name.starts_with("nclusterid."))
    return dimension(Name,
                     [](const Lane &L) { return L.grid().Shape.clusters(); });
  if (Name.starts_with("cluster.ctaid."))
    return dimension(Name, [](const Lane &L) {
      return unflatten(L.block().Rank, L.grid().Shape.ClusterSize);
    });
  if (Name.starts_with("cluster.nctaid."))
    return dimension(Name,
                     [](const Lane &L) { return L.grid().Shape.ClusterSize; });
  if (Name == "cluster.ctarank")
    return computes([](Lane &L) { return L.block().Rank; });
  if (Name == "cluster.nctarank")
    return computes([](Lane &L) { return L.grid().Shape.clusterBlocks(); });
  return std::nullopt;
}

static Model modelSpecialRegister(StringRef Name) {
  StringRef Register = Name.split('.').first;
  if (Register == "tid")
    return dimension(Name, [](const Lane &L) { return L.Thread; });
  if (Register == "ntid")
    return dimension(Name,
                     [](const Lane &L) { return L.grid().Shape.BlockSize; });
  if (Register == "ctaid")
    return dimension(Name, [](const Lane &L) { return L.block().Index; });
  if (Register == "nctaid")
    return dimension(Name,
                     [](const Lane &L) { return L.grid().Shape.GridSize; });
  if (Name == "laneid")
    return computes([](Lane &L) { return L.Id; });
  if (Name == "warpid")
    return computes([](Lane &L) { return L.wave().Id; });
  if (Name == "warpsize")
    return computes([](Lane &) { return 32; });
  if (Name.consume_front("lanemask."))
    return computes([Below = Name[0] == 'l', Above = Name[0] == 'g',
                     Own = Name.contains('e')](Lane &L) {
      uint32_t Bit = L.bit();
      return Below * (Bit - 1) | Own * Bit | Above * (-Bit << 1);
    });
  if (Name == "clock")
    return computes([](Lane &L) { return uint32_t(cycles(L)); });
  if (Name == "clock64" || Name == "globaltimer")
    return computes(cycles);
  return modelClusterRegister(Name);
}

static Model modelSpaceTest(StringRef Name) {
  if (Name == "local")
    return computes(
        [](Lane &L) { return StackRange.contains(L.get<char *>(0)); });
  if (Name == "shared")
    return computes([](Lane &L) {
      return L.block().Owner.blockAt(L.get<char *>(0)) == &L.block();
    });
  if (Name == "shared.cluster")
    return computes(
        [](Lane &L) { return SharedRange.contains(L.get<char *>(0)); });
  return computes(
      [Where = Name == "const" ? Space::Constant : Space::Global](Lane &L) {
        const Allocation *A = L.grid().Mem.find(L.get<void *>(0), 0);
        return A && A->Where == Where;
      });
}

/// The address, in the block of another rank, of a shared variable.
static char *mapToRank(Lane &L) {
  auto Rank = L.get<unsigned>(1);
  const Cluster &C = L.block().Owner;
  if (Rank >= C.Blocks.size())
    L.report(formatv("{0} names rank {1} in a cluster of {2} blocks",
                     L.action().Name, Rank, C.Blocks.size()));
  return C.Aperture.data() + (Rank << Block::RankShift) +
         L.get<uintptr_t>(0) % (1 << Block::RankShift);
}

Model modelNVVM(Callee C) {
  StringRef Name = C.Name;
  StringRef Kind = Name.split('.').first;
  if (is_contained({"mma", "wmma", "ldmatrix", "stmatrix"}, Kind))
    return modelNVVMMatrix(C);
  if (Name.consume_front("read.ptx.sreg."))
    return modelSpecialRegister(Name);
  if (Name.consume_front("isspacep."))
    return modelSpaceTest(Name);
  if (Kind == "mapa")
    return computes(mapToRank);
  if (Kind == "getctarank")
    return computes([](Lane &L) {
      return unsigned(L.get<uintptr_t>(0) % SharedAperture >> Block::RankShift);
    });
  if (Model M = modelNVVMSynchronisation(C))
    return M;
  if (Model M = modelNVVMWarp(C))
    return M;
  return modelNVVMArithmetic(C);
}

} // namespace tessera::sim
