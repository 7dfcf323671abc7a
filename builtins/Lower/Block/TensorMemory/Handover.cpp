//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One thread issues a team's products, and the two hand each area back and
/// forth.
///
/// An area is the issuer's, except while the team reads or writes it. Each set
/// of its columns has two mbarriers. The issuer commits to `done` to give it
/// up, and each wave of the team arrives on `ready` to give it back. Both sides
/// go through the same steps in the same order, so each counts the turns for
/// itself.
///
/// The issuer has a wave of its own if it can follow the team's path
/// (TeamCode.h). It then runs ahead, into the next job. Otherwise the team's
/// first wave plays both parts.
///
/// What each side knows of an area is kept in variables, nearly all of which
/// the optimiser then finds to be constant at each step.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/TensorMemory/Instructions.h"
#include "Lower/Block/TensorMemory/Placement.h"
#include "compat/IR.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace tessera {

namespace {

void when(Builder &B, Value *Condition, function_ref<void()> Body) {
  Instruction *Next = &*B.GetInsertPoint();
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/false));
  Body();
  B.SetInsertPoint(Next);
}

/// The shared memory that open_sums is given holds the address of the columns,
/// an mbarrier for the end, and then the two of each set. After all that it
/// could have come the scales of products that have none.
class Allocation {
public:
  Allocation(const Placement &Places, Value *Shared)
      : Places(Places), Shared(Shared),
        Columns(std::max(32U, bit_ceil(Places.Width))) {}

  enum Barrier { Done, Ready };
  Value *barrier(Builder &B, unsigned Place, Value *Set, Barrier Which) const {
    unsigned Before = 1;
    for (const Area &A : ArrayRef(Places.Areas).take_front(Place))
      Before += A.Sets;
    return B.CreateInBoundsPtrAdd(
        B.CreateInBoundsPtrAdd(Shared, B.getInt32(16 * Before + 8 * Which)),
        B.CreateNUWMul(Set, B.getInt32(16)));
  }
  Value *lastBarrier(Builder &B) const {
    return B.CreateInBoundsPtrAdd(Shared, B.getInt32(8));
  }

  Value *ones(Builder &B) const {
    return B.CreateInBoundsPtrAdd(
        Shared, B.getInt32(16 * (Placement::Columns / 16 + 1)));
  }

  /// For the issuing wave, before the block's first barrier.
  void open(Team &T, unsigned Waves) const {
    Builder &B = T.B;
    tcgen05::allocate(T, Shared, Columns);
    if (any_of(Places.Steps,
               [](const Step &S) { return S.Op && tcgen05::takesOnes(*S.Op); }))
      tcgen05::writeOnes(T, ones(B));
    when(B, B.CreateIsNull(T.W.lane()), [&] {
      initializeBarrier(T, lastBarrier(B), B.getInt32(1));
      for (auto [Place, A] : enumerate(Places.Areas))
        for (unsigned Set : seq(A.Sets))
          for (Barrier Which : {Done, Ready})
            initializeBarrier(T, barrier(B, Place, B.getInt32(Set), Which),
                              B.getInt32(Which == Done ? 1 : Waves));
    });
    tcgen05::fenceBefore(T);
  }

  /// After that barrier. All columns can start in only one place.
  Value *address(Team &T) const {
    tcgen05::fenceAfter(T);
    return Columns == Placement::Columns
               ? static_cast<Value *>(T.B.getInt32(0))
               : T.B.CreateLoad(T.B.getInt32Ty(), Shared);
  }

  /// For the issuing wave, at its end.
  void close(Team &T) const {
    T.W.synchronize();
    tcgen05::free(T, address(T), Columns);
  }

  const Placement &Places;
  Value *const Shared;
  const unsigned Columns;
};

/// Emits the part of the team, of the issuer, or of both.
class Side {
public:
  enum Part { OnlyTeam, OnlyIssuer, Both };

  Side(Team &T, const Allocation &Memory, Part Plays, Instruction &Begin)
      : T(T), B(T.B), Memory(Memory), Plays(Plays),
        IsTeam(Plays != OnlyIssuer) {
    B.SetInsertPoint(&Begin);
    Base = Memory.address(T);
    auto Variable = [&](Value *First) {
      auto *Made = new AllocaInst(First->getType(), 0, "",
                                  Begin.getFunction()->getEntryBlock().begin());
      B.CreateStore(First, Made);
      return Variables.emplace_back(Made);
    };
    for (size_t I = 0; I != Memory.Places.Areas.size(); ++I)
      States.push_back({Variable(B.getInt32(0)), Variable(B.getFalse()),
                        Variable(B.getTrue()), Variable(B.getFalse())});
  }

