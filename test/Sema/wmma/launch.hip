// wave_size is 1 on the host, so it must not size a launch.
// RUN: %clangxx -x hip --offload-host-only -nogpuinc -nogpulib -fsyntax-only -Xclang -verify %s

#include <tessera/wmma.h>

struct dim3 {
  dim3(unsigned);
};
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int hipConfigureCall(dim3, dim3, unsigned long = 0, void * = nullptr);
__attribute__((global)) void kernel();

constexpr int threads = 4 * tessera::wmma::wave_size;

void launch(int warp_size) {
  dim3 block(threads);
  kernel<<<1, block>>>(); // expected-error {{this launch is sized by 'wave_size', which is 1 in host code}}
  kernel<<<1, 4 * warp_size>>>();
}
