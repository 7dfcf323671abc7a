//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds tessera.* operations, and reports the malformed ones.
///
//===----------------------------------------------------------------------===//

#include "IR/Operation.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera {

std::string Shape::name() const { return formatv("m{0}n{1}k{2}", M, N, K); }

std::optional<Shape> Shape::parse(StringRef Name) {
  auto Dimension = [&](StringRef Letter, unsigned &Value) {
    return Name.consume_front(Letter) && !Name.consumeInteger(10, Value) &&
           Value != 0;
  };
  Shape S{};
  if (Dimension("m", S.M) && Dimension("n", S.N) && Dimension("k", S.K) &&
      Name.empty())
    return S;
  return std::nullopt;
}

Error expectType(const Function &F, FunctionType *Wanted) {
  if (F.getFunctionType() == Wanted)
    return Error::success();
  return createStringError(formatv("its type must be '{0}'", *Wanted));
}

void reportError(const Instruction &I, const Twine &Message) {
  I.getContext().diagnose(
      DiagnosticInfoUnsupported(*I.getFunction(), Message, I.getDebugLoc()));
}

void reportErrorAtSource(const Instruction &I, const Twine &Message) {
  if (I.getMetadata("srcloc"))
    I.getContext().diagnose(DiagnosticInfoInlineAsm(I, Message));
  else
    reportError(I, Message);
}

static void removeCall(CallInst &Call) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(PoisonValue::get(Call.getType()));
  Call.eraseFromParent();
}

void rejectCall(CallInst &Call, const Twine &Message) {
  reportError(Call, Message);
  removeCall(Call);
}

void rejectOperation(Function &F, const Twine &Reason) {
  std::string Message =
      ("malformed operation '" + F.getName() + "': " + Reason).str();
  for (User *U : F.users()) {
    if (auto *I = dyn_cast<Instruction>(U))
      reportError(*I, Message);
    else
      F.getContext().emitError(Message);
  }
  F.replaceAllUsesWith(PoisonValue::get(F.getType()));
  F.eraseFromParent();
}

static bool isPlainCall(const Use &U) {
  auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U) && Call->getCalledFunction() &&
         !Call->isMustTailCall();
}

SmallVector<Function *> operationsIn(Module &M, StringRef Prefix) {
  SmallVector<Function *> Found;
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration() || !F.getName().starts_with(Prefix))
      continue;
    F.removeDeadConstantUsers();
    if (all_of(F.uses(), isPlainCall))
      Found.push_back(&F);
    else
      rejectOperation(F, "it may only be called, directly and by its own type");
  }
  return Found;
}

} // namespace tessera
