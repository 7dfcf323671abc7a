//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns tessera.image.* operations into AMDGPU image intrinsics.
///
//===----------------------------------------------------------------------===//

#include "Lower/Image/Steps.h"
#include "Lower/Image/Texels.h"
#include "compat/ADT.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

namespace tessera::image {
namespace {

/// A HIP texture or surface object points at its image descriptor. A texture's
/// sampler follows at this offset, HIP_SAMPLER_OBJECT_OFFSET_DWORD words.
constexpr unsigned ObjectSamplerOffset = 48;

using Values = SmallVector<Value *, 12>;

/// Where a direction meets a cube, in the hardware's terms: a face, and two
/// coordinates on it that run from 1 to 2.
class CubeProjection {
public:
  CubeProjection(IRBuilderBase &B, ArrayRef<Value *> Direction) : B(B) {
    auto Of = [&](Intrinsic::ID ID) {
      return B.CreateIntrinsic(ID, {}, Direction);
    };
    Face = Of(Intrinsic::amdgcn_cubeid);
    // cubema is twice the direction's largest component.
    Scale = B.CreateFDiv(
        constant(1),
        B.CreateUnaryIntrinsic(Intrinsic::fabs, Of(Intrinsic::amdgcn_cubema)));
    S = B.CreateFMul(Of(Intrinsic::amdgcn_cubesc), Scale);
    T = B.CreateFMul(Of(Intrinsic::amdgcn_cubetc), Scale);
  }

  Values coordinates() const {
    return {B.CreateFAdd(S, constant(1.5)), B.CreateFAdd(T, constant(1.5)),
            Face};
  }

  /// How the coordinates change when the direction changes by \p D.
  Values gradient(ArrayRef<Value *> D) const {
    Value *X = D[0], *Y = D[1], *Z = D[2];
    Value *NegX = B.CreateFNeg(X), *NegY = B.CreateFNeg(Y),
          *NegZ = B.CreateFNeg(Z);
    Value *Major = byFace({X, NegX, Y, NegY, Z, NegZ});
    Major = B.CreateFAdd(Major, Major);
    auto Quotient = [&](Value *Along, Value *At) {
      return B.CreateFMul(B.CreateFSub(Along, B.CreateFMul(At, Major)), Scale);
    };
    return {Quotient(byFace({NegZ, Z, X, X, X, NegX}), S),
            Quotient(byFace({NegY, NegY, Z, NegZ, NegY, NegY}), T)};
  }

private:
  Value *constant(double X) const { return ConstantFP::get(B.getFloatTy(), X); }

  /// Chooses among values for the faces +X, -X, +Y, -Y, +Z and -Z.
  Value *byFace(ArrayRef<Value *> Choices) const {
    Value *Chosen = Choices[0];
    for (unsigned I = 1; I < Choices.size(); ++I)
      if (Choices[I] != Choices[I - 1])
        Chosen = B.CreateSelect(B.CreateFCmpOGE(Face, constant(I)), Choices[I],
                                Chosen);
    return Chosen;
  }

