//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// docs/wmma.md lets a constant in a tile's pointer or stride break the rule of
/// alignment. This finds such constants at any level of optimisation, so it
/// follows values through local variables and calls. In doubt it finds one: the
/// check of each instruction's own alignment remains.
///
//===----------------------------------------------------------------------===//

#include "Program/Marks.h"
#include "Translate/Steps.h"
#include "compat/IR.h"
#include "compat/Transforms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tessera::sim {
namespace {

class ConstantSearch {
public:
  ConstantSearch(uint64_t Alignment, const DataLayout &DL)
      : Alignment(Alignment), DL(DL) {}

  /// Whether a constant misaligns \p V, which counts units of \p Scale bytes.
  bool misaligns(const Value *V, uint64_t Scale) {
    Scale %= Alignment;
    return Scale && Seen.insert({V, Scale}).second && examine(V, Scale);
  }

private:
  template <typename Values> bool anyOf(Values &&All, uint64_t Scale) {
    return any_of(All, [&](const Value *V) { return misaligns(V, Scale); });
  }
  bool examine(const Value *V, uint64_t Scale);
  bool examineAddress(const GEPOperator &GEP);
  bool examineLoad(const LoadInst &Load, uint64_t Scale);
  bool examineCall(const CallInst &Call, uint64_t Scale);

  uint64_t Alignment;
  const DataLayout &DL;
  DenseSet<std::pair<const Value *, uint64_t>> Seen;
};

} // namespace

bool ConstantSearch::examineAddress(const GEPOperator &GEP) {
  unsigned Bits = DL.getIndexTypeSizeInBits(GEP.getType());
  compat::ScaledIndices Scaled;
  APInt Offset(Bits, 0);
  GEP.collectOffset(DL, Bits, Scaled, Offset);
  return Offset.urem(Alignment) || misaligns(GEP.getPointerOperand(), 1) ||
         any_of(Scaled, [&](const auto &Term) {
           uint64_t Scale = Term.second.getZExtValue();
           // The size of a row, and not of an element.
           return (!isPowerOf2_64(Scale) && Scale % Alignment) ||
                  misaligns(Term.first, Scale);
         });
}

bool ConstantSearch::examineLoad(const LoadInst &Load, uint64_t Scale) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand(), 0);
  if (auto *Variable = dyn_cast<GlobalVariable>(Object))
    return Variable->isConstant();
  if (auto *A = dyn_cast<Argument>(Object);
      A && compat::isKernel(*A->getParent()))
    return false;
  // The optimiser would have seen through what is out of sight here.
  if (!isa<AllocaInst>(Object))
    return Load.getFunction()->hasOptNone();
  return any_of(instructions(Load.getFunction()), [&](const Instruction &I) {
    auto *Store = dyn_cast<StoreInst>(&I);
    return Store &&
           getUnderlyingObject(Store->getPointerOperand(), 0) == Object &&
           misaligns(Store->getValueOperand(), Scale);
  });
}

bool ConstantSearch::examineCall(const CallInst &Call, uint64_t Scale) {
  const Function *F = Call.getCalledFunction();
  if (isa<MinMaxIntrinsic>(Call))
    return anyOf(Call.args(), Scale);
  return F && any_of(*F, [&](const BasicBlock &Block) {
           return isa<ReturnInst>(Block.back()) &&
                  anyOf(Block.back().operands(), Scale);
         });
}

bool ConstantSearch::examine(const Value *V, uint64_t Scale) {
  const APInt *C = nullptr;
  const Value *X = nullptr;
  if (match(V, m_APInt(C)))
    return C->urem(Alignment) * Scale % Alignment;
  if (auto *GEP = dyn_cast<GEPOperator>(V))
    return examineAddress(*GEP);
  if (match(V, m_Shl(m_Value(X), m_APInt(C))))
    return misaligns(X, Scale << C->getLimitedValue(8));
  if (match(V, m_c_Mul(m_Value(X), m_APInt(C))))
    return C->isPowerOf2() ? misaligns(X, Scale * C->getZExtValue())
                           : C->urem(Alignment) * Scale % Alignment;
  if (auto *Load = dyn_cast<LoadInst>(V))
    return examineLoad(*Load, Scale);
  if (auto *Call = dyn_cast<CallInst>(V))
    return examineCall(*Call, Scale);
  if (auto *A = dyn_cast<Argument>(V))
    return any_of(A->getParent()->users(), [&](const User *U) {
      auto *Call = dyn_cast<CallInst>(U);
      return Call && Call->getCalledFunction() == A->getParent() &&
             misaligns(Call->getArgOperand(A->getArgNo()), Scale);
    });
  // The linker decides where these lie, so the lowering tests them.
  if (auto *Variable = dyn_cast<GlobalVariable>(V))
    return Variable->getPointerAlignment(DL) < Alignment;
  unsigned Opcode = Operator::getOpcode(V);
  bool Combines = Instruction::isCast(Opcode) ||
                  is_contained<unsigned>({Instruction::Add, Instruction::Sub,
                                          Instruction::Or, Instruction::Mul,
                                          Instruction::PHI, Instruction::Select,
                                          Instruction::Freeze},
                                         Opcode);
  return Combines && anyOf(cast<User>(V)->operands(), Scale);
}

void allowConstantMisalignment(Module &M) {
  for (StringRef Name : {"load_matrix_sync", "store_matrix_sync"}) {
    Function *Rule = M.getFunction((RulePrefix + Name).str());
    if (!Rule)
      continue;
    for (User *Check : Rule->users()) {
      auto Number = [&](TileOperand I) {
        return cast<ConstantInt>(Check->getOperand(I))->getZExtValue();
      };
      auto Finds = [&](TileOperand Value, uint64_t Alignment, uint64_t Scale) {
        return ConstantSearch(Alignment, M.getDataLayout())
            .misaligns(Check->getOperand(Value), Scale);
      };
      Constant *Any = ConstantInt::get(Type::getInt32Ty(M.getContext()), 1);
      bool ByStride =
          Finds(TileStride, 8 * Number(StrideAlignment), Number(ElementBits));
      if (ByStride || Finds(TilePointer, Number(PointerAlignment), 1))
        Check->setOperand(PointerAlignment, Any);
      if (ByStride)
        Check->setOperand(StrideAlignment, Any);
    }
  }
}

} // namespace tessera::sim
