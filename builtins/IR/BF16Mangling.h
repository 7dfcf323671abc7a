//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The two spellings of bf16 in Itanium names, and how a module asks for one.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_BF16MANGLING_H
#define TESSERA_IR_BF16MANGLING_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace tessera {

constexpr llvm::StringLiteral StandardBF16Spelling = "DF16b";
constexpr llvm::StringLiteral ArmBF16Spelling = "u6__bf16";

/// A module asks for a spelling by defining a variable whose name is
/// this prefix and that spelling. A function attribute would not do, since a
/// module may have no functions.
constexpr llvm::StringLiteral RespellPrefix = "tessera.bf16.mangling.";

/// \p Name with the type bf16 spelled \p To wherever it has the other spelling.
/// \p Name is a mangled name, with any suffix. The result is empty if it cannot
/// be parsed far enough to tell the type from the letters of an identifier.
std::optional<std::string> respellBF16(llvm::StringRef Name,
                                       llvm::StringRef To);

} // namespace tessera

#endif // TESSERA_IR_BF16MANGLING_H
