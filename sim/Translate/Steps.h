//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps of translation, and how they call the simulator.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_STEPS_H
#define TESSERA_SIM_TRANSLATE_STEPS_H

#include "Machine/Lane.h"
#include "llvm/IR/IRBuilder.h"
#include <deque>

namespace tessera::sim {

/// Emits calls to the simulator's hooks.
class SiteBuilder {
public:
  explicit SiteBuilder(std::deque<Site> &Sites) : Sites(Sites) {}

  /// A new site at the source line of \p I.
  Site &create(const llvm::Instruction &I, const llvm::Twine &Name,
               Operation Op = {});

  /// Emits code that runs S's operation. Returns its result, if it has one.
  llvm::Value *execute(llvm::IRBuilderBase &B, Site &S,
                       llvm::ArrayRef<llvm::Value *> Operands,
                       llvm::Type *Result);

  /// Calls \p Hook, passing \p S, if there is one, before \p Arguments.
  template <typename Function>
  static void call(llvm::IRBuilderBase &B, Function *Hook, const Site *S,
                   llvm::ArrayRef<llvm::Value *> Arguments = {}) {
    callAddress(B, reinterpret_cast<uintptr_t>(Hook), S, Arguments);
  }

private:
  static void callAddress(llvm::IRBuilderBase &B, uintptr_t Hook, const Site *S,
                          llvm::ArrayRef<llvm::Value *> Arguments);
  llvm::Value *frame(llvm::Function &F, unsigned Size);

  std::deque<Site> &Sites;
  llvm::DenseMap<llvm::Function *, llvm::AllocaInst *> Frames;
};

/// The bytes that a value takes in a frame.
unsigned frameSize(llvm::Type *T);

/// Replaces \p I by a report that \p What is not modelled.
void refuse(llvm::Instruction &I, const llvm::Twine &What, SiteBuilder &Sites);

/// Checks loads and stores, and makes atomic operations plain ones.
void checkAccesses(llvm::Function &F, SiteBuilder &Sites);

/// Replaces calls that the host cannot make by their models, and records the
/// order in which diverged lanes reach them.
void modelCalls(llvm::Module &M, const GPU &Target, SiteBuilder &Sites);

/// Leaves no value of type half or bfloat, so that nothing depends on how the
/// host's back end and run-time library treat them.
void eraseSmallFloats(llvm::Module &M, SiteBuilder &Sites);

} // namespace tessera::sim

#endif // TESSERA_SIM_TRANSLATE_STEPS_H
