//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CodeGen lets no plugin put an attribute on a function in IR. These are two
/// ways in that were made for other purposes.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {

/// OpenMP's assumption is the one attribute that carries any text to the IR.
void markFunction(FunctionDecl &F, StringRef Text) {
  F.addAttr(OMPAssumeAttr::CreateImplicit(F.getASTContext(), Text));
}

/// CodeGen reads this list anew for each function.
void markLaterFunctions(CompilerInstance &Compiler, std::string Attribute) {
  Compiler.getCodeGenOpts().DefaultFunctionAttrs.push_back(
      std::move(Attribute));
}

} // namespace tessera
