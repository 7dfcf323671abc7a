// RUN: %clangxx -x c++ -O2 %s -o %t && %t
//
// Every operation and conversion of Inputs/cases.def, on scalars and vectors,
// against the checksums of llvm::APFloat's results. The *.test files here run it
// on each target. To find a wrong value, give this program and Inputs/reference.cpp
// the name of the case, and compare what they print.

#include "Inputs/expected.h"
#include "Inputs/inputs.h"
#include "Inputs/launch.h"
#include <string.h>

using BF16 = __bf16;
using Half = _Float16;
using Float = float;
using Double = double;
using I8 = int8_t;
using U8 = uint8_t;
using I16 = int16_t;
using U16 = uint16_t;
using I32 = int32_t;
using U32 = uint32_t;
using I64 = int64_t;
using U64 = uint64_t;
using I128 = __int128;
using U128 = unsigned __int128;
#if !defined(GPU) && defined(__x86_64__)
#define HAS_X87
#define HAS_QUAD
using X87 = long double;
using Quad = __float128;
#elif !defined(GPU)
#define HAS_QUAD
using Quad = long double;
#endif

#define CALL(FUNCTION, ...) __builtin_elementwise_##FUNCTION(__VA_ARGS__)
#define CASE(NAME, INPUTS, IN, OUT, EXPRESSION)                                \
  struct NAME {                                                                \
    using Inputs = INPUTS;                                                     \
    using In = IN;                                                             \
    using Out = OUT;                                                           \
    template <class T>                                                         \
    ANYWHERE static decltype(auto) evaluate(const T &a, const T &b,            \
                                            const T &c) {                      \
      return (EXPRESSION);                                                     \
    }                                                                          \
  };
#include "Inputs/cases.def"

/// Evaluates one group of operands, as scalars or as vectors.
template <class Case, unsigned Lanes> struct Step {
  using In = typename Case::In;
  using Out = typename Case::Out;
  const In *A, *B, *C;
  Out *Results;

  ANYWHERE void operator()(unsigned Group) const {
    const unsigned I = Group * Lanes;
    if constexpr (Lanes == 1) {
      // C++ has no cast between the two 16-bit types; a vector has.
      if constexpr (__is_same(In, Half) || __is_same(Out, Half))
        Results[I] = Out(float(A[I]));
      else
        Results[I] = Out(Case::evaluate(A[I], B[I], C[I]));
    } else {
      typedef In Operand __attribute__((ext_vector_type(Lanes)));
      Operand X, Y, Z;
      typedef Out Vector __attribute__((ext_vector_type(Lanes)));
      for (unsigned K = 0; K < Lanes; ++K)
        X[K] = A[I + K], Y[K] = B[I + K], Z[K] = C[I + K];
      Vector R = __builtin_convertvector(Case::evaluate(X, Y, Z), Vector);
      for (unsigned K = 0; K < Lanes; ++K)
        Results[I + K] = R[K];
    }
  }
};

template <class T> Bits canonicalBits(T X) {
  Bits Result = 0;
  memcpy(&Result, &X, sizeof X);
#ifdef HAS_X87
  if (__is_same(T, X87))
    Result = Result << 48 >> 48;
#endif
  if constexpr (__is_same(T, BF16))
    return (Result & 0x7fff) > 0x7f80 ? ~Bits(0) : Result;
  else
    return X != X ? ~Bits(0) : Result;
}

template <class Case> struct Test {
  static constexpr unsigned Count = Case::Inputs::Count, Padded = Count + 8;
  Shared<typename Case::In> Operands{3 * Padded};
  Shared<typename Case::Out> Results{Padded};
  const char *Name;
  uint64_t Expected;
  bool Prints;

  Test(const char *Name, uint64_t Expected, bool Prints)
      : Name(Name), Expected(Expected), Prints(Prints) {
    constexpr unsigned Arity =
        __is_same(typename Case::Inputs, ::Operands) ? 3 : 1;
    memset(Operands, 0, 3 * Padded * sizeof Operands[0]);
    for (unsigned K = 0; K < Arity; ++K)
      for (unsigned I = 0; I < Count; ++I) {
        Bits X = Case::Inputs::at(I, K);
        memcpy(Operands + K * Padded + I, &X, sizeof Operands[0]);
      }
  }

  template <unsigned Lanes> int failures() {
    memset(Results, 0x55, Padded * sizeof Results[0]);
    forEach((Count + Lanes - 1) / Lanes,
            Step<Case, Lanes>{Operands, Operands + Padded,
                              Operands + 2 * Padded, Results});
    uint64_t Sum = 0;
    for (unsigned I = 0; I < Count; ++I) {
      Bits X = canonicalBits(Results[I]);
      Sum = mix(Sum, X);
      if (Prints)
        printf("%u %016lx%016lx\n", I, uint64_t(X >> 64), uint64_t(X));
    }
    if (Sum != Expected)
      printf("FAIL: %s on %u lanes\n", Name, Lanes);
    return Sum != Expected;
  }
};

template <class Case>
int run(const char *Name, uint64_t Expected, const char *Wanted) {
  if (Wanted && strcmp(Wanted, Name))
    return 0;
  Test<Case> T(Name, Expected, Wanted);
  // LLVM miscompiles three x87 values in a vector, with or without bf16.
  constexpr unsigned Few = __is_same(typename Case::Out, long double) ? 2 : 3;
  return T.template failures<1>() + T.template failures<Few>() +
         T.template failures<8>();
}

int main(int, char **Arguments) {
  int Failures = 0;
#define CASE(NAME, ...)                                                        \
  Failures += run<NAME>(#NAME, Expected##NAME, Arguments[1]);
#include "Inputs/cases.def"
  printf("bf16 operations: %d failures\n", Failures);
  return Failures != 0;
}
