//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The simulated device, and the registration of a program's code with it.
///
//===----------------------------------------------------------------------===//

#include "Runtime/Device.h"
#include "Instructions/Instructions.h"
#include "Machine/Report.h"
#include "Runtime/Faults.h"

using namespace llvm;

namespace tessera::sim {

Device &Device::get() {
  static auto *Instance = new Device;
  return *Instance;
}

void Device::addModule(const ModuleTables &Tables) {
  if (Modules.empty())
    handleFaults(Mem);
  Code &Module =
      Modules.emplace_back(Tables, [](const ActionInfo &A, const GPU &G) {
        return *model({A.Shape, A.Name, G});
      });
  Target = Module.Info.Target;
  UnwrittenShadow = Module.Info.Options.FindsUnwritten ? 0xff : 0;
  for (auto [Index, V] : enumerate(Module.Info.Variables)) {
    AddressRange Bytes{reinterpret_cast<uintptr_t>(Tables.Variables[Index]),
                       V.Bytes.Size};
    mapShadowOf(Bytes);
    Mem.add({Bytes, V.Where, V.Name});
    FirstValues[Bytes.data()] = StringRef(Bytes.data(), Bytes.Size).rtrim('\0');
  }
}

Code *Device::moduleNamed(StringRef Id) {
  auto It = find_if(Modules, [&](const Code &C) { return C.Info.Id == Id; });
  if (It == Modules.end())
    fail("a file of the program has device code that tessera-sim did not "
         "compile");
  return &*It;
}

char *Device::variableNamed(const Code &Module, StringRef Name) {
  for (auto [Index, V] : enumerate(Module.Info.Variables))
    if (V.Symbol == Name)
      return Module.Tables.Variables[Index];
  return nullptr;
}

void Device::addSymbol(Code &Module, const void *Host, StringRef Name) {
  if (char *Variable = variableNamed(Module, Name))
    Variables.try_emplace(Host, Variable);
  for (auto [Index, K] : enumerate(Module.Info.Kernels))
    if (K.Symbol == Name)
      Kernels.try_emplace(
          Host, Kernel{Module, K, Module.Tables.Entries[Index],
                       Target.defaultSharedBytes() -
                           std::min<size_t>(K.StaticSharedBytes,
                                            Target.defaultSharedBytes())});
}

void Device::setFirstValue(char *Variable, StringRef Value) {
  copy(FirstValues[Variable] = Value, Variable);
}

void Device::reset() {
  Mem.releaseAll();
  Events.clear();
  Streams.clear();
  for (const auto &[Variable, Value] : FirstValues) {
    AddressRange Bytes = Mem.startingAt(Variable)->Bytes;
    std::fill(copy(Value, Bytes.data()), Bytes.data() + Bytes.Size, 0);
    markUnwritten(Bytes.data(), Bytes.Size, false);
  }
}

} // namespace tessera::sim

using namespace tessera::sim;

namespace {

/// What Clang makes of a GPU binary.
struct BinaryWrapper {
  uint32_t Magic, Version;
  const char *Data;
};

} // namespace

// Generated code calls these by name. HIP's are aliases of CUDA's.
#pragma GCC visibility push(default)
extern "C" {

void __tessera_sim_register(const ModuleTables *Tables) {
  LockedDevice()->addModule(*Tables);
}

void *__cudaRegisterFatBinary(const void *Binary) {
  return LockedDevice()->moduleNamed(
      static_cast<const BinaryWrapper *>(Binary)->Data);
}
void __cudaRegisterFatBinaryEnd(void *) {}
void __cudaUnregisterFatBinary(void *) {}

/// Further arguments follow, which say nothing that device code does not.
void __cudaRegisterFunction(void *Module, const void *Host, const char *Name) {
  LockedDevice()->addSymbol(*static_cast<Code *>(Module), Host, Name);
}

/// Both sides reach a managed variable through a pointer.
void __hipRegisterManagedVar(void *Module, void **Host, void *,
                             const char *Name) {
  const Code &C = *static_cast<Code *>(Module);
  char *Pointer = Device::variableNamed(C, Name);
  *Host = Device::variableNamed(C, Name + std::string(".managed"));
  if (!Pointer || !*Host)
    fail(Twine("device code defines no managed variable '") + Name + "'");
  LockedDevice()->setFirstValue(Pointer,
                                {reinterpret_cast<char *>(Host), sizeof *Host});
}

#define ALIAS(Name, Target)                                                    \
  decltype(Target) Name __attribute__((alias(#Target)))
ALIAS(__cudaRegisterVar, __cudaRegisterFunction);
ALIAS(__hipRegisterFatBinary, __cudaRegisterFatBinary);
ALIAS(__hipUnregisterFatBinary, __cudaUnregisterFatBinary);
ALIAS(__hipRegisterFunction, __cudaRegisterFunction);
ALIAS(__hipRegisterVar, __cudaRegisterFunction);

} // extern "C"
#pragma GCC visibility pop
