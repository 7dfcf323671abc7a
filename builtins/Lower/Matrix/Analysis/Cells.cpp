//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The layouts of matrices in vectors.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Cells.h"

using namespace llvm;

namespace tessera::matrix {

CellVector padded(CellVector L, unsigned MinWidth) {
  L.resize(std::max<unsigned>(bit_ceil(L.size()), MinWidth));
  return L;
}

Layout cut(ArrayRef<Cell> Cells, unsigned Width, unsigned MinWidth) {
  Layout Result;
  for (unsigned First = 0; First < Cells.size(); First += Width)
    Result.push_back(padded(
        CellVector(Cells.drop_front(First).take_front(Width)), MinWidth));
  return Result;
}

Layout columnLayout(Cell First, Extent Size, unsigned Width,
                    unsigned MinWidth) {
  Layout Result;
  for (unsigned Column : seq(Size.Columns)) {
    CellVector Cells;
    for (unsigned Row : seq(Size.Rows))
      Cells.push_back({First.Row + Row, First.Column + Column});
    append_range(Result, cut(Cells, Width, MinWidth));
  }
  return Result;
}

Layout denseLayout(Extent Size, unsigned Width) {
  CellVector Cells;
  for (unsigned Index : seq(Size.size()))
    Cells.push_back(Cell::at(Index, Size));
  return cut(Cells, Width);
}

bool sharesVectors(Extent Size, unsigned Width) {
  return Size.Rows < Width && isPowerOf2_32(Size.Rows);
}

} // namespace tessera::matrix
