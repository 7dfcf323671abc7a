// Each misuse of <tessera/block.h> is an error at its own line.
// DEFINE: %{flags} = -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note \
// DEFINE:   -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h
// RUN: %cuda_device --offload-arch=sm_90a %{flags} -Xclang -target-sdk-version=12.0 %s
// RUN: %hip_device --offload-arch=gfx942 %{flags} %s

// clang-format off
#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#endif
#include <tessera/block.h>
using namespace tessera::block;
using f16 = _Float16;

struct tiles {
  tile<f16, 64, 32> a, b;
  tile<__bf16, 32, 64> other;
  tile<signed char, 64, 64> bytes;
  tile<f16, 64, 64> square;
};
struct bad_tiles {
  tile<f16, 24, 32> a; // expected-error {{there is no 24x32 tile of f16; its rows must be a multiple of 16 up to 256}}
  tile<signed char, 32, 48> b; // expected-error {{columns a multiple of 32}}
  tile<double, 16, 16> c; // expected-error {{a tile cannot hold f64}}
  tile<char *, 16, 16> d; // expected-error {{a tile cannot hold 'char *'}}
  tensor<f16, 0, 16> e; // expected-error {{a tensor's tiles cannot be 0x16}}
};

using any = team<128>;
using rows = team<128, whole_rows>;

__device__ void accumulators() {
  any::accumulator<float, 40, 64> a; // expected-error {{there is no 40x64 accumulator}}
  any::accumulator<float, 16, 32> b; // expected-error {{128 threads cannot share a 16x32 accumulator}}
  any::accumulator<float, 256, 128> c; // expected-error {{more than 128 elements; use a larger team}}
  rows::accumulator<float, 32, 64> d; // expected-error {{needs a multiple of 64 rows, not 32}}
  any::per_row<float, 64> e; // expected-error {{a per_row needs waves that hold whole rows; use block::team<128, block::whole_rows>}}
  any::accumulator<unsigned, 64, 64> f; // expected-error {{an accumulator cannot hold 'unsigned int'}}
  team<100>::accumulator<float, 64, 64> g; // expected-error {{a team has 128, 256, 384 or 512 threads, not 100}}
}

__device__ void products(const tiles &s, const tensor<const float, 64, 64> &in,
                         const tensor<f16, 64, 64> &out, const tensor<float, 64, 32> &narrow) {
  any::accumulator<float, 64, 64> sum{};
  any::accumulator<f16, 64, 64> halves{};
  rows::accumulator<float, 64, 64> wide{};
  rows::per_row<float, 128> tall;
  mma(sum, s.a, s.b); // expected-error {{a 64x32 A times a 64x32 B does not give a 64x64 sum; 'transposed' exchanges}}
  mma(sum, s.a, s.other); // expected-error {{A and B must have one element type (f16 vs bf16)}}
  mma(sum, s.bytes, s.bytes); // expected-error {{products of s8 are summed in an accumulator of int}}
  mma(halves, s.square, s.square); // expected-error {{summed in an accumulator of float}}
  mma(sum, halves, s.square); // expected-error {{only where each wave holds whole rows}}
  mma(wide, wide, s.square); // expected-error {{(f32 vs f16), unless one has at most 8 bits and the other at most 16; 'convert' changes a type}}
  mma(wide, s.square, halves); // expected-error {{no matching function}}
  reduce_rows(sum, sum, reduce_op::max); // expected-error {{rows can be reduced only where each lies in one wave}}
  broadcast_rows(wide, tall); // expected-error {{must have as many rows (64 vs 128)}}
  store(in, sum, 0, 0); // expected-error {{this tensor's elements are const}}
  store(narrow, sum, 0, 0); // expected-error {{a 64x64 accumulator does not match this 64x32 tile}}
  add(out, sum, 0, 0); // expected-error {{'add' needs a tensor of float or int}}
  tile<f16, 64, 32> own; // expected-error {{deleted constructor}}
  auto copied = in; // expected-error {{deleted constructor}}
}

__device__ int helper() { return blockIdx.x; } // expected-error {{'blockIdx' cannot be used here in a block kernel; a block may run many jobs}}
__global__ void ordinary(int *p) { p[blockIdx.x] = threadIdx.x; __syncthreads(); }

