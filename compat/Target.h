//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Triples, which a module held as text before LLVM 21.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_TARGET_H
#define TESSERA_COMPAT_TARGET_H

#include "compat/Choose.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace tessera::compat {

inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

inline void setTriple(llvm::Module &M, const llvm::Triple &T) {
  TESSERA_EITHER(T, M.setTargetTriple(T), M.setTargetTriple(T.str()));
}

inline bool isGPU(const llvm::Triple &T) {
  return T.isSPIRV() || T.isNVPTX() || T.isAMDGPU();
}

} // namespace tessera::compat

#endif // TESSERA_COMPAT_TARGET_H
