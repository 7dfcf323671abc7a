//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's ldmatrix loads up to four blocks of eight 16-byte rows, one block
/// into each register. Lane l names row l % 8 of block l / 8. It receives word
/// l % 4 of row l / 4 of every block; with .trans, of the transposed block.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Memory.h"
#include "Lower/Wmma/Pointers.h"

using namespace llvm;

namespace tessera {

/// The layout of one register that ldmatrix fills.
static Layout blockLayout(unsigned ElementBytes, bool Trans) {
  if (Trans)
    return Layout::parse("r0 | r1 r2 c0 c1 c2");
  if (ElementBytes == 1)
    return Layout::parse("c0 c1 | c2 c3 r0 r1 r2");
  return Layout::parse(ElementBytes == 2 ? "c0 | c1 c2 r0 r1 r2"
                                         : "| c0 c1 r0 r1 r2");
}

/// Where each register's block starts, if \p L consists of such blocks.
static SmallVector<Coord> blockOrigins(const Layout &L, const Layout &Block) {
  if (L.LaneBits != Block.LaneBits || L.size() % Block.size())
    return {};
  SmallVector<Coord> Origins;
  for (auto [Index, E] : enumerate(L.Elements)) {
    if (Index % Block.size() == 0)
      Origins.push_back(E);
    if (E != Origins.back() + Block.Elements[Index % Block.size()])
      return {};
  }
  return Origins;
}

/// Takes as many of \p Origins as one instruction can load. \returns the row
/// that each lane names, relative to the first origin, and the count.
static std::pair<Layout, unsigned> nextGroup(ArrayRef<Coord> Origins) {
  Layout Rows = Layout::parse("| r0 r1 r2 0 0");
  auto IsBit = [](Coord C) { return popcount(C.Row) + popcount(C.Col) == 1; };
  if (Origins.size() < 2 || !IsBit(Origins[1] - Origins[0]))
    return {Rows, 1};
  Rows.LaneBits[3] = Origins[1] - Origins[0];
  if (Origins.size() < 4 || !IsBit(Origins[2] - Origins[0]) ||
      Origins[3] != Origins[2] + Rows.LaneBits[3])
    return {Rows, 2};
  Rows.LaneBits[4] = Origins[2] - Origins[0];
  return {Rows, 4};
}

Value *tryLoadMatrix(Wave &W, const Access &A, const Layout &L) {
  if (A.ElementBytes > 4)
    return nullptr;
  bool Trans = A.ElementBytes == 2 && L.LaneBits[0].Row != 0;
  SmallVector<Coord> Origins =
      blockOrigins(L, blockLayout(A.ElementBytes, Trans));
  if (Origins.empty())
    return nullptr;

  Builder &B = W.B;
  Type *Shared = B.getPtrTy(SharedSpace);
  SmallVector<Value *> Registers;
  while (Registers.size() != Origins.size()) {
    ArrayRef<Coord> Left = ArrayRef(Origins).drop_front(Registers.size());
    auto [Rows, Count] = nextGroup(Left);
    Value *Address = A.advance(
        B, B.CreateAddrSpaceCast(A.laneAddress(W, Rows), Shared), Left.front());
    Function *Load =
        intrinsic(B,
                  "nvvm.ldmatrix.sync.aligned.m8n8.x" + Twine(Count) +
                      (Trans ? ".trans" : "") + ".b16",
                  Shared);
    append_range(Registers, resultRegisters(B, callWaveWide(B, Load, Address)));
  }
  return fromRegisters(B, Registers, A.ElementType);
}

} // namespace tessera
