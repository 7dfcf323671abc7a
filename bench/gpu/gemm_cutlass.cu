//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUTLASS's kernel for the tile, the cluster and the types that
/// examples/block_gemm.h uses on sm_90a, or with BLACKWELL on sm_100a. It is
/// only compiled, to count its loop.
///
//===----------------------------------------------------------------------===//

#include <cutlass/cutlass.h>

#include <cutlass/device_kernel.h>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using namespace cute;
#ifdef BLACKWELL
using Architecture = cutlass::arch::Sm100;
using Schedule = cutlass::gemm::KernelTmaWarpSpecialized1SmSm100;
using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized1Sm;
#else
using Architecture = cutlass::arch::Sm90;
using Schedule = cutlass::gemm::KernelTmaWarpSpecializedCooperative;
using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecializedCooperative;
#endif
using Unit = cutlass::arch::OpClassTensorOp;
using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;
using Block = Shape<_128, _256, _64>;
using Cluster = Shape<_2, _1, _1>;

using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    Architecture, Unit, Block, Cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, float, float, void, Rows,
    4, float, Rows, 4, EpilogueSchedule>::CollectiveOp;
using MainLoop = cutlass::gemm::collective::CollectiveBuilder<
    Architecture, Unit, half_t, Rows, 8, half_t, Columns, 8, float, Block,
    Cluster, cutlass::gemm::collective::StageCount<4>, Schedule>::CollectiveOp;
using Kernel = cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int, int>,
                                                    MainLoop, Epilogue>;

void *kernel = reinterpret_cast<void *>(cutlass::device_kernel<Kernel>);
