//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The f8f6f4 instructions of gfx950 and gfx1250, whose operands name the
/// formats of A and B. The layouts are those on which Triton and AMD's emulator
/// agree.
///
//===----------------------------------------------------------------------===//

#include "Instructions/AMDGPUMatrix.h"

using namespace llvm;

namespace tessera::sim {

static Format factorType(const Lane &L, unsigned Operand) {
  auto Code = L.get<unsigned>(Operand);
  if (Code > 1 && Code != 4)
    L.report("the format " + Twine(Code) + " of " + L.action().Name +
             " is not modelled");
  return Code == 4 ? Format::E2M1 : Code ? Format::E5M2 : Format::E4M3;
}

/// A has \p Lines rows and B as many columns, a lane for each. Such groups of
/// lanes take turns along K, with 16 bytes each.
static Matrix gatherFactor(const Lane &First, bool IsA, unsigned Operand,
                           Format Type, unsigned Lines, unsigned K) {
  unsigned Groups = First.peers().size() / Lines, Run = 128 / bitsOf(Type);
  auto Locate = [=](unsigned Lane, unsigned E) {
    unsigned Term = (E / Run * Groups + Lane / Lines) * Run + E % Run;
    return IsA ? Coordinate{Lane % Lines, Term}
               : Coordinate{Term, Lane % Lines};
  };
  Fragment F{Type,    IsA ? Lines : K, IsA ? K : Lines,
             Operand, K / Groups,      Locate};
  if (First.operandSize(Operand) < F.bytes())
    First.report(First.action().Name + " has too few registers for its format");
  return F.gather(First.peers(), IsA ? 'A' : 'B');
}

/// Adds to \p Operand, whose rows go round the groups of \p N lanes, \p Run at
/// a time.
static void addProduct(Lane &First, const Matrix &Left, const Matrix &Right,
                       unsigned Operand, unsigned Run) {
  unsigned N = Right.Columns, Groups = First.peers().size() / N;
  auto Locate = [=](unsigned Lane, unsigned E) {
    return Coordinate{(E / Run * Groups + Lane / N) * Run + E % Run, Lane % N};
  };
  Fragment Sums{Format::F32, N, N, Operand, N / Groups, Locate};
  MatrixProduct{{}, {}, Sums, Sums}.run(First.peers(), Left, Right,
                                        Sums.gather(First.peers(), 'C'));
}

/// The operands are A, B, C, the formats of A and B, and for each the byte that
/// holds its scale and that byte's register. Group G of the lanes has the
/// scales of block G.
static void runMFMA(Lane &First, unsigned Lines, unsigned K) {
  auto Factor = [&](unsigned I) {
    Matrix M = gatherFactor(First, !I, I, factorType(First, 3 + I), Lines, K);
    unsigned Byte = First.get<unsigned>(5 + 2 * I) % 4;
    M.scaleBlocks(!I, K / 32, Format::E8M0, [&](unsigned Line, unsigned Block) {
      return First.peers()[Block * Lines + Line].operand(6 + 2 * I) + Byte;
    });
    return M;
  };
  Matrix Left = Factor(0), Right = Factor(1);
  addProduct(First, Left, Right, /*Operand=*/2, /*Run=*/4);
}

/// Only e2m1 may have scales in e4m3, and two e2m1 need the same.
static Format scaleType(const Lane &L, unsigned I) {
  auto Code = [&](unsigned Of) { return L.get<unsigned>(7 + 3 * Of); };
  auto IsE2M1 = [&](unsigned Of) {
    return factorType(L, 2 * Of) == Format::E2M1;
  };
  if (IsE2M1(I) ? IsE2M1(!I) && Code(0) != Code(1) : Code(I) != 0)
    L.report(L.action().Name + " has no such scales for these formats");
  if (Code(I) != 0 && Code(I) != 2)
    L.report("the scale format " + Twine(Code(I)) + " of " + L.action().Name +
             " is not modelled");
  return Code(I) ? Format::E4M3 : Format::E8M0;
}

/// The operands are A's format, A, the same for B, a modifier of C, and C. With
/// scales, there follow for A and then B: the half of the wave that has them,
/// their format, and their registers, with a byte for each block.
static void runWMMA(Lane &First, unsigned Blocks) {
  if (First.get<int16_t>(4))
    First.report("the modifiers of " + First.action().Name +
                 " are not modelled");
  auto Factor = [&](unsigned I) {
    Matrix M =
        gatherFactor(First, !I, 2 * I + 1, factorType(First, 2 * I), 16, 128);
    if (!Blocks)
      return M;
    unsigned Half = First.get<unsigned>(6 + 3 * I) % 2;
    M.scaleBlocks(
        !I, Blocks, scaleType(First, I), [&](unsigned Line, unsigned Block) {
          return First.peers()[16 * Half + Line].operand(8 + 3 * I) + Block;
        });
    return M;
  };
  Matrix Left = Factor(0), Right = Factor(1);
  addProduct(First, Left, Right, /*Operand=*/5, /*Run=*/8);
}

Model modelAMDGPUScaledMatrix(const Callee &C) {
  if (C.Name.starts_with("mfma.") && C.Target.Version == 0x950) {
    unsigned Lines = C.Name.contains("32x32x64") ? 32 : 16;
    return tracks([=](Lane &L) { runMFMA(L, Lines, 2048 / Lines); }, WholeWave);
  }
  if (C.Name.starts_with("wmma.") && C.Target.Version >> 4 == 0x125) {
    unsigned Blocks = C.Name.contains("scale") ? C.OperandSizes[8] : 0;
    return tracks([=](Lane &L) { runWMMA(L, Blocks); }, WholeWave);
  }
  return std::nullopt;
}

} // namespace tessera::sim