struct careless {
  using team = any;
  tensor<const f16, 64, 32> a;
  tensor<const float, 64, 32> floats;
  using stage = tiles;
  __device__ int steps(job) const { return gridDim.x; } // expected-error {{'gridDim' cannot be used}}
  __device__ void load(loader in, job, int, stage &s) const {
    in.copy(s.a, floats, 0, 0); // expected-error {{a tile and its tensor must have one element type}}
    in.copy(s.square, a, 0, 0); // expected-error {{a 64x64 tile does not match a tensor of 64x32 tiles}}
    in.copy_rows(s.a, a, 3, 0); // expected-error {{must be a function from an int to an integer}}
    in.copy(s.a, a, threadIdx.x, 0); // expected-error {{all threads must ask for the same copies}}
    team::sync(); // expected-error {{'load' may run on threads of its own}}
  }
  __device__ void compute(job, tessera::block::steps<stage>) const {
    __syncthreads(); // expected-error {{the block may have threads besides the team, so use 'team::sync()'}}
    (void)[] { return blockDim.x; }; // expected-error {{use 'team::size'}}
    cooperative_groups::this_thread_block().sync(); // expected-error {{use 'team::sync()'}}
    (void)tessera::block::team<512>::accumulator<float, 64, 64>::row(0); // expected-error {{it is for a team of another size}}
    (void)(helper() + threadIdx.x);
  }
};

template <class Stage, int Threads = 128> struct kernel {
  using team = tessera::block::team<Threads>;
  using stage = Stage;
  tensor<const f16, 64, 32> a;
  float scale;
  __device__ int steps(job) const { return 1; }
  __device__ void load(loader, job, int, stage &) const {}
  __device__ void compute(job, tessera::block::steps<stage>) const {}
};
struct huge { tile<float, 256, 256> all; };
struct mixed {
  tile<f16, 16, 16> fine[2];
  float scale; // expected-error {{a stage holds only tiles}}
};
struct no_steps : kernel<tiles> { __device__ int steps() const; };
struct no_load : kernel<tiles> { __device__ void load(loader, job, int, stage &); };
struct no_compute : kernel<tiles> { int compute; };
struct no_second_load : kernel<tiles> { using resident = tiles; };
struct triple : kernel<tiles> { static constexpr int cluster = 3; };

void launches(const f16 *p, const float *q) {
  auto a = view(p, 1, 1, 1);
  (void)launch<kernel<tiles>>({1}, nullptr, a, 1.0);
  (void)launch<kernel<huge>>({1}, nullptr, a, 1); // expected-error {{one stage needs 262144 bytes of shared memory, but this GPU has}}
  (void)launch<kernel<mixed>>({1}, nullptr, a, 1);
  (void)launch<kernel<tiles, 64>>({1}, nullptr, a, 1); // expected-error {{threads, not 64}}
  (void)launch<kernel<tiles>>({1}, nullptr, a); // expected-error {{these 1 arguments do not match the kernel's members}}
  (void)launch<kernel<tiles>>({1}, nullptr, a, 1, 2); // expected-error {{these 3 arguments}}
  (void)launch<kernel<tiles>>({1}, nullptr, view(q, 1, 1, 1), 1); // expected-error {{these 2 arguments}}
  (void)launch<kernel<tiles>>(nullptr, a, 1); // expected-error {{a launch with no grid needs 'block::grid jobs() const'}}
  (void)launch<kernel<huge>, kernel<tiles>>({1}, nullptr, a, 1); // expected-error {{kernels with different tiles need different grids}}
  (void)launch<tiles>({1}, nullptr); // expected-error {{needs the member types 'team'}}
  (void)launch<no_steps>({1}, nullptr, a, 1); // expected-error {{needs '__device__ int steps(block::job) const'}}
  (void)launch<no_load>({1}, nullptr, a, 1); // expected-error {{needs '__device__ void load(}}
  (void)launch<no_compute>({1}, nullptr, a, 1); // expected-error {{needs '__device__ void compute(}}
  (void)launch<no_second_load>({1}, nullptr, a, 1); // expected-error {{with a 'resident' needs}}
  (void)launch<triple>({1}, nullptr, a, 1); // expected-error {{its 'cluster' 1 or 2}}
}
