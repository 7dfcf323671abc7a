//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's instructions other than the matrix ones, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace tessera::sim {

static Model modelSpecialRegister(StringRef Name) {
  StringRef Register = Name.split('.').first;
  if (Register == "tid")
    return dimension(Name, [](const Lane &L) { return L.Thread; });
  if (Register == "ntid")
    return dimension(Name, [](const Lane &L) { return L.Grid->BlockSize; });
  if (Register == "ctaid")
    return dimension(Name, [](const Lane &L) { return L.Grid->Block; });
  if (Register == "nctaid")
    return dimension(Name, [](const Lane &L) { return L.Grid->GridSize; });
  if (Name == "laneid")
    return computes([](Lane &L) { return L.Id; });
  if (Name == "warpid")
    return computes([](Lane &L) { return L.WaveId; });
  if (Name == "warpsize")
    return computes([](Lane &) { return 32; });
  if (Name == "lanemask.lt")
    return computes([](Lane &L) { return (1U << L.Id) - 1; });
  return std::nullopt;
}

/// The operands are the mask, the value, the lane or distance, and a word with
/// the clamp in its first byte and the segment mask in its second.
static void shuffle(Lane &L, char Mode) {
  int Self = L.Id;
  int B = L.get<int>(2) & 31;
  int Segment = L.get<int>(3) >> 8 & 31;
  int Limit = (Self & Segment) | (L.get<int>(3) & 31 & ~Segment);
  int From = Mode == 'u'   ? Self - B
             : Mode == 'd' ? Self + B
             : Mode == 'b' ? Self ^ B
                           : (Self & Segment) | (B & ~Segment);
  bool InRange = Mode == 'u' ? From >= Limit : From <= Limit;
  if (!InRange)
    From = Self;
  const Lane *Source =
      L.get<uint32_t>(0) >> From & 1 ? L.source(From) : nullptr;
  L.fillResult(PoisonByte);
  if (Source)
    L.set(Source->get<uint32_t>(1));
  if (L.resultSize() > 4)
    L.set(InRange, 4);
}

static Model modelWarp(StringRef Name) {
  constexpr Scope Masked = Scope::MaskedLanes;
  if (Name.consume_front("shfl.sync."))
    return Operation{Masked,
                     [Mode = Name.front()](Lane &L) { shuffle(L, Mode); }};
  if (Name == "bar.warp.sync")
    return Operation{Masked};
  if (Name == "activemask")
    return computes([](Lane &L) { return uint32_t(L.Active); },
                    Scope::ActiveLanes);
  if (Name == "vote.ballot.sync")
    return computes([](Lane &L) { return uint32_t(ballot(L, 1)); }, Masked);
  if (Name == "vote.any.sync")
    return computes([](Lane &L) { return ballot(L, 1) != 0; }, Masked);
  if (Name == "vote.all.sync")
    return computes([](Lane &L) { return ballot(L, 1) == L.Active; }, Masked);
  return std::nullopt;
}

/// The source is read at once, but the data arrives only with the wait. Until
/// then the destination holds poison.
static void issueCopy(Lane &L, unsigned Size) {
  char *To = L.get<char *>(0);
  const char *From = L.get<char *>(1);
  unsigned Read = L.numOperands() > 2 ? L.get<unsigned>(2) : Size;
  if (Read > Size)
    L.report(formatv("the source size {0} of {1} exceeds the size of the copy",
                     Read, L.At->Name));
  L.check(To, {Size, Size, Space::Shared, true});
  L.check(From, {Read, Size, Space::Global, false});
  L.Copies.push_back({To, {From, From + Read}, L.CommittedGroups});
  L.Copies.back().Data.resize(Size);
  std::memset(To, PoisonByte, Size);
}

static void awaitCopies(Lane &L, unsigned PendingGroups) {
  erase_if(L.Copies, [&](const AsyncCopy &Copy) {
    if (Copy.Group + PendingGroups >= L.CommittedGroups)
      return false;
    copy(Copy.Data, Copy.To);
    return true;
  });
}

static Model modelAsyncCopy(StringRef Name) {
  if (Name == "commit.group")
    return Operation{Scope::Thread, [](Lane &L) { ++L.CommittedGroups; }};
  if (Name == "wait.group")
    return Operation{Scope::Thread,
                     [](Lane &L) { awaitCopies(L, L.get<unsigned>(0)); }};
  if (Name == "wait.all")
    return Operation{Scope::Thread, [](Lane &L) {
                       ++L.CommittedGroups;
                       awaitCopies(L, 0);
                     }};
  unsigned Size = 0;
  if (!(Name.consume_front("ca.shared.global.") ||
        Name.consume_front("cg.shared.global.")) ||
      Name.consumeInteger(10, Size))
    return std::nullopt;
  return Operation{Scope::Thread, [Size](Lane &L) { issueCopy(L, Size); }};
}

/// dp4a and dp2a. The second takes the low or the high two bytes of B.
static Operation dotProduct(StringRef Name) {
  unsigned Count = Name[3] - '0';
  bool SignedA = Name[6] == 's';
  bool SignedB = Name[8] == 's';
  return computes([=](Lane &L) {
    unsigned FirstB = Count == 2 && L.get<bool>(2) ? 2 : 0;
    auto Sum = L.get<uint32_t>(L.numOperands() - 1);
    for (unsigned I = 0; I < Count; ++I)
      Sum += packedInteger(L.get<uint32_t>(0), I, 32 / Count, SignedA) *
             packedInteger(L.get<uint32_t>(1), FirstB + I, 8, SignedB);
    return Sum;
  });
}

