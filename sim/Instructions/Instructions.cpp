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
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessera::sim {

Model model(Callee C) {
  if (C.Name.consume_front("__tessera_sim_"))
    return modelLibrary(C);
  if (C.Name.consume_front(C.Target.IsAMD ? "llvm.amdgcn." : "llvm.nvvm."))
    return C.Target.IsAMD ? modelAMDGPU(C) : modelNVVM(C);
  if (C.Name == "llvm.trap" || C.Name == "llvm.debugtrap" ||
      C.Name == "llvm.ubsantrap")
    return refusal("the kernel executed a trap");
  return std::nullopt;
}

Operation refusal(const Twine &Message) {
  return {Scope::Thread, [Text = Message.str()](Lane &L) { L.report(Text); }};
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

uint64_t ballot(const Lane &L, unsigned I) {
  uint64_t Mask = 0;
  for (const Lane &Other : L.Wave)
    if (L.isActive(Other.Id) && Other.get<bool>(I))
      Mask |= uint64_t(1) << Other.Id;
  return Mask;
}

} // namespace tessera::sim
