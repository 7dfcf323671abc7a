//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host side of the CUDA and HIP runtimes: what Clang's generated code and
/// the stand-in headers call. All of it is synchronous.
///
//===----------------------------------------------------------------------===//

#include "Driver/Device.h"
#include "Instructions/ImageDescriptor.h"
#include "Machine/Report.h"
#include "Machine/Scheduler.h"
#include "include/tessera_sim/abi.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>

using namespace llvm;
using namespace tessera::sim;
using namespace tessera_sim;

namespace {

/// The device, for the length of one call.
class LockedDevice {
public:
  Device *operator->() const { return &Device::get(); }

private:
  std::scoped_lock<std::mutex> Guard{Device::get().Lock};
};

/// What stands between <<< and >>>.
struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  void *Stream;
};

thread_local Status LastStatus = Success;
thread_local std::vector<Configuration> Configurations;

} // namespace

/// Fails a call as the SDKs do, and also says why.
static Status reject(Status S, const Twine &Reason) {
  warn(Reason);
  return record(S);
}

/// Checks one side of a copy. A pointer into device memory must have room for
/// the whole copy, whatever the direction says.
static Status checkRange(const Memory &Mem, const void *Pointer, size_t Size,
                         bool OnDevice) {
  if (!Size || Mem.find(Pointer, Size) ||
      (Pointer && !OnDevice && !Mem.find(Pointer, 1)))
    return Success;
  return reject(ErrorInvalidValue, formatv("cannot access {0} bytes at {1}",
                                           Size, Mem.describe(Pointer)));
}

Status tessera_sim::record(Status S) {
  if (S != Success)
    LastStatus = S;
  return S;
}

Status tessera_sim::lastStatus(bool Reset) {
  return Reset ? std::exchange(LastStatus, Success) : LastStatus;
}

Properties tessera_sim::properties() {
  LockedDevice D;
  const GPU &G = D->Target;
  int Major = G.IsAMD ? G.major() / 16 * 10 + G.major() % 16 : G.major();
  return {G.Name.c_str(),         Major,
          int(G.minor()),         int(G.WaveSize),
          G.defaultSharedBytes(), G.maxSharedBytes(),
          Memory::Capacity,       D->Mem.available()};
}

double tessera_sim::milliseconds() {
  auto Now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(Now).count();
}

Status tessera_sim::allocate(void **Pointer, size_t Size) {
  if (!Pointer)
    return record(ErrorInvalidValue);
  *Pointer = Size ? LockedDevice()->Mem.allocate(Size) : nullptr;
  return *Pointer || !Size ? Success : record(ErrorMemoryAllocation);
}

Status tessera_sim::release(void *Pointer) {
  LockedDevice D;
  if (!Pointer || D->Mem.release(Pointer))
    return Success;
  return reject(ErrorInvalidValue, "cannot free " + D->Mem.describe(Pointer));
}

Status tessera_sim::copy(void *To, const void *From, size_t Size,
                         int Direction) {
  if (Direction < HostToHost || Direction > Any)
    return record(ErrorInvalidMemcpyDirection);
  LockedDevice D;
  bool Both = Direction == DeviceToDevice;
  if (checkRange(D->Mem, To, Size, Both || Direction == HostToDevice) ||
      checkRange(D->Mem, From, Size, Both || Direction == DeviceToHost))
    return ErrorInvalidValue;
  if (Size)
    std::memmove(To, From, Size);
  return Success;
}

Status tessera_sim::fill(void *To, int Byte, size_t Size) {
  Status S = checkRange(LockedDevice()->Mem, To, Size, true);
  if (S == Success && Size)
    std::memset(To, Byte, Size);
  return S;
}

Status tessera_sim::findVariable(const void *Symbol, void **Address,
                                 size_t *Size) {
  LockedDevice D;
  const Allocation *Variable = D->variableNamed(D->Names.lookup(Symbol));
  if (!Variable)
    return reject(ErrorInvalidSymbol, "the symbol is no device variable");
  if (Address)
    *Address = Variable->data();
  if (Size)
    *Size = Variable->Size;
  return Success;
}

Status tessera_sim::allowDynamicShared(const void *Function, int Size) {
  LockedDevice D;
  Kernel *K = D->kernelNamed(D->Names.lookup(Function));
  if (!K)
    return record(ErrorInvalidDeviceFunction);
  if (Size < 0 || Size + K->staticSharedBytes() > D->Target.maxSharedBytes())
    return reject(ErrorInvalidValue,
                  formatv("{0} has only {1} bytes of shared memory",
                          D->Target.Name, D->Target.maxSharedBytes()));
  K->DynamicSharedLimit = Size;
  return Success;
}

