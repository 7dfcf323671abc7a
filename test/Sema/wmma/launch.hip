// wave_size is 1 on the host, so it must not size a launch, by whatever way.
// RUN: %clangxx -x hip --offload-host-only -nogpuinc -nogpulib -fsyntax-only -ferror-limit=0 -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note -I%build/include \
// RUN:   -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h %s

#include <algorithm>
#include <functional>
#include <hip/hip_runtime.h>
#include <tessera/wmma.h>
#include <vector>

using tessera::wmma::wave_size;

__global__ void kernel(int = 0);
template <int>
__global__ void sized() {}

// expected-error@+1 {{a launch is sized by 'wave_size', which is 1 in host code; use the device's 'warpSize' property}}
constexpr int threads = 4 * wave_size;
void constant() {
  dim3 block(threads);
  kernel<<<1, block>>>(); // expected-note {{its value reaches this launch}}
}

void grid(int n) { kernel<<<n / wave_size, 256>>>(); }   // expected-error {{a launch}}
void shared_bytes() { kernel<<<1, 256, wave_size>>>(); } // expected-error {{a launch}}

void assigned() {
  int n = 32;
  n *= wave_size; // expected-error {{a launch}}
  kernel<<<1, n>>>();
}

void field() {
  dim3 block;
  block.x = wave_size; // expected-error {{a launch}}
  kernel<<<1, block>>>();
}

int returned() { return wave_size; } // expected-error {{a launch}}
void start(int n) { kernel<<<1, n>>>(); }
void through_calls() { start(returned()); }

void written(int &n) { n = wave_size; } // expected-error {{a launch}}
void through_reference() {
  int n;
  written(n);
  start(n);
}

void through_pointer() {
  int n, *p = &n;
  *p = wave_size; // expected-error {{a launch}}
  start(n);
}

void by_default(int n = wave_size) { start(n); } // expected-error {{a launch}}
void use_default() { by_default(); }

struct Plan {
  int lanes = wave_size; // expected-error {{a launch}}
  void run() const { start(lanes); }
};
void member() { Plan().run(); }

enum { lanes = wave_size }; // expected-error {{a launch}}
void enumerator() { start(lanes); }

template <int N>
void start_with() { kernel<<<1, N>>>(); }
void template_argument() { start_with<wave_size>(); }         // expected-error {{a launch}}
void other_instantiation() { sized<wave_size><<<1, 64>>>(); } // expected-error {{a launch}}

void chosen() { start(wave_size == 64 ? 256 : 128); } // expected-error {{a launch}}
void branched() {
  int n = 128;
  if (wave_size == 64) // expected-error {{a launch}}
    n = 256;
  start(n);
}

void captured() {
  int n = wave_size; // expected-error {{a launch}}
  [=] { start(n); }();
}

void library() {
  start(std::max(wave_size, 2)); // expected-error {{a launch}}
  std::vector<int> sizes;
  sizes.push_back(wave_size); // expected-error {{a launch}}
  start(sizes[0]);
}

void runtime(void **arguments) {
  hipLaunchKernelGGL(kernel, 1, wave_size, 0, 0, 0);                    // expected-error {{a launch}}
  (void)hipLaunchKernel((void *)kernel, 1, wave_size, arguments, 0, 0); // expected-error {{a launch}}
}

// These uses are right, or reach no launch.
constexpr int on_device = 4 * wave_size;
__global__ void bounded(int *out) { *out = on_device; }

int twice(int n) { return 2 * n; }
struct Pair {
  int first, second;
};
void apart(int warp_size, float *p) {
  bounded<<<1, 4 * warp_size>>>(nullptr);
  Pair pair{twice(wave_size), twice(warp_size)};
  kernel<<<1, pair.second>>>();
  printf("%d %d\n", pair.first, wave_size);
  for (int i = 0; i < 256; i += wave_size)
    p[i] = 0;
  static_assert(wave_size == 1);
}
