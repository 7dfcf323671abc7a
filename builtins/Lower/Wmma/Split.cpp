//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The other lowerings write out code for each element that a lane holds. A
/// fragment of more than 128 elements lies in memory anyway, and that much code
/// would take the back end seconds.
///
/// On every GPU, a lane's share of a fragment is its share of one tile
/// after another. So the vector is put in stack memory, and a loop applies the
/// same operation to each tile. The matrix lowering then turns the long loads
/// and stores that remain into loops too.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Split.h"
#include "IR/Matrix.h"
#include "Lower/Wmma/Memory.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned MaxElementsInRegisters = 128;

/// The i32 row and column of a tile, counted in tiles.
struct Place {
  Value *Row, *Col;

  Place transposed() const { return {Col, Row}; }
};

/// A fragment in stack memory.
struct Buffer {
  Fragment Kind;
  Value *Memory;
};

class Splitter {
public:
  explicit Splitter(Function &F)
      : B(F.getContext()), Target(WaveTarget::of(F)),
        TileEdge(Target.unit().TileEdge) {}

  /// Leaves a malformed call alone, for the lowering to report.
  void visit(const WmmaOp &Op, CallInst &Call) {
    if (errorToBool(Target.check(Op)) ||
        none_of(Op.Fragments, [&](const Fragment &F) { return isLarge(F); }) ||
        Call.getFunctionType() != Target.typeOf(Op, B.getContext()))
      return;
    // The matrix lowering leaves long vectors alone unless they are matrices.
    if (Function *F = Call.getFunction(); !F->hasFnAttribute(LayoutAttribute))
      F->addFnAttr(LayoutAttribute, "column-major");
    if (is_contained({WmmaOp::Fill, WmmaOp::Row, WmmaOp::Column}, Op.What) ||
        passesThrough(Op, Call) || !hasTiles(Op))
      return;
    B.SetInsertPoint(&Call);
    InUse.clear();
    if (Value *Result = split(Op, Call))
      Call.replaceAllUsesWith(Result);
    Call.eraseFromParent();
  }

private:
  Coord tilesOf(const Fragment &F) const {
    return {std::max(F.rows() / TileEdge, 1U),
            std::max(F.columns() / TileEdge, 1U)};
  }

  /// Formats and weights have layouts that depend on K, so only a product,
  /// which keeps that whole, can split them.
  static bool hasTiles(const WmmaOp &Op) {
    return Op.isProduct() || none_of(Op.Fragments, [](const Fragment &F) {
             return isFormat(F.Type) || F.IsInterleaved || F.isScale();
           });
  }

  /// \p F cut down to one tile, or for a product to tiles side by side that are
  /// \p Depth deep.
  Fragment tileOf(Fragment F, std::optional<unsigned> Depth = {}) const {
    F.Size = {TileEdge, TileEdge, Depth.value_or(TileEdge)};
    return F;
  }

  bool isLarge(const Fragment &F) const {
    return Target.numElements(F) > MaxElementsInRegisters;
  }

