//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Takes the first of these ways that the target has:
///
///  1. An instruction with scales. A product with none gives it ones.
///  2. With scales: a product for each block, whose sums are then scaled.
///     Scaling an operand instead could take it out of the range of its type.
///  3. An instruction for the two types.
///  4. An instruction for a wider type, which holds both exactly.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Narrow.h"
#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Instructions.h"
#include "Lower/Wmma/Rearrange.h"
#include "compat/IR.h"
#include "compat/Intrinsics.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace tessera {
namespace {

/// The code of 1 in e8m0.
constexpr unsigned Unity = 127;

Layout outerFirst(const WaveTarget &Target, const Fragment &F) {
  return F.isRight() ? Target.layoutOf(F).transposed() : Target.layoutOf(F);
}

Layout sumLayout(const WaveTarget &Target, Shape Size) {
  return Target.layoutOf({FragmentUse::Accumulator, Size, Element::F32});
}

/// The type whose layouts A and B both take, so that they agree along K.
Element leadingType(Element A, Element B) {
  return bitsOf(A) >= bitsOf(B) ? A : B;
}

Element wideTypeFor(const WaveTarget &Target, Element A, Element B) {
  if (Element Leading = leadingType(A, B); bitsOf(Leading) == 16)
    return Leading;
  auto ReachesSubnormals = [](Element E) {
    return E == Element::E5M2 || E == Element::E5M2FNUZ;
  };
  return Target.has(Capability::FlushesHalfFactors) &&
                 (ReachesSubnormals(A) || ReachesSubnormals(B))
             ? Element::BF16
             : Element::F16;
}

/// Gives \p From the layout \p To by renumbering K, which moves nothing between
/// lanes.
Value *renumberDepth(Builder &B, const Distributed &From, const Layout &To) {
  Layout Renumbered = From.Where;
  auto Ours = From.Where.without({~0U, 0}).Elements,
       Theirs = To.without({~0U, 0}).Elements;
  sort(Ours);
  sort(Theirs);
  for (Coord &E : Renumbered.Elements)
    E.Col = Theirs[find(Ours, Coord{0, E.Col}) - Ours.begin()].Col;
  return pick(B, From.Vector, map_to_vector(To.Elements, [&](Coord E) {
                return Renumbered.indexOf(E);
              }));
}

/// Ways 3 and 4. Both operands have the layouts of their leading type.
Value *multiplyUnscaled(Wave &W, Product P,
                        function_ref<Value *(const Product &)> Multiply) {
  Element A = P.A.Kind.Type, B = P.B.Kind.Type;
  if (planOnUnit(W.Target, P))
    return Multiply(P);
  for (Operand *O : {&P.A, &P.B}) {
    Fragment Given{O->Kind.Role, O->Kind.Size, leadingType(A, B)},
        Wide = O->Kind;
    if (!isInteger(sumTypeOf(A, B)))
      Wide.Type = wideTypeFor(W.Target, A, B);
    else if (isFormat(Wide.Type))
      Wide.Type = Element::S8;
    Value *Widened = castElements(W.B, spread(W.B, O->Vector, O->Kind.Type),
                                  O->Kind.Type, Wide.Type);
    *O = {Wide, renumberDepth(W.B, {outerFirst(W.Target, Given), Widened},
                              outerFirst(W.Target, Wide))};
  }
  return Multiply(P);
}

/// \p V, in vector registers of AMD's, with a value that LLVM does not know.
Value *hide(Builder &B, Value *V, bool KeepsOrder) {
  return callAssembly(B, "", "=v,0", V, KeepsOrder);
}

/// The register that holds the \p Count scales from \p First on, among the \p
/// Length of the strip \p Strip. With no \p Scales, it holds ones.
Value *registerOfScales(Wave &W, Value *Scales, unsigned Strip, unsigned Length,
                        unsigned First, unsigned Count) {
  Builder &B = W.B;
  unsigned Bytes = std::max(Count, 4U);
  if (!Scales)
    return B.getInt(APInt::getSplat(8 * Bytes, APInt(8, Unity)));
  Indices Picked;
  for (unsigned I : seq(First / Bytes * Bytes, First / Bytes * Bytes + Bytes))
    Picked.push_back(I < Length ? static_cast<int>(Strip * Length + I)
                                : PoisonMaskElem);
  Value *Register =
      B.CreateBitCast(B.CreateFreeze(B.CreateShuffleVector(Scales, Picked)),
                      B.getIntNTy(8 * Bytes));
  // AMD's instructions take a constant zero for no scale, and of a scalar
  // register only one byte.
  return W.Target.has(Capability::Shuffle)
             ? Register
             : hide(B, Register, /*KeepsOrder=*/false);
}

/// AMD's back end would make the products of all blocks before it scaled any,
/// and so spill.
void finishHere(Builder &B, MutableArrayRef<Value *> Sums) {
  for (Value *&Sum : Sums)
    Sum = join(
        B, map_to_vector(seq(lengthOf(Sum) / 4), [&](unsigned I) -> Value * {
          return hide(B, part(B, Sum, I, 4), /*KeepsOrder=*/true);
        }));
  compat::callIntrinsic(B, Intrinsic::amdgcn_sched_barrier, {B.getInt32(0)});
}

} // namespace

