// CUTLASS 3's GEMM with a scale of type SCALE for each BLOCK terms. -DGEFORCE
// picks mma.sync on sm_120a in place of tcgen05.

#ifndef SCALE
#define SCALE ue8m0
#endif
#ifndef BLOCK
#define BLOCK 32
#endif

// CUTLASS turns Blackwell off under Clang. These are what nvcc would get.
#define CUTLASS_ARCH_MMA_SM100_SUPPORTED 1
#define CUTLASS_ARCH_MMA_SM120_SUPPORTED 1
#if __CUDA_ARCH__ == 1000
#define CUTLASS_ARCH_MMA_SM100_ENABLED 1
#define CUTLASS_ARCH_MMA_SM100A_ENABLED 1
#elif __CUDA_ARCH__ == 1200
#define CUTLASS_ARCH_MMA_SM120_ENABLED 1
#define CUTLASS_ARCH_MMA_SM120A_ENABLED 1
#endif

#include "check.h"
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

#ifndef TILE
#define TILE _128, _128, Int<8 * per_chunk<IN>>
#endif
#ifndef CLUSTER
#define CLUSTER _1, _1
#endif
#ifndef EPILOGUE
#define EPILOGUE NoSmemWarpSpecialized1Sm
#endif

using namespace cute;
using namespace cutlass::gemm;
#ifdef GEFORCE
using Blackwell = cutlass::arch::Sm120;
#else
using Blackwell = cutlass::arch::Sm100;
#endif
using Unit = cutlass::arch::OpClassBlockScaledTensorOp;
using Block = Shape<TILE>;
using Cluster = Shape<CLUSTER, _1>;
template <class T> using Scaled = cute::tuple<T, SCALE, Int<BLOCK>>;
// TMA pads fp4 that meets fp8, 128 elements at a time.
template <class T>
constexpr int alignment =
    is_same_v<T, e2m1> && !is_same_v<IN, IN_B> ? 128 : per_chunk<T>;

using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    Blackwell, Unit, Block, Cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, SUM, SUM, OUT, ORDER_C,
    per_chunk<OUT>, OUT, ORDER_C, per_chunk<OUT>,
    cutlass::epilogue::EPILOGUE>::CollectiveOp;
using MainLoop = collective::CollectiveBuilder<
    Blackwell, Unit, Scaled<IN>, ORDER_A, alignment<IN>, Scaled<IN_B>, ORDER_B,
    alignment<IN_B>, SUM, Block, Cluster, collective::StageCount<2>,
    SCHEDULE>::CollectiveOp;
using Kernel =
    kernel::GemmUniversal<Shape<int, int, int, int>, MainLoop, Epilogue, void>;

template <class Stride> Stride stride_of(int line) {
  Stride s{};
  get<is_static_v<decltype(get<0>(s))>>(s) = line;
  return s;
}

// The layout has whole tiles, and the kernel reads them whole.
template <class Factor, class Layout>
SCALE *scales_of(const Factor &factor, Layout layout) {
  SCALE *scales;
  cudaMallocManaged(&scales, cosize(layout));
  for (int line = 0; line < size<0>(layout); ++line)
    for (int k = 0; k < size<1>(layout); k += BLOCK)
      scales[layout(line, k, 0)] = SCALE(float(factor.scale(line, k)));
  return scales;
}

bool multiply(const Problem &p) {
  auto shape = make_shape(p.m, p.n, p.k, 1);
  auto of_a = MainLoop::Sm1xxBlkScaledConfig::tile_atom_to_shape_SFA(shape);
  auto of_b = MainLoop::Sm1xxBlkScaledConfig::tile_atom_to_shape_SFB(shape);
  return run<device::GemmUniversalAdapter<Kernel>>(
      {GemmUniversalMode::kGemm,
       shape,
       {p.a.data, stride_of<Kernel::StrideA>(p.a.line), p.b.data,
        stride_of<Kernel::StrideB>(p.b.line), scales_of(p.a, of_a), of_a,
        scales_of(p.b, of_b), of_b},
       {{SUM(alpha), SUM(beta)},
        p.c.data,
        stride_of<Kernel::StrideC>(p.c.line),
        p.d.data,
        stride_of<Kernel::StrideD>(p.d.line)}});
}
