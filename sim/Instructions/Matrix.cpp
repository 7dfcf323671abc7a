//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What every matrix instruction does.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix.h"
#include "llvm/Support/FormatVariadic.h"
#include <algorithm>
#include <cfloat>
#include <cmath>

using namespace llvm;

namespace tessera::sim {

SmallVector<double, 256> Fragment::gather(ArrayRef<Lane> Wave,
                                          char Name) const {
  SmallVector<double, 256> Matrix(Rows * Columns);
  SmallVector<std::pair<const char *, unsigned>, 256> First(Rows * Columns);
  unsigned Size = sizeOf(Type);
  for (const Lane &L : Wave)
    for (unsigned E = 0; E < Elements; ++E) {
      auto [Row, Column] = Locate(L.Id, E);
      unsigned Index = Row * Columns + Column;
      const char *Bytes = L.operand(Operand) + slot(E) * Size;
      auto &[FirstBytes, FirstLane] = First[Index];
      if (!FirstBytes) {
        First[Index] = {Bytes, L.Id};
        Matrix[Index] = decode(Type, Bytes);
      } else if (std::memcmp(Bytes, FirstBytes, Size) != 0) {
        L.report(formatv("operand copies differ: {0} needs equal copies of "
                         "{1}[{2}][{3}], but lane {4} holds {5:f4} and lane "
                         "{6} holds {7:f4}",
                         L.At->Name, Name, Row, Column, FirstLane,
                         Matrix[Index], L.Id, decode(Type, Bytes)));
      }
    }
  return Matrix;
}

static double saturate(Format Type, double Value) {
  if (Type == Format::S32)
    return std::clamp<double>(Value, INT32_MIN, INT32_MAX);
  double Largest = Type == Format::F16 ? 65504 : FLT_MAX;
  return std::isnan(Value) ? 0 : std::clamp(Value, -Largest, Largest);
}

void MatrixProduct::run(MutableArrayRef<Lane> Wave) const {
  auto Left = A.gather(Wave, 'A');
  auto Right = B.gather(Wave, 'B');
  auto Sum = C.gather(Wave, 'C');
  unsigned N = B.Columns;
  for (unsigned I = 0; I < A.Rows; ++I)
    for (unsigned K = 0; K < A.Columns; ++K) {
      double Factor = Left[I * A.Columns + K];
      double *To = &Sum[I * N];
      const double *From = &Right[K * N];
      for (unsigned J = 0; J < N; ++J)
        To[J] = D.Type == Format::F64 ? std::fma(Factor, From[J], To[J])
                                      : Factor * From[J] + To[J];
    }

  for (Lane &L : Wave)
    for (unsigned E = 0; E < D.Elements; ++E) {
      auto [Row, Column] = D.Locate(L.Id, E);
      double Value = Sum[Row * N + Column];
      encode(D.Type, Saturates ? saturate(D.Type, Value) : Value, L.result(),
             D.slot(E));
    }
}

} // namespace tessera::sim
