//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns the text of a floating-point literal into bf16 at compile time. It
/// divides whole numbers, because going through `long double` would round
/// twice.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BF16_LITERAL_H
#define TESSERA_DETAIL_BF16_LITERAL_H

#include "bf16_bits.h"

namespace tessera::detail {

/// A natural number of up to 32 * Limbs bits.
template <int Limbs> class natural {
public:
  constexpr void multiply_add(unsigned factor, unsigned addend = 0) {
    unsigned long long carry = addend;
    for (int i = 0; i < size; ++i, carry >>= 32) {
      carry += 1ull * limbs[i] * factor;
      limbs[i] = static_cast<unsigned>(carry);
    }
    if (carry)
      limbs[size++] = static_cast<unsigned>(carry);
  }

  constexpr void subtract(const natural &other) {
    unsigned long long borrow = 0;
    for (int i = 0; i < size; ++i, borrow >>= 63) {
      borrow = 0ull + limbs[i] - other.limbs[i] - borrow;
      limbs[i] = static_cast<unsigned>(borrow);
    }
  }

  constexpr bool operator<(const natural &other) const {
    for (int i = size < other.size ? other.size : size; i-- > 0;)
      if (limbs[i] != other.limbs[i])
        return limbs[i] < other.limbs[i];
    return false;
  }

private:
  unsigned limbs[Limbs] = {};
  int size = 0;
};

/// The bf16 value nearest to `top / bottom`.
template <class Natural>
constexpr __bf16 round_quotient(Natural top, Natural bottom) {
  // Scale the quotient into [1, 2), or below 1 if it is subnormal.
  int exponent = 0;
  for (; !(top < bottom); ++exponent)
    bottom.multiply_add(2);
  for (; top < bottom && exponent > -126; --exponent)
    top.multiply_add(2);
  if (exponent > 127)
    return bf16_of(bf16_infinity);

  unsigned bits = static_cast<unsigned>(exponent + 126) << 7;
  for (unsigned bit = 128; bit; bit >>= 1) {
    if (!(top < bottom)) {
      top.subtract(bottom);
      bits += bit;
    }
    top.multiply_add(2);
  }
  bool rounds_up = bottom < top || (!(top < bottom) && bits % 2);
  return bf16_of(bits + rounds_up);
}

/// `text` is a decimal or hexadecimal floating-point literal, with no suffix.
template <int Length> constexpr __bf16 parse_bf16(const char (&text)[Length]) {
  // No digits could bring a larger exponent back into range.
  constexpr int max_exponent = 4 * Length + 140;
  natural<(Length + max_exponent) / 8 + 2> top, bottom;
  bottom.multiply_add(0, 1);

  const bool is_hex = (text[1] | 0x20) == 'x';
  const unsigned base = is_hex ? 16 : 10;
  int i = is_hex ? 2 : 0;
  for (bool is_fraction = false;
       i < Length && (text[i] | 0x20) != (is_hex ? 'p' : 'e'); ++i) {
    is_fraction |= text[i] == '.';
    if (text[i] == '.' || text[i] == '\'')
      continue;
    int digit = text[i] <= '9' ? text[i] - '0' : (text[i] | 0x20) - 'a' + 10;
    top.multiply_add(base, static_cast<unsigned>(digit));
    bottom.multiply_add(is_fraction ? base : 1);
  }

  int exponent = 0;
  bool is_negative = false;
  for (; i < Length; ++i) {
    is_negative |= text[i] == '-';
    if (text[i] >= '0' && text[i] <= '9' && exponent < max_exponent)
      exponent = 10 * exponent + (text[i] - '0');
  }
  for (int n = 0; n < exponent && n < max_exponent; ++n)
    (is_negative ? bottom : top).multiply_add(is_hex ? 2 : 10);
  return round_quotient(top, bottom);
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_BF16_LITERAL_H
