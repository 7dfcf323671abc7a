//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions' register layouts are facts from the PTX ISA and NVIDIA's
/// CuTe, and from AMD's ISA guides and matrix instruction calculator.
///
//===----------------------------------------------------------------------===//

#include "Target/MatrixUnits.h"

namespace tessera {
namespace {

using U = MatrixUnit;
using E = Element;

// clang-format off
constexpr llvm::StringLiteral M16N8 = "c0 r3 | c1 c2 r0 r1 r2", M8N8 = "c0 | c1 c2 r0 r1 r2";
constexpr InstructionForm
    Halves8   {{16, 8,  8}, "c0 r3       | c1 c2 r0 r1 r2", "r0       | r1 r2 c0 c1 c2", M16N8},
    Halves16  {{16, 8, 16}, "c0 r3 c3    | c1 c2 r0 r1 r2", "r0 r3    | r1 r2 c0 c1 c2", M16N8},
    Bytes8x8  {{ 8, 8, 16}, "c0 c1       | c2 c3 r0 r1 r2", "r0 r1    | r2 r3 c0 c1 c2", M8N8},
    Bytes16   {{16, 8, 16}, "c0 c1 r3    | c2 c3 r0 r1 r2", "r0 r1    | r2 r3 c0 c1 c2", M16N8},
    Bytes32   {{16, 8, 32}, "c0 c1 r3 c4 | c2 c3 r0 r1 r2", "r0 r1 r4 | r2 r3 c0 c1 c2", M16N8},
    Words8x8  {{ 8, 8,  4}, "            | c0 c1 r0 r1 r2", "         | r0 r1 c0 c1 c2", M8N8},
    Words8    {{16, 8,  8}, "r3 c2       | c0 c1 r0 r1 r2", "r2       | r0 r1 c0 c1 c2", M16N8},
    Words16   {{16, 8, 16}, "r3 c2 c3    | c0 c1 r0 r1 r2", "r2 r3    | r0 r1 c0 c1 c2", M16N8};

// An RDNA4 form numbers K as its 8-bit instruction does. The 16-bit ones differ
// only in that, and alike in A and B, which no product can tell.
constexpr InstructionForm
    RDNA3W32 {{16, 16, 16}, "c0 c1 c2 c3 | r0 r1 r2 r3 0",     "r0 r1 r2 r3 | c0 c1 c2 c3 0",     "r1 r2 r3 | c0 c1 c2 c3 r0"},
    RDNA3W64 {{16, 16, 16}, "c0 c1 c2 c3 | r0 r1 r2 r3 0 0",   "r0 r1 r2 r3 | c0 c1 c2 c3 0 0",   "r2 r3    | c0 c1 c2 c3 r0 r1"},
    RDNA4W32 {{16, 16, 16}, "c0 c1 c2    | r0 r1 r2 r3 c3",    "r0 r1 r2    | c0 c1 c2 c3 r3",    "r0 r1 r2 | c0 c1 c2 c3 r3"},
    RDNA4W64 {{16, 16, 16}, "c0 c1       | r0 r1 r2 r3 c3 c2", "r0 r1       | c0 c1 c2 c3 r3 r2", "r0 r1    | c0 c1 c2 c3 r3 r2"};

constexpr llvm::StringLiteral MFMASum = "r0 r1 | c0 c1 c2 c3 r2 r3";
constexpr InstructionForm
    MFMA4    {{16, 16,  4}, "            | r0 r1 r2 r3 c0 c1", "            | c0 c1 c2 c3 r0 r1", MFMASum},
    MFMA8    {{16, 16,  8}, "c0          | r0 r1 r2 r3 c1 c2", "r0          | c0 c1 c2 c3 r1 r2", MFMASum},
    MFMA16   {{16, 16, 16}, "c0 c1       | r0 r1 r2 r3 c2 c3", "r0 r1       | c0 c1 c2 c3 r2 r3", MFMASum},
    MFMA32   {{16, 16, 32}, "c0 c1 c2    | r0 r1 r2 r3 c3 c4", "r0 r1 r2    | c0 c1 c2 c3 r3 r4", MFMASum},
    MFMA64   {{16, 16, 64}, "c0 c1 c2 c3 | r0 r1 r2 r3 c4 c5", "r0 r1 r2 r3 | c0 c1 c2 c3 r4 r5", MFMASum},
    MFMAF64  {{16, 16,  4}, MFMA4.A,                           MFMA4.B,                           "r2 r3 | c0 c1 c2 c3 r0 r1"};

#define TESSERA_RDNA(Unit, Style, Form)                                         \
    {Unit, Unit, Style, E::F16,  E::F32,  "amdgcn.wmma.f32.16x16x16.f16",   Form}, \
    {Unit, Unit, Style, E::F16,  E::F16,  "amdgcn.wmma.f16.16x16x16.f16",   Form}, \
    {Unit, Unit, Style, E::BF16, E::F32,  "amdgcn.wmma.f32.16x16x16.bf16",  Form}, \
    {Unit, Unit, Style, E::BF16, E::BF16, "amdgcn.wmma.bf16.16x16x16.bf16", Form}, \
    {Unit, Unit, Style, E::S8,   E::I32,  "amdgcn.wmma.i32.16x16x16.iu8",   Form}

constexpr MatrixInstruction Instructions[] = {
    {U::SM75, U::SM75, Encoding::MMA, E::F16,  E::F32, "nvvm.mma.m16n8k8.row.col.f32.f32",  Halves8},
    {U::SM75, U::SM75, Encoding::MMA, E::F16,  E::F16, "nvvm.mma.m16n8k8.row.col.f16.f16",  Halves8},
    {U::SM75, U::SM75, Encoding::MMA, E::S8,   E::I32, "nvvm.mma.m8n8k16.row.col",          Bytes8x8},
    {U::SM80, U::SM90, Encoding::MMA, E::F16,  E::F32, "nvvm.mma.m16n8k16.row.col.f32.f32", Halves16},
    {U::SM80, U::SM90, Encoding::MMA, E::F16,  E::F16, "nvvm.mma.m16n8k16.row.col.f16.f16", Halves16},
    {U::SM80, U::SM90, Encoding::MMA, E::BF16, E::F32, "nvvm.mma.m16n8k16.row.col.bf16",    Halves16},
    {U::SM80, U::SM90, Encoding::MMA, E::S8,   E::I32, "nvvm.mma.m16n8k16.row.col",         Bytes16},
    {U::SM80, U::SM90, Encoding::MMA, E::S8,   E::I32, "nvvm.mma.m16n8k32.row.col",         Bytes32},
    {U::SM80, U::SM90, Encoding::MMA, E::TF32, E::F32, "nvvm.mma.m16n8k8.row.col.tf32",     Words8},
    {U::SM80, U::SM90, Encoding::MMA, E::F64,  E::F64, "nvvm.mma.m8n8k4.row.col.f64",       Words8x8},
    {U::SM90, U::SM90, Encoding::MMA, E::F64,  E::F64, "nvvm.mma.m16n8k16.row.col.f64",     Words16},

    TESSERA_RDNA(U::RDNA3Wave32, Encoding::WMMAHalfRegisters, RDNA3W32),
    TESSERA_RDNA(U::RDNA3Wave64, Encoding::WMMAHalfRegisters, RDNA3W64),
    TESSERA_RDNA(U::RDNA4Wave32, Encoding::WMMA,              RDNA4W32),
    TESSERA_RDNA(U::RDNA4Wave64, Encoding::WMMA,              RDNA4W64),

    {U::CDNA1,        U::CDNA4, Encoding::MFMA, E::F16,  E::F32, "amdgcn.mfma.f32.16x16x16f16",     MFMA16},
    {U::CDNA4,        U::CDNA4, Encoding::MFMA, E::F16,  E::F32, "amdgcn.mfma.f32.16x16x32.f16",    MFMA32},
    {U::CDNA1,        U::CDNA1, Encoding::MFMA, E::BF16, E::F32, "amdgcn.mfma.f32.16x16x8bf16",     MFMA8},
    {U::CDNA2,        U::CDNA4, Encoding::MFMA, E::BF16, E::F32, "amdgcn.mfma.f32.16x16x16bf16.1k", MFMA16},
    {U::CDNA4,        U::CDNA4, Encoding::MFMA, E::BF16, E::F32, "amdgcn.mfma.f32.16x16x32.bf16",   MFMA32},
    {U::CDNA1,        U::CDNA2, Encoding::MFMA, E::S8,   E::I32, "amdgcn.mfma.i32.16x16x16i8",      MFMA16},
    {U::CDNA3Generic, U::CDNA4, Encoding::MFMA, E::S8,   E::I32, "amdgcn.mfma.i32.16x16x32.i8",     MFMA32},
    {U::CDNA4,        U::CDNA4, Encoding::MFMA, E::S8,   E::I32, "amdgcn.mfma.i32.16x16x64.i8",     MFMA64},
    {U::CDNA3,        U::CDNA3, Encoding::MFMA, E::TF32, E::F32, "amdgcn.mfma.f32.16x16x8.xf32",    MFMA8},
    {U::CDNA1,        U::CDNA4, Encoding::MFMA, E::F32,  E::F32, "amdgcn.mfma.f32.16x16x4f32",      MFMA4},
    {U::CDNA2,        U::CDNA4, Encoding::MFMA, E::F64,  E::F64, "amdgcn.mfma.f64.16x16x4f64",      MFMAF64},
};
#undef TESSERA_RDNA
// clang-format on

} // namespace

llvm::ArrayRef<MatrixInstruction> matrixInstructions() { return Instructions; }

/// A product does not change if M, N or K is renumbered in both matrices that
/// have it, nor if it is computed as Dᵀ = Bᵀ Aᵀ. These layouts spend that
/// freedom on two things: a lane's elements lie side by side in a row, and the
/// accumulator is laid out like matrix_a. On AMD that takes the transposed
/// form.
TileLayouts tileLayouts(MatrixUnit Unit, unsigned WaveSize, Element Type) {
  auto Both = [](llvm::StringLiteral Text) { return TileLayouts{Text, Text}; };
  switch (Unit) {
  case U::RDNA3Wave32:
    return {"c0 c1 c2 c3 | r3 r0 r1 r2 0", "c0 c1 c2 | r3 r0 r1 r2 c3"};
  case U::RDNA3Wave64:
    return {"c0 c1 c2 c3 | r2 r3 r0 r1 0 0", "c0 c1 | r2 r3 r0 r1 c2 c3"};
  case U::RDNA4Wave32:
    return Both("c0 c1 c2 | r0 r1 r2 r3 c3");
  case U::RDNA4Wave64:
    return Both("c0 c1 | r0 r1 r2 r3 c3 c2");
  default:
    break;
  }
  // A GPU with no matrix unit borrows from CDNA or NVIDIA, by its wave size.
  if (WaveSize == 64)
    return Type == E::F64 ? Both("c0 c1 | r2 r3 r0 r1 c2 c3")
                          : Both("c0 c1 | r0 r1 r2 r3 c2 c3");
  TileLayouts Layouts = Both("c0 r3 c3 | c1 c2 r0 r1 r2");
  if (bitsOf(Type) == 8)
    Layouts.Operand = "c0 c1 r3 | c2 c3 r0 r1 r2";
  return Layouts;
}

} // namespace tessera
