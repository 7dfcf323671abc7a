//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of the __builtin_image_* builtins.
///
/// Their arguments are: the data, or a value of its type; the shape; a gather's
/// channel; the texture; a sampler, unless the texture has one; the address.
///
//===----------------------------------------------------------------------===//

#include "Call.h"
#include "Image/ClangBuiltins.h"
#include "Target/Image.h"
#include "Types.h"
#include "compat/AST.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace tessera {
namespace {

constexpr llvm::StringLiteral BuiltinPrefix = "__builtin_image_";

constexpr Builtin Builtins[] = {
    {"__builtin_image_load", Builtin::LikeArgument},
    {"__builtin_image_load_level", Builtin::LikeArgument},
    {"__builtin_image_store", Builtin::Void},
    {"__builtin_image_store_level", Builtin::Void},
    {"__builtin_image_sample", Builtin::LikeArgument},
    {"__builtin_image_sample_level", Builtin::LikeArgument},
    {"__builtin_image_sample_grad", Builtin::LikeArgument},
    {"__builtin_image_gather4", Builtin::LikeArgument},
};

/// Checks one call's arguments from left to right, and collects the operation.
class CallChecker {
public:
  CallChecker(Call &C, const ImageAccess &Access)
      : C(C), Op{&Access, nullptr} {}

  void run() {
    bool Gathers = Op.Access->Action == ImageAccess::Gather;
    if (unsigned Least = 3 + Gathers; C.numArgs() < Least) {
      C.error(
          "too few arguments to function call, expected at least %0, have %1")
          << Least + 1 << C.numArgs();
      return;
    }
    if (checkData() && checkShape() && (!Gathers || checkChannel()) &&
        checkTexture() && (!Op.Access->usesSampler() || checkSampler()) &&
        checkAddress())
      C.emit(Op.name(), Operands, stores() ? Call::Any : Call::ReadsMemory);
  }

private:
  bool stores() const { return Op.Access->Action == ImageAccess::Store; }
  bool isWords(unsigned I, unsigned Count) const;
  bool pointsTo(unsigned I, StringRef Struct) const;

  bool checkData();
  bool checkShape();
  bool checkChannel();
  bool checkTexture();
  bool checkSampler();
  bool checkAddress();

