// Each kind of run-time product against plain loops, between guard pages.
// DEFINE: %{cxx} = %clangxx -std=c++17 -Wall -Wextra -Wpedantic -Werror -I%root/headers -I%root/test/Inputs %s -o %t
// RUN: %{cxx} -O2 -march=native && %t 150
// RUN: %{cxx} -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all && %t 12
// RUN: %if aarch64 %{ %{cxx} -O1 --target=aarch64-linux-gnu -mcpu=neoverse-n1 -DFEW && %run_aarch64 %t 25 %}
// RUN: %if slow %{ for arch in x86-64 x86-64-v2; do %{cxx} -Os -march=$arch && %t 1000 || exit 1; done %}
// RUN: %if slow && aarch64 %{ for arch in armv8-a armv8.6-a armv8.6-a+sve; do \
// RUN:   %{cxx} -O2 --target=aarch64-linux-gnu -march=$arch && %run_aarch64 %t 100 || exit 1; done %}
#include "run_time_products.h"

using s8 = std::int8_t;
using u8 = std::uint8_t;
using tessera::q4_0, tessera::q8_0;

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 30;
  repeat(rounds,
         {check_dense<float, float, float>, check_quantized<s8, u8, float>,
          check_blocks<q8_0, float>, check_blocks<q4_0, q8_0>});
#ifndef FEW
  repeat(rounds,
         {check_dense<double, double, double>, check_dense<u8, s8, int>,
          check_dense<__bf16, __bf16, float>,
          check_dense<float, _Float16, _Float16>,
          check_dense<short, unsigned short, unsigned>,
          check_packed<double, float, float, float>,
          check_packed<float, __bf16, float, float>,
          check_quantized<u8, s8, int>, check_quantized<u8, float, float>});
#endif
}
