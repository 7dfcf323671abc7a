//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CodeGen has no hook for a builtin. So a call that has been checked gets a
/// new callee and new arguments in place, and CodeGen sees an ordinary call of
/// a function whose assembler name is the operation.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace tessera {

FunctionDecl *makeHiddenFunction(ASTContext &Context, StringRef Name,
                                 StringRef Symbol, QualType Result,
                                 ArrayRef<QualType> Types) {
  FunctionProtoType::ExtProtoInfo Info;
  if (Context.getLangOpts().CPlusPlus)
    Info.ExceptionSpec.Type =
        Context.getLangOpts().CPlusPlus11 ? EST_BasicNoexcept : EST_DynamicNone;
  QualType Type = Context.getFunctionType(Result, Types, Info);
  TypeSourceInfo *Source = Context.getTrivialTypeSourceInfo(Type);
  auto *F =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                           &Context.Idents.get(Name), Type, Source, SC_Extern);

  SmallVector<ParmVarDecl *> Parameters;
  for (auto [Index, T] : llvm::enumerate(Types)) {
    auto *P = ParmVarDecl::Create(Context, F, {}, {}, nullptr, T,
                                  Context.getTrivialTypeSourceInfo(T), SC_None,
                                  nullptr);
    P->setScopeInfo(0, Index);
    Source->getTypeLoc().castAs<FunctionProtoTypeLoc>().setParam(Index, P);
    Parameters.push_back(P);
  }
  F->setParams(Parameters);
  F->setImplicit();
  F->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
  F->addAttr(NoThrowAttr::CreateImplicit(Context));
  if (Context.getLangOpts().CUDA) {
    F->addAttr(CUDAHostAttr::CreateImplicit(Context));
    F->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  }
  return F;
}

FunctionDecl *redirectCall(ASTContext &Context, CallExpr &E, StringRef Name,
                           ArrayRef<Expr *> Operands) {
  SmallVector<Expr *> Arguments(Operands); // They may be the call's own array.
  auto Types = llvm::map_to_vector(Arguments, [](Expr *Operand) {
    return Operand->getType().getUnqualifiedType();
  });
  FunctionDecl *Operation =
      makeHiddenFunction(Context, Name, Name, E.getType(), Types);
  auto *Reference = DeclRefExpr::Create(
      Context, {}, {}, Operation, /*RefersToEnclosingVariableOrCapture=*/false,
      E.getBeginLoc(), Operation->getType(),
      Context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue);
  E.setCallee(ImplicitCastExpr::Create(
      Context, Context.getPointerType(Operation->getType()),
      CK_FunctionToPointerDecay, Reference, nullptr, VK_PRValue,
      FPOptionsOverride()));

  // A call keeps its floating-point options behind its last argument.
  std::optional<FPOptionsOverride> FloatOptions;
  if (E.hasStoredFPFeatures())
    FloatOptions = E.getStoredFPFeatures();
  E.shrinkNumArgs(Arguments.size());
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    E.setArg(Index, Argument);
  if (FloatOptions)
    E.setStoredFPFeatures(*FloatOptions);
  return Operation;
}

} // namespace tessera
