//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies the tessera.image.* operations.
///
//===----------------------------------------------------------------------===//

#include "IR/Image.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {
namespace {

using A = ImageAccess;

// A kernel has no neighbouring pixels from which to derive a level, so sampling
// with none asks for level zero: "lz".
constexpr ImageAccess Accesses[] = {
    {"load", "load", A::Load, A::Base},
    {"load_level", "load.mip", A::Load, A::Level},
    {"store", "store", A::Store, A::Base},
    {"store_level", "store.mip", A::Store, A::Level},
    {"sample", "sample.lz", A::Sample, A::Base},
    {"sample_level", "sample.l", A::Sample, A::Level},
    {"sample_grad", "sample.d", A::Sample, A::Gradients},
    {"gather4", "gather4.lz", A::Gather, A::Base},
};

constexpr ImageShape Shapes[] = {
    {"1d", 1, ImageShape::Plain},      {"2d", 2, ImageShape::Plain},
    {"3d", 3, ImageShape::Plain},      {"1darray", 1, ImageShape::Array},
    {"2darray", 2, ImageShape::Array}, {"cube", 2, ImageShape::Cube},
};

constexpr StringLiteral FormNames[] = {"value", "pointer", "object"};

template <class Row> const Row *findRow(ArrayRef<Row> Table, StringRef Name) {
  auto *Found = find_if(Table, [&](const Row &R) { return R.Name == Name; });
  return Found == Table.end() ? nullptr : Found;
}

/// An unknown name gives some form, which then fails to spell the same name.
ImageOperation::Form parseForm(StringRef Name) {
  return ImageOperation::Form((find(FormNames, Name) - FormNames) %
                              std::size(FormNames));
}

} // namespace

ArrayRef<ImageAccess> ImageAccess::all() { return Accesses; }

const ImageAccess *ImageAccess::find(StringRef Name) {
  return findRow(all(), Name);
}

const ImageShape *ImageShape::find(StringRef Name) {
  return findRow<ImageShape>(Shapes, Name);
}

bool ImageOperation::hasValidShape() const {
  return Access->Action != A::Gather || Shape->Axes == 2;
}

bool ImageOperation::hasValidData() const {
  return is_contained({Element::F16, Element::BF16, Element::F32}, Data) &&
         (Access->Action == A::Gather ? Length == 4 : Length <= 4);
}

unsigned ImageOperation::numAddressOperands() const {
  if (Access->Detail != A::Gradients)
    return numCoordinates() + (Access->Detail == A::Level);
  return 3 * numCoordinates() - 2 * (Shape->Layers == ImageShape::Array);
}

bool ImageOperation::isIntegerAddress(unsigned I) const {
  return !Access->usesSampler() ||
         (Shape->Layers == ImageShape::Array && I == Shape->Axes);
}

std::string ImageOperation::name() const {
  std::string Name =
      join_items('.', Prefix.drop_back(), Access->Name, Shape->Name,
                 (Length ? "v" + utostr(Length) : "") + nameOf(Data).str(),
                 FormNames[Texture]);
  if (Access->usesSampler())
    Name += ("." + FormNames[Sampler]).str();
  if (Access->Action == A::Gather)
    Name += ".c" + utostr(Channel);
  return Name;
}

Type *ImageOperation::dataType(LLVMContext &Context) const {
  Type *Scalar = typeOf(Data, Context);
  return Length ? FixedVectorType::get(Scalar, Length) : Scalar;
}

FunctionType *ImageOperation::type(LLVMContext &Context) const {
  Type *Int = Type::getInt32Ty(Context);
  Type *Result = dataType(Context);
  SmallVector<Type *, 12> Operands;
  if (Access->Action == A::Store)
    Operands.push_back(std::exchange(Result, Type::getVoidTy(Context)));
  if (Texture == Value)
    Operands.push_back(FixedVectorType::get(Int, 8));
  else
    Operands.push_back(PointerType::getUnqual(Context));
  if (Access->usesSampler() && Sampler == Value)
    Operands.push_back(FixedVectorType::get(Int, 4));
  for (unsigned I = 0; I < numAddressOperands(); ++I)
    Operands.push_back(isIntegerAddress(I) ? Int : Type::getFloatTy(Context));
  return FunctionType::get(Result, Operands, /*isVarArg=*/false);
}

Expected<ImageOperation> ImageOperation::parse(const Function &F) {
  auto Fields = to_vector(split(F.getName().drop_front(Prefix.size()), '.'));
  Fields.resize(6);
  ImageOperation Op{ImageAccess::find(Fields[0]), ImageShape::find(Fields[1])};
  if (Fields[2].consume_front("v"))
    Fields[2].consumeInteger(10, Op.Length);
  Op.Data = parseElement(Fields[2]).value_or(Op.Data);
  Op.Texture = parseForm(Fields[3]);
  Op.Sampler = parseForm(Fields[4]);
  to_integer(Fields[5].substr(1), Op.Channel);
  if (!Op.Access || !Op.Shape || Op.name() != F.getName())
    return createStringError("its name must end in an access, a shape, a data "
                             "type and the descriptors' forms");
  if (!Op.hasValidShape() || !Op.hasValidData() || Op.Channel > 3 ||
      (Op.Sampler != Value && (Op.Sampler != Object || Op.Texture != Object)))
    return createStringError("the fields of its name cannot be combined");
  if (Error E = expectType(F, Op.type(F.getContext())))
    return E;
  return Op;
}

} // namespace tessera
