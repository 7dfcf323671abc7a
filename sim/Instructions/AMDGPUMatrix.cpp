//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's WMMA and MFMA instructions, after the RDNA3, RDNA4 and CDNA
/// instruction set guides, and for gfx1250 the layouts of AMD's emulator.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Matrix.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessera::sim {

static std::optional<Format> parseFormat(StringRef Name) {
  return StringSwitch<std::optional<Format>>(Name)
      .Case("f16", Format::F16)
      .Case("bf16", Format::BF16)
      .Case("xf32", Format::TF32)
      .Case("f32", Format::F32)
      .Case("f64", Format::F64)
      .Cases({"i8", "iu8"}, Format::S8)
      .Case("i32", Format::S32)
      .Default(std::nullopt);
}

namespace {

/// A name such as "f32.16x16x16.bf16", taken apart.
struct Signature {
  Format Output, Input;
  unsigned M, N, K;
  /// What follows the input type: "tied", "1k" or nothing.
  StringRef Suffix;
};

using IndexFunction = std::function<unsigned(unsigned Lane, unsigned Element)>;

} // namespace

static std::optional<Signature> parseSignature(StringRef Name) {
  auto [OutputName, Rest] = Name.split('.');
  unsigned M = 0, N = 0, K = 0;
  if (Rest.consumeInteger(10, M) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, N) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, K))
    return std::nullopt;
  auto [InputName, Suffix] = Rest.ltrim('.').split('.');
  std::optional<Format> Output = parseFormat(OutputName);
  std::optional<Format> Input = parseFormat(InputName);
  if (!Output || !Input)
    return std::nullopt;
  return Signature{*Output, *Input, M, N, K, Suffix};
}

/// In all of these instructions the low bits of the lane select the row of A
/// and the column of B, C and D. They differ in where K and D's rows lie.
static MatrixProduct product(const Signature &S, unsigned WaveSize,
                             unsigned InputElements, const IndexFunction &KOf,
                             const IndexFunction &RowOf) {
  auto InA = [=](unsigned Lane, unsigned E) {
    return Coordinate{Lane % S.M, KOf(Lane, E)};
  };
  auto InB = [=](unsigned Lane, unsigned E) {
    return Coordinate{KOf(Lane, E), Lane % S.N};
  };
  auto InC = [=](unsigned Lane, unsigned E) {
    return Coordinate{RowOf(Lane, E), Lane % S.N};
  };
  Fragment C{S.Output, S.M, S.N, 2, S.M * S.N / WaveSize, InC};
  return {{S.Input, S.M, S.K, 0, InputElements, InA},
          {S.Input, S.K, S.N, 1, InputElements, InB},
          C,
          C};
}

/// Whether the call's registers are the size that \p P takes.
static bool fits(const MatrixProduct &P, const Callee &C) {
  return C.OperandSizes[P.A.Operand] == P.A.Elements * sizeOf(P.A.Type) &&
         C.ResultSize == P.D.Elements * P.D.SlotStride * sizeOf(P.D.Type);
}

//===----------------------------------------------------------------------===//
// WMMA
//===----------------------------------------------------------------------===//

/// Every 16 lanes hold all of A and B. Rows of D go round the groups of 16
/// lanes, one to a register, of which a 16-bit element takes half.
static MatrixProduct rdna3Product(const Signature &S, unsigned WaveSize) {
  MatrixProduct P = product(
      S, WaveSize, 16, [](unsigned, unsigned E) { return E; },
      [=](unsigned Lane, unsigned E) { return E * WaveSize / 16 + Lane / 16; });
  P.C.SlotStride = P.D.SlotStride = 4 / sizeOf(S.Output);
  return P;
}

/// Nothing is duplicated. A wave of 64 holds in its upper lanes what a wave of
/// 32 holds in the upper half of its registers.
static MatrixProduct rdna4Product(const Signature &S, unsigned WaveSize) {
  auto InRunsOf = [](unsigned Run) {
    return [Run](unsigned Lane, unsigned E) {
      E += Lane / 32 * 4;
      return E / Run * 2 * Run + Lane / 16 % 2 * Run + E % Run;
    };
  };
  return product(S, WaveSize, 256 / WaveSize, InRunsOf(8 / sizeOf(S.Input)),
                 InRunsOf(8));
}

/// The operands start: A is signed, A, B is signed, B, C.
static void runIntegerWMMA(MatrixProduct P, Lane &L, unsigned Clamp) {
  P.A.Type = L.get<bool>(0) ? Format::S8 : Format::U8;
  P.B.Type = L.get<bool>(2) ? Format::S8 : Format::U8;
  P.Sums.Saturates = L.get<bool>(Clamp);
  P.run(L.peers());
}

/// The last operand, opsel, picks the half of each register that C and D use.
/// Only the tied form keeps the other half.
static void runHalfWMMA(MatrixProduct P, Lane &First, bool Tied) {
  P.C.FirstSlot = P.D.FirstSlot = First.get<bool>(3);
  if (P.D.FirstSlot >= P.D.SlotStride)
    First.report(First.action().Name + " has no opsel on this GPU");
  for (Lane &L : First.peers())
    if (Tied)
      L.copyResult(L.operand(2));
    else if (P.D.SlotStride > 1)
      L.poisonResult();
  P.run(First.peers());
}

