// AMDGPU's back end cannot load or store five to seven floats as halves.
// RUN: for arch in gfx700 gfx900 gfx950 gfx1201; do for level in -O0 -O2; do \
// RUN:   %hip_device --offload-arch=$arch $level -S %s -o - | FileCheck %s || exit 1; done; done
//
// Link-time optimisation does not bring them back.
// RUN: for arch in gfx700 gfx900 gfx950 gfx1201; do \
// RUN:   %hip_device --offload-arch=$arch -O3 -fgpu-rdc -c -emit-llvm %s -o %t.bc && \
// RUN:   ld.lld -shared -plugin-opt=mcpu=$arch -plugin-opt=O3 %t.bc -o %t || exit 1; done
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));

template <class From, class To, int N>
__attribute__((global)) void convert(vec<From, N> *from, vec<To, N> *to) {
  *to = __builtin_convertvector(*from, vec<To, N>);
}

// CHECK-LABEL: _Z7convertIDF16bDF16_Li5E{{.*}}:
// CHECK-COUNT-3: _cvt_{{(pk_)?}}f16_f32
template __attribute__((global)) void
convert<__bf16, _Float16, 5>(vec<__bf16, 5> *, vec<_Float16, 5> *);
// CHECK-LABEL: _Z7convertIDF16bDF16_Li7E{{.*}}:
// CHECK-COUNT-4: _cvt_{{(pk_)?}}f16_f32
template __attribute__((global)) void
convert<__bf16, _Float16, 7>(vec<__bf16, 7> *, vec<_Float16, 7> *);
// CHECK-LABEL: _Z7convertIDF16_DF16bLi6E{{.*}}:
// CHECK-COUNT-6: _cvt_{{(hi_)?}}f32_f16
template __attribute__((global)) void
convert<_Float16, __bf16, 6>(vec<_Float16, 6> *, vec<__bf16, 6> *);
// CHECK-LABEL: _Z7convertIDF16_fLi7E{{.*}}:
// CHECK-COUNT-7: _cvt_{{(hi_)?}}f32_f16
template __attribute__((global)) void
convert<_Float16, float, 7>(vec<_Float16, 7> *, vec<float, 7> *);
