//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each lane reads or writes the elements that the layout gives it, in runs as
/// wide as the layout and the alignment allow. An access with an extent tests
/// once whether the tile is inside and aligned, and only then each element.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

Access::Access(const WmmaOp &Op, CallInst &Call)
    : Kind(Op.Fragments[0]), IsTransposed(Op.Memory == Order::Column),
      ElementType(typeOf(Kind.Type, Call.getContext())),
      ElementBytes(divideCeil(bitsOf(Kind.Type), 8)),
      Size{Kind.rows(), Kind.columns()} {
  unsigned Next = 0;
  Adds = Op.What == WmmaOp::AtomicAdd;
  if (Op.writes())
    Stored = Call.getArgOperand(Next++);
  Pointer = Call.getArgOperand(Next++);
  Stride = Call.getArgOperand(Next++);
  if (Op.Bounded) {
    Rows = Call.getArgOperand(Next++);
    Columns = Call.getArgOperand(Next++);
  }
  if (IsTransposed) {
    Size = Size.transposed();
    std::swap(Rows, Columns);
  }
}

Access::Access(Element Type, Coord Size, Value *Pointer, Value *Stride)
    : ElementType(typeOf(Type, Pointer->getContext())),
      ElementBytes(divideCeil(bitsOf(Type), 8)), Size(Size), Pointer(Pointer),
      Stride(Stride) {}

Access::Addresses Access::addresses(Wave &W, const Layout &L) const {
  Value *First = advance(W.B, Pointer, W.laneRow(L), W.laneColumn(L));
  return [this, &W, First](Coord E) { return advance(W.B, First, E); };
}

Value *Access::advance(Builder &B, Value *From, Value *Row,
                       Value *Column) const {
  // 32 bits do for a short stride, and let AMD add the offset to a scalar base.
  auto *Known = dyn_cast<ConstantInt>(Stride);
  bool IsShort = (Known && isUInt<20>(Known->getZExtValue())) ||
                 originOf(Pointer) == SharedSpace;
  Type *Index = IsShort ? B.getInt32Ty() : B.getInt64Ty();
  Value *Offset = B.CreateNUWAdd(
      B.CreateNUWMul(B.CreateZExt(Row, Index), B.CreateZExt(Stride, Index)),
      B.CreateZExt(Column, Index));
  Offset = B.CreateNUWMul(Offset, ConstantInt::get(Index, ElementBytes));
  // Not inbounds: with an extent, the address may lie outside the allocation.
  return B.CreatePtrAdd(From, B.CreateZExt(Offset, B.getInt64Ty()), "",
                        Rows ? GEPNoWrapFlags::none()
                             : GEPNoWrapFlags::inBounds() |
                                   GEPNoWrapFlags::noUnsignedWrap());
}

Value *Access::isInterior(Builder &B) const {
  return B.CreateAnd(B.CreateICmpSGE(Rows, B.getInt32(Size.Row)),
                     B.CreateICmpSGE(Columns, B.getInt32(Size.Col)));
}

Value *Access::isAligned(Builder &B, Align Start, Align Line) const {
  Value *Address = B.CreatePtrToInt(Pointer, B.getInt32Ty());
  Value *Bytes = B.CreateMul(Stride, B.getInt32(ElementBytes));
  return B.CreateIsNull(B.CreateOr(B.CreateAnd(Address, Start.value() - 1),
                                   B.CreateAnd(Bytes, Line.value() - 1)));
}

LineAlignment Access::alignment(Wave &W, Align Needed) const {
  LineAlignment Lines = examineAlignment(Pointer, Stride, ElementBytes, Needed,
                                         W.B.GetInsertBlock()->getDataLayout());
  // Without optimisation, constants do not reach this call, so one that breaks
  // the rule of alignment would go unseen.
  Lines.IsDoubtful |= !W.isOptimized();
  return Lines;
}

