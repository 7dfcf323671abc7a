//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Parses the PTX that may stand inside a function.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_PTX_PARSER_H
#define TESSERA_SIM_TRANSLATE_PTX_PARSER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace tessera::sim::ptx {

struct Operand {
  enum Form {
    /// A register, a label, a variable, or "_".
    Name,
    Integer,
    /// Bits holds a float for "0f...", and otherwise a double.
    Single,
    Double,
    /// "{a, b}", and "a|b".
    Vector,
    Pair,
    /// "[a + 4]", where Bits is the offset; or "[a, {x, y}]".
    Address
  };
  Form Is = Name;
  llvm::StringRef Text = {};
  /// Of a declared name, the N of "name<N>".
  uint64_t Bits = 0;
  bool IsNegated = false;
  std::vector<Operand> Parts = {};

  bool isSink() const { return Is == Name && Text == "_"; }
};

struct Statement {
  enum Form { Open, Close, Label, Registers, Instruction };
  Form Is;
  /// The label, the registers' type, or the opcode.
  std::string Name = {};
  std::vector<Operand> Operands = {};
  std::optional<Operand> Guard = {};
};

/// The result refers to \p Text.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef Text);

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_TRANSLATE_PTX_PARSER_H
