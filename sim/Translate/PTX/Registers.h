//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The registers of one function's inline PTX, and its operands as IR.
///
/// A register is a local variable until finish() promotes it. It keeps the type
/// that it was given, and a value changes type as an instruction needs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_PTX_REGISTERS_H
#define TESSERA_SIM_TRANSLATE_PTX_REGISTERS_H

#include "Program/Opcode.h"
#include "Translate/PTX/Parser.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace tessera::sim::ptx {

class Registers {
public:
  explicit Registers(llvm::IRBuilderBase &B) : B(B), Scopes(1) {}

  /// A scope may open in one asm statement and close in a later one.
  void open() { Scopes.emplace_back(); }
  void close();
  /// Declares one register or, if \p Count is not zero, that many numbered
  /// ones.
  void declare(llvm::StringRef Name, llvm::Type *T, uint64_t Count = 0);
  /// Declares one in the outermost scope.
  void declareForGood(llvm::StringRef Name, llvm::Type *T) {
    Scopes.front().Made[Name] = create(T);
  }
  /// Returns null if there is no such register.
  llvm::AllocaInst *find(llvm::StringRef Name);
  void finish(llvm::Function &F);

  /// The value of a register, a literal or a variable's address, in its own
  /// type. Literal integers and special registers take \p Bits.
  llvm::Value *readRaw(const Operand &O, unsigned Bits);
  /// The bits of \p O as a \p T, in an integer. A vector is packed.
  llvm::Value *read(const Operand &O, PTXType T);
  /// Extends \p V to a wider register. A vector is unpacked.
  void write(const Operand &O, llvm::Value *V, bool IsSigned = false);
  llvm::Value *address(const Operand &O, Space Where);
  /// The type of the register that \p O names.
  llvm::Type *typeOf(const Operand &O);

  /// Keeps the bits of \p V, as far as they fit.
  llvm::Value *reinterpret(llvm::Value *V, llvm::Type *To,
                           bool IsSigned = false);

  /// The first mistake since this was last cleared. After one, the functions
  /// above still return something of the right type.
  std::string Problem;
  void fail(const llvm::Twine &Text);

private:
  struct Family {
    llvm::Type *T = nullptr;
    uint64_t Count = 0;
  };
  struct Scope {
    llvm::StringMap<llvm::AllocaInst *> Made;
    llvm::StringMap<Family> Families;
  };
  llvm::AllocaInst *create(llvm::Type *T);

  llvm::IRBuilderBase &B;
  std::vector<Scope> Scopes;
  std::vector<llvm::AllocaInst *> All;
};

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_TRANSLATE_PTX_REGISTERS_H
