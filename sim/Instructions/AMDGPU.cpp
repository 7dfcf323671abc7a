//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's instructions that involve one lane or only synchronise, after the RDNA
/// and CDNA instruction set guides and LLVM's AMDGPU usage guide.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace llvm::support::endian;

namespace tessera::sim {

/// Returns \p Bytes as constant memory of the device.
static char *publish(const Lane &L, MutableArrayRef<char> Bytes,
                     const char *Name) {
  if (!L.grid().Mem.find(Bytes.data(), Bytes.size())) {
    AddressRange Range{reinterpret_cast<uintptr_t>(Bytes.data()), Bytes.size()};
    mapShadowOf(Range);
    L.grid().Mem.add({Range, Space::Constant, Name});
  }
  return Bytes.data();
}

/// The sizes in an hsa_kernel_dispatch_packet_t.
static char *dispatchPacket(Lane &L) {
  alignas(64) static std::array<char, 64> Packet;
  for (size_t I = 0; I < 3; ++I) {
    write16le(&Packet[4 + 2 * I], L.grid().Shape.BlockSize[I]);
    write32le(&Packet[12 + 4 * I],
              L.grid().Shape.GridSize[I] * L.grid().Shape.BlockSize[I]);
  }
  return publish(L, Packet, "dispatch packet");
}

/// The sizes among the implicit arguments of code objects from version 5.
static char *implicitArguments(Lane &L) {
  alignas(64) static std::array<char, 256> Arguments;
  for (size_t I = 0; I < 3; ++I) {
    write32le(&Arguments[4 * I], L.grid().Shape.GridSize[I]);
    write16le(&Arguments[12 + 2 * I], L.grid().Shape.BlockSize[I]);
  }
  return publish(L, Arguments, "implicit arguments");
}

static Model modelLaunchState(StringRef Name) {
  if (Name.starts_with("workitem.id."))
    return dimension(Name, [](const Lane &L) { return L.Thread; });
  if (Name.starts_with("workgroup.id."))
    return dimension(Name, [](const Lane &L) { return L.block().Index; });
  if (Name == "wavefrontsize")
    return computes([](Lane &L) { return L.target().WaveSize; });
  if (Name == "dispatch.ptr")
    return computes(dispatchPacket);
  if (Name == "implicitarg.ptr")
    return computes(implicitArguments);
  if (Name == "is.shared" || Name == "is.private")
    return computes([Range = Name == "is.shared" ? SharedRange : StackRange](
                        Lane &L) { return Range.contains(L.get<char *>(0)); });
  if (Name == "s.memtime" || Name == "s.memrealtime")
    return computes(cycles);
  return std::nullopt;
}

/// From gfx90a on, the compiler no longer waits for a wave's stores before a
/// barrier. A fence must ask for that.
static void signalBarrier(Lane &L) {
  L.block().barrier(0).arrive(L, 0,
                              L.target().Version >= 0x90a
                                  ? Publishes::FencedStores
                                  : Publishes::AllStores);
}

static Model modelSynchronisation(StringRef Name) {
  if (Name == "s.barrier")
    return Operation{LiveLanes, [](Lane &L) {
                       signalBarrier(L);
                       L.block().barrier(0).wait(L);
                     }};
  if (Name == "s.barrier.signal")
    return Operation{LiveLanes, signalBarrier};
  if (Name == "s.barrier.wait")
    return Operation{LiveLanes, [](Lane &L) { L.block().barrier(0).wait(L); }};
  if (Name == "wave.barrier")
    return Operation{ActiveLanes, [](Lane &L) {
                       if (L.Id == unsigned(countr_zero(L.Active)))
                         synchronize(L.wave(), L.Active);
                     }};
  // Any of these is taken to wait for all of the lane's accesses.
  if (is_contained({"s.waitcnt", "s.wait.dscnt", "s.wait.storecnt"}, Name))
    return Operation{Alone,
                     [](Lane &L) { fence(L, {Scope::Block, true, true}); }};
  if (is_contained({"sched.barrier", "sched.group.barrier", "iglp.opt",
                    "s.setprio", "s.sleep", "s.nop", "s.wait.loadcnt"},
                   Name))
    return Operation{};
  return std::nullopt;
}

/// The operands are A, B, C and whether to clamp. In sudot, A and B each follow
/// a flag that says whether it is signed.
static Operation integerDot(StringRef Name) {
  unsigned Count = Name.back() - '0';
  bool Mixed = Name.starts_with("su");
  bool Signed = Name.starts_with("s");
  return computes([=](Lane &L) {
    unsigned Clamp = L.numOperands() - 1;
    auto Factor = [&](unsigned Which, unsigned I) {
      return packedInteger(L.get<uint32_t>(Mixed ? 2 * Which + 1 : Which), I,
                           32 / Count, Mixed ? L.get<bool>(2 * Which) : Signed);
    };
    int64_t Sum = packedInteger(L.get<uint32_t>(Clamp - 1), 0, 32, Signed);
    for (unsigned I = 0; I < Count; ++I)
      Sum += Factor(0, I) * Factor(1, I);
    if (L.get<bool>(Clamp))
      Sum = std::clamp<int64_t>(Sum, Signed ? INT32_MIN : 0,
                                Signed ? INT32_MAX : UINT32_MAX);
    return uint32_t(Sum);
  });
}

static Operation floatDot(Format Input) {
  return computes([Input](Lane &L) {
    double Sum = L.get<float>(2);
    for (unsigned I = 0; I < 2; ++I)
      Sum += decode(Input, L.operand(0), I) * decode(Input, L.operand(1), I);
    return float(L.get<bool>(3) ? std::fmin(std::fmax(Sum, 0), 1) : Sum);
  });
}

/// Each byte of the selector picks a byte of operand 0 above operand 1, the
/// sign of one of their halves, or a constant.
static uint32_t permuteBytes(uint32_t High, uint32_t Low, uint32_t Selectors) {
  uint64_t Bytes = uint64_t(High) << 32 | Low;
  uint32_t Result = 0;
  for (unsigned I = 0; I < 4; ++I) {
    unsigned Selector = Selectors >> 8 * I & 0xff;
    uint8_t Byte = Selector < 8    ? Bytes >> 8 * Selector
                   : Selector < 12 ? -(Bytes >> (16 * (Selector - 8) + 15) & 1)
                                   : -(Selector > 12);
    Result |= uint32_t(Byte) << 8 * I;
  }
  return Result;
}

/// These round correctly here. Their float forms flush subnormals.
static Model modelApproximation(const Callee &C) {
  using Function = double (*)(double);
  Function F = StringSwitch<Function>(C.Name)
                   .Case("exp2", [](double X) { return std::exp2(X); })
                   .Case("log", [](double X) { return std::log2(X); })
                   .Case("rcp", [](double X) { return 1 / X; })
                   .Case("sqrt", [](double X) { return std::sqrt(X); })
                   .Case("rsq", [](double X) { return 1 / std::sqrt(X); })
                   .Default(nullptr);
  if (!F || C.HasBFloat)
    return std::nullopt;
  Format Type = C.HasHalf           ? Format::F16
                : C.ResultSize == 4 ? Format::F32
                                    : Format::F64;
  auto Flush = [Type](double X) {
    return Type == Format::F32 && std::abs(X) < 0x1p-126 ? X * 0 : X;
  };
  return Operation{Alone, [=](Lane &L) {
                     double X = Flush(decode(Type, L.operand(0)));
                     encode(Type, Flush(F(X)), L.result());
                   }};
}

static Model modelArithmetic(const Callee &C) {
  StringRef Name = C.Name;
  if (is_contained({"sdot2", "udot2", "sdot4", "udot4", "sudot4", "sdot8",
                    "udot8", "sudot8"},
                   Name))
    return integerDot(Name);
  if (Name == "fdot2")
    return floatDot(Format::F16);
  if (Name == "fdot2.f32.bf16" || Name == "fdot2c.f32.bf16")
    return floatDot(Format::BF16);
  if (Name == "perm")
    return picksBytes(permuteBytes);
  if (Name == "cvt.pkrtz")
    return tracks([](Lane &L) {
      for (unsigned I = 0; I < 2; ++I) {
        encode(Format::F16, L.get<float>(I), L.result(), I,
               RoundingMode::TowardZero);
        markUnwritten(L.result() + 2 * I, 2, isUnwritten(L.operand(I), 4));
      }
    });
  if (Name.starts_with("cvt."))
    return modelAMDGPUNarrowFloats(C);
  return modelApproximation(C);
}

Model modelAMDGPU(Callee C) {
  if (C.Name.starts_with("wmma.") || C.Name.starts_with("mfma."))
    return modelAMDGPUMatrix(C);
  if (C.Name.consume_front("image."))
    return modelImage(C);
  if (C.Name.consume_front("cube"))
    return modelCube(C);
  if (Model M = modelLaunchState(C.Name))
    return M;
  if (Model M = modelAMDGPUShared(C))
    return M;
  if (Model M = modelSynchronisation(C.Name))
    return M;
  if (Model M = modelAMDGPULanes(C))
    return M;
  return modelArithmetic(C);
}

} // namespace tessera::sim
