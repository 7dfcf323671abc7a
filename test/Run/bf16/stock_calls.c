// Calls between Tessera's objects and stock Clang's agree on where bf16 lies.
// DEFINE: %{flags} =
// DEFINE: %{link} = -fuse-ld=lld --rtlib=compiler-rt %t.o -o %t && %t
// DEFINE: %{both} = clang %{flags} -DCALLEE -c %s -o %t.o && %clang %{flags} %s %{link} \
// DEFINE:   && %clang %{flags} -DCALLEE -c %s -o %t.o && clang %{flags} %s %{link}
// RUN: %{both}
// REDEFINE: %{flags} = -O2
// RUN: %{both}
// REDEFINE: %{flags} = -O2 -flto=full
// RUN: %{both}
// REDEFINE: %{flags} = -O2 -flto=thin
// RUN: %{both}

typedef __bf16 Three __attribute__((ext_vector_type(3)));
typedef __bf16 Eight __attribute__((ext_vector_type(8)));
typedef struct {
  __bf16 Each[5];
} Five;

// The last two arguments find no register.
Five gather(Three A, Eight B, Five C, double D, double E, double F, __bf16 G,
            __bf16 H, __bf16 I)
#ifdef CALLEE
{
  return (Five){{A.z, B.s7, C.Each[4], G, D < E + F ? I : H}};
}
#else
    ;

int main(void) {
  Five Got = gather((Three){0, 0, 1}, (Eight){0, 0, 0, 0, 0, 0, 0, 2},
                    (Five){{0, 0, 0, 0, 3}}, 1, 1, 1, 4, 0, 5);
  for (int I = 0; I < 5; ++I)
    if ((float)Got.Each[I] != I + 1)
      return 1;
}
#endif
