//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times the examples on an NVIDIA GPU: the GEMM beside the same kernel on
/// nvcuda::wmma and beside cuBLAS, and attention.
///
///     benchmark [SIZE]
///
//===----------------------------------------------------------------------===//

#include "../../examples/attention.h"
#include "../../examples/gemm.h"
#include "gemm_nvcuda.h"
#include "timing.h"

namespace {

/// Whether every contender leaves the same product in \p C as the first.
bool agree(const std::vector<Contender> &All, float *C, int N) {
  std::vector<float> First, Result(size_t(N) * N);
  for (const Contender &Each : All) {
    require(cudaMemset(C, 0xff, Result.size() * sizeof(float)));
    Each.Launch();
    finish();
    require(cudaMemcpy(Result.data(), C, Result.size() * sizeof(float),
                       cudaMemcpyDeviceToHost));
    if (First.empty())
      First = Result;
    if (!std::equal(
            First.begin(), First.end(), Result.begin(),
            [&](float L, float R) { return std::abs(L - R) <= 1e-5f * N; })) {
      printf("%s gives a different product\n", Each.Name.c_str());
      return false;
    }
  }
  return true;
}

template <int Waves, int Depth>
void addGemms(std::vector<Contender> &All, const _Float16 *A, const _Float16 *B,
              float *C, int N) {
  std::string Block = ", " + std::to_string(Waves) + " waves";
  All.push_back({"Tessera" + Block,
                 [=] { gemm::launch<Waves, Depth>(A, B, C, N, N, N); }});
  All.push_back({"nvcuda::wmma" + Block,
                 [=] { launch_nvcuda_gemm<Waves, Depth>(A, B, C, N, N, N); }});
}

bool timeGemm(int N) {
  size_t Count = size_t(N) * N;
  _Float16 *A = randomOnDevice<_Float16>(Count),
           *B = randomOnDevice<_Float16>(Count);
  float *C = randomOnDevice<float>(Count);
  std::vector<Contender> All;
  addGemms<4, 32>(All, A, B, C, N);
  if (device().sharedMemPerBlockOptin >=
      gemm::stages * sizeof(gemm::stage<_Float16, 8, 64>))
    addGemms<8, 64>(All, A, B, C, N);
  if (auto Launch = cublasGemm(A, B, C, N))
    All.push_back({"cuBLAS", Launch});
  else
    puts("cuBLAS is not installed here, and is left out.");
  if (!agree(All, C, N))
    return false;
  race(All);
  for (const Contender &Each : All)
    printf("f16 GEMM %d^3, %-22s %7.1f TFLOP/s, %.2fx %s\n", N,
           Each.Name.c_str(), 2e-9 * Count * N / Each.BestMilliseconds,
           All.back().BestMilliseconds / Each.BestMilliseconds,
           All.back().Name.c_str());
  return true;
}

void timeAttention(int Length) {
  constexpr int Heads = 32;
  size_t Count = size_t(Heads) * Length * attention::head;
  _Float16 *Q = randomOnDevice<_Float16>(Count),
           *K = randomOnDevice<_Float16>(Count),
           *V = randomOnDevice<_Float16>(Count),
           *O = randomOnDevice<_Float16>(Count);
  for (bool Causal : {false, true}) {
    std::vector<Contender> One{
        {"Tessera",
         [=] { attention::launch(Q, K, V, O, Heads, Length, Causal); }}};
    race(One);
    printf("f16 attention, %d heads of length %d%s: %.1f TFLOP/s\n", Heads,
           Length, Causal ? ", causal" : "",
           (Causal ? 2e-9 : 4e-9) * Count * Length / One[0].BestMilliseconds);
  }
}

} // namespace

int main(int Count, char **Arguments) {
  int Size = Count > 1 ? atoi(Arguments[1]) : 4096;
  printf("%s\n", device().name);
  if (!timeGemm(Size))
    return 1;
  timeAttention(Size);
}
