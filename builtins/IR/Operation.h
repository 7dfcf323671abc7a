//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What all tessera.* operations share. An operation is a call of a function
/// declaration named `tessera.<area>.<fields>`. Whatever must stay constant is
/// a field of the name, because LLVM may merge calls that differ in an operand.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_OPERATION_H
#define TESSERA_IR_OPERATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace llvm {
class CallInst;
class Function;
class FunctionType;
class Instruction;
class Module;
} // namespace llvm

namespace tessera {

constexpr llvm::StringLiteral OperationPrefix = "tessera.";

/// The shape of a product: A is M x K, B is K x N, and C is M x N.
struct Shape {
  unsigned M, N, K;

  /// The spelling in an operation's name, such as "m16n8k4".
  std::string name() const;
  static std::optional<Shape> parse(llvm::StringRef Name);

  bool operator==(const Shape &Other) const {
    return M == Other.M && N == Other.N && K == Other.K;
  }
  bool operator!=(const Shape &Other) const { return !(*this == Other); }
};

/// Fails unless \p F has the type \p Wanted.
llvm::Error expectType(const llvm::Function &F, llvm::FunctionType *Wanted);

/// Reports an error at the source line of \p I, or else of its function.
void reportError(const llvm::Instruction &I, const llvm::Twine &Message);

/// The same, but it needs no debug information if \p I has Clang's `!srcloc`.
void reportErrorAtSource(const llvm::Instruction &I,
                         const llvm::Twine &Message);

/// Reports \p Message at \p Call and removes it, so that compilation can go on
/// to its end without the back end meeting the call.
void rejectCall(llvm::CallInst &Call, const llvm::Twine &Message);

/// Reports \p Reason at every use of the operation \p F, and removes it.
void rejectOperation(llvm::Function &F, const llvm::Twine &Reason);

/// The declarations in \p M whose names start with \p Prefix. Any that is used
/// otherwise than by a plain call of its own type is rejected and left out.
llvm::SmallVector<llvm::Function *> operationsIn(llvm::Module &M,
                                                 llvm::StringRef Prefix);

/// Calls \p Visit for each declaration of an \p Op in \p M, and rejects the
/// malformed ones. \p Op has a `Prefix` and `Expected<Op> parse(Function &)`.
/// \returns whether there were any of either kind.
template <class Op>
bool forEachOperation(
    llvm::Module &M,
    llvm::function_ref<void(const Op &, llvm::Function &)> Visit) {
  llvm::SmallVector<llvm::Function *> Found = operationsIn(M, Op::Prefix);
  for (llvm::Function *F : Found) {
    if (llvm::Expected<Op> Parsed = Op::parse(*F))
      Visit(*Parsed, *F);
    else
      rejectOperation(*F, toString(Parsed.takeError()));
  }
  return !Found.empty();
}

} // namespace tessera

#endif // TESSERA_IR_OPERATION_H
