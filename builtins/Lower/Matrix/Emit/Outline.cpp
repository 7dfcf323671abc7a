//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Extracts nests of loops, and merges those that are alike.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Outline.h"
#include "compat/Target.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

namespace tessera::matrix {

bool isWorthACall(const Product &P) {
  constexpr uint64_t MinTerms = 2048;
  const Function &F = *P.Result->getFunction();
  // With Windows' exceptions, a call inside a handler must name its funclet,
  // which the extractor does not do.
  return uint64_t(P.extent().size()) * P.Size.K >= MinTerms &&
         !compat::isGPU(compat::tripleOf(*F.getParent())) &&
         !(F.hasPersonalityFn() &&
           isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())));
}

void outlineNests(Function &F, ArrayRef<Nest> Nests) {
  if (Nests.empty())
    return;
  CodeExtractorAnalysisCache Cache(F);
  GlobalNumberState Globals;
  DenseMap<uint64_t, SmallVector<Function *, 1>> Made;
  // A function that has a twin is erased only at the end, because the
  // extractor's cache still points into it.
  SmallVector<Function *> Merged;
  for (auto [First, After] : Nests) {
    df_iterator_default_set<BasicBlock *> Seen;
    Seen.insert(After);
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : depth_first_ext(First, Seen))
      Blocks.push_back(Block);
    Function *New = CodeExtractor(Blocks).extractCodeRegion(Cache);
    if (!New)
      continue;
    New->setName(F.getName() + ".product");
    New->removeFnAttr(Attribute::AlwaysInline);
    New->addFnAttr(Attribute::NoInline);
    if (F.hasFnAttribute(Attribute::StrictFP))
      cast<CallBase>(New->user_back())->addFnAttr(Attribute::StrictFP);

    auto &Candidates = Made[StructuralHash(*New)];
    auto *Same = find_if(Candidates, [&](Function *Old) {
      return FunctionComparator(Old, New, &Globals).compare() == 0;
    });
    if (Same == Candidates.end()) {
      Candidates.push_back(New);
    } else {
      New->replaceAllUsesWith(*Same);
      Merged.push_back(New);
    }
  }
  for (Function *Unused : Merged)
    Unused->eraseFromParent();
}

} // namespace tessera::matrix
