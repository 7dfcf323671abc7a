//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes tcgen05 as inline PTX.
///
/// A matrix has its first 128 rows in some columns, and the rest in the next.
/// An instruction of 128 rows puts row r in lane r. Where the rows are no
/// multiple of that, two of 64 rows take the lower and the upper 16 lanes of
/// each 32. Either way the turn t of an Arrangement has the 16 lanes from 32 *
/// (t % 4) + 16 * (t / 4 % 2), which are among those that its wave reaches.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/TensorMemory/Instructions.h"
#include "Lower/Block/Factors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::tcgen05 {

constexpr unsigned Edge = Arrangement::Edge, LaneShift = 16;

/// Packed e2m1 has no instruction without scales, so it is given ones.
static unsigned blockOf(const BlockOp &Op) {
  return !Op.block() && Op.leftType() == Element::E2M1 ? 32 : Op.block();
}

bool takesOnes(const BlockOp &Op) { return blockOf(Op) != Op.block(); }

bool canMultiply(const BlockTarget &Target, const BlockOp &Op) {
  if (!Target.has(Capability::TensorMemory) || !Op.isProduct() ||
      Target.arrange(Op.Shares[0]).Down % 4)
    return false;
  Element A = Op.leftType(), B = Op.Tiles.back().Type;
  if (Op.depth() * bitsOf(B) % (8 * DepthBytes) ||
      (blockOf(Op) && !Target.arrange(Op.Shares[0]).IsPaired))
    return false;
  // Beside bytes, an e2m1 would need a byte to itself.
  if (A == Element::E2M1 && B == A)
    return Op.isDepthMajor();
  // In the other order, tf32 needs a swizzle that no other instruction reads.
  if (B == Element::TF32)
    return Op.isDepthMajor();
  return hasPlainFactors(Op) &&
         (!isInteger(B) || Target.has(Capability::TensorMemoryIntegers));
}

static unsigned codeOf(Element Type) {
  if (Type == Element::TF32)
    return 2;
  return is_contained(
      {Element::BF16, Element::S8, Element::E5M2, Element::E2M1}, Type);
}

/// \p Byte is that of the first scale in each cell.
static uint32_t describe(const BlockOp &Op, unsigned Height, unsigned Byte) {
  const TileType &Right = Op.Tiles.back();
  uint32_t Sums = (isInteger(Right.Type) ? 2 : 1) << 4;
  uint32_t Scales = Byte << 4 | uint32_t(blockOf(Op) == 32) << 23 | Byte << 29;
  uint32_t IsLeftAcross =
               Op.What != BlockOp::MultiplyHeld && Op.Tiles[0].IsTransposed,
           IsRightAcross = !Right.IsTransposed;
  return (blockOf(Op) ? Scales : Sums) | codeOf(Op.leftType()) << 7 |
         codeOf(Right.Type) << 10 | IsLeftAcross << 15 | IsRightAcross << 16 |
         Op.Shares[0].Columns / 8 << 17 | Height / 16 << 24;
}

static std::string kindOf(const Team &T, const BlockOp &Op) {
  Element Type = Op.Tiles.back().Type;
  unsigned Block = blockOf(Op);
  if (!Block)
    return isInteger(Type)         ? "i8"
           : isFormat(Type)        ? "f8f6f4"
           : Type == Element::TF32 ? "tf32"
                                   : "f16";
  std::string Kind = Block == 16             ? "mxf4nvf4"
                     : Type == Element::E2M1 ? "mxf4"
                                             : "mxf8f6f4";
  if (T.Target.has(Capability::NamedScaleBlocks))
    return formatv("{0}.block_scale.block{1}", Kind, Block);
  return formatv("{0}.block_scale.scale_vec::{1}X", Kind,
                 8 * DepthBytes / bitsOf(Type) / Block);
}

/// A column has 128 bytes of scales. A's come first, and then B's.
constexpr unsigned ScalesInColumn = 128;

static unsigned bytesOfScales(const BlockOp &Op, unsigned Count) {
  unsigned Blocks = Op.block()      ? Op.depth() / Op.block()
                    : takesOnes(Op) ? 4
                                    : 0;
  return offsetOfScale(0, Blocks, Count);
}

unsigned columnsOfScales(const BlockOp &Op) {
  return (bytesOfScales(Op, Op.Shares[0].Rows) +
          bytesOfScales(Op, Op.Shares[0].Columns)) /
         ScalesInColumn;
}

