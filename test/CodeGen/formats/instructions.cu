// A conversion uses the GPU's instruction, but only for the GPU's own formats.
// REQUIRES: clang-21+
// DEFINE: %{ptx} = %cuda_device -O2 -S -o - %s
// DEFINE: %{gcn} = %hip_device -O2 -S -o - %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{[.]e.m.x2|_fp8|_bf8}}' --check-prefixes
// RUN: %{ptx} --offload-arch=sm_80 | %{check}=CHECK
// RUN: %{ptx} --offload-arch=sm_89 | %{check}=CHECK,FP8
// RUN: %{ptx} --offload-arch=sm_100 | %{check}=CHECK,FP8
// RUN: %{ptx} --offload-arch=sm_100a | %{check}=CHECK,FP8,FP4
// RUN: %{ptx} --offload-arch=sm_121a --cuda-feature=+ptx88 | %{check}=CHECK,FP8,FP4
// RUN: %{gcn} --offload-arch=gfx90a | %{check}=CHECK
// RUN: %{gcn} --offload-arch=gfx942 | %{check}=CHECK,FNUZ
// RUN: %{gcn} --offload-arch=gfx950 | %{check}=CHECK,OCP
// RUN: %{gcn} --offload-arch=gfx1201 | %{check}=CHECK,OCP
// RUN: %{gcn} --offload-arch=gfx1250 | %{check}=CHECK,OCP

// This version of PTX lacks the instructions.
// RUN: clang++ -I%build/include --cuda-device-only -nocudainc -nocudalib --cuda-path=%t.none \
// RUN:   --cuda-feature=+ptx78 --offload-arch=sm_89 -O2 -S -o - %s | %{check}=CHECK

// DEFINE: %{assemble} = %clangxx %cuda_sdk --cuda-device-only -nocudainc -c -o %t %s
// RUN: %if ptxas %{ %{assemble} -O0 --offload-arch=sm_89 %}
// RUN: %if ptxas %{ %{assemble} -O2 --offload-arch=sm_120a %}
// RUN: %if ptxas %{ %{assemble} -O2 --offload-arch=sm_103a %}

#include <tessera/formats.h>

#define ROUND_TRIP(name, Format)                                               \
  extern "C" __attribute__((global)) void name(float *x, Format *y) {          \
    y[0] = Format(x[0]);                                                       \
    x[1] = float(y[1]);                                                        \
  }
using namespace tessera;

// CHECK-LABEL: {{entry |^}}ocp_narrow
// FP8-DAG: cvt.rn.satfinite.e4m3x2.f32
// FP8-DAG: cvt.rn.f16x2.e4m3x2
// OCP-DAG: v_cvt_pk_fp8_f32
// OCP-DAG: v_cvt_f32_fp8
ROUND_TRIP(ocp_narrow, e4m3)

// CHECK-LABEL: {{entry |^}}ocp_wide
// FP8-DAG: cvt.rn.satfinite.e5m2x2.f32
// FP8-DAG: cvt.rn.f16x2.e5m2x2
// OCP-DAG: v_cvt_pk_bf8_f32
// OCP-DAG: v_cvt_f32_bf8
ROUND_TRIP(ocp_wide, e5m2)

// CHECK-LABEL: {{entry |^}}fnuz_narrow
// FNUZ-DAG: v_cvt_pk_fp8_f32
// FNUZ-DAG: v_cvt_f32_fp8
ROUND_TRIP(fnuz_narrow, e4m3fnuz)

// CHECK-LABEL: {{entry |^}}fnuz_wide
// FNUZ-DAG: v_cvt_pk_bf8_f32
// FNUZ-DAG: v_cvt_f32_bf8
ROUND_TRIP(fnuz_wide, e5m2fnuz)

// CHECK-LABEL: {{entry |^}}four_bits
// FP4-DAG: cvt.rn.satfinite.e2m1x2.f32
// FP4-DAG: cvt.rn.f16x2.e2m1x2
ROUND_TRIP(four_bits, e2m1)

// CHECK-LABEL: {{entry |^}}folded
extern "C" __attribute__((global)) void folded(float *x, e4m3 *y) {
  float value = 1.3f;
  *y = e4m3(value);
  *x = float(e4m3fnuz(value));
}
