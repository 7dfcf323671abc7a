// Interleaved 4-bit weights take 3.25 instructions for each pair, and no shuffle:
// 1 shift, 4 masks, 4 subtractions and 4 products for each word.
// RUN: %to_ptx --offload-arch=sm_80 %s
// RUN: grep -c 'lop3' %t.ptx | FileCheck %s --check-prefix=PAIRS
// RUN: grep -cE '(add|fma)(.rn)?.f16x2' %t.ptx | FileCheck %s --check-prefix=PAIRS
// RUN: grep -cE 'mul(.rn)?.f16x2' %t.ptx | FileCheck %s --check-prefix=PAIRS
// RUN: grep -cE 'shr.u32.*, 8;' %t.ptx | FileCheck %s --check-prefix=WORDS
// RUN: not grep -E 'shfl|cvt.rn.f16' %t.ptx
// PAIRS: {{^}}32{{$}}
// WORDS: {{^}}8{{$}}

#include <tessera/wmma.h>
using namespace tessera::wmma;

__global__ void widen(const tessera::packed<tessera::u4> *given,
                      const _Float16 *scales, _Float16 *result) {
  fragment<matrix_b, 16, 16, 128, tessera::u4, interleaved> weights;
  fragment<scale_b<128>, 16, 16, 128, _Float16> scale;
  fragment<matrix_b, 16, 16, 128, _Float16, col_major> wide;
  load_matrix_sync(weights, given, 128);
  load_matrix_sync(scale, scales, 16, mem_row_major);
  dequantize(wide, weights, scale);
  store_matrix_sync(result, wide, 128);
}
