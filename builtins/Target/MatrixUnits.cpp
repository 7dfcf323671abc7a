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
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace tessera {
namespace {

Layout tileOf(const MatrixUnit &Unit, FragmentUse Role, Element Type) {
  for (const TileLayout &Tile : Unit.Tiles)
    if (Tile.Role == Role && (Tile.Bits == 0 || Tile.Bits == bitsOf(Type)))
      return Layout::parse(Tile.Text);
  assert(Role == FragmentUse::PerRow && "a unit lacks a layout");
  return tileOf(Unit, FragmentUse::Accumulator, Type);
}

Layout operandLayout(const MatrixUnit &Unit, const Fragment &F,
                     bool AllowCopies) {
  Layout Tile = tileOf(Unit, FragmentUse::A, F.Type);
  Coord Size{F.rows(), F.columns()};
  if (F.Role == FragmentUse::A)
    return Tile.fittedTo(Size, AllowCopies);
  // An instruction wants a column's elements in consecutive registers.
  sort(Tile.Elements);
  return Tile.fittedTo(Size.transposed(), AllowCopies).transposed();
}

Layout sumLayout(const MatrixUnit &Unit, const Fragment &F) {
  Layout Tile = tileOf(Unit, F.Role, F.Type);
  Coord Size{F.Size.M, F.Size.N};
  // 8x32 is the transpose of 32x8, which NVIDIA's 16x8 instructions fill.
  Layout Sums =
      Size.Row < Unit.TileEdge && Size.Row < Size.Col
          ? Tile.fittedTo(Size.transposed(), /*AllowCopies=*/false).transposed()
          : Tile.fittedTo(Size, /*AllowCopies=*/false);
  return F.Role == FragmentUse::PerRow ? Sums.rowsOnly() : Sums;
}

/// How many arguments \p I passes for a matrix of \p Type in the layout \p
/// Text.
unsigned argumentsFor(Packing How, StringRef Text, Element Type) {
  unsigned Elements = Layout::parse(Text).size();
  return How == Packing::Registers ? Elements * std::min(bitsOf(Type), 32U) / 32
                                   : 1;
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

  // Any types do for counting the parameters of an overloaded intrinsic.
  LLVMContext Context;
  SmallVector<Type *> Overloads(2, Type::getInt32Ty(Context));
  unsigned Given = Signature.Arguments.size() - 3 +
                   argumentsFor(Signature.Factors, Form.A, A) +
                   argumentsFor(Signature.Factors, Form.B, B) +
                   argumentsFor(Signature.Sums, Form.D, Sum);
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
  Layout Result = F.isOperand() ? operandLayout(*this, F, CopiesNarrowOperands)
                                : sumLayout(*this, F);
  assertValid(Result, Coord{F.rows(), F.columns()}, WaveSize);
  return Result;
}

Layout MatrixUnit::factorLayoutOf(const Fragment &F) const {
  return operandLayout(*this, F, /*AllowCopies=*/true);
}

Error MatrixUnit::verify() const {
  for (const TileLayout &Tile : Tiles) {
    Layout L = Layout::parse(Tile.Text);
    if (Error E = L.verify({TileEdge, TileEdge}, WaveSize))
      return fail("{0}: '{1}': {2}", Name, Tile.Text, toString(std::move(E)));
    if (Tile.Role == FragmentUse::Accumulator &&
        is_contained(L.LaneBits, Coord()))
      return fail("{0}: '{1}': an accumulator has copies", Name, Tile.Text);
  }

  Shape Size{TileEdge, TileEdge, TileEdge};
  for (const MatrixInstruction &I : Instructions) {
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
    if (!IsDirect(false) && !IsDirect(true))
      return fail("{0}: {1}: it does not multiply the unit's tiles as they lie",
                  Name, Called);
  }
  return Error::success();
}

} // namespace tessera
