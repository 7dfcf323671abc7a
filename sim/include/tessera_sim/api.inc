//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime API, which CUDA and HIP spell alike but for a prefix. The
/// includer defines TS_API(name) to add it. There is one device, all work is
/// done when a call returns, and so streams and events only keep time.
///
//===----------------------------------------------------------------------===//

enum TS_API(Error_t) {
#define TESSERA_SIM_STATUS(name, value, text) TS_API(name) = value,
  TESSERA_SIM_STATUSES(TESSERA_SIM_STATUS)
#undef TESSERA_SIM_STATUS
      TS_API(ErrorOutOfMemory) = tessera_sim::ErrorMemoryAllocation
};

inline const char *TS_API(GetErrorString)(TS_API(Error_t) error) {
#define TESSERA_SIM_STATUS(name, value, text) error == value ? text:
  return TESSERA_SIM_STATUSES(TESSERA_SIM_STATUS) "unrecognized error code";
#undef TESSERA_SIM_STATUS
}
inline const char *TS_API(GetErrorName)(TS_API(Error_t) error) {
#define TESSERA_SIM_STATUS(name, value, text)                                  \
  error == value ? TESSERA_SIM_PREFIX #name:
  return TESSERA_SIM_STATUSES(TESSERA_SIM_STATUS) "unrecognized error code";
#undef TESSERA_SIM_STATUS
}

// clang-format off
enum TS_API(MemcpyKind) {
  TS_API(MemcpyHostToHost), TS_API(MemcpyHostToDevice), TS_API(MemcpyDeviceToHost),
  TS_API(MemcpyDeviceToDevice), TS_API(MemcpyDefault)
};
enum TS_API(FuncAttribute) {
  TS_API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  TS_API(FuncAttributePreferredSharedMemoryCarveout)
};
enum : unsigned {
  TS_API(StreamDefault) = 0, TS_API(StreamNonBlocking) = 1,
  TS_API(EventDefault) = 0, TS_API(EventBlockingSync) = 1, TS_API(EventDisableTiming) = 2,
  TS_API(MemAttachGlobal) = 1, TS_API(HostAllocDefault) = 0, TS_API(HostMallocDefault) = 0
};
using TS_API(Stream_t) = tessera_sim::Stream *;
using TS_API(Event_t) = tessera_sim::Event *;

#define TS_CALL(name, parameters, ...)                                            \
  inline TS_API(Error_t) TS_API(name) parameters {                                   \
    using namespace tessera_sim;                                               \
    return TS_API(Error_t)((__VA_ARGS__));                                        \
  }
#define TS_NOTHING(name, parameters) TS_CALL(name, parameters, Success)
#define TS_STREAM TS_API(Stream_t) = nullptr
#define TS_KIND TS_API(MemcpyKind) kind

TS_CALL(GetLastError, (), lastStatus(true))
TS_CALL(PeekAtLastError, (), lastStatus(false))

TS_CALL(GetDeviceCount, (int *count), *count = 1, Success)
TS_CALL(GetDevice, (int *device), *device = 0, Success)
TS_CALL(SetDevice, (int device), checkDevice(device))
TS_CALL(GetDeviceProperties, (tessera_sim::DeviceProperties *p, int device), *p = {}, checkDevice(device))
TS_CALL(DeviceGetAttribute, (int *value, tessera_sim::Attribute a, int device), *value = attribute(a), checkDevice(device))
TS_CALL(MemGetInfo, (size_t *free, size_t *total), *free = properties().FreeMemory, *total = properties().TotalMemory, Success)
TS_NOTHING(DeviceSynchronize, ())
TS_NOTHING(DeviceReset, ())

template <class T> TS_CALL(Malloc, (T **p, size_t n), allocate((void **)p, n))
template <class T> TS_CALL(MallocAsync, (T **p, size_t n, TS_STREAM), allocate((void **)p, n))
template <class T> TS_CALL(MallocManaged, (T **p, size_t n, unsigned = 1), allocate((void **)p, n))
template <class T> TS_CALL(MallocHost, (T **p, size_t n), allocate((void **)p, n))
template <class T> TS_CALL(HostAlloc, (T **p, size_t n, unsigned = 0), allocate((void **)p, n))
template <class T> TS_CALL(HostMalloc, (T **p, size_t n, unsigned = 0), allocate((void **)p, n))
template <class T> TS_CALL(MallocPitch, (T **p, size_t *pitch, size_t width, size_t height),
                        *pitch = (width + 255) / 256 * 256, allocate((void **)p, *pitch * height))
