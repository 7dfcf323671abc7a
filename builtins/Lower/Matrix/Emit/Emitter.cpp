//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits each kind of statement.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Emitter.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Overlap.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Product/Strategy.h"
#include "compat/ADT.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Whether memcpy and memset cannot reach \p V, as in x86's __seg_gs.
bool isBeyondLibrary(const View &V, const VectorUnit &Unit) {
  return !Unit.IsGPU && V.Pointer->getType()->getPointerAddressSpace() != 0;
}

class Emitter {
public:
  Emitter(Emission &Shared, OptimizationRemarkEmitter &Remarks)
      : Shared(Shared), Matrices(Shared.Matrices), Remarks(Remarks) {}

  SmallVector<Nest> run(Function &F, ArrayRef<Statement> Statements);

private:
  void emitStore(Reader &Tree, const Statement &S);
  void emitElementwiseStore(Reader &Tree, const Statement &S, const View &To);
  void emitExtract(Reader &Tree, Instruction &Extract);
  void emitDefinition(Reader &Tree, const Statement &S);
  void define(Builder &B, Instruction &I, Pieces Held);
  void splitPhi(PHINode &Phi);
  void completePhi(PHINode &Phi);

  Emission &Shared;
  const Shapes &Matrices;
  OptimizationRemarkEmitter &Remarks;
  DenseMap<PHINode *, SmallVector<PHINode *>> NewPhis;
  /// Matrices put together again, for the users that are not lowered.
  DenseMap<Instruction *, Value *> Flat;
};

void Emitter::emitElementwiseStore(Reader &Tree, const Statement &S,
                                   const View &To) {
  Value *V = S.Root->getOperand(0);
  auto Write = [&](const View &Into, const Window &W, const Layout &L,
                   const Vectors &Values) {
    for (auto [Cells, Vector] : zip(L, Values))
      Tree.memory().store(Into.as(W.Size), W.At, Cells, Vector);
  };
  if (!Matrices.fitsInRegisters(To.Size, To.Element))
    return writeWithoutOverlap(Tree, S, To, [&](const View &Into) {
      Tree.readAll(V, To.Size, Into.isDense(), To.Element,
                   [&](auto &&...Block) { Write(Into, Block...); });
    });

  // Without gaps between columns, the matrix is best read as one long column.
  // That is not so if it is strided or transposed, or has an operand in
  // registers.
  bool HasColumns = !To.isDense() || Tree.contains(S.Root, [&](Instruction *I) {
    std::optional<View> From = matchLoad(I);
    return matchTranspose(I) || (From && !From->isDense()) ||
           any_of(inputsOf(*I), [&](Value *Input) {
             return Shared.InRegisters.contains(Input);
           });
  });
  Layout L = Matrices.layoutOf(HasColumns ? To.Size : Extent{To.Size.size(), 1},
                               To.Element);
  Window W{HasColumns ? To.Size : Extent{To.Size.size(), 1}, {}};
  Write(To, W, L, Tree.read(V, W, L));
}

void Emitter::emitStore(Reader &Tree, const Statement &S) {
  Value *V = S.Root->getOperand(0);
  View To = *matchStore(S.Root);
  if (isa<StoreInst>(S.Root))
    To.Size = Matrices.extentOf(V);
  if (isa<UndefValue>(V) && !To.IsVolatile)
    return;

  if (const std::optional<Product> &P = S.Multiplication) {
    Strategy Code(Tree, *P, V, P->C && Shared.InRegisters.contains(*P->C),
                  Remarks);
    if (Code.readsFirst())
      return Code.emit(To);
    return writeWithoutOverlap(Tree, S, To,
                               [&](const View &Into) { Code.emit(Into); });
  }

  std::optional<View> From = matchLoad(V);
  if (!From || !S.Fused.contains(cast<Instruction>(V)) || !From->isDense() ||
      !To.isDense() || !Matrices.isLarge(V) ||
      isBeyondLibrary(*From, Shared.Target.Unit) ||
      isBeyondLibrary(To, Shared.Target.Unit))
    return emitElementwiseStore(Tree, S, To);
  bool IsVolatile = From->IsVolatile || To.IsVolatile;
  if (From->Pointer != To.Pointer || IsVolatile)
    Tree.builder().CreateMemTransferInst(
        S.Hazards.empty() ? Intrinsic::memcpy : Intrinsic::memmove, To.Pointer,
        To.Alignment, From->Pointer, From->Alignment,
        Tree.builder().getInt64(To.denseBytes()), IsVolatile);
}

void Emitter::emitExtract(Reader &Tree, Instruction &Extract) {
  Builder &B = Tree.builder();
  Value *V = Extract.getOperand(0);
  unsigned Last = widthOf(V) - 1;
  Window W{{Last + 1, 1}, {}};
  Cell Place{0, 0};
  // An index out of range gives poison, and may have been speculated.
  Value *Index = B.CreateZExtOrTrunc(Extract.getOperand(1), B.getInt32Ty());
  if (auto *Known = dyn_cast<ConstantInt>(Index))
    Place.Row = Known->getLimitedValue(Last);
  else
    W.At.Row = {
        B.CreateBinaryIntrinsic(Intrinsic::umin, Index, B.getInt32(Last)),
        Last};
  Extract.replaceAllUsesWith(
      B.CreateExtractElement(Tree.readOne(V, W, {Place}), uint64_t(0)));
}