  Call &C;
  ImageOperation Op;
  SmallVector<Expr *, 12> Operands;
  /// The next argument to check.
  unsigned Next = 0;
};

bool CallChecker::isWords(unsigned I, unsigned Count) const {
  const auto *Vector = C.type(I)->getAs<VectorType>();
  return Vector && Vector->getNumElements() == Count &&
         elementOf(Vector->getElementType(), C.context()) == Element::I32;
}

bool CallChecker::pointsTo(unsigned I, StringRef Struct) const {
  if (!C.type(I)->isPointerType())
    return false;
  QualType Pointee = C.type(I)->getPointeeType();
  const RecordDecl *Record = Pointee->getAsRecordDecl();
  return Record && Record->getName() == Struct && !Pointee.hasAddressSpace();
}

bool CallChecker::checkData() {
  unsigned I = Next++;
  QualType Scalar = C.type(I);
  if (const auto *Vector = Scalar->getAs<VectorType>()) {
    Scalar = Vector->getElementType();
    Op.Length = Vector->getNumElements();
  }
  std::optional<Element> Data = elementOf(Scalar, C.context());
  Op.Data = Data.value_or(Op.Data);
  if (!Data || !Op.hasValidData()) {
    C.errorAt(I,
              "%select{image data must be one to four|the result of a gather "
              "must be a vector of four}0 '_Float16', '__bf16' or 'float' "
              "(was %1)")
        << (Op.Access->Action == ImageAccess::Gather) << C.type(I);
    return false;
  }
  if (stores())
    Operands.push_back(C.arg(I));
  return true;
}

bool CallChecker::checkShape() {
  unsigned I = Next++;
  if (C.type(I)->isPointerType() && C.type(I)->getPointeeType()->isCharType())
    Op.Shape =
        ImageShape::find(C.arg(I)->tryEvaluateString(C.context()).value_or(""));
  if (!Op.Shape)
    C.errorAt(I,
              "the image's shape must be one of the constant strings \"1d\", "
              "\"2d\", \"3d\", \"1darray\", \"2darray\" and \"cube\"");
  else if (!Op.hasValidShape())
    C.errorAt(I, "a gather needs a 2d, 2darray or cube image (was %0)")
        << Op.Shape->Name;
  return Op.Shape && Op.hasValidShape();
}

bool CallChecker::checkChannel() {
  unsigned I = Next++;
  std::optional<int64_t> Channel = C.constant(I);
  if (!Channel)
    return false;
  if (*Channel < 0 || *Channel > 3) {
    C.errorAt(I, "the channel must be from 0 to 3 (was %0)") << *Channel;
    return false;
  }
  Op.Channel = *Channel;
  return true;
}

bool CallChecker::checkTexture() {
  unsigned I = Next++;
  Operands.push_back(C.arg(I));
  if (stores() && pointsTo(I, "__hip_texture")) {
    C.errorAt(I, "a texture object cannot be written; use a surface object");
    return false;
  }
  if (compat::isTexture(C.type(I))) {
    Op.Texture = ImageOperation::Pointer;
  } else if (pointsTo(I, "__hip_texture") || pointsTo(I, "__hip_surface")) {
    Op.Texture = ImageOperation::Object;
  } else if (!isWords(I, 8)) {
    C.errorAt(I, "the texture must be an '__amdgpu_texture_t', a vector of "
                 "eight 'int', or a HIP texture or surface object (was %0)")
        << C.type(I);
    return false;
  }
  return true;
}

bool CallChecker::checkSampler() {
  bool HasMore = Next < C.numArgs();
  if (HasMore && isWords(Next, 4)) {
    Operands.push_back(C.arg(Next++));
    return true;
  }
  if (pointsTo(Next - 1, "__hip_texture") &&
      (!HasMore || C.type(Next)->isRealType())) {
    Op.Sampler = ImageOperation::Object;
    return true;
  }
  C.errorAt(Next - !HasMore,
            "a sampler, a vector of four 'int', must follow the texture; only "
            "a HIP texture object has its own");
  return false;
}

bool CallChecker::checkAddress() {
  unsigned Wanted = Op.numAddressOperands(), Given = C.numArgs() - Next;
  if (Given != Wanted) {
    C.error("'%0' on a %1 image takes %2 coordinate%s2%select{| and a level| "
            "and %4 derivatives}3, but %5 %plural{1:was|:were}5 given")
        << Op.Access->Name << Op.Shape->Name << Op.numCoordinates()
        << unsigned(Op.Access->Detail) << Wanted - Op.numCoordinates() << Given;
    return false;
  }
  for (unsigned I = 0; I < Wanted; ++I, ++Next) {
    bool IsInteger = Op.isIntegerAddress(I);
    QualType T = C.type(Next);
    if (IsInteger ? !T->isIntegralOrUnscopedEnumerationType()
                  : !T->isRealType()) {
      C.errorAt(Next, "%select{a sample's coordinate, level or derivative must "
                      "be a number|a texel's coordinate, layer or level must "
                      "be an integer}0 (was %1)")
          << IsInteger << T;
      return false;
    }
    Operands.push_back(
        C.converted(Next, IsInteger ? C.context().IntTy : C.context().FloatTy));
  }
  return !llvm::is_contained(Operands, nullptr);
}

class ImageFeature final : public Feature {
  llvm::ArrayRef<Builtin> builtins() const override { return Builtins; }

  void initialize(Sema &S) override {
    Context = &S.Context;
    Target = ImageTarget::get(processorOf(Context->getTargetInfo()));
  }

  void check(Call &C) override {
    const ImageAccess &Access =
        *ImageAccess::find(C.builtin().Name.drop_front(BuiltinPrefix.size()));
    std::string Reason = C.isForOtherSide() ? "" : Target.refusal(Access);
    if (Reason.empty() || deferError(C, Reason))
      CallChecker(C, Access).run();
    else
      C.error("%0") << Reason;
  }

  void visitStmt(Stmt &S) override {
    if (auto *E = dyn_cast<CallExpr>(&S); E && Target.HasImages)
      checkClangImageBuiltin(*Context, *E, Target);
  }

  /// A function for both host and device, such as a lambda, is in error only if
  /// this side uses it.
  static bool deferError(const Call &C, StringRef Reason) {
    Sema &S = C.sema();
    if (!S.getLangOpts().CUDA ||
        S.CUDA().IdentifyTarget(C.caller()) != CUDAFunctionTarget::HostDevice)
      return false;
    SemaBase::SemaDiagnosticBuilder(
        SemaBase::SemaDiagnosticBuilder::K_Deferred, C.expr().getBeginLoc(),
        S.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0"),
        C.caller(), S)
        << Reason;
    return true;
  }

  ASTContext *Context = nullptr;
  ImageTarget Target;
};

} // namespace

std::unique_ptr<Feature> createImageFeature() {
  return std::make_unique<ImageFeature>();
}

} // namespace tessera