  IRBuilderBase &B;
  Value *Face, *Scale, *S, *T;
};

/// The address operands as the intrinsics take them: gradients come first.
Values address(IRBuilderBase &B, const ImageOperation &Op,
               ArrayRef<Value *> Operands) {
  Values Coordinates(Operands.take_front(Op.numCoordinates()));
  Values Detail(Operands.drop_front(Op.numCoordinates()));
  bool HasGradients = Op.Access->Detail == ImageAccess::Gradients;
  if (Op.Access->usesSampler() && Op.Shape->Layers == ImageShape::Array)
    Coordinates.back() = B.CreateSIToFP(Coordinates.back(), B.getFloatTy());
  if (Op.Access->usesSampler() && Op.Shape->Layers == ImageShape::Cube) {
    CubeProjection Cube(B, Coordinates);
    Coordinates = Cube.coordinates();
    if (HasGradients) {
      Detail = Cube.gradient(Operands.slice(3, 3));
      Detail.append(Cube.gradient(Operands.slice(6, 3)));
    }
  }
  if (HasGradients)
    std::swap(Coordinates, Detail);
  Coordinates.append(Detail);
  return Coordinates;
}

/// How many of the first coordinates are floored for a point filter. The size
/// of a chosen level is not in the descriptor, and a cube takes a direction.
unsigned numFlooredAxes(const ImageOperation &Op) {
  if (Op.Access->Action != ImageAccess::Sample ||
      Op.Access->Detail == ImageAccess::Level ||
      Op.Shape->Layers == ImageShape::Cube)
    return 0;
  return Op.numCoordinates() - (Op.Shape->Layers == ImageShape::Array);
}

Value *descriptor(IRBuilderBase &B, Value *From, ImageOperation::Form Form,
                  unsigned Words, unsigned Offset) {
  if (Form == ImageOperation::Value)
    return From;
  // No kernel changes an object, so it can be read into scalar registers.
  if (Form == ImageOperation::Object)
    From = B.CreateAddrSpaceCast(From, B.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS));
  return B.CreateAlignedLoad(FixedVectorType::get(B.getInt32Ty(), Words),
                             B.CreateConstGEP1_32(B.getInt8Ty(), From, Offset),
                             Align(4));
}

Intrinsic::ID intrinsicOf(const ImageOperation &Op, const ImageTarget &Target) {
  StringRef Instruction = Op.Access->Instruction;
  // Where there are no levels, the plain instruction reads level zero.
  if (!Target.HasExtended)
    Instruction.consume_back(".lz");
  return Intrinsic::lookupIntrinsicID(
      ("llvm.amdgcn.image." + Instruction + "." + Op.Shape->Name).str());
}

void lower(CallInst &Call, const ImageOperation &Op) {
  ImageTarget Target = ImageTarget::get(*Call.getFunction());
  if (std::string Reason = Target.refusal(*Op.Access); !Reason.empty())
    return rejectCall(Call, Reason);

  IRBuilder<> B(&Call);
  Type *Data = Op.dataType(Call.getContext());
  // No instruction has bfloat data, or a vector of one.
  bool IsD16 = Op.Data == Element::F16 && Target.usesD16(*Op.Access);
  Type *Scalar = IsD16 ? B.getHalfTy() : B.getFloatTy();
  Type *Converted = Data->getWithNewType(Scalar);
  Type *Registers = Op.Length > 1 ? Converted : Scalar;
  bool Stores = Op.Access->Action == ImageAccess::Store;

  Values Operands(Call.args()), Arguments;
  ArrayRef<Value *> Rest = Operands;
  if (Stores)
    Arguments.push_back(B.CreateBitCast(
        B.CreateFPExt(compat::takeFront(Rest), Converted), Registers));
  Arguments.push_back(B.getInt32(Op.Access->Action == ImageAccess::Gather
                                     ? 1 << Op.Channel
                                     : (1 << std::max(Op.Length, 1U)) - 1));
  Value *Image = descriptor(B, Rest[0], Op.Texture, 8, 0), *Sampler = nullptr;
  Values Address(Rest.take_back(Op.numAddressOperands()));
  if (Op.Access->usesSampler())
    Sampler = descriptor(B, Rest[Op.Sampler == ImageOperation::Value],
                         Op.Sampler, 4, ObjectSamplerOffset);
  if (unsigned Axes = numFlooredAxes(Op))
    floorForPointFilter(B, Target, MutableArrayRef(Address).take_front(Axes),
                        Image, Sampler);
  Arguments.append(address(B, Op, Address));
  Arguments.push_back(Image);
  // The sampler says whether coordinates are normalised.
  if (Sampler)
    Arguments.append({Sampler, B.getFalse()});
  // No reports of failed fetches, and the default cache policy.
  Arguments.append(2, B.getInt32(0));

  CallInst *Access = B.CreateIntrinsic(Stores ? B.getVoidTy() : Registers,
                                       intrinsicOf(Op, Target), Arguments);
  if (!Stores) {
    Value *Texel = IsD16                     ? Access
                   : Op.Data == Element::F16 ? convertAsD16(B, Access, Image)
                                             : keepAsFloats(B, Access);
    Type *Read = Data->getWithNewType(Texel->getType()->getScalarType());
    Call.replaceAllUsesWith(
        B.CreateFPTrunc(B.CreateBitCast(Texel, Read), Data));
  } else if (!IsD16 && Target.usesD16(*Op.Access)) {
    Access->setMetadata(MayNarrow, MDNode::get(Call.getContext(), {}));
  }
  Call.eraseFromParent();
}

} // namespace

bool lowerOperations(Module &M) {
  return forEachOperation<ImageOperation>(
      M, [](const ImageOperation &Op, Function &F) {
        for (User *U : make_early_inc_range(F.users()))
          lower(*cast<CallInst>(U), Op);
        F.eraseFromParent();
      });
}

} // namespace tessera::image
