// A copy goes through no instruction that flushes or makes a NaN quiet.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{cvt|__trunc|__extend}}'
// DEFINE: %{cc} = %clangxx --target=x86_64-linux-gnu -S -o - %s
// RUN: for cpu in x86-64 znver4 arrowlake diamondrapids; do for level in -O0 -Og -O2; do \
// RUN:   %{cc} -march=$cpu $level | %{check} || exit 1; done; done
// RUN: %{cc} -march=znver4 -O2 -ffast-math | %{check}
// RUN: %{cc} -march=znver4 -O1 -fsanitize=memory -fplugin-arg-tessera-bf16=native | %{check}
// RUN: %{cc} -march=znver4 --target=x86_64-pc-windows-msvc | %{check}
// RUN: %{cc} -march=znver4 --target=i686-linux-gnu | %{check}

// Nor does it once the linker has optimised it again.
// RUN: %clangxx --target=x86_64-linux-gnu -march=znver4 -O2 -flto -fPIC -c %s -o %t.o
// RUN: ld.lld -shared -Bsymbolic --lto-O3 --lto-emit-asm %t.o -o %t && %{check} < %t.lto.s

typedef __bf16 Three __attribute__((ext_vector_type(3)));
struct Pair {
  __bf16 First;
  double Second;
};
struct Guard {
  ~Guard();
};

extern "C" {
__bf16 next();
Pair nextPair();
void take(__bf16, ...);

// CHECK: unwinds:
void unwinds(__bf16 *To, bool Pairs) {
  Guard Cleanup;
  *To = Pairs ? nextPair().First : next();
}

// CHECK: chooses:
void chooses(__bf16 X, Three V, int Index) {
  take(Index ? V[Index] : X, Index > 1 ? X : V.z);
}

// CHECK: masked:
void masked(__bf16 *__restrict To, const __bf16 *From, const int *Where) {
  for (int I = 0; I < 64; ++I)
    if (Where[I])
      To[I] = From[Where[I]];
}

// CHECK: jumps:
__bf16 jumps(__bf16 X, bool Skips) {
  if (!Skips)
    asm goto("" : "+r"(X) : : : Other);
  return X;
Other:
  take(X);
  return X;
}

// CHECK: forwards:
// CHECK: jmp{{.*}} TAILCALL
__bf16 forwards() { [[clang::musttail]] return next(); }
}
