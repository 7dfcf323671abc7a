//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Which values of k each step of a tile multiplies.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_STEPPING_H
#define TESSERA_LOWER_MATRIX_PRODUCT_STEPPING_H

#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Plan.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

namespace tessera::matrix {

/// A short last group of steps may reach back, so that it is loaded whole. With
/// K = 7, two terms to a step and two steps to a group, the loads take terms
/// 0123 and 3456. The steps are 01 23 34 56, and the second 3 is cancelled.
/// If K is less than a load, only the last step reaches back. Without reaching
/// back the steps are 01 23 45 67, and the 7 is cancelled.
class Stepping {
public:
  /// Integers always reach back, so that B, which is read far more often than
  /// A, is read whole, and only A has the zeros.
  Stepping(const Panel &Form, const Multiplier &Mul, unsigned K, bool TurnsA)
      : K(K), Terms(Form.Spread * Mul.depth()),
        Load(Terms * (TurnsA ? Form.Group : 1)),
        ReachesBack((TurnsA || Mul.Sum->isIntegerTy()) && K >= Terms) {}

  unsigned size() const { return llvm::divideCeil(K, Terms); }
  /// The terms of one step.
  unsigned terms() const { return Terms; }
  /// How many steps start at a multiple of terms() and cancel nothing. They
  /// come first, and only they can be in a loop.
  unsigned regular() const {
    return (ReachesBack && K % Terms && K >= Load ? llvm::alignDown(K, Load)
                                                  : K) /
           Terms;
  }

  unsigned firstTerm(unsigned Step) const {
    return ReachesBack && Step >= regular() ? K - (size() - Step) * Terms
                                            : Step * Terms;
  }
  /// The first term of the load that has those of \p Step.
  unsigned firstLoaded(unsigned Step) const {
    unsigned First = llvm::alignDown(Step * Terms, Load);
    return K >= Load ? std::min(First, K - Load) : 0;
  }

  /// The terms that \p Step reads. Those from K on stand for zeros.
  llvm::SmallVector<unsigned> read(unsigned Step) const {
    return llvm::to_vector(llvm::seq(firstTerm(Step), firstTerm(Step) + Terms));
  }
  /// The same, with K in place of those that an earlier step has added.
  llvm::SmallVector<unsigned> added(unsigned Step) const {
    unsigned Done = std::min(Step, regular()) * Terms;
    return llvm::map_to_vector(
        read(Step), [&](unsigned Term) { return Term < Done ? K : Term; });
  }

private:
  unsigned K, Terms, Load;
  bool ReachesBack;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_STEPPING_H