TS_CALL(Free, (void *p), release(p))
TS_CALL(FreeAsync, (void *p, TS_STREAM), release(p))
TS_CALL(FreeHost, (void *p), release(p))
TS_CALL(HostFree, (void *p), release(p))
TS_NOTHING(MemPrefetchAsync, (const void *, size_t, int, TS_STREAM))

TS_CALL(Memset, (void *p, int byte, size_t n), fill(p, byte, n))
TS_CALL(MemsetAsync, (void *p, int byte, size_t n, TS_STREAM), fill(p, byte, n))
TS_CALL(Memcpy, (void *to, const void *from, size_t n, TS_KIND), copy(to, from, n, kind))
TS_CALL(MemcpyAsync, (void *to, const void *from, size_t n, TS_KIND, TS_STREAM), copy(to, from, n, kind))
TS_CALL(Memcpy2D, (void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, TS_KIND),
     copyRows(to, toPitch, from, fromPitch, width, height, kind))

template <class T> TS_CALL(GetSymbolAddress, (void **p, T &&symbol), findVariable(addressOf(symbol), p, nullptr))
template <class T> TS_CALL(GetSymbolSize, (size_t *n, T &&symbol), findVariable(addressOf(symbol), nullptr, n))
template <class T> TS_CALL(MemcpyToSymbol, (T &&symbol, const void *from, size_t n, size_t offset = 0, TS_KIND = TS_API(MemcpyDefault), TS_STREAM),
                        copySymbol(addressOf(symbol), offset, nullptr, from, n))
template <class T> TS_CALL(MemcpyFromSymbol, (void *to, T &&symbol, size_t n, size_t offset = 0, TS_KIND = TS_API(MemcpyDefault), TS_STREAM),
                        copySymbol(addressOf(symbol), offset, to, nullptr, n))
template <class... T> TS_CALL(MemcpyToSymbolAsync, (T &&...all), TS_API(MemcpyToSymbol)(static_cast<T &&>(all)...))
template <class... T> TS_CALL(MemcpyFromSymbolAsync, (T &&...all), TS_API(MemcpyFromSymbol)(static_cast<T &&>(all)...))

TS_CALL(StreamCreate, (TS_API(Stream_t) *s), *s = new Stream, Success)
TS_CALL(StreamCreateWithFlags, (TS_API(Stream_t) *s, unsigned), TS_API(StreamCreate)(s))
TS_CALL(StreamDestroy, (TS_API(Stream_t) s), delete s, Success)
TS_NOTHING(StreamSynchronize, (TS_API(Stream_t)))
TS_NOTHING(StreamQuery, (TS_API(Stream_t)))
TS_NOTHING(StreamWaitEvent, (TS_API(Stream_t), TS_API(Event_t), unsigned = 0))
TS_CALL(EventCreate, (TS_API(Event_t) *e, unsigned = 0), *e = new Event, Success)
TS_CALL(EventCreateWithFlags, (TS_API(Event_t) *e, unsigned), TS_API(EventCreate)(e))
TS_CALL(EventDestroy, (TS_API(Event_t) e), delete e, Success)
TS_CALL(EventRecord, (TS_API(Event_t) e, TS_STREAM), e->Time = milliseconds(), Success)
TS_CALL(EventElapsedTime, (float *ms, TS_API(Event_t) from, TS_API(Event_t) to), *ms = to->Time - from->Time, Success)
TS_NOTHING(EventSynchronize, (TS_API(Event_t)))
TS_NOTHING(EventQuery, (TS_API(Event_t)))

extern "C" TS_API(Error_t) TS_API(LaunchKernel)(const void *, dim3, dim3, void **, size_t = 0, TS_STREAM);
template <class T> TS_CALL(LaunchKernel, (T *f, dim3 grid, dim3 block, void **arguments, size_t shared = 0, TS_STREAM),
                        TS_API(LaunchKernel)((const void *)f, grid, block, arguments, shared))
template <class T> TS_CALL(FuncSetAttribute, (T *f, TS_API(FuncAttribute) a, int value),
                        a == TS_API(FuncAttributeMaxDynamicSharedMemorySize) ? allowDynamicShared((const void *)f, value) : Success)
// clang-format on

#undef TS_KIND
#undef TS_STREAM
#undef TS_NOTHING
#undef TS_CALL
#undef TESSERA_SIM_PREFIX
#undef TS_API
