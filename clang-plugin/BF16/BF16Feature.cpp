//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The front end's part in bf16: no excess precision, conversions to and from
/// half that CodeGen can emit, and the choice of a mangled spelling.
///
//===----------------------------------------------------------------------===//

#include "BF16/Checks.h"
#include "BF16/Halves.h"
#include "Feature.h"
#include "IR/BF16Mangling.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {
namespace {

/// \p E converted to `float`, element by element.
Expr *asFloat(ASTContext &Context, Expr *E) {
  if (const auto *Vector = E->getType()->getAs<VectorType>()) {
    QualType Floats =
        Context.getExtVectorType(Context.FloatTy, Vector->getNumElements());
    return ConvertVectorExpr::Create(
        Context, E, Context.getTrivialTypeSourceInfo(Floats, E->getBeginLoc()),
        Floats, VK_PRValue, OK_Ordinary, E->getBeginLoc(), E->getEndLoc(), {});
  }
  const auto *Matrix = E->getType()->getAs<ConstantMatrixType>();
  QualType Floats =
      Matrix
          ? Context.getConstantMatrixType(Context.FloatTy, Matrix->getNumRows(),
                                          Matrix->getNumColumns())
          : Context.FloatTy;
  return ImplicitCastExpr::Create(Context, Floats,
                                  Matrix ? CK_MatrixCast : CK_FloatingCast, E,
                                  /*BasePath=*/nullptr, VK_PRValue, {});
}

/// Clang emits ill-typed IR for most conversions between bf16 and half. `float`
/// holds both exactly, so a detour through it changes no value.
void repairConversion(ASTContext &Context, Stmt &S) {
  const auto *Cast = dyn_cast<CastExpr>(&S);
  if (Cast ? Cast->getCastKind() != CK_FloatingCast &&
                 Cast->getCastKind() != CK_MatrixCast
           : !isa<ConvertVectorExpr>(S))
    return;
  Stmt *&Operand = *S.child_begin();
  if (mixesBF16AndHalf(cast<Expr>(Operand)->getType(), cast<Expr>(S).getType()))
    Operand = asFloat(Context, cast<Expr>(Operand));
}

StringRef wantedSpelling(const CompilerInstance &Compiler,
                         BF16Mangling Choice) {
  switch (Choice) {
  case BF16Mangling::DF16b:
    return StandardBF16Spelling;
  case BF16Mangling::U6BF16:
    return ArmBF16Spelling;
  case BF16Mangling::Host:
    if (Compiler.getLangOpts().CUDAIsDevice && Compiler.getAuxTarget())
      return Compiler.getAuxTarget()->getBFloat16Mangling();
    return Compiler.getTarget().getBFloat16Mangling();
  }
  llvm_unreachable("unknown mangling");
}

class BF16Feature final : public Feature {
public:
  void configure(CompilerInstance &C, const Options &Chosen) override {
    Compiler = &C;
    if (Chosen.BF16 == BF16Mode::Portable)
      C.getLangOpts().setBFloat16ExcessPrecision(LangOptions::FPP_None);
    StringRef Wanted = wantedSpelling(C, Chosen.Mangling);
    if (Wanted != C.getTarget().getBFloat16Mangling())
      NewSpelling = Wanted;
  }

  void initialize(Sema &) override { Checks.emplace(context()); }

  void visitDecl(Decl &D) override {
    if (auto *F = dyn_cast<FunctionDecl>(&D); F && F->isTemplateInstantiation())
      Checks->noteInstantiation(D);
    if (!NewSpelling.empty())
      if (auto *Label = D.getAttr<AsmLabelAttr>())
        keepVerbatim(*Label);
  }

  void completeTag(TagDecl &D) override {
    if (auto *Class = dyn_cast<CXXRecordDecl>(&D))
      if (const CXXRecordDecl *Pattern =
              Class->getTemplateInstantiationPattern())
        Checks->noteInstantiation(*Pattern);
  }

  void visitStmt(Stmt &S) override {
    if (!context().getTargetInfo().hasBFloat16Type() &&
        Compiler->getDiagnostics().hasErrorOccurred())
      return;
    Checks->check(S);
    repairConversion(context(), S);
  }

  void finish() override {
    if (!NewSpelling.empty())
      requestRespelling();
  }

private:
  ASTContext &context() const { return Compiler->getASTContext(); }

  /// In IR, a name that starts with \01 goes to the assembler as it is. Where
  /// symbols have a prefix, Clang marks every label so itself.
  void keepVerbatim(AsmLabelAttr &Label) const {
    const TargetInfo &Target = Compiler->getTarget();
    StringRef Name = Label.getLabel();
    if (StringRef(Target.getUserLabelPrefix()).empty() &&
        Name.starts_with("_Z") && Name.contains(Target.getBFloat16Mangling()))
      Label.setLabel(context(), ("\01" + Name).str());
  }

  /// Hands CodeGen the variable that the lowering looks for, and removes.
  void requestRespelling() const {
    ASTContext &Context = context();
    std::string Name = (RespellPrefix + NewSpelling).str();
    auto *Request = VarDecl::Create(Context, Context.getTranslationUnitDecl(),
                                    {}, {}, &Context.Idents.get(Name),
                                    Context.IntTy, nullptr, SC_Static);
    Request->setInit(new (Context) ImplicitValueInitExpr(Context.IntTy));
    Request->setImplicit();
    Request->addAttr(AsmLabelAttr::CreateImplicit(Context, Name));
    Request->addAttr(UsedAttr::CreateImplicit(Context));
    Request->addAttr(NoDebugAttr::CreateImplicit(Context));
    if (Context.getLangOpts().CUDAIsDevice)
      Request->addAttr(CUDADeviceAttr::CreateImplicit(Context));
    Compiler->getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Request));
  }

  CompilerInstance *Compiler = nullptr;
  /// Empty if Clang's own spelling is the one wanted.
  StringRef NewSpelling;
  std::optional<BF16Checks> Checks;
};

} // namespace

std::unique_ptr<Feature> createBF16Feature() {
  return std::make_unique<BF16Feature>();
}

} // namespace tessera
