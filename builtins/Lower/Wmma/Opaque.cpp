//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lowers to wmma.load, wmma.mma and wmma.store, tile by tile.
///
/// Those instructions take no misaligned tile and no bf16 accumulator, and on
/// sm_70 only half operands. For these gaps the kernel finds out where its
/// elements lie, by loading a fragment from a table of coordinates.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Opaque.h"
#include "Lower/Wmma/Pointers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera {
namespace {

StringRef ptxName(Element E) { return E == Element::I32 ? "s32" : nameOf(E); }
StringRef ptxName(Order O) { return O == Order::Row ? "row" : "col"; }

/// A fragment as the tiles that one instruction holds.
struct Tiling {
  Tiling(const WaveTarget &Target, const Fragment &Whole) : Tile(Whole) {
    Tile.Size = *Target.opaqueTile(Whole);
    Length = Target.numElements(Tile);
    if (Tile.Role == FragmentUse::Accumulator && Tile.Type == Element::BF16)
      Tile.Type = Element::F32;
    for (unsigned Row = 0; Row != Whole.rows(); Row += Tile.rows())
      for (unsigned Col = 0; Col != Whole.columns(); Col += Tile.columns())
        Origins.push_back({Row, Col});
    // K runs fastest in both operands.
    if (Whole.Role == FragmentUse::B)
      sort(Origins,
           [](Coord L, Coord R) { return L.transposed() < R.transposed(); });
  }

  Fragment Tile;
  /// A lane's share of one tile.
  unsigned Length;
  SmallVector<Coord> Origins;
};

Function *memoryIntrinsic(Builder &B, const Fragment &Tile, bool IsStore,
                          Order Memory, Value *Pointer) {
  StringRef Operation = IsStore                       ? "store.d"
                        : Tile.Role == FragmentUse::A ? "load.a"
                        : Tile.Role == FragmentUse::B ? "load.b"
                                                      : "load.c";
  return intrinsic(B,
                   formatv("nvvm.wmma.{0}.{1}.{2}.stride.{3}", Tile.Size.name(),
                           Operation, ptxName(Memory), ptxName(Tile.Type)),
                   Pointer->getType());
}

Value *loadTile(Builder &B, const Fragment &Tile, Order Memory, Value *Pointer,
                Value *Stride) {
  Value *Loaded = callWaveWide(
      B, memoryIntrinsic(B, Tile, /*IsStore=*/false, Memory, Pointer),
      {Pointer, Stride});
  return fromRegisters(B, resultRegisters(B, Loaded),
                       typeOf(Tile.Type, B.getContext()));
}

void storeTile(Builder &B, const Fragment &Tile, Order Memory, Value *Pointer,
               Value *Stride, Value *Vector) {
  Function *Store = memoryIntrinsic(B, Tile, /*IsStore=*/true, Memory, Pointer);
  SmallVector<Value *> Arguments{Pointer};
  append_range(Arguments, toRegisters(B, Vector, Store->getArg(1)->getType()));
  Arguments.push_back(Stride);
  callWaveWide(B, Store, Arguments);
}

/// The rows, or the columns, of this lane's elements of \p Tile, as i32.
Value *discover(Builder &B, const Fragment &Tile, bool Rows) {
  // The table is padded to a stride that is aligned for every type.
  constexpr unsigned MinStride = 16;
  bool ByRows = Tile.Memory == Order::Row;
  unsigned Lines = ByRows ? Tile.rows() : Tile.columns();
  unsigned Stride = std::max(ByRows ? Tile.columns() : Tile.rows(), MinStride);
  SmallVector<Constant *> Entries;
  for (unsigned I = 0; I != Lines * Stride; ++I)
    Entries.push_back(cast<Constant>(
        castElements(B, B.getInt32(Rows == ByRows ? I / Stride : I % Stride),
                     Element::I32, Tile.Type)));
  Value *Table = constantTable(
      B,
      ConstantArray::get(
          ArrayType::get(Entries.front()->getType(), Entries.size()), Entries));
  return castElements(B,
                      loadTile(B, Tile, Tile.Memory, Table, B.getInt32(Stride)),
                      Tile.Type, Element::I32);
}

Value *transferByElement(Builder &B, const Access &A, const Tiling &T) {
  Value *Rows = discover(B, T.Tile, !A.IsTransposed),
        *Columns = discover(B, T.Tile, A.IsTransposed);
  SmallVector<Value *> Loaded;
  for (Coord Origin : T.Origins) {
    Value *Base =
        A.advance(B, A.Pointer, A.IsTransposed ? Origin.transposed() : Origin);
    for (unsigned I = 0; I != T.Length; ++I) {
      Value *Row = B.CreateExtractElement(Rows, I);
      Value *Address =
          A.advance(B, Base, Row, B.CreateExtractElement(Columns, I));
      Loaded.push_back(A.transfer(B, Address, static_cast<int>(Loaded.size()),
                                  Align(A.ElementBytes)));
    }
  }
  return A.Stored ? nullptr : join(B, Loaded);
}

/// The sum of the constant steps on the way to \p Pointer.
uint64_t constantOffsetOf(const Value *Pointer, Builder &B) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Pointer->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true, /*AllowInvariantGroup=*/false,
      [](Value &, APInt &Variable) {
        Variable.clearAllBits();
        return true;
      });
  return Offset.getZExtValue();
}

