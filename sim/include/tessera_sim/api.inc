//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime API, which CUDA and HIP spell alike but for a prefix. The includer
/// defines TS_API(name) to add it, and TS_PICK(cuda, hip) for where they differ.
/// There is one device, and all work is done when a call returns.
///
//===----------------------------------------------------------------------===//

// clang-format off
#define TS_ERROR TS_API(Error_t)
#define TS_ONLY_CUDA(text) TS_PICK(text, )

enum TS_PICK(cudaError, hipError_t) {
#define TS_STATUS(name, hip_name, value, text, hip_text) TS_PICK(cuda##name, hip##hip_name) = value,
  TESSERA_SIM_STATUSES(TS_STATUS)
#undef TS_STATUS
};
TS_ONLY_CUDA(using cudaError_t = cudaError;)

inline const char *TS_API(GetErrorString)(TS_ERROR error) {
#define TS_STATUS(name, hip_name, value, text, hip_text) error == value ? TS_PICK(text, hip_text) :
  return TESSERA_SIM_STATUSES(TS_STATUS) "unrecognized error code";
#undef TS_STATUS
}
inline const char *TS_API(GetErrorName)(TS_ERROR error) {
#define TS_STATUS(name, hip_name, value, text, hip_text) error == value ? TS_PICK("cuda" #name, "hip" #hip_name) :
  return TESSERA_SIM_STATUSES(TS_STATUS) "unrecognized error code";
#undef TS_STATUS
}

enum TS_API(MemcpyKind) {
  TS_API(MemcpyHostToHost), TS_API(MemcpyHostToDevice), TS_API(MemcpyDeviceToHost),
  TS_API(MemcpyDeviceToDevice), TS_API(MemcpyDefault)
};
enum TS_API(FuncAttribute) {
  TS_API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  TS_API(FuncAttributePreferredSharedMemoryCarveout),
  TS_ONLY_CUDA(cudaFuncAttributeNonPortableClusterSizeAllowed = 14)
};
enum : unsigned {
  TS_API(StreamDefault) = 0, TS_API(StreamNonBlocking) = 1,
  TS_API(EventDefault) = 0, TS_API(EventBlockingSync) = 1, TS_API(EventDisableTiming) = 2,
  TS_API(MemAttachGlobal) = 1, TS_API(MemAttachHost) = 2,
  TS_API(HostAllocDefault) = 0, TS_API(HostAllocPortable) = 1, TS_API(HostAllocMapped) = 2,
  TS_API(OccupancyDefault) = 0, TS_API(OccupancyDisableCachingOverride) = 1
};
enum { TS_API(CpuDeviceId) = -1 };
enum TS_API(ComputeMode) { TS_API(ComputeModeDefault), TS_API(ComputeModeProhibited) = 2 };
enum TS_API(FuncCache) { TS_API(FuncCachePreferNone), TS_API(FuncCachePreferShared), TS_API(FuncCachePreferL1), TS_API(FuncCachePreferEqual) };
struct TS_API(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};

#define TS_CALL(name, parameters, ...) \
  inline TS_ERROR TS_API(name) parameters { \
    using namespace tessera_sim; \
    return TS_ERROR((__VA_ARGS__)); \
  }
