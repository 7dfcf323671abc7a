//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Expands the asm statements of a function: their operands, scopes, labels and
/// predicates. What cannot be expanded becomes a report, for a lane that
/// reaches it.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Emitter.h"
#include "Translate/PTX/Steps.h"
#include "compat/ADT.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {

class Expander {
public:
  Expander(Function &F, Translation &T) : T(T), B(F.getContext()), R(B) {}

  /// Returns false if the statement was empty.
  bool expand(CallInst &Call);
  void finish(Function &F) { R.finish(F); }

private:
  struct Labels {
    StringMap<BasicBlock *> Defined;
    /// The branches that are still to be pointed at their labels.
    SmallVector<std::pair<StringRef, BranchInst *>> Jumps;
  };

  SmallVector<std::string> bindOperands();
  void replaceResults();
  void expand(const Statement &S);
  void declare(const Statement &S);
  void jump(StringRef Label, Value *Condition);
  void closeLabels();
  void continueAt(Instruction *I);
  void reportProblem(Instruction *Before);

  Translation &T;
  IRBuilder<> B;
  Registers R;
  CallInst *Asm = nullptr;
  SmallVector<AllocaInst *> Outputs;
  SmallVector<Labels> Scopes;
};

} // namespace

void Expander::continueAt(Instruction *I) {
  B.SetInsertPoint(I);
  B.SetCurrentDebugLocation(Asm->getDebugLoc());
}

void Expander::reportProblem(Instruction *Before) {
  if (R.Problem.empty())
    return;
  continueAt(Before);
  T.require(B, *Asm, B.getFalse(),
            "inline PTX: " + std::exchange(R.Problem, ""));
}

/// Gives each operand a register, and returns what stands for each in the text.
SmallVector<std::string> Expander::bindOperands() {
  SmallVector<std::string> Names;
  Outputs.clear();
  const Use *Next = Asm->arg_begin();
  for (const InlineAsm::ConstraintInfo &C :
       cast<InlineAsm>(Asm->getCalledOperand())->ParseConstraints()) {
    if (C.Type == InlineAsm::isClobber)
      continue;
    Value *Input = C.hasArg() ? Next++->get() : nullptr;
    StringRef Code = C.Codes.empty() ? "" : StringRef(C.Codes.front());
    auto *Number = dyn_cast_or_null<ConstantInt>(Input);
    if (Number && (Code == "n" || Code == "i")) {
      Names.push_back(
          toString(Number->getValue(), 10, Number->getBitWidth() > 1));
      continue;
    }

    unsigned Tied = 0;
    if (!Code.getAsInteger(10, Tied) && Tied < Names.size()) {
      Names.push_back(std::string(Names[Tied]));
    } else {
      Type *Register = compat::StringSwitch<Type *>(Code)
                           .Case("b", B.getInt1Ty())
                           .Cases({"c", "h"}, B.getInt16Ty())
                           .Case("r", B.getInt32Ty())
                           .Case("f", B.getFloatTy())
                           .Cases({"l", "N"}, B.getInt64Ty())
                           .Case("d", B.getDoubleTy())
                           .Case("q", B.getInt128Ty())
                           .Default(nullptr);
      if (!Register || C.isIndirect)
        R.fail("the constraint '" + Code + "' is not modelled");
      Names.push_back("%$" + utostr(Names.size()));
      R.declareForGood(Names.back(), Register ? Register : B.getInt64Ty());
    }
    if (Input && Input->getType()->isSingleValueType())
      R.write({Operand::Name, Names.back()}, Input);
    else if (!Input)
      Outputs.push_back(R.find(Names.back()));
  }
  return Names;
}

/// Replaces LLVM's "$1", "${1:x}" and "$$".
static std::string substitute(StringRef Template, ArrayRef<std::string> Names,
                              Registers &R) {
  std::string Text;
  while (!Template.empty()) {
    size_t Index = 0;
    if (Template.consume_front("$$")) {
      Text += '$';
    } else if (Template.consume_front("${:uid}")) {
      Text += '0';
    } else if (!Template.consume_front("$")) {
      Text += Template.front();
      Template = Template.drop_front();
    } else {
      bool HasBraces = Template.consume_front("{");
      if (Template.consumeInteger(10, Index) || Index >= Names.size())
        R.fail("an operand's number is out of range");
      else
        Text += Names[Index];
      Template = HasBraces ? Template.split('}').second : Template;
    }
  }
  return Text;
}

