// With the config file, Tessera lowers Clang's matrix operators, also at -O0.
// RUN: for level in -O0 -O2; do clang --config=%build/tessera.cfg $level -c -o %t %s \
// RUN:   -Xclang -fdebug-pass-manager 2>&1 | FileCheck %s --implicit-check-not=LowerMatrixIntrinsics \
// RUN:   && test $(stat -c %%s %t) -lt 20000 || exit 1; done
// CHECK: Running pass: tessera::

typedef double matrix __attribute__((matrix_type(32, 32)));
void product(matrix *c, matrix *a, matrix *b) { *c = *a * *b; }
