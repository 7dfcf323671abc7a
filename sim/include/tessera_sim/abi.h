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

#define TESSERA_SIM_STATUSES(X)                                                \
  X(Success, 0, "no error")                                                    \
  X(ErrorInvalidValue, 1, "invalid argument")                                  \
  X(ErrorMemoryAllocation, 2, "out of memory")                                 \
  X(ErrorInvalidConfiguration, 9, "invalid configuration argument")            \
  X(ErrorInvalidSymbol, 13, "invalid device symbol")                           \
  X(ErrorInvalidDevicePointer, 17, "invalid device pointer")                   \
  X(ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")      \
  X(ErrorInsufficientDriver, 35, "driver version is insufficient")             \
  X(ErrorInvalidDeviceFunction, 98, "invalid device function")                 \
  X(ErrorNoDevice, 100, "no device is detected")                               \
  X(ErrorInvalidDevice, 101, "invalid device ordinal")                         \
  X(ErrorNotReady, 600, "device not ready")                                    \
  X(ErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  X(ErrorLaunchFailure, 719, "unspecified launch failure")                     \
  X(ErrorNotSupported, 801, "operation not supported")                         \
  X(ErrorUnknown, 999, "unknown error")

#pragma GCC visibility push(default)
namespace tessera_sim {

enum Status {
#define TESSERA_SIM_STATUS(name, value, text) name = value,
  TESSERA_SIM_STATUSES(TESSERA_SIM_STATUS)
#undef TESSERA_SIM_STATUS
};

enum Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Any };

struct Properties {
  const char *Arch;
  int Major, Minor, WaveSize;
  size_t DefaultShared, MaxShared, TotalMemory, FreeMemory;
};

/// Remembers a failure as this thread's last one, and returns \p S.
Status record(Status S);
Status lastStatus(bool Reset);

Properties properties();
double milliseconds();
Status allocate(void **Pointer, size_t Size);
Status release(void *Pointer);
Status copy(void *To, const void *From, size_t Size, int Direction);
Status fill(void *To, int Byte, size_t Size);
/// Either result may be null.
Status findVariable(const void *Symbol, void **Address, size_t *Size);
Status allowDynamicShared(const void *Function, int Size);

} // namespace tessera_sim
#pragma GCC visibility pop

#endif // TESSERA_SIM_INCLUDE_ABI_H
