// Stock Clang drops __cluster_dims__ for NVIDIA.
// REQUIRES: clang-22+
// RUN: %cuda_device --offload-arch=sm_90 -O0 -S %s -o - | FileCheck %s
// RUN: %cuda_device --offload-arch=sm_90a -O2 -S %s -o - | FileCheck %s

// CHECK-LABEL: .entry declared
// CHECK: .reqnctapercluster 2, 1, 1
extern "C" __attribute__((global, cluster_dims(2))) void declared();
extern "C" __attribute__((global)) void declared() {}

// CHECK-LABEL: .entry _Z9dependent
// CHECK: .reqnctapercluster 1, 4, 2
template <int N>
__attribute__((global, cluster_dims(1, 2 * N, N))) void dependent() {}
template __attribute__((global)) void dependent<2>();
