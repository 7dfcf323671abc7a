// Neon loads 16 bytes of B at a time, and each multiplication picks its element of them.
// DEFINE: %{cc} = %clang -O2 -S --target=aarch64-linux-gnu -march=armv8.6-a %s -o -
// DEFINE: %{uses} = FileCheck %s --implicit-check-not=ld1r --implicit-check-not=dup -DNAME
// RUN: %{cc} -DA=float -DB=float -DC=float | %{uses}=fmla -DLAST=s[3]
// RUN: %{cc} -DA=float -DB=float -DC=float -DACROSS | %{uses}=fmla -DLAST=s[3]
// RUN: %{cc} -DA=double -DB=double -DC=double | %{uses}=fmla -DLAST=d[1]
// RUN: %{cc} -DA=__bf16 -DB=__bf16 -DC=float | %{uses}=bfdot -DLAST=2h[3]
// RUN: %{cc} -DA=s8 -DB=s8 -DC=int | %{uses}=sdot -DLAST=4b[3]
// RUN: %{cc} -DA=u8 -DB=u8 -DC=int | %{uses}=udot -DLAST=4b[3]
// RUN: %{cc} -DA=u8 -DB=s8 -DC=int | %{uses}=usdot -DLAST=4b[3]
// RUN: %{cc} -DA=s8 -DB=u8 -DC=int | %{uses}=sudot -DLAST=4b[3]
typedef signed char s8;
typedef unsigned char u8;
typedef A a_t __attribute__((matrix_type(16, 32)));
typedef C c_t __attribute__((matrix_type(16, 4)));
#ifdef ACROSS
typedef B b_t __attribute__((matrix_type(4, 32)));
#define FACTOR __builtin_matrix_transpose
#else
typedef B b_t __attribute__((matrix_type(32, 4)));
#define FACTOR
#endif

// CHECK: {{[[:space:]]}}[[NAME]] v{{.*}}, v{{[0-9]+}}.[[LAST]]
void product(c_t *restrict c, const a_t *a, const b_t *b) {
  *c = __builtin_matrix_multiply_add(*a, FACTOR(*b), *c);
}
