//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// TMA's copies of a box of a tensor, and the instructions that change a map.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "Program/TensorMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

constexpr unsigned MapBytes = 128, Chunk = 16;

static TensorMap readMap(Lane &L, const char *Address, Space Where) {
  L.read(Address, {MapBytes, 64, Where});
  if (isUnwritten(Address, MapBytes))
    L.reportUnwritten("a tensor map");
  TensorMap Map;
  std::memcpy(static_cast<void *>(&Map), Address, sizeof Map);
  if (Map.Mark != TensorMap::Encoded)
    L.report(formatv("there is no tensor map at {0}: cuTensorMapEncodeTiled "
                     "must have succeeded",
                     L.describe(Address)));
  return Map;
}

static TensorMap fetchMap(Lane &L, const char *Address, unsigned Rank) {
  if (StackRange.contains(Address) || SharedRange.contains(Address))
    L.report("a tensor map must be in global or constant memory, and this is a "
             "copy: make the parameter const __grid_constant__, and pass its "
             "address",
             "\n  note: under Clang, CUTLASS does so only with "
             "-DCUTLASS_GRID_CONSTANT=__grid_constant__");
  TensorMap Map = readMap(L, Address, Space::Generic);
  if (std::string Problem = Map.findProblem(); !Problem.empty())
    L.report("bad tensor map: " + Problem);
  if (Map.Rank != Rank)
    L.report(formatv("{0} is given a tensor map of rank {1}", L.action().Name,
                     Map.Rank));
  return Map;
}

/// Cuts the box whose corner is operand \p Corner into chunks, from the tensor
/// to \p Tile.
static std::vector<BulkCopy::Piece> cutBox(Lane &L, const TensorMap &Map,
                                           unsigned Corner, char *Tile) {
  int64_t Bits = Map.element().Bits, Used = Map.chunkBytes();
  int64_t Left = L.get<int>(Corner) * Bits / 8;
  int64_t Width = (int64_t(Map.LastIndex[0]) + 1) * Bits / 8;
  if (L.get<int>(Corner) * Bits % 128)
    L.report(
        formatv("misaligned access: the box of {0} starts {1} bytes into a "
                "row, which is no multiple of 16",
                L.action().Name, Left));
  unsigned Row = Map.rowBytes();
  unsigned Pitch = std::max(Row, Map.swizzle().Width);
  uint64_t Rows = 1;
  for (unsigned D = 1; D < Map.Rank; ++D)
    Rows *= divideCeil(Map.Box[D], Map.Steps[D]);
  L.check(Tile, {Rows * Pitch, 128, Space::Cluster});

  std::vector<BulkCopy::Piece> Pieces;
  for (uint64_t R = 0; R < Rows; ++R) {
    bool IsInside = true;
    uintptr_t Line = reinterpret_cast<uintptr_t>(Map.Address);
    for (uint64_t D = 1, Rest = R; D < Map.Rank; ++D) {
      unsigned Count = divideCeil(Map.Box[D], Map.Steps[D]);
      uint64_t Index = L.get<int>(Corner, D) + Rest % Count * Map.Steps[D];
      Rest /= Count;
      IsInside &= Index <= Map.LastIndex[D];
      Line += Index * Map.Strides[D - 1];
    }
    for (unsigned At = 0; At < Row; At += Chunk) {
      int64_t X = Left + At / Chunk * Used;
      uintptr_t To = Map.swizzle().place(reinterpret_cast<uintptr_t>(Tile) +
                                         R * Pitch + At);
      Pieces.push_back(
          {reinterpret_cast<char *>(To), reinterpret_cast<char *>(Line + X),
           unsigned(Used),
           unsigned(IsInside && X >= 0 ? std::clamp<int64_t>(Width - X, 0, Used)
                                       : 0)});
    }
  }
  return Pieces;
}

/// The operands are the tile, the map, the corner and the mbarrier.
static void loadBox(Lane &L, BulkCopy C, unsigned Rank, bool IsMulticast) {
  TensorMap Map = fetchMap(L, L.get<char *>(1), Rank);
  C.Pieces = cutBox(L, Map, 2, L.get<char *>(0));
  // These bits are a NaN in every floating type.
  for (unsigned I = 0; I < Chunk && Map.Fill; ++I)
    C.Fill[I] = I % 2 ? '\x7f' : '\xf7';
  if (Map.element().Name == "tf32")
    C.Combine = [](char *To, const char *From, unsigned Size) {
      for (unsigned E = 0; E < Size / 4; ++E)
        encode(Format::TF32, decode(Format::F32, From, E), To, E);
    };
  issue(L, std::move(C), 3, IsMulticast);
}

