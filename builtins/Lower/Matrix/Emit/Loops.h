//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits counted loops and conditional code at a builder's position.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_LOOPS_H
#define TESSERA_LOWER_MATRIX_EMIT_LOOPS_H

#include "Lower/Matrix/Emit/Shuffles.h"

namespace tessera::matrix {

/// Emits `for (i = 0; i != Trips * Step; i += Step) Body(i)`. The body may
/// replace the values in \p Carried, which end as those of the last trip. A
/// single trip gets no loop.
void emitLoop(Builder &B, unsigned Trips, unsigned Step,
              llvm::MutableArrayRef<llvm::Value *> Carried,
              llvm::function_ref<void(Counter)> Body);

/// Emits `i = First; do; while (Body(i))`, where the body advances its counter.
/// \p Carried is as above.
void emitLoop(Builder &B, llvm::Value *First,
              llvm::MutableArrayRef<llvm::Value *> Carried,
              llvm::function_ref<llvm::Value *(llvm::Value *&Counter)> Body);

/// Positions \p First to \p First + \p Count, counted from \p From.
struct Span {
  Counter From;
  unsigned First, Count;
};

/// Covers \p Total positions with a loop over spans of \p Step, and then the
/// rest. With \p Unroll, each span is emitted on its own.
void forEachSpan(Builder &B, unsigned Total, unsigned Step, bool Unroll,
                 llvm::function_ref<void(Span)> Body);

/// Covers a matrix of size \p Size with blocks of at most \p Block, in vectors
/// of at most \p Width positions.
void forEachBlock(Builder &B, Extent Size, Extent Block, unsigned Width,
                  llvm::function_ref<void(Origin, const Layout &)> Body);

/// Emits `if (Condition) Body()`. \returns the block that ends the body.
llvm::BasicBlock *emitIf(Builder &B, llvm::Value *Condition,
                         llvm::function_ref<void()> Body);
/// The same, where the body may replace the values in \p Carried.
void emitIf(Builder &B, llvm::Value *Condition,
            llvm::MutableArrayRef<llvm::Value *> Carried,
            llvm::function_ref<void()> Body);

/// Emits `Body(Index)`, with code of its own for each index below \p Cases.
void emitSwitch(Builder &B, llvm::Value *Index, unsigned Cases,
                llvm::MutableArrayRef<llvm::Value *> Carried,
                llvm::function_ref<void(unsigned)> Body);

/// As emitIf(), for a condition that is seldom true.
llvm::BasicBlock *emitUnlikely(Builder &B, llvm::Value *Condition,
                               llvm::function_ref<void()> Body);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_LOOPS_H