/// Each nibble of the selector picks a byte, or with its top bit that byte's
/// sign.
static uint32_t permuteBytes(Lane &L) {
  uint32_t Result = 0;
  for (unsigned I = 0; I < 4; ++I) {
    unsigned Selector = L.get<uint32_t>(2) >> 4 * I;
    auto Byte = L.get<int8_t>(0, Selector & 7);
    Result |= uint32_t(uint8_t(Selector & 8 ? Byte >> 7 : Byte)) << 8 * I;
  }
  return Result;
}

/// cvt from float. With two operands, the first goes to the upper half.
static Model modelConversion(StringRef Name) {
  auto [Kind, Rounding] = Name.split('.');
  auto To = StringSwitch<std::optional<Format>>(Kind)
                .Cases({"f2bf16", "ff2bf16x2"}, Format::BF16)
                .Cases({"f2f16", "ff2f16x2", "f2h"}, Format::F16)
                .Case("f2tf32", Format::TF32)
                .Default(std::nullopt);
  auto Mode = StringSwitch<std::optional<RoundingMode>>(Rounding)
                  .Case("rn", RoundingMode::NearestTiesToEven)
                  .Case("rna", RoundingMode::NearestTiesToAway)
                  .Case("rz", RoundingMode::TowardZero)
                  .Default(std::nullopt);
  if (!To || !Mode)
    return std::nullopt;
  return Operation{Scope::Thread, [To = *To, Mode = *Mode](Lane &L) {
                     for (unsigned I = 0, N = L.numOperands(); I < N; ++I)
                       encode(To, L.get<float>(N - 1 - I), L.result(), I, Mode);
                   }};
}

/// Element-wise arithmetic. The approximate instructions round correctly.
static Model modelArithmetic(const Callee &C) {
  using Function = double (*)(const double *);
  auto [Kind, Modifiers] = C.Name.split('.');
  Function F =
      StringSwitch<Function>(Kind)
          .Case("ex2", [](const double *X) { return std::exp2(X[0]); })
          .Case("lg2", [](const double *X) { return std::log2(X[0]); })
          .Case("sin", [](const double *X) { return std::sin(X[0]); })
          .Case("cos", [](const double *X) { return std::cos(X[0]); })
          .Case("rcp", [](const double *X) { return 1 / X[0]; })
          .Case("sqrt", [](const double *X) { return std::sqrt(X[0]); })
          .Case("rsqrt", [](const double *X) { return 1 / std::sqrt(X[0]); })
          .Case("div", [](const double *X) { return X[0] / X[1]; })
          .Case("fma",
                [](const double *X) {
                  return fusedMultiplyAdd(X[0], X[1], X[2]);
                })
          .Default(nullptr);
  auto IsKnown = [](StringRef Part) {
    return is_contained(
        {"approx", "rn", "ftz", "f", "f16", "f16x2", "bf16", "bf16x2"}, Part);
  };
  if (!F || !all_of(split(Modifiers, '.'), IsKnown))
    return std::nullopt;
  Format Type = C.HasHalf     ? Format::F16
                : C.HasBFloat ? Format::BF16
                              : Format::F32;
  double Smallest = !Modifiers.contains("ftz") ? 0
                    : C.HasHalf                ? 0x1p-14
                                               : 0x1p-126;
  auto Flush = [=](double X) { return std::abs(X) < Smallest ? X * 0 : X; };
  return Operation{Scope::Thread, [=](Lane &L) {
                     for (unsigned E = 0; E < L.resultSize() / sizeOf(Type);
                          ++E) {
                       std::array<double, 3> X = {};
                       for (unsigned I = 0; I < L.numOperands(); ++I)
                         X[I] = Flush(decode(Type, L.operand(I), E));
                       encode(Type, Flush(F(X.data())), L.result(), E);
                     }
                   }};
}

Model modelNVVM(Callee C) {
  StringRef Name = C.Name;
  StringRef Kind = Name.split('.').first;
  if (is_contained({"mma", "wmma", "ldmatrix", "stmatrix"}, Kind))
    return modelNVVMMatrix(C);
  if (Name.consume_front("read.ptx.sreg."))
    return modelSpecialRegister(Name);
  if (Name.consume_front("cp.async."))
    return C.Target.Version >= 80 ? modelAsyncCopy(Name) : std::nullopt;
  if (Name == "barrier.cta.sync.aligned.all" || Name == "barrier.cta.sync.all")
    return Operation{Scope::Block};
  if (Kind == "membar" || Kind == "nanosleep")
    return Operation{};
  if (Name == "isspacep.shared" || Name == "isspacep.global")
    return computes([Where = Name.ends_with("shared")
                                 ? Space::Shared
                                 : Space::Global](Lane &L) {
      const Allocation *A = L.Grid->Mem.find(L.get<void *>(0), 0);
      return A && A->Where == Where;
    });
  if (Name == "isspacep.local")
    return computes(
        [](Lane &L) { return L.Stack.contains(L.get<uintptr_t>(0), 1); });
  if (Kind == "idp4a" || Kind == "idp2a")
    return dotProduct(Name);
  if (Name == "prmt")
    return computes(permuteBytes);
  if (Model M = modelWarp(Name))
    return M;
  if (Model M = modelConversion(Name))
    return M;
  return modelArithmetic(C);
}

} // namespace tessera::sim
