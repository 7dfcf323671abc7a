// At -Os, LLVM vectorises a reduction under a mask. Each element must still count.
// RUN: for level in -Os -O2; do %clangxx $level -march=native %s -o %t && %t || exit 1; done
#include <tessera/wmma.h>
using namespace tessera::wmma;

[[gnu::noinline]] void extremes(const float *in, float *out) {
  fragment<accumulator, 16, 16, 16, float> tile, result;
  load_matrix_sync(tile, in, 16, mem_col_major);
  reduce_cols(result, tile, reduce_op::max);
  store_matrix_sync(out, result, 16, mem_col_major);
  reduce_cols(result, tile, reduce_op::min);
  store_matrix_sync(out + 256, result, 16, mem_col_major);
}

int main() {
  alignas(32) float in[256] = {}, out[512];
  for (int col = 0; col < 16; ++col) {
    in[16 * col + col] = 1;
    in[16 * col + 15 - col] = -1;
    in[16 * col + (col + 2) % 16] = __builtin_nanf("");
  }
  extremes(in, out);
  int wrong = 0;
  for (int i = 0; i < 512; ++i)
    wrong += out[i] != (i < 256 ? 1 : -1);
  return wrong != 0;
}
