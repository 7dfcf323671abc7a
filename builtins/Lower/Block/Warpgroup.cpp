//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes wgmma and its descriptors, after the PTX ISA. LLVM has no intrinsic
/// for the product itself.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Warpgroup.h"
#include "Lower/Wmma/Rearrange.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned Edge = Arrangement::Edge, WavesInGroup = 4, DepthBytes = 32;

/// The columns of one instruction. Its sums must fit the registers with which a
/// large block starts.
unsigned widthOf(const ShareType &Sum, const Arrangement &Places) {
  constexpr unsigned Most = 128;
  return Sum.Threads > 256 && Places.Own.Col > Most
             ? std::gcd(Places.Own.Col, Most)
             : Places.Own.Col;
}

Type *registerFor(Builder &B, Value *Vector) {
  Type *Element = Vector->getType()->getScalarType();
  return Element->isFloatTy() ? Element : B.getInt32Ty();
}

StringRef letterFor(const Value *V) {
  return V->getType()->isFloatTy()       ? "f"
         : V->getType()->isIntegerTy(64) ? "l"
                                         : "r";
}

/// Emits \p Text, whose operands are the registers \p Changed and then \p
/// Others. With \p IsFresh it does not read the former. \returns their new
/// values.
SmallVector<Value *> change(Team &T, const Twine &Text,
                            ArrayRef<Value *> Changed,
                            ArrayRef<Value *> Others = {},
                            bool IsFresh = false) {
  SmallVector<std::string> Constraints;
  SmallVector<Value *> Operands(Others);
  for (Value *V : Changed)
    Constraints.push_back(("=" + letterFor(V)).str());
  for (Value *V : Others)
    Constraints.push_back(letterFor(V).str());
  for (auto [Index, V] : enumerate(IsFresh ? ArrayRef<Value *>() : Changed)) {
    Constraints.push_back(utostr(Index));
    Operands.push_back(V);
  }
  SmallVector<Type *> Types(Changed.size(), Changed.front()->getType());
  return resultRegisters(
      T.B, T.assemble(Text, llvm::join(Constraints, ","), Operands,
                      StructType::get(T.B.getContext(), Types)));
}

/// An operand in shared memory, of which this warpgroup reads from \p Outer on.
class Described {
public:
  Described(Team &T, const TileType &Tile, Value *Pointer, bool IsAlongRows,
            Value *Outer)
      : B(T.B), Tile(Tile), IsAlongRows(IsAlongRows), Outer(Outer) {
    // The tiles of a stage then share the work on its address.
    if (auto *Step = dyn_cast<GEPOperator>(Pointer)) {
      const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
      APInt Bytes(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
      if (Step->accumulateConstantOffset(DL, Bytes) && Bytes.ult(AddressMask) &&
          Bytes.getZExtValue() % 16 == 0) {
        Pointer = Step->getPointerOperand();
        Beyond = Bytes.getZExtValue() / 16;
      }
    }
    Start = B.CreateAnd(T.sharedAddress(Pointer), AddressMask);
  }

  /// The descriptor from \p More rows of A, or columns of B, and \p K terms on.
  Value *at(unsigned More, unsigned K) const {
    Value *Units = B.CreateLShr(Start, 4);
    for (Value *Bytes : {offsetOf(Outer, B.getInt32(0)),
                         offsetOf(B.getInt32(More), B.getInt32(K))})
      Units = B.CreateNUWAdd(Units, B.CreateLShr(Bytes, 4));
    uint64_t Line = Tile.lineBytes();
    uint64_t Leading = IsAlongRows ? 1 : Tile.panelBytes() / 16;
    uint64_t Stride = 8 * Line / 16, Mode = 8 - Log2_64(Line);
    return B.CreateOr(
        B.CreateZExt(
            B.CreateNUWAdd(Units, B.getInt32(Beyond + (Leading << 16))),
            B.getInt64Ty()),
        Stride << 32 | Mode << 62);
  }

private:
  static constexpr unsigned AddressMask = 0x3fff0;

  /// The hardware swizzles the sum of this and an element's own offset.
  Value *offsetOf(Value *Across, Value *K) const {
    Value *Line = B.getInt32(Tile.lineBytes());
    Value *Byte = B.CreateNUWMul(IsAlongRows ? K : Across,
                                 B.getInt32(bitsOf(Tile.Type) / 8));
    return B.CreateNUWAdd(
        B.CreateNUWMul(B.CreateUDiv(Byte, Line), B.getInt32(Tile.panelBytes())),
        B.CreateNUWAdd(B.CreateNUWMul(IsAlongRows ? Across : K, Line),
                       B.CreateURem(Byte, Line)));
  }

  Builder &B;
  TileType Tile;
  bool IsAlongRows;
  Value *Outer, *Start;
  /// How far the tile lies after Start, in units of 16 bytes.
  unsigned Beyond = 0;
};

/// As in "{$4, $5, $6}".
std::string operandList(size_t First, size_t Count) {
  return "{" +
         llvm::join(map_range(seq(First, First + Count),
                              [](size_t I) { return "$" + utostr(I); }),
                    ", ") +
         "}";
}

std::string spell(const BlockOp &Op, unsigned Width, bool Adds) {
  bool IsHeld = Op.What == BlockOp::MultiplyHeld;
  const TileType &Right = Op.Tiles.back();
  unsigned Sums = Width / 2, Bits = bitsOf(Right.Type);
  std::string Text =
      formatv("wgmma.mma_async.sync.aligned.m64n{0}k{1}.{2}.{3}.{4} {5}, {6}, "
              "${7}, {8}",
              Width, 8 * DepthBytes / Bits, Bits == 8 ? "s32" : "f32",
              nameOf(Op.leftType()), nameOf(Right.Type), operandList(0, Sums),
              IsHeld ? operandList(Sums, 4) : "$" + utostr(Sums),
              Sums + (IsHeld ? 4 : 1), int(Adds));
  // Neither operand is negated. Then come those along whose columns K runs.
  if (Bits != 8)
    Text += ", 1, 1";
  if (Bits == 16 && !IsHeld)
    Text += Op.Tiles[0].IsTransposed ? ", 1" : ", 0";
  if (Bits == 16)
    Text += Right.IsTransposed ? ", 0" : ", 1";
  return Text + ";";
}

/// The accumulator A as the instructions take it: row of tiles after row.
Value *heldOperand(Team &T, const BlockOp &Op, Value *Vector) {
  const ShareType &Held = Op.Shares[1];
  unsigned Bits = bitsOf(Held.Type);
  Layout One = Layout::parse(Bits == 8    ? "c0 c1 r3 c4 | c2 c3 r0 r1 r2"
                             : Bits == 16 ? "c0 r3 c3    | c1 c2 r0 r1 r2"
                                          : "r3 c2       | c0 c1 r0 r1 r2");
  Value *Moved =
      relayout(T.W, {T.Target.nominalLayoutOf(Held), Vector},
               One.fittedTo(T.Target.arrange(Held).Own, /*AllowCopies=*/false));
  return T.B.CreateBitCast(
      Moved,
      FixedVectorType::get(T.B.getInt32Ty(), lengthOf(Moved) * Bits / 32));
}

} // namespace

