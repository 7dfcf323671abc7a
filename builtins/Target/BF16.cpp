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
#include "Target/Processor.h"
#include "Target/VectorUnit.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {
namespace {

/// When a row's instructions give the portable result.
enum Exactness { Always, UnlessFloatFlushes, Never };

struct Row {
  StringLiteral Needs;
  BF16Ops Ops;
  Exactness IsExact;
};

using Op = BF16Ops;
constexpr Row Rows[] = {
    // cvt.rn.bf16x2.f32, fma.rn.bf16x2, min.bf16x2
    {"sm_80", Op::FromFloat | Op::FMA | Op::MinMax, Always},
    // cvt.rn.bf16.f64, cvt.rn.bf16.s32, add.bf16x2, setp.bf16x2
    {"sm_90", Op::FromDouble | Op::FromInteger | Op::Add | Op::Compare, Always},
    // The assembler may fuse mul.bf16x2 with an addition.
    {"sm_80", Op::Add | Op::Multiply, Never},
    // v_cvt_pk_bf16_f32
    {"gfx950-insts", Op::FromFloat, UnlessFloatFlushes},
    {"gfx1250-insts", Op::FromFloat, UnlessFloatFlushes},
    // Scalars take v_fma_mixlo_bf16, which rounds to `float` first.
    {"gfx1250-insts", Op::Add | Op::Multiply | Op::FMA, Never},
    // BFCVT, after FCVTXN for a `double`. LLVM 19 cannot select SVE's.
    {"aarch64 bf16 !sve", Op::FromFloat | Op::FromDouble, UnlessFloatFlushes},
    {"aarch64 bf16 llvm20", Op::FromFloat | Op::FromDouble, UnlessFloatFlushes},
    // vcvtneps2bf16 and AVX10.2's arithmetic flush, whatever MXCSR says.
    {"avxneconvert", Op::FromFloat, Never},
    {"avx512bf16 avx512vl", Op::FromFloat, Never},
    {"avx10.2", Op::Add | Op::Multiply | Op::FMA, Never},
};

struct MovesRow {
  StringLiteral Needs;
  BF16Moves Moves;
  BF16Carrier Carrier;
};

/// The back ends that may change a value that is only copied.
constexpr MovesRow InexactMoves[] = {
    {"x86", BF16Moves::CallRuntime, BF16Carrier::Half},
    {"arm", BF16Moves::CallRuntime, BF16Carrier::None},
    {"riscv", BF16Moves::CallRuntime, BF16Carrier::None},
    {"loongarch", BF16Moves::CallRuntime, BF16Carrier::None},
    {"gcn !gfx8-insts", BF16Moves::ThroughFloat, BF16Carrier::UpperHalfOfWord}};

} // namespace

BF16Target BF16Target::of(const Function &F) {
  const Processor &P = Processor::of(F);
  auto Keeps = [&](const fltSemantics &Format) {
    return F.getDenormalMode(Format) == DenormalMode::getIEEE();
  };

  BF16Target Target;
  Target.FloatFlushes =
      !Keeps(APFloat::IEEEsingle()) && Keeps(APFloat::BFloat());
  for (const Row &R : Rows) {
    // In streaming mode, AArch64's back end cannot convert a vector.
    if (!P.meets(R.Needs) || mayStream(F))
      continue;
    bool IsExact = R.IsExact == Always ||
                   (R.IsExact == UnlessFloatFlushes && !Target.FloatFlushes);
    (IsExact ? Target.Exact : Target.Inexact) |= R.Ops;
  }

  if (const MovesRow *Row = P.firstMet(InexactMoves)) {
    Target.Moves = Row->Moves;
    Target.Carrier = Row->Carrier;
  }
  return Target;
}

} // namespace tessera
