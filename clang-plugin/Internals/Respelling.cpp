//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A plugin cannot change Clang's mangler, so the lowering rewrites the names.
/// It learns of that from a variable that is handed to CodeGen, and which it
/// removes.
///
//===----------------------------------------------------------------------===//

#include "IR/BF16Mangling.h"
#include "Internals/Internals.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {

/// In IR, a name that starts with \01 goes to the assembler as it is. Where
/// symbols have a prefix, Clang marks every label so itself.
void keepVerbatim(ASTContext &Context, AsmLabelAttr &Label) {
  const TargetInfo &Target = Context.getTargetInfo();
  StringRef Name = Label.getLabel();
  if (StringRef(Target.getUserLabelPrefix()).empty() &&
      Name.starts_with("_Z") && Name.contains(Target.getBFloat16Mangling()))
    Label.setLabel(Context, ("\01" + Name).str());
}

void requestRespelling(CompilerInstance &Compiler, StringRef Spelling) {
  ASTContext &Context = Compiler.getASTContext();
  std::string Name = (RespellPrefix + Spelling).str();
  auto *Request = VarDecl::Create(Context, Context.getTranslationUnitDecl(), {},
                                  {}, &Context.Idents.get(Name), Context.IntTy,
                                  nullptr, SC_Static);
  Request->setInit(new (Context) ImplicitValueInitExpr(Context.IntTy));
  Request->setImplicit();
  Request->addAttr(AsmLabelAttr::CreateImplicit(Context, Name));
  Request->addAttr(UsedAttr::CreateImplicit(Context));
  Request->addAttr(NoDebugAttr::CreateImplicit(Context));
  if (Context.getLangOpts().CUDAIsDevice)
    Request->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Request));
}

} // namespace tessera
