// bf16 arithmetic, and the options. With SPELLING, the request to respell
// symbols; with NATIVE, the function attribute of bf16=native.
#include "checks.h"

typedef __bf16 Four __attribute__((ext_vector_type(4)));
typedef _Float16 FourHalves __attribute__((ext_vector_type(4)));

DEVICE static unsigned bits(__bf16 x) {
  return __builtin_bit_cast(unsigned short, x);
}

DEVICE __attribute__((noinline)) __bf16 twice(__bf16 x) { return x + x; }

#ifdef SPELLING
/// Links only if `twice` has been given that spelling.
extern "C" __bf16 respelled_twice(__bf16) __asm__("_Z5twice" SPELLING);
#endif

KERNEL void checks(World *w) {
  __bf16 one = w->one, large = 256 * w->one, odd = 17 * w->one;
#ifdef NATIVE
  EXPECT(large + one - large == 1);
#else
  EXPECT(large + one - large == 0);
  EXPECT(odd * odd - large == 32);
  EXPECT(bits(16842752 + w->one) == 0x4b81);
  EXPECT(bits(twice(__builtin_bit_cast(__bf16, (unsigned short)w->one))) == 2);
#endif
  EXPECT(__builtin_elementwise_fma(odd, odd, -large) == 33);
  EXPECT(bits(w->one + 0x1.8p-7f) == 0x3f82);
  Four sums = __builtin_convertvector(FourHalves{1, 2, 3, 4}, Four) + odd;
  EXPECT(sums.x == 18 && sums.w == 21);
#ifdef SPELLING
  EXPECT(respelled_twice(odd) == 34);
#endif
}
