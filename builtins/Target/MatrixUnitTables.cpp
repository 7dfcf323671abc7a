//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rows. The instructions' register layouts are facts from the PTX ISA and
/// NVIDIA's CuTe, and from AMD's ISA guides and matrix instruction calculator.
/// A test compares each with those sources' tables.
///
//===----------------------------------------------------------------------===//

#include "Target/MatrixUnits.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::Intrinsic;

namespace tessera {
namespace {

using Arg = InstructionArgument;
constexpr FragmentUse Operand = FragmentUse::A, Sums = FragmentUse::Accumulator;
constexpr Element F16 = Element::F16, BF16 = Element::BF16,
                  TF32 = Element::TF32, F32 = Element::F32, F64 = Element::F64,
                  S8 = Element::S8, U8 = Element::U8, I32 = Element::I32,
                  E4M3 = Element::E4M3, E5M2 = Element::E5M2,
                  E2M1 = Element::E2M1, S4 = Element::S4, U4 = Element::U4;

constexpr Arg Matrices[] = {Arg::A, Arg::B, Arg::C};

// A product does not change if M, N or K is renumbered in both matrices that
// have it, nor if it is computed as Dᵀ = Bᵀ Aᵀ. The layouts of tiles spend that
// freedom on two things: a lane's elements lie side by side in a row, and the
// accumulator is laid out like matrix_a. On AMD that takes the transposed form.

// clang-format off

// NVIDIA: mma.sync

constexpr TileLayout NVIDIATiles[] = {
    {Operand, 4, "c0 c1 c2 r3 c5 | c3 c4 r0 r1 r2", 64},
    {Operand, 4, "c0 c1 c2 r3    | c3 c4 r0 r1 r2", 32},
    {Operand, 8, "c0 c1 r3 c4    | c2 c3 r0 r1 r2", 32},
    {Operand, 4, "c0 c1 r3 | c2 c3 r0 r1 r2"},
    {Operand, 8, "c0 c1 r3 | c2 c3 r0 r1 r2"},
    {Operand, 0, "c0 r3 c3 | c1 c2 r0 r1 r2"},
    {Sums,    0, "c0 r3 c3 | c1 c2 r0 r1 r2"}};

constexpr StringLiteral M16N8 = "c0 r3 | c1 c2 r0 r1 r2", M8N8 = "c0 | c1 c2 r0 r1 r2";
constexpr InstructionForm
    Halves8  {{16, 8,  8}, "c0 r3       | c1 c2 r0 r1 r2", "r0       | r1 r2 c0 c1 c2", M16N8},
    Halves16 {{16, 8, 16}, "c0 r3 c3    | c1 c2 r0 r1 r2", "r0 r3    | r1 r2 c0 c1 c2", M16N8},
    Bytes8x8 {{ 8, 8, 16}, "c0 c1       | c2 c3 r0 r1 r2", "r0 r1    | r2 r3 c0 c1 c2", M8N8},
    Bytes16  {{16, 8, 16}, "c0 c1 r3    | c2 c3 r0 r1 r2", "r0 r1    | r2 r3 c0 c1 c2", M16N8},
    Bytes32  {{16, 8, 32}, "c0 c1 r3 c4 | c2 c3 r0 r1 r2", "r0 r1 r4 | r2 r3 c0 c1 c2", M16N8},
    Words8x8 {{ 8, 8,  4}, "            | c0 c1 r0 r1 r2", "         | r0 r1 c0 c1 c2", M8N8},
    Words8   {{16, 8,  8}, "r3 c2       | c0 c1 r0 r1 r2", "r2       | r0 r1 c0 c1 c2", M16N8},
    Words16  {{16, 8, 16}, "r3 c2 c3    | c0 c1 r0 r1 r2", "r2 r3    | r0 r1 c0 c1 c2", M16N8};

constexpr InstructionForm
    Nibbles8x8 {{ 8, 8, 32}, "c0 c1 c2       | c3 c4 r0 r1 r2", "r0 r1 r2    | r3 r4 c0 c1 c2", M8N8},
    Nibbles32  {{16, 8, 32}, "c0 c1 c2 r3    | c3 c4 r0 r1 r2", "r0 r1 r2    | r3 r4 c0 c1 c2", M16N8},
    Nibbles64  {{16, 8, 64}, "c0 c1 c2 r3 c5 | c3 c4 r0 r1 r2", "r0 r1 r2 r5 | r3 r4 c0 c1 c2", M16N8};
constexpr ScaleForm
    OneScale   {32, "      | r3 0 r0 r1 r2", "      | 0 0 c0 c1 c2", /*TakesBytes=*/true},
    TwoScales  {32, "c0    | r3 0 r0 r1 r2", "r0    | 0 0 c0 c1 c2"},
    FourScales {16, "c0 c1 | r3 0 r0 r1 r2", "r0 r1 | 0 0 c0 c1 c2"};

// The zeros choose the lanes whose scales are read.
constexpr Arg WithLaneScales[] = {Arg::A, Arg::B, Arg::C, Arg::ScalesOfA, Arg::ByteOfScales16, Arg::Zero16,
                                  Arg::ScalesOfB, Arg::ByteOfScales16, Arg::Zero16};
constexpr InstructionSignature MMA{Packing::Registers, Packing::Registers, Matrices},
                               ScaledMMA{Packing::Registers, Packing::Registers, WithLaneScales};

#define TESSERA_MMA_INTEGERS(Needs, Bits, Form, Name)                                                                  \
    {Needs, S##Bits, S##Bits, I32, Form, MMA, Name##_s##Bits,           Name##_satfinite_s##Bits},                     \
    {Needs, S##Bits, U##Bits, I32, Form, MMA, Name##_s##Bits##_u##Bits, Name##_satfinite_s##Bits##_u##Bits},           \
    {Needs, U##Bits, S##Bits, I32, Form, MMA, Name##_u##Bits##_s##Bits, Name##_satfinite_u##Bits##_s##Bits},           \
    {Needs, U##Bits, U##Bits, I32, Form, MMA, Name##_u##Bits,           Name##_satfinite_u##Bits}
#define TESSERA_MMA_FP8(Needs)                                                           \
    {Needs, E4M3, E4M3, F32, Bytes32, MMA, nvvm_mma_m16n8k32_row_col_f32_e4m3_e4m3_f32}, \
    {Needs, E4M3, E5M2, F32, Bytes32, MMA, nvvm_mma_m16n8k32_row_col_f32_e4m3_e5m2_f32}, \
    {Needs, E5M2, E4M3, F32, Bytes32, MMA, nvvm_mma_m16n8k32_row_col_f32_e5m2_e4m3_f32}, \
    {Needs, E5M2, E5M2, F32, Bytes32, MMA, nvvm_mma_m16n8k32_row_col_f32_e5m2_e5m2_f32}
#define TESSERA_MMA_SCALED(A, B, Form, Scales, Name)                            \
    {"specific sm_120 ptx88", A, B, F32, Form, ScaledMMA, nvvm_mma_block_scale_##Name, not_intrinsic, &(Scales)}
#define TESSERA_MMA_MX(A, Name)                                                                               \
    TESSERA_MMA_SCALED(A, E4M3, Bytes32, OneScale, m16n8k32_row_col_mxf8f6f4_f32_##Name##_e4m3_f32_ue8m0),    \
    TESSERA_MMA_SCALED(A, E5M2, Bytes32, OneScale, m16n8k32_row_col_mxf8f6f4_f32_##Name##_e5m2_f32_ue8m0),    \
    TESSERA_MMA_SCALED(A, E2M1, Bytes32, OneScale, m16n8k32_row_col_mxf8f6f4_f32_##Name##_e2m1_f32_ue8m0)

constexpr MatrixInstruction NVIDIAInstructions[] = {
    {"!sm_80", F16,  F16,  F32, Halves8,  MMA, nvvm_mma_m16n8k8_row_col_f32_f32},
    {"!sm_80", F16,  F16,  F16, Halves8,  MMA, nvvm_mma_m16n8k8_row_col_f16_f16},
    TESSERA_MMA_INTEGERS("!sm_80", 8, Bytes8x8, nvvm_mma_m8n8k16_row_col),
    {"sm_80",  F16,  F16,  F32, Halves16, MMA, nvvm_mma_m16n8k16_row_col_f32_f32},
    {"sm_80",  F16,  F16,  F16, Halves16, MMA, nvvm_mma_m16n8k16_row_col_f16_f16},
    {"sm_80",  BF16, BF16, F32, Halves16, MMA, nvvm_mma_m16n8k16_row_col_bf16},
    TESSERA_MMA_INTEGERS("sm_80",  8, Bytes16,  nvvm_mma_m16n8k16_row_col),
    TESSERA_MMA_INTEGERS("sm_80",  8, Bytes32,  nvvm_mma_m16n8k32_row_col),
    {"sm_80",  TF32, TF32, F32, Words8,   MMA, nvvm_mma_m16n8k8_row_col_tf32},
    {"sm_80",  F64,  F64,  F64, Words8x8, MMA, nvvm_mma_m8n8k4_row_col_f64},
    {"sm_90",  F64,  F64,  F64, Words16,  MMA, nvvm_mma_m16n8k16_row_col_f64},
    // ptxas widens 4-bit integers from sm_90 on, and fp8 from there up to sm_120.
    TESSERA_MMA_INTEGERS("!sm_80",       4, Nibbles8x8, nvvm_mma_m8n8k32_row_col),
    TESSERA_MMA_INTEGERS("sm_80 !sm_90", 4, Nibbles32,  nvvm_mma_m16n8k32_row_col),
    TESSERA_MMA_INTEGERS("sm_80 !sm_90", 4, Nibbles64,  nvvm_mma_m16n8k64_row_col),
    TESSERA_MMA_FP8("sm_89 !sm_90 ptx84"), TESSERA_MMA_FP8("sm_120"),
    TESSERA_MMA_MX(E4M3, e4m3), TESSERA_MMA_MX(E5M2, e5m2), TESSERA_MMA_MX(E2M1, e2m1),
    TESSERA_MMA_SCALED(E2M1, E2M1, Nibbles64, TwoScales,  m16n8k64_row_col_mxf4_f32_e2m1_e2m1_f32_ue8m0),
    TESSERA_MMA_SCALED(E2M1, E2M1, Nibbles64, FourScales, m16n8k64_row_col_mxf4nvf4_scale_4x_f32_e2m1_e2m1_f32_ue4m3)};

// AMD calls e4m3 fp8, and e5m2 bf8. On gfx942 both are FNUZ.
#define TESSERA_FP8(Needs, Fp8, Bf8, Form, Signature, Name)                                                   \
    {Needs, Fp8, Fp8, F32, Form, Signature, Name##_fp8_fp8}, {Needs, Fp8, Bf8, F32, Form, Signature, Name##_fp8_bf8}, \
    {Needs, Bf8, Fp8, F32, Form, Signature, Name##_bf8_fp8}, {Needs, Bf8, Bf8, F32, Form, Signature, Name##_bf8_bf8}

/// An instruction whose A and B each have 8 or 4 bits.
struct MixedForms {
  InstructionForm Bytes, Nibbles;
  InstructionForm BytesByNibbles{Bytes.Size, Bytes.A, Nibbles.B, Bytes.D},
                  NibblesByBytes{Bytes.Size, Nibbles.A, Bytes.B, Bytes.D};
};
#define TESSERA_SCALED(A, B, Form, Needs, Signature, Scales, Name)              \
    {Needs, A, B, F32, Form, Signature, Name, not_intrinsic, &(Scales)}
#define TESSERA_MX_BY(A, WithBytes, WithNibbles, ...)                           \
    TESSERA_SCALED(A, E4M3, WithBytes, __VA_ARGS__), TESSERA_SCALED(A, E5M2, WithBytes, __VA_ARGS__), \
    TESSERA_SCALED(A, E2M1, WithNibbles, __VA_ARGS__)
#define TESSERA_MX(Forms, ...)                                                  \
    TESSERA_MX_BY(E4M3, (Forms).Bytes, (Forms).BytesByNibbles, __VA_ARGS__),    \
    TESSERA_MX_BY(E5M2, (Forms).Bytes, (Forms).BytesByNibbles, __VA_ARGS__),    \
    TESSERA_MX_BY(E2M1, (Forms).NibblesByBytes, (Forms).Nibbles, __VA_ARGS__)

// CDNA: MFMA

constexpr TileLayout CDNATiles[] = {
    {Operand,  4, "c0 c1 c2 c3 c4 | r0 r1 r2 r3 c5 c6", 128},
    {Operand,  0, "c0 c1 c2 c3    | r0 r1 r2 r3 c4 c5", 64},
    {Operand,  0, "c0 c1 c2       | r0 r1 r2 r3 c3 c4", 32},
    {Operand, 64, "c0 c1 | r2 r3 r0 r1 c2 c3"},
    {Sums,    64, "c0 c1 | r2 r3 r0 r1 c2 c3"},
    {Operand,  0, "c0 c1 | r0 r1 r2 r3 c2 c3"},
    {Sums,     0, "c0 c1 | r0 r1 r2 r3 c2 c3"}};

constexpr StringLiteral MFMASum = "r0 r1 | c0 c1 c2 c3 r2 r3";
constexpr InstructionForm
    MFMA4   {{16, 16,  4}, "            | r0 r1 r2 r3 c0 c1", "            | c0 c1 c2 c3 r0 r1", MFMASum},
    MFMA8   {{16, 16,  8}, "c0          | r0 r1 r2 r3 c1 c2", "r0          | c0 c1 c2 c3 r1 r2", MFMASum},
    MFMA16  {{16, 16, 16}, "c0 c1       | r0 r1 r2 r3 c2 c3", "r0 r1       | c0 c1 c2 c3 r2 r3", MFMASum},
    MFMA32  {{16, 16, 32}, "c0 c1 c2    | r0 r1 r2 r3 c3 c4", "r0 r1 r2    | c0 c1 c2 c3 r3 r4", MFMASum},
    MFMA64  {{16, 16, 64}, "c0 c1 c2 c3 | r0 r1 r2 r3 c4 c5", "r0 r1 r2 r3 | c0 c1 c2 c3 r4 r5", MFMASum},
    MFMAF64 {{16, 16,  4}, MFMA4.A,                           MFMA4.B,                           "r2 r3 | c0 c1 c2 c3 r0 r1"};

constexpr Arg WithBroadcasts[] = {Arg::A, Arg::B, Arg::C, Arg::Zero32, Arg::Zero32, Arg::Zero32};
constexpr Arg WithScales[] = {Arg::A, Arg::B, Arg::C, Arg::TypeOfA, Arg::TypeOfB,
                              Arg::ByteOfScales32, Arg::ScalesOfA, Arg::ByteOfScales32, Arg::ScalesOfB};
constexpr InstructionSignature MFMA{Packing::Vector, Packing::Vector, WithBroadcasts},
                               ScaledMFMA{Packing::Vector, Packing::Vector, WithScales};

constexpr MixedForms MFMA128{
    {{16, 16, 128}, "c0 c1 c2 c3 c6 | r0 r1 r2 r3 c4 c5", "r0 r1 r2 r3 r6 | c0 c1 c2 c3 r4 r5", MFMASum},
    {{16, 16, 128}, "c0 c1 c2 c3 c4 | r0 r1 r2 r3 c5 c6", "r0 r1 r2 r3 r4 | c0 c1 c2 c3 r5 r6", MFMASum}};
constexpr ScaleForm MFMAScales{32, "| r0 r1 r2 r3 c0 c1", "| c0 c1 c2 c3 r0 r1"};

constexpr MatrixInstruction CDNAInstructions[] = {
    {"",              F16,  F16,  F32, MFMA16,  MFMA, amdgcn_mfma_f32_16x16x16f16},
    {"gfx950-insts",  F16,  F16,  F32, MFMA32,  MFMA, amdgcn_mfma_f32_16x16x32_f16},
    {"!gfx90a-insts", BF16, BF16, F32, MFMA8,   MFMA, amdgcn_mfma_f32_16x16x8bf16},
    {"gfx90a-insts",  BF16, BF16, F32, MFMA16,  MFMA, amdgcn_mfma_f32_16x16x16bf16_1k},
    {"gfx950-insts",  BF16, BF16, F32, MFMA32,  MFMA, amdgcn_mfma_f32_16x16x32_bf16},
    {"!gfx940-insts", S8,   S8,   I32, MFMA16,  MFMA, amdgcn_mfma_i32_16x16x16i8},
    {"gfx940-insts",  S8,   S8,   I32, MFMA32,  MFMA, amdgcn_mfma_i32_16x16x32_i8},
    {"gfx950-insts",  S8,   S8,   I32, MFMA64,  MFMA, amdgcn_mfma_i32_16x16x64_i8},
    {"xf32-insts",    TF32, TF32, F32, MFMA8,   MFMA, amdgcn_mfma_f32_16x16x8_xf32},
    {"",              F32,  F32,  F32, MFMA4,   MFMA, amdgcn_mfma_f32_16x16x4f32},
    {"gfx90a-insts",  F64,  F64,  F64, MFMAF64, MFMA, amdgcn_mfma_f64_16x16x4f64},
    TESSERA_FP8("gfx940-insts !gfx950-insts", Element::E4M3FNUZ, Element::E5M2FNUZ, MFMA32, MFMA, amdgcn_mfma_f32_16x16x32),
    TESSERA_FP8("gfx950-insts", E4M3, E5M2, MFMA32, MFMA, amdgcn_mfma_f32_16x16x32),
    TESSERA_MX(MFMA128, "gfx950-insts", ScaledMFMA, MFMAScales, amdgcn_mfma_scale_f32_16x16x128_f8f6f4)};

// CDNA's 32x32 MFMA. Fragments of wmma never use it, since their lengths are fixed.

constexpr TileLayout CDNA32Tiles[] = {
    {Operand, 4, "c0 c1 c2 c3 c4 | r0 r1 r2 r3 r4 c5", 64},
    {Operand, 0, "c0 c1 c2 c3 | r0 r1 r2 r3 r4 c4", 32},
    {Operand, 0, "c0 c1 c3 c4 | r0 r1 r2 r3 r4 c2"},
    {Sums,    0, "c0 c1 c3 c4 | r0 r1 r2 r3 r4 c2"}};

constexpr StringLiteral WideSum = "r0 r1 r3 r4 | c0 c1 c2 c3 c4 r2";
constexpr InstructionForm
    Wide2  {{32, 32,  2}, "            | r0 r1 r2 r3 r4 c0", "            | c0 c1 c2 c3 c4 r0", WideSum},
    Wide4  {{32, 32,  4}, "c0          | r0 r1 r2 r3 r4 c1", "r0          | c0 c1 c2 c3 c4 r1", WideSum},
    Wide8  {{32, 32,  8}, "c0 c1       | r0 r1 r2 r3 r4 c2", "r0 r1       | c0 c1 c2 c3 c4 r2", WideSum},
    Wide16 {{32, 32, 16}, "c0 c1 c2    | r0 r1 r2 r3 r4 c3", "r0 r1 r2    | c0 c1 c2 c3 c4 r3", WideSum},
    Wide32 {{32, 32, 32}, "c0 c1 c2 c3 | r0 r1 r2 r3 r4 c4", "r0 r1 r2 r3 | c0 c1 c2 c3 c4 r4", WideSum};

constexpr MixedForms Wide64{
    {{32, 32, 64}, "c0 c1 c2 c3 c5 | r0 r1 r2 r3 r4 c4", "r0 r1 r2 r3 r5 | c0 c1 c2 c3 c4 r4", WideSum},
    {{32, 32, 64}, "c0 c1 c2 c3 c4 | r0 r1 r2 r3 r4 c5", "r0 r1 r2 r3 r4 | c0 c1 c2 c3 c4 r5", WideSum}};
constexpr ScaleForm WideScales{32, "| r0 r1 r2 r3 r4 c0", "| c0 c1 c2 c3 c4 r0"};

constexpr MatrixInstruction CDNA32Instructions[] = {
    {"",              F16,  F16,  F32, Wide8,  MFMA, amdgcn_mfma_f32_32x32x8f16},
    {"gfx950-insts",  F16,  F16,  F32, Wide16, MFMA, amdgcn_mfma_f32_32x32x16_f16},
    {"!gfx90a-insts", BF16, BF16, F32, Wide4,  MFMA, amdgcn_mfma_f32_32x32x4bf16},
    {"gfx90a-insts",  BF16, BF16, F32, Wide8,  MFMA, amdgcn_mfma_f32_32x32x8bf16_1k},
    {"gfx950-insts",  BF16, BF16, F32, Wide16, MFMA, amdgcn_mfma_f32_32x32x16_bf16},
    {"!gfx940-insts", S8,   S8,   I32, Wide8,  MFMA, amdgcn_mfma_i32_32x32x8i8},
    {"gfx940-insts",  S8,   S8,   I32, Wide16, MFMA, amdgcn_mfma_i32_32x32x16_i8},
    {"gfx950-insts",  S8,   S8,   I32, Wide32, MFMA, amdgcn_mfma_i32_32x32x32_i8},
    {"xf32-insts",    TF32, TF32, F32, Wide4,  MFMA, amdgcn_mfma_f32_32x32x4_xf32},
    {"",              F32,  F32,  F32, Wide2,  MFMA, amdgcn_mfma_f32_32x32x2f32},
    TESSERA_FP8("gfx940-insts !gfx950-insts", Element::E4M3FNUZ, Element::E5M2FNUZ, Wide16, MFMA, amdgcn_mfma_f32_32x32x16),
    TESSERA_FP8("gfx950-insts", E4M3, E5M2, Wide16, MFMA, amdgcn_mfma_f32_32x32x16),
    TESSERA_MX(Wide64, "gfx950-insts", ScaledMFMA, WideScales, amdgcn_mfma_scale_f32_32x32x64_f8f6f4)};

// RDNA3 and RDNA4: WMMA

constexpr TileLayout LongNibbles{Operand, 4, "c0 c1 c2 c3 c4 | r0 r1 r2 r3 c5", 64},
                     LongBytes  {Operand, 0, "c0 c1 c2 c3    | r0 r1 r2 r3 c4", 32};
constexpr TileLayout
    RDNA3W32Tiles[] = {{Operand, 0, "c0 c1 c2 c3 | r3 r0 r1 r2 0"},   {Sums, 0, "c0 c1 c2 | r3 r0 r1 r2 c3"}},
    RDNA3W64Tiles[] = {{Operand, 0, "c0 c1 c2 c3 | r2 r3 r0 r1 0 0"}, {Sums, 0, "c0 c1    | r2 r3 r0 r1 c2 c3"}},
    RDNA4W32Tiles[] = {LongNibbles, LongBytes,
                       {Operand, 0, "c0 c1 c2    | r0 r1 r2 r3 c3"},    {Sums, 0, "c0 c1 c2 | r0 r1 r2 r3 c3"}},
    RDNA4W64Tiles[] = {{Operand, 0, "c0 c1       | r0 r1 r2 r3 c3 c2"}, {Sums, 0, "c0 c1    | r0 r1 r2 r3 c3 c2"}};

constexpr InstructionForm
    RDNA3W32       {{16, 16, 16}, "c0 c1 c2 c3 | r0 r1 r2 r3 0",     "r0 r1 r2 r3 | c0 c1 c2 c3 0",     "r1 r2 r3 | c0 c1 c2 c3 r0"},
    RDNA3W64       {{16, 16, 16}, "c0 c1 c2 c3 | r0 r1 r2 r3 0 0",   "r0 r1 r2 r3 | c0 c1 c2 c3 0 0",   "r2 r3    | c0 c1 c2 c3 r0 r1"},
    RDNA4W32Halves {{16, 16, 16}, "c0 c1 c3    | r0 r1 r2 r3 c2",    "r0 r1 r3    | c0 c1 c2 c3 r2",    "r0 r1 r2 | c0 c1 c2 c3 r3"},
    RDNA4W32Bytes  {{16, 16, 16}, "c0 c1 c2    | r0 r1 r2 r3 c3",    "r0 r1 r2    | c0 c1 c2 c3 r3",    RDNA4W32Halves.D},
    RDNA4W32Long   {{16, 16, 32}, "c0 c1 c2 c3 | r0 r1 r2 r3 c4",    "r0 r1 r2 r3 | c0 c1 c2 c3 r4",    RDNA4W32Halves.D},
    RDNA4W64Halves {{16, 16, 16}, "c0 c1       | r0 r1 r2 r3 c2 c3", "r0 r1       | c0 c1 c2 c3 r2 r3", "r0 r1    | c0 c1 c2 c3 r3 r2"},
    RDNA4W64Long   {{16, 16, 32}, "c0 c1 c2    | r0 r1 r2 r3 c4 c3", "r0 r1 r2    | c0 c1 c2 c3 r4 r3", RDNA4W64Halves.D},
    RDNA4W64Bytes  {{16, 16, 16}, "c0 c1       | r0 r1 r2 r3 c3 c2", "r0 r1       | c0 c1 c2 c3 r3 r2", RDNA4W64Halves.D};

constexpr Arg WithHalfSelect[] = {Arg::A, Arg::B, Arg::C, Arg::Zero1},
              WithSigns[] = {Arg::IsASigned, Arg::A, Arg::IsBSigned, Arg::B, Arg::C, Arg::Saturates};
constexpr InstructionSignature
    WMMA        {Packing::BitVector, Packing::Vector,        Matrices},
    WMMABytes   {Packing::Vector,    Packing::Vector,        WithSigns},
    RDNA3Halves {Packing::BitVector, Packing::HalfRegisters, WithHalfSelect},
    RDNA4Halves {Packing::BitVector, Packing::BitVector,     WithHalfSelect};

#define TESSERA_WMMA_INTEGERS(Bits, Form, Signature, Name)                                                  \
    {"", S##Bits, S##Bits, I32, Form, Signature, Name}, {"", S##Bits, U##Bits, I32, Form, Signature, Name}, \
    {"", U##Bits, S##Bits, I32, Form, Signature, Name}, {"", U##Bits, U##Bits, I32, Form, Signature, Name}
#define TESSERA_RDNA(Halves, Bytes, NarrowSums)                                 \
    {"", F16,  F16,  F32,  Halves, WMMA,       amdgcn_wmma_f32_16x16x16_f16},   \
    {"", F16,  F16,  F16,  Halves, NarrowSums, amdgcn_wmma_f16_16x16x16_f16},   \
    {"", BF16, BF16, F32,  Halves, WMMA,       amdgcn_wmma_f32_16x16x16_bf16},  \
    {"", BF16, BF16, BF16, Halves, NarrowSums, amdgcn_wmma_bf16_16x16x16_bf16}, \
    TESSERA_WMMA_INTEGERS(8, Bytes, WMMABytes, amdgcn_wmma_i32_16x16x16_iu8)

constexpr MatrixInstruction
    RDNA3W32Instructions[] = {TESSERA_RDNA(RDNA3W32,       RDNA3W32,      RDNA3Halves),
                              TESSERA_WMMA_INTEGERS(4, RDNA3W32, WMMABytes, amdgcn_wmma_i32_16x16x16_iu4)},
    RDNA3W64Instructions[] = {TESSERA_RDNA(RDNA3W64,       RDNA3W64,      RDNA3Halves),
                              TESSERA_WMMA_INTEGERS(4, RDNA3W64, WMMABytes, amdgcn_wmma_i32_16x16x16_iu4)},
    RDNA4W32Instructions[] = {TESSERA_RDNA(RDNA4W32Halves, RDNA4W32Bytes, RDNA4Halves),
                              TESSERA_WMMA_INTEGERS(4, RDNA4W32Bytes, WMMABytes, amdgcn_wmma_i32_16x16x16_iu4),
                              TESSERA_WMMA_INTEGERS(4, RDNA4W32Long,  WMMABytes, amdgcn_wmma_i32_16x16x32_iu4),
                              TESSERA_FP8("", E4M3, E5M2, RDNA4W32Bytes, WMMA, amdgcn_wmma_f32_16x16x16)},
    RDNA4W64Instructions[] = {TESSERA_RDNA(RDNA4W64Halves, RDNA4W64Bytes, RDNA4Halves),
                              TESSERA_WMMA_INTEGERS(4, RDNA4W64Long, WMMABytes, amdgcn_wmma_i32_16x16x32_iu4),
                              TESSERA_FP8("", E4M3, E5M2, RDNA4W64Bytes, WMMA, amdgcn_wmma_f32_16x16x16)};

// gfx1250: WMMA

// These keep the lengths that release 0.1 gave its fragments: a per_row has two
// elements for each tile, and narrow operands have no copies.
constexpr TileLayout GFX1250Tiles[] = {
    LongNibbles, LongBytes,
    {Operand,             0, "c0 c1 c2 | r0 r1 r2 r3 c3"},
    {Sums,                0, "c0 c1 c2 | r0 r1 r2 r3 c3"},
    {FragmentUse::PerRow, 0, "c0 r3 c3 | r0 r1 r2 c1 c2"}};

constexpr InstructionForm
    GFX1250Words  {{16, 16,  4}, "c0             | r0 r1 r2 r3 c1", "r0             | c0 c1 c2 c3 r1", "r0 r1 r2 | c0 c1 c2 c3 r3"},
    GFX1250Halves {{16, 16, 32}, "c0 c1 c2 c4    | r0 r1 r2 r3 c3", "r0 r1 r2 r4    | c0 c1 c2 c3 r3", GFX1250Words.D},
    GFX1250Bytes  {{16, 16, 64}, "c0 c1 c2 c3 c5 | r0 r1 r2 r3 c4", "r0 r1 r2 r3 r5 | c0 c1 c2 c3 r4", GFX1250Words.D};

constexpr MixedForms GFX1250Mixed{
    {{16, 16, 128}, "c0 c1 c2 c3 c5 c6 | r0 r1 r2 r3 c4", "r0 r1 r2 r3 r5 r6 | c0 c1 c2 c3 r4", GFX1250Words.D},
    {{16, 16, 128}, "c0 c1 c2 c3 c4 c6 | r0 r1 r2 r3 c5", "r0 r1 r2 r3 r4 r6 | c0 c1 c2 c3 r5", GFX1250Words.D}};
constexpr ScaleForm GFX1250Scales32{32, "c0 c1    | r0 r1 r2 r3 0", "r0 r1    | c0 c1 c2 c3 0"},
                    GFX1250Scales16{16, "c0 c1 c2 | r0 r1 r2 r3 0", "r0 r1 r2 | c0 c1 c2 c3 0"};

// The zeros would negate a matrix, hint that one is used again, or have the
// upper lanes' scales read.
constexpr Arg WithHints[] = {Arg::A, Arg::B, Arg::Zero16, Arg::C, Arg::Zero1, Arg::Zero1},
              WithTypesAndScales[] = {Arg::TypeOfA, Arg::A, Arg::TypeOfB, Arg::B, Arg::Zero16, Arg::C,
                                      Arg::Zero32, Arg::TypeOfScales, Arg::ScalesOfA,
                                      Arg::Zero32, Arg::TypeOfScales, Arg::ScalesOfB, Arg::Zero1, Arg::Zero1};
constexpr Arg WithModifiers[] = {Arg::Zero1, Arg::A, Arg::Zero1, Arg::B, Arg::Zero16, Arg::C, Arg::Zero1, Arg::Zero1},
              WithSignsAndHints[] = {Arg::IsASigned, Arg::A, Arg::IsBSigned, Arg::B, Arg::C, Arg::Zero1, Arg::Zero1, Arg::Saturates};
constexpr InstructionSignature
    GFX1250Floats   {Packing::Vector, Packing::Vector, WithModifiers},
    GFX1250Narrow   {Packing::Vector, Packing::Vector, WithHints},
    GFX1250Scaled   {Packing::Vector, Packing::Vector, WithTypesAndScales},
    GFX1250Integers {Packing::Vector, Packing::Vector, WithSignsAndHints};

constexpr MatrixInstruction GFX1250Instructions[] = {
    {"", F16,  F16,  F32,  GFX1250Halves, GFX1250Floats, amdgcn_wmma_f32_16x16x32_f16},
    {"", F16,  F16,  F16,  GFX1250Halves, GFX1250Floats, amdgcn_wmma_f16_16x16x32_f16},
    {"", BF16, BF16, F32,  GFX1250Halves, GFX1250Floats, amdgcn_wmma_f32_16x16x32_bf16},
    {"", BF16, BF16, BF16, GFX1250Halves, GFX1250Floats, amdgcn_wmma_bf16_16x16x32_bf16},
    {"", F32,  F32,  F32,  GFX1250Words,  GFX1250Floats, amdgcn_wmma_f32_16x16x4_f32},
    TESSERA_WMMA_INTEGERS(8, GFX1250Bytes, GFX1250Integers, amdgcn_wmma_i32_16x16x64_iu8),
    TESSERA_FP8("", E4M3, E5M2, GFX1250Bytes,       GFX1250Narrow, amdgcn_wmma_f32_16x16x64),
    TESSERA_FP8("", E4M3, E5M2, GFX1250Mixed.Bytes, GFX1250Narrow, amdgcn_wmma_f32_16x16x128),
    TESSERA_MX(GFX1250Mixed, "", GFX1250Scaled, GFX1250Scales32, amdgcn_wmma_scale_f32_16x16x128_f8f6f4),
    TESSERA_SCALED(E2M1, E2M1, GFX1250Mixed.Nibbles, "", GFX1250Scaled, GFX1250Scales16, amdgcn_wmma_scale16_f32_16x16x128_f8f6f4)};

/// A GPU has the first unit whose requirement and wave size it meets. One with
/// no such instructions borrows the layouts of NVIDIA or CDNA.
constexpr MatrixUnit Units[] = {
    {"nvidia",    "sm_75",                      32, 16, NVIDIATiles,   NVIDIAInstructions},
    {"cdna",      "mai-insts",                  64, 16, CDNATiles,     CDNAInstructions},
    {"cdna-32",   "mai-insts",                  64, 32, CDNA32Tiles,   CDNA32Instructions},
    {"rdna3-w32", "gfx11-insts !gfx12-insts",   32, 16, RDNA3W32Tiles, RDNA3W32Instructions},
    {"rdna3-w64", "gfx11-insts !gfx12-insts",   64, 16, RDNA3W64Tiles, RDNA3W64Instructions},
    {"rdna4-w32", "gfx12-insts !gfx1250-insts", 32, 16, RDNA4W32Tiles, RDNA4W32Instructions},
    {"rdna4-w64", "gfx12-insts !gfx1250-insts", 64, 16, RDNA4W64Tiles, RDNA4W64Instructions},
    {"gfx1250-w32", "gfx1250-insts",            32, 16, GFX1250Tiles,  GFX1250Instructions, /*CopiesNarrowOperands=*/false},
    {"none-w32",  "",                           32, 16, NVIDIATiles},
    {"none-w64",  "",                           64, 16, CDNATiles}};

// clang-format on

} // namespace

ArrayRef<MatrixUnit> MatrixUnit::all() { return Units; }

} // namespace tessera
