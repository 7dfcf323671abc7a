//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A PTX opcode, such as "ld.acquire.gpu.global.u32", taken apart.
///
/// Whoever gives an opcode a meaning asks for each modifier that it knows. One
/// that nobody asked for makes the opcode unknown, so none is silently ignored.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_PROGRAM_OPCODE_H
#define TESSERA_SIM_PROGRAM_OPCODE_H

#include "Program/Module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallBitVector.h"

namespace tessera::sim {

/// Starts the name of the operation that device code calls for an opcode or a
/// special register.
constexpr llvm::StringLiteral PTXPrefix = "__tessera_sim_ptx.";

struct PTXType {
  /// The name of one element, such as "f16" for "f16x2".
  llvm::StringRef Name = "b32";
  unsigned Bits = 32, Count = 1;

  static std::optional<PTXType> parse(llvm::StringRef Text);

  unsigned totalBits() const { return Bits * Count; }
  bool isSigned() const { return Name.front() == 's'; }
  bool isFloat() const { return Name.contains('f') || Name.contains('m'); }
};

class Opcode {
public:
  explicit Opcode(llvm::StringRef Text);

  const llvm::StringRef Text;
  /// The types and the state spaces, in their order.
  llvm::SmallVector<PTXType, 4> Types;
  llvm::SmallVector<Space, 2> Spaces;

  llvm::StringRef kind() const { return Parts.front(); }
  bool is(llvm::ArrayRef<llvm::StringRef> Kinds) const;

  bool has(llvm::StringRef Modifier) { return !oneOf(Modifier).empty(); }
  /// The first of its modifiers that is among \p Choices, or nothing.
  llvm::StringRef oneOf(llvm::ArrayRef<llvm::StringRef> Choices);
  /// The rest of the first modifier that starts with \p Prefix, or nothing.
  llvm::StringRef after(llvm::StringRef Prefix);
  /// Takes note of modifiers that change nothing here.
  void allow(llvm::ArrayRef<llvm::StringRef> Modifiers);
  /// Allows the hints for caches. Returns whether one of them has an operand.
  bool allowCacheHints();
  Scope scope(Scope Default);
  /// M, N and K of a modifier such as "m16n8k16". Those not given are zero.
  Dim3 shape();

  Space space() const { return Spaces.empty() ? Space::Generic : Spaces[0]; }
  bool isUnderstood() const { return Understood.all(); }

private:
  llvm::SmallVector<llvm::StringRef, 8> Parts;
  llvm::SmallBitVector Understood;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_OPCODE_H
