//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operations of one area in a module, for a lowering that takes them a
/// function at a time.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_COLLECTED_H
#define TESSERA_LOWER_COLLECTED_H

#include "IR/Operation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

namespace tessera {

template <class Op> struct Collected {
  explicit Collected(llvm::Module &M) {
    FoundAny = forEachOperation<Op>(
        M, [&](const Op &Parsed, llvm::Function &Declaration) {
          Operations[&Declaration] = Parsed;
          for (llvm::User *U : Declaration.users())
            Callers.insert(llvm::cast<llvm::CallInst>(U)->getFunction());
        });
  }

  /// The calls in \p F, definitions before their uses. Those that \p T cannot
  /// lower are rejected, and left out.
  template <class Target>
  llvm::MapVector<llvm::CallInst *, const Op *> callsIn(llvm::Function &F,
                                                        const Target &T) const {
    llvm::MapVector<llvm::CallInst *, const Op *> Calls;
    llvm::DenseSet<llvm::Function *> Checked;
    auto Check = [&](const Op &Wanted, const llvm::Function &Declaration) {
      if (llvm::Error E = T.check(Wanted))
        return E;
      return expectType(Declaration, T.typeOf(Wanted, F.getContext()));
    };
    for (llvm::BasicBlock *Block :
         llvm::ReversePostOrderTraversal<llvm::Function *>(&F)) {
      for (llvm::Instruction &I : llvm::make_early_inc_range(*Block)) {
        auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
        auto Found =
            Operations.find(Call ? Call->getCalledFunction() : nullptr);
        if (Found == Operations.end())
          continue;
        auto &[Callee, Wanted] = *Found;
        if (llvm::Error E = Checked.contains(Callee) ? llvm::Error::success()
                                                     : Check(Wanted, *Callee)) {
          rejectCall(*Call, "cannot lower '" + Wanted.name() +
                                "': " + toString(std::move(E)));
          continue;
        }
        Checked.insert(Callee);
        Calls[Call] = &Wanted;
      }
    }
    return Calls;
  }

  /// For when no call is left.
  void eraseDeclarations() {
    for (llvm::Function *Declaration : llvm::make_first_range(Operations))
      Declaration->eraseFromParent();
  }

  llvm::DenseMap<llvm::Function *, Op> Operations;
  /// The functions that held operations.
  llvm::SetVector<llvm::Function *> Callers;
  bool FoundAny;
};

} // namespace tessera

#endif // TESSERA_LOWER_COLLECTED_H
