//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The tables of vector registers, processor tunings and dot-product
/// instructions.
///
//===----------------------------------------------------------------------===//

#include "Target/VectorUnit.h"
#include "Target/Processor.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

using namespace Intrinsic;
using Dot = DotInstruction;
constexpr Element F16 = Element::F16, BF16 = Element::BF16, S8 = Element::S8,
                  U8 = Element::U8, S16 = Element::S16, U16 = Element::U16;

struct RegisterRow {
  StringLiteral Needs;
  unsigned Bits, Registers;
  bool HasFMA, HasMasks;
};

// Of the registers, the first row that the target meets applies.
// clang-format off
constexpr RegisterRow RegisterRows[] = {
    {"avx512bw avx512vl",        512, 32, true,  true},
    {"avx512f",                  512, 32, true,  false},
    {"fma",                      256, 16, true,  false},
    {"avx",                      256, 16, false, false},
    {"sse2",                     128, 16, false, false},
    {"aarch64 neon !big-endian", 128, 32, true,  false},
    {"amdgcn",                     0, 64, true,  false},
    {"nvptx",                      0, 64, true,  false}};

constexpr Dot DotRows[] = {
    {"avx512bf16 avx512vl", "vdpbf16ps", BF16, BF16, Dot::SumFirst,
     {x86_avx512bf16_dpbf16ps_128, x86_avx512bf16_dpbf16ps_256, x86_avx512bf16_dpbf16ps_512}},
    {"avx512vnni avx512vl avx512bw", "vpdpbusd", U8, S8, Dot::SumFirst,
     {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}},
    {"avx512vnni avx512vl avx512bw", "vpdpwssd", S16, S16, Dot::SumFirst,
     {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256, x86_avx512_vpdpwssd_512}},
    {"avxvnni", "vpdpbusd", U8, S8, Dot::SumFirst,
     {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256}},
    {"avxvnni", "vpdpwssd", S16, S16, Dot::SumFirst,
     {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256}},
    {"avx512bw", "vpmaddwd", S16, S16, Dot::NoSum,
     {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd, x86_avx512_pmaddw_d_512}},
    {"avx2", "vpmaddwd", S16, S16, Dot::NoSum, {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd}},
    {"sse2", "pmaddwd", S16, S16, Dot::NoSum, {x86_sse2_pmadd_wd}},

    {"bf16",    "bfdot", BF16, BF16, Dot::SumFirst, {aarch64_neon_bfdot}},
    {"dotprod", "sdot",  S8,   S8,   Dot::SumFirst, {aarch64_neon_sdot}},
    {"dotprod", "udot",  U8,   U8,   Dot::SumFirst, {aarch64_neon_udot}},
    {"i8mm",    "usdot", U8,   S8,   Dot::SumFirst, {aarch64_neon_usdot}},

    // Before gfx10, v_dot2_f32_f16 flushes subnormals, which only bf16 may do.
    {"dot10-insts gfx10-insts", "v_dot2_f32_f16", F16, F16, Dot::Clamp, {amdgcn_fdot2}},
    {"dot12-insts", "v_dot2_f32_bf16", BF16, BF16, Dot::Clamp,     {amdgcn_fdot2_f32_bf16}},
    {"dot1-insts",  "v_dot4_i32_i8",   S8,   S8,   Dot::Clamp,     {amdgcn_sdot4}},
    {"dot7-insts",  "v_dot4_u32_u8",   U8,   U8,   Dot::Clamp,     {amdgcn_udot4}},
    {"dot8-insts",  "v_dot4_i32_iu8",  S8,   S8,   Dot::SignClamp, {amdgcn_sudot4}},
    {"dot8-insts",  "v_dot4_i32_iu8",  U8,   S8,   Dot::SignClamp, {amdgcn_sudot4}},
    {"dot2-insts",  "v_dot2_i32_i16",  S16,  S16,  Dot::Clamp,     {amdgcn_sdot2}},
    {"dot2-insts",  "v_dot2_u32_u16",  U16,  U16,  Dot::Clamp,     {amdgcn_udot2}},

    {"sm_61", "dp4a.s32.s32", S8, S8, Dot::SumLast, {nvvm_idp4a_s_s}},
    {"sm_61", "dp4a.u32.u32", U8, U8, Dot::SumLast, {nvvm_idp4a_u_u}},
    {"sm_61", "dp4a.u32.s32", U8, S8, Dot::SumLast, {nvvm_idp4a_u_s}}};
