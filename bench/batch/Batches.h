//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The batches that are timed, and the form in which each contender offers its
/// code for them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_BATCH_BATCHES_H
#define TESSERA_BENCH_BATCH_BATCHES_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

enum Sharing { None, SharedA, SharedB };

/// `C[i] += A[i] * B[i]`, or `=`, on dense column-major matrices.
struct Problem {
  bool IsDouble, Adds;
  Sharing Shared;
  int M, N, K;

  bool isCube() const { return M == N && N == K; }
};

#ifndef SEED
#define SEED 1
#endif

/// For each type and kind of sharing: the cubes from 3 to 6 with accumulation
/// and without, and two shapes from the seed with extents of 2 to 7.
constexpr auto Problems = [] {
  std::array<Problem, 2 * 3 * 10> All{};
  size_t Next = 0;
  uint64_t State = SEED;
  auto Draw = [&] {
    State = State * 6364136223846793005U + 1442695040888963407U;
    return 2 + int(State >> 33) % 6;
  };
  for (bool IsDouble : {false, true})
    for (Sharing Shared : {None, SharedA, SharedB})
      for (bool Adds : {true, false}) {
        for (int Size = 3; Size <= 6; ++Size)
          All[Next++] = {IsDouble, Adds, Shared, Size, Size, Size};
        All[Next++] = {IsDouble, Adds, Shared, Draw(), Draw(), Draw()};
      }
  return All;
}();

/// A shared operand is one plain matrix in either layout.
using Batch =
    std::function<void(const void *A, const void *B, void *C, size_t Count)>;

Batch plainBatch(size_t Index);
Batch interleavedBatch(size_t Index);
/// These are weak, since either library may be missing.
[[gnu::weak]] Batch libxsmm1Batch(const Problem &P);
[[gnu::weak]] Batch libxsmm2Batch(const Problem &P);

#endif // TESSERA_BENCH_BATCH_BATCHES_H
