//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rules of a tensor map.
///
//===----------------------------------------------------------------------===//

#include "Program/TensorMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

/// By CUtensorMapDataType.
static constexpr StringLiteral ElementNames[] = {
    "u8",  "u16",  "u32", "s32",  "u64",  "s64", "f16", "f32",
    "f64", "bf16", "f32", "tf32", "tf32", "u4",  "u4"};
constexpr unsigned PaddedNibbles = 14;

PTXType TensorMap::element() const {
  return *PTXType::parse(ElementNames[Type]);
}

unsigned TensorMap::chunkBytes() const {
  return Type == PaddedNibbles ? 8 : 16;
}

std::string TensorMap::findProblem() const {
  if (Type >= std::size(ElementNames) || Interleave || SwizzleMode > 4)
    return "6-bit types, interleaving, and swizzles that flip or move 64 bytes "
           "are not modelled";
  if (Rank < 1 || Rank > MaxRank)
    return formatv("the rank {0} is not from 1 to {1}", Rank, MaxRank);
  if (!Address || reinterpret_cast<uintptr_t>(Address) % 16)
    return "the address is null, or no multiple of 16";
  for (unsigned I = 0; I < Rank; ++I) {
    if (I && (Strides[I - 1] % 16 || Strides[I - 1] >> 40))
      return formatv("the stride {0} is no multiple of 16 bytes below 2^40",
                     Strides[I - 1]);
    if (Box[I] < 1 || Box[I] > 256)
      return formatv("the box's side {0} is not from 1 to 256", Box[I]);
    if (Steps[I] < 1 || Steps[I] > 8)
      return "an element stride is not from 1 to 8";
  }
  if (element().Bits == 4 && LastIndex[0] % 2 == 0)
    return "a row of 4-bit elements must have an even length";
  if (Type == PaddedNibbles && (Box[0] != 128 || (LastIndex[0] + 1) % 128 ||
                                reinterpret_cast<uintptr_t>(Address) % 32 ||
                                any_of(ArrayRef(Strides).take_front(Rank - 1),
                                       [](uint64_t S) { return S % 32; })))
    return "padded 4-bit elements need a box 128 wide, rows that are a "
           "multiple of that, and an address and strides that are multiples of "
           "32";
  unsigned Row = rowBytes();
  if (Row % 16 || Box[0] * element().Bits % 8)
    return formatv(
        "the box's inner side has {0} bytes, which is no multiple of 16", Row);
  if (SwizzleMode && Row > swizzle().Width)
    return formatv(
        "the box's inner side has {0} bytes, and the swizzle only {1}", Row,
        swizzle().Width);
  if (Fill > unsigned(element().isFloat()))
    return "only floating types can be filled with NaN";
  return "";
}

} // namespace tessera::sim
