//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Passes the arguments that a row's signature lists.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Instructions.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace tessera {

/// \p Vector as the one argument that an overloaded intrinsic takes for it.
static Value *asOneArgument(Builder &B, Value *Vector, Packing How) {
  Type *T = Vector->getType();
  unsigned Length = lengthOf(Vector);
  if (T->isIntOrIntVectorTy(8))
    T = Length == 4 ? static_cast<Type *>(B.getInt32Ty())
                    : FixedVectorType::get(B.getInt32Ty(), Length / 4);
  else if (T->getScalarType()->isBFloatTy() && How != Packing::Vector)
    T = T->getWithNewType(B.getInt16Ty());
  Vector = B.CreateBitCast(Vector, T);
  // packHalfAccumulators looks for this shuffle, so it must not be folded.
  return How == Packing::HalfRegisters
             ? B.Insert(new ShuffleVectorInst(Vector,
                                              createInterleaveMask(Length, 2)))
             : Vector;
}

/// AMD's number for a format; 2 and 3 are those of 6 bits.
static unsigned numberOf(Element Type) {
  return Type == Element::E4M3 ? 0 : Type == Element::E5M2 ? 1 : 4;
}

Value *issue(Builder &B, const MatrixInstruction &I,
             const InstructionOperands &O) {
  assert((!O.Saturate || I.canSaturate()) && "the instruction only wraps");
  Intrinsic::ID ID = O.Saturate && I.Saturating ? I.Saturating : I.Intrinsic;
  FunctionType *Fixed = Intrinsic::isOverloaded(ID)
                            ? nullptr
                            : Intrinsic::getType(B.getContext(), ID);
  SmallVector<Value *> Arguments;
  auto Pass = [&](Value *Matrix, Packing How) {
    Type *Next = Fixed ? Fixed->getParamType(Arguments.size()) : nullptr;
    if (How == Packing::Registers)
      append_range(Arguments, toRegisters(B, Matrix, Next));
    else
      Arguments.push_back(Next ? B.CreateBitCast(Matrix, Next)
                               : asOneArgument(B, Matrix, How));
  };

  Type *Result = nullptr;
  for (InstructionArgument Next : I.Signature.Arguments) {
    switch (Next) {
    case InstructionArgument::A:
      Pass(O.A, I.Signature.Factors);
      break;
    case InstructionArgument::B:
      Pass(O.B, I.Signature.Factors);
      break;
    case InstructionArgument::C:
      Pass(O.C, I.Signature.Sums);
      Result = Fixed ? Fixed->getReturnType() : Arguments.back()->getType();
      break;
    case InstructionArgument::IsASigned:
      Arguments.push_back(B.getInt1(!isUnsigned(I.A)));
      break;
    case InstructionArgument::IsBSigned:
      Arguments.push_back(B.getInt1(!isUnsigned(I.B)));
      break;
    case InstructionArgument::Saturates:
      Arguments.push_back(B.getInt1(O.Saturate));
      break;
    case InstructionArgument::TypeOfA:
    case InstructionArgument::TypeOfB:
      Arguments.push_back(B.getInt32(
          numberOf(Next == InstructionArgument::TypeOfA ? I.A : I.B)));
      break;
    case InstructionArgument::TypeOfScales:
      Arguments.push_back(
          B.getInt32(scaleTypeFor(I.Scales->Block) == Element::E8M0 ? 0 : 2));
      break;
    case InstructionArgument::ScalesOfA:
      Arguments.push_back(O.ScalesOfA);
      break;
    case InstructionArgument::ScalesOfB:
      Arguments.push_back(O.ScalesOfB);
      break;
    case InstructionArgument::ByteOfScales16:
      Arguments.push_back(B.getInt16(O.FirstScale));
      break;
    case InstructionArgument::ByteOfScales32:
      Arguments.push_back(B.getInt32(O.FirstScale));
      break;
    case InstructionArgument::Zero1:
      Arguments.push_back(B.getFalse());
      break;
    case InstructionArgument::Zero16:
      Arguments.push_back(B.getInt16(0));
      break;
    case InstructionArgument::Zero32:
      Arguments.push_back(B.getInt32(0));
      break;
    }
  }
  CallInst *Call = B.CreateIntrinsic(Result, ID, Arguments);
  Call->setConvergent();

  if (I.Signature.Sums == Packing::Registers)
    return fromRegisters(B, resultRegisters(B, Call),
                         O.C->getType()->getScalarType());
  Value *Sums = Call;
  if (I.Signature.Sums == Packing::HalfRegisters)
    Sums = B.CreateShuffleVector(Sums, createStrideMask(0, 2, lengthOf(O.C)));
  return B.CreateBitCast(Sums, O.C->getType());
}

} // namespace tessera
