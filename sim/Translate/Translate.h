//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a GPU's lowered IR into IR that the host can run.
///
/// The steps, in order: check every memory access; hand the GPU's intrinsics to
/// their models; replace half and bfloat by integers; place the variables; give
/// the module the host's ABI.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_TRANSLATE_H
#define TESSERA_SIM_TRANSLATE_TRANSLATE_H

#include "Machine/Lane.h"
#include <deque>

namespace llvm {
class DataLayout;
class Module;
class Triple;
} // namespace llvm

namespace tessera::sim {

/// A translated module's contents. Each is found by the device's name for it,
/// and lies in the JIT under Symbol.
struct ModuleContents {
  template <typename T> struct Entry {
    std::string DeviceName, Symbol;
    T Value;
  };
  std::vector<Entry<Kernel>> Kernels;
  std::vector<Entry<Allocation>> Variables;
  /// The translated code holds pointers to these.
  std::deque<Site> Sites;
};

void translate(llvm::Module &M, const GPU &Target, const llvm::Triple &Host,
               const llvm::DataLayout &HostLayout, ModuleContents &Contents);

} // namespace tessera::sim

#endif // TESSERA_SIM_TRANSLATE_TRANSLATE_H
