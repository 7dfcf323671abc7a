//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Verifies a plan.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Plan.h"
#include "IR/Verify.h"

using namespace llvm;

namespace tessera::matrix {

Error Plan::verify(Shape Size) const {
  unsigned Covered = 0;
  for (const Panel &Band : Panels) {
    if (Band.First != Covered)
      return fail("a panel starts at row {0}, not {1}", Band.First, Covered);
    Covered += Band.Count * Band.Rows;
    if (!isPowerOf2_32(Band.Width) || !isPowerOf2_32(Band.Spread) ||
        Band.Spread > Band.Width)
      return fail("a panel has a width of {0} and a spread of {1}", Band.Width,
                  Band.Spread);
    if (!Band.Rows || !Band.Columns || Band.Columns > Size.N)
      return fail("a panel has tiles of {0}x{1}", Band.Rows, Band.Columns);
    if (!IsStraight && Band.Unroll % Band.Chains)
      return fail("{0} steps cannot be shared by {1} chains", Band.Unroll,
                  Band.Chains);
    if (!IsStraight && (Band.Unroll | Band.Peeled) % groupOf(Band))
      return fail("{0} steps cannot be taken in groups of {1}", Band.Unroll,
                  Band.Group);
  }
  if (Covered != Size.M)
    return fail("the panels cover {0} of {1} rows", Covered, Size.M);
  if (IsDense && !(IsStraight && hasOneTile(Size)))
    return fail("a dense plan has several tiles, or a loop");
  return Error::success();
}

} // namespace tessera::matrix