void Expander::replaceResults() {
  continueAt(Asm);
  auto Result = [&](unsigned I, Type *To) {
    return R.reinterpret(
        B.CreateLoad(Outputs[I]->getAllocatedType(), Outputs[I]), To);
  };
  if (Asm->getType()->isStructTy())
    replaceMembers(*Asm, B, Result);
  else if (!Outputs.empty())
    Asm->replaceAllUsesWith(Result(0, Asm->getType()));
  Asm->eraseFromParent();
}

void Expander::declare(const Statement &S) {
  std::optional<PTXType> Type = PTXType::parse(S.Name);
  if (!Type)
    return R.fail("registers of type '." + S.Name + "' are not modelled");
  for (const Operand &O : S.Operands)
    R.declare(O.Text, B.getIntNTy(Type->totalBits()), O.Bits);
}

void Expander::jump(StringRef Label, Value *Condition) {
  BasicBlock *From = Asm->getParent(), *Next = From->splitBasicBlock(Asm);
  From->getTerminator()->eraseFromParent();
  B.SetInsertPoint(From);
  Scopes.back().Jumps.push_back({Label, B.CreateCondBr(Condition, Next, Next)});
}

void Expander::closeLabels() {
  Labels Inner = Scopes.pop_back_val();
  for (auto [Label, Branch] : Inner.Jumps) {
    if (BasicBlock *Target = Inner.Defined.lookup(Label)) {
      Branch->setSuccessor(0, Target);
    } else if (!Scopes.empty()) {
      Scopes.back().Jumps.push_back({Label, Branch});
    } else {
      R.fail("the label '" + Label + "' is not in this asm statement");
      reportProblem(Branch);
    }
  }
}

void Expander::expand(const Statement &S) {
  continueAt(Asm);
  switch (S.Is) {
  case Statement::Open:
    Scopes.emplace_back();
    return R.open();
  case Statement::Close:
    if (Scopes.size() > 1)
      closeLabels();
    return R.close();
  case Statement::Label:
    Scopes.back().Defined[S.Name] = Asm->getParent()->splitBasicBlock(Asm);
    return;
  case Statement::Registers:
    return declare(S);
  case Statement::Instruction:
    break;
  }

  Value *Condition = S.Guard ? R.read(*S.Guard, {"pred", 1}) : B.getTrue();
  reportProblem(Asm);
  if ((S.Name == "bra" || S.Name == "bra.uni") && S.Operands.size() == 1)
    return jump(S.Operands[0].Text, Condition);
  Instruction *End =
      S.Guard ? SplitBlockAndInsertIfThen(Condition, Asm, false) : Asm;
  Instruction *Last = End->getPrevNode();
  continueAt(End);
  Emitter(S, R, B).emit();
  reportProblem(Last ? Last->getNextNode() : &End->getParent()->front());
}

bool Expander::expand(CallInst &Call) {
  Asm = &Call;
  continueAt(Asm);
  std::string Text =
      substitute(cast<InlineAsm>(Call.getCalledOperand())->getAsmString(),
                 bindOperands(), R);
  Expected<std::vector<Statement>> Parsed = parse(Text);
  bool IsEmpty = Parsed && Parsed->empty();
  if (!Parsed)
    R.fail(toString(Parsed.takeError()));
  else if (R.Problem.empty()) {
    Scopes.emplace_back();
    for (const Statement &S : *Parsed) {
      expand(S);
      reportProblem(Asm);
    }
    while (!Scopes.empty())
      closeLabels();
  }
  reportProblem(Asm);
  replaceResults();
  return !IsEmpty;
}

void expandAssembly(Function &F, Translation &T,
                    std::vector<WeakTrackingVH> &Pinned) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
      Calls.push_back(Call);
  Expander E(F, T);
  for (CallInst *Call : Calls) {
    SmallVector<WeakTrackingVH> Operands(Call->arg_begin(), Call->arg_end());
    if (!E.expand(*Call))
      append_range(Pinned, Operands);
  }
  E.finish(F);
}

} // namespace tessera::sim::ptx

void tessera::sim::expandPTX(Translation &T) {
  ptx::selectIntrinsics(T);
  std::vector<WeakTrackingVH> Pinned;
  for (Function &F : T.M)
    ptx::expandAssembly(F, T, Pinned);
  ptx::watchAccumulators(T.M, Pinned);
}
