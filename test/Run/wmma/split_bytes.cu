// A stride or an extent that splits a byte only at run time stops the program.
// RUN: %on_cpu -O1 %s && %t.exe 64 8
// RUN: not --crash %t.exe 65 8
// RUN: not --crash %t.exe 64 7
// RUN: %simulate --arch=sm_80 %s -o %t.sim && %t.sim 64 8
// RUN: not %t.sim 65 8 2>&1 | FileCheck %s --check-prefix=STRIDE
// RUN: not %t.sim 64 7 2>&1 | FileCheck %s --check-prefix=EXTENT

#include "../../Inputs/narrow_forms.h"

__global__ void copy(storage_t<e2m1> *to, const storage_t<e2m1> *from, int ld,
                     int cols) {
  fragment<matrix_a, 16, 16, 64, e2m1, row_major> a;
  // STRIDE: error: the stride 65 of load_matrix_sync splits a byte
  // STRIDE: at {{.*}}split_bytes.cu:[[@LINE+3]] in copy
  // EXTENT: error: the extent of load_matrix_sync ends after 7 elements
  // EXTENT: at {{.*}}split_bytes.cu:[[@LINE+1]] in copy
  load_matrix_sync(a, from, ld, extent{16, cols});
  store_matrix_sync(to, a, 64);
}

int main(int, char **arguments) {
  matrix<e2m1> from(16, 66, true, 0, any<e2m1>), to(16, 64, true, 0, any<e2m1>);
  RUN(copy, to.data, from.data, atoi(arguments[1]), atoi(arguments[2]));
}
