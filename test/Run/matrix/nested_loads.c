// A matrix that is loaded from within another never becomes one huge integer.
// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='{{ i[0-9]{4}}}'
// RUN: %clang -O2 %s -o %t && %t
typedef double Outer __attribute__((matrix_type(62, 62)));
typedef double Inner __attribute__((matrix_type(51, 62)));
typedef float Narrow __attribute__((matrix_type(20, 20)));

// CHECK: @copies(
__attribute__((noinline)) void copies(double *in, Outer *outer, Inner *inner,
                                      Narrow *narrow, short *one) {
  Outer all = *(Outer *)in;
  Inner part = *(Inner *)(in + 218);
  Narrow halves = *(Narrow *)((float *)in + 7);
  short bits;
  __builtin_memcpy(&bits, (char *)in + 86, 2);
  *outer = all + all;
  *inner = part + part;
  *narrow = halves;
  *one = bits;
}

int main(void) {
  static double in[62 * 62];
  static Outer outer;
  static Inner inner;
  static Narrow narrow;
  short one;
  for (int i = 0; i < 62 * 62; ++i)
    in[i] = i;
  copies(in, &outer, &inner, &narrow, &one);
  int wrong = outer[61][61] != 2 * (62 * 62 - 1);
  for (int i = 0; i < 51 * 62; ++i)
    wrong |= inner[i % 51][i / 51] != 2 * (218 + i);
  wrong |= __builtin_memcmp(&narrow, (float *)in + 7, sizeof narrow) != 0;
  return wrong || __builtin_memcmp(&one, (char *)in + 86, 2);
}
