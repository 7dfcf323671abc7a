//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits the pool's code into the module that needs it, and the calls of that
/// code.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Pool.h"
#include "IR/Matrix.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// A block starts with these words. Its memory follows on the next cache line.
/// Objects share the list by name, so a change of format needs another name.
enum Field { Owner, Size, Next };
constexpr StringLiteral ListName = "__tessera_pool",
                        AcquireName = "__tessera_pool_acquire";

struct SystemCall {
  Triple::ArchType Architecture;
  unsigned Number;
  StringLiteral Instruction, Registers;
};

// clang-format off
constexpr SystemCall LinuxMmap[] = {
    {Triple::x86_64,    9, "syscall", "={rax},{rax},{rdi},{rsi},{rdx},{r10},{r8},{r9},~{rcx},~{r11},~{flags}"},
    {Triple::aarch64, 222, "svc #0",  "={x0},{x8},{x0},{x1},{x2},{x3},{x4},{x5}"},
    {Triple::riscv64, 222, "ecall",   "={x10},{x17},{x10},{x11},{x12},{x13},{x14},{x15}"}};
// clang-format on

/// New memory and whether there was none. It comes straight from the kernel
/// where that is a stable interface, and from malloc elsewhere.
std::pair<Value *, Value *> emitMap(Builder &B, Module &M, Value *Bytes) {
  const Triple &T = compat::tripleOf(M);
  Type *Word = Bytes->getType();
  const SystemCall *Mmap = find_if(LinuxMmap, [&](const SystemCall &Row) {
    return Row.Architecture == T.getArch();
  });
  if (!T.isOSLinux() || !Word->isIntegerTy(64) || Mmap == std::end(LinuxMmap)) {
    if (GlobalValue *Own = M.getNamedValue("malloc");
        Own && Own->hasLocalLinkage())
      Own->setName("malloc.local");
    Value *Raw = B.CreateCall(
        M.getOrInsertFunction("malloc", B.getPtrTy(), Word),
        B.CreateAdd(Bytes, ConstantInt::get(Word, CacheLine.value())));
    Value *Gap = B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Raw, Word)),
                             CacheLine.value() - 1);
    Value *Aligned = B.CreatePtrAdd(Raw, Gap);
    return {Aligned, B.CreateIsNull(Raw)};
  }
  constexpr uint64_t ReadWrite = 3, PrivateAnonymous = 0x22, NoFile = -1;
  Value *Arguments[] = {B.getInt64(Mmap->Number),
                        B.getInt64(0),
                        Bytes,
                        B.getInt64(ReadWrite),
                        B.getInt64(PrivateAnonymous),
                        B.getInt64(NoFile),
                        B.getInt64(0)};
  Value *Result = B.CreateCall(
      InlineAsm::get(
          FunctionType::get(
              Word, SmallVector<Type *>(std::size(Arguments), Word), false),
          Mmap->Instruction, (Mmap->Registers + ",~{memory}").str(),
          /*hasSideEffects=*/true),
      Arguments);
  Value *Pointer = B.CreateIntToPtr(Result, B.getPtrTy());
  return {Pointer, B.CreateIsNeg(Result)};
}

Value *field(Builder &B, Value *Block, Field Which) {
  return B.CreateConstGEP1_32(B.getPtrTy(), Block, Which);
}

Value *loadAtomic(Builder &B, Value *Pointer) {
  LoadInst *Load = B.CreateLoad(B.getPtrTy(), Pointer);
  Load->setAtomic(AtomicOrdering::Acquire);
  return Load;
}

/// \returns whether \p Pointer held \p Old, and now holds \p New.
Value *exchange(Builder &B, Value *Pointer, Value *Old, Value *New) {
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(Pointer, Old, New, {},
                            AtomicOrdering::AcquireRelease,
                            AtomicOrdering::Acquire),
      1);
}

void setFree(Builder &B, Value *Block) {
  B.CreateStore(Constant::getNullValue(B.getPtrTy()), field(B, Block, Owner))
      ->setAtomic(AtomicOrdering::Release);
}

GlobalVariable *createList(Module &M) {
  auto *Pointer = PointerType::getUnqual(M.getContext());
  auto *List =
      new GlobalVariable(M, Pointer, false, GlobalValue::LinkOnceODRLinkage,
                         ConstantPointerNull::get(Pointer), ListName);
  List->setVisibility(GlobalValue::HiddenVisibility);
  if (compat::tripleOf(M).supportsCOMDAT())
    List->setComdat(M.getOrInsertComdat(ListName));
  return List;
}

