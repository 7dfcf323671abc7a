// The narrow formats by their definitions, with no help from a library.

enum Narrow { e4m3, e5m2, e4m3fnuz, e5m2fnuz, e8m0, e2m1InByte, e2m1, s4, u4 };

constexpr bool isInteger(Narrow type) { return type >= s4; }
constexpr int codesOf(Narrow type) { return type >= e2m1InByte ? 16 : 256; }

inline double valueOf(Narrow type, int code) {
  if (isInteger(type))
    return type == s4 && code > 7 ? code - 16 : code;
  if (type == e8m0)
    return code == 255 ? NAN : ldexp(1, code - 127);
  bool isFNUZ = type == e4m3fnuz || type == e5m2fnuz;
  int sign = codesOf(type) / 2, magnitude = code % sign;
  int digits = sign == 8 ? 1 : type == e4m3 || type == e4m3fnuz ? 3 : 2;
  int bias = (sign >> digits) / 2 - !isFNUZ, exponent = magnitude >> digits;
  double x = ldexp(magnitude % (1 << digits) + (exponent ? 1 << digits : 0),
                   (exponent ? exponent : 1) - bias - digits);
  if (type == e5m2 && exponent == 31)
    x = magnitude == 0x7c ? INFINITY : NAN;
  if ((type == e4m3 && magnitude == 0x7f) || (isFNUZ && code == 0x80))
    x = NAN;
  return code & sign ? -x : x;
}

/// The first code that has the value.
inline int codeOf(Narrow type, double value) {
  int code = 0;
  while (valueOf(type, code) != value)
    if (++code == codesOf(type))
      abort();
  return code;
}

inline void putCode(unsigned char *bytes, int i, Narrow type, int code) {
  if (type < e2m1)
    bytes[i] = type == e2m1InByte ? code << 2 : code;
  else
    bytes[i / 2] = (bytes[i / 2] & 0xf0 >> i % 2 * 4) | code << i % 2 * 4;
}