  void emit(const Step &S, Instruction &At) {
    B.SetInsertPoint(&At);
    const State &Now = States[S.Place];
    switch (S.What) {
    case Step::Clear:
      if (Memory.Places.Areas[S.Place].IsMixed) {
        take(S.Place);
        giveBack(S.Place);
      }
      // Waiting here keeps the wait out of the loop that follows.
      awaitReturn(S.Place);
      break;
    case Step::Write:
    case Step::WriteFactor:
      take(S.Place);
      if (IsTeam)
        (S.What == Step::Write ? tcgen05::store : tcgen05::storeFactor)(
            T, S.Type, address(S.Place), At.getOperand(0));
      break;
    case Step::Read:
      read(S, At);
      break;
    case Step::Multiply:
      multiply(S, cast<CallInst>(At));
      break;
    }
    if (S.What != Step::Read)
      B.CreateStore(B.getInt1(S.What != Step::Clear), Now.HasSums);
    if (S.IsLast)
      giveBack(S.Place);
  }

  /// The issuer's part of the team's wait for a stage, or of its release.
  void follow(const BlockOp &Op, CallInst &Call) {
    B.SetInsertPoint(&Call);
    if (Op.What == BlockOp::WaitBarrier)
      asIssuer([&] { wait(Call.getArgOperand(0), Call.getArgOperand(1)); });
    else
      commit(Call.getArgOperand(0), Call.getArgOperand(1));
  }

  /// Lets the issuer wait until nothing uses the columns any more.
  void finish(Instruction &End) {
    B.SetInsertPoint(&End);
    for (auto [Place, A] : enumerate(Memory.Places.Areas))
      for (unsigned Set = 0; Set != A.Sets; ++Set) {
        awaitReturn(Place);
        endTurn(Place);
      }
    commit(Memory.lastBarrier(B), B.getInt32(1));
    asIssuer([&] { wait(Memory.lastBarrier(B), B.getInt32(0)); });
    DominatorTree Tree(*End.getFunction());
    PromoteMemToReg(Variables, Tree);
  }

private:
  struct State {
    /// How often the team has given the area back.
    AllocaInst *Turns;
    /// Whether the team has it now, and whether the issuer has seen it return.
    AllocaInst *IsTaken, *IsBack;
    /// False while it stands for zeros.
    AllocaInst *HasSums;
  };

