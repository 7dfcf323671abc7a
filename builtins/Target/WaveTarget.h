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

#include "IR/Options.h"
#include "Target/MatrixUnits.h"
#include "Target/Processor.h"
#include "compat/Intrinsics.h"

namespace tessera {

class WaveTarget {
public:
  WaveTarget(const Processor &Machine, const Options &Chosen);
  static WaveTarget of(const llvm::Function &F) {
    return {Processor::of(F), Options::of(F)};
  }

  /// One that uses no wmma.* instruction, even where it has no other.
  static WaveTarget withKnownLayouts(const Processor &Machine,
                                     unsigned TileEdge);

  llvm::StringRef name() const { return Machine->name(); }
  /// A CPU has waves of one lane.
  unsigned waveSize() const { return Machine->waveSize(); }
  bool has(Capability C) const { return Machine->has(C); }
  /// Whether it has the instruction in a \p Row of some table.
  template <class Instruction> bool has(const Instruction &Row) const {
    return Machine->meets(Row.Needs) && compat::isAvailable(Row.Intrinsic);
  }

  /// Only for a target that has waves.
  const MatrixUnit &unit() const {
    assert(Unit && "a wave of one lane holds whole tiles, by columns");
    return *Unit;
  }

  /// The shape of the wmma.* instructions that hold \p F, if any do.
  std::optional<Shape> opaqueTile(const Fragment &F) const;
  /// The layout of \p F where it is not opaque.
  Layout layoutOf(const Fragment &F) const;

  /// Whether a lane holds two elements of \p F in each byte.
  bool isPacked(const Fragment &F) const { return Unit && bitsOf(F.Type) == 4; }
  /// The length of a lane's share of \p F, in bytes if it is packed.
  unsigned numElements(const Fragment &F) const;
  /// The type that the declaration of \p Op must have here.
  llvm::FunctionType *typeOf(const WmmaOp &Op,
                             llvm::LLVMContext &Context) const;

  /// Fails, in words for the user, on a GPU whose waves are unknown.
  llvm::Error checkWaves() const;
  /// Fails, in words for the user, on a GPU too old for the lowering.
  llvm::Error checkInstructions() const;
  /// Fails, in words for the user, if \p Op cannot be compiled here.
  llvm::Error check(const WmmaOp &Op) const;

private:
  const Processor *Machine;
  const MatrixUnit *Unit;
  /// Whether NVPTX's wmma.* instructions are used, whose layouts are secret.
  bool UsesOpaqueInstructions;
};

} // namespace tessera

#endif // TESSERA_TARGET_WAVETARGET_H
