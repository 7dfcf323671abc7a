//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The checks of matrix code.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_MATRIX_CHECKS_H
#define TESSERA_PLUGIN_MATRIX_CHECKS_H

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class Stmt;
class QualType;
class SourceLocation;
} // namespace clang

namespace tessera {

class Call;

/// Whether __builtin_matrix_multiply_add takes arguments of these types.
bool canMultiplyAdd(const clang::ASTContext &Context,
                    llvm::ArrayRef<clang::QualType> Types);

/// Checks a call of __builtin_matrix_multiply_add, and emits its operation.
void checkMultiplyAdd(Call &Site, bool IsRowMajor);

/// Likewise for __builtin_matrix_panels, or __builtin_matrix_block_rows.
void checkPanels(Call &Site, bool HasRows);

/// Refuses a type whose values Clang cannot compile correctly.
void checkMatrixValue(clang::ASTContext &Context, clang::QualType Matrix,
                      clang::SourceLocation At);

/// Refuses a matrix type that Clang accepts only through a template.
void checkMatrixType(clang::ASTContext &Context, clang::QualType Matrix,
                     clang::SourceLocation At);

/// Refuses a use of a matrix that Clang accepts but cannot compile correctly,
/// and mends those that it would get wrong or be slow on.
void checkMatrixUse(clang::ASTContext &Context, clang::Stmt &E);

} // namespace tessera

#endif // TESSERA_PLUGIN_MATRIX_CHECKS_H
