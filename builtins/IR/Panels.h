//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operation behind products whose extents are known only at run time.
///
/// A word is the terms that one step multiplies into one sum: an element of 32
/// or 64 bits, or the 2 or 4 narrower ones that are neighbours along k and fill
/// 32 bits. A panel is 64 bytes of A, with one word for each of its 16 or 8
/// rows. That is the form that every CPU's dot products and tile units read, so
/// packed weights are the same on all. A column-major matrix of `float` is in
/// that form already, with its panels 64 bytes apart.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_PANELS_H
#define TESSERA_IR_PANELS_H

#include "IR/Element.h"
#include "IR/Operation.h"

namespace tessera {

/// `void @tessera.matrix.panels.A.B.C(...)`, which computes
/// `C = alpha * A * B + beta * C` in memory. C overlaps nothing else. No row of
/// A or C from the M-th on is accessed, and C is not read where beta is zero.
struct PanelOp {
  static constexpr llvm::StringLiteral Prefix = "tessera.matrix.panels.";
  static constexpr unsigned PanelBytes = 64;
  /// The most steps of one call. The caller cuts k for the caches anyway.
  static constexpr unsigned MaxSteps = 512;
  /// In a scaled product, the steps that share a scale. Each such block of A is
  /// followed by one more step, which holds a `float` scale for each row. Each
  /// of B is followed by two: its scale, and the i32 sum of its elements. Steps
  /// counts neither. An element of A is a byte, also for u4, and stands for its
  /// value less half of its type's range. Whole panels of A may be read.
  static constexpr unsigned BlockSteps = 8;
  static constexpr unsigned BlockOfA = BlockSteps + 1,
                            BlockOfB = BlockSteps + 2;

  /// The counts and strides are i64, and strides count bytes. M, N and Steps
  /// are at least 1. The word of row i at step s lies at `DataOfA + i / rows *
  /// PanelOfA + s * StepOfA + i % rows * word`, that of column j at `DataOfB +
  /// s * StepOfB + j * ColumnOfB`. C is column-major. Alpha and Beta have C's
  /// type. Pointers are aligned to an element only. If a word has several
  /// terms, a column of B has no gaps: StepOfB is the size of that many of B.
  enum Argument {
    M,
    N,
    Steps,
    DataOfA,
    PanelOfA,
    StepOfA,
    DataOfB,
    StepOfB,
    ColumnOfB,
    DataOfC,
    ColumnOfC,
    Alpha,
    Beta,
    NumArguments
  };

  Element A, B, C;
  /// Whether A is not in panels, but in rows of ggml's Q8_0 blocks (for u8) or
  /// Q4_0 blocks (for u4). PanelOfA is then the bytes from row to row, StepOfA
  /// is ignored, and MaxSteps does not apply. The name ends in ".rows".
  bool HasRows = false;

  /// Whether integers are summed in blocks, and each block's sum is scaled.
  bool isScaled() const { return isInteger(B) && !isInteger(C); }
  unsigned wordBytes() const { return bitsOf(C) / 8; }
  unsigned panelRows() const { return PanelBytes / wordBytes(); }
  /// The terms in a word.
  unsigned depth() const { return bitsOf(C) / bitsOf(carrierOf(A)); }

  /// The types are those of the builtin with sums of 32 or 64 bits; or f16,
  /// bf16 or s8 by f32 into f32; or, with scales, u8 or u4 by s8 into f32.
  bool hasValidElements() const;
  std::string name() const;
  llvm::FunctionType *type(llvm::LLVMContext &Context) const;
  static llvm::Expected<PanelOp> parse(const llvm::Function &F);
};

} // namespace tessera

#endif // TESSERA_IR_PANELS_H