SmallVector<Value *, 2> factorsOfScales(Builder &B, Value *Scales,
                                        unsigned Block) {
  // A mask on the bytes would send AMDGPU's back end round in circles at -O0.
  if (scaleTypeFor(Block) != Element::E8M0)
    return {B.CreateUnaryIntrinsic(
        Intrinsic::fabs, castElements(B, Scales, Element::E4M3, Element::F32))};
  Type *Int = Scales->getType()->getWithNewType(B.getInt32Ty());
  Type *Float = Int->getWithNewType(B.getFloatTy());
  constexpr unsigned Mantissa = 23, Exponent = 0xffU << Mantissa;
  // The factors' exponents, with their biases, add up to twice this.
  Value *Code = B.CreateZExt(Scales, Int);
  Value *Mean = B.CreateAdd(B.CreateShl(Code, Mantissa - 1),
                            ConstantInt::get(Int, Unity << (Mantissa - 1)));
  Value *Lower = B.CreateAnd(Mean, Exponent);
  Value *Upper = B.CreateSub(B.CreateShl(Mean, 1), Lower);
  // As an exponent, the code of NaN makes an infinity.
  return {B.CreateBitCast(Lower, Float),
          compat::createFMA(
              B, B.CreateBitCast(B.CreateShl(Code, Mantissa), Float),
              Constant::getNullValue(Float), B.CreateBitCast(Upper, Float))};
}

NarrowPlan::NarrowPlan(const WaveTarget &Target, const Fragment &A,
                       const Fragment &B, unsigned Block)
    : Block(Block) {
  auto [M, N, K] = A.Size;
  Layout Sums = sumLayout(Target, A.Size);
  // Of two instructions that are as deep, that with no scales costs less.
  std::pair<unsigned, bool> Best;
  for (const MatrixInstruction &I : Target.unit().Instructions) {
    bool Turns = Layout::parse(I.Form.D).LaneBits != Sums.LaneBits;
    std::pair Merit(I.Form.Size.K, !I.Scales);
    if (I.A != (Turns ? B : A).Type || I.B != (Turns ? A : B).Type ||
        K % I.Form.Size.K || Merit <= Best ||
        (I.Scales ? I.Scales->Block != (Block ? Block : 32) : Block != 0) ||
        !Target.has(I))
      continue;
    Best = Merit;
    Scaled = I.Scales ? &I : nullptr;
    IsTransposed = Turns;
  }

  if (Scaled) {
    Left = {Layout::parse(Scaled->Form.A), Layout::parse(Scaled->Scales->A)};
    Right = {Layout::parse(Scaled->Form.B).transposed(),
             Layout::parse(Scaled->Scales->B).transposed()};
    if (IsTransposed)
      std::swap(Left, Right);
    for (auto [S, Outer] : {std::pair(&Left, M), std::pair(&Right, N)})
      *S = {S->Factor.fittedTo({Outer, K}, /*AllowCopies=*/true),
            S->Scales.fittedTo({Outer, K / Scaled->Scales->Block},
                               /*AllowCopies=*/true)};
    return;
  }
  Shape Piece{M, N, Block ? Block : K};
  auto SideOf = [&](FragmentUse Role, const Layout &Rows) -> Side {
    Layout One = outerFirst(Target, {Role, Piece, leadingType(A.Type, B.Type)});
    return {One.fittedTo({Rows.extent().Row, A.Size.K}, /*AllowCopies=*/true),
            Rows.withColumns(A.Size.K / Piece.K)};
  };
  Left = SideOf(FragmentUse::A, Sums);
  Right = SideOf(FragmentUse::B, Sums.transposed());
}

