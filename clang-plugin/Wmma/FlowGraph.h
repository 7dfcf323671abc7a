//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says where in a program a value may end up. The order of statements is
/// ignored, but the calls of one function are told apart, and so are the fields
/// of one object. In
///
///     int twice(int n) { return 2 * n; }
///     Plan plan{twice(source), twice(1)};
///
/// the source reaches the first field of `plan`, and not the second.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_WMMA_FLOWGRAPH_H
#define TESSERA_PLUGIN_WMMA_FLOWGRAPH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace tessera {

class FlowGraph {
public:
  /// A place that holds a value: a node of the AST, and one of its parts.
  using Node = std::pair<const void *, int>;

  /// What happens to a value on an edge.
  struct Step {
    enum Kind {
      Copy,
      /// It goes where any call can see it, such as to a global variable.
      Publish,
      /// Unknown code may move it to any field.
      Blur,
      /// It goes into, or comes back from, the call Label.
      Enter,
      Leave,
      /// It goes into, or comes out of, the field Label.
      Pack,
      Unpack
    };
    Kind What = Copy;
    const void *Label = nullptr;
  };

  void add(Node From, Node To, Step How) { Edges[From].emplace_back(To, How); }

  /// The nearest node that \p Source reaches and \p IsGoal accepts.
  std::optional<Node> search(Node Source,
                             llvm::function_ref<bool(Node)> IsGoal) const;

private:
  llvm::DenseMap<Node, llvm::SmallVector<std::pair<Node, Step>, 1>> Edges;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_WMMA_FLOWGRAPH_H
