//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads, checks and completes the tag types of <tessera/block.h>.
///
//===----------------------------------------------------------------------===//

#include "Block/Kinds.h"
#include "IR/Verify.h"
#include "Internals/Internals.h"
#include "Types.h"
#include "compat/AST.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

using Kind = ClassTemplateSpecializationDecl;

int64_t numberAt(const Kind &K, unsigned I) {
  return K.getTemplateArgs()[I].getAsIntegral().getExtValue();
}

/// Reads the type, the rows and the columns with which \p T starts.
template <class Matrix>
llvm::Expected<const Kind *> readMatrix(QualType T, StringRef Mark, Matrix &M) {
  const auto *K = dyn_cast_or_null<Kind>(T->getAsCXXRecordDecl());
  if (!K || blockMarkOf(K) != Mark || K->getTemplateArgs().size() != 5)
    return fail("it names no {0}", Mark);
  QualType Held = K->getTemplateArgs()[0].getAsType();
  std::optional<Element> Type = elementOf(Held, K->getASTContext());
  if (!Type || Held.hasQualifiers() ||
      (Type == Element::I32 && Held->isUnsignedIntegerType()))
    return fail("{0} cannot hold '{1}'; use _Float16, __bf16, float, an 8-bit "
                "integer or int",
                Mark == "tile" ? "a tile" : "an accumulator",
                Held.getAsString(K->getASTContext().getPrintingPolicy()));
  M.Type = *Type;
  M.Rows = std::max<int64_t>(numberAt(*K, 1), 0);
  M.Columns = std::max<int64_t>(numberAt(*K, 2), 0);
  return K;
}

bool isInHeaders(const SourceManager &Sources, SourceLocation At,
                 const Decl &OfHeaders) {
  auto FolderOf = [&](SourceLocation Place) {
    StringRef Folder = llvm::sys::path::parent_path(
        Sources.getFilename(Sources.getExpansionLoc(Place)));
    Folder.consume_back("/detail");
    return Folder;
  };
  return FolderOf(At) == FolderOf(OfHeaders.getLocation());
}

void report(Sema &S, const Kind &K, const llvm::Twine &Message,
            SourceLocation At = {}) {
  for (const Sema::CodeSynthesisContext &Step :
       llvm::reverse(S.CodeSynthesisContexts))
    if (At.isInvalid() && Step.PointOfInstantiation.isValid() &&
        !isInHeaders(S.getSourceManager(), Step.PointOfInstantiation, K))
      At = Step.PointOfInstantiation;
  DiagnosticsEngine &Diagnostics = S.getDiagnostics();
  Diagnostics.Report(
      At.isValid() ? At : K.getPointOfInstantiation(),
      Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

/// The message has a "{}" for each number.
void checkRequirement(Sema &S, const Kind &K) {
  if (numberAt(K, 0))
    return;
  StringRef Rest =
      cast<StringLiteral>(cast<VarDecl>(K.getTemplateArgs()[1].getAsDecl())
                              ->getInit()
                              ->IgnoreImpCasts())
          ->getString();
  std::string Message;
  for (const TemplateArgument &Number :
       K.getTemplateArgs()[2].pack_elements()) {
    auto [Before, After] = Rest.split("{}");
    Message += Before.str() + toString(Number.getAsIntegral(), 10);
    Rest = After;
  }
  report(S, K, Message + Rest);
}

/// Only copies may fill a stage, since no thread of the team need run `load`.
void checkStage(Sema &S, const Kind &K, QualType T, SourceLocation At) {
  const CXXRecordDecl *Record =
      S.Context.getBaseElementType(T)->getAsCXXRecordDecl();
  if (blockMarkOf(Record) == "memory")
    return;
  if (!Record || !S.isCompleteType(K.getLocation(), T) || Record->isUnion() ||
      Record->isPolymorphic() || Record->isEmpty())
    return report(S, K,
                  "a stage holds only tiles, and arrays and structs of them; "
                  "read other data in 'compute'",
                  At);
  for (const CXXBaseSpecifier &Base : Record->bases())
    checkStage(S, K, Base.getType(), Base.getBeginLoc());
  for (const FieldDecl *Field : Record->fields())
    checkStage(S, K, Field->getType(), Field->getLocation());
}

void describeTarget(TagDecl &D, const BlockTarget &Target) {
  addConstant(D, "feed", static_cast<unsigned>(Target.feed()));
  addConstant(D, "shared_bytes", Target.sharedBytes());
  addConstant(D, "wave_size", std::max(Target.waves().waveSize(), 32U));
  addConstant(D, "dies", Target.dies());
  addConstant(D, "has_tensor_memory", Target.has(Capability::TensorMemory));
  addConstant(D, "multicasts", Target.has(Capability::Multicast));
}

} // namespace

StringRef blockMarkOf(const Decl *D) {
  if (const auto *Instance = dyn_cast_or_null<Kind>(D))
    D = Instance->getSpecializedTemplate()->getTemplatedDecl();
  if (D)
    for (const AnnotateAttr *A : D->specific_attrs<AnnotateAttr>())
      if (StringRef Mark = A->getAnnotation();
          Mark.consume_front(BlockOp::Prefix))
        return Mark;
  return "";
}

llvm::Expected<TileType> tileOf(QualType T) {
  TileType Tile{};
  llvm::Expected<const Kind *> K = readMatrix(T, "tile", Tile);
  if (!K)
    return K.takeError();
  if (numberAt(**K, 3))
    Tile.Type = Element::TF32;
  Tile.IsTransposed = numberAt(**K, 4);
  if (llvm::Error E = Tile.verify())
    return E;
  return Tile;
}

llvm::Expected<ShareType> shareOf(QualType T) {
  ShareType Share{};
  llvm::Expected<const Kind *> K = readMatrix(T, "share", Share);
  if (!K)
    return K.takeError();
  Share.Threads = numberAt(**K, 3);
  Share.HasWholeRows = numberAt(**K, 4);
  if (llvm::Error E = Share.verify())
    return E;
  return Share;
}

void completeBlockKind(Sema &S, TagDecl &D, const BlockTarget &Target) {
  const auto *K = dyn_cast<Kind>(&D);
  StringRef Mark = blockMarkOf(K);
  if (Mark.empty())
    return;
  QualType T = compat::typeOf(*K);
  if (Mark == "target") {
    describeTarget(D, Target);
  } else if (Mark == "require") {
    checkRequirement(S, *K);
  } else if (Mark == "stage") {
    checkStage(S, *K, K->getTemplateArgs()[0].getAsType(), {});
  } else if (Mark == "tile" && !numberAt(*K, 4)) {
    if (llvm::Error E = tileOf(T).takeError())
      report(S, *K, toString(std::move(E)));
  } else if (Mark == "share") {
    llvm::Expected<ShareType> Share = shareOf(T);
    bool IsPlaced = Share && Target.has(Capability::Waves);
    addConstant(D, "num_elements", Share ? Target.numElements(*Share) : 1);
    Arrangement Places =
        IsPlaced ? Target.arrange(*Share) : Arrangement{1, 1, {}, 1, 1, false};
    addConstant(D, "waves_down", Places.Down);
    addConstant(D, "waves_apart",
                Places.IsPaired && Places.Down == 4 ? 32 : 16);
    addConstant(D, "stores_boxes", IsPlaced && Target.storesBoxes(*Share));
    if (!Share)
      report(S, *K, toString(Share.takeError()));
  }
}

} // namespace tessera
