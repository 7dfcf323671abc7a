//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles device code for the host, with ORC.
///
//===----------------------------------------------------------------------===//

#include "Driver/Device.h"
#include "Machine/Report.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace tessera::sim {

void Device::create(const GPU &Target, StringRef Bitcode) {
  Instance = new Device(Target, Bitcode);
}

Device::Device(GPU Target, StringRef Bitcode) : Target(std::move(Target)) {
  ExitOnError Check("tessera-sim: error: ", FailureStatus);
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Host = Check(orc::JITTargetMachineBuilder::detectHost());
  // Most kernels run for less time than they take to compile.
  Host.setCodeGenOptLevel(CodeGenOptLevel::None);
  JIT = Check(orc::LLJITBuilder().setJITTargetMachineBuilder(Host).create());

  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Bitcode, Problem, *Context);
  if (!M)
    fail("cannot read the device code: " + Problem.getMessage());
  translate(*M, this->Target, JIT->getTargetTriple(), JIT->getDataLayout(),
            Contents);
  Check(JIT->addIRModule({std::move(M), std::move(Context)}));

  mapFixed(SharedBase, SharedArenaSize);
  for (auto &K : Contents.Kernels)
    K.Value.Entry = Check(JIT->lookup(K.Symbol)).toPtr<void(void **)>();
  for (auto &V : Contents.Variables) {
    V.Value.Begin = Check(JIT->lookup(V.Symbol)).getValue();
    Mem.add(V.Value);
  }
}

template <typename Entries>
static auto *findNamed(Entries &All, StringRef Name) {
  auto It = find_if(All, [&](auto &E) { return E.DeviceName == Name; });
  return Name.empty() || It == All.end() ? nullptr : &It->Value;
}

Kernel *Device::kernelNamed(StringRef Name) {
  return findNamed(Contents.Kernels, Name);
}

const Allocation *Device::variableNamed(StringRef Name) const {
  return findNamed(Contents.Variables, Name);
}

} // namespace tessera::sim
