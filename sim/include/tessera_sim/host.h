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

struct Stream {};
struct Event {
  double Time = 0;
};

struct DeviceProperties {
  char name[256] = {};
  char gcnArchName[256] = {};
  int major = properties().Major, minor = properties().Minor;
  int warpSize = properties().WaveSize;
  size_t totalGlobalMem = properties().TotalMemory, totalConstMem = 65536;
  size_t sharedMemPerBlock = properties().DefaultShared;
  size_t sharedMemPerBlockOptin = properties().MaxShared;
  size_t sharedMemPerMultiprocessor = properties().MaxShared;
  int maxThreadsPerBlock = 1024, maxThreadsPerMultiProcessor = 1024;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {INT_MAX, 65535, 65535};
  int multiProcessorCount = 1, regsPerBlock = 65536, clockRate = 1000000;
  int managedMemory = 1, unifiedAddressing = 1;

  DeviceProperties() {
    snprintf(name, sizeof name, "tessera-sim %s", properties().Arch);
    snprintf(gcnArchName, sizeof gcnArchName, "%s", properties().Arch);
  }
};

// CUDA's name, HIP's name, and the property.
#define TESSERA_SIM_ATTRIBUTES(X)                                              \
  X(WarpSize, WarpSize, warpSize)                                              \
  X(ComputeCapabilityMajor, ComputeCapabilityMajor, major)                     \
  X(ComputeCapabilityMinor, ComputeCapabilityMinor, minor)                     \
  X(MultiProcessorCount, MultiprocessorCount, multiProcessorCount)             \
  X(MaxThreadsPerBlock, MaxThreadsPerBlock, maxThreadsPerBlock)                \
  X(MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, sharedMemPerBlock)       \
  X(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin,                      \
    sharedMemPerBlockOptin)                                                    \
  X(ClockRate, ClockRate, clockRate)                                           \
  X(ManagedMemory, ManagedMemory, managedMemory)

enum class Attribute {
#define TESSERA_SIM_ATTRIBUTE(cuda, hip, property) property,
  TESSERA_SIM_ATTRIBUTES(TESSERA_SIM_ATTRIBUTE)
#undef TESSERA_SIM_ATTRIBUTE
};

inline int attribute(Attribute a) {
  DeviceProperties p;
#define TESSERA_SIM_ATTRIBUTE(cuda, hip, property) int(p.property),
  const int values[] = {TESSERA_SIM_ATTRIBUTES(TESSERA_SIM_ATTRIBUTE)};
#undef TESSERA_SIM_ATTRIBUTE
  return values[int(a)];
}

inline Status checkDevice(int device) {
  return record(device ? ErrorInvalidDevice : Success);
}

inline Status copyRows(void *to, size_t toPitch, const void *from,
                       size_t fromPitch, size_t width, size_t height,
                       int direction) {
  Status s = record(width > toPitch || width > fromPitch ? ErrorInvalidValue
                                                         : Success);
  for (size_t row = 0; row < height && s == Success; ++row)
    s = copy((char *)to + row * toPitch, (const char *)from + row * fromPitch,
             width, direction);
  return s;
}

/// A symbol is passed as the variable itself, or as a void pointer to it.
template <class T> const void *addressOf(T &symbol) {
  if constexpr (__is_same(__remove_cv(T), const void *))
    return symbol;
  else
    return (const void *)&symbol;
}

/// Copies to or from a device variable: whichever of the two is null.
inline Status copySymbol(const void *symbol, size_t offset, void *to,
                         const void *from, size_t n) {
  void *address;
  size_t size;
  if (Status s = findVariable(symbol, &address, &size))
    return s;
  if (offset > size || n > size - offset || !to == !from)
    return record(ErrorInvalidValue);
  char *device = (char *)address + offset;
  return copy(to ? to : device, from ? from : device, n, Any);
}

} // namespace tessera_sim

#endif // TESSERA_SIM_INCLUDE_HOST_H
