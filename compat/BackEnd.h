//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds and makes LLVM's back ends, which have come to take a Triple for its
/// text.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_BACKEND_H
#define TESSERA_COMPAT_BACKEND_H

#include "compat/Choose.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

namespace tessera::compat {

/// Null if this LLVM was built without it.
inline const llvm::Target *backEndFor(const llvm::Triple &T,
                                      std::string &Error) {
  return TESSERA_EITHER(T, llvm::TargetRegistry::lookupTarget(T, Error),
                        llvm::TargetRegistry::lookupTarget(T.str(), Error));
}

inline std::unique_ptr<llvm::MCSubtargetInfo>
createSubtarget(const llvm::Target &BackEnd, const llvm::Triple &T,
                llvm::StringRef Name, llvm::StringRef Features) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      TESSERA_EITHER(T, BackEnd.createMCSubtargetInfo(T, Name, Features),
                     BackEnd.createMCSubtargetInfo(T.str(), Name, Features)));
}

inline std::unique_ptr<llvm::TargetMachine>
createMachine(const llvm::Target &BackEnd, const llvm::Triple &T,
              llvm::StringRef Name, llvm::StringRef Features,
              const llvm::TargetOptions &Options,
              std::optional<llvm::Reloc::Model> Relocations,
              llvm::CodeGenOptLevel Level) {
  return std::unique_ptr<llvm::TargetMachine>(TESSERA_EITHER(
      T,
      BackEnd.createTargetMachine(T, Name, Features, Options, Relocations, {},
                                  Level),
      BackEnd.createTargetMachine(T.str(), Name, Features, Options, Relocations,
                                  {}, Level)));
}

/// The class in which code generation takes a machine.
#if __has_include("llvm/CodeGen/CodeGenTargetMachineImpl.h")
inline llvm::TargetMachine *asCodeGenerator(llvm::TargetMachine *Machine) {
  return Machine;
}
#else
inline llvm::LLVMTargetMachine *asCodeGenerator(llvm::TargetMachine *Machine) {
  return static_cast<llvm::LLVMTargetMachine *>(Machine);
}
#endif

} // namespace tessera::compat

#endif // TESSERA_COMPAT_BACKEND_H
