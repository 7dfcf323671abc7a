//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Which GPUs have the instruction behind each vendor matrix builtin.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_VENDORBUILTINS_H
#define TESSERA_TARGET_VENDORBUILTINS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace tessera {

class Processor;

/// If \p Name is a vendor's matrix builtin that \p Target cannot run, says what
/// it needs instead, as in "needs gfx11, but the target is gfx1201".
std::optional<std::string> vendorBuiltinMismatch(llvm::StringRef Name,
                                                 const Processor &Target);

} // namespace tessera

#endif // TESSERA_TARGET_VENDORBUILTINS_H
