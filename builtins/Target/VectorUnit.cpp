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
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/IntrinsicsWebAssembly.h"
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
    {"riscv !big-endian v zvl512b",          512, 32, true,  false},
    {"riscv !big-endian v zvl256b",          256, 32, true,  false},
    {"riscv !big-endian v",                  128, 32, true,  false},
    // WebAssembly has as many registers as its host, which may be an x86.
    {"simd128 relaxed-simd",     128, 16, true,  false},
    {"simd128",                  128, 16, false, false},
    {"amdgcn",                     0, 64, true,  false},
    {"nvptx",                      0, 64, true,  false}};

// RISC-V's vectors are multiples of 64 bits. Registers work in pairs until one
// alone holds 512 bits, and the first is kept for masks.
constexpr RegisterRow ScalableRows[] = {
    {"aarch64 !big-endian", 128, 32, true, true},
    {"riscv !big-endian v zvl512b",      64, 31, true, true},
    {"riscv !big-endian v",             128, 15, true, true}};

constexpr Dot ScalableDotRows[] = {
    {"aarch64 bf16", "bfdot", BF16, BF16, Dot::SumFirst, {aarch64_sve_bfdot}},
    {"aarch64",      "sdot",  S8,   S8,   Dot::SumFirst, {aarch64_sve_sdot}},
    {"aarch64",      "udot",  U8,   U8,   Dot::SumFirst, {aarch64_sve_udot}},
    {"aarch64 i8mm", "usdot", U8,   S8,   Dot::SumFirst, {aarch64_sve_usdot}}};