Value *transferByTile(Builder &B, const Access &A, const Tiling &T) {
  Order Memory = A.IsTransposed ? Order::Column : Order::Row;
  SmallVector<Value *> Loaded;
  for (auto [Index, Origin] : enumerate(T.Origins)) {
    Value *Address =
        A.advance(B, A.Pointer, A.IsTransposed ? Origin.transposed() : Origin);
    if (A.Stored)
      storeTile(B, T.Tile, Memory, Address, A.Stride,
                part(B, A.Stored, Index, T.Length));
    else
      Loaded.push_back(loadTile(B, T.Tile, Memory, Address, A.Stride));
  }
  return A.Stored ? nullptr : join(B, Loaded);
}

} // namespace

Value *lowerOpaqueAccess(Wave &W, const Access &A) {
  Builder &B = W.B;
  Tiling T(W.Target, A.Kind);
  auto ByElement = [&] { return transferByElement(B, A, T); };
  auto ByTile = [&] { return transferByTile(B, A, T); };
  // A whole line of an 8-bit tile is 16 bytes long, so its address needs only
  // that alignment.
  Align Needed = A.ElementBytes == 1 ? WidestAccess : TileAlignment;
  LineAlignment Lines = A.alignment(W, Needed);
  if (T.Tile.Type != A.Kind.Type || Lines.Expected < WidestAccess ||
      !isAligned(Needed, constantOffsetOf(A.Pointer, B)))
    return ByElement();
  return Lines.IsDoubtful ? emitBranch(B, A.isAligned(B, Needed, WidestAccess),
                                       ByTile, ByElement)
                          : ByTile();
}

Value *multiplyOpaque(Wave &W, const Product &P) {
  Builder &B = W.B;
  Tiling Left(W.Target, P.A.Kind), Right(W.Target, P.B.Kind),
      Sums(W.Target, P.C.Kind);
  Element Input = P.A.Kind.Type;
  Element Out = P.Result == Element::BF16 ? Element::F32 : P.Result;
  Value *Start = castElements(B, P.C.Vector, P.C.Kind.Type, Sums.Tile.Type);
  unsigned Steps = P.A.Kind.Size.K / Left.Tile.Size.K,
           Across = Right.Origins.size() / Steps;

  SmallVector<Value *> Tiles;
  for (unsigned T = 0; T != Sums.Origins.size(); ++T) {
    Value *Sum = part(B, Start, T, Sums.Length);
    for (unsigned K = 0; K != Steps; ++K) {
      // Half operands are named by their accumulators, and others by
      // themselves.
      std::string Types = Input == Element::F16
                              ? formatv("{0}.{1}", nameOf(Out),
                                        nameOf(K ? Out : Sums.Tile.Type))
                                    .str()
                              : nameOf(Input).str();
      Function *Callee =
          intrinsic(B, formatv("nvvm.wmma.{0}.mma.{1}.{2}.{3}",
                               Left.Tile.Size.name(), ptxName(P.A.Kind.Memory),
                               ptxName(P.B.Kind.Memory), Types));
      Sum = callOnRegisters(
          B, Callee,
          {part(B, P.A.Vector, T / Across * Steps + K, Left.Length),
           part(B, P.B.Vector, T % Across * Steps + K, Right.Length), Sum},
          typeOf(Out, B.getContext()));
    }
    Tiles.push_back(Sum);
  }
  return castElements(B, join(B, Tiles), Out, P.Result);
}

Value *toOpaque(Wave &W, const Fragment &Kind, Value *Known) {
  Builder &B = W.B;
  Tiling T(W.Target, Kind);
  Layout L = W.Target.layoutOf(T.Tile);
  Value *Rows = discover(B, T.Tile, /*Rows=*/true),
        *Columns = discover(B, T.Tile, /*Rows=*/false);
  Value *Result = PoisonValue::get(Known->getType());
  for (unsigned I = 0; I != T.Length; ++I) {
    Value *Row = B.CreateExtractElement(Rows, I),
          *Column = B.CreateExtractElement(Columns, I);
    // The lane, or the element, whose bits \p Bits select this row and column.
    auto Locate = [&](ArrayRef<Coord> Bits) {
      Value *Number = B.getInt32(0);
      for (auto [Place, Bit] : enumerate(Bits)) {
        Value *IsSet = B.CreateIsNotNull(
            B.CreateAnd(Bit.Row ? Row : Column, Bit.Row | Bit.Col));
        Number =
            B.CreateOr(Number, B.CreateSelect(IsSet, B.getInt32(1U << Place),
                                              B.getInt32(0)));
      }
      return Number;
    };
    Value *Index = Locate({L.Elements[1], L.Elements[2], L.Elements[4]});
    Value *Fetched = W.read(Known, Locate(L.LaneBits));
    for (unsigned Tile = 0; Tile != T.Origins.size(); ++Tile)
      Result = B.CreateInsertElement(
          Result,
          B.CreateExtractElement(part(B, Fetched, Tile, T.Length), Index),
          Tile * T.Length + I);
  }
  return Result;
}

} // namespace tessera