/// Each half of the wave holds every other run of 16 bytes along K, or half of
/// K where that is less. The operands are: a flag, A, a flag, B, a modifier of
/// C unless it holds integers, C, two hints, and for integers the clamp.
static Model modelGFX1250WMMA(const Signature &S, const Callee &C) {
  unsigned Elements = S.K / 2, Run = std::min(Elements, 16 / sizeOf(S.Input));
  bool IsInteger = S.Output == Format::S32;
  MatrixProduct P = product(
      S, 32, Elements,
      [=](unsigned Lane, unsigned E) {
        return (E / Run * 2 + Lane / 16) * Run + E % Run;
      },
      [](unsigned Lane, unsigned E) { return Lane / 16 * 8 + E; });
  P.A.Operand = 1;
  P.B.Operand = 3;
  P.C.Operand = IsInteger ? 4 : 5;
  if (S.K == 16 || C.OperandSizes.size() != 8 || !fits(P, C))
    return std::nullopt;
  if (IsInteger)
    return tracks([=](Lane &L) { runIntegerWMMA(P, L, /*Clamp=*/7); },
                  WholeWave);
  return tracks(
      [P](Lane &L) {
        if (L.get<bool>(0) || L.get<bool>(2) || L.get<int16_t>(4))
          L.report("the modifiers of " + L.action().Name + " are not modelled");
        P.run(L.peers());
      },
      WholeWave);
}

static Model modelWMMA(const Signature &S, const Callee &C) {
  if (C.Target.Version >> 4 == 0x125)
    return modelGFX1250WMMA(S, C);
  bool IsRDNA3 = C.Target.Version >> 8 == 0x11;
  bool IsRDNA4 = C.Target.Version >> 4 == 0x120;
  bool Tied = S.Suffix == "tied";
  if (S.K != 16 || !(IsRDNA3 || (IsRDNA4 && !Tied)))
    return std::nullopt;
  MatrixProduct P =
      (IsRDNA3 ? rdna3Product : rdna4Product)(S, C.Target.WaveSize);
  if (S.Output == Format::S32) {
    P.A.Operand = 1;
    P.B.Operand = 3;
    P.C.Operand = 4;
  }
  if (!fits(P, C))
    return std::nullopt;
  if (S.Output == Format::S32)
    return tracks([=](Lane &L) { runIntegerWMMA(P, L, /*Clamp=*/5); },
                  WholeWave);
  if (S.Output == Format::F32)
    return P.operation();
  return tracks([=](Lane &L) { runHalfWMMA(P, L, Tied); }, WholeWave);
}

//===----------------------------------------------------------------------===//
// MFMA
//===----------------------------------------------------------------------===//

/// Whether \p Target has the form that gives each lane \p Bytes of A.
static bool hasMFMA(const GPU &Target, const Signature &S, unsigned Bytes) {
  unsigned Generation = StringSwitch<unsigned>(Target.Name)
                            .StartsWith("gfx908", 1)
                            .StartsWith("gfx90a", 2)
                            .StartsWith("gfx942", 3)
                            .StartsWith("gfx950", 4)
                            .Default(0);
  if (Bytes == 16)
    return Generation == 4;
  if (S.Input == Format::TF32)
    return Generation == 3;
  if (S.Input == Format::F16 || S.Input == Format::F32)
    return Generation >= 1;
  if (Bytes == 4)
    return Generation == 1 || Generation == 2;
  return Generation >= (S.Input == Format::S8 ? 3 : 2);
}

/// The forms with one block. Each group of M lanes holds one run of K. Rows of
/// D go round the groups, four at a time; one at a time in f64.
static Model modelMFMA(const Signature &S, const Callee &C) {
  unsigned Elements = S.M * S.K / 64;
  unsigned Run = S.Output == Format::F64 ? 1 : 4;
  MatrixProduct P = product(
      S, 64, Elements,
      [=](unsigned Lane, unsigned E) { return Lane / S.M * Elements + E; },
      [=](unsigned Lane, unsigned E) {
        return (E / Run * (64 / S.N) + Lane / S.N) * Run + E % Run;
      });
  if (!fits(P, C) || !hasMFMA(C.Target, S, C.OperandSizes[0]))
    return std::nullopt;
  return tracks(
      [P](Lane &L) {
        if (L.get<int>(3) || L.get<int>(4) || L.get<int>(5))
          L.report("the cbsz, abid and blgp modifiers of " + L.action().Name +
                   " are not modelled");
        P.run(L.peers());
      },
      WholeWave);
}

Model modelAMDGPUMatrix(Callee C) {
  auto [Kind, Rest] = C.Name.split('.');
  std::optional<Signature> S = parseSignature(Rest);
  if (!S)
    return std::nullopt;
  return Kind == "wmma" ? modelWMMA(*S, C) : modelMFMA(*S, C);
}

} // namespace tessera::sim
