//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A wave's place in its team, and the lowerings of the block operations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_TEAM_H
#define TESSERA_BUILTINS_LOWER_BLOCK_TEAM_H

#include "Lower/Wmma/Wave.h"
#include "Target/BlockTarget.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace tessera {

/// A row or a column that differs between waves.
struct Offset {
  llvm::Value *Dynamic;
  /// The bits that it may have set.
  unsigned Bits;
};

/// The team that runs one function. All code is built at the position of B.
class Team {
public:
  explicit Team(llvm::Function &F)
      : Target(Processor::of(F)), W(F, Target.waves()), B(W.B) {}

  const BlockTarget Target;
  Wave W;
  Builder &B;
  /// Whether anything but wgmma may read a stage that the function releases.
  bool MayLoadFromTiles = true;

  /// This wave's number in the block, which the back end knows to be uniform.
  llvm::Value *waveNumber();
  /// Where this wave's share of an accumulator starts.
  Offset firstRow(const Arrangement &A);
  Offset firstColumn(const Arrangement &A);
  Offset noOffset() const { return {B.getInt32(0), 0}; }

  /// The i32 address of \p Pointer within shared memory.
  llvm::Value *sharedAddress(llvm::Value *Pointer);
  /// Emits PTX that keeps its order with all accesses to memory. The letters of
  /// \p Constraints follow the outputs', which \p Result has.
  llvm::CallInst *assemble(const llvm::Twine &Text,
                           llvm::StringRef Constraints = "",
                           llvm::ArrayRef<llvm::Value *> Operands = {},
                           llvm::Type *Result = nullptr);

private:
  llvm::Value *Number = nullptr;
};

/// The calls of operations in a function, definitions before their uses.
using BlockCalls = llvm::MapVector<llvm::CallInst *, const BlockOp *>;

/// Whether \p I calls a function whose work is unknown.
bool isRealCall(const llvm::Instruction &I);

/// The instruction before which \p U reads its value.
llvm::Instruction *placeOf(const llvm::Use &U);

/// TensorMemory/Handover.cpp: lowers the products that tcgen05 can make, with
/// all that they need, and takes those calls out of \p Calls.
/// \returns whether there were any.
bool useTensorMemory(Team &T, llvm::Function &F, BlockCalls &Calls);

/// Multiply.cpp: a product that each wave makes by itself, on the instructions
/// of wmma. \p Warned holds the warnings that the module has had.
llvm::Value *multiplyInWaves(Team &T, const BlockOp &Op, llvm::CallInst &Call,
                             llvm::StringSet<> &Warned);

/// Shares.cpp: the other operations on accumulators.
llvm::Value *lowerOnShare(Team &T, const BlockOp &Op, llvm::CallInst &Call);

/// Feeds.cpp: copies and barriers.
llvm::Value *lowerFeed(Team &T, const BlockOp &Op, llvm::CallInst &Call);

/// Waits until the phase of \p Barrier that has this parity is over.
void waitForPhase(Team &T, llvm::Value *Barrier, llvm::Value *Parity);

/// Makes an mbarrier that expects \p Count arrivals.
void initializeBarrier(Team &T, llvm::Value *Barrier, llvm::Value *Count);

/// Whether this is the one lane of its wave that is always chosen. ptxas knows
/// that what that lane computes alone is uniform.
llvm::Value *isElected(Team &T);

/// A wave's arrival on an mbarrier, in each of some blocks of its cluster.
struct Arrival {
  /// The barrier that this lane is to arrive on, and whether it does.
  llvm::Value *Address, *IsMade;
  /// Whether the address may be another block's.
  bool IsRemote;

  /// For an Arrive or either release.
  static Arrival of(Team &T, llvm::CallInst &Call, bool IsRemote);
  static bool mayBeRemote(const llvm::CallInst &Call);
  void make(Team &T) const;
  /// Makes it after the wave's reads of a stage.
  void release(Team &T) const;
};

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_TEAM_H
