//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The driver's functions that make tensor maps.
///
//===----------------------------------------------------------------------===//

#include "Machine/Report.h"
#include "Program/TensorMap.h"
#include "Runtime/Device.h"

using namespace llvm;
using namespace tessera::sim;
using namespace tessera_sim;

static Status refuse(const Twine &Reason, Status S = ErrorInvalidValue) {
  warn("no tensor map was made: " + Reason);
  return S;
}

static Status store(void *To, const TensorMap &Map) {
  if (!To || !isAddrAligned(Align(64), To))
    return refuse("its own address is null, or no multiple of 64");
  if (std::string Problem = Map.findProblem(); !Problem.empty())
    return refuse(Problem);
  std::memset(To, 0, 128);
  std::memcpy(To, &Map, sizeof Map);
  return Success;
}

Status tessera_sim::encodeTensorMap(void *To, unsigned Type, unsigned Rank,
                                    void *Address, const uint64_t *Sizes,
                                    const uint64_t *Strides,
                                    const uint32_t *Box, const uint32_t *Steps,
                                    unsigned Interleave, unsigned Swizzle,
                                    unsigned, unsigned Fill) {
  if (const GPU &Target = Device::get().Target; !Target.hasBulkCopy())
    return refuse(Target.Name + " has no TMA", ErrorNotSupported);
  if (!Sizes || !Box || !Steps || (Rank > 1 && !Strides))
    return refuse("an array is null");
  TensorMap Map;
  Map.Address = static_cast<char *>(Address);
  std::tie(Map.Type, Map.Interleave, Map.SwizzleMode, Map.Fill, Map.Rank) =
      std::tie(Type, Interleave, Swizzle, Fill, Rank);
  for (unsigned I = 0; I < std::min(Rank, TensorMap::MaxRank); ++I) {
    if (Sizes[I] - 1 > UINT32_MAX)
      return refuse("the size " + Twine(Sizes[I]) + " is not from 1 to 2^32");
    Map.LastIndex[I] = Sizes[I] - 1;
    Map.Box[I] = Box[I];
    Map.Steps[I] = std::min<uint32_t>(Steps[I], UINT8_MAX);
    if (I)
      Map.Strides[I - 1] = Strides[I - 1];
  }
  return store(To, Map);
}

Status tessera_sim::moveTensorMap(void *To, void *Address) {
  TensorMap Map;
  if (To)
    std::memcpy(static_cast<void *>(&Map), To, sizeof Map);
  Map.Address = static_cast<char *>(Address);
  return store(To, Map);
}
