//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The models of the GPUs' instructions, found by the intrinsic's name.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H
#define TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H

#include "Machine/Lane.h"

namespace tessera::sim {

/// A call to a function that device code does not define.
struct Callee {
  /// The name without type suffixes. Each level of lookup drops its prefix:
  /// "llvm.nvvm.shfl.sync.idx.i32" reaches modelNVVM as "shfl.sync.idx.i32".
  llvm::StringRef Name;
  const GPU &Target;
  /// The size in bytes of each operand, and of the result.
  llvm::SmallVector<unsigned> OperandSizes;
  unsigned ResultSize;
  /// The address space of the first pointer operand.
  Space Pointer;
  /// Whether the result, or else the first operand, has half or bfloat
  /// elements.
  bool HasHalf;
  bool HasBFloat;
};

/// An operation, or nothing where the callee is not modelled.
using Model = std::optional<Operation>;

Model model(Callee C);

Model modelNVVM(Callee C);
Model modelNVVMMatrix(Callee C);
Model modelAMDGPU(Callee C);
Model modelAMDGPULanes(Callee C);
Model modelAMDGPUMatrix(Callee C);
Model modelImage(Callee C);
Model modelCube(Callee C);
/// The functions that the stand-in headers declare for device code.
Model modelLibrary(Callee C);

/// An operation that reports \p Message when a lane reaches it.
Operation refusal(const llvm::Twine &Message);

/// An operation whose result is a function of the lane.
template <typename Function>
Operation computes(Function F, Scope Waits = Scope::Thread) {
  return {Waits, [F](Lane &L) { L.set(F(L)); }};
}

/// Reads the x, y or z, as \p Name ends, of the triple that \p Select picks.
Model dimension(llvm::StringRef Name, Dim3 (*Select)(const Lane &));

/// Element \p Index of the \p Bits-bit integers packed in \p Word.
int64_t packedInteger(uint32_t Word, unsigned Index, unsigned Bits,
                      bool Signed);

/// The active lanes whose operand \p I is true.
uint64_t ballot(const Lane &L, unsigned I);

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H
