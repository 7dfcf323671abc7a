//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds an instruction's model, and holds what both vendors' models use.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Program/Opcode.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessera::sim {

Model model(Callee C) {
  if (C.Name.consume_front(PTXPrefix))
    return modelPTX(C);
  if (C.Name.consume_front("__tessera_sim_"))
    return modelLibrary(C);
  if (C.Name.consume_front("llvm.amdgcn."))
    return modelAMDGPU(C);
  if (C.Name == "llvm.trap" || C.Name == "llvm.debugtrap" ||
      C.Name == "llvm.ubsantrap")
    return Operation{Alone,
                     [](Lane &L) { L.report("the kernel executed a trap"); }};
  if (C.Name == "llvm.readcyclecounter" || C.Name == "llvm.readsteadycounter")
    return computes(cycles);
  return modelPrintf(C);
}

uint64_t cycles(Lane &) {
  // Time passes only as it is read, so that runs repeat exactly.
  static uint64_t Now = 0;
  return Now += 1000;
}

void trackElement(Lane &L, unsigned Index, unsigned Count, unsigned Operands) {
  unsigned Size = L.resultSize() / Count;
  for (unsigned I = 0; I < Operands; ++I)
    if (unsigned Bytes = L.operandSize(I) / Count;
        isUnwritten(L.operand(I) + Index * Bytes, Bytes))
      markUnwritten(L.result() + Index * Size, Size, true);
}

Operation picksBytes(uint32_t (*Pick)(uint32_t, uint32_t, uint32_t)) {
  return tracks([Pick](Lane &L) {
    auto Selector = L.get<uint32_t>(2);
    L.set(Pick(L.get<uint32_t>(0), L.get<uint32_t>(1), Selector));
    auto Shadow = [&](unsigned I) {
      return support::endian::read32le(shadowOf(L.operand(I)));
    };
    // What a selector makes of zeros is a constant.
    support::endian::write32le(
        shadowOf(L.result()), Shadow(2) ? ~0U
                                        : Pick(Shadow(0), Shadow(1), Selector) ^
                                              Pick(0, 0, Selector));
  });
}

std::string readString(Lane &L, const char *Pointer) {
  std::string Text;
  for (; L.check(Pointer, {1}), *Pointer; ++Pointer)
    Text += *Pointer;
  return Text;
}

Model dimension(StringRef Name, Dim3 (*Select)(const Lane &)) {
  size_t Axis = StringRef("xyz").find(Name.back());
  if (Axis == StringRef::npos)
    return std::nullopt;
  return computes([=](Lane &L) { return Select(L)[Axis]; });
}

int64_t packedInteger(uint32_t Word, unsigned Index, unsigned Bits,
                      bool Signed) {
  uint64_t Field = Word >> Index * Bits & maskTrailingOnes<uint32_t>(Bits);
  return Signed ? SignExtend64(Field, Bits) : Field;
}

LaneMask ballot(const Lane &L, unsigned I) {
  LaneMask Mask = 0;
  for (const Lane &Other : L.wave().lanesIn(L.Active))
    Mask |= Other.get<bool>(I) ? Other.bit() : 0;
  return Mask;
}

} // namespace tessera::sim
