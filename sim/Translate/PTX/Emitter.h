//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns one PTX instruction into IR.
///
/// Integer arithmetic and accesses to memory become plain IR, which the later
/// steps check like any other. Every other instruction becomes the call of its
/// model in Instructions/PTX/.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_PTX_EMITTER_H
#define TESSERA_SIM_TRANSLATE_PTX_EMITTER_H

#include "Translate/PTX/Registers.h"

namespace tessera::sim::ptx {

/// An instruction while it is emitted.
class Emitter : public Opcode {
public:
  Emitter(const Statement &S, Registers &R, llvm::IRBuilderBase &B)
      : Opcode(S.Name), R(R), B(B), Operands(S.Operands) {}

  /// Leaves what is wrong with the instruction in R.
  void emit();

private:
  // Each returns false, or null, for an opcode that is not of its kind.
  bool emitInteger();
  bool emitComparison();
  bool emitAccess();
  bool emitAddress();
  void emitCall();

  llvm::Value *sum(llvm::Value *X, llvm::Value *Y, bool Subtracts);
  llvm::Value *product();
  llvm::Value *arithmetic();
  llvm::Value *logic();
  llvm::Value *shift();
  llvm::Value *bitField();
  llvm::Value *integerConversion();
  llvm::Value *compare(PTXType T);
  void emitLoadOrStore(unsigned Count);
  void emitAtomic(unsigned Count);

  const Operand &operand(unsigned I);
  llvm::Value *in(unsigned I, PTXType T) { return R.read(operand(I), T); }
  llvm::Value *in(unsigned I) { return in(I, Types.back()); }
  llvm::Value *predicate(unsigned I) { return in(I, {"pred", 1}); }
  /// \p V with the floating type, or the pair of them, that \p T names.
  llvm::Value *asFloat(llvm::Value *V, PTXType T);

  Registers &R;
  llvm::IRBuilderBase &B;
  llvm::ArrayRef<Operand> Operands;
  /// How many of them have been asked for.
  size_t Used = 0;
};

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_TRANSLATE_PTX_EMITTER_H
