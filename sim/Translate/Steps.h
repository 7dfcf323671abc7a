//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps of translation, in their order, and how they call the simulator.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_STEPS_H
#define TESSERA_SIM_TRANSLATE_STEPS_H

#include "Translate/Translate.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace tessera::sim {

/// Describes a module while it is translated, and emits calls to the hooks of
/// Machine/Hooks.h.
class Translation {
public:
  Translation(llvm::Module &M, const TranslationOptions &Options);

  llvm::Module &M;
  const TranslationOptions &Options;
  ModuleInfo Info;

  /// The index of a new site at the source line of \p I.
  unsigned site(const llvm::Instruction &I, const ActionInfo &Does);

  /// Calls "__tessera_sim_hook_" + \p Name.
  llvm::CallInst *hook(llvm::IRBuilderBase &B, llvm::StringRef Name,
                       llvm::ArrayRef<llvm::Value *> Arguments);
  static bool isHook(const llvm::CallBase &Call);
  /// Reports \p Message at the line of \p I unless \p Holds.
  void require(llvm::IRBuilderBase &B, const llvm::Instruction &I,
               llvm::Value *Holds, const llvm::Twine &Message);
  /// Replaces \p I by a report that \p What is not modelled.
  void refuse(llvm::Instruction &I, const llvm::Twine &What);

  /// At least \p Size bytes on the stack, for passing values to a hook.
  llvm::Value *frame(llvm::IRBuilderBase &B, unsigned Size);

  /// The module's CurrentLane, and a load of its member at \p Offset.
  llvm::GlobalVariable *Current;
  llvm::Value *loadCurrent(llvm::IRBuilderBase &B, llvm::Type *T,
                           size_t Offset);

  /// For each of Info's kernels, the parameters that are passed in memory.
  std::vector<llvm::BitVector> Kernels;
  /// Info's variables; and its shared ones, followed by the extern ones.
  std::vector<llvm::GlobalVariable *> Variables, Shared;
  /// The array in which the machine puts the shared variables' addresses.
  llvm::GlobalVariable *SharedAddresses = nullptr;

private:
  unsigned lineOf(const llvm::DILocation *Location);

  llvm::DenseMap<std::tuple<const llvm::DISubprogram *, unsigned, unsigned>,
                 unsigned>
      Lines;
  llvm::StringMap<unsigned> Actions;
  llvm::DenseMap<llvm::Function *, llvm::AllocaInst *> Frames;
};

/// Calls the operation "__tessera_sim_" + \p Name, which modelCalls() will
/// find.
llvm::Value *callOperation(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                           llvm::Type *Result,
                           llvm::ArrayRef<llvm::Value *> Operands);

/// The attribute of an argument that a model gets as part of the operand
/// before.
constexpr llvm::StringLiteral ContinuesOperand = "continues-operand";

/// Replaces the uses of \p Call, which gives a struct. \p Member makes each
/// member in turn, given its index and its type.
void replaceMembers(
    llvm::CallInst &Call, llvm::IRBuilderBase &B,
    llvm::function_ref<llvm::Value *(unsigned, llvm::Type *)> Member);

/// A name for reports. A long one loses its template arguments and parameters.
std::string abbreviated(llvm::StringRef Name);

/// The GPU's back end, as it would compile \p F.
std::unique_ptr<llvm::TargetMachine>
createMachineFor(const llvm::Function &F, llvm::CodeGenOptLevel Level);

/// Marks \p I as the simulator's own, which no later step checks.
template <typename T> T *exempt(T *V) {
  if (auto *I = llvm::dyn_cast<llvm::Instruction>(V))
    I->setNoSanitizeMetadata();
  return V;
}
inline bool isExempt(const llvm::Instruction &I) {
  return I.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

inline llvm::StringRef calleeName(const llvm::CallBase &Call) {
  return Call.getCalledOperand()->getName();
}

/// For the profile: merges neighbouring accesses as the back end would.
void mergeAccesses(llvm::Function &F);

/// Turns NVIDIA's intrinsics and inline assembly into plain IR, and calls of
/// the models of PTX's opcodes.
void expandPTX(Translation &T);

/// Lists the kernels and variables, and checks them against the GPU's limits.
llvm::Error describeModule(Translation &T);

/// Exempts from the rule of alignment each tile whose pointer or stride breaks
/// it by a constant.
void allowConstantMisalignment(llvm::Module &M);

/// Makes arithmetic give what the GPU's does, and adds its checks.
void adaptArithmetic(Translation &T);

/// Gives arguments that are passed in memory, and pointers of 32 bits, a form
/// that the host has.
void adaptArguments(Translation &T);
void adaptPointers(llvm::Function &F, Translation &T);

/// For the profile: has the lanes of a wave meet before each access.
void addRequests(llvm::Function &F);

/// Checks loads and stores, and makes atomic operations plain ones.
void checkAccesses(llvm::Function &F, Translation &T);

/// Gives local variables and addresses the GPU's sizes and offsets, and
/// announces the variables whose address escapes.
void fixLayout(llvm::Function &F, Translation &T);

/// Leaves no arithmetic on half or bfloat, so that nothing depends on how the
/// host's back end and run-time library treat them.
void expandSmallFloats(Translation &T);

/// Replaces calls that the host cannot make by their models, and records the
/// order in which diverged lanes reach them.
void modelCalls(Translation &T);

/// Gives the type i16 to all values of type half and bfloat.
void retypeSmallFloats(llvm::Module &M);

/// Moves shared variables to each block's window, and others apart.
void placeVariables(Translation &T);

/// Tracks which bits of each value nothing has written.
void trackUnwritten(Translation &T);

/// Makes the debug information a host's, and has a report stop at its line.
void prepareForDebugger(Translation &T);

/// Adds the kernels' entries, and the constructor that registers the module.
void addRegistration(Translation &T);

} // namespace tessera::sim

#endif // TESSERA_SIM_TRANSLATE_STEPS_H