/// `ptr acquire(ptr cell, size)` returns the memory of the block in the cell.
/// If the cell is empty:
///  1. Free the blocks that abandoned frames held through the same cell.
///  2. Claim a block of that size that is free.
///  3. Failing that, map one and put it at the head of the list.
Function *getAcquire(Function &User) {
  Module &M = *User.getParent();
  if (Function *Existing = M.getFunction(AcquireName))
    return Existing;
  Builder B(M.getContext());
  Type *Pointer = B.getPtrTy(), *Word = B.getIntPtrTy(M.getDataLayout());
  Function *F = Function::createWithDefaultAttr(
      FunctionType::get(Pointer, {Pointer, Word}, false),
      GlobalValue::InternalLinkage, M.getDataLayout().getProgramAddressSpace(),
      AcquireName, &M);
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::NoInline);
  F->addRetAttr(Attribute::getWithAlignment(M.getContext(), CacheLine));
  // Features may say which atomics there are, and choose the ABI. Where they do
  // not, those of one caller must not reach the others.
  if (!compat::tripleOf(M).isX86() && !compat::tripleOf(M).isAArch64())
    for (StringRef Name : {"target-cpu", "target-features"})
      if (User.hasFnAttribute(Name))
        F->addFnAttr(User.getFnAttribute(Name));
  GlobalVariable *List = M.getNamedGlobal(ListName);
  if (!List)
    List = createList(M);
  Value *Cell = F->getArg(0), *Bytes = F->getArg(1);
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(M.getContext(), Name, F);
  };
  BasicBlock *Entry = NewBlock("entry"), *Start = NewBlock("start"),
             *Sweep = NewBlock("sweep"), *Inspect = NewBlock("inspect"),
             *Free = NewBlock("free"), *Scan = NewBlock("scan"),
             *Test = NewBlock("test"), *Claim = NewBlock("claim"),
             *Grow = NewBlock("grow"), *Fail = NewBlock("fail"),
             *Link = NewBlock("link"), *Done = NewBlock("done");

  B.SetInsertPoint(Entry);
  Value *Held = B.CreateLoad(Pointer, Cell);
  B.CreateCondBr(B.CreateIsNull(Held), Start, Done);

  B.SetInsertPoint(Start);
  Value *Head = loadAtomic(B, List);
  B.CreateBr(Sweep);

  B.SetInsertPoint(Sweep);
  PHINode *Swept = B.CreatePHI(Pointer, 3);
  B.CreateCondBr(B.CreateIsNull(Swept), Scan, Inspect);

  B.SetInsertPoint(Inspect);
  Value *Behind = B.CreateLoad(Pointer, field(B, Swept, Next));
  B.CreateCondBr(B.CreateICmpEQ(loadAtomic(B, field(B, Swept, Owner)), Cell),
                 Free, Sweep);

  B.SetInsertPoint(Free);
  setFree(B, Swept);
  B.CreateBr(Sweep);
  Swept->addIncoming(Head, Start);
  Swept->addIncoming(Behind, Inspect);
  Swept->addIncoming(Behind, Free);

  B.SetInsertPoint(Scan);
  PHINode *Block = B.CreatePHI(Pointer, 3);
  B.CreateCondBr(B.CreateIsNull(Block), Grow, Test);

  B.SetInsertPoint(Test);
  Value *Following = B.CreateLoad(Pointer, field(B, Block, Next));
  Value *Fits =
      B.CreateICmpEQ(B.CreateLoad(Word, field(B, Block, Size)), Bytes);
  Value *Holder = loadAtomic(B, field(B, Block, Owner));
  Value *IsFree = B.CreateIsNull(Holder);
  B.CreateCondBr(B.CreateAnd(Fits, IsFree), Claim, Scan);

  B.SetInsertPoint(Claim);
  B.CreateCondBr(exchange(B, field(B, Block, Owner), Holder, Cell), Done, Scan);
  Block->addIncoming(Head, Sweep);
  Block->addIncoming(Following, Test);
  Block->addIncoming(Following, Claim);

  B.SetInsertPoint(Grow);
  auto [Fresh, HasFailed] = emitMap(
      B, M, B.CreateAdd(Bytes, ConstantInt::get(Word, CacheLine.value())));
  B.CreateCondBr(HasFailed, Fail, Link);

  B.SetInsertPoint(Fail);
  compat::callIntrinsic(B, Intrinsic::trap);
  B.CreateUnreachable();

  B.SetInsertPoint(Link);
  Value *First = loadAtomic(B, List);
  B.CreateStore(Cell, field(B, Fresh, Owner));
  B.CreateStore(Bytes, field(B, Fresh, Size));
  B.CreateStore(First, field(B, Fresh, Next));
  B.CreateCondBr(exchange(B, List, First, Fresh), Done, Link);

  B.SetInsertPoint(Done);
  PHINode *Found = B.CreatePHI(Pointer, 3);
  Found->addIncoming(Held, Entry);
  Found->addIncoming(Block, Claim);
  Found->addIncoming(Fresh, Link);
  B.CreateStore(Found, Cell);
  B.CreateRet(B.CreateConstGEP1_32(B.getInt8Ty(), Found, CacheLine.value()));
  return F;
}