  Value *get(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  Value *sets(unsigned Place) {
    return B.getInt32(Memory.Places.Areas[Place].Sets);
  }
  Value *set(unsigned Place) {
    return B.CreateURem(get(States[Place].Turns), sets(Place));
  }
  Value *parity(unsigned Place) {
    return B.CreateAnd(B.CreateUDiv(get(States[Place].Turns), sets(Place)), 1);
  }
  Value *barrier(unsigned Place, Allocation::Barrier Which) {
    return Memory.barrier(B, Place, set(Place), Which);
  }
  Value *address(unsigned Place) {
    const Area &A = Memory.Places.Areas[Place];
    return B.CreateAdd(Base,
                       B.CreateAdd(B.CreateMul(set(Place), B.getInt32(A.Width)),
                                   B.getInt32(A.First)));
  }

  void asIssuer(function_ref<void()> Body) {
    if (Plays == OnlyIssuer)
      Body();
    if (Plays == Both)
      when(B, B.CreateIsNull(T.waveNumber()), [&] {
        when(B, isElected(T), Body);
        T.W.synchronize();
      });
  }
  void wait(Value *Barrier, Value *Parity) {
    waitForPhase(T, Barrier, Parity);
    tcgen05::fenceAfter(T);
  }
  void commit(Value *Barrier, Value *Blocks) {
    asIssuer([&] { tcgen05::commit(T, Barrier, Blocks); });
  }

  /// A new barrier counts as having ended a phase of parity 1.
  void awaitReturn(unsigned Place) {
    when(B, B.CreateNot(get(States[Place].IsBack)), [&] {
      asIssuer([&] {
        wait(barrier(Place, Allocation::Ready), B.CreateXor(parity(Place), 1));
      });
    });
    B.CreateStore(B.getTrue(), States[Place].IsBack);
  }

  void take(unsigned Place) {
    when(B, B.CreateNot(get(States[Place].IsTaken)), [&] {
      awaitReturn(Place);
      commit(barrier(Place, Allocation::Done), B.getInt32(1));
      if (IsTeam)
        wait(barrier(Place, Allocation::Done), parity(Place));
    });
    B.CreateStore(B.getTrue(), States[Place].IsTaken);
  }

  void endTurn(unsigned Place) {
    B.CreateStore(B.CreateAdd(get(States[Place].Turns), B.getInt32(1)),
                  States[Place].Turns);
    B.CreateStore(B.getFalse(), States[Place].IsBack);
  }

  void giveBack(unsigned Place) {
    when(B, get(States[Place].IsTaken), [&] {
      if (IsTeam) {
        tcgen05::fenceBefore(T);
        Arrival{T.sharedAddress(barrier(Place, Allocation::Ready)),
                B.CreateIsNull(T.W.lane()), /*IsRemote=*/false}
            .make(T);
      }
      endTurn(Place);
    });
    B.CreateStore(B.getFalse(), States[Place].IsTaken);
  }

  void read(const Step &S, Instruction &At) {
    Value *Zeros = Constant::getNullValue(At.getType());
    At.replaceAllUsesWith(emitBranch(
        B, get(States[S.Place].HasSums),
        [&] {
          take(S.Place);
          return IsTeam ? tcgen05::load(T, S.Type, address(S.Place)) : Zeros;
        },
        [&] { return Zeros; }));
  }

  void multiply(const Step &S, CallInst &Call) {
    awaitReturn(S.Place);
    if (S.FactorPlace)
      awaitReturn(*S.FactorPlace);
    asIssuer([&] {
      Value *Scales =
          B.CreateAdd(Base, B.getInt32(Memory.Places.FirstOfScales));
      if (S.Op->block())
        tcgen05::copyScales(T, *S.Op, Scales, Call.getArgOperand(3),
                            Call.getArgOperand(4));
      if (tcgen05::takesOnes(*S.Op))
        tcgen05::copyScales(T, *S.Op, Scales, Memory.ones(B), Memory.ones(B));
      tcgen05::multiply(
          T, *S.Op, address(S.Place),
          S.FactorPlace ? address(*S.FactorPlace) : Call.getArgOperand(1),
          Call.getArgOperand(2), get(States[S.Place].HasSums), Scales);
    });
  }

  Team &T;
  Builder &B;
  const Allocation &Memory;
  Part Plays;
  bool IsTeam;
  Value *Base;
  SmallVector<State> States;
  SmallVector<AllocaInst *> Variables;
};

bool isOnStage(const BlockOp &Op) {
  return is_contained(
      {BlockOp::WaitBarrier, BlockOp::Release, BlockOp::ReleaseLater}, Op.What);
}

/// Whether \p I may hand a tile, or the range of stages, to another function.
bool passesPointers(const Instruction &I) {
  return isRealCall(I) && any_of(cast<CallBase>(I).args(), [](const Use &U) {
           return U->getType()->isPointerTy();
         });
}

/// Whether some function that is no kernel moves on to the next stage.
bool hasStagesElsewhere(const Module &M) {
  BlockOp Wait;
  Wait.What = BlockOp::WaitBarrier;
  const Function *Declaration = M.getFunction(Wait.name());
  return Declaration && any_of(Declaration->users(), [](const User *U) {
           return !compat::isKernel(*cast<Instruction>(U)->getFunction());
         });
}

class KernelLowering {
public:
  KernelLowering(Team &T, Function &F, BlockCalls &Calls)
      : T(T), B(T.B), F(F), Calls(Calls) {}

  bool run() {
    auto CanMultiply = [&](const BlockOp *Op) {
      return tcgen05::canMultiply(T.Target, *Op);
    };
    if (!Open || !Begin || !End || !Issue || !Readers ||
        none_of(make_second_range(Calls), CanMultiply) ||
        !isa<Constant>(Open->getArgOperand(0)) || F.hasOptNone() ||
        (any_of(instructions(F), passesPointers) &&
         hasStagesElsewhere(*F.getParent())))
      return false;
    TeamCode Code(*Begin, *End, takeConstants());
    for (auto [Call, Op] : Calls)
      if (Code.contains(Call->getParent()) &&
          (CanMultiply(Op) || isOnStage(*Op)))
        (Op->isProduct() ? Products : OnStages)[Call] = Op;
    if (Products.empty())
      return false;
    Placement Places = Placement::of(Code, Products);
    if (Places.Width > Placement::Columns)
      reportErrorAtSource(
          *Products.back().first,
          formatv("the accumulators that are in use together here need {0} "
                  "columns of tensor memory, but {1} has {2}; "
                  "each takes its columns for every 128 rows, so use smaller "
                  "ones, or finish one before the next starts",
                  Places.Width, Processor::of(F).name(), Placement::Columns));
    else
      emit(Code, Places);
    eraseAll(Places);
    return true;
  }

private:
  /// The only call of its kind, or null.
  CallInst *only(BlockOp::Kind What) const {
    const auto *Found = find_singleton<const BlockCalls::value_type>(
        Calls, [&](const auto &Call, bool) {
          return Call.second->What == What ? &Call : nullptr;
        });
    return Found ? Found->first : nullptr;
  }

  SmallVector<Value *> takeConstants() {
    SmallVector<Value *> Constants;
    Calls.remove_if([&](const auto &Call) {
      if (Call.second->What != BlockOp::Common)
        return false;
      Call.first->replaceAllUsesWith(
          Constants.emplace_back(Call.first->getArgOperand(0)));
      Call.first->eraseFromParent();
      return true;
    });
    return Constants;
  }

