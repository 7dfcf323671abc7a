// The stand-ins refuse the lines that CUDA refuses, and no others.
// DEFINE: %{flags} = --offload-arch=sm_80 -fsyntax-only -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %cuda_device %stand_ins -Xclang -target-sdk-version=12.0 %{flags}
// RUN: %if cuda-sdk %{ %real_cuda --offload-device-only %{flags} %}

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>

__global__ void refused(float *f, long long *l, __half *h, __nv_bfloat16 *b) {
  atomicMax(f, 1.f);  // expected-error {{no matching function}}
  atomicAdd(l, 1LL);  // expected-error {{no matching function}}
  f[1] = h[0] * 2.0f; // expected-error {{ambiguous}}
  f[2] = h[0] < 0.5f; // expected-error {{ambiguous}}
  h[1] = b[0];        // expected-error {{}}
  f[3] = h[0] + b[0]; // expected-error {{ambiguous}}
  printf("%f",
         __bf16(f[0])); // expected-warning {{format specifies type 'double'}}
}

__global__ void accepted(__half *h, __half2 *p, float *f, long long *l,
                         __nv_bfloat16 *b) {
  ++h[0];
  f[0] = p[0] == p[1];
  p[0] = -p[1];
  sincos(f[0], f + 1, f + 2);
  h[1] = +h[2];
  f[3] = pow(f[3], 2);
  h[3] = __half(b[0]);
  l[0] = llabs(l[1]);
  static_assert(sizeof abs(l[0]) == 8 && sizeof rsqrt(f[0]) == 4 &&
                sizeof min(l[0], l[1]) == 8);
}

void host(cudaDeviceProp p, int *q, __half h) {
  *q = p.clockRate; // expected-error {{no member named 'clockRate'}}
  cudaMemPrefetchAsync(q, 0, 0); // expected-error {{no matching function}}
  hsqrt(h);                      // expected-error {{no matching function}}
}
