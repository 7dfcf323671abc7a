//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A product with extents known at run time, and what each contender makes of
/// it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_DYNAMIC_PROBLEM_H
#define TESSERA_BENCH_DYNAMIC_PROBLEM_H

#include <cstdint>
#include <functional>
#include <vector>

enum class Work { Dense, PackedF32, PackedS8, Q8_0, Q4_0 };

/// `C = A * B`, where A is M x K. C is column-major `float`, and so are A and B
/// unless the work or a flag says otherwise:
///  - PackedS8 has signed bytes with a scale for each row, by unsigned bytes
///    with one scale and one zero point.
///  - Q8_0 and Q4_0 have rows of ggml's blocks.
struct Problem {
  Work Kind;
  int64_t M, N, K;
  bool IsAByRows, IsBByRows;
  void *A, *B;
  float *C, *Scales;
};

constexpr float ScaleOfB = 0.5F;
constexpr int32_t ZeroOfB = 3;

/// Whatever can be done once, such as packing A or generating code, has been
/// done. It is empty if the library cannot do the work.
using Run = std::function<void()>;

Run withTessera(const Problem &P);
Run withEigen(const Problem &P);
/// `dnnl_sgemm`, and a matmul primitive that is made for the shape.
Run withDnnlGemm(const Problem &P);
Run withDnnlMatmul(const Problem &P);
/// `ggml_mul_mat` on the blocks as they are, and on ggml's repacked copy.
Run withGgml(const Problem &P);
Run withGgmlRepacked(const Problem &P);

#endif // TESSERA_BENCH_DYNAMIC_PROBLEM_H