Value *NarrowPlan::buildScaled(Wave &W, const Product &P, Value *LeftScales,
                               Value *RightScales) const {
  Builder &B = W.B;
  const InstructionForm &Form = Scaled->Form;
  Layout Held = sumLayout(W.Target, P.C.Kind.Size);
  Operand First = P.A, Second = P.B;
  if (IsTransposed) {
    Held = Held.transposed();
    std::swap(First, Second);
    std::swap(LeftScales, RightScales);
  }
  for (Operand *O : {&First, &Second})
    if (Scaled->Scales->TakesBytes && bitsOf(O->Kind.Type) == 4)
      O->Vector = B.CreateShl(spread(B, O->Vector, O->Kind.Type), 2);
  // The instructions' scales have no sign.
  if (Block && scaleTypeFor(Block) != Element::E8M0)
    for (Value **Scales : {&LeftScales, &RightScales})
      *Scales = B.CreateAnd(*Scales, 0x7f);

  Layout Sums =
      Layout::parse(Form.D).fittedTo(Held.extent(), /*AllowCopies=*/false);
  unsigned Down = Held.extent().Row / Form.Size.M,
           Across = Held.extent().Col / Form.Size.N,
           Steps = P.C.Kind.Size.K / Form.Size.K,
           Count = Layout::parse(Scaled->Scales->A).size();
  Value *Start = relayout(W, {Held, P.C.Vector}, Sums);
  SmallVector<Value *> Tiles;
  for (unsigned T = 0; T != Down * Across; ++T)
    Tiles.push_back(part(B, Start, T, Sums.size() / Down / Across));
  for (unsigned Step = 0; Step != Steps; ++Step) {
    auto Factor = [&](const Operand &O, unsigned Strip, unsigned Strips) {
      return part(B, O.Vector, Strip * Steps + Step,
                  lengthOf(O.Vector) / Strips / Steps);
    };
    auto Scales = [&](Value *All, unsigned Strip) {
      return registerOfScales(W, All, Strip, Steps * Count, Step * Count,
                              Count);
    };
    for (auto [T, Tile] : enumerate(Tiles))
      Tile = issue(B, *Scaled,
                   {Factor(First, T / Across, Down),
                    Factor(Second, T % Across, Across), Tile,
                    /*Saturate=*/false, Scales(LeftScales, T / Across),
                    Scales(RightScales, T % Across), Step * Count % 4});
  }
  return relayout(W, {Sums, join(B, Tiles)}, Held);
}

/// One strip of columns after another, so that few sums exist twice at a time.
Value *NarrowPlan::buildByBlocks(
    Wave &W, const Product &P, Value *LeftScales, Value *RightScales,
    function_ref<Value *(const Product &)> Multiply) const {
  Builder &B = W.B;
  auto [M, N, K] = P.C.Kind.Size;
  unsigned Edge = W.Target.unit().TileEdge, Blocks = K / Block,
           Strips = N / Edge;
  Product Piece = P;
  Piece.A.Kind.Size = Piece.B.Kind.Size = Piece.C.Kind.Size = {M, Edge, Block};
  Layout Whole = sumLayout(W.Target, P.C.Kind.Size),
         Own = sumLayout(W.Target, Piece.C.Kind.Size);
  SmallVector<Value *> Sums;
  for (unsigned Strip = 0; Strip != Strips; ++Strip)
    Sums.push_back(
        partOf(B, {Whole, P.C.Vector}, {0, Strip * Edge}, {M, Edge}).Vector);
  Piece.C.Vector = Constant::getNullValue(Sums.front()->getType());

  for (unsigned I = 0; I != Blocks; ++I) {
    // The factors for the elements of `Rows`, of the strip that starts at
    // `First`.
    auto Factors = [&](Value *Scales, const Layout &Given, const Layout &Rows,
                       unsigned First) {
      Layout Distinct = Rows.rowsOnly();
      auto Made = factorsOfScales(
          B,
          pick(B, Scales,
               map_to_vector(
                   Distinct.Elements,
                   [&](Coord E) { return Given.indexOf({First + E.Row, I}); })),
          Block);
      for (Value *&Factor : Made)
        Factor = pick(B, Factor, map_to_vector(Rows.Elements, [&](Coord E) {
                        return Distinct.indexOf({E.Row, 0});
                      }));
      return Made;
    };
    auto OfRows = Factors(LeftScales, Left.Scales, Own, 0);
    Piece.A.Vector = part(B, P.A.Vector, I, lengthOf(P.A.Vector) / Blocks);
    for (auto [Strip, Sum] : enumerate(Sums)) {
      Piece.B.Vector = part(B, P.B.Vector, I * Strips + Strip,
                            lengthOf(P.B.Vector) / Blocks / Strips);
      Value *Terms = multiplyUnscaled(W, Piece, Multiply);
      auto OfColumns =
          Factors(RightScales, Right.Scales, Own.transposed(), Strip * Edge);
      if (OfRows.size() > 1)
        Terms =
            B.CreateFMul(Terms, B.CreateFMul(OfRows.back(), OfColumns.front()));
      Sum = compat::createFMA(
          B, Terms, B.CreateFMul(OfRows.front(), OfColumns.back()), Sum);
    }
    if (W.Target.has(Capability::SchedulingBarrier))
      finishHere(B, Sums);
    else // This keeps ptxas from loading all blocks first.
      W.synchronize();
  }
  return pick(
      B, join(B, Sums), map_to_vector(Whole.Elements, [&](Coord E) -> int {
        return E.Col / Edge * Own.size() + Own.indexOf({E.Row, E.Col % Edge});
      }));
}

Value *
NarrowPlan::build(Wave &W, const Product &Given, Value *LeftScales,
                  Value *RightScales,
                  function_ref<Value *(const Product &)> Multiply) const {
  Product P = Given;
  P.A.Kind.IsInterleaved = P.B.Kind.IsInterleaved = false;
  if (Scaled)
    return buildScaled(W, P, LeftScales, RightScales);
  return Block ? buildByBlocks(W, P, LeftScales, RightScales, Multiply)
               : multiplyUnscaled(W, P, Multiply);
}

} // namespace tessera
