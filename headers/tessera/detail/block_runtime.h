//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a launch needs of the CUDA or the HIP runtime.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_RUNTIME_H
#define TESSERA_DETAIL_BLOCK_RUNTIME_H

#include "block_plan.h"
#include "block_tiles.h"
#include <cstdio>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define TESSERA_DETAIL_GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define TESSERA_DETAIL_GPU(name) cuda##name
#endif

namespace tessera::block {

namespace detail {
using error_t = TESSERA_DETAIL_GPU(Error_t);
using stream_t = TESSERA_DETAIL_GPU(Stream_t);
} // namespace detail

/// How a launch went. It converts to the runtime's own code.
class [[nodiscard]] status {
public:
  status() = default;
  template <class... Numbers>
  status(detail::error_t failure, const char *format, Numbers... numbers)
      : code(failure) {
    if constexpr (sizeof...(numbers) == 0)
      std::snprintf(text, sizeof text, "%s", format);
    else
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-nonliteral"
      std::snprintf(text, sizeof text, format, numbers...);
#pragma clang diagnostic pop
  }

  operator detail::error_t() const { return code; }
  bool ok() const { return code == TESSERA_DETAIL_GPU(Success); }
  /// Why it failed; empty if it did not.
  const char *message() const { return text; }

private:
  detail::error_t code = TESSERA_DETAIL_GPU(Success);
  char text[252] = "";
};

namespace detail {

inline constexpr error_t invalid_value = TESSERA_DETAIL_GPU(ErrorInvalidValue);

inline status attempt(error_t result, const char *what) {
  if (result == TESSERA_DETAIL_GPU(Success))
    return {};
  return {result, "cannot %s: %s", what,
          TESSERA_DETAIL_GPU(GetErrorString)(result)};
}

/// Reads a variable of the device. That waits for no other work, and is allowed
/// while a stream is being captured into a graph.
inline error_t read_plan(plan &to, const plan &symbol) {
  auto mode = TESSERA_DETAIL_GPU(StreamCaptureModeRelaxed);
  (void)TESSERA_DETAIL_GPU(ThreadExchangeStreamCaptureMode)(&mode);
  stream_t own = nullptr;
  error_t result = TESSERA_DETAIL_GPU(StreamCreateWithFlags)(
      &own, TESSERA_DETAIL_GPU(StreamNonBlocking));
  if (!result) {
    result = TESSERA_DETAIL_GPU(MemcpyFromSymbolAsync)(
        &to, symbol, sizeof to, 0, TESSERA_DETAIL_GPU(MemcpyDeviceToHost), own);
    result = result ? result : TESSERA_DETAIL_GPU(StreamSynchronize)(own);
    (void)TESSERA_DETAIL_GPU(StreamDestroy)(own);
  }
  (void)TESSERA_DETAIL_GPU(ThreadExchangeStreamCaptureMode)(&mode);
  return result;
}

/// A kernel with the size of its blocks.
struct entry_point {
  const void *function;
  unsigned threads, shared_bytes;
};

#if defined(__HIP__)

inline constexpr auto shared_bytes_attribute =
    hipDeviceAttributeMaxSharedMemoryPerBlock;
inline constexpr auto describe_to_tma = nullptr;

inline error_t allow_shared_memory(entry_point) { return hipSuccess; }

inline error_t count_resident_blocks(int &, entry_point, unsigned, int) {
  return hipErrorNotSupported;
}

inline error_t start(entry_point e, const schedule &s, void **arguments,
                     stream_t stream) {
  return hipLaunchKernel(e.function, dim3(s.blocks), dim3(e.threads), arguments,
                         e.shared_bytes, stream);
}

#else

inline constexpr auto shared_bytes_attribute =
    cudaDevAttrMaxSharedMemoryPerBlockOptin;

/// Calls cuTensorMapEncodeTiled, with no need of the driver's header or
/// library.
inline bool describe_to_tma([[maybe_unused]] void *map,
                            [[maybe_unused]] const matrix_view<const void> &v,
                            [[maybe_unused]] int element_bytes,
                            [[maybe_unused]] int box_rows,
                            [[maybe_unused]] int box_bytes) {
#if CUDART_VERSION >= 12050
  using wide = unsigned long long;
  using encoder =
      int(void *, int, unsigned, const void *, const wide *, const wide *,
          const unsigned *, const unsigned *, int, int, int, int);
  static encoder *const encode = [] {
    void *found = nullptr;
    cudaDriverEntryPointQueryResult ignored;
    (void)cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found,
                                           12000, cudaEnableDefault, &ignored);
    return reinterpret_cast<encoder *>(found);
  }();
  // A matrix that is empty, or repeats its rows or batches, is left to threads.
  if (!encode || !v.rows || !v.cols || !v.batches || v.stride < v.cols ||
      (v.batches > 1 && !v.batch_stride))
    return false;
  wide sizes[] = {wide(v.cols), wide(v.rows), wide(v.batches)};
  wide strides[] = {wide(v.stride * element_bytes),
                    wide((v.batches > 1 ? v.batch_stride : v.stride * v.rows) *
                         element_bytes)};
  unsigned box[] = {unsigned(box_bytes / element_bytes), unsigned(box_rows), 1};
  unsigned every_element[] = {1, 1, 1};
  // The enumerators of cuda.h count unsigned types, and swizzles, by their
  // size.
  int type = element_bytes / 2, swizzle = box_bytes / 64 + 1;
  constexpr int no_interleave = 0, promote_128_bytes = 2, fill_zeros = 0;
  return !encode(map, type, 3, v.data, sizes, strides, box, every_element,
                 no_interleave, swizzle, promote_128_bytes, fill_zeros);
#else
  return false;
#endif
}

/// This also gives the thread a context, which describe_to_tma needs.
inline error_t allow_shared_memory(entry_point e) {
  return cudaFuncSetAttribute(e.function,
                              cudaFuncAttributeMaxDynamicSharedMemorySize,
                              int(e.shared_bytes));
}

template <class Use>
error_t configure(entry_point e, unsigned blocks, unsigned cluster,
                  stream_t stream, Use use) {
  cudaLaunchAttribute pairs{};
  pairs.id = cudaLaunchAttributeClusterDimension;
  pairs.val.clusterDim = {cluster, 1, 1};
  cudaLaunchConfig_t config{dim3(blocks), dim3(e.threads), e.shared_bytes,
                            stream,       &pairs,          cluster > 1};
  return use(&config);
}

inline error_t count_resident_blocks(int &count, entry_point e,
                                     unsigned cluster, int device) {
  if (error_t failure = allow_shared_memory(e))
    return failure;
  int each = 0, holders = int(cluster);
  error_t result = configure(e, cluster, cluster, nullptr, [&](auto *config) {
    if (cluster > 1)
      return cudaOccupancyMaxActiveClusters(&each, e.function, config);
    (void)cudaDeviceGetAttribute(&holders, cudaDevAttrMultiProcessorCount,
                                 device);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &each, e.function, int(e.threads), e.shared_bytes);
  });
  count = each * holders;
  return result;
}

