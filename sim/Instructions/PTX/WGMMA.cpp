//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hopper's asynchronous product, after the PTX ISA's chapter on wgmma.
///
/// A product is computed when its four warps have issued it. It counts as
/// reading shared memory from then until a wait, and Warpgroup.cpp keeps its
/// registers from being used.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/SharedOperand.h"
#include "Instructions/PTX/Warpgroup.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

constexpr unsigned Chunk = SharedOperand::Chunk, RowsOfWarp = 16;

namespace {

/// The operands are the sums, A, B's descriptor, whether to add the sums, the
/// signs of A and B, and whether each that is in shared memory is transposed.
struct Product {
  MatrixProduct OfWarp;
  bool HasSharedA;

  int immediate(const Lane &L, unsigned I, int Default) const {
    return I < L.numOperands() ? L.get<int>(I) : Default;
  }
  void checkUniform(const Warpgroup &Group) const;
  void operator()(Lane &Last) const;
};

} // namespace

void Product::checkUniform(const Warpgroup &Group) const {
  const Lane &First = Group.Waves[0]->Lanes[0];
  for (Wave *W : Group.Waves)
    for (Lane &L : W->Lanes)
      for (unsigned I = HasSharedA ? 1 : 2; I <= 3; ++I) {
        if (isUnwritten(L.operand(I), L.operandSize(I)))
          L.reportUnwritten("an operand of wgmma");
        if (L.integer(I) != First.integer(I))
          L.report(
              formatv("wgmma needs the same {0} in all threads of a warpgroup",
                      I == 3 ? "scale-d" : "descriptors"));
      }
}

static Matrix scaled(Matrix M, int Sign) {
  if (Sign < 0)
    M.scale(-1);
  return M;
}

void Product::operator()(Lane &Last) const {
  Warpgroup &Group = Warpgroup::of(Last);
  if (!Group.join(Last))
    return;
  checkUniform(Group);
  consumeLoads(Group.Waves);
  Lane &Leader = Group.Waves[0]->Lanes[0];
  unsigned N = OfWarp.B.Columns;
  SharedOperand A(Leader.block(), Leader.integer(1), OfWarp.A.Type,
                  HasSharedA && immediate(Leader, 6, 0));
  SharedOperand B(Leader.block(), Leader.integer(2), OfWarp.B.Type,
                  immediate(Leader, 6 + HasSharedA, 0));

  // Each warp starts when it likes, so each must come after the operands'
  // writers. But any warp's wait covers them all, and CUTLASS relies on that.
  Time When = Group.Products++;
  const Access Reading{Chunk, Chunk, Space::Shared};
  for (auto [Index, W] : enumerate(Group.Waves)) {
    Past Seen;
    for (const Lane &L : W->Lanes)
      Seen.join(L.Knows.Seen);
    Lane &First = W->Lanes[0];
    History *H = First.historyOf(SharedRange.data());
    auto Read = [&](bool IsFirstReader) {
      return [&, IsFirstReader](const char *Bytes, unsigned, unsigned) {
        Event E{Bytes,
                Reading,
                Role::Products,
                When,
                1,
                /*IsSilent=*/false,
                /*NeedsProxyFence=*/true,
                &Seen};
        if (IsFirstReader)
          First.check(Bytes, Reading);
        if (H)
          H->check(First, E);
        if (H && IsFirstReader)
          H->record(Leader, E);
        if (IsFirstReader)
          First.noteIfUnwritten(Bytes, Chunk);
      };
    };
    if (HasSharedA)
      A.forEachChunk(Index * RowsOfWarp, RowsOfWarp, Read(true));
    B.forEachChunk(0, N, Read(Index == 0));
  }

  Matrix Right = scaled(B.gather(0, N, false), immediate(Leader, 5, 1));
  for (auto [Index, W, State] : enumerate(Group.Waves, Group.Warps)) {
    Matrix Left = HasSharedA ? A.gather(Index * RowsOfWarp, RowsOfWarp, true)
                             : OfWarp.A.gather(W->Lanes, 'A');
    OfWarp.run(W->Lanes, scaled(std::move(Left), immediate(Leader, 4, 1)),
               Right,
               Leader.integer(3) ? OfWarp.C.gather(W->Lanes, 'C')
                                 : Matrix::zeros(RowsOfWarp, N));
    State.LastProduct = State.Now += 2;
    State.InFlight.push_back({State.Now, When, Leader.here()});
  }
  Group.release();
}

static Model modelProduct(Instruction &I) {
  auto [M, N, K] = I.shape();
  auto D = I.format(0), A = I.format(1), B = I.format(2);
  if (!D || !A || !B || bitsOf(*D) < 16 || bitsOf(*A) != bitsOf(*B) ||
      M != 64 || !N || N % 8 || K * bitsOf(*A) != 256 || bitsOf(*A) < 8 ||
      !I.takes(4, 8))
    return std::nullopt;
  Product P{productOfWarp({RowsOfWarp, N, K}, *A, *B, *D, *D),
            I.OperandSizes[1] == 8};
  P.OfWarp.C.Operand = 0;
  P.OfWarp.A.Operand = 1;
  P.OfWarp.Sums.Saturates = I.has("satfinite");
  unsigned Operands = !isFloat(*A)       ? 4
                      : bitsOf(*A) == 16 ? 7 + P.HasSharedA
                                         : 6;
  if (!I.takes(Operands) || I.OperandSizes[0] != P.OfWarp.C.bytes() ||
      I.ResultSize != P.OfWarp.D.bytes() ||
      (!P.HasSharedA && I.OperandSizes[1] != P.OfWarp.A.bytes()))
    return std::nullopt;
  return tracks(P, WholeWave);
}

static void waitForGroups(Lane &L) {
  Warp &W = Warpgroup::warpOf(L);
  for (; W.Groups.size() > L.get<unsigned>(0); W.Groups.pop_front())
    W.Ended = W.Groups.front();
  Past Over;
  for (; !W.InFlight.empty() && W.InFlight.front().Stamp <= W.Ended;
       W.InFlight.pop_front())
    if (W.InFlight.size() == 1 || W.InFlight[1].Stamp > W.Ended)
      Over.All.raise(Warpgroup::of(L).Waves[0]->Lanes[0].agent(Role::Products),
                     1, W.InFlight.front().When + 1);
  scatter(Over, L.wave(), L.Active);
  if (W.InFlight.empty())
    W.Kept.clear();
}

Model modelWGMMA(Instruction &I) {
  I.allow({"sync", "aligned"});
  if (I.Target.Name != "sm_90a")
    return std::nullopt;
  if (I.has("fence"))
    return Operation{WholeWave, [](Lane &L) {
                       Warp &W = Warpgroup::warpOf(L);
                       W.LastFence = W.Now += 2;
                       W.Read.clear();
                     }};
  if (I.has("commit_group"))
    return Operation{WholeWave, [](Lane &L) {
                       Warp &W = Warpgroup::warpOf(L);
                       W.Groups.push_back(W.LastProduct);
                     }};
  if (I.has("wait_group") && I.takes(1))
    return Operation{WholeWave, waitForGroups};
  return I.has("mma_async") ? modelProduct(I) : std::nullopt;
}

} // namespace tessera::sim::ptx