void emitRelease(Builder &B, Value *Cell) {
  Value *Block = B.CreateLoad(B.getPtrTy(), Cell);
  emitIf(B, B.CreateIsNotNull(Block), [&] { setFree(B, Block); });
}

/// The latest place that comes before every use of \p Slot. The start of its
/// life is one, and lies outside the loops of a statement.
Instruction *beforeUses(AllocaInst *Slot, const DominatorTree &DT) {
  Instruction *First = nullptr;
  for (Use &U : Slot->uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Phi = dyn_cast<PHINode>(I))
      I = Phi->getIncomingBlock(U)->getTerminator();
    First = First ? DT.findNearestCommonDominator(First, I) : I;
  }
  while (isa<CatchSwitchInst>(First))
    First = DT[First->getParent()]->getIDom()->getBlock()->getTerminator();
  return First;
}

} // namespace

bool mayUsePool(const Function &F) {
  const Triple &T = compat::tripleOf(*F.getParent());
  bool IsHosted =
      T.getOS() != Triple::UnknownOS && !compat::isGPU(T) &&
      (!F.hasFnAttribute("no-builtins") || F.hasFnAttribute(HostedAttribute));
  // A coroutine may end in another thread, or never. It has its frame instead.
  return IsHosted && !F.isPresplitCoroutine() &&
         !getAssumptions(F).contains(NonAllocating);
}

void moveToPool(Function &F, ArrayRef<Lease> Leases) {
  if (Leases.empty())
    return;
  // These were inferred before the function had anything to do with the pool.
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::NoSync);

  Function *Acquire = getAcquire(F);
  DominatorTree DT(F);
  SmallVector<Value *> Cells;
  for (const Lease &L : Leases) {
    Builder B(&F.getEntryBlock().front());
    Value *Cell = Cells.emplace_back(B.CreateAlloca(B.getPtrTy()));
    B.SetInsertPointPastAllocas(&F);
    B.CreateStore(Constant::getNullValue(B.getPtrTy()), Cell);
    // Sizes are rounded up, so that a block serves many functions. Pages that
    // are never touched cost nothing.
    Value *Bytes =
        ConstantInt::get(Acquire->getArg(1)->getType(), bit_ceil(L.Bytes));
    for (AllocaInst *Slot : L.Tenants) {
      if (!Slot->use_empty()) {
        B.SetInsertPoint(beforeUses(Slot, DT));
        Value *Memory = B.CreateCall(Acquire, {Cell, Bytes});
        dropMarkers(Slot);
        Slot->replaceAllUsesWith(Memory);
      }
      Slot->eraseFromParent();
    }
  }

  // Where no landing pad can be added, unwinding abandons a frame as longjmp
  // does.
  const Triple &T = compat::tripleOf(*F.getParent());
  SmallVector<Instruction *> Exits;
  EscapeEnumerator Escapes(F, "matrix.cleanup",
                           /*HandleExceptions=*/!T.isOSWindows() &&
                               !T.isWasm());
  while (Builder *B = Escapes.Next())
    Exits.push_back(&*B->GetInsertPoint());
  for (Instruction *Exit : Exits) {
    Builder B(Exit);
    for (Value *Cell : Cells)
      emitRelease(B, Cell);
  }
}

} // namespace tessera::matrix
