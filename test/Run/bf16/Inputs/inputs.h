//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The inputs of the differential test, as bit patterns. Only integers make them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TEST_BF16_INPUTS_H
#define TESSERA_TEST_BF16_INPUTS_H

#include <stdint.h>

using Bits = unsigned __int128;

/// SplitMix64, as a function of a position in the sequence.
constexpr uint64_t seeded(uint64_t Position) {
  uint64_t X = (Position + 1) * 0x9e3779b97f4a7c15;
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

/// Each pattern of 16 bits.
struct Every {
  static constexpr unsigned Count = 1 << 16;
  static constexpr Bits at(unsigned I, unsigned) { return I; }
};

/// Each bf16 value that an integer type holds once truncated; 0 for the rest.
template <unsigned Width, bool IsSigned> struct InRange : Every {
  static constexpr Bits at(unsigned I, unsigned) {
    int Exponent = int(I >> 7 & 0xff) - 127;
    int Limit = IsSigned ? Width - 1 : I >> 15 ? 0 : Width;
    return Exponent < Limit ? I : 0;
  }
};

/// Operands of arithmetic: unrelated, close in size, tiny, or special.
struct Operands {
  static constexpr unsigned Count = 1 << 17;
  static constexpr Bits at(unsigned I, unsigned Operand) {
    constexpr uint16_t Special[] = {0,      1,      0x007f, 0x0080,
                                    0x3f80, 0x7f7f, 0x7f80, 0x7fc0};
    uint64_t R = seeded(4 * I + Operand);
    unsigned Sign = R & 0x8000, Spread = (R >> 16) % 1280;
    unsigned Magnitude = R & 0x7fff;
    switch (R >> 61) {
    case 0:
      return Sign | Special[Spread % 8];
    case 1:
      return Sign | Spread;
    case 2:
    case 3:
      return Sign | (0x3d00 + Spread);
    case 4:
    case 5:
      Magnitude = (seeded(4 * I + 3) + Spread) & 0x7fff;
    }
    return Sign | (Magnitude > 0x7f80 ? 0x7fc0 : Magnitude);
  }
};

/// In a wider format: each tie between two bf16 values, its two neighbours, the
/// tie with one lower bit set, and a number from the format's whole range.
template <unsigned ExponentBits, unsigned FractionBits> struct Ties {
  static constexpr unsigned Count = 5 << 16;
  static constexpr unsigned MaxExponent = (1 << ExponentBits) - 1;

  static constexpr Bits at(unsigned I, unsigned) {
    uint64_t R = seeded(I);
    Bits Tie = tieAbove(I & 0x7fff);
    Bits Bit = Bits(1) << R % (FractionBits - 8);
    Bits Choices[] = {Tie, Tie - 1, Tie + 1, Tie | Bit, anyMagnitude(R, Bit)};
    return Bits(I >> 15 & 1) << (ExponentBits + FractionBits) |
           Choices[I >> 16];
  }

  static constexpr Bits tieAbove(unsigned BF16) {
    int Exponent = BF16 >> 7;
    unsigned Fraction = (BF16 & 0x7f) << 1 | 1;
    if (ExponentBits > 8 && Exponent == 0) // The wider format normalises it.
      for (Exponent = 1; Fraction < 0x100; --Exponent)
        Fraction <<= 1;
    Exponent = Exponent == 255 ? MaxExponent : Exponent + MaxExponent / 2 - 127;
    return Bits(Exponent) << FractionBits | Bits(Fraction & 0xff)
                                                << (FractionBits - 8);
  }

  static constexpr Bits anyMagnitude(uint64_t R, Bits Bit) {
    Bits Exponents[] = {0, MaxExponent, R >> 8 & MaxExponent,
                        ((R >> 8) % 300 + MaxExponent / 2 - 150) & MaxExponent};
    Bits Random = (Bits(seeded(R)) << 64 | R) >> (128 - FractionBits);
    Bits Fractions[] = {0, Bit, Random, Random};
    return Exponents[R >> 62] << FractionBits | Fractions[R >> 60 & 3];
  }
};

/// The x87 format stores the leading bit.
struct X87Ties : Ties<15, 63> {
  static constexpr Bits at(unsigned I, unsigned) {
    Bits Implicit = Ties::at(I, 0), High = Implicit >> 63;
    return High << 64 | Bits((High & 0x7fff) != 0) << 63 |
           (uint64_t(Implicit) << 1 >> 1);
  }
};

/// Integers of every length: each tie, its neighbours, and their negatives.
template <unsigned Width> struct IntegerTies {
  static constexpr unsigned Count = Width * 128 * 8;
  static constexpr Bits at(unsigned I, unsigned) {
    unsigned Length = I / 1024 + 1;
    Bits Tie = (Bits(0x101 | (I & 127) << 1) << 119) >> (128 - Length);
    Bits Choices[] = {Tie, Tie - 1, Tie + 1,
                      Tie | Bits(1) << seeded(I) % Length};
    return I & 512 ? -Choices[I >> 7 & 3] : Choices[I >> 7 & 3];
  }
};

/// Adds one result to a checksum. Every NaN must be given as the same bits.
constexpr uint64_t mix(uint64_t Sum, Bits Result) {
  return seeded(Sum ^ uint64_t(Result)) + uint64_t(Result >> 64);
}

#endif // TESSERA_TEST_BF16_INPUTS_H
