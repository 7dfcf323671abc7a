// x86's dot products in plain C, from their descriptions in Intel's manuals.
#include <stdint.h>

#define VECTOR(T, BITS) T __attribute__((vector_size(BITS / 8)))
#define DOT(NAME, BITS, SUM, A, B, WIDEN)                                      \
  VECTOR(SUM, BITS)                                                            \
  NAME##_##BITS(VECTOR(SUM, BITS) sums, VECTOR(A, BITS) a,                     \
                VECTOR(B, BITS) b) {                                           \
    _Pragma("nounroll") for (unsigned i = 0; i < BITS / 8 / sizeof(A); ++i)    \
        sums[i * sizeof(A) / 4] += WIDEN(a[i]) * WIDEN(b[i]);                  \
    return sums;                                                               \
  }
#define BF16(bits) __builtin_bit_cast(float, (uint32_t)(bits) << 16)
#define DOTS(BITS)                                                             \
  DOT(vpdpbusd, BITS, uint32_t, uint8_t, int8_t, (int32_t))                    \
  DOT(vpdpbssd, BITS, uint32_t, int8_t, int8_t, (uint32_t))                    \
  DOT(vpdpbsud, BITS, uint32_t, int8_t, uint8_t, (uint32_t))                   \
  DOT(vpdpbuud, BITS, uint32_t, uint8_t, uint8_t, (uint32_t))                  \
  DOT(vpdpwssd, BITS, uint32_t, int16_t, int16_t, (uint32_t))                  \
  DOT(vpdpwusd, BITS, uint32_t, uint16_t, int16_t, (uint32_t))                 \
  DOT(vpdpwuud, BITS, uint32_t, uint16_t, uint16_t, (uint32_t))                \
  DOT(vdpphps, BITS, float, _Float16, _Float16, (float))                       \
  DOT(dpbf16ps, BITS, float, uint16_t, uint16_t, BF16)

DOTS(128)
DOTS(256)
DOTS(512)

VECTOR(uint32_t, 512)
pmaddw_512(VECTOR(int16_t, 512) a, VECTOR(int16_t, 512) b) {
  return vpdpwssd_512((VECTOR(uint32_t, 512)){0}, a, b);
}

VECTOR(int16_t, 512)
pmaddubs_512(VECTOR(uint8_t, 512) a, VECTOR(int8_t, 512) b) {
  VECTOR(int16_t, 512) sums;
  for (int i = 0; i < 32; ++i) {
    int sum = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    sums[i] = sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum;
  }
  return sums;
}
