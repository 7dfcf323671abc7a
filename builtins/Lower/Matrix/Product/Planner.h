//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the plan of a product.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PLANNER_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PLANNER_H

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Plan.h"

namespace tessera::matrix {

/// The plan with the fewest cycles, by a model of the execution ports.
Plan planProduct(const Product &P, const Multiplier &Mul, const Machine &Target,
                 ProductContext Context);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PLANNER_H
