//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The ways round faults of LLVM 22's optimiser and back ends. Each has a file
/// of its own, which describes the fault and names the upstream report if there
/// is one. When a fault is fixed, delete its file and its calls.
///
/// Those that return a bool say whether they changed anything.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_WORKAROUNDS_WORKAROUNDS_H
#define TESSERA_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
class Loop;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace tessera {

/// BF16Copies.cpp: copies, passes and returns bf16 values in other types, where
/// the back end would change their bits.
bool protectBF16Copies(llvm::Module &M);

/// BF16Runtime.cpp: defines the conversion routines that the back end may call
/// and that libgcc lacks before version 13.
bool defineBF16Runtime(llvm::Module &M);

/// BF16NarrowedToHalf.cpp: stops InstCombine from moving arithmetic on widened
/// bf16 values to `half`.
bool guardAgainstHalf(llvm::Module &M);

/// IllTypedHalfCasts.cpp: takes each cast between bf16 and half through
/// `float`.
bool mendHalfCasts(llvm::Function &F);

/// OneElementBF16.cpp: turns bf16 operations on vectors of one element into
/// scalar ones.
bool scalarizeOneElementBF16(llvm::Function &F);

/// OneElementVectors.cpp: turns operations on vectors of one element into
/// scalar ones, where the back end fails on them. No optimisation may follow.
bool scalarizeOneElement(llvm::Module &M);

/// TwoSelectors.cpp: makes both sides of a call agree on where it passes a
/// vector of 16-bit floats. It is for -O0.
bool chooseOneSelector(llvm::Module &M);

/// OddHalfConversions.cpp: splits the vector conversions of `half` that the
/// back end cannot select. Those between `half` and bf16 go through them.
bool scalarizeHalfConversions(llvm::Module &M);

/// StreamingHalves.cpp: splits the conversions of vectors to `half` that the
/// back end cannot select in streaming mode.
bool scalarizeStreamingHalves(llvm::Function &F);

/// ScalableLoads.cpp: keeps the optimiser from taking the masks off the loads
/// of scalable vectors in \p F.
void keepScalableMasks(llvm::Function &F);

/// VectorGranules.cpp: defines the routine that the back end calls as \p F
/// enters streaming mode, and that Debian's libgcc lacks.
void defineVectorGranules(llvm::Function &F);

/// VectorizedMaxima.cpp: makes \p Step, which a loop repeats on scalars, safe
/// from the vectoriser. \returns it.
llvm::Value *makeSafeInLoop(llvm::Value *Step);

/// BigEndianVectors.cpp: leaves a big-endian back end no vector arithmetic.
void scalarizeIfBigEndian(llvm::Function &F,
                          llvm::FunctionAnalysisManager &Analyses);

/// NegativeStrides.cpp: the first adds an offset, which only the second knows
/// to be zero, to the pointer of each matrix whose stride may be negative.
void hideStridedPointers(llvm::Function &F);
void revealStridedPointers(llvm::Module &M);

/// ShatteredVariables.cpp: keeps in memory each variable that holds a long
/// vector and is also written piece by piece.
bool pinVariables(llvm::Function &F);
void unpinVariable(llvm::Value &Variable);

/// StalledSubscripts.cpp: the first marks the stores of \p L that are slower as
/// vectors. The second hides them from the vectorisers, or shows them again.
void noteStallingStores(llvm::Loop &L, llvm::ScalarEvolution &SE);
void keepStoresScalar(llvm::Function &F, bool Keeps);

/// HoistedOperands.cpp: moves back into each loop the loads and broadcasts that
/// would be spilled before it. LICM must not follow.
void sinkHoistedOperands(llvm::Function &F,
                         llvm::FunctionAnalysisManager &Analyses);

/// HugeIntegers.cpp: reads from memory each part of a long vector that is cut
/// from it as an integer.
void avoidHugeIntegers(llvm::Function &F);

/// LongBlocks.cpp: cuts the blocks that would take the back end long. No
/// optimisation may follow, or it would sink all code into the last part.
void cutLongBlocks(llvm::Function &F);

/// SunkWaveInstructions.cpp: the first notes that the lowering puts wave-wide
/// instructions into \p F, and the last keeps the back end from sinking them.
void requestHolds(llvm::Function &F);
bool hasWaveInstructions(const llvm::Function &F);
bool holdWaveInstructions(llvm::Module &M);

/// FinalTraps.cpp: puts an instruction after each trap. No optimisation may
/// follow.
void followTraps(llvm::Function &F);

/// PairedSums.cpp: replaces each phi of a vector of floats by scalar ones. No
/// optimisation may follow.
void scalarizeCarriedSums(llvm::Function &F);

/// DrainedLoadsIntoShared.cpp: keeps the back end from adding a wait before a
/// read of LDS whose data has had its own.
void markAsAwaited(llvm::Instruction &Read);

/// DroppedClusterDimensions.cpp: gives a kernel the cluster that an assumption
/// such as "tessera.cluster 2x1x1" names.
constexpr llvm::StringLiteral ClusterDimensionsMark = "tessera.cluster ";
bool restoreClusterDimensions(llvm::Function &F);

/// GenericWmmaPointers.cpp: gives wmma.load and wmma.store their shared or
/// global form where the pointer's origin is known, whoever emitted them.
bool specializeWmmaPointers(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_WORKAROUNDS_WORKAROUNDS_H
