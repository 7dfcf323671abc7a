//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Derives each fragment's layout from the tables, and verifies their rows.
///
//===----------------------------------------------------------------------===//

#include "Target/MatrixUnits.h"
#include "IR/Verify.h"
#include "Target/Covering.h"
#include "Target/Processor.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace tessera {
namespace {

Layout tileOf(const MatrixUnit &Unit, FragmentUse Role, const Fragment &F) {
  for (const TileLayout &Tile : Unit.Tiles)
    if (Tile.Role == Role && (Tile.Bits == 0 || Tile.Bits == bitsOf(F.Type)) &&
        (!Tile.Depth || (isFormat(F.Type) && F.Size.K % Tile.Depth == 0)))
      return Layout::parse(Tile.Text);
  assert(Role > FragmentUse::Accumulator && "a unit lacks a layout");
  return tileOf(Unit, FragmentUse::Accumulator, F);
}

/// "Outer x K".
Layout operandLayout(const MatrixUnit &Unit, const Fragment &F,
                     bool AllowCopies) {
  if (F.IsInterleaved) {
    // Each 16 bits lie where an f16 would, and hold that element of the tiles
    // side by side.
    unsigned Count = 16 / bitsOf(F.Type), Edge = Unit.TileEdge;
    Layout Units = operandLayout(
        Unit, {F.Role, {F.Size.M, F.Size.N, F.Size.K / Count}, Element::F16},
        AllowCopies);
    Layout Result{{}, Units.LaneBits};
    for (Coord E : Units.Elements)
      for (unsigned I = 0; I != Count; ++I)
        Result.Elements.push_back(
            {E.Row, (E.Col / Edge * Count + I) * Edge + E.Col % Edge});
    return Result;
  }
  Layout Tile = tileOf(Unit, FragmentUse::A, F);
  // An instruction wants a column's elements in consecutive registers.
  if (F.isRight())
    sort(Tile.Elements);
  return Tile.fittedTo({F.isRight() ? F.Size.N : F.Size.M, F.Size.K},
                       AllowCopies);
}

Layout oriented(const Fragment &F, const Layout &OuterFirst) {
  return F.isRight() ? OuterFirst.transposed() : OuterFirst;
}

Layout sumLayout(const MatrixUnit &Unit, const Fragment &F) {
  Layout Tile = tileOf(Unit, F.Role, F);
  Coord Size{F.Size.M, F.Size.N};
  // 8x32 is the transpose of 32x8, which NVIDIA's 16x8 instructions fill.
  Layout Sums =
      Size.Row < Unit.TileEdge && Size.Row < Size.Col
          ? Tile.fittedTo(Size.transposed(), /*AllowCopies=*/false).transposed()
          : Tile.fittedTo(Size, /*AllowCopies=*/false);
  if (F.Role == FragmentUse::PerColumn)
    return Sums.transposed().rowsOnly().transposed();
  return F.Role == FragmentUse::PerRow ? Sums.rowsOnly() : Sums;
}

/// How many arguments \p I passes for a matrix in the layout \p Text.
unsigned argumentsFor(Packing How, StringRef Text, unsigned Bits) {
  unsigned Elements = Layout::parse(Text).size();
  return How == Packing::Registers ? Elements * std::min(Bits, 32U) / 32 : 1;
}

} // namespace

bool MatrixInstruction::canSaturate() const {
  return Saturating != Intrinsic::not_intrinsic ||
         is_contained(Signature.Arguments, InstructionArgument::Saturates);
}

Error MatrixInstruction::verify(unsigned WaveSize) const {
  auto [M, N, K] = Form.Size;
  for (auto [Text, Size] :
       {std::pair(Form.A, Coord{M, K}), std::pair(Form.B, Coord{K, N}),
        std::pair(Form.D, Coord{M, N})})
    if (Error E = Layout::parse(Text).verify(Size, WaveSize))
      return E;

  if (Scales)
    for (auto [Text, Size] :
         {std::pair(Scales->A, Coord{M, K / Scales->Block}),
          std::pair(Scales->B, Coord{K / Scales->Block, N})})
      if (Error E = Layout::parse(Text).verify(Size, WaveSize))
        return E;

  // Any types do for counting the parameters of an overloaded intrinsic.
  LLVMContext Context;
  SmallVector<Type *> Overloads(3, Type::getInt32Ty(Context));
  unsigned Least = Scales && Scales->TakesBytes ? 8 : 0;
  unsigned Given =
      Signature.Arguments.size() - 3 +
      argumentsFor(Signature.Factors, Form.A, std::max(bitsOf(A), Least)) +
      argumentsFor(Signature.Factors, Form.B, std::max(bitsOf(B), Least)) +
      argumentsFor(Signature.Sums, Form.D, bitsOf(Sum));
  for (llvm::Intrinsic::ID ID : {Intrinsic, Saturating})
    if (ID &&
        Intrinsic::getType(Context, ID, Overloads)->getNumParams() != Given)
      return fail("its intrinsic does not take {0} arguments", Given);
  return Error::success();
}

const MatrixUnit *MatrixUnit::of(const Processor &P, unsigned TileEdge) {
  for (const MatrixUnit &Unit : all())
    if (Unit.WaveSize == P.waveSize() && Unit.TileEdge == TileEdge &&
        P.meets(Unit.Needs))
      return &Unit;
  return nullptr;
}

Layout MatrixUnit::layoutOf(const Fragment &F) const {
  Layout Result =
      F.isOperand() ? oriented(F, operandLayout(*this, F, CopiesNarrowOperands))
      : F.isScale() ? oriented(F, operandLayout(*this, F, /*AllowCopies=*/true)
                                      .withColumns(F.Size.K / F.Block))
                    : sumLayout(*this, F);
  assertValid(Result, Coord{F.rows(), F.columns()}, WaveSize);
  return Result;
}

Layout MatrixUnit::factorLayoutOf(const Fragment &F) const {
  return oriented(F, operandLayout(*this, F, /*AllowCopies=*/true));
}

Error MatrixUnit::verify() const {
  for (const TileLayout &Tile : Tiles) {
    Layout L = Layout::parse(Tile.Text);
    if (Error E =
            L.verify({TileEdge, std::max(Tile.Depth, TileEdge)}, WaveSize))
      return fail("{0}: '{1}': {2}", Name, Tile.Text, toString(std::move(E)));
    if (Tile.Role == FragmentUse::Accumulator &&
        is_contained(L.LaneBits, Coord()))
      return fail("{0}: '{1}': an accumulator has copies", Name, Tile.Text);
  }

  for (const MatrixInstruction &I : Instructions) {
    if (!compat::isAvailable(I.Intrinsic))
      continue;
    Shape Size{TileEdge, TileEdge, TileEdge};
    StringRef Called = Intrinsic::getBaseName(I.Intrinsic);
    if (Error E = I.verify(WaveSize))
      return fail("{0}: {1}: {2}", Name, Called, toString(std::move(E)));
    auto IsDirect = [&](bool IsTransposed) {
      std::optional<Covering> C = Covering::of(
          *this, I.Form, {FragmentUse::A, Size, IsTransposed ? I.B : I.A},
          {FragmentUse::B, Size, IsTransposed ? I.A : I.B},
          {FragmentUse::Accumulator, Size, I.Sum}, IsTransposed);
      return C && !C->shufflesSums();
    };
    if (!I.Scales && !IsDirect(false) && !IsDirect(true))
      return fail("{0}: {1}: it does not multiply the unit's tiles as they lie",
                  Name, Called);
  }
  return Error::success();
}

} // namespace tessera
