// The kernels whose instructions docs/wmma-targets.md tabulates.
#include <tessera/wmma.h>
using namespace tessera::wmma;

#define DEVICE __attribute__((device, always_inline)) inline
#define KERNEL(name, ...)                                                      \
  extern "C" __attribute__((global)) void name(char *memory) {                 \
    __VA_ARGS__(memory);                                                       \
  }

// Each lane reads and writes its own fragment, so that nothing else shuffles.
template <class F> DEVICE F &slot(char *memory, int index) {
#ifdef __AMDGCN__
  unsigned lane = __builtin_amdgcn_workitem_id_x();
#else
  unsigned lane = __nvvm_read_ptx_sreg_tid_x();
#endif
  return reinterpret_cast<F *>(memory + 65536 * index)[lane];
}

template <class T, int K = 16>
using Left = fragment<matrix_a, 16, 16, K, T, row_major>;
template <class T, int K = 16>
using Right = fragment<matrix_b, 16, 16, K, T, col_major>;
template <class T, int K = 16> using Sum = fragment<accumulator, 16, 16, K, T>;

template <class In, class Out, int K, int Edge = 16>
DEVICE void product(char *memory) {
  auto &sum = slot<fragment<accumulator, Edge, Edge, K, Out>>(memory, 0);
  mma_sync(
      sum, slot<fragment<matrix_a, Edge, Edge, K, In, row_major>>(memory, 1),
      slot<fragment<matrix_b, Edge, Edge, K, In, col_major>>(memory, 2), sum);
}

KERNEL(f16_f32, product<_Float16, float, 32>)
KERNEL(f16_f16, product<_Float16, _Float16, 32>)
KERNEL(bf16_f32, product<__bf16, float, 32>)
KERNEL(bf16_bf16, product<__bf16, __bf16, 32>)
KERNEL(s8_i32, product<signed char, int, 64>)
KERNEL(tf32_f32, product<precision::tf32, float, 8>)
KERNEL(f32_f32, product<float, float, 8>)
KERNEL(f64_f64, product<double, double, 4, 8>)

#ifdef KNOWN_LAYOUT
template <class To, class From> DEVICE void converted(char *memory) {
  convert(slot<To>(memory, 0), slot<From>(memory, 1));
}
template <class To, class From> DEVICE void transposed(char *memory) {
  transpose(slot<To>(memory, 0), slot<From>(memory, 1));
}
DEVICE void by_rows(char *memory) {
  reduce_rows(slot<Sum<float>>(memory, 0), slot<Sum<float>>(memory, 1),
              reduce_op::sum);
}
DEVICE void by_columns(char *memory) {
  reduce_cols(slot<Sum<float>>(memory, 0), slot<Sum<float>>(memory, 1),
              reduce_op::sum);
}

KERNEL(sum_to_a, converted<Left<_Float16>, Sum<float>>)
KERNEL(sum_to_b, converted<Right<_Float16>, Sum<float>>)
KERNEL(sum_to_b_transposed, transposed<Right<_Float16>, Sum<float>>)
KERNEL(sum_transposed, transposed<Sum<float>, Sum<float>>)
KERNEL(rows, by_rows)
KERNEL(columns, by_columns)
#endif
