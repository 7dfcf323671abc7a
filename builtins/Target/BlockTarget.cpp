//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The GPUs' shared memory and its swizzles, and the places of a team's waves.
///
//===----------------------------------------------------------------------===//

#include "Target/BlockTarget.h"
#include "IR/Verify.h"
#include "Target/SharedLoads.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

using namespace llvm;

namespace tessera {
namespace {

struct MemoryRow {
  StringLiteral Needs;
  unsigned Kilobytes, Dies = 1;
};

// clang-format off
constexpr MemoryRow MemoryRows[] = {
    {"sm_120", 99}, {"sm_90", 227}, {"sm_87 !sm_88", 163}, {"sm_86", 99},
    {"sm_80", 163}, {"sm_75", 64},  {"sm_70", 96},         {"nvptx", 48},
    {"gfx1250-insts", 320}, {"gfx950-insts", 160, 8}, {"gfx940-insts", 64, 8},
    {"gfx7-insts", 64},     {"ci-insts", 64},         {"amdgcn", 32},
    // The host of a CUDA or HIP program refuses no stage.
    {"", 1 << 20}};

/// NVIDIA's swizzles are those of TMA and wgmma. AMD's are chosen so that the
/// lanes that the LDS serves together reach different banks, for 16-bit A and B
/// in either order. docs/profile.md says which lanes those are.
struct SwizzleRow {
  StringLiteral Needs;
  /// For lines of 32, 64 and 128 bytes.
  uint8_t Flips[3][7];
};
constexpr SwizzleRow SwizzleRows[] = {
    {"nvptx",         {{1},       {1, 2},          {1, 2, 4}}},
    {"gfx1250-insts", {{0, 1},    {0, 2, 1},       {0, 2, 4, 1}}},
    {"gfx12-insts",   {{1, 2, 4}, {1, 2, 4, 5, 4}, {4, 1, 2, 4, 5, 4}}},
    {"gfx11-insts",   {{2, 1, 4}, {1, 4, 2, 2, 1}, {1, 2, 1, 4, 4, 2}}},
    {"gfx950-insts",  {{0, 1},    {0, 2, 3},       {0, 4, 2, 3}}},
    {"",              {{0, 1},    {1, 2, 4, 4, 0, 1}, {4, 1, 2, 4, 4, 0, 1}}}};
// clang-format on

/// The feeds that have the operation \p What, as a set of bits.
unsigned feedsOf(BlockOp::Kind What) {
  auto Bit = [](Feed F) { return 1U << static_cast<unsigned>(F); };
  if (What >= BlockOp::Elect || What == BlockOp::StoreBoxes)
    return Bit(Feed::Boxes);
  if (What >= BlockOp::Copy)
    return ~Bit(Feed::Registers);
  return ~0U;
}

} // namespace

BlockTarget::BlockTarget(const Processor &Machine)
    : Machine(Machine),
      Waves(WaveTarget::withKnownLayouts(Machine, Arrangement::Edge)) {}

Feed BlockTarget::feed() const {
  if (has(Capability::TensorCopy))
    return Feed::Boxes;
  if (has(Capability::AsyncCopy))
    return Feed::Groups;
  return has(Capability::LoadToShared) || has(Capability::AsyncLoadToShared)
             ? Feed::Counted
             : Feed::Registers;
}

unsigned BlockTarget::sharedBytes() const {
  return Machine.firstMet(MemoryRows)->Kilobytes << 10;
}

unsigned BlockTarget::dies() const {
  return Machine.firstMet(MemoryRows)->Dies;
}

ArrayRef<uint8_t> BlockTarget::swizzleOf(const TileType &T) const {
  return Machine.firstMet(SwizzleRows)->Flips[Log2_32(T.lineBytes() / 32)];
}

/// CDNA's 32x32 MFMA has the rate of its 16x16 one, in half as many
/// instructions, which leaves more turns to the vector unit. From gfx942 on it
/// is kept for the kernels that need those turns, to work on rows between their
/// products.
unsigned BlockTarget::unitEdgeFor(const ShareType &S, unsigned Down,
                                  Coord Own) const {
  constexpr unsigned Wide = 32;
  // A lane bit then selects rows that lie 16 * Down apart.
  bool Fits = MatrixUnit::of(Machine, Wide) && isPowerOf2_32(Down) &&
              Own.Row % Wide == 0 && (S.Columns == 1 || Own.Col % Wide == 0);
  return Fits && (S.HasWholeRows || !Machine.meets("gfx940-insts"))
             ? Wide
             : Arrangement::Edge;
}

Arrangement BlockTarget::arrange(const ShareType &S) const {
  constexpr unsigned Edge = Arrangement::Edge;
  unsigned Count = S.Threads / std::max(Waves.waveSize(), 32U);
  unsigned Down = std::gcd(Count, S.Rows / Edge);
  // Unless one instruction reads B for four waves, the squarest share reads
  // least.
  if (!S.HasWholeRows &&
      !((has(Capability::WarpgroupProduct) || has(Capability::TensorMemory)) &&
        Down % 4 == 0)) {
    auto Reads = [&](unsigned D) { return S.Rows / D + S.Columns * D / Count; };
    for (unsigned D : reverse(seq(1U, Down)))
      if (Count % D == 0 && S.Rows / Edge % D == 0 &&
          S.Columns / Edge % (Count / D) == 0 && Reads(D) < Reads(Down))
        Down = D;
  }
  unsigned Across = Count / Down;
  Coord Own{S.Rows / Down, S.Columns / Across};
  bool Weaves = S.Columns != 1 && none_of(SharedLoad::all(), [&](auto &Load) {
                  return Waves.has(Load);
                });
  unsigned UnitEdge = unitEdgeFor(S, Down, Own);
  return {Down,
          Across,
          Own,
          UnitEdge,
          Weaves ? std::gcd(Own.Col / UnitEdge, 4U) : 1,
          has(Capability::TensorMemory) && S.Rows % 128 == 0};
}

Layout BlockTarget::nominalLayoutOf(const ShareType &S) const {
  Arrangement A = arrange(S);
  Layout L = waves(A).layoutOf(
      {FragmentUse::Accumulator,
       {A.Own.Row, std::max(A.Own.Col, A.UnitEdge), A.UnitEdge},
       Element::F32});
  return S.Columns == 1 ? L.rowsOnly() : L;
}

Layout BlockTarget::layoutOf(const ShareType &S) const {
  Arrangement A = arrange(S);
  return nominalLayoutOf(S).renumbered(
      [&](Coord C) { return Coord{A.realRow(C.Row), A.realColumn(C.Col)}; });
}

unsigned BlockTarget::numElements(const ShareType &S) const {
  return has(Capability::Waves) ? nominalLayoutOf(S).size()
                                : divideCeil(S.Rows * S.Columns, S.Threads);
}

bool BlockTarget::storesBoxes(const ShareType &S) const {
  TileType Whole{S.Rows, S.Columns, S.Type};
  return feed() == Feed::Boxes && !errorToBool(Whole.verify()) &&
         arrange(S).Own.Col * bitsOf(S.Type) / 8 % Whole.lineBytes() == 0;
}

FunctionType *BlockTarget::typeOf(const BlockOp &Op,
                                  LLVMContext &Context) const {
  return Op.type(Context, [&](const ShareType &S) { return numElements(S); });
}

Error BlockTarget::check(const BlockOp &Op) const {
  if (!has(Capability::Waves))
    return fail("<tessera/block.h> has no lowering for {0}; name an NVIDIA or "
                "AMD GPU, as in --offload-arch=gfx1100",
                Machine.architecture());
  if (Error E = Waves.checkInstructions())
    return E;
  if (!(feedsOf(Op.What) >> static_cast<unsigned>(feed()) & 1) ||
      (Op.What == BlockOp::MulticastBox && !has(Capability::Multicast)) ||
      (Op.What >= BlockOp::OpenSums && !has(Capability::TensorMemory)) ||
      (Op.What == BlockOp::StoreBoxes && !storesBoxes(Op.Shares[0])))
    return fail("{0} has no '{1}'", Machine.name(), Op.info().Name);
  return Error::success();
}

} // namespace tessera
