//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// mma.sync, ldmatrix, stmatrix and movmatrix.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// A lane's group is Lane / 4, and its place in the group Lane % 4. Groups take
/// the rows of A and C and the columns of B. A group's four lanes take
/// neighbouring registers' worth of K, and further registers step first
/// through the rows, then along K or N.
MatrixProduct productOfWarp(Dim3 Shape, Format TypeA, Format TypeB,
                            Format TypeC, Format TypeD) {
  auto [M, N, K] = Shape;
  unsigned PerRegister = std::max(1U, 32 / bitsOf(TypeA));
  unsigned RowSteps = M / 8;
  auto KOf = [=](unsigned Lane, unsigned E, unsigned Step) {
    return (Step * 4 + Lane % 4) * PerRegister + E % PerRegister;
  };
  auto InA = [=](unsigned Lane, unsigned E) {
    unsigned Register = E / PerRegister;
    return Coordinate{Lane / 4 + Register % RowSteps * 8,
                      KOf(Lane, E, Register / RowSteps)};
  };
  auto InB = [=](unsigned Lane, unsigned E) {
    return Coordinate{KOf(Lane, E, E / PerRegister), Lane / 4};
  };
  auto InC = [](unsigned Lane, unsigned E) {
    return Coordinate{Lane / 4 + E / 2 % 2 * 8,
                      E / 4 * 8 + Lane % 4 * 2 + E % 2};
  };
  return {{TypeA, M, K, 0, M * K / 32, InA},
          {TypeB, K, N, 1, K * N / 32, InB},
          {TypeC, M, N, 2, M * N / 32, InC},
          {TypeD, M, N, 0, M * N / 32, InC}};
}

static unsigned firstVersionWith(Dim3 Shape, Format Input) {
  auto [M, N, K] = Shape;
  if (Input == Format::F64)
    return M == 16 ? 90 : 80;
  if (Input == Format::E4M3 || Input == Format::E5M2)
    return 89;
  return M == 8 || (Input == Format::F16 && K == 8) ? 75 : 80;
}

Model modelMMA(Instruction &I) {
  I.allow({"sync", "aligned"});
  if (!I.has("row") || !I.has("col") || !I.Text.contains("row.col"))
    return std::nullopt;
  if (StringRef Kind = I.after("kind::"); !Kind.empty())
    return modelNarrowMMA(I, Kind);
  I.allow({"rn", "popc", "and"});
  Dim3 Shape = I.shape();
  auto [M, N, K] = Shape;
  auto D = I.format(0), A = I.format(1), B = I.format(2), C = I.format(3);
  if (!D || !A || !B || !C || bitsOf(*A) != bitsOf(*B) || bitsOf(*D) < 16)
    return std::nullopt;
  // Volta's m8n8k4, with four products to a warp, is not among these.
  unsigned Registers = K * std::min(bitsOf(*A), 32U) / 128;
  if ((M != 8 && M != 16) || N != 8 || !isPowerOf2_32(K) || !Registers ||
      I.Target.Version < firstVersionWith(Shape, *A))
    return std::nullopt;
  MatrixProduct P = productOfWarp(Shape, *A, *B, *C, *D);
  P.Sums.Saturates = I.has("satfinite");
  P.Sums.CountsDifferences = I.has("xor");
  if (!I.takes(3) || !I.fits(P))
    return std::nullopt;
  return P.operation();
}

/// Where the 16-bit element \p E of a lane lies in its 8 by 8 matrix.
static Coordinate inMatrix(const Lane &L, unsigned E, bool IsTransposed) {
  unsigned Row = L.Id / 4, Column = L.Id % 4 * 2 + E % 2;
  return IsTransposed ? Coordinate{Column, Row} : Coordinate{Row, Column};
}

/// Lanes 8 * I to 8 * I + 7 point at the rows of matrix I, which moves to or
/// from every lane's register I.
static void moveMatrices(MutableArrayRef<Lane> Wave, unsigned Count,
                         bool Transposes, bool Stores) {
  // Elements go between the lanes' registers and the rows.
  std::array<std::array<char, 16>, 32> Rows, Shadows;
  for (Lane &L : Wave.take_front(Stores ? 0 : 8 * Count)) {
    L.read(L.get<char *>(0), {16, 16, Space::Shared});
    std::memcpy(Rows[L.Id].data(), L.get<char *>(0), 16);
    std::memcpy(Shadows[L.Id].data(), shadowOf(L.get<char *>(0)), 16);
  }
  for (Lane &L : Wave)
    for (unsigned E = 0; E < 2 * Count; ++E) {
      auto [Row, Column] = inMatrix(L, E, Transposes);
      char *Register = (Stores ? L.operand(1) : L.result()) + 2 * E;
      auto Move = [&](char *InRegister, char *InRow) {
        std::memcpy(Stores ? InRow : InRegister, Stores ? InRegister : InRow,
                    2);
      };
      Move(Register, &Rows[E / 2 * 8 + Row][2 * Column]);
      Move(shadowOf(Register), &Shadows[E / 2 * 8 + Row][2 * Column]);
    }
  for (Lane &L : Wave.take_front(Stores ? 8 * Count : 0))
    L.write(L.get<char *>(0), Rows[L.Id].data(), Shadows[L.Id].data(),
            {16, 16, Space::Shared, true}, nullptr, L.Active);
}

static void transposeRegister(Lane &First) {
  for (Lane &L : First.peers())
    for (unsigned E = 0; E < 2; ++E) {
      auto [Row, Column] = inMatrix(L, E, true);
      copyWithShadow(
          L.result() + 2 * E,
          L.peers()[Row * 4 + Column / 2].operand(0) + Column % 2 * 2, 2);
    }
}

Model modelMatrixMove(Instruction &I) {
  I.allow({"sync", "aligned"});
  bool Stores = I.is({"stmatrix"}), Transposes = I.has("trans");
  if (!I.has("m8n8") || !I.has("b16") || !I.takes(1 + Stores) ||
      I.Target.Version < (Stores ? 90 : 75))
    return std::nullopt;
  if (I.is({"movmatrix"}))
    return tracks(transposeRegister, WholeWave);
  StringRef Number = I.oneOf({"x1", "x2", "x4"});
  unsigned Count = Number.empty() ? 0 : Number[1] - '0';
  if (!Count || (Stores ? I.OperandSizes[1] : I.ResultSize) != 4 * Count)
    return std::nullopt;
  return tracks(
      [=](Lane &L) { moveMatrices(L.peers(), Count, Transposes, Stores); },
      WholeWave);
}

} // namespace tessera::sim::ptx
