//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies tessera.matrix.multiply_add.
///
//===----------------------------------------------------------------------===//

#include "IR/Matrix.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MatrixBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

bool MultiplyAdd::hasValidElements() const {
  if (isFormat(A) || isFormat(B))
    return false;
  if (A == B && B == C)
    return C != Element::TF32;
  if (C == Element::F32)
    return A == B && (A == Element::F16 || A == Element::BF16);
  return C == Element::I32 && isInteger(A) && isInteger(B) &&
         bitsOf(A) == bitsOf(B) && bitsOf(A) <= 16;
}

std::string MultiplyAdd::name() const {
  return (Prefix + Size.name() + "." + nameOf(A) + "." + nameOf(B) + "." +
          nameOf(C))
      .str();
}

FunctionType *MultiplyAdd::type(LLVMContext &Context) const {
  auto Matrix = [&](Element E, unsigned Count) -> Type * {
    return FixedVectorType::get(typeOf(E, Context), Count);
  };
  Type *Sum = Matrix(C, Size.M * Size.N);
  return FunctionType::get(
      Sum, {Matrix(A, Size.M * Size.K), Matrix(B, Size.K * Size.N), Sum},
      /*isVarArg=*/false);
}

Expected<MultiplyAdd> MultiplyAdd::parse(const Function &F) {
  auto Fields = to_vector(split(F.getName().drop_front(Prefix.size()), '.'));
  if (Fields.size() != 4)
    return createStringError("its name must end in a shape and three types");
  std::optional<Shape> Size = Shape::parse(Fields[0]);
  auto A = parseElement(Fields[1]), B = parseElement(Fields[2]),
       C = parseElement(Fields[3]);
  if (!Size || !A || !B || !C)
    return createStringError("its name must end in a shape and three types");
  MultiplyAdd Op{*Size, *A, *B, *C};
  if (!Op.hasValidElements())
    return createStringError("its element types cannot be combined");
  if (Error E = expectType(F, Op.type(F.getContext())))
    return E;
  return Op;
}

void transposeProduct(CallInst &Call) {
  Function &Old = *Call.getCalledFunction();
  IRBuilder<> B(&Call);
  Value *Left = Call.getArgOperand(1), *Right = Call.getArgOperand(0);
  CallInst *New;
  if (Old.isIntrinsic()) {
    auto Dimension = [&](unsigned I) {
      return cast<ConstantInt>(Call.getArgOperand(2 + I))->getZExtValue();
    };
    New = MatrixBuilder(B).CreateMatrixMultiply(Left, Right, Dimension(2),
                                                Dimension(1), Dimension(0));
  } else {
    MultiplyAdd Op = cantFail(MultiplyAdd::parse(Old));
    std::swap(Op.Size.M, Op.Size.N);
    std::swap(Op.A, Op.B);
    New = B.CreateCall(
        Call.getModule()->getOrInsertFunction(
            Op.name(), Op.type(Call.getContext()), Old.getAttributes()),
        {Left, Right, Call.getArgOperand(2)});
  }
  New->copyIRFlags(&Call);
  New->setAttributes(New->getAttributes().addFnAttributes(
      Call.getContext(),
      AttrBuilder(Call.getContext(), Call.getAttributes().getFnAttrs())));
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

bool makeColumnMajor(Function &F) {
  if (F.getFnAttribute(LayoutAttribute).getValueAsString() != "row-major")
    return false;
  F.addFnAttr(LayoutAttribute, "column-major");
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::matrix_transpose)
      Call->getArgOperandUse(1).swap(Call->getArgOperandUse(2));
    else if (Call && Call->getIntrinsicID() == Intrinsic::matrix_multiply)
      transposeProduct(*Call);
  }
  return true;
}

} // namespace tessera
