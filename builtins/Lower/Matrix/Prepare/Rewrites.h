//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rewrites of plain IR that come before matrices are lowered.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H
#define TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class AAResults;
class Instruction;
class Loop;
class LoopInfo;
class ScalarEvolution;
class Type;
class Value;
} // namespace llvm

namespace tessera::matrix {

/// Makes a subscript load or store one element, where Clang accesses them all.
bool narrowSubscripts(llvm::Function &F);
/// Whether \p I is such a load or store.
bool isSubscript(const llvm::Instruction &I);
bool isSubscriptOf(const llvm::Instruction &I, llvm::Type *Matrix);

/// The most elements of a matrix in which an element can be changed about as
/// quickly in registers as in memory.
constexpr unsigned MaxSmallElements = 16;
/// Undoes that for each small variable that is accessed as a whole about as
/// often, so that SROA can put it in registers.
bool widenSubscripts(llvm::Function &F,
                     llvm::FunctionAnalysisManager &Analyses);
/// Hands the elements just written to a load of their small matrix.
void bypassSubscripts(llvm::Function &F, llvm::AAResults &AA);

/// Whether \p L does the same to each element of some long arrays.
bool isElementLoop(llvm::Loop &L, llvm::ScalarEvolution &SE);
/// Replaces such loops over a large variable by operations on whole matrices,
/// and adds the memory that they access to \p Variables.
bool raiseElementLoops(llvm::Function &F,
                       llvm::FunctionAnalysisManager &Analyses,
                       llvm::SmallPtrSetImpl<llvm::Value *> &Variables);

/// Cancels transpositions, or moves them to where they cost least.
void moveTransposes(llvm::Function &F, const llvm::LoopInfo &Loops);

/// Gives each function its own copy of the callees that have fewer target
/// features, and that satisfy \p HasMatrixCode or lead to one that does.
bool copyForCallers(llvm::Module &M,
                    llvm::function_ref<bool(llvm::Function &)> HasMatrixCode);

/// Multiplies the narrow integers themselves, where a product takes them after
/// a cast to 32 bits.
void narrowFactors(llvm::Function &F);

/// Brackets each chain of products so that it takes the fewest multiplications,
/// where the floating-point flags allow that.
void orderChains(llvm::Function &F);

/// Copies a long array as a vector, where Clang loads and stores a matrix in
/// the type that it has in memory.
void copyArraysAsVectors(llvm::Function &F);

/// Allows a pointer to an element to reach a matrix that is in a structure.
void aliasElements(llvm::Function &F);

/// Inlines the `always_inline` functions that have a huge matrix.
void inlineWrappers(llvm::Module &M,
                    llvm::function_ref<bool(llvm::Function &)> HasHugeMatrix,
                    llvm::FunctionAnalysisManager &Analyses);

/// Passes and returns long vectors through memory, in each signature that has a
/// type which satisfies \p IsDue.
void passInMemory(llvm::Module &M, bool (*IsDue)(const llvm::Type *));
/// The first step of that, for functions that others can call.
void addEntries(llvm::Module &M, bool (*IsDue)(const llvm::Type *));

/// Keeps a caller and a callee from passing a matrix in different registers.
void guardRegisterWidths(llvm::Module &M);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PREPARE_REWRITES_H
