//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a statement that writes as it goes from overwriting what it has yet to
/// read.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_OVERLAP_H
#define TESSERA_LOWER_MATRIX_EMIT_OVERLAP_H

#include "Lower/Matrix/Emit/Reader.h"

namespace tessera::matrix {

/// Calls \p Write with \p To. Should \p To turn out, at run time, to overlap an
/// operand of \p S, the same code writes a temporary that is then copied.
void writeWithoutOverlap(Reader &Tree, const Statement &S, const View &To,
                         llvm::function_ref<void(const View &)> Write);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_OVERLAP_H
