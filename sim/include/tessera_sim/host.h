//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the stand-ins for both runtime APIs are built from.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HOST_H
#define TESSERA_SIM_INCLUDE_HOST_H

#include <tessera_sim/abi.h>

namespace tessera_sim {

/// The properties that both SDKs have.
struct DeviceProperties {
  char name[256];
  int major, minor, warpSize;
  size_t totalGlobalMem, totalConstMem;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t reservedSharedMemPerBlock;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int multiProcessorCount, regsPerBlock, regsPerMultiprocessor;
  int l2CacheSize, memoryBusWidth, integrated, canMapHostMemory;
  int concurrentKernels, managedMemory, concurrentManagedAccess;
  int unifiedAddressing, cooperativeLaunch, clusterLaunch;
};

inline DeviceProperties deviceProperties() {
  Properties gpu = properties();
  int version = 10 * gpu.Major + gpu.Minor;
  DeviceProperties p = {};
  snprintf(p.name, sizeof p.name, "tessera-sim %s", gpu.Arch);
  p.major = gpu.Major, p.minor = gpu.Minor, p.warpSize = gpu.WaveSize;
  p.totalGlobalMem = gpu.TotalMemory;
  p.totalConstMem = gpu.IsAMD ? INT_MAX : 65536;
  p.sharedMemPerBlock = gpu.DefaultShared,
  p.sharedMemPerBlockOptin = gpu.MaxShared;
  p.reservedSharedMemPerBlock = !gpu.IsAMD && version >= 80 ? 1024 : 0;
  p.sharedMemPerMultiprocessor = gpu.MaxShared + p.reservedSharedMemPerBlock;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
  p.maxThreadsDim[2] = gpu.IsAMD ? 1024 : 64;
  bool isSmall =
      !gpu.IsAMD && ((version > 80 && version < 90) || version >= 110);
  p.maxThreadsPerMultiProcessor = isSmall                       ? 1536
                                  : !gpu.IsAMD && version == 75 ? 1024
                                                                : 2048;
  p.maxBlocksPerMultiProcessor = p.maxThreadsPerMultiProcessor == 2048 ? 32
                                 : version >= 89                       ? 24
                                                                       : 16;
  p.maxGridSize[0] = INT_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = gpu.IsAMD ? 65536 : 65535;
  p.multiProcessorCount = multiprocessors;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.l2CacheSize = 4 << 20, p.memoryBusWidth = 256;
  p.canMapHostMemory = p.concurrentKernels = p.managedMemory = 1;
  p.concurrentManagedAccess = p.unifiedAddressing = p.cooperativeLaunch = 1;
  p.clusterLaunch = !gpu.IsAMD && version >= 90;
  return p;
}

constexpr int clockKilohertz = 1000000;

// CUDA's name and number, HIP's, and the value, from the properties `p`.
// clang-format off
#define TESSERA_SIM_ATTRIBUTES(X) \
  X(MaxThreadsPerBlock, 1, MaxThreadsPerBlock, 56, p.maxThreadsPerBlock) \
  X(MaxBlockDimX, 2, MaxBlockDimX, 26, p.maxThreadsDim[0]) \
  X(MaxBlockDimY, 3, MaxBlockDimY, 27, p.maxThreadsDim[1]) \
  X(MaxBlockDimZ, 4, MaxBlockDimZ, 28, p.maxThreadsDim[2]) \
  X(MaxGridDimX, 5, MaxGridDimX, 29, p.maxGridSize[0]) \
  X(MaxGridDimY, 6, MaxGridDimY, 30, p.maxGridSize[1]) \
  X(MaxGridDimZ, 7, MaxGridDimZ, 31, p.maxGridSize[2]) \
  X(MaxSharedMemoryPerBlock, 8, MaxSharedMemoryPerBlock, 74, p.sharedMemPerBlock) \
  X(TotalConstantMemory, 9, TotalConstantMemory, 83, p.totalConstMem) \
  X(WarpSize, 10, WarpSize, 87, p.warpSize) \
  X(MaxRegistersPerBlock, 12, MaxRegistersPerBlock, 71, p.regsPerBlock) \
  X(ClockRate, 13, ClockRate, 5, clockKilohertz) \
  X(MultiProcessorCount, 16, MultiprocessorCount, 63, p.multiProcessorCount) \
  X(ComputeMode, 20, ComputeMode, 6, 0) \
  X(Integrated, 18, Integrated, 16, p.integrated) \
  X(CanMapHostMemory, 19, CanMapHostMemory, 3, p.canMapHostMemory) \
  X(ConcurrentKernels, 31, ConcurrentKernels, 8, p.concurrentKernels) \
  X(MemoryClockRate, 36, MemoryClockRate, 60, clockKilohertz) \
  X(GlobalMemoryBusWidth, 37, MemoryBusWidth, 59, p.memoryBusWidth) \
  X(L2CacheSize, 38, L2CacheSize, 19, p.l2CacheSize) \
  X(MaxThreadsPerMultiProcessor, 39, MaxThreadsPerMultiProcessor, 57, p.maxThreadsPerMultiProcessor) \
  X(UnifiedAddressing, 41, UnifiedAddressing, 85, p.unifiedAddressing) \
  X(ComputeCapabilityMajor, 75, ComputeCapabilityMajor, 23, p.major) \
  X(ComputeCapabilityMinor, 76, ComputeCapabilityMinor, 61, p.minor) \
  X(MaxSharedMemoryPerMultiprocessor, 81, MaxSharedMemoryPerMultiprocessor, 10002, p.sharedMemPerMultiprocessor) \
  X(MaxRegistersPerMultiprocessor, 82, MaxRegistersPerMultiprocessor, 72, p.regsPerMultiprocessor) \
  X(ManagedMemory, 83, ManagedMemory, 24, p.managedMemory) \
  X(ConcurrentManagedAccess, 89, ConcurrentManagedAccess, 9, p.concurrentManagedAccess) \
  X(CooperativeLaunch, 95, CooperativeLaunch, 10, p.cooperativeLaunch) \
  X(MaxSharedMemoryPerBlockOptin, 97, SharedMemPerBlockOptin, 75, p.sharedMemPerBlockOptin) \
  X(MaxBlocksPerMultiprocessor, 106, MaxBlocksPerMultiProcessor, 25, p.maxBlocksPerMultiProcessor)
// clang-format on

inline Status checkDevice(int device) {
  return record(device ? ErrorInvalidDevice : Success);
}

/// Stores \p value as the result of a call that has the status \p s.
template <class T, class V>
Status give(T *result, V value, Status s = Success) {
  if (s == Success && result)
    *result = value;
  return s == Success && !result ? record(ErrorInvalidValue) : s;
}

/// Runs \p work at once, if \p stream is one.
template <class F> Status enqueue(const void *stream, F work) {
  Status s = checkStream(stream);
  return s ? s : work();
}

inline Status prefetch(const void *p, const void *stream) {
  return kindOf(p) == ManagedMemory ? checkStream(stream)
                                    : record(ErrorInvalidValue);
}

inline Status copyRows(void *to, size_t toPitch, const void *from,
                       size_t fromPitch, size_t width, size_t height,
                       int direction) {
  Status s = record(
      width > toPitch || width > fromPitch ? ErrorInvalidPitchValue : Success);
  for (size_t row = 0; row < height && s == Success; ++row)
    s = copy((char *)to + row * toPitch, (const char *)from + row * fromPitch,
             width, direction);
  return s;
}

inline Status fillRows(void *to, size_t pitch, int byte, size_t width,
                       size_t height) {
  Status s = record(width > pitch ? ErrorInvalidValue : Success);
  for (size_t row = 0; row < height && s == Success; ++row)
    s = fill((char *)to + row * pitch, byte, width);
  return s;
}

/// A symbol is passed as the variable itself, or as a void pointer to it.
template <class T> const void *addressOf(T &symbol) {
  if constexpr (__is_same(__remove_cv(T), const void *))
    return symbol;
  else
    return (const void *)&symbol;
}

/// Copies to a device variable from \p other, or the other way.
inline Status copySymbol(bool isTo, const void *symbol, size_t offset,
                         const void *other, size_t n, int direction) {
  void *address;
  size_t size;
  if (Status s = findVariable(symbol, &address, &size))
    return s;
  if (direction < DeviceToDevice &&
      direction != (isTo ? HostToDevice : DeviceToHost))
    return record(ErrorInvalidMemcpyDirection);
  if (offset > size || n > size - offset)
    return record(ErrorInvalidValue);
  char *device = (char *)address + offset;
  return isTo ? copy(device, other, n, direction)
              : copy((void *)other, device, n, direction);
}

/// By threads and shared memory. The simulator knows nothing of registers.
inline Status occupancy(int *blocks, const void *function, int threads,
                        size_t dynamic) {
  KernelLimits k;
  if (Status s = describeKernel(function, &k))
    return s;
  if (threads < 1)
    return record(ErrorInvalidValue);
  DeviceProperties p = deviceProperties();
  size_t lanes = (threads + p.warpSize - 1) / p.warpSize * p.warpSize;
  size_t bytes = k.StaticShared + dynamic + p.reservedSharedMemPerBlock;
  size_t most = threads > k.Threads || dynamic > k.DynamicShared
                    ? 0
                    : p.maxBlocksPerMultiProcessor;
  while (most * lanes > size_t(p.maxThreadsPerMultiProcessor) ||
         most * bytes > p.sharedMemPerMultiprocessor)
    --most;
  return give(blocks, int(most));
}

/// The largest block of those that fill a multiprocessor best.
inline Status bestBlockSize(int *grid, int *threads, const void *function,
                            size_t dynamic, int limit) {
  int most = 0, step = properties().WaveSize;
  for (int size = step; size <= (limit ? limit : 1024); size += step) {
    int blocks = 0;
    if (Status s = occupancy(&blocks, function, size, dynamic))
      return s;
    if (blocks && blocks * size >= most)
      most = blocks * size, *threads = size, *grid = blocks * multiprocessors;
  }
  return Success;
}

inline Status launch(const void *function, dim3 grid, dim3 block,
                     void **arguments, size_t shared, const void *stream,
                     LaunchOptions options) {
  unsigned blocks[] = {grid.x, grid.y, grid.z},
           threads[] = {block.x, block.y, block.z};
  return launch(function, blocks, threads, arguments, shared, stream, options);
}

/// Converts arguments to a kernel's parameters, and passes their addresses on.
template <class... Parameters, class F>
auto withAddresses(void (*)(Parameters...), F use) {
  return [use](Parameters... values) {
    void *addresses[] = {(void *)&values..., nullptr};
    return use(addresses);
  };
}

} // namespace tessera_sim

#endif // TESSERA_SIM_INCLUDE_HOST_H
