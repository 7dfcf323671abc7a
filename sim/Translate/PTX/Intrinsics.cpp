//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Asks LLVM's back end what PTX each of NVIDIA's intrinsics is. So the
/// simulator needs no table of them, and runs the instruction that a GPU would.
///
/// The back end compiles a function that holds only the intrinsic, between
/// moves from and to the operands of an asm statement. Its body is that
/// statement.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Steps.h"
#include "compat/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

using namespace llvm;

namespace tessera::sim::ptx {

/// The type of the register that holds a \p T, or an element of a wide vector.
static IntegerType *registerFor(Type *T) {
  unsigned Bits = T->isPointerTy() ? 64 : T->getPrimitiveSizeInBits();
  if (T->isVectorTy() && Bits > 64)
    Bits = T->getScalarSizeInBits();
  return IntegerType::get(T->getContext(), Bits == 8 ? 16 : Bits);
}

static bool isSplit(Type *T) {
  return T->isVectorTy() && T->getPrimitiveSizeInBits() > 64;
}

static Value *convert(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType()->isIntegerTy() && To->isIntegerTy())
    return B.CreateZExtOrTrunc(V, To);
  return B.CreateBitOrPointerCast(V, To);
}

static void split(IRBuilderBase &B, Value *V, SmallVectorImpl<Value *> &Into) {
  Type *T = V->getType();
  if (T->isStructTy())
    for (unsigned I = 0; I < T->getStructNumElements(); ++I)
      split(B, B.CreateExtractValue(V, I), Into);
  else if (isSplit(T))
    for (unsigned I = 0; I < cast<FixedVectorType>(T)->getNumElements(); ++I)
      split(B, B.CreateExtractElement(V, I), Into);
  else if (!T->isVoidTy())
    Into.push_back(convert(B, V, registerFor(T)));
}

/// Makes a \p T, which is no struct, from the registers that \p Next gives.
static Value *join(IRBuilderBase &B, Type *T,
                   function_ref<Value *(Type *)> Next) {
  if (!isSplit(T))
    return convert(B, Next(registerFor(T)), T);
  Value *All = PoisonValue::get(T);
  for (unsigned I = 0; I < cast<FixedVectorType>(T)->getNumElements(); ++I)
    All = B.CreateInsertElement(All, join(B, T->getScalarType(), Next), I);
  return All;
}

static std::string constraintOf(Type *Register) {
  return {"b???hrlq"[Log2_32(Register->getIntegerBitWidth())]};
}

static std::string moveOf(Type *Register) {
  unsigned Bits = Register->getIntegerBitWidth();
  return Bits == 1 ? "mov.pred " : "mov.b" + utostr(Bits) + " ";
}

/// Before LLVM 21, `bar.sync` needs one and does not say so.
static bool isImmediate(const CallInst &Call, const Use &Argument) {
  return Call.paramHasAttr(Argument.getOperandNo(), Attribute::ImmArg) ||
         calleeName(Call) == "llvm.nvvm.bar.sync";
}

/// Stands for LLVM's "$" until the back end has printed its own.
constexpr StringLiteral OperandMark = "%operand";

/// Defines the function for \p Call, and returns the type of the statement.
static FunctionType *defineProbe(Module &M, const CallInst &Call,
                                 std::string &Constraints) {
  IRBuilder<> B(M.getContext());
  auto *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                             Function::ExternalLinkage, "probe", M);
  for (StringRef Name : {"denormal-fp-math", "denormal-fp-math-f32"})
    if (Call.getFunction()->hasFnAttribute(Name))
      F->addFnAttr(Call.getFunction()->getFnAttribute(Name));
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));

  // Results come first among an asm statement's operands.
  SmallVector<Value *> Results, Arguments;
  if (!Call.getType()->isVoidTy())
    split(B, Constant::getNullValue(Call.getType()), Results);
  SmallVector<Type *> Inputs, Outputs;
  SmallVector<std::string> Codes;
  for (Value *Result : Results)
    Codes.push_back("=" +
                    constraintOf(Outputs.emplace_back(Result->getType())));
  for (const Use &Argument : Call.args())
    Arguments.push_back(
        isImmediate(Call, Argument)
            ? Argument.get()
            : join(B, Argument->getType(), [&](Type *Register) {
                std::string Move = moveOf(Register) + "$0, " +
                                   OperandMark.str() + utostr(Codes.size()) +
                                   ";";
                Codes.push_back(constraintOf(Inputs.emplace_back(Register)));
                return B.CreateCall(
                    InlineAsm::get(FunctionType::get(Register, false), Move,
                                   "=" + Codes.back(), true));
              }));
  Results.clear();
  split(B,
        B.CreateCall(
            M.getOrInsertFunction(calleeName(Call), Call.getFunctionType()),
            Arguments),
        Results);
  for (auto [Index, Result] : enumerate(Results)) {
    Type *Register = Result->getType();
    B.CreateCall(
        InlineAsm::get(FunctionType::get(B.getVoidTy(), Register, false),
                       moveOf(Register) + OperandMark.str() + utostr(Index) +
                           ", $0;",
                       constraintOf(Register), true),
        Result);
  }
  B.CreateRetVoid();
  Constraints = llvm::join(Codes, ",");
  return FunctionType::get(Outputs.empty() ? B.getVoidTy()
                           : Outputs.size() == 1
                               ? Outputs[0]
                               : StructType::get(M.getContext(), Outputs),
                           Inputs, false);
}

