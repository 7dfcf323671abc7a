//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of AMX's, SME's and Arm's MMLA instructions.
///
//===----------------------------------------------------------------------===//

#include "Target/MatrixInstructions.h"
#include "IR/Options.h"
#include "Target/Processor.h"
#include "Target/VectorUnit.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;

namespace tessera {
namespace {

using namespace Intrinsic;
using Row = MatrixInstruction;
constexpr Element F16 = Element::F16, BF16 = Element::BF16, F32 = Element::F32,
                  F64 = Element::F64, S8 = Element::S8, U8 = Element::U8;

// The first row that fits applies.
// clang-format off
constexpr Row Rows[] = {
    {"amx-int8", Row::AMX, "tdpbssd",   S8,   S8,   x86_tdpbssd},
    {"amx-int8", Row::AMX, "tdpbsud",   S8,   U8,   x86_tdpbsud},
    {"amx-int8", Row::AMX, "tdpbusd",   U8,   S8,   x86_tdpbusd},
    {"amx-int8", Row::AMX, "tdpbuud",   U8,   U8,   x86_tdpbuud},
    {"amx-bf16", Row::AMX, "tdpbf16ps", BF16, BF16, x86_tdpbf16ps},
    {"amx-fp16", Row::AMX, "tdpfp16ps", F16,  F16,  x86_tdpfp16ps},

    {"sme",        Row::SME, "fmopa",  F32,  F32,  aarch64_sme_mopa},
    {"sme-f64f64", Row::SME, "fmopa",  F64,  F64,  aarch64_sme_mopa},
    {"sme",        Row::SME, "fmopa",  F16,  F16,  aarch64_sme_mopa_wide},
    {"sme",        Row::SME, "bfmopa", BF16, BF16, aarch64_sme_mopa_wide},
    {"sme",        Row::SME, "smopa",  S8,   S8,   aarch64_sme_smopa_wide},
    {"sme",        Row::SME, "sumopa", S8,   U8,   aarch64_sme_sumopa_wide},
    {"sme",        Row::SME, "usmopa", U8,   S8,   aarch64_sme_usmopa_wide},
    {"sme",        Row::SME, "umopa",  U8,   U8,   aarch64_sme_umopa_wide},

    {"i8mm", Row::MMLA, "smmla",  S8,   S8,   aarch64_neon_smmla,  aarch64_sve_smmla},
    {"i8mm", Row::MMLA, "ummla",  U8,   U8,   aarch64_neon_ummla,  aarch64_sve_ummla},
    {"i8mm", Row::MMLA, "usmmla", U8,   S8,   aarch64_neon_usmmla, aarch64_sve_usmmla},
    {"bf16", Row::MMLA, "bfmmla", BF16, BF16, aarch64_neon_bfmmla, aarch64_sve_bfmmla}};
// clang-format on

/// By LLVM's models, MMLA takes twice the time of a dot product on Ampere's
/// first cores and on Oryon. It has no model of Apple's.
bool gainsFromMMLA(StringRef CPU) {
  return !is_contained({"ampere1", "ampere1a", "oryon-1"}, CPU) &&
         !CPU.starts_with("apple-");
}

bool mayUse(Row::Family Unit, const Function &F, const Processor &P) {
  bool WantsTiles = Options::of(F).CPU == CPUUnit::Matrix;
  switch (Unit) {
  case Row::AMX:
    return WantsTiles && P.meets("x86 64-bit");
  case Row::SME:
    // A function with state in ZA would have to save it round each product, and
    // one that runs in either mode would have to ask the run-time library
    // which.
    return WantsTiles && P.meets("aarch64") && !mayHoldZA(F) &&
           !F.hasFnAttribute("aarch64_pstate_sm_compatible");
  case Row::MMLA:
    return P.meets("aarch64 neon") && !mayStream(F) &&
           gainsFromMMLA(tuningOf(F));
  }
  llvm_unreachable("unknown family");
}

} // namespace

const MatrixInstruction *MatrixInstruction::find(const Function &F, Element A,
                                                 Element B, bool HasTiles) {
  const Processor &P = Processor::of(F);
  // Sanitizers see no access of a tile. No row raises floating-point
  // exceptions.
  if (!VectorUnit::of(F).Bits || P.meets("big-endian") || isSanitized(F) ||
      (F.hasFnAttribute(Attribute::StrictFP) && !isInteger(A)))
    return nullptr;
  for (const Row &R : Rows) {
    bool Fits = (R.First == B && R.Second == A) ||
                (!R.hasTiles() && R.First == A && R.Second == B);
    if (Fits && R.hasTiles() == HasTiles && P.meets(R.Needs) &&
        mayUse(R.Unit, F, P))
      return &R;
  }
  return nullptr;
}

} // namespace tessera
