//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One step of the example's filter.
///
//===----------------------------------------------------------------------===//

#include "Filters.h"

Filter tesseraFilter() {
  return {"Tessera", [](Estimate &E, const Inputs &In) {
            E.predict(In.F, In.Q);
            E.update(In.Z, In.H, In.R);
          }};
}
