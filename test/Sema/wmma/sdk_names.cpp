// The headers declare none of the SDKs' names, so those may be anything.
// RUN: %clangxx -fsyntax-only %s
// RUN: %clangxx -fsyntax-only -DHEADERS_FIRST %s

#ifdef HEADERS_FIRST
#include <tessera/image.h>
#include <tessera/wmma.h>
#endif

// ROCm declares this one so for a compiler of host code.
typedef struct {
  unsigned short data;
} hip_bfloat16;
struct __hip_bfloat16 {
  unsigned short bits;
};
using __nv_bfloat16 = __hip_bfloat16;
#define __half _Float16

#include <tessera/image.h>
#include <tessera/wmma.h>
using namespace tessera::wmma;

template <class T, class Stored>
void load(const Stored *p) {
  fragment<matrix_a, 16, 16, 16, T, row_major> a;
  load_matrix_sync(a, p, 16);
}
template void load<__bf16>(const hip_bfloat16 *);
template void load<__nv_bfloat16>(const __bf16 *);
template void load<__half>(const _Float16 *);

namespace mine {
struct __hip_bfloat16;
} // namespace mine
static_assert(!__is_same(tessera::detail::builtin_type_t<mine::__hip_bfloat16>, __bf16));
