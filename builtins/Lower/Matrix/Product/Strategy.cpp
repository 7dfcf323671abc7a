//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The choice among the ways to emit a product.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Strategy.h"
#include "Lower/Matrix/Emit/Outline.h"
#include "Lower/Matrix/Product/Blocks.h"
#include "Lower/Matrix/Product/PanelBlocks.h"
#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Lower/Matrix/Product/Panels/Words.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using ore::NV;

namespace tessera::matrix {

/// The operation that sums as \p P must, if there is one.
static std::optional<PanelOp> operationFor(const Product &P,
                                           const VectorUnit &Unit) {
  auto ElementOf = [](Type *T, bool IsSigned) -> std::optional<Element> {
    for (Element E :
         {Element::F16, Element::BF16, Element::F32, Element::F64,
          IsSigned ? Element::S8 : Element::U8,
          IsSigned ? Element::S16 : Element::U16, Element::I32, Element::I64})
      if (typeOf(E, T->getContext()) == T)
        return E;
    return std::nullopt;
  };
  auto A = ElementOf(P.operandType(), P.IsASigned),
       B = ElementOf(P.operandType(), P.IsBSigned),
       C = ElementOf(Multiplier::choose(P, Unit).Sum, true);
  if (!A || !B || !C || !PanelOp{*A, *B, *C}.hasValidElements())
    return std::nullopt;
  return PanelOp{*A, *B, *C};
}

std::optional<Strategy::PanelChoice> Strategy::choosePanels() const {
  const Machine &Target = Tree.shared().Target;
  const Function &F = *P.Result->getFunction();
  Builder &B = Tree.builder();
  if (Target.IsCompact || !P.MayFuse || !P.MayReorder ||
      B.getIsFPConstrained() || !isWorthACall(P))
    return std::nullopt;
  std::optional<PanelOp> Op = operationFor(P, Target.Unit);
  if (!Op)
    return std::nullopt;

  unsigned M = P.Size.M, N = P.Size.N,
           Steps = divideCeil(P.Size.K, Op->depth());
  if (auto *Use = MatrixInstruction::find(F, Op->A, Op->B, /*HasTiles=*/true))
    if (repaysTiles(B, B.getInt64(M), B.getInt64(N), B.getInt64(Steps)) ==
        B.getTrue())
      return {
          {*Op, Use->Name,
           Use->Unit == MatrixInstruction::AMX ? "AMX tiles" : "SME tiles"}};

  // A Kernel has no call, and copies A as part of its first tile. Here the copy
  // is a pass of its own, which takes some columns to repay.
  constexpr unsigned MinWords = 4096, MinEdge = 8;
  if (uint64_t(M) * N * Steps < MinWords || std::min(M, Steps) < MinEdge ||
      (N < MinEdge && (Op->depth() > 1 || !matchLoad(*P.A))))
    return std::nullopt;
  std::optional<VectorUnit> Scalable = VectorUnit::scalable(F);
  StringRef Registers = Scalable ? "scalable vectors" : "vectors";
  if (auto *Use = MatrixInstruction::find(F, Op->A, Op->B, /*HasTiles=*/false))
    return {{*Op, Use->Name, Registers}};
  if (!Scalable)
    return std::nullopt;
  WordMultiplier W = WordMultiplier::choose(*Op, *Scalable, B.getContext());
  return {
      {*Op, W.IsWidening ? "widening multiply-add" : W.Mul.name(), Registers}};
}

Strategy::Strategy(Reader &Tree, const Product &P, Value *Expression,
                   bool KeepsSums, OptimizationRemarkEmitter &Remarks)
    : Tree(Tree), P(P), Expression(Expression), Remarks(Remarks),
      OnPanels(choosePanels()) {
  if (OnPanels)
    return;
  Whole.emplace(Tree, P, Expression, KeepsSums);
  Chosen = Whole->fitsStack() ? Kind::Vectors : Kind::Blocks;
}

void Strategy::report(StringRef Instruction,
                      function_ref<void(OptimizationRemark &)> Detail) const {
  Remarks.emit([&] {
    OptimizationRemark Remark("tessera", "Product", P.Result);
    Remark << NV("M", P.Size.M) << "x" << NV("N", P.Size.N) << "x"
           << NV("K", P.Size.K) << " product of "
           << NV("Element", P.operandType()) << " uses "
           << NV("Instruction", Instruction);
    Detail(Remark);
    return Remark;
  });
}

void Strategy::report(const Kernel &Code) const {
  report(Code.multiplier().name(), [&](OptimizationRemark &Remark) {
    for (const Panel &Band : Code.plan().Panels) {
      Remark << (Band.First ? " and " : " in ") << NV("Rows", Band.Rows) << "x"
             << NV("Columns", Band.Columns) << " tiles (vectors of "
             << NV("Width", Band.Width);
      if (Band.Spread > 1)
        Remark << ", " << NV("Spread", Band.Spread) << " to an element";
      Remark << (Code.plan().IsDense ? ", shared by columns" : "")
             << (Band.IsPacked ? ", A packed)" : ")");
    }
  });
}

void Strategy::emit(const View &To) {
  switch (Chosen) {
  case Kind::Panels:
    report(OnPanels->Instruction, [&](OptimizationRemark &Remark) {
      Remark << " in " << NV("Registers", OnPanels->Registers)
             << " (on panels)";
    });
    return emitOnPanels(Tree, P, Expression, To, OnPanels->Op);
  case Kind::Vectors:
    report(*Whole);
    return Whole->emit(To);
  case Kind::Blocks:
    return emitInBlocks(Tree, P, Expression, To,
                        [&](const Kernel &Code) { report(Code); });
  }
}

Pieces Strategy::emit() {
  assert(!needsMemory() && "the result cannot stay in registers");
  report(*Whole);
  return Whole->emit();
}

} // namespace tessera::matrix
