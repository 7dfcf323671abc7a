// The choice reaches a module with no function, and a compile with no front end.
// RUN: %hip_device --target=aarch64-linux-gnu --offload-arch=gfx900 -S -o - %s | FileCheck %s --implicit-check-not=tessera.bf16
// RUN: %hip_device --target=aarch64-linux-gnu --offload-arch=gfx900 -c -emit-llvm -Xclang -disable-llvm-passes -o %t.bc %s
// RUN: %opt -passes=tessera-lower,tessera-lower -S %t.bc | FileCheck %s --implicit-check-not=tessera.bf16

#include "Inputs/offload.h"

// CHECK-DAG: _Z5TableIu6__bf16E
template <class T> __device__ T Table[4];
template __device__ __bf16 Table<__bf16>[4];

// CHECK-DAG: _Z6SharedIu6__bf16E.managed
template <class T> __device__ __managed__ T Shared;
template __device__ __managed__ __bf16 Shared<__bf16>;
