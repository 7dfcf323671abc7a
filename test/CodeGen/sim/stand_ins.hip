// The stand-in headers compile outside the simulator.
// DEFINE: %{flags} = -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h -S -emit-llvm %s -o -
// RUN: %hip_device --offload-arch=gfx942 %{flags} | FileCheck %s -DSIZE=64
// RUN: %hip_device --offload-arch=gfx1100 %{flags} | FileCheck %s -DSIZE=32
// RUN: %cuda_device --offload-arch=sm_80 %{flags} | FileCheck %s -DSIZE=32

// CHECK: @size = {{.*}} i32 [[SIZE]]
__device__ int size = warpSize;
