//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The tag types through which <tessera/wmma.h> names fragments to the
/// builtins.
///
/// The header's class template `kind<Use, M, N, K, Element, Order, IsTF32>` is
/// annotated "tessera.wmma.kind". The plugin completes each instantiation with
/// the constants `num_elements`, `num_storage_elements` and `wave_size`, so
/// that the header itself needs to know nothing of any target.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_WMMA_FRAGMENTS_H
#define TESSERA_PLUGIN_WMMA_FRAGMENTS_H

#include "Target/WaveTarget.h"
#include "clang/AST/Type.h"

namespace clang {
class Sema;
} // namespace clang

namespace tessera {

bool isFragmentKind(clang::QualType T);

/// The fragment that the tag type \p T names; nothing if that was refused.
std::optional<Fragment> fragmentOf(clang::QualType T);

/// Checks and completes \p D, if it is a tag type.
void completeFragmentKind(clang::Sema &S, clang::TagDecl &D,
                          const WaveTarget &Target);

} // namespace tessera

#endif // TESSERA_PLUGIN_WMMA_FRAGMENTS_H
