//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times one form of the block and int4 examples on an NVIDIA GPU, after
/// checking a sample of its result. Each form gets a process of its own, so
/// that a time limit can end it.
///
///     block_sweep              lists the forms
///     block_sweep FORM SIZE    prints a line of: form, size, TFLOP/s,
///     cuBLAS's, ratio
///
//===----------------------------------------------------------------------===//

#include "timing.h"

#include "../../examples/block_attention.h"
#include "../../examples/block_fp8.h"
#include "../../examples/block_gemm.h"
#include "../../examples/int4_gemm.h"
#include "cublaslt.h"
#include <cmath>
#include <map>
#include <numeric>

namespace {

using half_t = _Float16;

template <class Kernel, int Stages, int Cluster, bool Persistent>
struct scheduled : Kernel {
  static constexpr int stages = Stages, cluster = Cluster;
  static constexpr bool persistent = Persistent;
};

template <class T>
std::vector<double> fromDevice(const T *Memory, size_t Count) {
  std::vector<T> Values(Count);
  require(cudaMemcpy(Values.data(), Memory, Count * sizeof(T),
                     cudaMemcpyDeviceToHost));
  return {Values.begin(), Values.end()};
}

double dot(const std::vector<double> &A, const double *B) {
  return std::inner_product(A.begin(), A.end(), B, 0.0);
}

/// A kernel that this device cannot take is left out, and is no failure.
bool isTaken(const block::status &Launched) {
  if (!Launched.ok())
    printf("left out: %s\n", Launched.message());
  else
    finish();
  return Launched.ok();
}

bool report(std::vector<Contender> All, double Flops, int Wrong) {
  if (Wrong) {
    printf("WRONG in %d sampled elements\n", Wrong);
    return false;
  }
  race(All);
  for (const Contender &Each : All)
    printf("%.1f\t", 1e-9 * Flops / Each.BestMilliseconds);
  if (All.size() > 1)
    printf("%.3f", All[1].BestMilliseconds / All[0].BestMilliseconds);
  puts(All.size() > 1 ? "" : "no peer");
  return true;
}

template <class Out, int M, int N, int K, int Stages, int Cluster,
          bool Persistent>
bool timeGemm(int Size) {
  size_t Count = size_t(Size) * Size;
  half_t *A = randomOnDevice<half_t>(Count), *B = randomOnDevice<half_t>(Count);
  Out *C = nullptr;
  require(cudaMalloc(&C, Count * sizeof(Out)));
  auto Launch = [=] {
    return block::launch<
        scheduled<gemm<half_t, M, N, K, Out>, Stages, Cluster, Persistent>>(
        nullptr, block::view(A, Size, Size, Size),
        block::view(B, Size, Size, Size), block::view(C, Size, Size, Size));
  };
  if (!isTaken(Launch()))
    return true;
  int Wrong = 0;
  for (size_t At = 0; At < Count; At += Count / 500 | 1) {
    double Wanted = dot(fromDevice(A + At / Size * Size, Size),
                        fromDevice(B + At % Size * Size, Size).data());
    Wrong += !(std::abs(fromDevice(C + At, 1)[0] - Wanted) <=
               1e-5 * Size + 1e-3 * std::abs(Wanted));
  }
  std::vector<Contender> All{{"Tessera", [=] { require(Launch()); }}};
  if (auto Peer = cublasGemm(A, B, C, Size))
    All.push_back({"cuBLAS", Peer});
  return report(All, 2.0 * Count * Size, Wrong);
}

/// How many sampled elements of \p C differ from the sum of their `Terms(row,
/// column)`. Hopper sums fp8 products with about 14 bits.
template <class Out, class TermsOf>
int countWrong(const Out *C, size_t Rows, size_t Columns, TermsOf Terms) {
  int Wrong = 0;
  for (size_t At = 0; At < Rows * Columns; At += Rows * Columns / 200 | 1) {
    double Sum = 0, Size = 0;
    for (double Term : Terms(At / Columns, At % Columns))
      Sum += Term, Size += std::abs(Term);
    Wrong += !(std::abs(fromDevice(C + At, 1)[0] - Sum) <= 1e-3 * Size + 1e-7);
  }
  return Wrong;
}

template <Scaling How, int M, int N> bool timeFP8(int Size) {
  using tessera::e4m3;
  using Scale = std::conditional_t<How == Scaling::Lines, float, tessera::e8m0>;
  size_t Count = size_t(Size) * Size;
  int Length = How == Scaling::Lines ? Size : 32,
      Blocks = int(blocks_for(Size, Length));
  e4m3 *A = randomOnDevice<e4m3>(Count), *B = randomOnDevice<e4m3>(Count);
  Scale *OfA = randomOnDevice<Scale>(size_t(Size) * Blocks),
        *OfB = randomOnDevice<Scale>(size_t(Size) * Blocks);
  half_t *C = randomOnDevice<half_t>(Count);
  auto Launch = [=] {
    auto Square = [=](auto *P) { return block::view(P, Size, Size, Size); };
    if constexpr (How == Scaling::Lines)
      return block::launch<fp8_gemm<e4m3, M, N, 128, half_t>>(
          nullptr, Square(A), Square(B), OfA, OfB, Square(C));
    else
      return block::launch<mx_gemm<e4m3, M, N, 128, half_t>>(
          nullptr, Square(A), Square(B), block::view(OfA, Size, Blocks, Blocks),
          block::view(OfB, Size, Blocks, Blocks), Square(C));
  };
  if (!isTaken(Launch()))
    return true;
  int Wrong = countWrong(C, Size, Size, [&](size_t Row, size_t Column) {
    auto Terms = fromDevice(A + Row * Size, Size),
         Right = fromDevice(B + Column * Size, Size);
    auto Down = fromDevice(OfA + Row * Blocks, Blocks),
         Across = fromDevice(OfB + Column * Blocks, Blocks);
    for (int I = 0; I != Size; ++I)
      Terms[I] *= Right[I] * Down[I / Length] * Across[I / Length];
    return Terms;
  });
  std::vector<Contender> All{{"Tessera", [=] { require(Launch()); }}};
  if (auto Peer = cublasLtGemm(A, B, OfA, OfB, How, C, Size))
    All.push_back({"cuBLASLt", Peer});
  return report(All, 2.0 * Count * Size, Wrong);
}

/// A batch of \p Rows by square weights. cuBLASLt has no such format.
template <int Rows> bool timeInt4(int Given) {
  constexpr int Group = 128;
  int Size = int(blocks_for(Given, Group)) * Group;
  size_t Count = size_t(Size) * Size;
  std::vector<int4_gemm::pair> Plain(Count / 2), Packed(Count / 2);
  std::generate(Plain.begin(), Plain.end(),
                [] { return int4_gemm::pair::from_bits(rand()); });
  std::vector<unsigned char> Zeros(Count / Group, 8);
  if (!tessera::wmma::interleave(Packed.data(), Plain.data(), Count))
    return false;
  half_t *A = randomOnDevice<half_t>(size_t(Rows) * Size);
  int4_gemm::weights<half_t> W{toDevice(Packed),
                               randomOnDevice<half_t>(Count / Group),
                               toDevice(Zeros), Group};
  auto *C = randomOnDevice<float>(size_t(Rows) * Size);
  auto Launch = [=] { int4_gemm::launch(A, W, C, Rows, Size, Size); };
  Launch();
  finish();
  auto Scales = fromDevice(W.scales, Count / Group);
  int Wrong = countWrong(C, Rows, Size, [&](size_t Row, size_t Column) {
    auto Terms = fromDevice(A + Row * Size, Size);
    for (size_t I = 0; I != size_t(Size); ++I)
      Terms[I] *= (int(Plain[(Column * Size + I) / 2][I % 2]) - 8) *
                  Scales[I / Group * Size + Column];
    return Terms;
  });
  return report({{"Tessera", Launch}}, 2.0 * Rows * Count, Wrong);
}

/// As many heads as make 2,048 channels, of a batch with 16,384 tokens.
template <int Head, int Keys, int Stages, bool Persistent>
bool timeAttention(int Length) {
  int Heads = Length < 1024 ? 2 : 2048 / Head * std::max(16384 / Length, 1);
  size_t Rows = size_t(Heads) * Length;
  auto Random = [&] { return randomOnDevice<half_t>(Rows * Head); };
  half_t *Q = Random(), *K = Random(), *V = Random(), *O = Random();
  auto Launch = [=] {
    auto All = [=](half_t *P) {
      return block::view(P, Length, Head, Head, Heads, 1LL * Length * Head);
    };
    return block::launch<
        scheduled<attention<half_t, Head, Keys>, Stages, 1, Persistent>>(
        nullptr, All(Q), All(K), All(V), All(O), 1.44269504 / std::sqrt(Head));
  };
  if (!isTaken(Launch()))
    return true;
  int Wrong = 0;
  for (size_t Row = Rows / 23; Row < Rows; Row += Rows / 11 | 1) {
    size_t Seen = Row % Length + 1, First = (Row + 1 - Seen) * Head;
    auto Query = fromDevice(Q + Row * Head, Head),
         Got = fromDevice(O + Row * Head, Head);
    auto AllKeys = fromDevice(K + First, Seen * Head),
         Values = fromDevice(V + First, Seen * Head);
    double Total = 0, Sums[Head] = {};
    for (size_t Key = 0; Key != Seen; ++Key) {
      double Weight =
          std::exp(dot(Query, &AllKeys[Key * Head]) / std::sqrt(Head));
      Total += Weight;
      for (int I = 0; I != Head; ++I)
        Sums[I] += Weight * Values[Key * Head + I];
    }
    for (int I = 0; I != Head; ++I)
      Wrong += !(std::abs(Got[I] - Sums[I] / Total) <= 2e-3);
  }
  return report({{"Tessera", [=] { require(Launch()); }}},
                2.0 * Rows * Length * Head, Wrong);
}

const std::map<std::string, bool (*)(int)> Forms = {
    {"gemm-128x256x64", timeGemm<half_t, 128, 256, 64, 4, 2, true>},
    {"gemm-128x256x64-f32", timeGemm<float, 128, 256, 64, 4, 2, true>},
    {"gemm-128x256x64-3-stages", timeGemm<half_t, 128, 256, 64, 3, 2, true>},
    {"gemm-128x256x64-no-cluster", timeGemm<half_t, 128, 256, 64, 4, 1, true>},
    {"gemm-128x256x64-not-persistent",
     timeGemm<half_t, 128, 256, 64, 4, 2, false>},
    {"gemm-128x256x32", timeGemm<half_t, 128, 256, 32, 8, 2, true>},
    {"gemm-256x128x64", timeGemm<half_t, 256, 128, 64, 4, 2, true>},
    {"gemm-128x128x64", timeGemm<half_t, 128, 128, 64, 6, 2, true>},
    {"fp8-128x256x128", timeFP8<Scaling::Lines, 128, 256>},
    {"mxfp8-128x128x128", timeFP8<Scaling::Blocks, 128, 128>},
    {"int4-64-rows", timeInt4<64>},
    {"int4-512-rows", timeInt4<512>},
    {"attention-64-by-128", timeAttention<64, 128, 4, false>},
    {"attention-128-by-64", timeAttention<128, 64, 4, false>},
    {"attention-128-by-64-persistent", timeAttention<128, 64, 4, true>},
    {"attention-128-by-128", timeAttention<128, 128, 2, false>},
};

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 3) {
    for (const auto &Form : Forms)
      puts(Form.first.c_str());
    return 0;
  }
  device();
  printf("%s\t%s\t", Arguments[1], Arguments[2]);
  return !Forms.at(Arguments[1])(atoi(Arguments[2]));
}