Status tessera_sim::describe(const Image &I, uint32_t *Words) {
  const GPU &Target = Device::get().Target;
  if (!hasImages(Target))
    return reject(ErrorNotSupported,
                  "no images are modelled for " + Target.Name);
  std::optional<ImageWords> Encoded = encodeImage(I, Target);
  if (!Encoded)
    return reject(ErrorNotSupported,
                  "the image's format, size or alignment is not modelled");
  llvm::copy(*Encoded, Words);
  return Success;
}

void tessera_sim::describe(const Sampler &S, uint32_t *Words) {
  llvm::copy(encodeSampler(S, Device::get().Target), Words);
}

static Status checkLaunch(const Launch &L) {
  auto Reject = [&](Status S, const Twine &Reason) {
    return reject(S,
                  "kernel '" + L.Code.Name + "' was not launched: " + Reason);
  };
  auto [X, Y, Z] = L.BlockSize;
  if (is_contained(L.GridSize, 0U) || is_contained(L.BlockSize, 0U))
    return Reject(ErrorInvalidConfiguration, "a dimension is zero");
  if (!L.Target.IsAMD &&
      (Z > 64 || std::max(L.GridSize[1], L.GridSize[2]) > 65535))
    return Reject(ErrorInvalidConfiguration, "a dimension is too large");
  unsigned MaxThreads = std::min(L.Code.MaxThreads, MaxBlockThreads);
  if (double(X) * Y * Z > MaxThreads)
    return Reject(ErrorInvalidConfiguration,
                  "a block may have only " + Twine(MaxThreads) + " threads");
  size_t Static = L.Code.staticSharedBytes();
  size_t Limit = std::max<size_t>(
      L.Target.defaultSharedBytes(),
      L.Code.DynamicSharedLimit ? Static + L.Code.DynamicSharedLimit : 0);
  if (L.DynamicShared > Limit || Static > Limit - L.DynamicShared)
    return Reject(ErrorInvalidValue,
                  formatv("it needs {0} bytes of shared memory and may use {1}",
                          Static + L.DynamicShared, Limit));
  return Success;
}

// Clang's generated code calls these by name. HIP's are aliases of CUDA's.
#pragma GCC visibility push(default)
extern "C" {

Status cudaLaunchKernel(const void *Function, Dim3 Grid, Dim3 Block,
                        void **Arguments, size_t Shared, void * /*Stream*/) {
  LockedDevice D;
  StringRef Name = D->Names.lookup(Function);
  Kernel *K = D->kernelNamed(Name);
  if (!K)
    return reject(ErrorInvalidDeviceFunction,
                  "device code defines no kernel '" + Name + "'");
  Launch L{D->Target, D->Mem, *K, Grid, Block, Shared, Arguments};
  Status S = checkLaunch(L);
  if (S == Success)
    runKernel(L);
  return S;
}

int __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,
                                void *Stream) {
  Configurations.push_back({Grid, Block, Shared, Stream});
  return 0;
}

int __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *Shared,
                               void **Stream) {
  const Configuration &C = Configurations.back();
  std::tie(*Grid, *Block, *Shared, *Stream) =
      std::tie(C.Grid, C.Block, C.Shared, C.Stream);
  Configurations.pop_back();
  return 0;
}

void *__cudaRegisterFatBinary(void *Binary) { return Binary; }
void __cudaRegisterFatBinaryEnd(void *) {}
void __cudaUnregisterFatBinary(void *) {}

/// Further arguments follow, which say nothing that device code does not.
void __cudaRegisterFunction(void *, const void *Host, const char *Name) {
  LockedDevice()->Names[Host] = Name;
}

/// Both sides reach a managed variable through a pointer.
void __hipRegisterManagedVar(void *, void **Host, void *, const char *Name) {
  LockedDevice D;
  const Allocation *Pointer = D->variableNamed(Name);
  const Allocation *Storage = D->variableNamed(Name + std::string(".managed"));
  if (!Pointer || !Storage)
    fail(Twine("device code defines no managed variable '") + Name + "'");
  *Host = Storage->data();
  std::memcpy(Pointer->data(), static_cast<void *>(Host), sizeof(void *));
}

#define ALIAS(Name, Target)                                                    \
  decltype(Target) Name __attribute__((alias(#Target)))
ALIAS(__cudaRegisterVar, __cudaRegisterFunction);
ALIAS(hipLaunchKernel, cudaLaunchKernel);
ALIAS(__hipPushCallConfiguration, __cudaPushCallConfiguration);
ALIAS(__hipPopCallConfiguration, __cudaPopCallConfiguration);
ALIAS(__hipRegisterFatBinary, __cudaRegisterFatBinary);
ALIAS(__hipUnregisterFatBinary, __cudaUnregisterFatBinary);
ALIAS(__hipRegisterFunction, __cudaRegisterFunction);
ALIAS(__hipRegisterVar, __cudaRegisterFunction);

} // extern "C"
#pragma GCC visibility pop