constexpr Dot DotRows[] = {
    {"avx10.2", "vdpphps", F16, F16, Dot::SumFirst,
     {x86_avx10_vdpphps_128, x86_avx10_vdpphps_256, x86_avx10_vdpphps_512}},
    {"avx512bf16 avx512vl", "vdpbf16ps", BF16, BF16, Dot::SumFirst,
     {x86_avx512bf16_dpbf16ps_128, x86_avx512bf16_dpbf16ps_256, x86_avx512bf16_dpbf16ps_512}},
    {"avx512vnni avx512vl", "vpdpbusd", U8, S8, Dot::SumFirst,
     {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}},
    {"avx512vnni avx512vl", "vpdpwssd", S16, S16, Dot::SumFirst,
     {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256, x86_avx512_vpdpwssd_512}},
    // A clone for one feature does not get AVX512VL with it.
    {"avx512bf16 !avx512vl", "vdpbf16ps", BF16, BF16, Dot::SumFirst,
     {not_intrinsic, not_intrinsic, x86_avx512bf16_dpbf16ps_512}},
    {"avx512vnni !avx512vl", "vpdpbusd", U8, S8, Dot::SumFirst,
     {not_intrinsic, not_intrinsic, x86_avx512_vpdpbusd_512}},
    {"avx512vnni !avx512vl", "vpdpwssd", S16, S16, Dot::SumFirst,
     {not_intrinsic, not_intrinsic, x86_avx512_vpdpwssd_512}},
    {"avxvnni", "vpdpbusd", U8, S8, Dot::SumFirst,
     {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256}},
    {"avxvnni", "vpdpwssd", S16, S16, Dot::SumFirst,
     {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256}},
    {"avx10.2", "vpdpbssd", S8, S8, Dot::SumFirst,
     {x86_avx2_vpdpbssd_128, x86_avx2_vpdpbssd_256, x86_avx10_vpdpbssd_512}},
    {"avx10.2", "vpdpbuud", U8, U8, Dot::SumFirst,
     {x86_avx2_vpdpbuud_128, x86_avx2_vpdpbuud_256, x86_avx10_vpdpbuud_512}},
    {"avx10.2", "vpdpwusd", U16, S16, Dot::SumFirst,
     {x86_avx2_vpdpwusd_128, x86_avx2_vpdpwusd_256, x86_avx10_vpdpwusd_512}},
    {"avx10.2", "vpdpwuud", U16, U16, Dot::SumFirst,
     {x86_avx2_vpdpwuud_128, x86_avx2_vpdpwuud_256, x86_avx10_vpdpwuud_512}},
    // With AVX-512, a bias costs less than vectors of half the width would.
    {"avxvnniint8 !avx512f", "vpdpbssd", S8, S8, Dot::SumFirst,
     {x86_avx2_vpdpbssd_128, x86_avx2_vpdpbssd_256}},
    {"avxvnniint8 !avx512f", "vpdpbsud", S8, U8, Dot::SumFirst,
     {x86_avx2_vpdpbsud_128, x86_avx2_vpdpbsud_256}},
    {"avxvnniint8 !avx512f", "vpdpbuud", U8, U8, Dot::SumFirst,
     {x86_avx2_vpdpbuud_128, x86_avx2_vpdpbuud_256}},
    {"avxvnniint16 !avx512f", "vpdpwusd", U16, S16, Dot::SumFirst,
     {x86_avx2_vpdpwusd_128, x86_avx2_vpdpwusd_256}},
    {"avxvnniint16 !avx512f", "vpdpwuud", U16, U16, Dot::SumFirst,
     {x86_avx2_vpdpwuud_128, x86_avx2_vpdpwuud_256}},
    {"avx512bw", "vpmaddwd", S16, S16, Dot::NoSum,
     {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd, x86_avx512_pmaddw_d_512}},
    {"avx2", "vpmaddwd", S16, S16, Dot::NoSum, {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd}},
    {"sse2", "pmaddwd", S16, S16, Dot::NoSum, {x86_sse2_pmadd_wd}},

    {"bf16",    "bfdot", BF16, BF16, Dot::SumFirst, {aarch64_neon_bfdot}},
    {"dotprod", "sdot",  S8,   S8,   Dot::SumFirst, {aarch64_neon_sdot}},
    {"dotprod", "udot",  U8,   U8,   Dot::SumFirst, {aarch64_neon_udot}},
    {"i8mm",    "usdot", U8,   S8,   Dot::SumFirst, {aarch64_neon_usdot}},

    // The relaxed dot product of bytes is exact only for 7 bits, so it has no row.
    {"simd128", "i32x4.dot_i16x8_s", S16, S16, Dot::NoSum, {wasm_dot}},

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

// clang-format off
constexpr Dot BytePairRows[] = {
    {"ssse3", "pmaddubsw", U8, S8, Dot::NoSum,
     {x86_ssse3_pmadd_ub_sw_128, x86_avx2_pmadd_ub_sw, x86_avx512_pmaddubs_w_512}}};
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

/// The tunings whose SVE vectors may be longer than Neon's. Every other core
/// that LLVM knows has 128 bits.
constexpr StringLiteral LongSVETunings[] = {
    "", "generic", "a64fx", "fujitsu-monaka", "neoverse-512tvb", "neoverse-v1"};

StringRef attribute(const Function &F, StringRef Name) {
  return F.getFnAttribute(Name).getValueAsString();
}

/// Whether \p F can use SVE, on vectors that may have more than 128 bits.
bool hasLongSVE(const Function &F, const Processor &P) {
  if (isStreaming(F))
    return P.meets("sme");
  if (!P.meets("sve"))
    return false;
  // -msve-vector-bits gives the length.
  if (Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
      Range.isValid() &&
      (Range.getVScaleRangeMin() > 1 || Range.getVScaleRangeMax() == 1U))
    return Range.getVScaleRangeMin() > 1;
  return is_contained(LongSVETunings, tuningOf(F));
}

/// Takes away what the mode of \p F forbids, though its features list it.
void applyMode(VectorUnit &Unit, const Function &F) {
  // Streaming mode has no Neon. The back end finds other code for plain vector
  // arithmetic, but not for an intrinsic.
  if (mayStream(F) && !Unit.IsScalable)
    Unit.Dots.clear();

  // These sanitizers overlook some or all of an access that is masked, or wider
  // than 16 bytes. MemorySanitizer takes an unknown intrinsic for a use.
  if (isSanitized(F)) {
    Unit.Bits = Unit.MinBits;
    Unit.HasMasks = false;
  }
  if (F.hasFnAttribute(Attribute::SanitizeMemory))
    Unit.Dots.clear();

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

  for (const TuningRow &Row : ZenTunings) {
    if (tuningOf(F).starts_with(Row.Prefix)) {
      Unit.DatapathBits = Row.DatapathBits;
      Unit.HasSeparateAdders = true;
      return;
    }
  }
}

VectorUnit describe(const Processor &P, const RegisterRow &Row,
                    ArrayRef<Dot> Dots) {
  VectorUnit Unit;
  Unit.IsGPU = P.meets("gpu");
  Unit.Bits = Unit.RegisterBits = Row.Bits;
  Unit.MinBits = std::min(Row.Bits, 128U);
  Unit.Registers = P.meets("x86 !64-bit") ? 8 : Row.Registers;
  Unit.HasFMA = Row.HasFMA;
  Unit.IndexesElements = P.meets("aarch64");
  Unit.TakesScalars = P.meets("riscv");
  Unit.HasWideningMultiply = P.meets("aarch64") || P.meets("riscv");
  Unit.HasMasks = Row.HasMasks;
  Unit.BytePairs = P.firstMet(BytePairRows);
  Unit.ConvertsHalves = !P.meets("x86 !f16c") && !P.meets("riscv !zvfhmin") &&
                        !P.meets("simd128");
  for (const Dot &Instruction : Dots)
    if (P.meets(Instruction.Needs) &&
        all_of(Instruction.Intrinsics, compat::isAvailable))
      Unit.Dots.push_back(&Instruction);
  return Unit;
}

} // namespace