inline error_t start(entry_point e, const schedule &s, void **arguments,
                     stream_t stream) {
  return configure(e, s.blocks, s.cluster, stream, [&](auto *config) {
    return cudaLaunchKernelExC(config, e.function, arguments);
  });
}

#endif

/// A plan, fitted to one device.
struct fitted_plan : plan {
  entry_point entry;
  int stages;
  /// How many blocks run at once, alone and in clusters, if they are
  /// persistent.
  int resident[2];
};

inline status fit(fitted_plan &p, const void *function, int device) {
  TESSERA_DETAIL_GPU(FuncAttributes) kernel{};
  int available = 0;
  if (status s =
          attempt(TESSERA_DETAIL_GPU(FuncGetAttributes)(&kernel, function),
                  "find the kernel's code for this device");
      !s.ok())
    return s;
  if (status s = attempt(TESSERA_DETAIL_GPU(DeviceGetAttribute)(
                             &available, shared_bytes_attribute, device),
                         "ask for the device's shared memory");
      !s.ok())
    return s;
  int own = int(kernel.sharedSizeBytes + 1023) / 1024 * 1024;
  p.stages =
      lesser(p.most_stages, (available - own - p.other_bytes) / p.stage_bytes);
  if (p.stages < p.least_stages)
    return {invalid_value,
            "the kernel needs %d bytes of shared memory, %d of them for its "
            "__shared__ variables, but the device has %d; use smaller tiles, "
            "set 'stages' to 1, or compile for this GPU",
            own + p.other_bytes + p.least_stages * p.stage_bytes, own,
            available};
  p.entry = {function, unsigned(p.threads),
             unsigned(p.other_bytes + p.stages * p.stage_bytes)};
  for (int size = 1; p.is_persistent && size <= p.cluster; ++size)
    if (status s = attempt(count_resident_blocks(p.resident[size - 1], p.entry,
                                                 unsigned(size), device),
                           "count the blocks that the device holds");
        !s.ok())
      return s;
  return {};
}

inline status find_device(int &device) {
  return attempt(TESSERA_DETAIL_GPU(GetDevice)(&device), "find a device");
}

} // namespace detail
} // namespace tessera::block

#undef TESSERA_DETAIL_GPU

#endif // TESSERA_DETAIL_BLOCK_RUNTIME_H
