//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Small pieces of IR that all wmma lowerings build.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_EMIT_H
#define TESSERA_LOWER_WMMA_EMIT_H

#include "IR/Wmma.h"
#include "llvm/IR/IRBuilder.h"

namespace tessera {

using Builder = llvm::IRBuilder<>;
using Indices = llvm::SmallVector<int, 16>;

inline unsigned lengthOf(const llvm::Value *Vector) {
  return llvm::cast<llvm::FixedVectorType>(Vector->getType())->getNumElements();
}

/// If the elements \p Picked of \p Vector all come from one operand of a
/// shuffle or bit cast, steps to that operand, and to their indices in it.
bool stepToSource(llvm::Value *&Vector, Indices &Picked);

/// The vector of the elements \p Picked; an index past the end picks zero.
llvm::Value *pick(Builder &B, llvm::Value *Vector, llvm::ArrayRef<int> Picked);
/// Part \p Index of \p Vector, cut into parts of \p Length elements.
llvm::Value *part(Builder &B, llvm::Value *Vector, unsigned Index,
                  unsigned Length);
llvm::Value *join(Builder &B, llvm::ArrayRef<llvm::Value *> Vectors);

/// \p Vector as a list of values of type \p Register, and back again.
llvm::SmallVector<llvm::Value *> toRegisters(Builder &B, llvm::Value *Vector,
                                             llvm::Type *Register);
llvm::Value *fromRegisters(Builder &B, llvm::ArrayRef<llvm::Value *> Registers,
                           llvm::Type *ElementType);
/// The registers that an NVVM intrinsic returns, alone or in a structure.
llvm::SmallVector<llvm::Value *> resultRegisters(Builder &B,
                                                 llvm::Value *Result);

/// Converts a scalar or vector as `static_cast` would. Each element of a
/// format has a byte.
llvm::Value *castElements(Builder &B, llvm::Value *V, Element From, Element To);
llvm::Value *combine(Builder &B, Reduction How, llvm::Value *L, llvm::Value *R);

/// Declares the intrinsic `llvm.<Name>`.
llvm::Function *intrinsic(Builder &B, const llvm::Twine &Name,
                          llvm::ArrayRef<llvm::Type *> Overloads = {});
/// Calls an intrinsic that the whole wave must run together. The call says so
/// itself, because LLVM 22 does not for NVIDIA's matrix intrinsics.
llvm::Value *callWaveWide(Builder &B, llvm::Function *Callee,
                          llvm::ArrayRef<llvm::Value *> Arguments);
/// Calls an NVVM matrix intrinsic, which takes \p Vectors register by register.
llvm::Value *callOnRegisters(Builder &B, llvm::Function *Callee,
                             llvm::ArrayRef<llvm::Value *> Vectors,
                             llvm::Type *ResultElement);

/// Calls inline assembly whose result has the type of its first operand. Unless
/// it \p KeepsOrder, it is a pure function of those.
llvm::Value *callAssembly(Builder &B, llvm::StringRef Text,
                          llvm::StringRef Constraints,
                          llvm::ArrayRef<llvm::Value *> Operands,
                          bool KeepsOrder = false);

/// A private global in GPU memory that holds \p Entries.
llvm::Value *constantTable(Builder &B, llvm::Constant *Entries);

constexpr llvm::Align TemporaryAlignment = llvm::Align::Constant<16>();

/// Stack memory for one vector of type \p T, in the entry block.
llvm::Value *temporary(Builder &B, llvm::Type *T);

/// Runs \p Body for each i32 from 0 up to \p Count, which must be positive.
void emitLoop(Builder &B, llvm::Value *Count,
              llvm::function_ref<void(llvm::Value *)> Body);

/// As emitLoop(), for a body so long that the optimiser must not repeat it.
void emitRolledLoop(Builder &B, unsigned Count,
                    llvm::function_ref<void(llvm::Value *)> Body);

/// `Condition ? Then() : Else()`, by a branch. Both give a value, or both null.
llvm::Value *emitBranch(Builder &B, llvm::Value *Condition,
                        llvm::function_ref<llvm::Value *()> Then,
                        llvm::function_ref<llvm::Value *()> Else);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_EMIT_H
