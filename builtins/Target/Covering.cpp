//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Matches the layouts of fragments with those of an instruction.
///
//===----------------------------------------------------------------------===//

#include "Target/Covering.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace tessera {

static SmallVector<unsigned> termsOf(const Layout &L) {
  SmallVector<unsigned> Columns;
  for (Coord E : L.Elements)
    if (E.Row == 0)
      Columns.push_back(E.Col);
  sort(Columns);
  return Columns;
}

CoveredOperand::CoveredOperand(Layout Held, Layout Wanted)
    : Held(std::move(Held)), Wanted(std::move(Wanted)),
      HeldTerms(termsOf(this->Held)), WantedTerms(termsOf(this->Wanted)) {}

std::optional<CoveredOperand> CoveredOperand::of(Layout Held, Layout Wanted) {
  // A lane bit that steps along K must do so in both. One that selects copies
  // in the instruction must select copies in the fragment.
  for (auto [Ours, Theirs] : zip_equal(Held.LaneBits, Wanted.LaneBits))
    if ((Ours.Col != 0) != (Theirs.Col != 0) || (Ours && !Theirs))
      return std::nullopt;
  CoveredOperand Result(std::move(Held), std::move(Wanted));
  return Result.mapRows() ? std::optional(std::move(Result)) : std::nullopt;
}

/// \returns whether the lane's rows make whole pieces.
bool CoveredOperand::mapRows() {
  for (auto [Ours, Theirs] : zip_equal(Held.LaneBits, Wanted.LaneBits))
    if (Theirs.Row)
      RowMap.emplace_back(Theirs.Row, Ours.Row);
  // If the lane has too few rows, the instruction computes some of them twice.
  Layout Ours = Held.rowsOnly(), Theirs = Wanted.rowsOnly();
  while (Ours.size() > 1 && Theirs.size() > 1) {
    if (Ours.size() % 2)
      return false;
    RowMap.emplace_back(Theirs.Elements[1].Row, Ours.Elements[1].Row);
    Ours = Ours.without(Ours.Elements[1]);
    Theirs = Theirs.without(Theirs.Elements[1]);
  }
  for (Coord E : Ours.Elements)
    Origins.push_back(E.Row);
  return true;
}

unsigned CoveredOperand::realRow(unsigned Row) const {
  unsigned Real = 0;
  for (auto [From, To] : RowMap)
    Real += Row & From ? To : 0;
  return Real;
}

/// The k that lane 0 gives for the instruction's \p Element; none for padding.
std::optional<unsigned> CoveredOperand::heldTerm(Coord Element,
                                                 unsigned Step) const {
  unsigned Rank = Step * WantedTerms.size() +
                  (find(WantedTerms, Element.Col) - WantedTerms.begin());
  return Rank < HeldTerms.size() ? std::optional(HeldTerms[Rank])
                                 : std::nullopt;
}

SmallVector<int> CoveredOperand::realTerms(unsigned Step) const {
  SmallVector<int> Terms;
  for (unsigned K : seq(Wanted.extent().Col)) {
    Coord Element{0, K};
    unsigned OfLane = 0;
    for (auto [Ours, Theirs] : zip_equal(Held.LaneBits, Wanted.LaneBits)) {
      OfLane += K & Theirs.Col ? Ours.Col : 0;
      Element = Element.without(Theirs);
    }
    std::optional<unsigned> Term = heldTerm(Element, Step);
    Terms.push_back(Term ? static_cast<int>(*Term + OfLane) : -1);
  }
  return Terms;
}

SmallVector<int, 16> CoveredOperand::indices(unsigned Origin,
                                             unsigned Step) const {
  SmallVector<int, 16> Picked;
  for (Coord E : Wanted.Elements) {
    std::optional<unsigned> Term = heldTerm(E, Step);
    Picked.push_back(Term ? Held.indexOf({Origin + realRow(E.Row), *Term})
                          : Held.size());
  }
  return Picked;
}

std::optional<Covering> Covering::of(const MatrixUnit &Unit,
                                     const InstructionForm &Form,
                                     const Fragment &A, const Fragment &B,
                                     const Fragment &C, bool IsTransposed) {
  Layout First = Unit.factorLayoutOf(A),
         Second = Unit.factorLayoutOf(B).transposed(),
         Accumulator = Unit.layoutOf(C);
  if (IsTransposed) {
    std::swap(First, Second);
    Accumulator = Accumulator.transposed();
  }
  std::optional<CoveredOperand> Left = CoveredOperand::of(
                                    First, Layout::parse(Form.A)),
                                Right = CoveredOperand::of(
                                    Second, Layout::parse(Form.B).transposed());
  if (!Left || !Right || Left->steps() != Right->steps() ||
      any_of(seq(Left->steps()), [&](unsigned Step) {
        return Left->realTerms(Step) != Right->realTerms(Step);
      }))
    return std::nullopt;

  Layout Sums, Hardware = Layout::parse(Form.D);
  auto Real = [&](Coord Place) {
    return Coord{Left->realRow(Place.Row), Right->realRow(Place.Col)};
  };
  append_range(Sums.LaneBits, map_range(Hardware.LaneBits, Real));
  for (unsigned Row : Left->origins())
    for (unsigned Col : Right->origins())
      for (Coord E : Hardware.Elements)
        Sums.Elements.push_back(Coord{Row, Col} + Real(E));
  return Covering{*Left, *Right, Accumulator, Sums, IsTransposed};
}

} // namespace tessera
