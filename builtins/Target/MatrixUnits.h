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
#include "Target/Layout.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Intrinsics.h"

namespace tessera {

class Processor;

/// An instruction's shape, and its registers in the notation of Layout. K is
/// numbered as the vendor numbers it.
struct InstructionForm {
  Shape Size;
  llvm::StringLiteral A, B, D;
};

/// How an intrinsic takes a matrix. Bytes always go in whole words.
enum class Packing {
  /// As one argument for each register.
  Registers,
  /// As one vector.
  Vector,
  /// As one vector, with i16 in the place of bfloat.
  BitVector,
  /// As a BitVector, of which a 16-bit element takes half of each register.
  HalfRegisters,
};

/// What an intrinsic is given in one place.
enum class InstructionArgument {
  A,
  B,
  C,
  IsASigned,
  IsBSigned,
  Saturates,
  /// AMD's numbers for the types of A, of B and of their scales.
  TypeOfA,
  TypeOfB,
  TypeOfScales,
  /// A register of scales, and the number of the first byte to read in it.
  ScalesOfA,
  ScalesOfB,
  ByteOfScales16,
  ByteOfScales32,
  /// A modifier that is not used: a zero of 1, 16 or 32 bits.
  Zero1,
  Zero16,
  Zero32,
};

struct InstructionSignature {
  Packing Factors, Sums;
  llvm::ArrayRef<InstructionArgument> Arguments;
};

/// The scales of an instruction: M x blocks, and blocks x N.
struct ScaleForm {
  unsigned Block;
  llvm::StringLiteral A, B;
  /// Whether an e2m1 takes a byte, of which it has bits 2 to 5.
  bool TakesBytes = false;
};

/// One row of a table. Invariants:
///  1. The layouts of its form fill matrices of its shape.
///  2. Its intrinsic takes as many arguments as its signature gives it.
struct MatrixInstruction {
  /// What a processor must meet besides the requirement of the unit.
  llvm::StringLiteral Needs;
  Element A, B, Sum;
  const InstructionForm &Form;
  const InstructionSignature &Signature;
  llvm::Intrinsic::ID Intrinsic;
  /// The intrinsic that saturates, where that is not asked by an argument.
  llvm::Intrinsic::ID Saturating = llvm::Intrinsic::not_intrinsic;

  /// With scales, the order along K is no longer free.
  const ScaleForm *Scales = nullptr;

  bool canSaturate() const;
  llvm::Error verify(unsigned WaveSize) const;
};

/// The layout of one tile of some fragments.
struct TileLayout {
  /// matrix_b has the transposed layout of matrix_a. A per_row fragment has the
  /// rows of its layout, which is the accumulator's unless it has its own.
  FragmentUse Role;
  /// The width of their elements; 0 for all that no earlier row names.
  unsigned Bits;
  llvm::StringLiteral Text;
  /// If not 0, it is only for formats, whose K must be a multiple of this. A
  /// lane then holds longer runs, in the order that instructions with scales
  /// want.
  unsigned Depth = 0;
};

/// Invariants:
///  1. Each layout fills the tile, and no lane of an accumulator holds a copy.
///  2. Each instruction is valid, and multiplies tiles with no shuffle.
/// The length of each fragment is part of the stored format, so the layouts of
/// a released GPU may change only in ways that keep all lengths.
struct MatrixUnit {
  llvm::StringLiteral Name, Needs;
  unsigned WaveSize;
  /// The rows, and the columns, of the tile that fragments are made of. It is
  /// square, so that a conversion or transposition takes tiles to tiles.
  unsigned TileEdge;
  llvm::ArrayRef<TileLayout> Tiles;
  llvm::ArrayRef<MatrixInstruction> Instructions = {};
  /// Whether an operand with fewer rows than a tile is copied to the lanes that
  /// it leaves empty. If not, it is shorter, and a product shuffles it first.
  bool CopiesNarrowOperands = true;

  /// The unit of \p P with such tiles; null if it has none, or no waves.
  static const MatrixUnit *of(const Processor &P, unsigned TileEdge = 16);
  static llvm::ArrayRef<MatrixUnit> all();

  /// How a lane holds \p F.
  Layout layoutOf(const Fragment &F) const;
  /// How a lane must hold the operand \p F to hand it to an instruction.
  Layout factorLayoutOf(const Fragment &F) const;

  llvm::Error verify() const;
};

} // namespace tessera

#endif // TESSERA_TARGET_MATRIXUNITS_H