void writeOnes(Team &T, Value *Shared) {
  Builder &B = T.B;
  B.CreateStore(B.getInt32(0x7f7f7f7f),
                B.CreateInBoundsGEP(B.getInt32Ty(), Shared, T.W.lane()));
  T.assemble("fence.proxy.async.shared::cta;");
}

void copyScales(Team &T, const BlockOp &Op, Value *To, Value *Left,
                Value *Right) {
  // 32 lines of 16 bytes with no swizzle, in groups of 8 that are 128 apart.
  // Ones repeat the same group.
  constexpr unsigned Bytes = 512;
  uint64_t Form = uint64_t(takesOnes(Op) ? 0 : 128 / 16) << 32 | uint64_t(1)
                                                                     << 46;
  Builder &B = T.B;
  unsigned Column = 0;
  for (auto [From, Count] : {std::pair(Left, Op.Shares[0].Rows),
                             std::pair(Right, Op.Shares[0].Columns)}) {
    Value *First = B.CreateLShr(B.CreateAnd(T.sharedAddress(From), 0x3fff0), 4);
    for (unsigned Done = 0; Done != bytesOfScales(Op, Count); Done += Bytes) {
      Value *Start = B.CreateZExt(
          B.CreateNUWAdd(First, B.getInt32(takesOnes(Op) ? 0 : Done / 16)),
          B.getInt64Ty());
      T.assemble(
          "tcgen05.cp.cta_group::1.32x128b.warpx4 [$0], $1;", "r,l",
          {B.CreateAdd(To, B.getInt32(Column)), B.CreateOr(Start, Form)});
      Column += Bytes / ScalesInColumn;
    }
  }
}

void multiply(Team &T, const BlockOp &Op, Value *Sums, Value *Left,
              Value *Right, Value *Adds, Value *Scales) {
  Builder &B = T.B;
  const ShareType &S = Op.Shares[0];
  unsigned Height = T.Target.arrange(S).IsPaired ? 128 : 64,
           Depth = 8 * DepthBytes / bitsOf(Op.Tiles.back().Type);
  std::optional<Described> A;
  if (Op.What != BlockOp::MultiplyHeld)
    A.emplace(T, Op.Tiles[0], Left, !Op.Tiles[0].IsTransposed, B.getInt32(0));
  Described BTile(T, Op.Tiles.back(), Right, Op.Tiles.back().IsTransposed,
                  B.getInt32(0));
  std::string Text = formatv(
      "tcgen05.mma.cta_group::1.kind::{0} [$0], {1}, $2, $3, {2}$4;",
      kindOf(T, Op), A ? "$1" : "[$1]", blockOf(Op) ? "[$5], [$6], " : "");
  StringRef Constraints = blockOf(Op) ? "r,l,l,r,b,r,r"
                          : A         ? "r,l,l,r,b"
                                      : "r,r,l,r,b";
  for (unsigned Row = 0; Row != S.Rows; Row += Height) {
    auto Place = [&](Value *First, unsigned Width, unsigned Column) {
      return B.CreateAdd(First, B.getInt32((Row % 128 / 4 << LaneShift) +
                                           Row / 128 * Width + Column));
    };
    for (unsigned K = 0; K != Op.depth(); K += Depth) {
      unsigned Block = Op.block() ? K / Op.block() : 0;
      SmallVector<Value *> Operands{
          Place(Sums, S.Columns, 0),
          A ? A->at(Row, K)
            : Place(Left, Op.depth() / Depth * 8, K / Depth * 8),
          BTile.at(0, K), B.getInt32(describe(Op, Height, Block % 4)),
          K ? B.getTrue() : Adds};
      if (blockOf(Op))
        for (unsigned Offset :
             {offsetOfScale(Row, Block, S.Rows),
              bytesOfScales(Op, S.Rows) + offsetOfScale(0, Block, S.Columns)})
          Operands.push_back(
              B.CreateAdd(Scales, B.getInt32(Offset / ScalesInColumn)));
      T.assemble(Text, Constraints, Operands);
    }
  }
}

void commit(Team &T, Value *Barrier, Value *Blocks) {
  Builder &B = T.B;
  constexpr StringLiteral Name =
      "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster";
  if (Blocks == B.getInt32(1)) {
    T.assemble(Name + ".b64 [$0];", "r", {T.sharedAddress(Barrier)});
    return;
  }
  Value *Mask = B.CreateSub(B.CreateShl(B.getInt32(1), Blocks), B.getInt32(1));
  T.assemble(Name + ".multicast::cluster.b64 [$0], $1;", "r,h",
             {T.sharedAddress(Barrier), B.CreateTrunc(Mask, B.getInt16Ty())});
}

