// A GPU converts as the host does, which conversions.cpp checks.
// RUN: tessera-sim --arch=sm_80 -O1 %s
// RUN: tessera-sim --arch=sm_89 -O1 -ffast-math -fgpu-flush-denormals-to-zero %s
// RUN: tessera-sim --arch=sm_120a -O1 %s
// RUN: tessera-sim --arch=gfx942 -O1 %s
// RUN: tessera-sim --arch=gfx950 -O1 -ffast-math -fgpu-flush-denormals-to-zero %s
// RUN: tessera-sim --arch=gfx1201 -O1 %s

#include "Inputs/number_cases.h"
#include <stdio.h>
#include <string.h>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

using namespace tessera;

struct Narrow {
  uint8_t Codes[9];
  Narrow() = default;
  template <class T>
  __host__ __device__ explicit Narrow(const T &X)
      : Codes{e4m3(X).bits(),     e5m2(X).bits(), e4m3fnuz(X).bits(),
              e5m2fnuz(X).bits(), e2m1(X).bits(), e8m0(X).bits(),
              s4(X).bits(),       u4(X).bits(),   e8m0::ceil(X).bits()} {}
};

struct Wide {
  double Double = 0;
  float Float = 0;
  int Int;
  _Float16 Half = 0;
  __bf16 BFloat = 0;
  unsigned Unsigned;
  Wide() = default;
  template <class F>
  __host__ __device__ explicit Wide(F X) : Int(X), Unsigned(X) {
#if __FINITE_MATH_ONLY__
    if (X != X || Int == INT32_MAX || Int == INT32_MIN || Int > 65504)
      return;
#endif
    Double = X == X ? double(X) : 0;
    Float = float(X), Half = _Float16(X), BFloat = __bf16(X);
  }
};

template <class Result, class T>
__global__ void convert(Result *Out, const T *In, unsigned Count) {
  for (unsigned I = threadIdx.x; I < Count; I += blockDim.x)
    Out[I] = Result(In[I]);
}

static unsigned Failures;

template <class Result, class T, class Bits>
static void check(const char *Name, const std::vector<Bits> &Inputs) {
  T *In;
  Result *Out;
  (void)GPU(MallocManaged)(&In, Inputs.size() * sizeof(T));
  (void)GPU(MallocManaged)(&Out, Inputs.size() * sizeof(Result));
  memcpy(In, Inputs.data(), Inputs.size() * sizeof(T));
  convert<<<1, 64>>>(Out, In, Inputs.size());
  Failures += GPU(DeviceSynchronize)() != GPU(Success);
  for (size_t I = 0; I < Inputs.size(); ++I) {
    Result Wanted(In[I]);
    auto *Got = (uint8_t *)&Out[I], *Host = (uint8_t *)&Wanted;
    for (size_t B = 0; B < sizeof(Result); ++B)
      if (Got[B] != Host[B] && ++Failures < 20)
        printf("%s %lx: byte %zu of %zu is %x, not %x\n", Name,
               uint64_t(Inputs[I]), B, sizeof(Result), Got[B], Host[B]);
  }
}

int main() {
  forEachFormat([](auto Format, const char *Name) {
    using F = typename decltype(Format)::type;
    check<Narrow, F>(Name, upTo<uint8_t>(1 << bits_of<F>));
    check<Wide, F>(Name, upTo<uint8_t>(1 << bits_of<F>));
  });
  check<Narrow, _Float16>("half", boundaries<uint16_t>(5, 15));
  check<Narrow, __bf16>("bf16", boundaries<uint16_t>(8, 20));
  check<Narrow, float>("float", boundaries<uint32_t>(8, 127));
  check<Narrow, double>("double", boundaries<uint64_t>(11, 20));
  check<Narrow, int64_t>("int64", integers<uint64_t>());
  return Failures != 0;
}
