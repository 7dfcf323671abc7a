//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of Clang's own __builtin_amdgcn_image_* builtins.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_IMAGE_CLANGBUILTINS_H
#define TESSERA_PLUGIN_IMAGE_CLANGBUILTINS_H

namespace clang {
class ASTContext;
class CallExpr;
} // namespace clang

namespace tessera {

struct ImageTarget;

/// If \p E calls one, reports what Clang accepts and its back end does not.
void checkClangImageBuiltin(clang::ASTContext &Context,
                            const clang::CallExpr &E,
                            const ImageTarget &Target);

} // namespace tessera

#endif // TESSERA_PLUGIN_IMAGE_CLANGBUILTINS_H
