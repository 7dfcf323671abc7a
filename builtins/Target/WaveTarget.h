//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a target offers to wmma operations. Sema and the lowering both ask
/// here, so that what the one accepts, the other can compile.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_WAVETARGET_H
#define TESSERA_TARGET_WAVETARGET_H

#include "Target/Layout.h"
#include "Target/MatrixUnits.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace tessera {

struct Options;

struct WaveTarget {
  /// A CPU is one lane. OtherGPU has waves, of which the lowering knows
  /// nothing.
  enum Family { OneLane, NVIDIA, AMD, OtherGPU };

  Family Vendor = OneLane;
  /// As in "sm_80" or "gfx1100".
  std::string Name;
  /// 80 for sm_80; 11 for gfx1100.
  unsigned Version = 0;
  /// 78 for PTX ISA 7.8.
  unsigned PTX = 0;
  unsigned WaveSize = 1;
  MatrixUnit Unit = MatrixUnit::None;
  /// Whether NVPTX's wmma.* instructions are used, whose layouts are secret.
  bool UsesOpaqueInstructions = false;

  /// \p Features is a comma-separated list, as in "target-features".
  static WaveTarget get(const llvm::Triple &T, llvm::StringRef CPU,
                        llvm::StringRef Features, const Options &Chosen);
  static WaveTarget of(const llvm::Function &F);

  bool has(const MatrixInstruction &I) const {
    return I.First <= Unit && Unit <= I.Last;
  }
  bool hasLoadMatrix() const { return Vendor == NVIDIA && Version >= 75; }
  bool hasAsyncCopy() const { return Vendor == NVIDIA && Version >= 80; }

  /// The shape of the wmma.* instructions that hold \p F, if any do.
  std::optional<Shape> opaqueTile(const Fragment &F) const;
  /// The layout of \p F where it is not opaque. Not for a wave of one lane,
  /// which holds the whole tile, column after column.
  Layout layoutOf(const Fragment &F) const;
  /// The length of a lane's share of \p F.
  unsigned numElements(const Fragment &F) const;
  /// The type that the declaration of \p Op must have here.
  llvm::FunctionType *typeOf(const WmmaOp &Op,
                             llvm::LLVMContext &Context) const;

  /// Fails, in words for the user, if nothing of wmma can be compiled here.
  llvm::Error checkFamily() const;
  /// Fails, in words for the user, if \p Op cannot be compiled here.
  llvm::Error check(const WmmaOp &Op) const;
};

} // namespace tessera

#endif // TESSERA_TARGET_WAVETARGET_H
