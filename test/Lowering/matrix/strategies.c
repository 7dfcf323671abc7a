// Which products go to a matrix instruction or to scalable vectors, and which must not.
// DEFINE: %{cc} = %clang -O2 -S -emit-llvm -Rpass=tessera %s -o %t 2>&1
// DEFINE: %{x86} = %{cc} --target=x86_64-linux-gnu -march=sapphirerapids
// DEFINE: %{arm} = %{cc} --target=aarch64-linux-gnu
// DEFINE: %{tiles} = -fplugin-arg-tessera-cpu-unit=matrix
// DEFINE: %{none} = FileCheck %s --implicit-check-not='on panels'
// DEFINE: %{only} = %{none} --check-prefixes=CHECK

// RUN: %{x86} | %{none}
// RUN: %{x86} %{tiles} | %{only},BYTES -DBYTES='tdpbssd in AMX tiles'
// RUN: %{x86} %{tiles} -fsanitize=address | %{none}
// RUN: %{x86} %{tiles} -ffp-model=strict | %{none}
// RUN: %{x86} %{tiles} -Oz | %{none}
// RUN: %{x86} %{tiles} -m32 | %{none}
// RUN: %{x86} %{tiles} -march=icelake-server | %{none}

// RUN: %{arm} -mcpu=neoverse-n1 | %{none}
// RUN: %{arm} -mcpu=oryon-1 | %{none}
// RUN: %{arm} -mcpu=neoverse-v2 | %{only},BYTES -DBYTES='smmla in vectors'
// RUN: %{arm} -march=armv8.2-a+sve -msve-vector-bits=128 | %{none}
// RUN: %{arm} -march=armv8.2-a+sve -fsanitize=thread | %{none}
// RUN: %{arm} -mcpu=a64fx | %{only},BYTES,FLOATS -DBYTES='sdot in scalable vectors' \
// RUN:   -DFLOATS='fused multiply-add in scalable vectors'
// RUN: %{arm} -march=armv9-a+sme %{tiles} | %{only},BYTES,FLOATS -DBYTES='smopa in SME tiles' \
// RUN:   -DFLOATS='fmopa in SME tiles'
// RUN: %{cc} --target=riscv64-linux-gnu -march=rv64gcv | %{only},BYTES,FLOATS \
// RUN:   -DBYTES='widening multiply-add in scalable vectors' -DFLOATS='fused multiply-add in scalable vectors'
#define MATRIX(T, N) T __attribute__((matrix_type(N, N)))
typedef MATRIX(signed char, 64) bytes;
typedef MATRIX(int, 64) ints;
typedef MATRIX(float, 32) floats;
typedef MATRIX(signed char, 8) few_bytes;
typedef MATRIX(int, 8) few_ints;

// BYTES: remark: 64x64x64 product of i8 uses [[BYTES]] (on panels)
void large(ints *c, const bytes *a, const bytes *b) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}

// FLOATS: remark: 32x32x32 product of float uses [[FLOATS]] (on panels)
void real(floats *c, const floats *a, const floats *b) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: 32x32x32 product of float uses multiply and add in
void in_order(floats *c, const floats *a, const floats *b) { *c = *a * *b; }

// CHECK: remark: 8x8x8 product of i8
void small(few_ints *c, const few_bytes *a, const few_bytes *b) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}
