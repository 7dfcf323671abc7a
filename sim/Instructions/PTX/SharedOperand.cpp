//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The addresses that a descriptor stands for, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/SharedOperand.h"

using namespace llvm;

namespace tessera::sim::ptx {

static unsigned field(uint64_t Descriptor, unsigned Bit) {
  return (Descriptor >> Bit & 0x3fff) * SharedOperand::Chunk;
}

/// wgmma has only the upper two of the three bits that choose one.
static Swizzle swizzleOf(uint64_t Descriptor, const GPU &Target) {
  unsigned Mode = Descriptor >> 62, FirstLine = Descriptor >> 49 & 7;
  if (Target.hasTensorMemory() && Descriptor >> 61 == 1)
    return {128, 32, FirstLine};
  return {Mode ? 256U >> Mode : 16, 16, FirstLine};
}

SharedOperand::SharedOperand(const Block &Owner, uint64_t Descriptor,
                             Format Type, bool IsTransposed, bool IsPadded)
    : Window(Owner.window()), Start(field(Descriptor, 0)),
      Leading(field(Descriptor, 16)), Stride(field(Descriptor, 32)),
      Pattern(swizzleOf(Descriptor, Owner.grid().Target)), Type(Type),
      PerChunk(IsPadded ? Chunk : 8 * Chunk / bitsOf(Type)),
      IsTransposed(IsTransposed) {}

/// An atom is a few runs, each as wide as the swizzle. A run lies along K, or
/// if the operand is transposed, across the lines.
const char *SharedOperand::chunkAt(unsigned Line, unsigned K) const {
  unsigned Run = IsTransposed ? K : Line,
           Along = (IsTransposed ? Line : K) / PerChunk * Chunk;
  unsigned Width = Pattern.Width, Runs = 128 / Pattern.Unit;
  bool AreSwapped = IsTransposed && Width == Chunk;
  return Window +
         Pattern.place(Start + Run % Runs * Width +
                       Run / Runs * (AreSwapped ? Leading : Stride) +
                       Along % Width +
                       Along / Width * (AreSwapped ? Stride : Leading));
}

void SharedOperand::gatherInto(Matrix &M, unsigned At, unsigned First,
                               unsigned Count, bool AsRows) const {
  unsigned LineStep = AsRows ? M.Columns : 1, TermStep = AsRows ? 1 : M.Columns;
  forEachChunk(First, Count, [&](const char *Bytes, unsigned Line, unsigned K) {
    bool MayBeUnwritten = isUnwritten(Bytes, Chunk);
    for (unsigned E = 0; E < PerChunk && Line + E * IsTransposed < Count; ++E) {
      unsigned Index = (At + Line) * LineStep + K * TermStep +
                       E * (IsTransposed ? LineStep : TermStep);
      M.Values[Index] = decode(Type, Bytes, E);
      if (MayBeUnwritten &&
          isUnwritten(Bytes + E * bitsOf(Type) / 8, sizeOf(Type)))
        M.Unwritten.push_back(Index);
    }
  });
}

} // namespace tessera::sim::ptx