Type *Access::wordsFor(unsigned Length) const {
  LLVMContext &Context = ElementType->getContext();
  unsigned Bytes = ElementBytes * Length;
  if (ElementBytes >= 4)
    return FixedVectorType::get(ElementType, Length);
  if (Bytes > 4)
    return FixedVectorType::get(Type::getInt32Ty(Context), Bytes / 4);
  return Type::getIntNTy(Context, 8 * Bytes);
}

Value *Access::transfer(Builder &B, Value *Address, ArrayRef<int> Which,
                        Align Alignment) const {
  auto *Run = FixedVectorType::get(ElementType, Which.size());
  Type *Moved = wordsFor(Which.size());
  if (!Stored)
    return B.CreateBitCast(B.CreateAlignedLoad(Moved, Address, Alignment), Run);
  if (Adds)
    addAtomically(B, Address, B.CreateExtractElement(Stored, Which.front()));
  else
    B.CreateAlignedStore(B.CreateBitCast(pick(B, Stored, Which), Moved),
                         Address, Alignment);
  return nullptr;
}

namespace {

/// How many elements, side by side in memory, a lane can move at once.
unsigned runLength(const Access &A, const Layout &L, Align Alignment) {
  unsigned Length = 1;
  while (!A.Adds && 2 * Length * A.ElementBytes <= Alignment.value() &&
         L.extent().Col % (2 * Length) == 0 &&
         is_contained(L.Elements, L.Elements.front() + Coord{0, Length}))
    Length *= 2;
  return Length;
}

bool mayUseSharedLoad(const Wave &W, const Access &A, const Layout &L) {
  return originOf(A.Pointer) == SharedSpace && hasSharedLoad(W, A, L);
}

Value *transferWhole(Wave &W, const Access &A, const Layout &L,
                     Align Alignment) {
  if (Alignment == WidestAccess && mayUseSharedLoad(W, A, L))
    return loadShared(W, A, L);
  return transferRuns(W, A, L, Alignment);
}

/// Loads the first \p Left of \p Length elements, with zeros for the rest.
/// Those read the last one again, so that the loads need no branch between
/// them.
Value *loadStart(Builder &B, const Access &A, Value *Address, unsigned Length,
                 Value *Left) {
  Value *Last = B.CreateNUWSub(Left, B.getInt32(1));
  Value *Run = PoisonValue::get(FixedVectorType::get(A.ElementType, Length));
  for (unsigned I = 0; I != Length; ++I) {
    Value *Index =
        I ? B.CreateBinaryIntrinsic(Intrinsic::umin, Last, B.getInt32(I))
          : B.getInt32(0);
    Value *One = B.CreateAlignedLoad(
        A.ElementType, A.advance(B, Address, B.getInt32(0), Index),
        Align(A.ElementBytes));
    if (I)
      One = B.CreateSelect(B.CreateICmpUGT(Left, B.getInt32(I)), One,
                           Constant::getNullValue(A.ElementType));
    Run = B.CreateInsertElement(Run, One, I);
  }
  return Run;
}

/// Calls \p Move for the first element of each run of \p Length, and the
/// indices of the run. \returns the vector that its results make up, if they
/// are any.
Value *forEachRun(Builder &B, const Layout &L, unsigned Length,
                  function_ref<Value *(Coord, ArrayRef<int>)> Move) {
  SmallVector<Value *> Runs;
  Indices PlaceInRuns(L.size());
  for (Coord Start : L.Elements) {
    if (Start.Col % Length)
      continue;
    Indices Run;
    for (unsigned I = 0; I != Length; ++I) {
      Run.push_back(L.indexOf(Start + Coord{0, I}));
      PlaceInRuns[Run.back()] = Runs.size() * Length + I;
    }
    Runs.push_back(Move(Start, Run));
  }
  return Runs.front() ? pick(B, join(B, Runs), PlaceInRuns) : nullptr;
}

Value *transferInside(Wave &W, const Access &A, const Layout &L) {
  Builder &B = W.B;
  Access::Addresses AddressOf = A.addresses(W, L);
  Value *RowsLeft =
      B.CreateBinaryIntrinsic(Intrinsic::smax, A.Rows, B.getInt32(0));
  Value *ColumnsLeft =
      B.CreateBinaryIntrinsic(Intrinsic::smax, A.Columns, B.getInt32(0));
  RowsLeft = B.CreateNSWSub(RowsLeft, W.laneRow(L));
  ColumnsLeft = B.CreateNSWSub(ColumnsLeft, W.laneColumn(L));

  // Narrow elements are loaded in runs, or each would keep a register until the
  // last had come.
  unsigned Length =
      A.Stored || A.ElementBytes >= 4 ? 1 : runLength(A, L, WidestAccess);
  return forEachRun(B, L, Length, [&](Coord E, ArrayRef<int> Run) {
    Value *IsInside =
        B.CreateAnd(B.CreateICmpSGT(RowsLeft, B.getInt32(E.Row)),
                    B.CreateICmpSGT(ColumnsLeft, B.getInt32(E.Col)));
    auto *Vector = FixedVectorType::get(A.ElementType, Length);
    Type *Bits = A.wordsFor(Length);
    auto Transfer = [&] {
      if (A.Stored)
        return A.transfer(B, AddressOf(E), Run, Align(A.ElementBytes));
      return B.CreateBitCast(
          loadStart(B, A, AddressOf(E), Length,
                    B.CreateNSWSub(ColumnsLeft, B.getInt32(E.Col))),
          Bits);
    };
    Value *Loaded = emitBranch(B, IsInside, Transfer, [&]() -> Value * {
      return A.Stored ? nullptr : Constant::getNullValue(Bits);
    });
    return Loaded ? B.CreateBitCast(Loaded, Vector) : nullptr;
  });
}

/// Moves the whole tile, in wide runs if a test at run time finds it aligned.
Value *transferTested(Wave &W, const Access &A, const Layout &L) {
  Builder &B = W.B;
  auto Narrow = [&] { return transferRuns(W, A, L, Align(A.ElementBytes)); };
  Align Wanted = mayUseSharedLoad(W, A, L)
                     ? WidestAccess
                     : Align(runLength(A, L, WidestAccess) * A.ElementBytes);
  if (Wanted == A.ElementBytes || !W.isOptimized())
    return Narrow();
  return emitBranch(
      B, A.isAligned(B, Wanted, Wanted),
      [&] { return transferWhole(W, A, L, Wanted); }, Narrow);
}

Value *transferAny(Wave &W, const Access &A, const Layout &L) {
  if (A.Rows)
    return transferBounded(W, A, L);
  // Scales are too few to a line for any promise of alignment.
  if (A.Kind.isScale())
    return transferTested(W, A, L);
  LineAlignment Lines = A.alignment(W, WidestAccess);
  return Lines.IsDoubtful ? transferTested(W, A, L)
                          : transferWhole(W, A, L, Lines.Expected);
}

Value *transferNibbles(Wave &W, const Access &A, const Layout &L) {
  Access Bytes = A;
  Bytes.Size.Col /= 2;
  Bytes.Stride = W.B.CreateLShr(A.Stride, 1);
  if (A.Columns)
    Bytes.Columns = W.B.CreateAShr(A.Columns, 1);
  if (!A.Stored)
    return loadNibbles(W, L, [&](const Layout &Pairs) {
      return transferAny(W, Bytes, Pairs);
    });
  // One lane must store both halves of a byte, and an accumulator's has them.
  Layout Paired = L.hasPairs()
                      ? L
                      : W.Target.layoutOf({FragmentUse::Accumulator,
                                           {A.Size.Row, A.Size.Col, A.Size.Col},
                                           Element::F32});
  Bytes.Stored = relayoutPacked(W, {L, A.Stored}, Paired, A.Kind.Type);
  return transferAny(W, Bytes, Paired.ofPairs());
}

} // namespace