// clang-format on

struct TuningRow {
  StringLiteral Prefix;
  unsigned DatapathBits;
};

/// AMD's Zen cores, which all add and shuffle beside their multipliers.
constexpr TuningRow ZenTunings[] = {{"znver1", 128},
                                    {"znver2", 256},
                                    {"znver3", 256},
                                    {"znver4", 256},
                                    {"znver", 512}};

StringRef attribute(const Function &F, StringRef Name) {
  return F.getFnAttribute(Name).getValueAsString();
}

/// Takes away what the mode of \p F forbids, though its features list it.
void applyMode(VectorUnit &Unit, const Function &F) {
  // Streaming mode has no Neon. The back end finds other code for plain vector
  // arithmetic, but not for an intrinsic.
  if (mayStream(F))
    Unit.Dots.clear();

  // These sanitizers overlook some or all of an access that is masked, or wider
  // than 16 bytes. MemorySanitizer takes an unknown intrinsic for a use.
  for (Attribute::AttrKind Sanitizer :
       {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
        Attribute::SanitizeThread, Attribute::SanitizeMemory}) {
    if (!F.hasFnAttribute(Sanitizer))
      continue;
    Unit.Bits = Unit.MinBits;
    Unit.HasMasks = false;
    if (Sanitizer == Attribute::SanitizeMemory)
      Unit.Dots.clear();
  }

  // The dot products of floats ignore the rounding mode and raise no flags.
  if (F.hasFnAttribute(Attribute::StrictFP))
    erase_if(Unit.Dots, [](const Dot *Row) { return !isInteger(Row->A); });
}

bool forbidsVectors(const Function &F) {
  return F.hasFnAttribute(Attribute::NoImplicitFloat) ||
         attribute(F, "use-soft-float") == "true" ||
         attribute(F, "target-features").contains("+soft-float");
}

void tune(VectorUnit &Unit, const Function &F) {
  // Set only by -mprefer-vector-width; a processor's own preference is for code
  // that is not all arithmetic.
  if (unsigned Bits = F.getFnAttributeAsParsedInteger("prefer-vector-width", 0))
    Unit.Bits = std::min(Unit.Bits, std::max(bit_floor(Bits), Unit.MinBits));

  StringRef CPU = attribute(F, "tune-cpu");
  if (CPU.empty())
    CPU = attribute(F, "target-cpu");
  for (const TuningRow &Row : ZenTunings) {
    if (CPU.starts_with(Row.Prefix)) {
      Unit.DatapathBits = Row.DatapathBits;
      Unit.HasSeparateAdders = true;
      return;
    }
  }
}

} // namespace

bool mayStream(const Function &F) {
  auto Streams = [](const Function &G) {
    return G.hasFnAttribute("aarch64_pstate_sm_enabled") ||
           G.hasFnAttribute("aarch64_pstate_sm_compatible") ||
           G.hasFnAttribute("aarch64_pstate_sm_body");
  };
  return F.getParent()->getTargetTriple().isAArch64() &&
         (Streams(F) || (F.hasFnAttribute(Attribute::AlwaysInline) &&
                         any_of(*F.getParent(), Streams)));
}

unsigned VectorUnit::width(Type *T) const {
  // Arithmetic on 16-bit floats is done in float.
  unsigned Width = T->is16bitFPTy() ? 32 : T->getScalarSizeInBits();
  return Width <= 64 && isPowerOf2_32(Width) ? std::max(Bits / Width, 1U) : 1;
}

VectorUnit VectorUnit::of(const Function &F) {
  const Processor &P = Processor::of(F);
  VectorUnit Unit;
  Unit.IsGPU = P.meets("gpu");
  const RegisterRow *Row = P.firstMet(RegisterRows);
  if (!Row || (!Unit.IsGPU && forbidsVectors(F)))
    return Unit;
  Unit.Bits = Unit.RegisterBits = Row->Bits;
  Unit.MinBits = std::min(Row->Bits, 128U);
  Unit.Registers = P.meets("x86 !64-bit") ? 8 : Row->Registers;
  Unit.HasFMA = Row->HasFMA;
  Unit.HasMasks = Row->HasMasks;
  Unit.ConvertsHalves = !P.meets("x86 !f16c");
  for (const Dot &Instruction : DotRows)
    if (P.meets(Instruction.Needs))
      Unit.Dots.push_back(&Instruction);
  applyMode(Unit, F);
  tune(Unit, F);
  return Unit;
}

} // namespace tessera
