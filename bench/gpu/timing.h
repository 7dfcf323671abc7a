//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the benchmarks for NVIDIA GPUs share: random data, turns, and cuBLAS.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_GPU_TIMING_H
#define TESSERA_BENCH_GPU_TIMING_H

#include "../../examples/gpu_runtime.h"
#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

#ifndef __TESSERA_SIM__
#include <cublas_v2.h>
#include <dlfcn.h>
#endif

struct Contender {
  std::string Name;
  std::function<void()> Launch;
  float BestMilliseconds = 1e30f;
};

template <class T> T *toDevice(const std::vector<T> &Values) {
  T *Memory = nullptr;
  require(cudaMalloc(&Memory, Values.size() * sizeof(T)));
  require(cudaMemcpy(Memory, Values.data(), Values.size() * sizeof(T),
                     cudaMemcpyHostToDevice));
  return Memory;
}

template <class T> T *randomOnDevice(size_t Count) {
  static std::minstd_rand Generator;
  std::uniform_real_distribution<float> Uniform(-1, 1);
  std::vector<T> Values(Count);
  for (T &Value : Values)
    Value = static_cast<T>(Uniform(Generator));
  return toDevice(Values);
}

/// Takes turns, so that clock drift falls on all alike, and keeps each best.
inline void race(std::vector<Contender> &All) {
#ifdef __TESSERA_SIM__
  constexpr int Rounds = 1, Launches = 1;
#else
  constexpr int Rounds = 20, Launches = 10;
#endif
  cudaEvent_t Start, Stop;
  require(cudaEventCreate(&Start));
  require(cudaEventCreate(&Stop));
  for (int Round = 0; Round != Rounds; ++Round) {
    for (Contender &C : All) {
      require(cudaEventRecord(Start));
      for (int I = 0; I != Launches; ++I)
        C.Launch();
      require(cudaEventRecord(Stop));
      finish();
      float Milliseconds = 0;
      require(cudaEventElapsedTime(&Milliseconds, Start, Stop));
      C.BestMilliseconds =
          std::min(C.BestMilliseconds, Milliseconds / Launches);
    }
  }
}

#ifndef __TESSERA_SIM__
/// cuBLAS is over 500 MB, so it is taken from the machine, if it is there.
inline void *openLibrary(const std::string &Name) {
  void *Library = nullptr;
  for (const std::string &Path :
       {Name + ".13", Name + ".12", "/usr/local/cuda/lib64/" + Name})
    Library = Library ? Library : dlopen(Path.c_str(), RTLD_NOW);
  return Library;
}
#endif

/// \p C holds floats or halves.
template <class Out>
std::function<void()>
cublasGemm([[maybe_unused]] const void *A, [[maybe_unused]] const void *B,
           [[maybe_unused]] Out *C, [[maybe_unused]] int N) {
#ifdef __TESSERA_SIM__
  return nullptr;
#else
  void *Library = openLibrary("libcublas.so");
  if (!Library)
    return nullptr;
  using GemmEx =
      cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                     int, int, const void *, const void *, cudaDataType, int,
                     const void *, cudaDataType, int, const void *, void *,
                     cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
  auto *Create = reinterpret_cast<decltype(cublasCreate_v2) *>(
      dlsym(Library, "cublasCreate_v2"));
  auto *Gemm = reinterpret_cast<GemmEx *>(dlsym(Library, "cublasGemmEx"));
  cublasHandle_t Handle;
  if (Create(&Handle) != CUBLAS_STATUS_SUCCESS)
    return nullptr;
  // To column-major cuBLAS, this is Cᵀ = Bᵀ Aᵀ.
  return [=] {
    float One = 1, Zero = 0;
    Gemm(Handle, CUBLAS_OP_T, CUBLAS_OP_N, N, N, N, &One, B, CUDA_R_16F, N, A,
         CUDA_R_16F, N, &Zero, C, sizeof(Out) == 2 ? CUDA_R_16F : CUDA_R_32F, N,
         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  };
#endif
}

#endif // TESSERA_BENCH_GPU_TIMING_H