/// The operands are the map, the corner and the tile.
static void storeBox(Lane &L, BulkCopy C, unsigned Rank, StringRef Reduction) {
  TensorMap Map = fetchMap(L, L.get<char *>(0), Rank);
  for (unsigned D = 0; D < Rank; ++D)
    if (L.get<int>(1, D) < 0)
      L.report(L.action().Name + " may not start at a negative coordinate");
  for (const BulkCopy::Piece &P : cutBox(L, Map, 1, L.get<char *>(2)))
    if (P.Read)
      C.Pieces.push_back({const_cast<char *>(P.From), P.To, P.Read, P.Read});
  if (C.IsReduction && !(C.Combine = reductionOf(Reduction, Map.element())))
    L.report(formatv("{0} does not apply to {1}", L.action().Name,
                     Map.element().Name));
  issue(L, std::move(C), 0, false);
}

Model modelTensorCopy(Instruction &I, BulkCopy Form) {
  I.allow({"tile", "cta_group::1"});
  StringRef Dimensions = I.oneOf({"1d", "2d", "3d", "4d", "5d"});
  bool Loads = Form.To != Space::Global;
  bool IsMulticast = Loads && I.has("multicast::cluster");
  unsigned Rank = Dimensions.empty() ? 0 : Dimensions[0] - '0';
  if (!I.takes(3 + Loads + IsMulticast + I.allowCacheHints()) ||
      I.OperandSizes[1 + Loads] != 4 * Rank || (Loads && Form.IsReduction))
    return std::nullopt;
  Form.IsTensor = true;
  Form.MaySignalPeer =
      Loads && I.Target.hasTensorMemory() && I.has("cta_group::2");
  if (Loads)
    return Operation{Alone,
                     [=](Lane &L) { loadBox(L, Form, Rank, IsMulticast); }};
  return Operation{Alone, [=, Reduction = I.oneOf({"add", "min", "max", "and",
                                                   "or", "xor", "inc", "dec"})
                                              .str()](Lane &L) {
                     storeBox(L, Form, Rank, Reduction);
                   }};
}

/// The operands are the map, for some fields a dimension, and the value.
static void replaceField(Lane &L, StringRef Field, Space Where) {
  char *Address = L.get<char *>(0);
  TensorMap Map = readMap(L, Address, Where);
  uint64_t Value = L.integer(L.numOperands() - 1);
  uint64_t D = L.numOperands() == 3 ? L.integer(1) : 0;
  bool IsStride = Field == "global_stride";
  if (D >= TensorMap::MaxRank - IsStride)
    L.report(formatv("a tensor map has no {0} {1}", Field, D));
  if (Field == "global_address")
    Map.Address = reinterpret_cast<char *>(Value);
  else if (IsStride)
    Map.Strides[D] = Value;
  else if (Field == "global_dim")
    Map.LastIndex[D] = Value - 1;
  else if (Field == "box_dim")
    Map.Box[D] = Value;
  else if (Field == "element_stride")
    Map.Steps[D] = std::min<uint64_t>(Value, UINT8_MAX);
  else if (Field == "rank")
    Map.Rank = Value + 1;
  else
    (Field == "swizzle_mode" ? Map.SwizzleMode : Map.Fill) = Value;
  constexpr std::array<char, sizeof Map> Written = {};
  L.write(Address, &Map, Written.data(), {sizeof Map, 1, Where, true});
}

static void publishMap(Lane &L, Scope Reach) {
  const char *From = L.get<char *>(1);
  L.read(From, {MapBytes, MapBytes, Space::Shared});
  L.write(L.get<char *>(0), From, shadowOf(From),
          {MapBytes, MapBytes, Space::Global, true}, nullptr, L.Active);
  for (Lane &Each : L.peers())
    fence(Each, {Reach, false, true});
}

Model modelTensorMap(Instruction &I) {
  if (!I.Target.hasBulkCopy())
    return std::nullopt;
  if (I.has("cp_fenceproxy") && I.takes(3)) {
    I.allow({"tensormap::generic", "release", "sync", "aligned"});
    return Operation{WholeWave, [Reach = I.scope(Scope::Grid)](Lane &L) {
                       publishMap(L, Reach);
                     }};
  }
  I.allow({"tile", "b1024"});
  StringRef Field =
      I.oneOf({"global_address", "global_stride", "global_dim", "box_dim",
               "element_stride", "rank", "swizzle_mode", "fill_mode"});
  if (!I.has("replace") || Field.empty() || !I.takes(2, 3))
    return std::nullopt;
  return Operation{Alone, [Field = Field.str(), Where = I.space()](Lane &L) {
                     replaceField(L, Field, Where);
                   }};
}

} // namespace tessera::sim::ptx
