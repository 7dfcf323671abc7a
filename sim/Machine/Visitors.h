//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The accesses that other blocks of a cluster make to one block's shared
/// memory. Each must come after the block's start and before its exit.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_VISITORS_H
#define TESSERA_SIM_MACHINE_VISITORS_H

#include "Machine/Block.h"

namespace tessera::sim {

class Visitors final : public BlockState {
public:
  /// Checks and notes an access by \p L, if it is to another block.
  static void note(Lane &L, const Event &E);
  void finish(Block &Own) override;

private:
  struct Visit {
    Lane *By;
    const Place *At;
    Time When;
  };
  /// Each agent's last.
  std::map<Agent, Visit> Last;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_VISITORS_H