  static bool isCallOf(const Value *V, WmmaOp::Kind What) {
    const auto *Call = dyn_cast<CallInst>(V);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !Callee->getName().starts_with(WmmaOp::Prefix))
      return false;
    std::optional<WmmaOp> Op = expectedToOptional(WmmaOp::parse(*Callee));
    return Op && Op->What == What;
  }

  /// Whether the only large fragments are narrow operands that go straight from
  /// a load to a product. Each tile of those is in registers only for a moment.
  bool passesThrough(const WmmaOp &Op, const CallInst &Call) const {
    return all_of(enumerate(Op.Fragments), [&](const auto &Numbered) {
      const Fragment &F = Numbered.value();
      if (!isLarge(F))
        return true;
      if (!F.isOperand() ||
          Target.numElements(F) * bitsOf(F.Type) > 32 * MaxElementsInRegisters)
        return false;
      if (Op.isProduct())
        return isCallOf(Call.getArgOperand(Numbered.index() - 1), WmmaOp::Load);
      return Op.What == WmmaOp::Load && !Op.Bounded && Call.hasOneUse() &&
             isCallOf(Call.user_back(), WmmaOp::MultiplyAdd);
    });
  }

  FixedVectorType *shareOf(const Fragment &F) const {
    return FixedVectorType::get(typeOf(F.Type, B.getContext()),
                                Target.numElements(F));
  }

  /// No buffer outlives its operation, so all operations share the same few.
  Buffer allocate(const Fragment &F) {
    Type *Share = shareOf(F);
    Value *&Memory = Pool[{Share, InUse[Share]++}];
    if (!Memory)
      Memory = temporary(B, Share);
    return {F, Memory};
  }

  Buffer spill(const Fragment &F, Value *Vector) {
    Buffer Spilled = allocate(F);
    B.CreateAlignedStore(Vector, Spilled.Memory, TemporaryAlignment);
    return Spilled;
  }

  Value *reload(const Buffer &From) {
    return B.CreateAlignedLoad(shareOf(From.Kind), From.Memory,
                               TemporaryAlignment);
  }

  std::pair<Value *, Align> locate(const Buffer &In, Place At) {
    // K runs fastest in both operands.
    Coord Tiles = tilesOf(In.Kind);
    if (In.Kind.Role == FragmentUse::B)
      std::tie(At, Tiles) = std::pair(At.transposed(), Tiles.transposed());
    Value *Index =
        B.CreateNUWAdd(B.CreateNUWMul(At.Row, B.getInt32(Tiles.Col)), At.Col);
    Type *Tile = shareOf(tileOf(In.Kind));
    return {B.CreateInBoundsGEP(Tile, In.Memory, Index),
            commonAlignment(TemporaryAlignment,
                            Tile->getPrimitiveSizeInBits() / 8)};
  }

  Value *read(const Buffer &From, Place At) {
    auto [Address, Alignment] = locate(From, At);
    return B.CreateAlignedLoad(shareOf(tileOf(From.Kind)), Address, Alignment);
  }

  /// All of K, for a tile's rows of A or its columns of B.
  Value *readStrip(const Buffer &From, Place At) {
    Type *Strip = shareOf(tileOf(From.Kind, From.Kind.Size.K));
    uint64_t Bytes = Strip->getPrimitiveSizeInBits() / 8;
    Value *Offset = B.CreateNUWMul(From.Kind.isRight() ? At.Col : At.Row,
                                   B.getInt32(Bytes));
    return B.CreateAlignedLoad(Strip,
                               B.CreateInBoundsPtrAdd(From.Memory, Offset),
                               commonAlignment(TemporaryAlignment, Bytes));
  }

  void write(const Buffer &To, Place At, Value *Tile) {
    auto [Address, Alignment] = locate(To, At);
    B.CreateAlignedStore(Tile, Address, Alignment);
  }

  void forEachTile(const Fragment &F, function_ref<void(Place)> Body) {
    Coord Tiles = tilesOf(F);
    emitRolledLoop(B, Tiles.Row * Tiles.Col, [&](Value *Index) {
      Value *Across = B.getInt32(Tiles.Col);
      Body({B.CreateUDiv(Index, Across), B.CreateURem(Index, Across)});
    });
  }

  /// The fragment \p F whose tiles \p Tile gives.
  Value *build(const Fragment &F, function_ref<Value *(Place)> Tile) {
    Buffer Result = allocate(F);
    forEachTile(F, [&](Place At) { write(Result, At, Tile(At)); });
    return reload(Result);
  }

  /// Emits \p Op on the fragment types \p Fragments instead of its own.
  Value *emit(WmmaOp Op, ArrayRef<Fragment> Fragments,
              ArrayRef<Value *> Operands) {
    Op.Fragments.assign(Fragments.begin(), Fragments.end());
    return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                            Op.name(), Target.typeOf(Op, B.getContext())),
                        Operands);
  }

  Value *emitOnTiles(const WmmaOp &Op, ArrayRef<Value *> Operands,
                     std::optional<unsigned> Depth = {}) {
    return emit(
        Op,
        to_vector(map_range(
            Op.Fragments, [&](const Fragment &F) { return tileOf(F, Depth); })),
        Operands);
  }

  Value *splitAccess(const WmmaOp &Op, CallInst &Call) {
    Access A(Op, Call);
    auto Transfer = [&](Place At, SmallVector<Value *> Operands) {
      Place Corner{B.CreateNUWMul(At.Row, B.getInt32(TileEdge)),
                   B.CreateNUWMul(At.Col, B.getInt32(TileEdge))};
      Place InMemory = A.IsTransposed ? Corner.transposed() : Corner;
      Operands.append(
          {A.advance(B, A.Pointer, InMemory.Row, InMemory.Col), A.Stride});
      if (Op.Bounded)
        for (auto [Count, Passed] :
             zip(drop_begin(Call.args(), Operands.size()),
                 std::array{Corner.Row, Corner.Col}))
          Operands.push_back(
              B.CreateBinaryIntrinsic(Intrinsic::ssub_sat, Count, Passed));
      return emitOnTiles(Op, Operands);
    };
    if (!A.Stored)
      return build(A.Kind, [&](Place At) { return Transfer(At, {}); });
    Buffer Stored = spill(A.Kind, A.Stored);
    forEachTile(A.Kind, [&](Place At) { Transfer(At, {read(Stored, At)}); });
    return nullptr;
  }

  /// Each step covers the whole of K, so it rounds and saturates as \p Op does.
  Value *splitProduct(const WmmaOp &Op, CallInst &Call) {
    SmallVector<Buffer> Operands;
    for (auto [F, Vector] : zip(drop_begin(Op.Fragments), Call.args()))
      Operands.push_back(spill(F, Vector));
    return build(Op.Fragments[0], [&](Place At) {
      auto Tiles = map_to_vector(Operands, [&](const Buffer &From) {
        return From.Kind.Role == FragmentUse::Accumulator ? read(From, At)
                                                          : readStrip(From, At);
      });
      return emitOnTiles(Op, Tiles, Op.Fragments[0].Size.K);
    });
  }

  Value *splitConversion(const WmmaOp &Op, Value *Vector) {
    Buffer From = spill(Op.Fragments[1], Vector);
    return build(Op.Fragments[0], [&](Place At) {
      return emitOnTiles(
          Op, read(From, Op.What == WmmaOp::Transpose ? At.transposed() : At));
    });
  }

  /// Reduces \p Vector, the source of \p Op, to the one line of tiles \p
  /// Totals.
  Value *gatherTotals(const WmmaOp &Op, const Fragment &Totals, Value *Vector) {
    const Fragment &From = Op.Fragments[1];
    if (!isLarge(From))
      return emit(Op, {Totals, From}, Vector);
    Buffer Source = spill(From, Vector), Result = allocate(Totals);
    forEachTile(From, [&](Place At) {
      Value *Part = emit(Op, {tileOf(Totals), tileOf(From)}, read(Source, At));
      Value *Step = std::exchange(
          Op.What == WmmaOp::ReduceRows ? At.Col : At.Row, B.getInt32(0));
      write(
          Result, At,
          emitBranch(
              B, B.CreateIsNull(Step), [&] { return Part; },
              [&] { return combine(B, Op.Combine, read(Result, At), Part); }));
    });
    return reload(Result);
  }

  Value *splitReduction(const WmmaOp &Op, Value *Vector) {
    const Fragment &To = Op.Fragments[0], &From = Op.Fragments[1];
    bool ByRows = Op.What == WmmaOp::ReduceRows;
    Fragment Totals{ByRows ? FragmentUse::PerRow : FragmentUse::Accumulator,
                    {ByRows ? From.rows() : TileEdge,
                     ByRows ? TileEdge : From.columns(), TileEdge},
                    sumTypeOf(From.Type)};
    Vector = gatherTotals(Op, Totals, Vector);

    // All elements in a line of the totals are equal, so a reduction by maximum
    // only spreads that value over the result.
    WmmaOp Spread = Op;
    Spread.Combine = Reduction::Max;
    if (!isLarge(To))
      return emit(Spread, {To, Totals}, Vector);
    Buffer Source = spill(Totals, Vector);
    return build(To, [&](Place At) {
      (ByRows ? At.Col : At.Row) = B.getInt32(0);
      return emit(Spread, {tileOf(To), tileOf(Totals)}, read(Source, At));
    });
  }

  Value *split(const WmmaOp &Op, CallInst &Call) {
    switch (Op.What) {
    case WmmaOp::Load:
    case WmmaOp::Store:
    case WmmaOp::AtomicAdd:
      return splitAccess(Op, Call);
    case WmmaOp::MultiplyAdd:
    case WmmaOp::MultiplyScaled:
      return splitProduct(Op, Call);
    case WmmaOp::Convert:
    case WmmaOp::Transpose:
      return splitConversion(Op, Call.getArgOperand(0));
    default:
      return splitReduction(Op, Call.getArgOperand(0));
    }
  }

  Builder B;
  WaveTarget Target;
  unsigned TileEdge;
  /// The function's buffers of each type, and how many this operation has.
  DenseMap<std::pair<Type *, unsigned>, Value *> Pool;
  DenseMap<Type *, unsigned> InUse;
};

} // namespace

void splitLargeOperations(Module &M) {
  MapVector<Function *, SmallVector<std::pair<WmmaOp, CallInst *>, 0>> Calls;
  forEachOperation<WmmaOp>(M, [&](const WmmaOp &Op, Function &Declaration) {
    for (User *U : Declaration.users())
      Calls[cast<CallInst>(U)->getFunction()].emplace_back(Op,
                                                           cast<CallInst>(U));
  });
  for (auto &[Caller, Operations] : Calls) {
    Splitter InCaller(*Caller);
    for (auto &[Op, Call] : Operations)
      InCaller.visit(Op, *Call);
  }
}

} // namespace tessera
