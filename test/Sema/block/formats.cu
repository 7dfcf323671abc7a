// Each misuse of a format or of scales in a block kernel is an error at its own line.
// DEFINE: %{flags} = -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note \
// DEFINE:   -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h
// RUN: %cuda_device --offload-arch=sm_90a %{flags} -Xclang -target-sdk-version=12.0 %s
// RUN: %hip_device --offload-arch=gfx950 %{flags} %s

// clang-format off
#include <tessera/block.h>
using namespace tessera;
using namespace tessera::block;
using any = team<128>;

struct bad_members {
  tile<e8m0, 64, 64> a; // expected-error {{a tile cannot hold e8m0}}
  tile<e4m3, 64, 48> b; // expected-error {{there is no 64x48 tile of e4m3}}
  tile<e2m1, 64, 32> c; // expected-error {{there is no 64x32 tile of e2m1}}
  scales<float, 64, 4> d; // expected-error {{there are no such 64x4 scales}}
  scales<e8m0, 64, 2> e; // expected-error {{there are no such 64x2 scales}}
  scales<e4m3, 512, 4> f; // expected-error {{there are no such 512x4 scales}}
  tensor<e2m1, 64, 64> g; // expected-error {{a tensor of 4-bit elements must be const, and its tiles cannot have an odd number of columns}}
};

struct tiles {
  tile<e4m3, 64, 128> fp8;
  tile<e4m3, 64, 64> short_fp8;
  tile<e2m1, 64, 128> fp4;
  tile<s4, 64, 128> nibbles;
  tile<float, 64, 128> floats;
  tile<_Float16, 64, 128> halves;
  scales<e8m0, 64, 4> mx;
  scales<e8m0, 128, 4> tall;
  scales<e8m0, 64, 8> many;
  tile<e2m1, 64, 256> long_fp4;
  scales<e4m3, 64, 8> nv;
};

__device__ void products(const tiles &s, const tensor<e4m3, 64, 64> &out) {
  any::accumulator<e2m1, 64, 64> a; // expected-error {{an accumulator cannot hold e2m1}}
  any::accumulator<e8m0, 64, 64> b; // expected-error {{an accumulator cannot hold e8m0}}
  any::accumulator<float, 64, 64> sum{};
  any::accumulator<int, 64, 64> whole{};
  any::accumulator<e4m3, 64, 64> narrow{};
  mma(sum, s.fp8, transposed(s.nibbles)); // expected-error {{e4m3 cannot be multiplied by s4}}
  mma(sum, s.floats, transposed(s.fp8)); // expected-error {{A and B must have one element type (f32 vs e4m3)}}
  mma(sum, s.nibbles, transposed(s.nibbles)); // expected-error {{products of s4 are summed in an accumulator of int}}
  mma(whole, s.halves, transposed(s.nibbles)); // expected-error {{products of f16 are summed in an accumulator of float}}
  mma(narrow, s.fp8, transposed(s.fp8)); // expected-error {{products of e4m3 are summed in an accumulator of float}}
  mma(whole, s.fp8, transposed(s.fp8), full_precision); // expected-error {{products of e4m3 are summed in an accumulator of float}}
  mma(sum, s.fp8, s.fp8, full_precision); // expected-error {{a 64x128 A times a 64x128 B does not give a 64x64 sum}}
  mma(sum, s.fp8, s.tall, transposed(s.fp8), s.mx); // expected-error {{this product needs 64x4 scales for A and 64x4 for B}}
  mma(sum, s.long_fp4, s.many, transposed(s.long_fp4), s.mx); // expected-error {{this product needs 64x8 scales for A and 64x8 for B}}
  mma(sum, s.fp4, s.nv, transposed(s.fp4), s.many); // expected-error {{this product needs 64x8 scales for A and 64x8 for B}}
  mma(sum, s.short_fp8, s.mx, s.short_fp8, s.mx); // expected-error {{this product needs 64x2 scales for A and 64x2 for B}}
  mma(sum, s.fp8, s.nv, transposed(s.fp8), s.nv); // expected-error {{scales for blocks of 16 need operands of e2m1 (were e4m3 and e4m3)}}
  mma(sum, s.halves, s.mx, transposed(s.fp8), s.mx); // expected-error {{scales for blocks of 32 need operands of an 8-bit float or e2m1 (were f16 and e4m3)}}
  mma(whole, s.nibbles, s.mx, transposed(s.nibbles), s.mx); // expected-error {{scales for blocks of 32 need operands of an 8-bit float or e2m1 (were s4 and s4)}}
  add(out, sum, 0, 0); // expected-error {{'add' needs a tensor of float or int}}
}

__device__ void copies(loader in, tiles &s, const tensor<const e4m3fnuz, 64, 128> &fnuz,
                       const tensor<const e8m0, 64, 4> &mx) {
  in.copy(s.fp8, fnuz, 0, 0); // expected-error {{a tile and its tensor must have one element type}}
  in.copy(s.many, mx, 0, 0); // expected-error {{a 64x8 tile does not match a tensor of 64x4 tiles}}
}
