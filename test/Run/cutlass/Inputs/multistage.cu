// CUTLASS 2's GEMM on mma.sync, fed by cp.async.

#include "check.h"
#include <cutlass/gemm/device/gemm.h>

#ifndef SPLITS
#define SPLITS 1
#endif

using cutlass::gemm::GemmShape;
constexpr int depth = 4 * per_chunk<IN>;
using Instruction =
    std::conditional_t<std::is_same_v<IN, double>, GemmShape<8, 8, 4>,
                       GemmShape<16, 8, depth / 2>>;
constexpr int edge = std::is_same_v<IN, double> ? 32 : 64,
              step = depth < 16 ? 16 : depth;

using Gemm = cutlass::gemm::device::Gemm<
    IN, ORDER_A, IN, ORDER_B, OUT, ORDER_C, SUM, cutlass::arch::OpClassTensorOp,
    cutlass::arch::Sm80, GemmShape<2 * edge, 2 * edge, step>,
    GemmShape<edge, edge, step>, Instruction,
    cutlass::epilogue::thread::LinearCombination<
        OUT, edge == 32 ? 1 : per_chunk<OUT>, SUM, SUM>,
    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 3,
    edge == 32 ? 1 : per_chunk<IN>, edge == 32 ? 1 : per_chunk<IN>,
    (SPLITS > 1)>;

bool multiply(const Problem &p) {
  return run<Gemm>({{p.m, p.n, p.k},
                    {p.a.data, p.a.line},
                    {p.b.data, p.b.line},
                    {p.c.data, p.c.line},
                    {p.d.data, p.d.line},
                    {SUM(alpha), SUM(beta)},
                    SPLITS});
}
