//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads, checks and completes the tag types of fragments.
///
//===----------------------------------------------------------------------===//

#include "Wmma/Fragments.h"
#include "Internals/Internals.h"
#include "Types.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

enum KindArgument {
  UseArgument,
  MArgument,
  NArgument,
  KArgument,
  TypeArgument,
  OrderArgument,
  TF32Argument,
  NumArguments
};
/// The Order argument of an accumulator, and of an interleaved operand.
constexpr int64_t NoOrder = 2, Interleaved = 3;
/// The Use argument is a FragmentUse, plus this times the length of a block.
constexpr int64_t NumUses = 8;

const ClassTemplateSpecializationDecl *asKind(const Decl *D) {
  const auto *Kind = dyn_cast_or_null<ClassTemplateSpecializationDecl>(D);
  if (!Kind || Kind->getTemplateArgs().size() != NumArguments)
    return nullptr;
  auto Annotations = Kind->getSpecializedTemplate()
                         ->getTemplatedDecl()
                         ->specific_attrs<AnnotateAttr>();
  return llvm::any_of(Annotations,
                      [](const AnnotateAttr *A) {
                        return A->getAnnotation() == "tessera.wmma.kind";
                      })
             ? Kind
             : nullptr;
}

llvm::Expected<Fragment> readKind(const ClassTemplateSpecializationDecl &Kind) {
  const TemplateArgumentList &Arguments = Kind.getTemplateArgs();
  auto Number = [&](KindArgument I) {
    return Arguments[I].getAsIntegral().getExtValue();
  };
  auto Dimension = [&](KindArgument I) {
    return static_cast<unsigned>(std::max<int64_t>(Number(I), 0));
  };
  if (Number(UseArgument) < 0 ||
      Number(UseArgument) % NumUses > static_cast<int>(FragmentUse::ScaleB))
    return llvm::createStringError(
        "a fragment's use must be matrix_a, matrix_b, accumulator, per_row, "
        "per_col, scale_a or scale_b");
  auto Role = static_cast<FragmentUse>(Number(UseArgument) % NumUses);
  bool IsOperand = Role == FragmentUse::A || Role == FragmentUse::B;
  if (!IsOperand && Number(OrderArgument) != NoOrder)
    return llvm::createStringError(
        llvm::Twine(Role >= FragmentUse::ScaleA ? "a scale"
                                                : "an accumulator") +
        "'s type names no layout; pass mem_row_major or mem_col_major to its "
        "loads and stores");
  if (IsOperand &&
      (Number(OrderArgument) < 0 || Number(OrderArgument) == NoOrder))
    return llvm::createStringError(
        "matrix_a and matrix_b need a layout; add row_major or col_major as "
        "the last template argument");

  QualType T = Arguments[TypeArgument].getAsType();
  std::optional<Element> Type =
      Number(TF32Argument) ? Element::TF32 : elementOf(T, Kind.getASTContext());
  if (!Type || T.hasQualifiers() ||
      (Type == Element::I32 && T->isUnsignedIntegerType()))
    return llvm::createStringError(
        "a fragment cannot hold '" +
        T.getAsString(Kind.getASTContext().getPrintingPolicy()) +
        "'; use _Float16, __bf16, precision::tf32, float, double, an 8-bit "
        "integer, int or a type of <tessera/formats.h>");
  Fragment F{Role,
             {Dimension(MArgument), Dimension(NArgument), Dimension(KArgument)},
             *Type,
             Number(OrderArgument) == 1 ? Order::Column : Order::Row};
  F.IsInterleaved = Number(OrderArgument) == Interleaved;
  if (F.IsInterleaved && F.isRight())
    F.Memory = Order::Column;
  if (F.isScale())
    F.Block = Number(UseArgument) / NumUses;
  if (llvm::Error E = F.verify())
    return E;
  return F;
}

/// Where code outside the header caused \p Kind to be instantiated.
SourceLocation placeOfUse(Sema &S,
                          const ClassTemplateSpecializationDecl &Kind) {
  SourceManager &Sources = S.getSourceManager();
  for (const Sema::CodeSynthesisContext &Step :
       llvm::reverse(S.CodeSynthesisContexts))
    if (Step.PointOfInstantiation.isValid() &&
        !Sources.isWrittenInSameFile(Step.PointOfInstantiation,
                                     Kind.getLocation()))
      return Step.PointOfInstantiation;
  return Kind.getPointOfInstantiation();
}

} // namespace

bool isFragmentKind(QualType T) { return asKind(T->getAsCXXRecordDecl()); }

std::optional<Fragment> fragmentOf(QualType T) {
  return llvm::expectedToOptional(readKind(*asKind(T->getAsCXXRecordDecl())));
}

void completeFragmentKind(Sema &S, TagDecl &D, const WaveTarget &Target) {
  const ClassTemplateSpecializationDecl *Kind = asKind(&D);
  if (!Kind)
    return;
  llvm::Expected<Fragment> F = readKind(*Kind);
  unsigned Length = F ? Target.numElements(*F) : 1;
  addConstant(D, "num_elements",
              F && Target.isPacked(*F) ? 2 * Length : Length);
  addConstant(D, "num_storage_elements", Length);
  addConstant(D, "wave_size", Target.waveSize());
  DiagnosticsEngine &Diagnostics = S.getDiagnostics();
  if (!F)
    Diagnostics.Report(
        placeOfUse(S, *Kind),
        Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << toString(F.takeError());
}

} // namespace tessera
