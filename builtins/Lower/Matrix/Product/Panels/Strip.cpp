//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads, stores and loops over strips.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Panels/Strip.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::matrix {

Strip::Strip(Builder &B, const PanelProduct &P, unsigned Width, bool IsScalable)
    : B(B), P(P), Positions(ElementCount::get(Width, IsScalable)),
      Length(B.CreateElementCount(P.M->getType(), Positions)) {
  if (!IsScalable)
    return;
  Length = B.CreateBinaryIntrinsic(Intrinsic::umin, Length,
                                   P.index(P.Op.panelRows()));
  Whole = first(Length);
}

Value *Strip::length(unsigned Count) const {
  return Count == 1 ? Length : B.CreateNUWMul(Length, P.index(Count));
}

Value *Strip::word(Value *Pointer, Value *Index) const {
  return B.CreateGEP(P.resultType(), Pointer, Index);
}

Value *Strip::first(Value *Count) const {
  if (Positions.isScalar())
    return nullptr;
  Count = B.CreateBinaryIntrinsic(Intrinsic::umin, Count, Length);
  if (Positions.isScalable())
    return B.CreateIntrinsic(of(B.getInt1Ty()), Intrinsic::get_active_lane_mask,
                             {P.index(0), Count});
  // The back ends move a comparison into the loop that uses its result. AVX
  // takes a mask from the signs of a vector, so this one costs nothing there.
  Type *Word = B.getIntNTy(8 * P.Op.wordBytes());
  unsigned Width = Positions.getFixedValue();
  SmallVector<Constant *> Signs(Width, Constant::getAllOnesValue(Word));
  Signs.append(Width, Constant::getNullValue(Word));
  ArrayType *T = ArrayType::get(Word, Signs.size());
  Module &M = *B.GetInsertBlock()->getModule();
  std::string Name = formatv("matrix.signs.{0}x{1}", Width, *Word);
  GlobalVariable *Table = M.getNamedGlobal(Name);
  if (!Table)
    Table = new GlobalVariable(M, T, true, GlobalValue::PrivateLinkage,
                               ConstantArray::get(T, Signs), Name);
  return B.CreateIsNeg(
      load(Word, word(Table, B.CreateSub(Length, Count)), nullptr));
}

Value *Strip::load(Type *Element, Value *From, Value *Mask) const {
  VectorType *T = of(Element);
  Align Alignment(bitsOf(carrierOf(P.Op.A)) / 8);
  if (!Mask)
    return B.CreateAlignedLoad(T, From, Alignment);
  return B.CreateMaskedLoad(T, From, Alignment, Mask,
                            Constant::getNullValue(T));
}

Value *Strip::loadAny(Type *Element, Value *From, Value *Mask) const {
  if (!Positions.isScalable())
    return load(Element, From, Mask);
  return B.CreateMaskedLoad(of(Element), From,
                            Align(bitsOf(carrierOf(P.Op.A)) / 8), Mask);
}

void Strip::store(Value *Vector, Value *To, Value *Mask) const {
  Align Alignment(P.Op.wordBytes());
  if (Mask)
    B.CreateMaskedStore(Vector, To, Alignment, Mask);
  else
    B.CreateAlignedStore(Vector, To, Alignment);
}

void Strip::forEach(Value *Count, MutableArrayRef<Value *> Carried,
                    function_ref<void(Value *, Value *)> Body) const {
  Value *End = B.CreateAnd(Count, B.CreateNeg(Length));
  emitIf(B, B.CreateIsNotNull(End), Carried, [&] {
    emitLoop(B, P.index(0), Carried, [&](Value *&First) {
      Body(First, Whole);
      First = B.CreateNUWAdd(First, Length);
      return B.CreateICmpNE(First, End);
    });
  });
  emitIf(B, B.CreateICmpNE(End, Count), Carried,
         [&] { Body(End, first(B.CreateSub(Count, End))); });
}

void Strip::finish(Vectors Sums, ArrayRef<Value *> To, Value *Mask) const {
  bool IsInteger = P.resultType()->isIntegerTy();
  Value *Alpha = splat(P.Alpha), *Beta = splat(P.Beta);
  for (Value *&Sum : Sums)
    Sum = IsInteger ? B.CreateMul(Sum, Alpha) : B.CreateFMul(Sum, Alpha);
  Value *Zero = Constant::getNullValue(P.resultType());
  Value *ReadsC =
      IsInteger ? B.CreateICmpNE(P.Beta, Zero) : B.CreateFCmpUNE(P.Beta, Zero);
  emitIf(B, ReadsC, Sums, [&] {
    for (auto [Sum, Address] : zip(Sums, To)) {
      Value *Old = load(P.resultType(), Address, Mask);
      Sum = IsInteger ? B.CreateAdd(Sum, B.CreateMul(Old, Beta))
                      : B.CreateIntrinsic(Old->getType(), Intrinsic::fmuladd,
                                          {Old, Beta, Sum});
    }
  });
  for (auto [Sum, Address] : zip(Sums, To))
    store(Sum, Address, Mask);
}

void Strip::finishBuffer(Value *Buffer, Value *Stride, Value *Corner,
                         Value *Height, Value *Width, bool MayMask) const {
  auto Finish = [&](const Strip &Part, Value *First, Value *Mask) {
    Value *From = word(Buffer, First), *To = word(Corner, First);
    emitLoop(B, P.index(0), {}, [&](Value *&Column) {
      Value *Sums = Part.load(P.resultType(),
                              B.CreatePtrAdd(From, B.CreateMul(Column, Stride)),
                              Part.whole());
      Part.finish({Sums}, B.CreatePtrAdd(To, B.CreateMul(Column, P.ColumnOfC)),
                  Mask);
      Column = B.CreateNUWAdd(Column, P.index(1));
      return B.CreateICmpNE(Column, Width);
    });
  };
  forEach(Height, {}, [&](Value *First, Value *Mask) {
    if (!Mask || MayMask)
      return Finish(*this, First, Mask);
    for (int Rows = Positions.getFixedValue() / 2; Rows; Rows /= 2)
      emitIf(B, B.CreateIsNotNull(B.CreateAnd(Height, Rows)), [&] {
        Finish(Strip(B, P, Rows, /*IsScalable=*/false),
               B.CreateAnd(Height, P.index(-2 * Rows)), nullptr);
      });
  });
}

} // namespace tessera::matrix