StringRef tuningOf(const Function &F) {
  StringRef CPU = attribute(F, "tune-cpu");
  return CPU.empty() ? attribute(F, "target-cpu") : CPU;
}

bool isSanitized(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress) ||
         F.hasFnAttribute(Attribute::SanitizeThread) ||
         F.hasFnAttribute(Attribute::SanitizeMemory);
}

bool isStreaming(const Function &F) {
  return F.hasFnAttribute("aarch64_pstate_sm_enabled") ||
         F.hasFnAttribute("aarch64_pstate_sm_body");
}

bool mayHoldZA(const Function &F) {
  return any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
    StringRef Name = A.isStringAttribute() ? A.getKindAsString() : "";
    return Name.consume_front("aarch64_") &&
           (Name.ends_with("_za") || Name.ends_with("_zt0") ||
            Name == "za_state_agnostic");
  });
}

bool mayStream(const Function &F) {
  auto Streams = [](const Function &G) {
    return isStreaming(G) || G.hasFnAttribute("aarch64_pstate_sm_compatible");
  };
  return compat::tripleOf(*F.getParent()).isAArch64() &&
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
  const RegisterRow *Row = P.firstMet(RegisterRows);
  if (!Row || (!P.meets("gpu") && forbidsVectors(F))) {
    VectorUnit Scalars;
    Scalars.IsGPU = P.meets("gpu");
    return Scalars;
  }
  VectorUnit Unit = describe(P, *Row, DotRows);
  applyMode(Unit, F);
  tune(Unit, F);
  // Some instructions have only a form that is wider than the unit may use.
  erase_if(Unit.Dots, [&](const Dot *Row) {
    return !Row->Intrinsics[0] && Unit.Bits < Unit.RegisterBits;
  });
  return Unit;
}

std::optional<VectorUnit> VectorUnit::scalable(const Function &F) {
  const Processor &P = Processor::of(F);
  const RegisterRow *Row = P.firstMet(ScalableRows);
  if (!Row || forbidsVectors(F) || isSanitized(F) ||
      (P.meets("aarch64") && !hasLongSVE(F, P)))
    return std::nullopt;
  VectorUnit Unit = describe(P, *Row, ScalableDotRows);
  Unit.IsScalable = true;
  // SVE has both only for some positions of a vector.
  Unit.IndexesElements = false;
  Unit.HasWideningMultiply = P.meets("riscv");
  applyMode(Unit, F);
  return Unit;
}

} // namespace tessera
