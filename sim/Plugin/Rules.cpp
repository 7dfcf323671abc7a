//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adds the checks of <tessera/wmma.h>'s rules. It reads the operations' names
/// as docs/ir.md spells them, and leaves a malformed one for the lowering to
/// refuse.
///
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Program/Marks.h"
#include "compat/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include <cstdio>

using namespace llvm;

namespace tessera::sim {

static CallInst *callRule(IRBuilder<> &B, StringRef Name,
                          ArrayRef<Value *> Operands = {}) {
  SmallVector<Type *> Types(
      map_range(Operands, [](Value *V) { return V->getType(); }));
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       (RulePrefix + Name).str(),
                       FunctionType::get(B.getVoidTy(), Types, false)),
                   Operands);
  cast<Function>(Call->getCalledOperand())->setConvergent();
  Call->setConvergent();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::NoCallback);
  Call->addFnAttr(Attribute::NoMerge);
  return Call;
}

/// A check that touches no memory leaves the optimiser as free as it was.
static void touchesNoMemory(CallInst *Check) {
  Check->setOnlyAccessesInaccessibleMemory();
}

/// \p Fields follow the verb, as in "a_m16n16k16_f16_row.row.extent".
static void checkTile(IRBuilder<> &B, CallInst &Call, StringRef Name,
                      ArrayRef<StringRef> Fields) {
  SmallVector<StringRef> Fragment(split(Fields.front(), '_'));
  bool HasExtent = Fields.back() == "extent";
  unsigned M = 0, N = 0, K = 0, Bits = 0, Block = 1, Count = HasExtent ? 4 : 2;
  if (Fields.size() < 2 || Fragment.size() < 3 || Call.arg_size() < Count ||
      std::sscanf(Fragment[1].str().c_str(), "m%un%uk%u", &M, &N, &K) != 3 ||
      !to_integer(Fragment[2].drop_until(isDigit).take_while(isDigit), Bits) ||
      !Bits)
    return;
  // A format's name has the bits of its exponent and of its mantissa.
  if (Fragment[2].starts_with("e"))
    Bits = Fragment[2] == "e2m1" ? 4 : 8;
  StringRef Use = Fragment[0];
  bool IsScale =
      Use.consume_front("s") && to_integer(Use.drop_front(), Block) && Block;
  Use = IsScale ? Use.take_front() : Use;
  K /= IsScale ? Block : 1;
  unsigned Lines = Use == "b" ? K : Use == "cols" ? 1 : M;
  unsigned Length = Use == "a" ? K : Use == "rows" ? 1 : N;

  SmallVector<Value *> Operands(
      drop_begin(Call.args(), Call.arg_size() - Count));
  if (!HasExtent)
    Operands.append({B.getInt32(Lines), B.getInt32(Length)});
  if (Fields[1] == "col") {
    std::swap(Operands[ExtentLines], Operands[ExtentLength]);
    std::swap(Lines, Length);
  }
  // A single line has no use for its stride.
  bool IsFree = HasExtent || IsScale, IsOneLine = Lines == 1;
  for (unsigned Constant :
       {Lines, Length, Bits,
        Fragment.back() == "interleaved" ? 256 / Bits : divideCeil(8, Bits),
        IsFree      ? 1U
        : Bits <= 8 ? 16U
                    : 32U,
        IsFree || IsOneLine ? 1U : 16U})
    Operands.push_back(B.getInt32(Constant));
  touchesNoMemory(callRule(B, Name, Operands));
}

static void addChecks(CallInst &Call, StringRef Operation) {
  IRBuilder<> B(&Call);
  auto [Verb, Rest] = Operation.split('.');
  SmallVector<StringRef> Fields(split(Rest, '.'));
  if (Fields.empty())
    Fields.emplace_back();
  if (Verb == "load" || Verb == "store" || Verb == "atomic_add")
    return checkTile(B, Call, Verb.str() + "_matrix_sync", Fields);
  if (is_contained({"mma", "mma_scaled", "dequantize", "convert", "transpose",
                    "reduce_rows", "reduce_cols"},
                   Verb))
    return touchesNoMemory(
        callRule(B, Verb.starts_with("mma") ? "mma_sync" : Verb));

  // On AMD's GPUs the copy's store may come at any time before its wait.
  if (Verb == "copy_async" && Call.arg_size() == 2 &&
      compat::tripleOf(*Call.getModule()).isAMDGCN()) {
    callRule(B, "copying", {Call.getArgOperand(0), Call.getArgOperand(1)});
    return;
  }

  // No access may move across the start or the end of a copy.
  B.SetInsertPoint(Call.getNextNode());
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  unsigned Pending = 0;
  if (Verb == "copy_async" && Call.arg_size() == 2)
    callRule(B, "copied", {Call.getArgOperand(0), Call.getArgOperand(1)});
  else if (Verb == "copy_commit")
    callRule(B, Verb);
  else if (Verb == "copy_wait" && !Rest.getAsInteger(10, Pending))
    callRule(B, Verb, B.getInt32(Pending));
}

void addRuleChecks(Module &M) {
  for (Function &F : M) {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(F.getName());
    if (!F.isDeclaration() || !Name.consume_front("tessera.wmma."))
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallInst>(U))
        addChecks(*Call, Name);
  }
}

} // namespace tessera::sim
