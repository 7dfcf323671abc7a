//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Puts the bits of bf16 values into other types, and takes them out again.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_WORKAROUNDS_BF16CARRIERS_H
#define TESSERA_WORKAROUNDS_BF16CARRIERS_H

#include "llvm/IR/IRBuilder.h"

namespace tessera {

/// \p T with \p Carrier in the place of bf16, in vectors, aggregates and
/// signatures too.
llvm::Type *replaceBF16(llvm::Type *T, llvm::Type *Carrier);

/// The bits of \p V in the type \p To, which differs from its type only in
/// carriers. A carrier of 32 bits holds the value in its upper half.
llvm::Value *carry(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To);

/// Gives the call \p Call the signature \p To, in place. Its arguments are left
/// for the caller to cast.
void retypeCall(llvm::CallBase &Call, llvm::FunctionType *To);

/// Replaces \p F by a function with the signature \p To. The uses of its
/// arguments, and what it returns, are left for the caller to cast.
llvm::Function &retypeFunction(llvm::Function &F, llvm::FunctionType *To);

} // namespace tessera

#endif // TESSERA_WORKAROUNDS_BF16CARRIERS_H
