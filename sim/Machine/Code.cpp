//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A module's device code, as the machine runs it.
///
//===----------------------------------------------------------------------===//

#include "Machine/Code.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

Code::Code(const ModuleTables &Tables, Models ModelOf)
    : Tables(Tables),
      Info(ModuleInfo::deserialize({Tables.Info, Tables.InfoSize})) {
  for (const ActionInfo &A : Info.Actions) {
    StringRef Name = A.Name;
    if (Name.consume_front("__tessera_sim_"))
      Name.consume_front("rule.") || Name.consume_front("ptx.");
    SmallVector<unsigned> Offsets = {0};
    for (unsigned Size : A.Shape.OperandSizes)
      Offsets.push_back(Offsets.back() + Size);
    Offsets.push_back(Offsets.back() + A.Shape.ResultSize);
    Actions.push_back({Name.str(),
                       A.IsOperation ? ModelOf(A, Info.Target) : Operation(),
                       Offsets, A.Memory});
  }
  for (const SiteInfo &S : Info.Sites)
    Sites.push_back({&Actions[S.Action], &S});
}

const Place *Code::intern(const Site &At, const Place *Caller) {
  const Place *&P = Known[{&At, Caller}];
  if (!P)
    P = &Places.emplace_back(Place{&At, Caller});
  return P;
}

SmallVector<const SourceLine *> Code::linesOf(const Place *P) const {
  SmallVector<const SourceLine *> Lines;
  for (; P; P = P->Caller)
    for (unsigned I = P->At->Info->Line; I; I = Info.Lines[I].InlinedAt)
      if (Info.Lines[I].Line)
        Lines.push_back(&Info.Lines[I]);
  auto IsLibrary = [](const SourceLine *L) { return L->IsLibrary; };
  if (!all_of(Lines, IsLibrary))
    erase_if(Lines, IsLibrary);
  return Lines;
}

std::string Code::describe(const Place *P) const {
  SmallVector<const SourceLine *> Lines = linesOf(P);

  constexpr size_t MaxLines = 32;
  std::string Text;
  for (const SourceLine *L : ArrayRef(Lines).take_front(MaxLines))
    Text +=
        formatv("\n  {0} {1}:{2} in {3}", Text.empty() ? "at" : "called from",
                L->File, L->Line, L->Function);
  if (Lines.size() > MaxLines)
    Text += formatv("\n  and {0} more callers", Lines.size() - MaxLines);
  return Text;
}

bool isBefore(const Place *A, const Place *B) {
  auto Path = [](const Place *P) {
    SmallVector<const Site *> Sites;
    for (; P; P = P->Caller)
      Sites.push_back(P->At);
    return Sites;
  };
  if (A == B)
    return false;
  SmallVector<const Site *> ToA = Path(A), ToB = Path(B);
  for (auto [X, Y] : zip(reverse(ToA), reverse(ToB)))
    if (X != Y)
      return X->Info->Order < Y->Info->Order;
  return false;
}

} // namespace tessera::sim
