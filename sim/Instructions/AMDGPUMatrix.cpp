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

#include "Instructions/AMDGPUMatrix.h"
#include "compat/ADT.h"

using namespace llvm;

namespace tessera::sim {

std::optional<Format> parseAMDGPUFormat(StringRef Name, const GPU &Target) {
  bool IsFNUZ = Target.Version == 0x942;
  return compat::StringSwitch<std::optional<Format>>(Name)
      .Case("f16", Format::F16)
      .Case("bf16", Format::BF16)
      .Case("xf32", Format::TF32)
      .Case("f32", Format::F32)
      .Case("f64", Format::F64)
      .Case("fp8", IsFNUZ ? Format::E4M3FNUZ : Format::E4M3)
      .Case("bf8", IsFNUZ ? Format::E5M2FNUZ : Format::E5M2)
      .Case("fp4", Format::E2M1)
      .Cases({"i8", "iu8"}, Format::S8)
      .Case("iu4", Format::S4)
      .Case("i32", Format::S32)
      .Default(std::nullopt);
}

namespace {

/// A name such as "f32.16x16x16.bf16", taken apart.
struct Signature {
  Format Output, Input;
  /// B's type, which differs from A's only among the floats of 8 bits.
  Format InputB;
  unsigned M, N, K;
  /// What follows the input type: B's type, "tied", "1k" or nothing.
  StringRef Suffix;

  bool isFP8() const { return isFloat(Input) && bitsOf(Input) == 8; }
};

using IndexFunction = std::function<unsigned(unsigned Lane, unsigned Element)>;

} // namespace

static std::optional<Signature> parseSignature(StringRef Name,
                                               const GPU &Target) {
  auto [OutputName, Rest] = Name.split('.');
  unsigned M = 0, N = 0, K = 0;
  if (Rest.consumeInteger(10, M) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, N) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, K))
    return std::nullopt;
  auto [InputName, Suffix] = Rest.ltrim('.').split('.');
  std::optional<Format> Output = parseAMDGPUFormat(OutputName, Target);
  std::optional<Format> Input = parseAMDGPUFormat(InputName, Target);
  if (!Output || !Input)
    return std::nullopt;
  Format InputB = parseAMDGPUFormat(Suffix, Target).value_or(*Input);
  return Signature{*Output, *Input, InputB, M, N, K, Suffix};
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
          {S.InputB, S.K, S.N, 1, InputElements, InB},
          C,
          C};
}

/// Whether the call's registers are the size that \p P takes.
static bool fits(const MatrixProduct &P, const Callee &C) {
  return C.OperandSizes[P.A.Operand] == P.A.bytes() &&
         C.ResultSize == P.D.bytes();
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
/// 32 holds in the upper half of its registers. Where that is only one
/// register, the upper lanes hold nothing.
static MatrixProduct rdna4Product(const Signature &S, unsigned WaveSize) {
  auto InRunsOf = [](unsigned Run, unsigned Elements) {
    return [=](unsigned Lane, unsigned E) {
      E += Lane / 32 * Elements;
      return E / Run * 2 * Run + Lane / 16 % 2 * Run + E % Run;
    };
  };
  unsigned Bits = bitsOf(S.Input);
  unsigned Elements = std::max(16 * S.K / WaveSize, 32 / Bits);
  MatrixProduct P =
      product(S, WaveSize, Elements,
              InRunsOf(std::min(64 / Bits, S.K / 2), Elements), InRunsOf(8, 4));
  P.A.Lanes = P.B.Lanes = 16 * S.K / Elements;
  return P;
}

/// The operands start: A is signed, A, B is signed, B, C.
static void runIntegerWMMA(MatrixProduct P, Lane &L, unsigned Clamp) {
  Format Unsigned = P.A.Type == Format::S8 ? Format::U8 : Format::U4;
  P.A.Type = L.get<bool>(0) ? P.A.Type : Unsigned;
  P.B.Type = L.get<bool>(2) ? P.B.Type : Unsigned;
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
/// C unless it holds integers, C, two hints, and for integers the clamp. Floats
/// of 8 bits have no flags.
static Model modelGFX1250WMMA(const Signature &S, const Callee &C) {
  unsigned Elements = S.K / 2, Run = std::min(Elements, 16 / sizeOf(S.Input));
  bool IsInteger = S.Output == Format::S32;
  MatrixProduct P = product(
      S, 32, Elements,
      [=](unsigned Lane, unsigned E) {
        return (E / Run * 2 + Lane / 16) * Run + E % Run;
      },
      [](unsigned Lane, unsigned E) { return Lane / 16 * 8 + E; });
  bool HasFlags = !S.isFP8();
  P.A.Operand = HasFlags ? 1 : 0;
  P.B.Operand = HasFlags ? 3 : 1;
  P.C.Operand = P.B.Operand + (IsInteger ? 1 : 2);
  if (S.K == 16 || C.OperandSizes.size() != (HasFlags ? 8 : 6) || !fits(P, C))
    return std::nullopt;
  if (IsInteger)
    return tracks([=](Lane &L) { runIntegerWMMA(P, L, /*Clamp=*/7); },
                  WholeWave);
  return tracks(
      [=](Lane &L) {
        if ((HasFlags && (L.get<bool>(0) || L.get<bool>(2))) ||
            L.get<int16_t>(P.C.Operand - 1))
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
  if (!(IsRDNA3 && S.K == 16 && !S.isFP8()) &&
      !(IsRDNA4 && !Tied && (S.K == 16 || S.Input == Format::S4)))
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
  unsigned Generation = compat::StringSwitch<unsigned>(Target.Name)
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
  return Generation >= (bitsOf(S.Input) == 8 ? 3 : 2);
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
  if (C.Name.ends_with("f8f6f4"))
    return modelAMDGPUScaledMatrix(C);
  auto [Kind, Rest] = C.Name.split('.');
  std::optional<Signature> S = parseSignature(Rest, C.Target);
  if (!S)
    return std::nullopt;
  return Kind == "wmma" ? modelWMMA(*S, C) : modelMFMA(*S, C);
}

} // namespace tessera::sim