bool isForWarpgroups(const BlockTarget &Target, const BlockOp &Op) {
  if (!Target.has(Capability::WarpgroupProduct) || !Op.isProduct())
    return false;
  Arrangement Places = Target.arrange(Op.Shares[0]);
  const TileType &Right = Op.Tiles.back();
  unsigned Width = widthOf(Op.Shares[0], Places);
  if (Places.Down % WavesInGroup || Right.Type == Element::F32)
    return false;
  if (bitsOf(Right.Type) != 16)
    return Right.IsTransposed &&
           (Op.What == BlockOp::MultiplyHeld || !Op.Tiles[0].IsTransposed);
  // An instruction's columns must start a panel, or else lie within one.
  unsigned Line = Right.lineBytes();
  return Right.IsTransposed || 2 * Width % Line == 0 || Line % (2 * Width) == 0;
}

Value *pin(Team &T, Value *Vector) {
  return fromRegisters(
      T.B, change(T, "", toRegisters(T.B, Vector, registerFor(T.B, Vector))),
      Vector->getType()->getScalarType());
}

void waitForProducts(Team &T, unsigned Pending) {
  T.B.CreateIntrinsic(Intrinsic::nvvm_wgmma_wait_group_sync_aligned,
                      {T.B.getInt64(Pending)});
}

Value *startProduct(Team &T, const BlockOp &Op, CallInst &Call) {
  Builder &B = T.B;
  Arrangement Places = T.Target.arrange(Op.Shares[0]);
  unsigned Width = widthOf(Op.Shares[0], Places);
  unsigned Depth = 8 * DepthBytes / bitsOf(Op.Tiles.back().Type);

  Value *Start = Call.getArgOperand(0);
  bool IsFresh = Start == Constant::getNullValue(Start->getType());
  SmallVector<Value *> Sums = toRegisters(B, Start, registerFor(B, Start));
  if (!IsFresh)
    Sums = change(T, "", Sums);
  SmallVector<Value *> Held;
  std::optional<Described> Left;
  if (Op.What == BlockOp::MultiplyHeld)
    Held = change(T, "",
                  toRegisters(B, heldOperand(T, Op, Call.getArgOperand(1)),
                              B.getInt32Ty()));
  else
    Left.emplace(
        T, Op.Tiles[0], Call.getArgOperand(1), !Op.Tiles[0].IsTransposed,
        B.CreateAnd(T.firstRow(Places).Dynamic, ~(Edge * WavesInGroup - 1)));
  Described Right(T, Op.Tiles.back(), Call.getArgOperand(2),
                  Op.Tiles.back().IsTransposed, T.firstColumn(Places).Dynamic);

  B.CreateIntrinsic(Intrinsic::nvvm_wgmma_fence_sync_aligned, {});
  for (unsigned K = 0; K != Op.depth(); K += Depth) {
    bool Adds = K || !IsFresh;
    Value **Next = Sums.begin();
    for (unsigned Row = 0; Row != Places.Own.Row; Row += Edge) {
      for (unsigned Column = 0; Column != Places.Own.Col; Column += Width) {
        SmallVector<Value *, 5> Factors;
        if (Left)
          Factors.push_back(Left->at(Places.realRow(Row), K));
        else
          append_range(Factors,
                       ArrayRef(Held).slice(
                           (Row / Edge * Op.depth() + K) / Depth * 4, 4));
        Factors.push_back(Right.at(Column, K));
        Next = copy(change(T, spell(Op, Width, Adds), {Next, Width / 2},
                           Factors, !Adds),
                    Next);
      }
    }
  }
  B.CreateIntrinsic(Intrinsic::nvvm_wgmma_commit_group_sync_aligned, {});
  return fromRegisters(B, Sums, Start->getType()->getScalarType());
}

} // namespace tessera
