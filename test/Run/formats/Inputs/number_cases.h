// The inputs of the conversion tests, as bits, since they run with -ffast-math.

#include <stdint.h>
#include <tessera/formats.h>
#include <vector>

template <class T> struct Type {
  using type = T;
};

template <class Visit> void forEachFormat(Visit V) {
  V(Type<tessera::e4m3>(), "e4m3");
  V(Type<tessera::e5m2>(), "e5m2");
  V(Type<tessera::e4m3fnuz>(), "e4m3fnuz");
  V(Type<tessera::e5m2fnuz>(), "e5m2fnuz");
  V(Type<tessera::e2m1>(), "e2m1");
  V(Type<tessera::e8m0>(), "e8m0");
  V(Type<tessera::s4>(), "s4");
  V(Type<tessera::u4>(), "u4");
}

// Each sign and exponent with each choice of four leading mantissa bits, and
// the numbers on either side. That is every value and midpoint of every format,
// with zeros, subnormals, infinities and NaNs. Exponents that are more than
// `Reach` from that of 1 are left out, but for the least and the greatest.
template <class Bits>
std::vector<Bits> boundaries(int ExponentBits, int Reach) {
  std::vector<Bits> Result;
  int Bias = (1 << (ExponentBits - 1)) - 1;
  for (int Top = 0; Top < 32 << ExponentBits; ++Top) {
    int Exponent = (Top >> 4) % (1 << ExponentBits) - Bias;
    if (Exponent > 1 - Bias && Exponent < Bias &&
        (Exponent < -Reach || Exponent > Reach))
      continue;
    for (int Step : {-1, 0, 1})
      Result.push_back((Bits(Top) << (8 * sizeof(Bits) - 5 - ExponentBits)) +
                       Step);
  }
  return Result;
}

// The same for integers.
template <class Bits> std::vector<Bits> integers() {
  std::vector<Bits> Result;
  for (unsigned Shift = 0; Shift <= 8 * sizeof(Bits) - 5; ++Shift)
    for (int Top = Shift ? 16 : 0; Top < 32; ++Top)
      for (int Step : {-1, 0, 1}) {
        Result.push_back((Bits(Top) << Shift) + Step);
        Result.push_back(-Result.back());
      }
  return Result;
}

template <class Bits> std::vector<Bits> upTo(unsigned Count) {
  std::vector<Bits> Result;
  for (unsigned I = 0; I < Count; ++I)
    Result.push_back(I);
  return Result;
}
