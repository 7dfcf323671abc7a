//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The descriptors' fields and the rounding of d16 data are from AMD's
/// instruction set guides. Which samples are floored follows ROCm's ockl
/// library, so that they agree with HIP's texture functions.
///
//===----------------------------------------------------------------------===//

#include "Lower/Image/Texels.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace tessera::image {
namespace {

constexpr DescriptorField Unnormalized{15, 1}, TruncatesCoordinates{27, 1},
    IsLinear{84, 1}, DataFormat{52, 6};

/// A bit for each data format of one to four 32-bit channels.
constexpr uint64_t FormatsOfWords = 1 << 4 | 1 << 11 | 1 << 13 | 1 << 14;

Value *read(IRBuilderBase &B, Value *Descriptor, DescriptorField Field) {
  unsigned Word = Field.First / 32, Shift = Field.First % 32;
  Value *Bits = B.CreateLShr(B.CreateExtractElement(Descriptor, Word), Shift);
  if (Shift + Field.Width > 32)
    Bits = B.CreateOr(
        Bits,
        B.CreateShl(B.CreateExtractElement(Descriptor, Word + 1), 32 - Shift));
  return B.CreateAnd(Bits, maskTrailingOnes<uint32_t>(Field.Width));
}

/// Applies \p Map to a scalar, or to each element of a vector on its own, so
/// that the channels that nothing uses can still be dropped.
Value *mapChannels(IRBuilderBase &B, Value *Texel, Type *Channel,
                   function_ref<Value *(Value *)> Map) {
  auto *Vector = dyn_cast<FixedVectorType>(Texel->getType());
  if (!Vector)
    return Map(Texel);
  Value *Result = PoisonValue::get(Vector->getWithNewType(Channel));
  for (unsigned I : seq(Vector->getNumElements()))
    Result =
        B.CreateInsertElement(Result, Map(B.CreateExtractElement(Texel, I)), I);
  return Result;
}

} // namespace

void floorForPointFilter(IRBuilderBase &B, const ImageTarget &Target,
                         MutableArrayRef<Value *> Coordinates, Value *Image,
                         Value *Sampler) {
  Value *IsExact = B.CreateIsNotNull(B.CreateOr(
      read(B, Sampler, IsLinear), read(B, Sampler, TruncatesCoordinates)));
  Value *CountsTexels = B.CreateIsNotNull(read(B, Sampler, Unnormalized));
  for (auto [Coordinate, Size] : zip(Coordinates, Target.Sizes)) {
    Value *Texels =
        B.CreateSelect(CountsTexels, B.getInt32(0), read(B, Image, Size));
    Value *Scale =
        B.CreateUIToFP(B.CreateAdd(Texels, B.getInt32(1)), B.getFloatTy());
    Value *Corner =
        B.CreateFMul(B.CreateUnaryIntrinsic(Intrinsic::floor,
                                            B.CreateFMul(Coordinate, Scale)),
                     B.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, Scale));
    Coordinate = B.CreateSelect(IsExact, Coordinate, Corner);
  }
}

Value *keepAsFloats(IRBuilderBase &B, Value *Floats) {
  return mapChannels(B, Floats, B.getFloatTy(), [&](Value *Channel) {
    return B.CreateArithmeticFence(Channel, B.getFloatTy());
  });
}

Value *convertAsD16(IRBuilderBase &B, Value *Floats, Value *Image) {
  // A 32-bit float is truncated, and every other format rounds to nearest.
  Value *Format = B.CreateZExt(read(B, Image, DataFormat), B.getInt64Ty());
  Value *Truncates = B.CreateTrunc(
      B.CreateLShr(B.getInt64(FormatsOfWords), Format), B.getInt1Ty());
  return mapChannels(
      B, keepAsFloats(B, Floats), B.getHalfTy(), [&](Value *Channel) {
        Value *Pair = compat::callIntrinsic(B, Intrinsic::amdgcn_cvt_pkrtz,
                                            {Channel, Channel});
        return B.CreateSelect(Truncates,
                              B.CreateExtractElement(Pair, uint64_t(0)),
                              B.CreateFPTrunc(Channel, B.getHalfTy()));
      });
}

} // namespace tessera::image
