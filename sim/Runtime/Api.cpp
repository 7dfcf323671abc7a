//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the stand-in headers call for errors, memory, streams, events and
/// images.
///
//===----------------------------------------------------------------------===//

#include "Instructions/ImageDescriptor.h"
#include "Machine/Report.h"
#include "Runtime/Device.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>

using namespace llvm;
using namespace tessera::sim;
using namespace tessera_sim;

static thread_local Status LastStatus = Success;

Status tessera::sim::reject(Status S, const Twine &Reason) {
  warn(Reason);
  return record(S);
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
  return {G.Name.c_str(),     G.IsAMD,          Major,
          int(G.minor()),     int(G.WaveSize),  G.defaultSharedBytes(),
          G.maxSharedBytes(), Memory::Capacity, D->Mem.available()};
}

Status tessera_sim::resetDevice() {
  LockedDevice()->reset();
  return Success;
}

// Memory

static Origin originOf(MemoryKind Kind) {
  return Kind == PinnedMemory    ? Origin::Pinned
         : Kind == ManagedMemory ? Origin::Managed
                                 : Origin::Device;
}

Status tessera_sim::allocate(void **Pointer, size_t Size, MemoryKind Kind) {
  if (!Pointer)
    return record(ErrorInvalidValue);
  void *Bytes =
      Size ? LockedDevice()->Mem.allocate(Size, originOf(Kind)) : nullptr;
  *Pointer = Bytes;
  return Bytes || !Size ? Success : record(ErrorMemoryAllocation);
}

MemoryKind tessera_sim::kindOf(const void *Pointer) {
  LockedDevice D;
  const Allocation *A = D->Mem.find(Pointer, 1);
  return !A                           ? OtherMemory
         : A->From == Origin::Pinned  ? PinnedMemory
         : A->From == Origin::Managed ? ManagedMemory
                                      : DeviceMemory;
}

Status tessera_sim::release(void *Pointer, bool MayBePinned, bool MayBeOther) {
  LockedDevice D;
  if (!Pointer)
    return Success;
  const Allocation *A = D->Mem.startingAt(Pointer);
  if (!A || A->From == Origin::Variable || A->From == Origin::DeviceHeap)
    return reject(ErrorInvalidValue, "cannot free " + D->Mem.describe(Pointer));
  bool IsPinned = A->From == Origin::Pinned;
  if (!(IsPinned ? MayBePinned : MayBeOther))
    return reject(
        ErrorInvalidValue,
        IsPinned ? "pinned memory is freed by cudaFreeHost"
                 : "memory that is not pinned is freed by cudaFree or hipFree");
  D->Mem.release(*A);
  return Success;
}

namespace {

/// One side of a copy. A pointer into device memory must have room for the
/// whole copy, whatever the direction says.
class Side {
public:
  Side(Memory &Mem, const void *Pointer, size_t Size, bool MustBeOnDevice)
      : Open(Mem, {reinterpret_cast<uintptr_t>(Pointer), Size}),
        OnDevice(Mem.find(Pointer, Size)) {
    bool IsHosts = Pointer && !Mem.find(Pointer, 1) &&
                   !DeviceRange.contains(Pointer) &&
                   !HostVisibleRange.contains(Pointer);
    if (OnDevice)
      Mem.prepare(*OnDevice, Pointer, Size);
    else if (MustBeOnDevice || !IsHosts)
      Result =
          reject(ErrorInvalidValue, formatv("cannot access {0} bytes at {1}",
                                            Size, Mem.describe(Pointer)));
  }

  Memory::Visit Open;
  Allocation *OnDevice;
  Status Result = Success;
};

} // namespace

Status tessera_sim::copy(void *To, const void *From, size_t Size,
                         int Direction) {
  if (Direction < HostToHost || Direction > Any)
    return record(ErrorInvalidMemcpyDirection);
  if (!Size)
    return Success;
  LockedDevice D;
  bool Both = Direction == DeviceToDevice;
  Side Target(D->Mem, To, Size, Both || Direction == HostToDevice);
  Side Source(D->Mem, From, Size, Both || Direction == DeviceToHost);
  if (Target.Result || Source.Result)
    return ErrorInvalidValue;
  std::memmove(To, From, Size);
  if (Target.OnDevice && Source.OnDevice)
    std::memmove(shadowOf(To), shadowOf(From), Size);
  else if (Target.OnDevice)
    markUnwritten(To, Size, false);
  return Success;
}

Status tessera_sim::fill(void *To, int Byte, size_t Size) {
  if (!Size)
    return Success;
  LockedDevice D;
  Side Target(D->Mem, To, Size, true);
  if (Target.Result == Success) {
    std::memset(To, Byte, Size);
    markUnwritten(To, Size, false);
  }
  return Target.Result;
}

Status tessera_sim::findVariable(const void *Symbol, void **Address,
                                 size_t *Size) {
  LockedDevice D;
  const Allocation *Variable = D->Mem.startingAt(D->Variables.lookup(Symbol));
  if (!Variable)
    return reject(ErrorInvalidSymbol, "the symbol is no device variable");
  if (Address)
    *Address = Variable->Bytes.data();
  if (Size)
    *Size = Variable->Bytes.Size;
  return Success;
}

// Streams and events

static Status rejectHandle(StringRef Kind) {
  return reject(ErrorInvalidResourceHandle,
                "the " + Kind + " was never created, or has been destroyed");
}

Status tessera_sim::createStream(void **Stream) {
  LockedDevice D;
  if (!Stream)
    return record(ErrorInvalidValue);
  D->Streams.insert(*Stream = D->newHandle());
  return Success;
}

Status tessera_sim::checkStream(const void *Stream) {
  // The default stream has the handles 0, 1 and 2.
  return reinterpret_cast<uintptr_t>(Stream) <= 2 ||
                 LockedDevice()->Streams.contains(Stream)
             ? Success
             : rejectHandle("stream");
}

Status tessera_sim::destroyStream(const void *Stream) {
  return LockedDevice()->Streams.erase(Stream) ? Success
                                               : rejectHandle("stream");
}

Status tessera_sim::createEvent(void **Event, bool IsTimed) {
  LockedDevice D;
  if (!Event)
    return record(ErrorInvalidValue);
  D->Events[ *Event = D->newHandle()].IsTimed = IsTimed;
  return Success;
}

Status tessera_sim::checkEvent(const void *Event) {
  return LockedDevice()->Events.count(Event) ? Success : rejectHandle("event");
}

Status tessera_sim::destroyEvent(const void *Event) {
  return LockedDevice()->Events.erase(Event) ? Success : rejectHandle("event");
}

Status tessera_sim::recordEvent(const void *Event) {
  if (Status S = checkEvent(Event))
    return S;
  auto Now = std::chrono::steady_clock::now().time_since_epoch();
  LockedDevice()->Events[Event].Time =
      std::chrono::duration<double, std::milli>(Now).count();
  return Success;
}

Status tessera_sim::timeBetween(float *Milliseconds, const void *From,
                                const void *To) {
  if (!Milliseconds)
    return record(ErrorInvalidValue);
  if (checkEvent(From) || checkEvent(To))
    return ErrorInvalidResourceHandle;
  LockedDevice D;
  const Device::Event &Start = D->Events[From], &End = D->Events[To];
  if (!Start.IsTimed || !End.IsTimed)
    return reject(ErrorInvalidResourceHandle,
                  "the event was created without timing");
  if (!Start.Time || !End.Time)
    return reject(ErrorInvalidResourceHandle,
                  "the event has not been recorded");
  *Milliseconds = *End.Time - *Start.Time;
  return Success;
}

// Images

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
