//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The class templates through which <tessera/block.h> talks to the plugin.
/// Each is annotated with its name after "tessera.block.":
///
///   target<>                                gets the target's constants
///   tile<T, Rows, Cols, IsTF32, Transposed> names a TileType
///   share<T, Rows, Cols, Threads, Whole>    names a ShareType, and gets its
///   length stage<S>                                refuses an S that is not
///   made of tiles require<Holds, Message, Numbers...>     is a static_assert
///
/// Errors are reported at the line outside the header that led to them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_CLANG_PLUGIN_BLOCK_KINDS_H
#define TESSERA_CLANG_PLUGIN_BLOCK_KINDS_H

#include "Target/BlockTarget.h"
#include "clang/AST/Type.h"

namespace clang {
class Sema;
} // namespace clang

namespace tessera {

/// What follows "tessera.block." in an annotation of \p D; else nothing.
llvm::StringRef blockMarkOf(const clang::Decl *D);

/// What the tag type \p T names. These fail if it was refused, or is none.
llvm::Expected<TileType> tileOf(clang::QualType T);
llvm::Expected<ShareType> shareOf(clang::QualType T);

/// Checks and completes \p D, if it is one of these.
void completeBlockKind(clang::Sema &S, clang::TagDecl &D,
                       const BlockTarget &Target);

} // namespace tessera

#endif // TESSERA_CLANG_PLUGIN_BLOCK_KINDS_H
