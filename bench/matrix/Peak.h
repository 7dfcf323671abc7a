//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loops of nothing but the instruction that does a product's multiplications.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_MATRIX_PEAK_H
#define TESSERA_BENCH_MATRIX_PEAK_H

#include "Products.h"

#ifdef __AVX512F__
#define VECTOR "%%zmm"
#define SUMS "0,1,2,3,4,5,6,7,8,9,10,11,16,17,18,19,20,21,22,23"
constexpr int VectorBytes = 64, Sums = 20;
#else
#define VECTOR "%%ymm"
#define SUMS "0,1,2,3,4,5,6,7,8,9,10,11"
constexpr int VectorBytes = 32, Sums = 12;
#endif

constexpr int PeakInstructions = Sums * 16 * 32;

/// The independent sums hide the latency of two pipelines.
#define PEAK_LOOP(STEP)                                                        \
  [](const void *, const void *, void *) {                                     \
    asm volatile("vzeroall\n mov $32, %%eax\n 1: .rept 16\n"                   \
                 ".irp sum," SUMS "\n" STEP "\n.endr\n.endr\n"                 \
                 "dec %%eax\n jnz 1b\n vzeroupper" ::                          \
                     : "eax", "cc");                                           \
  }
#define OPERANDS " " VECTOR "14," VECTOR "15,"
#define INTO_SUM(INSTRUCTION) INSTRUCTION OPERANDS VECTOR "\\sum"

struct Peak {
  const char *Instruction;
  /// The bytes of an operand that each multiplication takes.
  int ElementBytes;
  Kernel Loop;

  double operations() const {
    return 2.0 * PeakInstructions * VectorBytes / ElementBytes;
  }
};

inline Peak peakOf(Types Kind) {
  if (Kind == F64)
    return {"vfmadd231pd", 8, PEAK_LOOP(INTO_SUM("vfmadd231pd"))};
#ifdef __AVX512BF16__
  if (Kind == BF16)
    return {"vdpbf16ps", 2, PEAK_LOOP(INTO_SUM("vdpbf16ps"))};
#endif
  if (Kind == F32 || Kind == BF16)
    return {"vfmadd231ps", 4, PEAK_LOOP(INTO_SUM("vfmadd231ps"))};
#if defined(__AVX512VNNI__)
  return {"vpdpbusd", 1, PEAK_LOOP(INTO_SUM("vpdpbusd"))};
#elif defined(__AVXVNNI__)
  return {"vpdpbusd", 1, PEAK_LOOP(INTO_SUM("%{vex%} vpdpbusd"))};
#else
  return {"vpmaddwd", 2,
          PEAK_LOOP("vpmaddwd" OPERANDS VECTOR "13\n vpaddd " VECTOR
                    "13," VECTOR "\\sum," VECTOR "\\sum")};
#endif
}

#endif // TESSERA_BENCH_MATRIX_PEAK_H
