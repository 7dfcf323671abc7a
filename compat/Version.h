//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the LLVM that Tessera is built for can do, where no header tells.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_VERSION_H
#define TESSERA_COMPAT_VERSION_H

#include "llvm/Config/llvm-config.h"

namespace tessera::compat {

constexpr unsigned Version = LLVM_VERSION_MAJOR;

/// The newest PTX ISA that Clang and the back end know: 85 for 8.5.
constexpr unsigned NewestPTX = Version >= 22 ? 90 : Version >= 20 ? 87 : 85;

/// Whether Clang marks each argument that it has copied only to pass it.
constexpr bool MarksCopies = Version >= 22;

/// Whether Clang takes `{}` for a matrix of zeros.
constexpr bool HasMatrixBraces = Version >= 22;

} // namespace tessera::compat

#endif // TESSERA_COMPAT_VERSION_H
