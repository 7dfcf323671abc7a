//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products through <tessera/matrix.h>.
///
//===----------------------------------------------------------------------===//

#include "Problem.h"
#include <tessera/matrix.h>

using tessera::order;

template <class T>
static auto viewOf(void *Data, int64_t Rows, int64_t Columns, bool IsByRows) {
  return tessera::view(static_cast<const T *>(Data), Rows, Columns,
                       IsByRows ? order::row_major : order::col_major);
}

Run withTessera(const Problem &P) {
  auto With = [C = tessera::view(P.C, P.M, P.N, order::col_major)](
                  auto A, auto B) -> Run {
    return [=] { tessera::multiply(C, A, B); };
  };
  auto A = viewOf<float>(P.A, P.M, P.K, P.IsAByRows);
  auto B = viewOf<float>(P.B, P.K, P.N, P.IsBByRows);
  switch (P.Kind) {
  case Work::Dense:
    return With(A, B);
  case Work::PackedF32:
    return With(tessera::packed_weights(A), B);
  case Work::PackedS8:
    return With(tessera::packed_weights(tessera::quantized(
                    viewOf<int8_t>(P.A, P.M, P.K, P.IsAByRows), P.Scales)),
                tessera::quantized(viewOf<uint8_t>(P.B, P.K, P.N, P.IsBByRows),
                                   ScaleOfB, ZeroOfB));
  case Work::Q8_0:
    return With(tessera::view(static_cast<tessera::q8_0 *>(P.A), P.M, P.K), B);
  case Work::Q4_0:
    break;
  }
  return With(tessera::view(static_cast<tessera::q4_0 *>(P.A), P.M, P.K), B);
}
