//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The models of the GPUs' instructions, found by NVIDIA's opcode or by the
/// name of AMD's intrinsic.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H
#define TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H

#include "Machine/Grid.h"

namespace tessera::sim {

/// A call to a function that device code does not define.
struct Callee : CallShape {
  /// The name without type suffixes. Each level of lookup drops its prefix:
  /// "llvm.amdgcn.s.barrier" reaches modelAMDGPU as "s.barrier".
  llvm::StringRef Name;
  const GPU &Target;
};

/// An operation, or nothing where the callee is not modelled.
using Model = std::optional<Operation>;

Model model(Callee C);

/// The name is an opcode or a special register.
Model modelPTX(Callee C);
Model modelAMDGPU(Callee C);
Model modelAMDGPULanes(Callee C);
Model modelAMDGPUMatrix(Callee C);
/// The conversions to and from floats of 8 bits or less.
Model modelAMDGPUNarrowFloats(Callee C);
Model modelAMDGPUShared(Callee C);
Model modelImage(Callee C);
Model modelCube(Callee C);
/// The functions that the stand-in headers and the translation leave to the
/// simulator.
Model modelLibrary(Callee C);
Operation modelRequest();
Model modelPrintf(Callee C);
Model modelSmallFloats(Callee C);
/// The checks of <tessera/wmma.h>'s rules.
Model modelRule(Callee C);

/// An operation whose result is a function of the lane.
template <typename Function>
Operation computes(Function F, const Meeting *Meets = Alone) {
  return {Meets, [F](Lane &L) { L.set(F(L)); }};
}

/// An operation that says itself which parts of its result are unwritten.
template <typename Function>
Operation tracks(Function F, const Meeting *Meets = Alone) {
  return {Meets, F, /*TracksUnwritten=*/true};
}

/// Marks element \p Index of the \p Count in the result as unwritten if that
/// element of any of the first \p Operands is.
void trackElement(Lane &L, unsigned Index, unsigned Count, unsigned Operands);

/// An operation that picks the bytes of its result from its first two operands,
/// as its third says.
Operation picksBytes(uint32_t (*Pick)(uint32_t, uint32_t, uint32_t Selector));

/// The GPU's clock.
uint64_t cycles(Lane &L);

/// Reads a string, checking each byte.
std::string readString(Lane &L, const char *Pointer);

/// Reads the x, y or z, as \p Name ends, of the triple that \p Select picks.
Model dimension(llvm::StringRef Name, Dim3 (*Select)(const Lane &));

/// Element \p Index of the \p Bits-bit integers packed in \p Word.
int64_t packedInteger(uint32_t Word, unsigned Index, unsigned Bits,
                      bool Signed);

/// The active lanes whose operand \p I is true.
LaneMask ballot(const Lane &L, unsigned I);

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_INSTRUCTIONS_H
