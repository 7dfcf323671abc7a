//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Searches a flow graph along the paths whose calls and fields match.
///
//===----------------------------------------------------------------------===//

#include "Wmma/FlowGraph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <array>

namespace tessera {
namespace {

/// What a path has been through. Null stands for anything, so to forget a call
/// or a field only lets the value go further.
struct History {
  /// The innermost calls that have not returned, innermost first. Keeping only
  /// a few bounds the search, also through recursion.
  std::array<const void *, 3> Calls = {};
  /// The field in which the value lies.
  const void *Field = nullptr;

  /// \returns whether the value can take \p S.
  bool take(FlowGraph::Step S) {
    using Step = FlowGraph::Step;
    auto Matches = [&](const void *&Open) {
      const void *Label = std::exchange(Open, nullptr);
      return !Label || Label == S.Label;
    };
    switch (S.What) {
    case Step::Copy:
      return true;
    case Step::Publish:
      Calls = {};
      return true;
    case Step::Blur:
    case Step::Pack:
      Field = S.Label;
      return true;
    case Step::Unpack:
      return Matches(Field);
    case Step::Enter:
      Calls = {S.Label, Calls[0], Calls[1]};
      return true;
    case Step::Leave:
      bool IsSameCall = Matches(Calls[0]);
      Calls = {Calls[1], Calls[2], nullptr};
      return IsSameCall;
    }
    llvm_unreachable("unknown step");
  }

  auto key() const { return std::tuple_cat(Calls, std::tuple(Field)); }
};

} // namespace

std::optional<FlowGraph::Node>
FlowGraph::search(Node Source, llvm::function_ref<bool(Node)> IsGoal) const {
  llvm::SmallVector<std::pair<Node, History>> Paths{{Source, History()}};
  llvm::DenseSet<std::pair<Node, decltype(History().key())>> Seen;
  for (size_t Next = 0; Next != Paths.size(); ++Next) {
    auto [At, SoFar] = Paths[Next];
    if (IsGoal(At))
      return At;
    auto Found = Edges.find(At);
    if (Found == Edges.end())
      continue;
    for (auto [To, How] : Found->second)
      if (History After = SoFar;
          After.take(How) && Seen.insert({To, After.key()}).second)
        Paths.emplace_back(To, After);
  }
  return std::nullopt;
}

} // namespace tessera