Value *isFirstHolder(Wave &W, const Layout &L) {
  unsigned Copying = 0;
  for (auto [Index, Bit] : enumerate(L.LaneBits))
    Copying |= Bit ? 0 : 1U << Index;
  return Copying ? W.B.CreateIsNull(W.B.CreateAnd(W.lane(), Copying))
                 : W.B.getTrue();
}

void addAtomically(Builder &B, Value *Address, Value *Term) {
  const Triple &T = compat::tripleOf(*B.GetInsertBlock()->getModule());
  B.CreateAtomicRMW(
      Term->getType()->isIntegerTy() ? AtomicRMWInst::Add : AtomicRMWInst::FAdd,
      Address, Term, MaybeAlign(), AtomicOrdering::Monotonic,
      B.getContext().getOrInsertSyncScopeID(T.isAMDGCN()  ? "agent"
                                            : T.isNVPTX() ? "device"
                                                          : ""));
}

void trapOnSplitGranule(Builder &B, const Access &A) {
  auto Splits = [&](Value *Count, unsigned Granule) {
    return B.CreateIsNotNull(B.CreateAnd(Count, Granule - 1));
  };
  if (A.Kind.granule() == 1)
    return;
  Value *IsSplit =
      bitsOf(A.Kind.Type) == 4 ? Splits(A.Stride, 2) : B.getFalse();
  if (A.Columns)
    IsSplit = B.CreateOr(
        IsSplit, B.CreateAnd(B.CreateICmpULT(A.Columns, B.getInt32(A.Size.Col)),
                             Splits(A.Columns, A.Kind.granule())));
  emitBranch(
      B, IsSplit,
      [&] {
        compat::callIntrinsic(B, Intrinsic::trap);
        return nullptr;
      },
      [] { return nullptr; });
}

