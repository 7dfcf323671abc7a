// Fix-its, in C and C++.
// RUN: not %clang -fsyntax-only -fdiagnostics-parseable-fixits %s 2>&1 | FileCheck %s --check-prefix=C --implicit-check-not=fix-it:
// RUN: not %clangxx -x c++ -fsyntax-only -fdiagnostics-parseable-fixits %s 2>&1 | FileCheck %s --check-prefix=CXX --implicit-check-not=fix-it:

typedef __bf16 BF16s __attribute__((vector_size(8)));
typedef _Float16 Halves __attribute__((vector_size(8)));

float mixing(__bf16 B, _Float16 H) {
  // C: fix-it:{{.*}}:{[[@LINE+3]]:8-[[@LINE+3]]:8}:"(float)"
  // CXX: fix-it:{{.*}}:{[[@LINE+2]]:8-[[@LINE+2]]:8}:"static_cast<float>("
  // CXX: fix-it:{{.*}}:{[[@LINE+1]]:9-[[@LINE+1]]:9}:")"
  B += H;
  // C: fix-it:{{.*}}:{[[@LINE+4]]:14-[[@LINE+4]]:14}:"(float)("
  // C: fix-it:{{.*}}:{[[@LINE+3]]:19-[[@LINE+3]]:19}:")"
  // CXX: fix-it:{{.*}}:{[[@LINE+2]]:14-[[@LINE+2]]:14}:"static_cast<float>("
  // CXX: fix-it:{{.*}}:{[[@LINE+1]]:19-[[@LINE+1]]:19}:")"
  return H + B * B;
}

BF16s vectors(Halves H) {
  // C: fix-it:{{.*}}:{[[@LINE+4]]:10-[[@LINE+4]]:10}:"__builtin_convertvector("
  // C: fix-it:{{.*}}:{[[@LINE+3]]:11-[[@LINE+3]]:11}:", BF16s)"
  // CXX: fix-it:{{.*}}:{[[@LINE+2]]:10-[[@LINE+2]]:10}:"__builtin_convertvector("
  // CXX: fix-it:{{.*}}:{[[@LINE+1]]:11-[[@LINE+1]]:11}:", BF16s)"
  return H;
}

// The text of a macro or template serves other types too.
#define ADD(X, Y) X + Y
// C: error: mixing
// CXX: error: mixing
float macro(__bf16 B, _Float16 H) { return ADD(B, H); }
#ifdef __cplusplus
// CXX: error: mixing
template<class T> float add(T X, _Float16 H) { return X + H; }
template float add(__bf16, _Float16);
#endif