#define TS_STREAM TS_API(Stream_t) stream = nullptr
#define TS_KIND TS_API(MemcpyKind) kind
#define TS_LIST(...) __VA_ARGS__
/// A call, and the same on a stream.
#define TS_ALSO_ASYNC(name, parameters, ...) \
  TS_CALL(name, parameters, __VA_ARGS__) \
  TS_CALL(name##Async, (TS_LIST parameters, TS_STREAM), enqueue(stream, [&] { return __VA_ARGS__; }))
/// One that gives a pointer, of any type.
#define TS_ALLOCATE(name, parameters, ...) \
  TS_CALL(name, (void **p, TS_LIST parameters), __VA_ARGS__) \
  template <class T> TS_CALL(name, (T **typed, TS_LIST parameters), [&](void **p) { return __VA_ARGS__; }((void **)typed))

TS_CALL(GetLastError, (), lastStatus(true))
TS_CALL(PeekAtLastError, (), lastStatus(false))

TS_CALL(GetDeviceCount, (int *count), give(count, 1))
TS_CALL(GetDevice, (int *device), give(device, 0))
TS_CALL(SetDevice, (int device), checkDevice(device))
TS_CALL(DriverGetVersion, (int *version), give(version, TS_PICK(CUDART_VERSION, HIP_VERSION)))
TS_CALL(RuntimeGetVersion, (int *version), TS_API(DriverGetVersion)(version))
TS_CALL(MemGetInfo, (size_t *free, size_t *total), *free = properties().FreeMemory, give(total, properties().TotalMemory))
TS_CALL(DeviceSynchronize, (), Success)
TS_CALL(DeviceReset, (), resetDevice())
TS_CALL(GetDeviceProperties, (TS_PICK(cudaDeviceProp, hipDeviceProp_t) *p, int device),
        give(p, TS_PICK(cudaDeviceProp{deviceProperties()}, hipProperties()), checkDevice(device)))
inline TS_ERROR TS_API(DeviceGetAttribute)(int *result, TS_PICK(cudaDeviceAttr, hipDeviceAttribute_t) which, int device) {
  using namespace tessera_sim;
  DeviceProperties p = deviceProperties();
#define TS_ATTRIBUTE(cuda, number, hip, hip_number, value) \
  if (which == TS_PICK(number, hip_number)) return TS_ERROR(give(result, int(value), checkDevice(device)));
  TESSERA_SIM_ATTRIBUTES(TS_ATTRIBUTE)
#undef TS_ATTRIBUTE
  return TS_ERROR(record(ErrorInvalidValue));
}

TS_ALLOCATE(Malloc, (size_t n), allocate(p, n))
TS_ALLOCATE(MallocAsync, (size_t n, TS_API(Stream_t) stream), enqueue(stream, [&] { return allocate(p, n); }))
TS_ALLOCATE(MallocManaged, (size_t n, unsigned = 1), allocate(p, n, ManagedMemory))
TS_ALLOCATE(MallocHost, (size_t n, unsigned = 0), allocate(p, n, PinnedMemory))
TS_ALLOCATE(HostAlloc, (size_t n, unsigned), allocate(p, n, PinnedMemory))
TS_ALLOCATE(MallocPitch, (size_t *pitch, size_t width, size_t height),
            (*pitch = (width + 511) / 512 * 512, allocate(p, *pitch * height)))
TS_ALLOCATE(HostGetDevicePointer, (void *host, unsigned),
            give(p, host, record(kindOf(host) == PinnedMemory ? Success : ErrorInvalidValue)))
TS_CALL(Free, (void *p), release(p, TS_PICK(false, true), true))
TS_CALL(FreeAsync, (void *p, TS_API(Stream_t) stream), enqueue(stream, [&] { return release(p, false, true); }))
TS_CALL(FreeHost, (void *p), release(p, true, false))

TS_ALSO_ASYNC(Memset, (void *p, int byte, size_t n), fill(p, byte, n))
TS_ALSO_ASYNC(Memset2D, (void *p, size_t pitch, int byte, size_t width, size_t height), fillRows(p, pitch, byte, width, height))
TS_ALSO_ASYNC(Memcpy, (void *to, const void *from, size_t n, TS_KIND), copy(to, from, n, kind))
TS_ALSO_ASYNC(Memcpy2D, (void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, TS_KIND),
              copyRows(to, toPitch, from, fromPitch, width, height, kind))

template <class T> TS_CALL(GetSymbolAddress, (void **p, T &&symbol), findVariable(addressOf(symbol), p, nullptr))
template <class T> TS_CALL(GetSymbolSize, (size_t *n, T &&symbol), findVariable(addressOf(symbol), nullptr, n))
#define TS_TO_SYMBOL T &&symbol, const void *from, size_t n, size_t offset = 0, TS_KIND = TS_API(MemcpyHostToDevice)
#define TS_FROM_SYMBOL void *to, T &&symbol, size_t n, size_t offset = 0, TS_KIND = TS_API(MemcpyDeviceToHost)
template <class T> TS_CALL(MemcpyToSymbol, (TS_TO_SYMBOL), copySymbol(true, addressOf(symbol), offset, from, n, kind))
template <class T> TS_CALL(MemcpyFromSymbol, (TS_FROM_SYMBOL), copySymbol(false, addressOf(symbol), offset, to, n, kind))
template <class T> TS_CALL(MemcpyToSymbolAsync, (TS_TO_SYMBOL, TS_STREAM),
                           enqueue(stream, [&] { return copySymbol(true, addressOf(symbol), offset, from, n, kind); }))
template <class T> TS_CALL(MemcpyFromSymbolAsync, (TS_FROM_SYMBOL, TS_STREAM),
                           enqueue(stream, [&] { return copySymbol(false, addressOf(symbol), offset, to, n, kind); }))

TS_CALL(StreamCreate, (TS_API(Stream_t) *s), createStream((void **)s))
TS_CALL(StreamCreateWithFlags, (TS_API(Stream_t) *s, unsigned flags), flags > 1 ? record(ErrorInvalidValue) : createStream((void **)s))
TS_CALL(StreamCreateWithPriority, (TS_API(Stream_t) *s, unsigned flags, int), TS_API(StreamCreateWithFlags)(s, flags))
enum TS_API(StreamCaptureMode) { TS_API(StreamCaptureModeGlobal), TS_API(StreamCaptureModeThreadLocal), TS_API(StreamCaptureModeRelaxed) };
inline TS_ERROR TS_API(ThreadExchangeStreamCaptureMode)(TS_API(StreamCaptureMode) *mode) {
  static thread_local TS_API(StreamCaptureMode) current = TS_API(StreamCaptureModeGlobal);
  TS_API(StreamCaptureMode) before = current;
  current = *mode;
  *mode = before;
  return TS_API(Success);
}
TS_CALL(StreamDestroy, (TS_API(Stream_t) s), destroyStream(s))
TS_CALL(StreamSynchronize, (TS_API(Stream_t) s), checkStream(s))
TS_CALL(StreamQuery, (TS_API(Stream_t) s), checkStream(s))
TS_CALL(StreamWaitEvent, (TS_API(Stream_t) s, TS_API(Event_t) e, unsigned = 0), enqueue(s, [&] { return checkEvent(e); }))
TS_CALL(EventCreate, (TS_API(Event_t) *e, unsigned flags = 0), createEvent((void **)e, !(flags & TS_API(EventDisableTiming))))
TS_CALL(EventCreateWithFlags, (TS_API(Event_t) *e, unsigned flags), TS_API(EventCreate)(e, flags))
TS_CALL(EventDestroy, (TS_API(Event_t) e), destroyEvent(e))
TS_CALL(EventRecord, (TS_API(Event_t) e, TS_STREAM), enqueue(stream, [&] { return recordEvent(e); }))
TS_CALL(EventElapsedTime, (float *ms, TS_API(Event_t) from, TS_API(Event_t) to), timeBetween(ms, from, to))
TS_CALL(EventSynchronize, (TS_API(Event_t) e), checkEvent(e))
TS_CALL(EventQuery, (TS_API(Event_t) e), checkEvent(e))

extern "C" TS_ERROR TS_API(LaunchKernel)(const void *, dim3, dim3, void **, size_t = 0, TS_STREAM);
template <class T> TS_CALL(LaunchKernel, (T *f, dim3 grid, dim3 block, void **arguments, size_t shared = 0, TS_STREAM),
                           TS_API(LaunchKernel)((const void *)f, grid, block, arguments, shared, stream))
template <class T> TS_CALL(FuncSetAttribute, (T *f, TS_API(FuncAttribute) a, int value),
                           a == TS_API(FuncAttributeMaxDynamicSharedMemorySize) ? allowDynamicShared((const void *)f, value)
                           TS_ONLY_CUDA(: a == cudaFuncAttributeNonPortableClusterSizeAllowed ? allowLargeClusters((const void *)f, value))
                           : Success)
template <class T> TS_CALL(FuncSetCacheConfig, (T *, TS_API(FuncCache)), Success)
template <class T> TS_CALL(LaunchCooperativeKernel, (T *f, dim3 grid, dim3 block, void **arguments, size_t shared = 0, TS_STREAM),
                           launch((const void *)f, grid, block, arguments, shared, stream, {{}, true}))
template <class T> TS_CALL(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, (int *blocks, T *f, int threads, size_t shared, unsigned),
                           occupancy(blocks, (const void *)f, threads, shared))
template <class T> TS_CALL(OccupancyMaxPotentialBlockSize, (int *grid, int *threads, T *f, size_t shared = 0, int limit = 0),
                           bestBlockSize(grid, threads, (const void *)f, shared, limit))
template <class T> TS_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, T *f, int threads, size_t shared),
                           occupancy(blocks, (const void *)f, threads, shared))
template <class T> TS_ERROR TS_API(FuncGetAttributes)(TS_API(FuncAttributes) *a, T *f) {
  using namespace tessera_sim;
  KernelLimits k = {};
  Status s = describeKernel((const void *)f, &k);
  int version = 10 * properties().Major + properties().Minor;
  return TS_ERROR(give(a, TS_API(FuncAttributes){k.StaticShared, 0, 0, k.Threads, 0, version, version, int(k.DynamicShared)}, s));
}
// clang-format on

#undef TS_ALLOCATE
#undef TS_ALSO_ASYNC
#undef TS_CALL
#undef TS_ERROR
#undef TS_FROM_SYMBOL
#undef TS_KIND
#undef TS_LIST
#undef TS_ONLY_CUDA
#undef TS_STREAM
#undef TS_TO_SYMBOL
#undef TS_PICK
#undef TS_API