Value *loadNibbles(Wave &W, const Layout &L,
                   function_ref<Value *(const Layout &)> LoadBytes) {
  Layout Pairs = L.ofPairs();
  Value *Bytes = LoadBytes(Pairs);
  if (L.hasPairs())
    return Bytes;
  // Each element comes from a byte of its own, whose half its lane may decide.
  Builder &B = W.B;
  Value *Halves = spread(B, Bytes, Element::U4);
  auto Picked = [&](unsigned OfLane) {
    return pack(B,
                pick(B, Halves,
                     map_to_vector(L.Elements,
                                   [&](Coord E) -> int {
                                     return 2 * Pairs.indexOf(
                                                    {E.Row, E.Col / 2}) +
                                            (E.Col % 2 | OfLane);
                                   })),
                Element::U4);
  };
  unsigned Bit = find(L.LaneBits, Coord{0, 1}) - L.LaneBits.begin();
  Value *Even = Picked(0);
  return Bit == L.LaneBits.size()
             ? Even
             : B.CreateSelect(W.laneBit(Bit), Picked(1), Even);
}

Value *transferRuns(Wave &W, const Access &A, const Layout &L,
                    Align Alignment) {
  unsigned Length = runLength(A, L, Alignment);
  Access::Addresses AddressOf = A.addresses(W, L);
  return forEachRun(W.B, L, Length, [&](Coord Start, ArrayRef<int> Run) {
    return A.transfer(W.B, AddressOf(Start), Run,
                      Align(Length * A.ElementBytes));
  });
}

Value *transferBounded(Wave &W, const Access &A, const Layout &L) {
  // An extent promises nothing about alignment.
  return emitBranch(
      W.B, A.isInterior(W.B), [&] { return transferTested(W, A, L); },
      [&] { return transferInside(W, A, L); });
}

Value *lowerAccess(Wave &W, const Access &A) {
  Layout L = W.Target.layoutOf(A.Kind);
  if (A.IsTransposed)
    L = L.transposed();
  L = L.renumbered(
      [&](Coord C) { return Coord{C.Row, A.Kind.position(C.Col)}; });
  trapOnSplitGranule(W.B, A);
  if (bitsOf(A.Kind.Type) == 4)
    return transferNibbles(W, A, L);
  if (!A.Adds)
    return transferAny(W, A, L);
  return emitBranch(
      W.B, isFirstHolder(W, L), [&] { return transferAny(W, A, L); },
      [] { return nullptr; });
}

} // namespace tessera