/// Cuts a wave's share into pieces of 16 lanes, in the order of its registers,
/// and calls \p Visit with the address and the columns of each.
static void forEachPiece(Team &T, const ShareType &S, Value *Address,
                         function_ref<void(Value *, unsigned)> Visit) {
  // One instruction's registers must fit among those with which a block starts.
  constexpr unsigned MaxColumns = 64;
  Builder &B = T.B;
  Arrangement Places = T.Target.arrange(S);
  unsigned Width = S.Columns * bitsOf(S.Type) / 32, Own = Width / Places.Across;
  Value *Wave = T.waveNumber();
  Value *Lanes = B.CreateShl(B.CreateAnd(Wave, 3), LaneShift + 5);
  Address =
      B.CreateAdd(B.CreateAdd(Address, Lanes), T.firstColumn(Places).Dynamic);
  for (unsigned Row : seq(Places.Own.Row / Edge)) {
    Value *Fours = B.CreateAdd(
        B.CreateLShr(B.CreateURem(Wave, B.getInt32(Places.Down)), 2),
        B.getInt32(Row * Places.Down / 4));
    Value *First = B.CreateAdd(
        B.CreateAdd(Address, B.CreateShl(B.CreateAnd(Fours, 1), LaneShift + 4)),
        B.CreateMul(B.CreateLShr(Fours, 1), B.getInt32(Width)));
    for (unsigned Column = 0, Count = 0; Column != Own; Column += Count) {
      Count = bit_floor(std::min(Own - Column, MaxColumns));
      Visit(B.CreateAdd(First, B.getInt32(Column)), Count);
    }
  }
}

static std::string repeated(StringRef Constraint, unsigned Count) {
  return llvm::join(SmallVector<StringRef>(Count, Constraint), ",");
}

Value *load(Team &T, const ShareType &S, Value *Address) {
  Builder &B = T.B;
  Type *Register = typeOf(S.Type, B.getContext());
  SmallVector<Value *> Registers;
  forEachPiece(T, S, Address, [&](Value *From, unsigned Columns) {
    unsigned Count = Columns / 2;
    append_range(
        Registers,
        resultRegisters(
            B,
            T.assemble(
                formatv("tcgen05.ld.sync.aligned.16x256b.x{0}.b32 {1}, [${2}];",
                        Columns / 8, operandList(0, Count), Count),
                repeated(Register->isFloatTy() ? "=f" : "=r", Count) + ",r",
                {From},
                StructType::get(B.getContext(),
                                SmallVector<Type *>(Count, Register)))));
  });
  T.assemble("tcgen05.wait::ld.sync.aligned;");
  return fromRegisters(B, Registers, Register);
}

/// A thread has \p Run neighbouring columns.
static void storeRegisters(Team &T, const ShareType &S, Value *Address,
                           ArrayRef<Value *> Registers, unsigned Run) {
  forEachPiece(T, S, Address, [&](Value *To, unsigned Columns) {
    unsigned Count = Columns / 2;
    SmallVector<Value *> Operands(Registers.take_front(Count));
    Registers = Registers.drop_front(Count);
    Operands.push_back(To);
    T.assemble(formatv("tcgen05.st.sync.aligned.16x{0}b.x{1}.b32 [${2}], {3};",
                       128 * Run, Columns / 4 / Run, Count,
                       operandList(0, Count)),
               repeated("r", Count + 1), Operands);
  });
  T.assemble("tcgen05.wait::st.sync.aligned;");
}

void store(Team &T, const ShareType &S, Value *Address, Value *Vector) {
  storeRegisters(T, S, Address, toRegisters(T.B, Vector, T.B.getInt32Ty()), 2);
}

void storeFactor(Team &T, const ShareType &S, Value *Address, Value *Vector) {
  storeRegisters(T, S, Address, heldOperand(T, S, Vector), 1);
}

void allocate(Team &T, Value *Slot, unsigned Columns) {
  T.assemble(
      "tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [$0], $1; "
      "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;",
      "r,r", {T.sharedAddress(Slot), T.B.getInt32(Columns)});
}

void free(Team &T, Value *Address, unsigned Columns) {
  T.assemble("tcgen05.dealloc.cta_group::1.sync.aligned.b32 $0, $1;", "r,r",
             {Address, T.B.getInt32(Columns)});
}

void fenceBefore(Team &T) { T.assemble("tcgen05.fence::before_thread_sync;"); }
void fenceAfter(Team &T) { T.assemble("tcgen05.fence::after_thread_sync;"); }

} // namespace tessera::tcgen05
