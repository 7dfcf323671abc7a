//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's special registers, and its questions about addresses.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "compat/ADT.h"
#include "include/tessera_sim/abi.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

using Triple = Dim3 (*)(const Lane &);
using Number = uint64_t (*)(Lane &);

static Dim3 indexOfCluster(const Lane &L) {
  Dim3 Index = L.block().Index;
  for (auto [I, Size] : zip(Index, L.grid().Shape.ClusterSize))
    I /= Size;
  return Index;
}

// clang-format off
#define TRIPLE(Name, ...) Case(Name, [](const Lane &L) -> Dim3 { return __VA_ARGS__; })
#define NUMBER(Name, ...) Case(Name, []([[maybe_unused]] Lane &L) -> uint64_t { return __VA_ARGS__; })

static Triple tripleNamed(StringRef Name) {
  return compat::StringSwitch<Triple>(Name)
      .TRIPLE("tid", L.Thread)
      .TRIPLE("ntid", L.grid().Shape.BlockSize)
      .TRIPLE("ctaid", L.block().Index)
      .TRIPLE("nctaid", L.grid().Shape.GridSize)
      .TRIPLE("clusterid", indexOfCluster(L))
      .TRIPLE("nclusterid", L.grid().Shape.clusters())
      .TRIPLE("cluster_ctaid", unflatten(L.block().Rank, L.grid().Shape.ClusterSize))
      .TRIPLE("cluster_nctaid", L.grid().Shape.ClusterSize)
      .Default(nullptr);
}

static Number numberNamed(StringRef Name) {
  return compat::StringSwitch<Number>(Name)
      .NUMBER("laneid", L.Id)
      .NUMBER("warpid", L.wave().Id)
      .NUMBER("nwarpid", 64)
      .NUMBER("smid", L.block().Serial % tessera_sim::multiprocessors)
      .NUMBER("nsmid", tessera_sim::multiprocessors)
      .NUMBER("lanemask_eq", L.bit())
      .NUMBER("lanemask_lt", L.bit() - 1)
      .NUMBER("lanemask_le", 2 * L.bit() - 1)
      .NUMBER("lanemask_ge", uint32_t(-L.bit()))
      .NUMBER("lanemask_gt", uint32_t(-2 * L.bit()))
      .NUMBER("cluster_ctarank", L.block().Rank)
      .NUMBER("cluster_nctarank", L.grid().Shape.clusterBlocks())
      .NUMBER("is_explicit_cluster", L.grid().Shape.HasClusters)
      .NUMBER("dynamic_smem_size", L.grid().Shape.DynamicShared)
      .NUMBER("total_smem_size", L.grid().Shape.DynamicShared + L.grid().Info.StaticSharedBytes)
      // Cooperative groups find their scratch memory by these.
      .NUMBER("envreg1", uintptr_t(L.grid().Shape.Workspace) >> 32)
      .NUMBER("envreg2", uint32_t(uintptr_t(L.grid().Shape.Workspace)))
      .NUMBER("reserved_smem_offset_1", L.block().Shared.back().Bytes.Begin % SharedAperture)
      .NUMBER("clock_hi", cycles(L) >> 32)
      .NUMBER("globaltimer_hi", cycles(L) >> 32)
      .Cases({"clock", "clock64", "globaltimer", "globaltimer_lo"}, cycles)
      .Default(nullptr);
}

#undef NUMBER
#undef TRIPLE
// clang-format on

Model modelSpecialRegister(StringRef Name, const GPU &Target) {
  auto [Register, Axis] = Name.split('.');
  if (Name.contains("cluster") && !Target.hasBulkCopy())
    return std::nullopt;
  if (Triple Select = tripleNamed(Register); Select && Axis.size() == 1)
    return dimension(Axis, Select);
  if (Number Read = numberNamed(Name))
    return Operation{Alone, [Read](Lane &L) { L.setInteger(Read(L)); }};
  return std::nullopt;
}

static bool isIn(Lane &L, Space Where) {
  const char *Pointer = L.get<char *>(0);
  if (Where == Space::Private)
    return StackRange.contains(Pointer);
  if (Where == Space::Shared)
    return L.block().Owner.blockAt(Pointer) == &L.block();
  if (Where == Space::Cluster)
    return SharedRange.contains(Pointer);
  const Allocation *A = L.grid().Mem.find(Pointer, 0);
  return A && A->Where == Where;
}

/// A generic address and a shared one have the rank at the same bits.
constexpr uint64_t RankBits = SharedAperture - (1 << Block::RankShift);

static void mapToRank(Lane &L) {
  auto Rank = L.get<unsigned>(1);
  size_t Blocks = L.block().Owner.Blocks.size();
  if (Rank >= Blocks)
    L.report(formatv("{0} names rank {1} in a cluster of {2} blocks",
                     L.action().Name, Rank, Blocks));
  L.setInteger((L.integer(0) & ~RankBits) | Rank << Block::RankShift);
}

Model modelAddress(Instruction &I) {
  if (I.is({"isspacep"}) && I.takes(1))
    return Operation{
        Alone, [Where = I.space()](Lane &L) { L.setInteger(isIn(L, Where)); }};
  if (!I.Target.hasBulkCopy())
    return std::nullopt;
  if (I.is({"mapa"}) && I.takes(2))
    return Operation{Alone, mapToRank};
  if (I.is({"getctarank"}) && I.takes(1))
    return Operation{Alone, [](Lane &L) {
                       L.setInteger((L.integer(0) & RankBits) >>
                                    Block::RankShift);
                     }};
  return std::nullopt;
}

} // namespace tessera::sim::ptx
