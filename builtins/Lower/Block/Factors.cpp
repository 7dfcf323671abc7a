//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Descriptors of shared memory, and an accumulator as A.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Factors.h"
#include "Lower/Wmma/Rearrange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace tessera {

constexpr unsigned AddressMask = 0x3fff0;

bool hasPlainFactors(const BlockOp &Op) {
  Element A = Op.leftType(), B = Op.Tiles.back().Type;
  auto IsOCP = [](Element E) {
    return E == Element::E4M3 || E == Element::E5M2;
  };
  return isNarrowProduct(A, B) ? IsOCP(A) && IsOCP(B) : B != Element::F32;
}

Described::Described(Team &T, const TileType &Tile, Value *Pointer,
                     bool IsAlongRows, Value *Outer)
    : T(T), Tile(Tile), IsAlongRows(IsAlongRows), Outer(Outer) {
  // The tiles of a stage share the work on its address, and a step only adds a
  // multiple of its slot to that of the first.
  using namespace PatternMatch;
  Builder &B = T.B;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  APInt Fixed(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Stage = Pointer->stripAndAccumulateConstantOffsets(
      DL, Fixed, /*AllowNonInbounds=*/false);
  if (Stage->getType() == Pointer->getType() && Fixed.ult(AddressMask) &&
      Fixed.urem(16) == 0) {
    Pointer = Stage;
    Beyond = Fixed.getZExtValue() / 16;
  }
  uint64_t Leading = IsAlongRows ? 1 : Tile.panelBytes() / 16;
  Value *First = nullptr, *Slot = nullptr;
  uint64_t Size = 0;
  Start = B.getInt32(0);
  if (match(Pointer,
            m_PtrAdd(m_Value(First),
                     m_ZExt(m_Mul(m_Value(Slot), m_ConstantInt(Size))))) &&
      Size % 16 == 0 && Slot->getType()->isIntegerTy(32)) {
    Pointer = First;
    Start = B.CreateMul(Slot, B.getInt32(Size / 16));
  }
  Start = B.CreateAdd(
      B.CreateOr(
          B.CreateLShr(B.CreateAnd(T.sharedAddress(Pointer), AddressMask), 4),
          Leading << 16),
      Start);
}

Value *Described::at(unsigned More, unsigned K) const {
  Builder &B = T.B;
  Value *Units = Start;
  for (Value *Bytes : {offsetOf(Outer, B.getInt32(0)),
                       offsetOf(B.getInt32(More), B.getInt32(K))})
    Units = B.CreateNUWAdd(Units, B.CreateLShr(Bytes, 4));
  uint64_t Line = Tile.lineBytes();
  uint64_t Stride = 8 * Line / 16, Mode = 8 - Log2_64(Line);
  uint64_t Version = T.Target.has(Capability::TensorMemory);
  return B.CreateOr(
      B.CreateZExt(B.CreateNUWAdd(Units, B.getInt32(Beyond)), B.getInt64Ty()),
      Stride << 32 | Version << 46 | Mode << 62);
}

/// The hardware swizzles the sum of this and an element's own offset.
Value *Described::offsetOf(Value *Across, Value *K) const {
  Builder &B = T.B;
  Value *Line = B.getInt32(Tile.lineBytes());
  Value *Byte = IsAlongRows ? K : Across;
  Byte = bitsOf(Tile.Type) == 4
             ? B.CreateLShr(Byte, 1)
             : B.CreateNUWMul(Byte, B.getInt32(bitsOf(Tile.Type) / 8));
  return B.CreateNUWAdd(
      B.CreateNUWMul(B.CreateUDiv(Byte, Line), B.getInt32(Tile.panelBytes())),
      B.CreateNUWAdd(B.CreateNUWMul(IsAlongRows ? Across : K, Line),
                     B.CreateURem(Byte, Line)));
}

SmallVector<Value *> heldOperand(Team &T, const ShareType &Held,
                                 Value *Vector) {
  unsigned Bits = bitsOf(Held.Type);
  Layout One = Layout::parse(Bits == 8    ? "c0 c1 r3 c4 | c2 c3 r0 r1 r2"
                             : Bits == 16 ? "c0 r3 c3    | c1 c2 r0 r1 r2"
                                          : "r3 c2       | c0 c1 r0 r1 r2");
  Value *Moved =
      relayout(T.W, {T.Target.nominalLayoutOf(Held), Vector},
               One.fittedTo(T.Target.arrange(Held).Own, /*AllowCopies=*/false));
  return toRegisters(T.B, Moved, T.B.getInt32Ty());
}

std::string operandList(size_t First, size_t Count) {
  return "{" +
         llvm::join(map_range(seq(First, First + Count),
                              [](size_t I) { return "$" + utostr(I); }),
                    ", ") +
         "}";
}

} // namespace tessera
