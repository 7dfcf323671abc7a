//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Changes the spelling of bf16 wherever a module holds a mangled name: in
/// symbols, comdats, type information, the names that a host registers for its
/// device, and debug information.
///
//===----------------------------------------------------------------------===//

#include "IR/BF16Mangling.h"
#include "Lower/BF16/Steps.h"
#include "compat/IR.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tessera {
namespace {

/// The routines that tell the CUDA or HIP runtime a symbol's name on the
/// device.
bool registersDeviceSymbol(const Function &F) {
  return F.getName().starts_with("__cudaRegister") ||
         F.getName().starts_with("__hipRegister");
}

/// The text of \p V, if it is a variable that holds a C string.
StringRef textOf(const Value *V) {
  const auto *Variable = dyn_cast<GlobalVariable>(V);
  if (!Variable || !Variable->hasInitializer())
    return {};
  const auto *Data = dyn_cast<ConstantDataArray>(Variable->getInitializer());
  return Data && Data->isCString() ? Data->getAsCString() : StringRef();
}

class Respeller {
public:
  Respeller(Module &M, StringRef To) : M(M), To(To) {}

  void run() {
    respellStrings();
    respellDebugInfo();
    for (GlobalObject &Object : M.global_objects())
      respellComdat(Object);
    SmallVector<WeakVH> Symbols(make_pointer_range(M.global_values()));
    for (Value *Symbol : Symbols)
      if (Symbol)
        respellSymbol(cast<GlobalValue>(*Symbol));
  }

private:
  /// The new form of \p Name, if it has one.
  std::optional<std::string> respell(StringRef Name) {
    // A leading \01 marks an assembler label, which is the user's own spelling.
    if (!Name.contains(To == ArmBF16Spelling ? StandardBF16Spelling
                                             : ArmBF16Spelling))
      return std::nullopt;
    StringRef Mangled = Name;
    Mangled.consume_front(".offloading.entry.");
    if (!Mangled.starts_with("_Z") && !Mangled.starts_with("___Z"))
      return std::nullopt;

    std::optional<std::string> New = respellBF16(Mangled, To);
    if (!New && Reported.insert(Name).second)
      M.getContext().emitError("cannot spell bf16 as '" + To + "' in '" + Name +
                               "', which LLVM's demangler does not accept; "
                               "give the symbol an asm label");
    if (!New || *New == Mangled)
      return std::nullopt;
    return Name.drop_back(Mangled.size()).str() + *New;
  }

  void respellSymbol(GlobalValue &Symbol) {
    std::optional<std::string> New = respell(Symbol.getName());
    if (!New)
      return;
    // An asm label may have given the new name to the same entity already.
    if (GlobalValue *Other = M.getNamedValue(*New)) {
      if (!Other->isDeclaration() && !Symbol.isDeclaration())
        return M.getContext().emitError("'" + *New + "' is defined twice: by " +
                                        "an asm label, and by respelling bf16");
      if (Symbol.isDeclaration())
        return merge(Symbol, *Other);
      merge(*Other, Symbol);
    }
    Symbol.setName(*New);
  }

  static void merge(GlobalValue &Declaration, GlobalValue &Into) {
    Declaration.replaceAllUsesWith(&Into);
    Declaration.eraseFromParent();
  }

  void respellComdat(GlobalObject &Object) {
    const Comdat *Old = Object.getComdat();
    if (auto New = Old ? respell(Old->getName()) : std::nullopt) {
      Object.setComdat(M.getOrInsertComdat(*New));
      Object.getComdat()->setSelectionKind(Old->getSelectionKind());
    }
  }

  void respellStrings() {
    for (GlobalVariable &Variable : M.globals()) {
      // The name of a type is its symbol's, less the prefix.
      if (Variable.getName().starts_with("_ZTS"))
        respellText(Variable, "_ZTS");
      else if (Variable.getName().starts_with(".offloading.entry_name"))
        respellText(Variable);
    }
    for (Function &F : make_filter_range(M, registersDeviceSymbol))
      for (User *Call : F.users())
        for (Use &Argument : Call->operands())
          respellArgument(Argument);
  }

  void respellText(GlobalVariable &Variable, StringRef Implied = "") {
    if (auto New = respell((Implied + textOf(&Variable)).str()))
      compat::replaceInitializer(
          Variable,
          ConstantDataArray::getString(
              M.getContext(), StringRef(*New).drop_front(Implied.size())));
  }

  /// Works on a copy, because Clang shares the string with equal literals.
  void respellArgument(Use &Argument) {
    if (!respell(textOf(Argument)))
      return;
    auto *Old = cast<GlobalVariable>(Argument);
    auto *Copy = new GlobalVariable(M, Old->getValueType(), /*isConstant=*/true,
                                    Old->getLinkage(), Old->getInitializer());
    Copy->copyAttributesFrom(Old);
    respellText(*Copy);
    Argument->replaceUsesWithIf(
        Copy, [&](Use &U) { return U.getUser() == Argument.getUser(); });
    if (Old->use_empty())
      Old->eraseFromParent();
  }

  void respellDebugInfo() {
    DebugInfoFinder Finder;
    Finder.processModule(M);
    auto RespellNode = [&](MDNode *Node, MDString *LinkageName) {
      auto New = LinkageName ? respell(LinkageName->getString()) : std::nullopt;
      if (!New)
        return;
      for (unsigned Index : seq(Node->getNumOperands()))
        if (Node->getOperand(Index) == LinkageName)
          Node->replaceOperandWith(Index, MDString::get(M.getContext(), *New));
    };
    for (DISubprogram *Subprogram : Finder.subprograms()) {
      RespellNode(Subprogram, Subprogram->getRawLinkageName());
      if (DISubprogram *Declaration = Subprogram->getDeclaration())
        RespellNode(Declaration, Declaration->getRawLinkageName());
    }
    for (DIGlobalVariableExpression *Global : Finder.global_variables())
      RespellNode(Global->getVariable(),
                  Global->getVariable()->getRawLinkageName());
  }

  Module &M;
  StringRef To;
  StringSet<> Reported;
};

} // namespace

bool respellSymbols(Module &M) {
  for (StringRef To : {StandardBF16Spelling, ArmBF16Spelling}) {
    auto Found = find_if(M.globals(), [&](const GlobalVariable &Variable) {
      StringRef Name = GlobalValue::dropLLVMManglingEscape(Variable.getName());
      return Name.consume_front(RespellPrefix) && Name == To;
    });
    if (Found == M.global_end())
      continue;
    GlobalVariable *Request = &*Found;
    removeFromUsedLists(M, [&](Constant *Used) { return Used == Request; });
    Request->removeDeadConstantUsers();
    if (Request->use_empty())
      Request->eraseFromParent();
    Respeller(M, To).run();
    return true;
  }
  return false;
}

} // namespace tessera
