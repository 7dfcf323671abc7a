// Constant expressions, the optimiser and the hardware agree.
// DEFINE: %{host} = %clangxx -x c++ -fenable-matrix %s -o %t
// RUN: %{host} -O0 && %t
// RUN: %{host} -O2 -ffp-contract=fast -fexcess-precision=standard && %t
// RUN: %{host} -O2 -ffp-model=strict && %t
// RUN: %{host} -O2 -flto=thin -fuse-ld=lld && %t
// RUN: clang++ --config=%build/tessera.cfg -x c++ -O2 -save-temps=obj %s -o %t && %t
// RUN: tessera-sim --arch=sm_75 -fenable-matrix %s
// RUN: tessera-sim --arch=sm_90 -fenable-matrix %s
// RUN: tessera-sim --arch=gfx803 -fenable-matrix %s
// RUN: tessera-sim --arch=gfx950 -fenable-matrix %s

#include "Inputs/check.h"
#include "Inputs/inputs.h"
#include "Inputs/mixing.h"

#pragma clang diagnostic ignored "-Wmatrix-conversion"

ANYWHERE constexpr __bf16 formula(__bf16 A, __bf16 B, __bf16 C, long N) {
  __bf16 Sum = A * B + C;
  Sum -= A / C;
  ++Sum;
  return Sum + B - A * __bf16(N) + __bf16(float(double(N) * B));
}

struct Sample {
  __bf16 A, B, C, Result;
  long N;
};

struct Samples {
  Sample Each[200] = {};
  ANYWHERE constexpr Samples() {
    for (unsigned I = 0; I < 200; ++I) {
      auto Operand = [I](unsigned K) {
        return value((seeded(4 * I + K) & 0x83ff) + 0x3d00);
      };
      Sample &S = Each[I];
      S = {Operand(0), Operand(1), Operand(2), 0,
           long(seeded(4 * I + 3)) >> (40 + I % 24)};
      S.Result = formula(S.A, S.B, S.C, S.N);
    }
  }
};

ANYWHERE void folding(int *FailedLine) {
  constexpr Samples Folded;
  for (const Sample &S : Folded.Each)
    EXPECT(bits(formula(opaque(S.A), opaque(S.B), opaque(S.C), opaque(S.N))) ==
           bits(S.Result));

  // The optimiser folds these: 17 * 17 rounds to 288 before anything is added.
  __bf16 Seventeen = 17, Big = 256;
  EXPECT(Seventeen * Seventeen - Big == 32);
  EXPECT(opaque(Big) + __bf16(1) - Big == 0);
  EXPECT(bits(opaque(16842753)) == 0x4b81);
  // Two casts are two roundings.
  EXPECT(bits(float(opaque(0x1.010000001p0))) == 0x3f80);
}

ANYWHERE void halves(int *FailedLine) {
  // The operands are too large for _Float16; their sum is not.
  __bf16 Large = opaque(value(0x5000)), Negative = opaque(value(0xd000));
  EXPECT(_Float16(float(Large) + float(Negative)) == 0);

  __bf16 B = opaque(__bf16(1.5));
  _Float16 H = opaque(_Float16(0.25));
  __fp16 Storage = 2;
  addTo(B, H), addTo(H, B), addTo(Storage, B);
  EXPECT(B == 1.75 && H == 2 && Storage == 3.75);
}

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

/// AMD GPUs convert five to seven halves one at a time.
template <int N> ANYWHERE void oddVectors(int *FailedLine) {
  Vector<_Float16, N> H;
  Vector<__bf16, N> B;
  for (int I = 0; I < N; ++I) {
    H[I] = _Float16(257 + 4 * I); // A tie, which rounds down to even.
    B[I] = value(0x4380 + I);
  }
  auto FromHalf = __builtin_convertvector(opaque(H), Vector<__bf16, N>);
  auto ToHalf = __builtin_convertvector(opaque(B), Vector<_Float16, N>);
  for (int I = 0; I < N; ++I)
    EXPECT(bits(FromHalf[I]) == 0x4380U + 2 * I && ToHalf[I] == 256 + 2 * I);
}

template <class T, int Rows = 2, int Columns = 3>
using Matrix = T __attribute__((matrix_type(Rows, Columns)));

ANYWHERE void matrices(int *FailedLine) {
  Matrix<_Float16> H;
  Matrix<int> N;
  Matrix<double> D;
  Matrix<__bf16, 3, 1> Column;
  for (int I = 0; I < 6; ++I) {
    H[I % 2][I / 2] = opaque(_Float16(I < 2 ? 256 : 1));
    N[I % 2][I / 2] = opaque(16842753);
    D[I % 2][I / 2] = opaque(0x1.010000001p0);
    Column[I / 2][0] = 1;
  }
  Matrix<__bf16> B = Matrix<__bf16>(H);
  EXPECT(B[0][0] == 256 && B[1][2] == 1 &&
         Matrix<_Float16>(B + B)[1][0] == 512);
  EXPECT(bits(Matrix<__bf16>(N)[1][1]) == 0x4b81);
  EXPECT(bits(Matrix<__bf16>(D)[1][2]) == 0x3f81);
  // Summed in bf16, 256 + 1 + 1 would stay 256.
  EXPECT((B * Column)[1][0] == 258);
}

ANYWHERE void others(int *FailedLine) {
  __bf16 Tiny = opaque(value(3));
  EXPECT(Tiny && Tiny > Tiny / 2 && __builtin_issubnormal(Tiny));
#if __has_builtin(__builtin_elementwise_ldexp)
  EXPECT(bits(__builtin_elementwise_ldexp(Tiny, opaque(-1))) == 2);
#endif
#ifndef GPU
  __bf16 Atomic = opaque(__bf16(258));
  __atomic_fetch_add(&Atomic, 1, __ATOMIC_RELAXED);
  EXPECT(Atomic == 260);
#endif
#if !defined(GPU) && __BITINT_MAXWIDTH__ > 128
  _BitInt(400) One = opaque(1);
  EXPECT(bits(-(One << 390)) == 0xff80 &&
         bits((One << 127) + (One << 119) + 1) == 0x7f01);
  EXPECT(_BitInt(400)(opaque(value(0xff00))) == -(One << 127));
#endif
}

ANYWHERE void checks(int *FailedLine) {
  folding(FailedLine);
  halves(FailedLine);
  oddVectors<5>(FailedLine);
  oddVectors<6>(FailedLine);
  oddVectors<7>(FailedLine);
  matrices(FailedLine);
  others(FailedLine);
}
