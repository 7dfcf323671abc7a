//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints the tables of matrix units, for tests and for the manual's picture.
///
///     tessera-tables               verifies and lists every instruction
///     tessera-tables GPU FRAGMENT  lists the place of each element of each
///     lane
///
//===----------------------------------------------------------------------===//

#include "IR/Verify.h"
#include "Target/WaveTarget.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace tessera;

static Error listInstructions() {
  for (const MatrixUnit &Unit : MatrixUnit::all()) {
    if (Error E = Unit.verify())
      return E;
    for (const MatrixInstruction &I : Unit.Instructions)
      if (compat::isAvailable(I.Intrinsic))
        outs() << join_items(
                      '\t', Unit.Name, Intrinsic::getBaseName(I.Intrinsic),
                      I.Form.Size.name(), nameOf(I.A), nameOf(I.B),
                      nameOf(I.Sum), I.Form.A, I.Form.B, I.Form.D,
                      I.Scales ? I.Scales->A : "", I.Scales ? I.Scales->B : "")
               << '\n';
  }
  return Error::success();
}

static Error listPlaces(StringRef GPU, StringRef Name) {
  std::optional<Fragment> F = Fragment::parse(Name);
  if (!F)
    return fail("'{0}' is not a fragment, such as acc_m16n16k16_f32", Name);
  if (Error E = F->verify())
    return E;
  Triple T(GPU.starts_with("sm_") ? "nvptx64" : "amdgcn");
  WaveTarget Target(Processor::get(T, GPU, "+ptx87"), Options());
  if (Error E = Target.check({WmmaOp::Row, {*F}}))
    return E;

  Layout L = Target.layoutOf(*F);
  for (unsigned Lane : seq(Target.waveSize())) {
    Coord First;
    for (auto [Bit, Step] : enumerate(L.LaneBits))
      First = Lane >> Bit & 1 ? First + Step : First;
    for (auto [Index, E] : enumerate(L.Elements))
      outs() << formatv("{0} {1} {2} {3}\n", Lane, Index, First.Row + E.Row,
                        First.Col + E.Col);
  }
  return Error::success();
}

int main(int Count, char **Arguments) {
  ExitOnError Check("tessera-tables: ");
  Check(Count == 1   ? listInstructions()
        : Count == 3 ? listPlaces(Arguments[1], Arguments[2])
                     : fail("usage: tessera-tables [GPU FRAGMENT]"));
}
