//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// clusterlaunchcontrol, by which a cluster takes over the work of one that has
/// not started.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {
/// What the simulator keeps in the 16 opaque bytes.
struct Response {
  Dim3 FirstBlock;
  uint32_t IsCancelled;
};
} // namespace

/// The operands are the place for the response, and an mbarrier.
static void tryToCancel(Lane &L, bool TellsAll) {
  std::optional<Dim3> First = L.grid().cancelCluster();
  Response R{First.value_or(Dim3{}), First.has_value()};
  // A copy's source needs a shadow, which the lane's stack has.
  markUnwritten(&R, sizeof R, false);
  BulkCopy C;
  C.From = Space::Generic;
  L.check(L.get<char *>(0), {sizeof R, sizeof R, Space::Shared, true});
  for (const Block &B : L.block().Owner.Blocks) {
    if (!TellsAll && &B != &L.block())
      continue;
    C.Pieces = {{B.counterpartOf(L.get<char *>(0)),
                 reinterpret_cast<char *>(&R), sizeof R, sizeof R}};
    L.Bulk.issue(L, C, B.counterpartOf(L.get<char *>(1)));
  }
}

static void giveFirstBlock(Lane &L, unsigned FirstAxis) {
  auto R = L.get<Response>(0);
  if (!R.IsCancelled)
    L.report(L.action().Name +
             " is given the response to a request that failed");
  std::memcpy(L.result(), reinterpret_cast<char *>(&R) + 4 * FirstAxis,
              L.resultSize());
}

Model modelLaunchControl(Instruction &I) {
  if (I.Target.Version < 100)
    return std::nullopt;
  if (I.has("try_cancel") && I.has("async") &&
      I.has("mbarrier::complete_tx::bytes") && I.takes(2))
    return Operation{Alone, [TellsAll = I.has("multicast::cluster::all")](
                                Lane &L) { tryToCancel(L, TellsAll); }};
  if (!I.has("query_cancel") || !I.takes(1) ||
      I.OperandSizes[0] != sizeof(Response))
    return std::nullopt;
  if (I.has("is_canceled"))
    return Operation{
        Alone, [](Lane &L) { L.setInteger(L.get<Response>(0).IsCancelled); }};
  StringRef Axis = I.oneOf(
      {"get_first_ctaid::x", "get_first_ctaid::y", "get_first_ctaid::z"});
  if (Axis.empty() ? !I.has("get_first_ctaid") || !I.has("v4") ||
                         I.ResultSize > sizeof(Response)
                   : I.ResultSize != 4)
    return std::nullopt;
  return Operation{Alone, [First = Axis.empty() ? 0 : Axis.back() - 'x'](
                              Lane &L) { giveFirstBlock(L, First); }};
}

} // namespace tessera::sim::ptx
