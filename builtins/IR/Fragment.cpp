//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies the types of fragments, and says which elements
/// can be multiplied.
///
//===----------------------------------------------------------------------===//

#include "IR/Spelling.h"
#include "IR/Verify.h"
#include "IR/Wmma.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessera {
namespace {

/// In the order of its enumeration.
constexpr StringLiteral UseNames[] = {"a",    "b",  "acc", "rows",
                                      "cols", "sa", "sb"};
constexpr StringLiteral Interleaved = "interleaved";
constexpr unsigned Edge = 16, MaxDimension = 128;

bool isTiled(Shape S) {
  auto Fits = [](unsigned D) {
    return D != 0 && D % Edge == 0 && D <= MaxDimension;
  };
  return Fits(S.M) && Fits(S.N) && Fits(S.K);
}

bool hasShape(Shape S, Element E) {
  if (S == Shape{32, 8, 16} || S == Shape{8, 32, 16})
    return E != Element::TF32 && E != Element::F64 && !isFormat(E);
  if (S == Shape{16, 16, 8})
    return E == Element::TF32 || E == Element::F32;
  if (S == Shape{8, 8, 4})
    return E == Element::F64;
  return isTiled(S);
}

Error verifyElement(const Fragment &F) {
  using E = Element;
  if (F.isScale()) {
    if (is_contained({E::E8M0, E::E4M3, E::F16, E::BF16, E::S8, E::U8}, F.Type))
      return Error::success();
    return fail("scale_a and scale_b cannot hold {0}; use e8m0 or e4m3 for a "
                "product, and _Float16, __bf16 or an 8-bit integer for "
                "'dequantize'",
                nameOf(F.Type));
  }
  if (!F.isOperand()) {
    if (is_contained({E::F16, E::BF16, E::F32, E::F64, E::I32}, F.Type))
      return Error::success();
    return fail("an accumulator cannot hold {0}; use _Float16, __bf16, float, "
                "double or int",
                nameOf(F.Type));
  }
  if (F.Type == E::E8M0)
    return fail("matrix_a and matrix_b cannot hold e8m0; it is for scale_a and "
                "scale_b");
  if (isFormat(F.Type) ||
      is_contained({E::F16, E::BF16, E::TF32, E::F32, E::F64, E::S8, E::U8},
                   F.Type))
    return Error::success();
  return fail("matrix_a and matrix_b cannot hold {0}; use _Float16, __bf16, "
              "precision::tf32, float, double, an 8-bit integer or a type of "
              "<tessera/formats.h>",
              nameOf(F.Type));
}

} // namespace

Element sumTypeOf(Element E) {
  if (isInteger(E))
    return Element::I32;
  return E == Element::F64 ? E : Element::F32;
}

Element sumTypeOf(Element A, Element B) {
  return sumTypeOf(isInteger(A) ? B : A);
}

bool isNarrowProduct(Element A, Element B) {
  return isFormat(A) || isFormat(B) || isInteger(A) != isInteger(B);
}

Error verifyFactors(Element A, Element B, unsigned Block) {
  auto [Fewer, More] = std::minmax({bitsOf(A), bitsOf(B)});
  if (Block &&
      (More > 8 || isInteger(A) || isInteger(B) || (Block == 16 && More != 4)))
    return fail("scales for blocks of {0} need operands of {1} (were {2} and "
                "{3}); 'dequantize' scales integers",
                Block, Block == 16 ? "e2m1" : "an 8-bit float or e2m1",
                nameOf(A), nameOf(B));
  if (More <= 8 && isInteger(A) != isInteger(B))
    return fail("{0} cannot be multiplied by {1}; convert one of them to "
                "_Float16 or __bf16",
                nameOf(A), nameOf(B));
  if (A == B || (Fewer <= 8 && More <= 16))
    return Error::success();
  return fail(
      "A and B must have one element type ({0} vs {1}), unless one has "
      "at most 8 bits and the other at most 16; 'convert' changes a type",
      nameOf(A), nameOf(B));
}

unsigned Fragment::rows() const {
  if (Role == FragmentUse::PerColumn)
    return 1;
  return isRight() ? Size.K / std::max(Block, 1U) : Size.M;
}

unsigned Fragment::columns() const {
  if (Role == FragmentUse::PerRow)
    return 1;
  return Role == FragmentUse::A || Role == FragmentUse::ScaleA
             ? Size.K / std::max(Block, 1U)
             : Size.N;
}

unsigned Fragment::granule() const {
  return IsInterleaved ? Edge * 16 / bitsOf(Type) : divideCeil(8, bitsOf(Type));
}

unsigned Fragment::position(unsigned Index) const {
  if (!IsInterleaved)
    return Index;
  unsigned Within = Index % granule();
  return Index - Within + Within % Edge * (granule() / Edge) + Within / Edge;
}

Error Fragment::verify() const {
  if (Error E = verifyElement(*this))
    return E;
  if (isScale() || IsInterleaved ? !isTiled(Size) : !hasShape(Size, Type))
    return fail("there is no {0} fragment of {1}; use multiples of 16 up to "
                "{2}, or a shape that nvcuda::wmma has for this type",
                describe(Size), nameOf(Type), MaxDimension);
  if (isScale() && (!Block || Block % Edge || Size.K % Block))
    return fail("a K of {0} splits a block of {1}; a block must be a multiple "
                "of 16, and K a multiple of the block",
                Size.K, Block);
  if (IsInterleaved && bitsOf(Type) > 8)
    return fail("only elements of 4 or 8 bits can be interleaved, not {0}; use "
                "row_major or col_major",
                nameOf(Type));
  if (IsInterleaved && Size.K % granule())
    return fail("interleaved {0} lies in groups of {1}, which a K of {2} would "
                "split",
                nameOf(Type), granule(), Size.K);
  return Error::success();
}

std::string Fragment::name() const {
  std::string Use(spell(UseNames, Role));
  std::string Name = join_items('_', isScale() ? Use + utostr(Block) : Use,
                                Size.name(), nameOf(Type));
  if (IsInterleaved)
    return join_items('_', Name, Interleaved);
  return isOperand() ? join_items('_', Name, spell(OrderNames, Memory)) : Name;
}

std::optional<Fragment> Fragment::parse(StringRef Name) {
  auto Fields = to_vector(split(Name, '_'));
  Fields.resize(4);
  std::optional<Shape> Size = Shape::parse(Fields[1]);
  std::optional<Element> Type = parseElement(Fields[2]);
  if (!Size || !Type)
    return std::nullopt;
  Fragment F{FragmentUse::Accumulator, *Size, *Type};
  read(UseNames, Fields[0].take_until(isDigit), F.Role);
  read(OrderNames, Fields[3], F.Memory);
  if (F.isScale())
    to_integer(Fields[0].drop_until(isDigit), F.Block, 10);
  F.IsInterleaved = F.isOperand() && Fields[3] == Interleaved;
  if (F.IsInterleaved && F.isRight())
    F.Memory = Order::Column;
  return F.name() == Name ? std::optional(F) : std::nullopt;
}

} // namespace tessera
