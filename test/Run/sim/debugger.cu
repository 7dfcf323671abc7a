// gdb stops in device code, for the thread that it is told, and at a report.
// REQUIRES: gdb
// DEFINE: %{gdb} = gdb -q -batch -nx -iex 'set debuginfod enabled off' -x %t.gdb
// RUN: sed -n 's|^ *// GDB: ||p' %s | sed "s/SCALE/$(grep -n '// the product$' %s | cut -d: -f1)/" > %t.gdb
// RUN: tessera-sim --arch=sm_80 -O0 -g %s -o %t && %{gdb} %t 2>&1 | FileCheck %s
// RUN: rm -rf %t.tmp && mkdir %t.tmp
// RUN: env TMPDIR=%t.tmp %{gdb} --args tessera-sim --arch=gfx942 -O0 -g %s 2>&1 | FileCheck %s
// RUN: while ! rmdir %t.tmp; do sleep 0.1; done
//
// With no debugger, the same program only reports.
// RUN: status=0; %t 2> %t.err || status=$?; test $status = 70
// RUN: FileCheck %s --check-prefix=REPORT < %t.err

#include "Inputs/expect.h"

struct Pair {
  int index;
  float weight;
};

__device__ float scale(Pair p, float factor) {
  float doubled = 2 * factor;
  return p.weight * doubled; // the product
}
// GDB: set breakpoint pending on
// GDB: break debugger.cu:SCALE if blockIdx.x == 1 && threadIdx.x == 35
// GDB: run
// CHECK: Breakpoint 1, scale (p=..., factor=1.5) at {{.*}}debugger.cu:[[@LINE-5]]
// GDB: info locals
// CHECK: doubled = 3
// GDB: print p
// CHECK: = {index = 99, weight = 35}
// GDB: print blockDim
// CHECK: = {x = 64, y = 1, z = 1}

__device__ void put(float *out, int i, float value) { out[i] = value; }

__global__ void fill(float *out, float factor) {
  __shared__ int staged[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = i;
  __syncthreads();
  put(out, i, scale({i, float(threadIdx.x)}, factor));
}
// GDB: backtrace
// CHECK: #1 {{.*}} in fill (out={{.*}}, factor=1.5) at {{.*}}debugger.cu:[[@LINE-3]]
// GDB: up
// GDB: print i
// CHECK: = 99
// GDB: print staged[63]
// CHECK: = 127
// GDB: continue
// CHECK: error: access outside an allocation
// CHECK: SIGTRAP
// CHECK: put (out={{.*}}, i=100, value=108) at {{.*}}debugger.cu:[[@LINE-19]]
// GDB: print threadIdx.x
// CHECK: = 36
// GDB: continue
// CHECK: exited with code 0106

// REPORT: at {{.*}}debugger.cu:[[@LINE-25]] in put
// REPORT-NEXT: called from {{.*}}debugger.cu:[[@LINE-19]] in fill

int main() { fill<<<2, 64>>>(managed<float>(100), 1.5f); }
