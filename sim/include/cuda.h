//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for CUDA's driver API: the part that makes tensor maps, and
/// fills.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_H
#define TESSERA_SIM_INCLUDE_CUDA_H

#include <cuda_runtime.h>

#define __cuda_cuda_h__
#define CUDAAPI

using CUdeviceptr = unsigned long long;
using CUdevice = int;
using CUstream = cudaStream_t;
using CUlaunchAttribute = cudaLaunchAttribute;

// The name, the number and the text.
#define TS_RESULTS(X)                                                          \
  X(CUDA_SUCCESS, 0, "no error")                                               \
  X(CUDA_ERROR_INVALID_VALUE, 1, "invalid argument")                           \
  X(CUDA_ERROR_NOT_INITIALIZED, 3, "initialization error")                     \
  X(CUDA_ERROR_NOT_FOUND, 500, "named symbol not found")                       \
  X(CUDA_ERROR_NOT_SUPPORTED, 801, "operation not supported")                  \
  X(CUDA_ERROR_UNKNOWN, 999, "unknown error")

// clang-format off
#define TS_RESULT(name, number, text) name = number,
enum CUresult { TS_RESULTS(TS_RESULT) };
#undef TS_RESULT
#define TS_RESULT(name, number, text) error == name ? #name :
inline CUresult cuGetErrorName(CUresult error, const char **text) {
  return (*text = TS_RESULTS(TS_RESULT) nullptr) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
#undef TS_RESULT
#define TS_RESULT(name, number, text) error == name ? text :
inline CUresult cuGetErrorString(CUresult error, const char **text) {
  return (*text = TS_RESULTS(TS_RESULT) nullptr) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
#undef TS_RESULT
#undef TS_RESULTS
// clang-format on

inline CUresult cuInit(unsigned flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
inline CUresult cuDriverGetVersion(int *version) {
  return CUresult(cudaDriverGetVersion(version));
}

#define TS_FILL(bits)                                                          \
  inline CUresult cuMemsetD##bits##Async(CUdeviceptr to, uint##bits##_t value, \
                                         size_t count, CUstream stream) {      \
    auto *all = new uint##bits##_t[count];                                     \
    for (size_t i = 0; i < count; ++i)                                         \
      all[i] = value;                                                          \
    cudaError_t error = cudaMemcpyAsync((void *)to, all, count * sizeof value, \
                                        cudaMemcpyHostToDevice, stream);       \
    delete[] all;                                                              \
    return error ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;                    \
  }
TS_FILL(8)
TS_FILL(16)
TS_FILL(32)
#undef TS_FILL

struct CUtensorMap_st {
  alignas(128) uint64_t opaque[16];
};
using CUtensorMap = CUtensorMap_st;

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
};
enum CUtensorMapInterleave {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
};
enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B
};
enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};
enum CUtensorMapFloatOOBfill {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
};

inline CUresult cuTensorMapEncodeTiled(
    CUtensorMap *map, CUtensorMapDataType type, uint32_t rank, void *address,
    const uint64_t *sizes, const uint64_t *strides, const uint32_t *box,
    const uint32_t *steps, CUtensorMapInterleave interleave,
    CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
    CUtensorMapFloatOOBfill fill) {
  return CUresult(tessera_sim::encodeTensorMap(map, type, rank, address, sizes,
                                               strides, box, steps, interleave,
                                               swizzle, promotion, fill));
}
inline CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address) {
  return CUresult(tessera_sim::moveTensorMap(map, address));
}
/// Libraries name it, but the simulator has no model of it.
CUresult cuTensorMapEncodeIm2col(CUtensorMap *, CUtensorMapDataType, uint32_t,
                                 void *, const uint64_t *, const uint64_t *,
                                 const int *, const int *, uint32_t, uint32_t,
                                 const uint32_t *, CUtensorMapInterleave,
                                 CUtensorMapSwizzle, CUtensorMapL2promotion,
                                 CUtensorMapFloatOOBfill);

using PFN_cuTensorMapEncodeTiled_v12000 = decltype(&cuTensorMapEncodeTiled);
using PFN_cuTensorMapEncodeIm2col_v12000 = decltype(&cuTensorMapEncodeIm2col);
using PFN_cuTensorMapReplaceAddress_v12000 =
    decltype(&cuTensorMapReplaceAddress);

#endif // TESSERA_SIM_INCLUDE_CUDA_H
