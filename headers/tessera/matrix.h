//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Matrix products on the data that programs already have. See
/// docs/matrix-header.md.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_MATRIX_H
#define TESSERA_MATRIX_H

#include "detail/matrix_objects.h"

#endif // TESSERA_MATRIX_H
