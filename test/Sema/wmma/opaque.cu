// What needs a known layout is refused where wmma.* instructions hide it.
// RUN: %cuda_device --offload-arch=sm_70 -fsyntax-only -Xclang -verify=expected,old %s
// RUN: %cuda_device --offload-arch=sm_90 -fplugin-arg-tessera-nvptx=wmma -fsyntax-only -Xclang -verify=expected,asked %s
// RUN: %cuda_device --offload-arch=sm_75 -fsyntax-only %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

__attribute__((device)) int kernel(float *p) {
  fragment<accumulator, 16, 16, 16, float> c;
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  load_matrix_sync(c, p, 16, mem_row_major, extent{3, 3});  // expected-error {{a load with an extent needs a known fragment layout}}
  store_matrix_sync(p, c, 16, mem_row_major, extent{3, 3}); // expected-error {{a store with an extent needs}}
  convert(a, c);                                            // old-error {{compile for sm_75 or later}} asked-error {{drop -fplugin-arg-tessera-nvptx=wmma}}
  transpose(c, c);                                          // expected-error {{'transpose' needs}}
  reduce_rows(c, c, reduce_op::sum);                        // expected-error {{'reduce_rows' needs}}
  reduce_cols(c, c, reduce_op::sum);                        // expected-error {{'reduce_cols' needs}}
  int row = c.row(0);                                       // expected-error {{'row' needs}}
  return row + a.col(0);                                    // expected-error {{'col' needs}}
}
