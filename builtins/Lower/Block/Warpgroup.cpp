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
#include "Lower/Block/Factors.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned Edge = Arrangement::Edge, WavesInGroup = 4;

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

std::string spell(const BlockOp &Op, unsigned Width, bool Adds) {
  bool IsHeld = Op.What == BlockOp::MultiplyHeld;
  const TileType &Right = Op.Tiles.back();
  unsigned Sums = Width / 2, Bits = bitsOf(Right.Type);
  std::string Text = formatv(
      "wgmma.mma_async.sync.aligned.m64n{0}k{1}.{2}.{3}.{4} {5}, {6}, "
      "${7}, {8}",
      Width, 8 * DepthBytes / Bits, isInteger(Right.Type) ? "s32" : "f32",
      nameOf(Op.leftType()), nameOf(Right.Type), operandList(0, Sums),
      IsHeld ? operandList(Sums, 4) : "$" + utostr(Sums),
      Sums + (IsHeld ? 4 : 1), int(Adds));
  // Neither operand is negated. Then come those along whose columns K runs.
  if (!isInteger(Right.Type))
    Text += ", 1, 1";
  if (Bits == 16 && !IsHeld)
    Text += Op.Tiles[0].IsTransposed ? ", 1" : ", 0";
  if (Bits == 16)
    Text += Right.IsTransposed ? ", 0" : ", 1";
  return Text + ";";
}

} // namespace

bool isForWarpgroups(const BlockTarget &Target, const BlockOp &Op) {
  if (!Target.has(Capability::WarpgroupProduct) || !Op.isProduct())
    return false;
  Arrangement Places = Target.arrange(Op.Shares[0]);
  const TileType &Right = Op.Tiles.back();
  unsigned Width = widthOf(Op.Shares[0], Places);
  if (Places.Down % WavesInGroup || Op.block() || !hasPlainFactors(Op))
    return false;
  if (bitsOf(Right.Type) != 16)
    return Op.isDepthMajor();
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
  compat::callIntrinsic(T.B, Intrinsic::nvvm_wgmma_wait_group_sync_aligned,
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
    Held = change(T, "", heldOperand(T, Op.Shares[1], Call.getArgOperand(1)));
  else
    Left.emplace(
        T, Op.Tiles[0], Call.getArgOperand(1), !Op.Tiles[0].IsTransposed,
        B.CreateAnd(T.firstRow(Places).Dynamic, ~(Edge * WavesInGroup - 1)));
  Described Right(T, Op.Tiles.back(), Call.getArgOperand(2),
                  Op.Tiles.back().IsTransposed, T.firstColumn(Places).Dynamic);

  compat::callIntrinsic(B, Intrinsic::nvvm_wgmma_fence_sync_aligned);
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
  compat::callIntrinsic(B, Intrinsic::nvvm_wgmma_commit_group_sync_aligned);
  return fromRegisters(B, Sums, Start->getType()->getScalarType());
}

} // namespace tessera