void Emitter::define(Builder &B, Instruction &I, Pieces Held) {
  bool CanStay = isa<LoadInst>(I) && !I.isVolatile();
  if (!CanStay && Matrices.hasOtherUsers(&I))
    Flat[&I] = Held.flatten(B);
  Shared.InRegisters[&I] = std::move(Held);
}

void Emitter::emitDefinition(Reader &Tree, const Statement &S) {
  Builder &B = Tree.builder();
  Type *Element = S.Root->getType()->getScalarType();
  Extent Size = Matrices.extentOf(S.Root);
  Layout L = Matrices.layoutOf(Size, Element);
  Vectors Values;
  if (const std::optional<Product> &P = S.Multiplication) {
    Strategy Code(Tree, *P, S.Root, /*KeepsSums=*/true, Remarks);
    if (!Code.needsMemory())
      return define(B, *S.Root, Code.emit());
    View Result{nullptr, Element, P->extent(), nullptr, CacheLine};
    Result.Pointer = createTemporary(B, Result.denseBytes(), CacheLine);
    Code.emit(Result);
    for (const CellVector &Cells : L)
      Values.push_back(
          Tree.memory().load(Result.as(Size), {}, Cells, Reach::Exact));
  } else {
    Values = Tree.read(S.Root, {Size, {}}, L);
  }
  Pieces Held(Size.size());
  for (auto [Cells, Vector] : zip(L, Values))
    Held.add(Vector, Cells, Size);
  define(B, *S.Root, std::move(Held));
}

void Emitter::splitPhi(PHINode &Phi) {
  Builder B(&Phi);
  Type *Element = Phi.getType()->getScalarType();
  Extent Size = Matrices.extentOf(&Phi);
  Pieces Held(Size.size());
  for (const CellVector &Cells : Matrices.layoutOf(Size, Element)) {
    PHINode *New = B.CreatePHI(FixedVectorType::get(Element, Cells.size()),
                               Phi.getNumIncomingValues());
    NewPhis[&Phi].push_back(New);
    Held.add(New, Cells, Size);
  }
  B.SetInsertPoint(Phi.getParent()->getFirstInsertionPt());
  define(B, Phi, std::move(Held));
}

void Emitter::completePhi(PHINode &Phi) {
  Extent Size = Matrices.extentOf(&Phi);
  Layout L = Matrices.layoutOf(Size, Phi.getType()->getScalarType());
  SmallDenseMap<BasicBlock *, Vectors> Incoming;
  for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    Vectors &Values = Incoming[From];
    if (Values.empty()) {
      Builder B(From->getTerminator());
      Statement Empty;
      Values = Reader(B, Shared, Empty).read(V, {Size, {}}, L);
    }
    for (auto [New, Value] : zip(NewPhis[&Phi], Values))
      New->addIncoming(Value, From);
  }
}

SmallVector<Nest> Emitter::run(Function &F, ArrayRef<Statement> Statements) {
  SmallVector<Instruction *> Old;
  SmallVector<PHINode *> Phis;
  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F)) {
    if (Matrices.splatOf(&I) ||
        (isa<LoadInst>(I) && !I.isVolatile() && Matrices.isMatrix(&I)))
      MaybeDead.emplace_back(&I);
    else if (Matrices.isLowered(&I))
      Old.push_back(&I);
    if (isa<PHINode>(I) && Matrices.isLowered(&I))
      Phis.push_back(cast<PHINode>(&I));
    // LLVM would make library calls of the loops that copy or clear it.
    for (const std::optional<View> &V : {matchLoad(&I), matchStore(&I)})
      if (V && isBeyondLibrary(*V, Shared.Target.Unit))
        for (StringRef Name : {"memcpy", "memmove", "memset"})
          F.addFnAttr(("no-builtin-" + Name).str());
  }

  for (PHINode *Phi : Phis)
    splitPhi(*Phi);
  auto Homes = map_to_vector(
      Statements, [](const Statement &S) { return S.Root->getParent(); });
  SmallVector<Nest> Nests;
  auto IsNest = [&](const Statement &S) {
    return S.Multiplication && matchStore(S.Root) &&
           isWorthACall(*S.Multiplication);
  };
  bool Outlines = count_if(Statements, IsNest) > MaxNests;
  for (auto [Index, S] : enumerate(Statements)) {
    BasicBlock *First = nullptr;
    if (Outlines && IsNest(S))
      First = S.Root->getParent()->splitBasicBlock(S.Root, "matrix.nest");
    if (First || (Index && Homes[Index] != Homes[Index - 1]))
      Shared.StraightLength = 0;
    Builder B(S.Root);
    B.setIsFPConstrained(F.hasFnAttribute(Attribute::StrictFP));
    Reader Tree(B, Shared, S);
    if (matchStore(S.Root))
      emitStore(Tree, S);
    else if (isa<ExtractElementInst>(S.Root))
      emitExtract(Tree, *S.Root);
    else
      emitDefinition(Tree, S);
    if (First)
      Nests.push_back({First, S.Root->getParent()->splitBasicBlock(S.Root)});
  }
  for (PHINode *Phi : Phis)
    completePhi(*Phi);

  for (Instruction *I : Old) {
    if (!I->getType()->isVoidTy())
      I->replaceAllUsesWith(
          compat::lookupOr(Flat, I, PoisonValue::get(I->getType())));
    I->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  return Nests;
}

} // namespace

SmallVector<Nest> emitStatements(Function &F, ArrayRef<Statement> Statements,
                                 Emission &Shared,
                                 OptimizationRemarkEmitter &Remarks) {
  return Emitter(Shared, Remarks).run(F, Statements);
}

} // namespace tessera::matrix
