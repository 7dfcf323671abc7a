//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The words in the names of fragments and of their operations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_SPELLING_H
#define TESSERA_IR_SPELLING_H

#include "IR/Wmma.h"
#include "llvm/Support/FormatVariadic.h"

namespace tessera {

/// In the order of its enumeration.
inline constexpr llvm::StringLiteral OrderNames[] = {"row", "col"};

template <class Enum>
llvm::StringRef spell(llvm::ArrayRef<llvm::StringLiteral> Names, Enum Value) {
  return Names[static_cast<unsigned>(Value)];
}

template <class Enum>
bool read(llvm::ArrayRef<llvm::StringLiteral> Names, llvm::StringRef Name,
          Enum &Value) {
  const auto *Found = llvm::find(Names, Name);
  if (Found != Names.end())
    Value = static_cast<Enum>(Found - Names.begin());
  return Found != Names.end();
}

inline std::string describe(Shape S) {
  return llvm::formatv("{0}x{1}x{2}", S.M, S.N, S.K);
}

} // namespace tessera

#endif // TESSERA_IR_SPELLING_H
