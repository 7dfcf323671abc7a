// Passing, returning and choosing a value keeps its bits, even those of a
// subnormal or a signalling NaN.
// DEFINE: %{host} = %clangxx -x c++ %s -o %t
// RUN: %{host} -O0 && %t
// RUN: %{host} -O2 && %t
// RUN: %{host} -O2 -flto -fuse-ld=lld && %t
// RUN: %{host} -O2 -fplugin-arg-tessera-bf16=native && %t
// RUN: tessera-sim --arch=gfx700 -O0 %s
// RUN: tessera-sim --arch=sm_80 %s

#include "Inputs/check.h"

#define CALLED ANYWHERE __attribute__((noinline))

typedef __bf16 Three __attribute__((ext_vector_type(3)));
struct Small {
  __bf16 First;
  int Between;
  __bf16 Last;
};
struct Large {
  __bf16 Each[40];
};

CALLED __bf16 choose(bool First, __bf16 A, __bf16 B) {
  if (First)
    return A;
  opaque(0);
  return B;
}
CALLED Three rotate(Three X) { return X.yzx; }
CALLED Small swap(Small X) { return {X.Last, X.Between, X.First}; }
CALLED Large shift(Large X) {
  X.Each[0] = X.Each[39];
  return X;
}
/// More arguments than any target has registers for.
template <class... Ts> CALLED __bf16 last(Ts... Arguments) {
  __bf16 All[] = {Arguments...};
  return All[opaque(sizeof...(Ts) - 1)];
}

#if !defined(GPU) && __cpp_exceptions
CALLED __bf16 throwUnless(bool Returns, __bf16 X) {
  return Returns ? X : throw X;
}
CALLED __bf16 recover(bool Returns, __bf16 X) {
  try {
    return throwUnless(Returns, X);
  } catch (__bf16 Thrown) {
    return Thrown;
  }
}
#endif

ANYWHERE void checks(int *FailedLine) {
  const unsigned Patterns[] = {0x0001, 0x807f, 0x3f81, 0x7f81, 0xffc1, 0x8000};
  for (unsigned Bits : Patterns) {
    __bf16 X = opaque(value(Bits)), Z = opaque(value(0x4000));
    EXPECT(bits(choose(opaque(true), X, Z)) == Bits);
    EXPECT(bits(choose(opaque(false), Z, X)) == Bits);
    EXPECT(bits(rotate(Three{X, Z, Z}).z) == Bits);
    EXPECT(bits(swap({X, 1, Z}).Last) == Bits);
    Large Array = {};
    Array.Each[39] = X;
    EXPECT(bits(shift(Array).Each[0]) == Bits);
#define TEN Z, Z, Z, Z, Z, Z, Z, Z, Z, Z
    EXPECT(bits(last(TEN, TEN, TEN, TEN, X)) == Bits);
#if !defined(GPU) && __cpp_exceptions
    EXPECT(bits(recover(opaque(true), X)) == Bits &&
           bits(recover(opaque(false), X)) == Bits);
#endif
  }
}
