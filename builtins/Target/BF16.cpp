//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of bf16 instructions.
///
//===----------------------------------------------------------------------===//

#include "Target/BF16.h"
#include "Target/VectorUnit.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace tessera {
namespace {

/// A function's processor, as the table asks about it.
struct Processor {
  const Triple &Machine;
  StringRef Name, Features;

  bool has(StringRef Feature) const {
    return is_contained(split(Features, ','), Feature);
  }
  bool isSM(unsigned AtLeast) const {
    unsigned SM = 0;
    StringRef Digits = Name;
    return Machine.isNVPTX() && Digits.consume_front("sm_") &&
           !Digits.consumeInteger(10, SM) && SM >= AtLeast;
  }
  bool isGFX(unsigned Major, unsigned Minor) const {
    AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Name);
    return Version.Major == Major && Version.Minor == Minor;
  }
};

/// When a row's instructions give the portable result.
enum Exactness { Always, UnlessFloatFlushes, Never };

struct Row {
  bool (*Applies)(const Processor &);
  BF16Ops Ops;
  Exactness IsExact;
};

using Op = BF16Ops;
constexpr Row Rows[] = {
    // cvt.rn.bf16x2.f32, fma.rn.bf16x2, min.bf16x2
    {[](const Processor &P) { return P.isSM(80); },
     Op::FromFloat | Op::FMA | Op::MinMax, Always},
    // cvt.rn.bf16.f64, cvt.rn.bf16.s32, add.bf16x2, setp.bf16x2
    {[](const Processor &P) { return P.isSM(90); },
     Op::FromDouble | Op::FromInteger | Op::Add | Op::Compare, Always},
    // The assembler may fuse mul.bf16x2 with an addition.
    {[](const Processor &P) { return P.isSM(80); }, Op::Add | Op::Multiply,
     Never},
    // v_cvt_pk_bf16_f32
    {[](const Processor &P) { return P.isGFX(9, 5) || P.isGFX(12, 5); },
     Op::FromFloat, UnlessFloatFlushes},
    // Scalars take v_fma_mixlo_bf16, which rounds to `float` first.
    {[](const Processor &P) { return P.isGFX(12, 5); },
     Op::Add | Op::Multiply | Op::FMA, Never},
    // BFCVT, after FCVTXN for a `double`
    {[](const Processor &P) { return P.Machine.isAArch64() && P.has("+bf16"); },
     Op::FromFloat | Op::FromDouble, UnlessFloatFlushes},
    // vcvtneps2bf16 and AVX10.2's arithmetic flush, whatever MXCSR says.
    {[](const Processor &P) {
       return P.has("+avxneconvert") ||
              (P.has("+avx512bf16") && P.has("+avx512vl"));
     },
     Op::FromFloat, Never},
    {[](const Processor &P) { return P.has("+avx10.2"); },
     Op::Add | Op::Multiply | Op::FMA, Never},
};

} // namespace

BF16Target BF16Target::of(const Function &F) {
  Processor P{F.getParent()->getTargetTriple(),
              F.getFnAttribute("target-cpu").getValueAsString(),
              F.getFnAttribute("target-features").getValueAsString()};
  auto Keeps = [&](const fltSemantics &Format) {
    return F.getDenormalMode(Format) == DenormalMode::getIEEE();
  };

  BF16Target Target;
  Target.FloatFlushes =
      !Keeps(APFloat::IEEEsingle()) && Keeps(APFloat::BFloat());
  for (const Row &R : Rows) {
    // In streaming mode, AArch64's back end cannot convert a vector.
    if (!R.Applies(P) || mayStream(F))
      continue;
    bool IsExact = R.IsExact == Always ||
                   (R.IsExact == UnlessFloatFlushes && !Target.FloatFlushes);
    (IsExact ? Target.Exact : Target.Inexact) |= R.Ops;
  }

  if (P.Machine.isX86()) {
    Target.Moves = BF16Moves::CallRuntime;
    Target.Carrier = BF16Carrier::Half;
  } else if (P.Machine.isRISCV() || P.Machine.isLoongArch() ||
             P.Machine.isARM() || P.Machine.isThumb()) {
    Target.Moves = BF16Moves::CallRuntime;
  } else if (P.Machine.isAMDGCN() &&
             is_contained({6u, 7u}, AMDGPU::getIsaVersion(P.Name).Major)) {
    Target.Moves = BF16Moves::ThroughFloat;
    Target.Carrier = BF16Carrier::UpperHalfOfWord;
  }
  return Target;
}

} // namespace tessera
