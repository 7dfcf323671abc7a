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

#if __cplusplus < 201703L
#error "Tessera's headers need C++17: add -std=c++17"
#endif

#include "detail/matrix_batch.h"
#include "detail/matrix_fixed_memory.h"
#include "detail/matrix_fixed_values.h"
#include "detail/matrix_objects.h"
#include "detail/matrix_print.h"
#include "detail/matrix_product.h"

#endif // TESSERA_MATRIX_H
