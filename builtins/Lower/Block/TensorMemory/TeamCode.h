//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The code that a team runs, and who else could follow its path.
///
/// A wave of its own can issue the team's products if it can tell, with no
/// help, which ones the team will come to. It then runs a copy of the team's
/// code, from which all that only the team can know or do has been taken out.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_TEAMCODE_H
#define TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_TEAMCODE_H

#include "compat/ADT.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace tessera {

/// Who knows a value, or whether a block runs.
enum class Known {
  /// Each thread for itself.
  ToThread,
  /// The team's threads all agree.
  ToTeam,
  /// Any thread of the block could compute it, at any time.
  ToAll
};

class TeamCode {
public:
  /// The code from \p Begin to \p End. The loads that \p Constant values are
  /// made of read memory that does not change. Splits edges, so that the
  /// incoming blocks of a phi have no other successors.
  TeamCode(llvm::Instruction &Begin, llvm::Instruction &End,
           llvm::ArrayRef<llvm::Value *> Constant);

  /// Blocks that can only end the kernel, as a failed assertion's, are left
  /// out.
  bool contains(const llvm::BasicBlock *Block) const {
    return Blocks.contains(const_cast<llvm::BasicBlock *>(Block));
  }

  Known levelOf(const llvm::Value *V) const {
    return compat::lookupOr(Levels, V, Known::ToAll);
  }
  /// Who knows which of its values a phi takes.
  Known levelOfChoice(const llvm::PHINode &Phi) const;

  /// Puts the copy before \p At. It has what is known to all, and \p Kept,
  /// whose other operands are poison.
  void copyTo(llvm::Instruction &At, llvm::ArrayRef<llvm::Instruction *> Kept,
              llvm::ValueToValueMapTy &Copies) const;

private:
  void findBlocks();
  void separateJoins();
  void findControl();
  void findLevels();
  Known evaluate(const llvm::Instruction &I) const;
  llvm::SmallSetVector<llvm::BasicBlock *, 2>
  waysOn(const llvm::BasicBlock *Block) const;
  llvm::BasicBlock *firstKnownToAll(llvm::BasicBlock *Block) const;

  llvm::Function &F;
  llvm::BasicBlock *First, *Last;
  llvm::SetVector<llvm::BasicBlock *> Blocks;
  llvm::DenseSet<const llvm::Value *> ConstantParts;
  /// The first block that every path from a block comes to.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> Joins;
  /// The branches that decide whether a block runs.
  llvm::DenseMap<const llvm::BasicBlock *,
                 llvm::SmallVector<llvm::Instruction *, 2>>
      Deciders;
  llvm::DenseMap<const llvm::Value *, Known> Levels;
};

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_TEAMCODE_H
