// The product whose inner loop table.py models. A, B and C name its types.
typedef signed char s8;
typedef unsigned char u8;
typedef short s16;
typedef unsigned short u16;
typedef int s32;
typedef _Float16 f16;
typedef __bf16 bf16;
typedef float f32;
typedef double f64;

typedef A a_type __attribute__((matrix_type(64, 128)));
typedef B b_type __attribute__((matrix_type(128, 96)));
typedef C c_type __attribute__((matrix_type(64, 96)));

void product(c_type *restrict c, const a_type *a, const b_type *b) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}
