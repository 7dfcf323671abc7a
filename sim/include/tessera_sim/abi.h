//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the simulator exports to the stand-in runtime headers. Statuses are
/// numbered as in both SDKs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_ABI_H
#define TESSERA_SIM_INCLUDE_ABI_H

#include <stddef.h>
#include <stdint.h>

// The name, number and text of each, with CUDA's first where HIP's differ.
// clang-format off
#define TESSERA_SIM_STATUSES(X)                                                \
  X(Success, Success, 0, "no error", "no error")                               \
  X(ErrorInvalidValue, ErrorInvalidValue, 1, "invalid argument", "invalid argument") \
  X(ErrorMemoryAllocation, ErrorOutOfMemory, 2, "out of memory", "out of memory") \
  X(ErrorInitializationError, ErrorNotInitialized, 3, "initialization error", "initialization error") \
  X(ErrorInvalidConfiguration, ErrorInvalidConfiguration, 9, "invalid configuration argument", "invalid configuration argument") \
  X(ErrorInvalidPitchValue, ErrorInvalidPitchValue, 12, "invalid pitch argument", "invalid pitch argument") \
  X(ErrorInvalidSymbol, ErrorInvalidSymbol, 13, "invalid device symbol", "invalid device symbol") \
  X(ErrorInvalidDevicePointer, ErrorInvalidDevicePointer, 17, "invalid device pointer", "invalid device pointer") \
  X(ErrorInvalidMemcpyDirection, ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy", "invalid copy direction for memcpy") \
  X(ErrorInsufficientDriver, ErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version", "driver version is insufficient for runtime version") \
  X(ErrorInvalidDeviceFunction, ErrorInvalidDeviceFunction, 98, "invalid device function", "invalid device function") \
  X(ErrorNoDevice, ErrorNoDevice, 100, "no CUDA-capable device is detected", "no ROCm-capable device is detected") \
  X(ErrorInvalidDevice, ErrorInvalidDevice, 101, "invalid device ordinal", "invalid device ordinal") \
  X(ErrorInvalidResourceHandle, ErrorInvalidHandle, 400, "invalid resource handle", "invalid resource handle") \
  X(ErrorNotReady, ErrorNotReady, 600, "device not ready", "device not ready") \
  X(ErrorIllegalAddress, ErrorIllegalAddress, 700, "an illegal memory access was encountered", "an illegal memory access was encountered") \
  X(ErrorLaunchOutOfResources, ErrorLaunchOutOfResources, 701, "too many resources requested for launch", "too many resources requested for launch") \
  X(ErrorLaunchFailure, ErrorLaunchFailure, 719, "unspecified launch failure", "unspecified launch failure") \
  X(ErrorCooperativeLaunchTooLarge, ErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch", "too many blocks in cooperative launch") \
  X(ErrorNotSupported, ErrorNotSupported, 801, "operation not supported", "operation not supported") \
  X(ErrorInvalidClusterSize, ErrorInvalidClusterSize, 912, "a kernel launch error has occurred due to cluster misconfiguration", "invalid cluster size") \
  X(ErrorUnknown, ErrorUnknown, 999, "unknown error", "unknown error")
// clang-format on

#pragma GCC visibility push(default)
namespace tessera_sim {

enum Status {
#define TESSERA_SIM_STATUS(name, hip_name, value, text, hip_text) name = value,
  TESSERA_SIM_STATUSES(TESSERA_SIM_STATUS)
#undef TESSERA_SIM_STATUS
};

enum Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Any };

enum MemoryKind { OtherMemory, PinnedMemory, DeviceMemory, ManagedMemory };

struct KernelLimits {
  size_t StaticShared, DynamicShared;
  int Threads, ClusterBlocks;
};

/// What a launch's attributes ask for. A cluster of zeros is none.
struct LaunchOptions {
  unsigned Cluster[3];
  bool IsCooperative;
};

/// Few enough for a persistent grid to be quick, and enough for its blocks to
/// share the work.
constexpr int multiprocessors = 8;

struct Properties {
  const char *Arch;
  bool IsAMD;
  int Major, Minor, WaveSize;
  size_t DefaultShared, MaxShared, TotalMemory, FreeMemory;
};

/// Remembers a failure as this thread's last one, and returns \p S.
Status record(Status S);
Status lastStatus(bool Reset);

Properties properties();
Status resetDevice();

Status allocate(void **Pointer, size_t Size, MemoryKind Kind = DeviceMemory);
Status release(void *Pointer, bool MayBePinned, bool MayBeOther);
MemoryKind kindOf(const void *Pointer);
Status copy(void *To, const void *From, size_t Size, int Direction);
Status fill(void *To, int Byte, size_t Size);
/// Either result may be null.
Status findVariable(const void *Symbol, void **Address, size_t *Size);

Status allowDynamicShared(const void *Function, int Size);
Status allowLargeClusters(const void *Function, bool Allows);
Status describeKernel(const void *Function, KernelLimits *Limits);
Status launch(const void *Function, const unsigned *Grid, const unsigned *Block,
              void **Arguments, size_t Shared, const void *Stream,
              LaunchOptions Options);

/// These fail as the driver does, and leave the last status alone.
Status encodeTensorMap(void *Map, unsigned Type, unsigned Rank, void *Address,
                       const uint64_t *Sizes, const uint64_t *Strides,
                       const uint32_t *Box, const uint32_t *Steps,
                       unsigned Interleave, unsigned Swizzle,
                       unsigned Promotion, unsigned Fill);
Status moveTensorMap(void *Map, void *Address);

Status createStream(void **Stream);
Status checkStream(const void *Stream);
Status destroyStream(const void *Stream);

Status createEvent(void **Event, bool IsTimed);
Status checkEvent(const void *Event);
Status destroyEvent(const void *Event);
Status recordEvent(const void *Event);
Status timeBetween(float *Milliseconds, const void *From, const void *To);

} // namespace tessera_sim
#pragma GCC visibility pop

#endif // TESSERA_SIM_INCLUDE_ABI_H
