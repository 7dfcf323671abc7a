//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the webs of values that share columns, and gives each an area.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/TensorMemory/Placement.h"
#include "Lower/Block/TensorMemory/Instructions.h"
#include "compat/ADT.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace tessera {

namespace {

bool isZero(const Value *V) {
  return isa<UndefValue>(V) ||
         (isa<Constant>(V) && cast<Constant>(V)->isNullValue());
}

Instruction *mark(Value *V, Instruction *Before) {
  auto *Mark = new FreezeInst(V, "", Before->getIterator());
  Mark->setDebugLoc(Before->getDebugLoc());
  return Mark;
}

/// Where a value is still needed.
class Lifetime {
public:
  explicit Lifetime(const Instruction &V) : V(&V) {
    for (const Use &U : V.uses())
      if (BasicBlock *Block = placeOf(U)->getParent(); Block != V.getParent())
        Entered.insert(Block);
    for (size_t Next = 0; Next != Entered.size(); ++Next)
      for (const BasicBlock *From : predecessors(Entered[Next]))
        if (From != V.getParent())
          Entered.insert(From);
  }

  /// Whether it is needed when \p I has been computed.
  bool outlasts(const Instruction &I) const {
    const BasicBlock *Block = I.getParent();
    if (Block == V->getParent() ? !isa<PHINode>(V) && !V->comesBefore(&I)
                                : !Entered.contains(Block))
      return false;
    return any_of(successors(Block),
                  [&](const BasicBlock *Next) {
                    return Entered.contains(Next);
                  }) ||
           any_of(V->uses(), [&](const Use &U) {
             return placeOf(U)->getParent() == Block &&
                    I.comesBefore(placeOf(U));
           });
  }
  /// Whether it is needed after \p U has passed it on.
  bool outlasts(const Use &U) const {
    const auto *User = cast<Instruction>(U.getUser());
    return isa<PHINode>(User) ? Entered.contains(User->getParent())
                              : outlasts(*User);
  }

private:
  const Instruction *V;
  /// The blocks at whose start it is needed.
  SmallSetVector<const BasicBlock *, 8> Entered;
};

/// Values that take turns in the same columns.
struct Web {
  SmallVector<Instruction *> Values;
  ShareType Type;
  /// The A of its one product, and not that product's sums.
  bool IsFactor = false;
  unsigned Place = 0;

  unsigned width() const {
    return divideCeil(Type.Rows, 128) *
           alignTo(Type.Columns * bitsOf(Type.Type) / 32, 16);
  }
  bool hasShapeOf(const Web &Other) const {
    return IsFactor == Other.IsFactor &&
           (IsFactor || Type.name() == Other.Type.name());
  }
};

class Placer {
public:
  Placer(const TeamCode &Code, const BlockCalls &Products)
      : Code(Code), Products(Products),
        Tree(*Products.front().first->getFunction()), Loops(Tree) {}

  Placement run() {
    findValues();
    for (Instruction *V : make_first_range(Types))
      readForOrdinaryUses(*V);
    formWebs();
    markWrites();
    if (!assignAreas(/*MayMix=*/false))
      assignAreas(/*MayMix=*/true);
    for (Step &S : Result.Steps) {
      S.Place = Webs[S.Place].Place;
      if (S.FactorPlace)
        S.FactorPlace = Webs[*S.FactorPlace].Place;
    }
    findNextSteps();
    return std::move(Result);
  }

private:
  bool isPlaced(Value *V) const {
    return Types.contains(dyn_cast<Instruction>(V));
  }
  bool isSumOperand(const Use &U) const {
    return U.getOperandNo() == 0 &&
           Products.contains(dyn_cast<CallInst>(U.getUser()));
  }
  bool isInPlace(const Use &U) const {
    return isSumOperand(U) ||
           (isa<PHINode>(U.getUser()) && isPlaced(U.getUser()));
  }
  static iterator_range<Use *> inputsOf(Instruction &V) {
    return isa<PHINode>(V) ? V.operands()
                           : make_range(V.op_begin(), V.op_begin() + 1);
  }