/// The back end has no way to fail but to end the process.
static void refuse(void *Message, const char *, bool) {
  errs() << *static_cast<std::string *>(Message) << '\n';
  std::_Exit(1);
}

static InlineAsm *select(const CallInst &Call, TargetMachine &Machine) {
  Module M("", Call.getContext());
  compat::setTriple(M, Machine.getTargetTriple());
  M.setDataLayout(Machine.createDataLayout());
  std::string Constraints;
  FunctionType *Signature = defineProbe(M, Call, Constraints);

  const DILocation *Line = Call.getDebugLoc();
  while (Line && Line->getInlinedAt())
    Line = Line->getInlinedAt();
  std::string Refusal =
      ((Line ? Line->getFilename() + ":" + Twine(Line->getLine())
             : Twine(Call.getModule()->getSourceFileName())) +
       ": error: " + Machine.getTargetCPU() + " has no instruction for " +
       calleeName(Call) + "; choose another --arch")
          .str();
  ScopedFatalErrorHandler Handler(refuse, &Refusal);
  SmallString<1024> Output;
  {
    raw_svector_ostream Stream(Output);
    legacy::PassManager Passes;
    Machine.addPassesToEmitFile(Passes, Stream, nullptr,
                                CodeGenFileType::AssemblyFile);
    Passes.run(M);
  }

  std::string Text = "{";
  for (StringRef Body = Output.str().split('{').second.rsplit("ret;").first;
       !Body.empty();) {
    if (Body.consume_front(OperandMark)) {
      Text += '$';
    } else {
      Text.append(1 + (Body.front() == '$'), Body.front());
      Body = Body.drop_front();
    }
  }
  return InlineAsm::get(Signature, Text + "}", Constraints, true);
}

static void replace(CallInst &Call, InlineAsm *Asm) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Inputs;
  for (const Use &Argument : Call.args())
    if (!isImmediate(Call, Argument))
      split(B, Argument, Inputs);
  Value *Results = B.CreateCall(Asm, Inputs);
  unsigned Taken = 0;
  auto Take = [&](unsigned, Type *T) {
    return join(B, T, [&](Type *) {
      return Results->getType()->isStructTy()
                 ? B.CreateExtractValue(Results, Taken++)
                 : Results;
    });
  };
  if (Call.getType()->isStructTy())
    replaceMembers(Call, B, Take);
  else if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(Take(0, Call.getType()));
  Call.eraseFromParent();
}

void selectIntrinsics(Translation &T) {
  std::unique_ptr<TargetMachine> Machine;
  for (Function &F : T.M) {
    if (!F.isTargetIntrinsic())
      continue;
    std::map<SmallVector<Value *>, InlineAsm *> ByImmediates;
    for (User *U : make_early_inc_range(F.users())) {
      auto &Call = cast<CallInst>(*U);
      if (!Machine)
        Machine = createMachineFor(*Call.getFunction(), CodeGenOptLevel::None);
      SmallVector<Value *> Immediates(make_filter_range(
          Call.args(), [&](const Use &A) { return isImmediate(Call, A); }));
      InlineAsm *&Asm = ByImmediates[Immediates];
      replace(Call, Asm = Asm ? Asm : select(Call, *Machine));
    }
  }
}

} // namespace tessera::sim::ptx
