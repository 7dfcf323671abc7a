//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The kinds of mma.sync that sm_120 adds, in CuTe's layouts: narrow formats in
/// any pairing, and block scales.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {

/// The operands are A, B and C. With scales, those of A follow, their byte-id
/// and thread-id, and the same for B.
struct NarrowProduct {
  MatrixProduct Registers;
  /// The scales of a row of A or a column of B, or zero.
  unsigned Scales = 0;
  Format ScaleType = Format::E8M0;

  Matrix factor(ArrayRef<Lane> Wave, bool IsA) const;
  void scale(Matrix &Factor, ArrayRef<Lane> Wave, bool IsA) const;
  void operator()(Lane &L) const {
    Matrix Left = factor(L.peers(), true), Right = factor(L.peers(), false);
    Registers.run(L.peers(), Left, Right, Registers.C.gather(L.peers(), 'C'));
    consumeLoads(&L.wave());
  }
};

} // namespace

/// An e2m1 that has a byte to itself is gathered as that byte, and lies in its
/// bits 2 to 5.
Matrix NarrowProduct::factor(ArrayRef<Lane> Wave, bool IsA) const {
  const Fragment &F = IsA ? Registers.A : Registers.B;
  Matrix M = F.gather(Wave, IsA ? 'A' : 'B');
  if (F.Type == Format::U8)
    for (double &X : M.Values) {
      uint8_t Code = uint8_t(X) >> 2;
      X = decode(Format::E2M1, &Code);
    }
  if (Scales)
    scale(M, Wave, IsA);
  return M;
}

/// Of the four lanes that hold a line, thread-id picks one for B. For A it
/// picks two, of which the second has the scales of the row that is 8 later.
void NarrowProduct::scale(Matrix &Factor, ArrayRef<Lane> Wave, bool IsA) const {
  const Lane &First = Wave.front();
  unsigned Data = IsA ? 3 : 5, Selectors = Data + 1;
  auto Select = [&](const Lane &L) {
    return std::pair(L.get<uint32_t>(Selectors, 0),
                     L.get<uint32_t>(Selectors, 1));
  };
  unsigned Byte = Select(First).first, Thread = Select(First).second;
  for (const Lane &L : Wave)
    if (Select(L) != Select(First))
      L.report(L.action().Name +
               " needs the same byte-id and thread-id in all lanes");
  if (Byte % Scales || Byte > 3 || Thread > (IsA ? 1 : 3))
    First.report(formatv("{0} has no byte-id {1} with thread-id {2} for {3}",
                         First.action().Name, Byte, Thread, IsA ? 'A' : 'B'));
  Factor.scaleBlocks(
      IsA, Scales, ScaleType, [&](unsigned Line, unsigned Block) {
        unsigned InGroup = IsA ? 2 * Thread + Line / 8 : Thread;
        return Wave[Line % 8 * 4 + InGroup].operand(Data) + Byte + Block;
      });
}

/// The scales of a line, or zero where the kind has no such form.
static unsigned countScales(Instruction &I, StringRef Kind) {
  StringRef Count = I.after("scale_vec::"), Type = I.Types.back().Name;
  if (Kind == "mxf4nvf4" && Count == "4X")
    return Type == "ue4m3" ? 4 : 0;
  if (Type != "ue8m0")
    return 0;
  if (Kind == "mxf8f6f4")
    return Count.empty() || Count == "1X";
  bool HasTwo = Kind == "mxf4" ? Count.empty() || Count == "2X"
                               : Kind == "mxf4nvf4" && Count == "2X";
  return HasTwo ? 2 : 0;
}

static std::optional<Format> factorType(const Instruction &I, unsigned Which,
                                        bool HasBytes) {
  StringRef Name = I.Types[Which].Name;
  if (Name == "e2m1")
    return HasBytes ? Format::U8 : Format::E2M1;
  return HasBytes && (Name == "e4m3" || Name == "e5m2") ? I.format(Which)
                                                        : std::nullopt;
}

Model modelNarrowMMA(Instruction &I, StringRef Kind) {
  bool IsScaled = Kind != "f8f6f4", HasBytes = Kind.ends_with("f8f6f4");
  Dim3 Shape = {16, 8, HasBytes ? 32U : 64U};
  if (!I.isOnFamily(120) || I.Types.size() != 4U + IsScaled ||
      I.shape() != Shape || !I.takes(IsScaled ? 7 : 3))
    return std::nullopt;
  auto D = I.format(0), A = factorType(I, 1, HasBytes),
       B = factorType(I, 2, HasBytes);
  if (!A || !B || !D || D != I.format(3) ||
      (D != Format::F32 && (IsScaled || D != Format::F16)))
    return std::nullopt;
  NarrowProduct P{productOfWarp(Shape, *A, *B, *D, *D)};
  if (!I.fits(P.Registers))
    return std::nullopt;
  if (IsScaled) {
    P.Scales = countScales(I, Kind);
    P.ScaleType = P.Scales == 4 ? Format::E4M3 : Format::E8M0;
    if (!I.has("block_scale") || !P.Scales || I.OperandSizes[3] < 4 ||
        I.OperandSizes[4] != 8 || I.OperandSizes[5] < 4 ||
        I.OperandSizes[6] != 8)
      return std::nullopt;
  }
  return tracks(P, WholeWave);
}

} // namespace tessera::sim::ptx