  void findValues() {
    for (auto [Call, Op] : Products)
      Types[Call] = Op->Shares[0];
    for (size_t Next = 0; Next != Types.size(); ++Next) {
      auto [V, Type] = Types.begin()[Next];
      for (User *U : V->users())
        if (auto *Phi = dyn_cast<PHINode>(U);
            Phi && Code.levelOfChoice(*Phi) != Known::ToThread)
          Types.insert({Phi, Type});
    }
    SetVector<Value *> AddedTo;
    for (CallInst *Call : make_first_range(Products))
      AddedTo.insert(Call->getArgOperand(0));
    for (size_t Next = 0; Next != AddedTo.size(); ++Next)
      if (auto *Phi = dyn_cast<PHINode>(AddedTo[Next]); Phi && isPlaced(Phi))
        compat::insertRange(AddedTo, Phi->incoming_values());
    auto IsBetterInRegisters = [&](const auto &Entry) {
      return !AddedTo.contains(Entry.first) && isa<PHINode>(Entry.first) &&
             any_of(Entry.first->operand_values(),
                    [&](Value *V) { return !isPlaced(V) && !isZero(V); });
    };
    for (auto *It = Types.begin();
         (It = find_if(Types, IsBetterInRegisters)) != Types.end();)
      Types.erase(It);
  }

  Instruction *read(Instruction &V, Instruction *Before) {
    Instruction *Mark = mark(&V, Before);
    Reads.push_back(Mark);
    return Mark;
  }

  void readForOrdinaryUses(Instruction &V) {
    auto Ordinary = to_vector(make_filter_range(
        make_pointer_range(V.uses()), [&](Use *U) { return !isInPlace(*U); }));
    if (Ordinary.empty())
      return;
    Lifetime Life(V);
    Instruction *Above = placeOf(*Ordinary.front());
    for (const Use &U : V.uses())
      if (!isInPlace(U) || Life.outlasts(U))
        Above = Tree.findNearestCommonDominator(Above, placeOf(U));
    Known Needed = std::max(Code.levelOf(V.getParent()), Known::ToTeam);
    auto IsFit = [&](BasicBlock *Block) {
      const Loop *L = Loops.getLoopFor(Block);
      return Code.contains(Block) && Code.levelOf(Block) >= Needed &&
             (!L || L->contains(&V));
    };
    while (Above->getParent() != V.getParent() && !IsFit(Above->getParent()))
      Above = Tree[Above->getParent()]->getIDom()->getBlock()->getTerminator();
    Instruction *Mark = read(V, Above);
    for (Use *U : Ordinary)
      *U = Mark;
  }

  bool clash(const Web &A, const Web &B) const {
    for (Instruction *X : A.Values)
      for (Instruction *Y : B.Values)
        if (X == Y || Lives.at(X).outlasts(*Y) || Lives.at(Y).outlasts(*X))
          return true;
    return false;
  }

  void formWebs() {
    for (auto [V, Type] : Types) {
      Lives.try_emplace(V, *V);
      WebOf[V] = Webs.size();
      Webs.push_back({{V}, Type});
    }
    for (Instruction *V : make_first_range(Types))
      for (Use &U : inputsOf(*V)) {
        if (!isPlaced(U))
          continue;
        auto *From = cast<Instruction>(U);
        Web &Own = Webs[WebOf[V]], &Other = Webs[WebOf[From]];
        if (&Own == &Other)
          continue;
        if (!Own.hasShapeOf(Other) || clash(Own, Other)) {
          U = read(*From, placeOf(U));
          continue;
        }
        for (Instruction *Member : std::exchange(Other.Values, {}))
          WebOf[Own.Values.emplace_back(Member)] = WebOf.at(V);
      }
  }

  /// This follows all reads, so that at one place they precede the writes. For
  /// now, each step's place is its web.
  void markWrites() {
    for (Instruction *Mark : Reads) {
      auto *V = cast<Instruction>(Mark->getOperand(0));
      Result.Steps.push_back({Step::Read, Mark, WebOf[V], Types[V]});
    }
    for (auto [V, Type] : Types) {
      Result.Abstract.push_back(V);
      for (Use &U : inputsOf(*V))
        if (!isPlaced(U))
          Result.Steps.push_back({isZero(U) ? Step::Clear : Step::Write,
                                  mark(U, placeOf(U)), WebOf[V], Type});
    }
    for (auto [Call, Op] : Products) {
      Step Product{Step::Multiply, Call, WebOf[Call], Op->Shares[0], Op};
      if (Op->What == BlockOp::MultiplyHeld) {
        Product.FactorPlace = Webs.size();
        Result.Steps.push_back({Step::WriteFactor,
                                mark(Call->getArgOperand(1), Call),
                                *Product.FactorPlace, Op->Shares[1]});
        Webs.push_back({{Call}, Op->Shares[1], /*IsFactor=*/true});
      }
      Result.Steps.push_back(Product);
    }
  }