  /// Whether a wave of its own could come to \p I, and would know its
  /// addresses.
  bool canBeFollowed(const TeamCode &Code, const Instruction &I) const {
    return Code.levelOf(I.getParent()) == Known::ToAll &&
           all_of(I.operand_values(), [&](const Value *V) {
             return V->getType()->isVectorTy() ||
                    Code.levelOf(V) == Known::ToAll;
           });
  }

  void emit(const TeamCode &Code, const Placement &Places) {
    SmallVector<Instruction *> Followed{Begin, End};
    append_range(Followed, make_first_range(OnStages));
    for (const Step &S : Places.Steps)
      Followed.push_back(S.At);
    auto *Obstacle = find_if(
        Followed, [&](Instruction *I) { return !canBeFollowed(Code, *I); });
    bool IsApart = Obstacle == Followed.end();
    if (!IsApart)
      OptimizationRemarkEmitter(&F).emit(
          OptimizationRemarkMissed("tessera", "Overlap", *Obstacle)
          << "the team's first wave issues its products, so they cannot "
             "overlap the epilogue: they depend on more than the job, its "
             "steps and the kernel's members");

    Allocation Memory(Places, Open->getArgOperand(0));
    ValueToValueMapTy Copies;
    B.SetInsertPoint(Issue);
    if (IsApart)
      when(B, isElected(T),
           [&] { Code.copyTo(*B.GetInsertPoint(), Followed, Copies); });
    B.SetInsertPoint(Open);
    Value *IsIssuer = B.CreateICmpEQ(
        T.waveNumber(), IsApart ? Open->getArgOperand(1) : B.getInt32(0));
    when(B, IsIssuer, [&] {
      Memory.open(T, Products.front().second->Shares[0].Threads / 32);
    });

    auto EmitSide = [&](Side::Part Plays) {
      auto Own = [&](Instruction *I) -> Instruction & {
        return Plays == Side::OnlyIssuer ? *cast<Instruction>(Copies[I]) : *I;
      };
      Side Emitter(T, Memory, Plays, Own(Begin));
      for (auto [Call, Op] : OnStages)
        Emitter.follow(*Op, cast<CallInst>(Own(Call)));
      for (const Step &S : Places.Steps)
        Emitter.emit(S, Own(S.At));
      Emitter.finish(Own(End));
    };
    if (IsApart) {
      auto Marks = map_to_vector(Followed, [&](Instruction *I) {
        return cast<Instruction>(Copies[I]);
      });
      EmitSide(Side::OnlyIssuer);
      erase(Marks);
    }
    EmitSide(IsApart ? Side::OnlyTeam : Side::Both);
    B.SetInsertPoint(IsApart ? Issue : End);
    when(B, IsIssuer, [&] { Memory.close(T); });
    settleStages();
  }

  /// A team that reads no tile itself leaves the stages to the issuer.
  void settleStages() {
    bool TeamReads =
        any_of(instructions(F), passesPointers) ||
        any_of(Calls, [&](const auto &Call) {
          return Call.second->What == BlockOp::Locate ||
                 (Call.second->isProduct() && !Products.contains(Call.first));
        });
    B.SetInsertPoint(Readers);
    Readers->replaceAllUsesWith(B.CreateAdd(
        TeamReads ? Readers->getArgOperand(0) : B.getInt32(0), B.getInt32(1)));
    if (!TeamReads)
      erase(to_vector_of<Instruction *>(make_first_range(OnStages)));
  }

  void eraseAll(const Placement &Places) {
    SmallVector<Instruction *> All = Places.Abstract;
    for (const Step &S : Places.Steps)
      if (S.What != Step::Multiply)
        All.push_back(S.At);
    erase(All);
  }

  void erase(ArrayRef<Instruction *> All) {
    for (Instruction *I : All) {
      Calls.erase(dyn_cast<CallInst>(I));
      I->replaceAllUsesWith(PoisonValue::get(I->getType()));
      I->eraseFromParent();
    }
  }

  Team &T;
  Builder &B;
  Function &F;
  BlockCalls &Calls;
  CallInst *const Open = only(BlockOp::OpenSums),
                  *const Begin = only(BlockOp::BeginTeam),
                  *const End = only(BlockOp::EndTeam),
                  *const Issue = only(BlockOp::Issue),
                  *const Readers = only(BlockOp::Readers);
  /// The team's products, and its waits for stages and releases of them.
  BlockCalls Products, OnStages;
};

} // namespace

bool useTensorMemory(Team &T, Function &F, BlockCalls &Calls) {
  return KernelLowering(T, F, Calls).run();
}

} // namespace tessera
