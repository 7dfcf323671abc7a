//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products that are timed, and the table in which each contender offers
/// its code for them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_MATRIX_PRODUCTS_H
#define TESSERA_BENCH_MATRIX_PRODUCTS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

enum Types { F32, F64, BF16, U8S8, S8S8 };
constexpr const char *TypeNames[] = {"f32", "f64", "bf16", "u8s8", "s8s8"};

template <Types> struct Elements;
template <> struct Elements<F32> {
  using A = float;
  using B = float;
  using C = float;
};
template <> struct Elements<F64> {
  using A = double;
  using B = double;
  using C = double;
};
template <> struct Elements<BF16> {
  using A = __bf16;
  using B = __bf16;
  using C = float;
};
template <> struct Elements<U8S8> {
  using A = uint8_t;
  using B = int8_t;
  using C = int32_t;
};
template <> struct Elements<S8S8> {
  using A = int8_t;
  using B = int8_t;
  using C = int32_t;
};

enum Group { Table, Square, Random };

struct Problem {
  Types Kind;
  Group From;
  int M, N, K;
};

#ifndef SEED
#define SEED 1
#endif

/// Draws extents from the seed.
struct Dice {
  uint64_t State = SEED;

  constexpr int between(int Least, int Most) {
    State = State * 6364136223846793005U + 1442695040888963407U;
    return Least + int(State >> 33) % (Most - Least + 1);
  }
};

constexpr int TableShapes[][3] = {
    {3, 3, 3},    {4, 4, 4},    {5, 7, 9},    {8, 8, 8},      {13, 13, 13},
    {16, 16, 16}, {16, 6, 64},  {32, 1, 32},  {23, 23, 23},   {24, 24, 24},
    {32, 32, 32}, {48, 48, 48}, {64, 64, 64}, {128, 128, 128}};
constexpr int RandomShapes = 24;

constexpr auto Problems = [] {
  std::array<Problem, 2 * std::size(TableShapes) + 3 + RandomShapes + 3> All{};
  size_t Next = 0;
  for (Types Kind : {F32, F64})
    for (auto [M, N, K] : TableShapes)
      All[Next++] = {Kind, Table, M, N, K};
  for (int Size : {80, 96, 112})
    All[Next++] = {F32, Square, Size, Size, Size};
  Dice Extents;
  for (int I = 0; I < RandomShapes; ++I) {
    auto Draw = [&] { return Extents.between(1, 16 << I % 4); };
    All[Next++] = {I % 3 ? F32 : F64, Random, Draw(), Draw(), Draw()};
  }
  for (Types Kind : {BF16, U8S8, S8S8})
    All[Next++] = {Kind, Square, 64, 64, 64};
  return All;
}();

/// `C += A * B` on dense column-major matrices; null if there is none.
using Kernel = void (*)(const void *A, const void *B, void *C);
using Kernels = std::array<Kernel, Problems.size()>;

/// Calls \p Make with the index of each problem, as a constant.
template <class Maker> constexpr Kernels tabulate(Maker Make) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Kernels{Make(std::integral_constant<size_t, I>())...};
  }(std::make_index_sequence<Problems.size()>());
}

extern const Kernels TesseraKernels, StockKernels, ContractedKernels,
    EigenKernels;

#endif // TESSERA_BENCH_MATRIX_PRODUCTS_H
