// CUTLASS 3's GEMM on wgmma, with the schedules that macros name.

#include "check.h"
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

#ifndef TILE
#define TILE _128, _64, Int<8 * per_chunk<IN>>
#endif
#ifndef CLUSTER
#define CLUSTER _1, _1
#endif
#ifndef EPILOGUE
#define EPILOGUE NoSmemWarpSpecialized
#endif
#ifndef SCHEDULER
#define SCHEDULER void
#endif

using namespace cute;
using namespace cutlass::gemm;
using Hopper = cutlass::arch::Sm90;
using Unit = cutlass::arch::OpClassTensorOp;
using Block = Shape<TILE>;
using Cluster = Shape<CLUSTER, _1>;

using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    Hopper, Unit, Block, Cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, SUM, SUM, OUT, ORDER_C,
    per_chunk<OUT>, OUT, ORDER_C, per_chunk<OUT>,
    cutlass::epilogue::EPILOGUE>::CollectiveOp;
using MainLoop = collective::CollectiveBuilder<
    Hopper, Unit, IN, ORDER_A, per_chunk<IN>, IN_B, ORDER_B, per_chunk<IN_B>,
    SUM, Block, Cluster, collective::StageCount<3>, SCHEDULE>::CollectiveOp;
using Kernel = kernel::GemmUniversal<Shape<int, int, int, int>, MainLoop,
                                     Epilogue, SCHEDULER>;

template <class Stride> Stride stride_of(int line) {
  Stride s{};
  get<is_static_v<decltype(get<0>(s))>>(s) = line;
  return s;
}

bool multiply(const Problem &p) {
  return run<device::GemmUniversalAdapter<Kernel>>(
      {GemmUniversalMode::kGemm,
       {p.m, p.n, p.k, 1},
       {p.a.data, stride_of<Kernel::StrideA>(p.a.line), p.b.data,
        stride_of<Kernel::StrideB>(p.b.line)},
       {{SUM(alpha), SUM(beta)},
        p.c.data,
        stride_of<Kernel::StrideC>(p.c.line),
        p.d.data,
        stride_of<Kernel::StrideD>(p.d.line)}});
}
