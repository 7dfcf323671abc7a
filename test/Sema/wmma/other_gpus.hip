// A GPU with no lowering is not taken for a CPU. Only a use is refused.
// REQUIRES: clang-22+
// RUN: %hip_device --offload-arch=amdgcnspirv -fsyntax-only -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note %s
// RUN: %clangxx --target=spirv64 -x c++ -fsyntax-only -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

#ifdef __HIP__
#define DEVICE __attribute__((device))
int on_host() { return wave_size; }
#else
#define DEVICE
#endif

DEVICE void store(float *out) {
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);                          // expected-error {{wmma has no lowering for spirv64, whose wave size and fragment layouts are unknown; name an NVIDIA or AMD GPU}}
  store_matrix_sync(out, sum, 16, mem_row_major); // expected-error {{no lowering}}
  copy_commit();                                  // expected-error {{no lowering}}
  *out = wave_size;                               // expected-error {{no lowering}}
}