  /// \returns whether they fit.
  bool assignAreas(bool MayMix) {
    auto Order = to_vector(make_filter_range(
        make_pointer_range(Webs), [](Web *W) { return !W->Values.empty(); }));
    sort(Order, [](Web *A, Web *B) {
      return std::pair(B->width(), A) < std::pair(A->width(), B);
    });
    SmallVector<SmallVector<Web *>> Tenants;
    Result.Areas.clear();
    Result.Width = 0;
    for (const BlockOp *Op : make_second_range(Products))
      Result.Width = std::max(Result.Width, tcgen05::columnsOfScales(*Op));
    for (Web *W : Order) {
      W->Place = find_if(Tenants,
                         [&](ArrayRef<Web *> Others) {
                           return all_of(Others, [&](Web *Other) {
                             return (MayMix || W->hasShapeOf(*Other)) &&
                                    !clash(*W, *Other);
                           });
                         }) -
                 Tenants.begin();
      if (W->Place == Tenants.size()) {
        Tenants.emplace_back();
        Result.Areas.push_back({0, W->width()});
        Result.Width += W->width();
      }
      Tenants[W->Place].push_back(W);
      Result.Areas[W->Place].IsMixed |=
          !W->hasShapeOf(*Tenants[W->Place].front());
    }
    return Result.Width <= Placement::Columns;
  }

  /// The steps that may come next in the area of \p From; null for the end.
  SmallVector<const Step *>
  nextSteps(const Step &From,
            const DenseMap<Instruction *, Step *> &StepAt) const {
    SmallVector<const Step *> Found;
    SmallSetVector<Instruction *, 8> Starts;
    Starts.insert(From.At->getNextNode());
    for (size_t Next = 0; Next != Starts.size(); ++Next)
      for (Instruction *I = Starts[Next]; I; I = I->getNextNode()) {
        const Step *S = StepAt.lookup(I);
        if (isa<ReturnInst>(I) ||
            (S && (S->Place == From.Place || S->FactorPlace == From.Place))) {
          Found.push_back(S);
          break;
        }
        if (I->isTerminator())
          for (BasicBlock *Block : successors(I))
            Starts.insert(&Block->front());
      }
    return Found;
  }

  void findNextSteps() {
    DenseMap<Instruction *, Step *> StepAt;
    for (Step &S : Result.Steps)
      StepAt[S.At] = &S;
    BitVector IsRevisited(Result.Areas.size());
    for (Step &S : Result.Steps) {
      if (S.What == Step::Clear || S.What == Step::Multiply)
        continue;
      for (const Step *Next : nextSteps(S, StepAt)) {
        bool IsFinal = !Next || Next->What == Step::Clear;
        S.IsLast |= IsFinal || Next->What == Step::Multiply;
        if (!IsFinal || S.What != Step::Read)
          IsRevisited.set(S.Place);
      }
    }
    unsigned First = 0;
    for (auto [Index, A] : enumerate(Result.Areas)) {
      if (!IsRevisited[Index] && !A.IsMixed &&
          Result.Width + A.Width <= Placement::Columns) {
        A.Sets = 2;
        Result.Width += A.Width;
      }
      A.First = std::exchange(First, First + A.Sets * A.Width);
    }
    Result.FirstOfScales = First;
  }

  const TeamCode &Code;
  const BlockCalls &Products;
  DominatorTree Tree;
  LoopInfo Loops;
  /// The values in tensor memory.
  MapVector<Instruction *, ShareType> Types;
  SmallVector<Instruction *> Reads;
  DenseMap<Instruction *, Lifetime> Lives;
  DenseMap<Instruction *, unsigned> WebOf;
  SmallVector<Web> Webs;
  Placement Result;
};

} // namespace

Placement Placement::of(const TeamCode &Code, const BlockCalls &Products) {
  return Placer(Code, Products).run();
}

} // namespace tessera
