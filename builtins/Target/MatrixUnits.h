//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The tables of GPU matrix units: their instructions, as the vendors define
/// them, and the layouts in which Tessera keeps fragments for them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_MATRIXUNITS_H
#define TESSERA_TARGET_MATRIXUNITS_H

#include "IR/Wmma.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera {

/// Ordered within a family, so that a table row can name a range.
enum class MatrixUnit {
  None,
  SM70,
  SM72,
  SM75,
  SM80,
  SM90,
  RDNA3Wave32,
  RDNA3Wave64,
  RDNA4Wave32,
  RDNA4Wave64,
  CDNA1,
  CDNA2,
  CDNA3Generic,
  CDNA3,
  CDNA4,
};

/// How an instruction's intrinsic takes its operands.
enum class Encoding {
  /// One argument for each register; signs and saturation are in the name.
  MMA,
  /// Vectors and flags. A 16-bit sum fills half of each accumulator register.
  WMMAHalfRegisters,
  /// Vectors and flags.
  WMMA,
  /// Vectors and three modifiers. Integers are signed, and wrap.
  MFMA,
};

/// An instruction's shape, and its registers in the notation of Layout.
struct InstructionForm {
  Shape Size;
  llvm::StringLiteral A, B, D;
};

struct MatrixInstruction {
  MatrixUnit First, Last;
  Encoding Style;
  /// S8 stands for both 8-bit types.
  Element Input, Sum;
  /// Without "llvm.", and without what Style adds.
  llvm::StringLiteral Intrinsic;
  const InstructionForm &Form;
};

llvm::ArrayRef<MatrixInstruction> matrixInstructions();

/// The layouts of a 16x16 tile. matrix_b has the transposed Operand layout.
struct TileLayouts {
  llvm::StringLiteral Operand, Accumulator;
};

TileLayouts tileLayouts(MatrixUnit Unit, unsigned WaveSize, Element Type);

} // namespace tessera

#endif // TESSERA_TARGET_MATRIXUNITS_H
