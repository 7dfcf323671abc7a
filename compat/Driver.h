//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's driver, as a library.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_DRIVER_H
#define TESSERA_COMPAT_DRIVER_H

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Frontend/CompilerInvocation.h"

#if __has_include("clang/Driver/CreateInvocationFromArgs.h")
#include "clang/Driver/CreateInvocationFromArgs.h"
#else
#include "clang/Frontend/Utils.h"
#endif

#if __has_include("clang/Options/Options.h")
#include "clang/Options/Options.h"
namespace tessera::compat {
namespace options = clang::options;
using clang::getDriverOptTable;
} // namespace tessera::compat
#else
#include "clang/Driver/Options.h"
namespace tessera::compat {
namespace options = clang::driver::options;
using clang::driver::getDriverOptTable;
} // namespace tessera::compat
#endif

namespace tessera::compat {

#if LLVM_VERSION_MAJOR >= 21
inline clang::DiagnosticOptions &defaultDiagnosticOptions() {
  static clang::DiagnosticOptions Defaults;
  return Defaults;
}
#else
inline clang::DiagnosticOptions *defaultDiagnosticOptions() {
  return new clang::DiagnosticOptions;
}
#endif

/// Flags with which two merged instructions keep one's line, and do not lose
/// both.
#if LLVM_VERSION_MAJOR >= 21
constexpr std::array<const char *, 2> KeepMergedLines{
    "-mllvm", "-pick-merged-source-locations"};
#else
constexpr std::array<const char *, 0> KeepMergedLines{};
#endif

} // namespace tessera::compat

#endif // TESSERA_COMPAT_DRIVER_H
