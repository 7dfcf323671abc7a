//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A vector clock for millions of agents.
///
//===----------------------------------------------------------------------===//

#include "Machine/Clock.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;

namespace tessera::sim {

void Clock::Node::set(unsigned Slot, Time NewFloor, Link NewChild) {
  if (NewChild && NewChild->Latest <= NewFloor)
    NewChild = nullptr;
  Latest = std::max(Latest, NewChild ? NewChild->Latest : NewFloor);
  Floor[Slot] = NewFloor;
  Child[Slot] = std::move(NewChild);
}

void Clock::deepen() {
  Shift += Bits;
  if (!Root)
    return;
  auto *Above = new Node;
  Above->set(0, 0, std::move(Root));
  Root = Above;
}

Clock::Link Clock::raised(const Node *N, unsigned Shift, Agent Begin, Agent End,
                          Time Until) {
  auto *New = N ? new Node(*N) : new Node;
  Agent Span = Agent(1) << Shift;
  for (Agent First = alignDown(Begin, Span); First < End; First += Span) {
    unsigned Slot = First >> Shift;
    Agent From = std::max(Begin, First) - First;
    Agent To = std::min(End - First, Span);
    if (New->Floor[Slot] >= Until)
      continue;
    if (To - From == Span)
      New->set(Slot, Until, New->Child[Slot]);
    else
      New->set(Slot, New->Floor[Slot],
               raised(New->Child[Slot].get(), Shift - Bits, From, To, Until));
  }
  return New;
}

void Clock::raise(Agent First, unsigned Count, Time Until) {
  while ((First + Count - 1) >> Shift >= Fanout)
    deepen();
  Root = raised(Root.get(), Shift, First, First + Count, Until);
}

void Clock::raiseEach(Agent First, uint64_t Mask, Time Until) {
  while (Mask) {
    unsigned Start = countr_zero(Mask), Count = countr_one(Mask >> Start);
    raise(First + Start, Count, Until);
    Mask &= ~maskTrailingOnes<uint64_t>(Start + Count);
  }
}

Clock::Link Clock::joined(const Link &A, const Link &B) {
  if (!A || !B || A == B)
    return A ? A : B;
  Node Both;
  for (unsigned I = 0; I < Fanout; ++I)
    Both.set(I, std::max(A->Floor[I], B->Floor[I]),
             joined(A->Child[I], B->Child[I]));
  for (const Link *Same : {&B, &A})
    if (Both.Floor == (*Same)->Floor && Both.Child == (*Same)->Child)
      return *Same;
  return new Node(std::move(Both));
}

void Clock::joinDifferent(const Clock &Other) {
  Clock Deep = Other;
  while (Deep.Shift < Shift)
    Deep.deepen();
  while (Shift < Deep.Shift)
    deepen();
  Root = joined(Root, Deep.Root);
}

uint64_t Clock::knows(Agent First, uint64_t Mask, Time When) const {
  uint64_t Known = 0;
  while (Mask) {
    Agent Who = First + countr_zero(Mask);
    if (!Root || Who >> Shift >= Fanout)
      break;
    // Go down to the slot that decides, which may do so for others too.
    const Node *N = Root.get();
    unsigned Level = Shift, Slot = Who >> Shift;
    while (N->Floor[Slot] <= When && N->Child[Slot]) {
      N = N->Child[Slot].get();
      Level -= Bits;
      Slot = (Who >> Level) % Fanout;
    }
    Agent End = ((Who >> Level) + 1) << Level;
    uint64_t Decided =
        Mask & maskTrailingOnes<uint64_t>(std::min<Agent>(End - First, 64));
    Known |= N->Floor[Slot] > When ? Decided : 0;
    Mask &= ~Decided;
  }
  return Known;
}

} // namespace tessera::sim
