//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The models of NVIDIA's instructions, after the PTX ISA.
///
/// Each of PTX's operands is one of the model's. An address is a pointer, and a
/// vector's registers lie side by side. A program may write anything, so a
/// model checks the number of its operands and the sizes of its vectors.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_PTX_PTX_H
#define TESSERA_SIM_INSTRUCTIONS_PTX_PTX_H

#include "Instructions/Instructions.h"
#include "Instructions/Matrix.h"
#include "Program/Opcode.h"

namespace tessera::sim::ptx {

struct Instruction : Opcode, CallShape {
  const GPU &Target;

  unsigned operands() const { return OperandSizes.size(); }
  bool takes(unsigned Least, unsigned Most = 0) const {
    return operands() >= Least && operands() <= std::max(Least, Most);
  }
  /// The format of its type \p I, if it has one.
  std::optional<Format> format(unsigned I) const;
  /// Whether the target is \p Version or later, with the suffix "a" or "f".
  bool isOnFamily(unsigned Version) const {
    return Target.Version >= Version &&
           (Target.isSpecific() || Target.Name.back() == 'f');
  }
  /// Whether its vectors are the registers of \p P.
  bool fits(const MatrixProduct &P) const;
};

Model modelSpecialRegister(llvm::StringRef Name, const GPU &Target);
Model modelAddress(Instruction &I);
Model modelPackedInteger(Instruction &I);
Model modelFloat(Instruction &I);
Model modelConversion(Instruction &I);
/// cvt to or from a float of 8 bits or less.
Model modelNarrowConversion(Instruction &I);
Model modelWarp(Instruction &I);
Model modelBarrier(Instruction &I);
Model modelFence(Instruction &I);
Model modelMBarrier(Instruction &I);
Model modelCopy(Instruction &I);
Model modelBulkCopy(Instruction &I);
Model modelTensorCopy(Instruction &I, BulkCopy Form);
Model modelTensorMap(Instruction &I);
Model modelMMA(Instruction &I);
/// mma with a kind, such as "f8f6f4".
Model modelNarrowMMA(Instruction &I, llvm::StringRef Kind);
Model modelMatrixMove(Instruction &I);
Model modelWMMA(Instruction &I);
Model modelWGMMA(Instruction &I);
Model modelRegisterLimit(Instruction &I);
Model modelStamp(Instruction &I);
Model modelTCGen05(Instruction &I);
/// tcgen05.mma, on \p Blocks blocks.
Model modelTensorProduct(Instruction &I, unsigned Blocks);
Model modelLaunchControl(Instruction &I);

/// The registers of mma.sync, which wgmma has too, a warp for 16 rows.
MatrixProduct productOfWarp(Dim3 Shape, Format A, Format B, Format C, Format D);

/// The blocks of its cluster that operand \p I of \p L names.
llvm::SmallVector<Block *> blocksOfMask(const Lane &L, unsigned I);

/// Starts \p C for \p L. If it signals an mbarrier, that is operand
/// \p Barrier, and the blocks of a multicast follow.
void issue(Lane &L, BulkCopy C, unsigned Barrier, bool IsMulticast);
/// Applies a reduction such as "add" to elements of \p Type, or is null.
decltype(BulkCopy::Combine) reductionOf(llvm::StringRef Name, PTXType Type);

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_INSTRUCTIONS_PTX_PTX_H
