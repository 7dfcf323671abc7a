//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Describes a module while it is translated, and emits calls to the hooks.
///
//===----------------------------------------------------------------------===//

#include "Machine/Report.h"
#include "Translate/Steps.h"
#include "compat/BackEnd.h"
#include "compat/Target.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessera::sim {

constexpr StringLiteral HookPrefix = "__tessera_sim_hook_";

Translation::Translation(Module &M, const TranslationOptions &Options)
    : M(M), Options(Options) {
  Info.Id = Options.Id;
  Info.Target = Options.Target;
  Info.Options = Options.Options;
  Type *Bytes =
      ArrayType::get(Type::getInt8Ty(M.getContext()), sizeof(CurrentLane));
  Current = new GlobalVariable(M, Bytes, false, GlobalValue::InternalLinkage,
                               Constant::getNullValue(Bytes), "current",
                               nullptr, GlobalValue::NotThreadLocal, 0);
  Current->setAlignment(Align::Of<CurrentLane>());
}

std::string abbreviated(StringRef Name) {
  if (Name.size() <= 100)
    return Name.str();
  std::string Short;
  unsigned Depth = 0;
  for (char C : Name) {
    if (Depth && (C == '>' || C == ')') && !--Depth)
      Short += StringRef(Short).ends_with("operator(") ? "" : "...";
    if (!Depth)
      Short += C;
    Depth += C == '<' || C == '(';
  }
  return Short;
}

unsigned Translation::lineOf(const DILocation *Location) {
  if (!Location)
    return 0;
  unsigned InlinedAt = lineOf(Location->getInlinedAt());
  const DISubprogram *Function = Location->getScope()->getSubprogram();
  auto [It, IsNew] = Lines.try_emplace(
      {Function, Location->getLine(), InlinedAt}, Info.Lines.size());
  if (!IsNew)
    return It->second;
  SmallString<128> Path = Location->getFilename();
  if (sys::path::is_relative(Path))
    sys::path::append(Path = Location->getDirectory(), Location->getFilename());
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  // Clang names a file relative to what its path shares with the directory.
  StringRef Name =
      Location->getDirectory() == Function->getUnit()->getDirectory()
          ? Location->getFilename()
          : Path.str();
  Info.Lines.push_back({abbreviated(Function->getName()), Name.str(),
                        Location->getLine(), InlinedAt,
                        any_of(Options.Libraries, [&](StringRef Directory) {
                          return Path.starts_with(Directory);
                        })});
  return It->second;
}

unsigned Translation::site(const Instruction &I, const ActionInfo &Does) {
  auto [It, IsNew] = Actions.try_emplace(Does.serialize(), Info.Actions.size());
  if (IsNew)
    Info.Actions.push_back(Does);
  Info.Sites.push_back({It->second, lineOf(I.getDebugLoc())});
  return Info.Sites.size() - 1;
}

static CallInst *callByName(IRBuilderBase &B, const Twine &Name, Type *Result,
                            ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types(
      map_range(Arguments, [](Value *V) { return V->getType(); }));
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                          Name.str(), FunctionType::get(Result, Types, false)),
                      Arguments);
}

Value *callOperation(IRBuilderBase &B, const Twine &Name, Type *Result,
                     ArrayRef<Value *> Operands) {
  return callByName(B, "__tessera_sim_" + Name, Result, Operands);
}

void replaceMembers(CallInst &Call, IRBuilderBase &B,
                    function_ref<Value *(unsigned, Type *)> Member) {
  SmallVector<Value *> Members;
  for (Type *T : Call.getType()->subtypes())
    Members.push_back(Member(Members.size(), T));
  for (User *U : make_early_inc_range(Call.users()))
    if (auto *Part = dyn_cast<ExtractValueInst>(U)) {
      Part->replaceAllUsesWith(Members[*Part->idx_begin()]);
      Part->eraseFromParent();
    }
  if (Call.use_empty())
    return;
  Value *All = PoisonValue::get(Call.getType());
  for (auto [Index, V] : enumerate(Members))
    All = B.CreateInsertValue(All, V, Index);
  Call.replaceAllUsesWith(All);
}

std::unique_ptr<TargetMachine> createMachineFor(const Function &F,
                                                CodeGenOptLevel Level) {
  const Triple &GPU = compat::tripleOf(*F.getParent());
  std::string Problem;
  const llvm::Target *Target = compat::backEndFor(GPU, Problem);
  if (!Target)
    fail(Problem);
  auto Text = [&](StringRef Name) {
    return F.getFnAttribute(Name).getValueAsString();
  };
  return compat::createMachine(*Target, GPU, Text("target-cpu"),
                               Text("target-features"), {}, std::nullopt,
                               Level);
}

CallInst *Translation::hook(IRBuilderBase &B, StringRef Name,
                            ArrayRef<Value *> Arguments) {
  CallInst *Call = callByName(B, HookPrefix + Name, B.getInt1Ty(), Arguments);
  // An argument that depends on something unwritten is thus a report.
  for (unsigned I = 0; I < Arguments.size(); ++I)
    Call->addParamAttr(I, Attribute::NoUndef);
  Call->addRetAttr(Attribute::NoUndef);
  return Call;
}

bool Translation::isHook(const CallBase &Call) {
  return calleeName(Call).starts_with(HookPrefix);
}

void Translation::require(IRBuilderBase &B, const Instruction &I, Value *Holds,
                          const Twine &Message) {
  exempt(hook(B, "require",
              {B.getInt32(site(I, {Message.str()})),
               B.CreateZExt(Holds, B.getInt32Ty())}));
}

void Translation::refuse(Instruction &I, const Twine &What) {
  IRBuilder<> B(&I);
  require(B, I, B.getFalse(), What + " is not modelled");
  if (!I.use_empty())
    I.replaceAllUsesWith(PoisonValue::get(I.getType()));
  I.eraseFromParent();
}

Value *Translation::frame(IRBuilderBase &B, unsigned Size) {
  Function &F = *B.GetInsertBlock()->getParent();
  AllocaInst *&Frame = Frames[&F];
  if (!Frame)
    Frame = exempt(new AllocaInst(B.getInt8Ty(), 0, B.getInt32(Size), Align(16),
                                  "frame", F.getEntryBlock().begin()));
  if (cast<ConstantInt>(Frame->getArraySize())->getZExtValue() < Size)
    Frame->setOperand(0, B.getInt32(Size));
  return Frame;
}

Value *Translation::loadCurrent(IRBuilderBase &B, Type *T, size_t Offset) {
  return exempt(B.CreateAlignedLoad(
      T, B.CreatePtrAdd(Current, B.getInt64(Offset)), Align(8)));
}

} // namespace tessera::sim
