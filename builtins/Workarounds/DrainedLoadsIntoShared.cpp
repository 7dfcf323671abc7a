//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Before a read of LDS that has no alias information, AMDGPU's back end waits
/// for every load into LDS that is in flight, and so for those of later steps
/// too. It compares a read that has a scope only with loads that have one, and
/// ours have none. The scope promises nothing to other passes, since nothing
/// excludes it.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;

namespace tessera {

void markAsAwaited(Instruction &Read) {
  MDBuilder Nodes(Read.getContext());
  MDNode *Scope = Nodes.createAliasScope(
      "tessera.awaited", Nodes.createAliasScopeDomain("tessera.tiles"));
  Read.setMetadata(LLVMContext::MD_alias_scope,
                   MDNode::get(Read.getContext(), Scope));
}

} // namespace tessera
