//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies the tessera.wmma.* operations.
///
//===----------------------------------------------------------------------===//

#include "IR/Wmma.h"
#include "IR/Spelling.h"
#include "IR/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {
namespace {

// In the order of its enumeration.
constexpr StringLiteral ReductionNames[] = {"sum", "max", "min"};

using Variant = WmmaOp::Info::Variant;
using Result = WmmaOp::Info::Result;
using Operand = WmmaOp::Info::Operand;

// clang-format off
constexpr Operand AnElement[] = {Operand::Element}, AnIndex[] = {Operand::Index},
                  Others[] = {Operand::OtherShares}, ATile[] = {Operand::TileToRead},
                  ShareAndTile[] = {Operand::Share, Operand::TileToWrite},
                  ToAndFrom[] = {Operand::BytesToWrite, Operand::BytesToRead};

constexpr WmmaOp::Info Operations[] = {
    // kind                 name  fragments  constant           result         operands      wave   layout
    {WmmaOp::Fill,          "fill",        1, Variant::None,     Result::Share, AnElement,    false, false},
    {WmmaOp::Load,          "load",        1, Variant::Memory,   Result::Share, ATile,        true,  false},
    {WmmaOp::Store,         "store",       1, Variant::Memory,   Result::None,  ShareAndTile, true,  false},
    {WmmaOp::AtomicAdd,     "atomic_add",  1, Variant::Memory,   Result::None,  ShareAndTile, true,  true},
    {WmmaOp::MultiplyAdd,   "mma",         4, Variant::Saturate, Result::Share, Others,       true,  false},
    {WmmaOp::MultiplyScaled, "mma_scaled", 6, Variant::None,     Result::Share, Others,       true,  true},
    {WmmaOp::Dequantize,    "dequantize",  4, Variant::None,     Result::Share, Others,       true,  true},
    {WmmaOp::Row,           "row",         1, Variant::None,     Result::Index, AnIndex,      false, true},
    {WmmaOp::Column,        "col",         1, Variant::None,     Result::Index, AnIndex,      false, true},
    {WmmaOp::Convert,       "convert",     2, Variant::None,     Result::Share, Others,       true,  true},
    {WmmaOp::Transpose,     "transpose",   2, Variant::None,     Result::Share, Others,       true,  true},
    {WmmaOp::ReduceRows,    "reduce_rows", 2, Variant::Combine,  Result::Share, Others,       true,  true},
    {WmmaOp::ReduceColumns, "reduce_cols", 2, Variant::Combine,  Result::Share, Others,       true,  true},
    {WmmaOp::CopyAsync,     "copy_async",  0, Variant::None,     Result::None,  ToAndFrom,    false, false},
    {WmmaOp::CopyCommit,    "copy_commit", 0, Variant::None,     Result::None,  {},           true,  false},
    {WmmaOp::CopyWait,      "copy_wait",   0, Variant::Pending,  Result::None,  {},           true,  false}};
// clang-format on

constexpr unsigned MaxPending = 63;

Error verifyOneShape(StringRef Operation, ArrayRef<Fragment> Fragments) {
  for (const Fragment &F : Fragments)
    if (F.Size != Fragments[0].Size)
      return fail("the fragments of {0} must have one shape ({1} vs {2})",
                  Operation, describe(Fragments[0].Size), describe(F.Size));
  return Error::success();
}

Error verifyScales(const Fragment &OfA, const Fragment &OfB) {
  if (OfA.Role != FragmentUse::ScaleA || OfB.Role != FragmentUse::ScaleB)
    return fail("in a scaled multiply-add, a scale_a follows the matrix_a, and "
                "a scale_b the matrix_b");
  if (OfA.Block != OfB.Block || !is_contained({16U, 32U}, OfA.Block) ||
      OfA.Type != scaleTypeFor(OfA.Block) || OfB.Type != OfA.Type)
    return fail("a product's scales are both e8m0 for blocks of 32, or both "
                "e4m3 for blocks of 16 (were {0} for {1}, and {2} for {3}); "
                "'dequantize' applies other scales",
                nameOf(OfA.Type), OfA.Block, nameOf(OfB.Type), OfB.Block);
  return Error::success();
}

Error verifyWeights(ArrayRef<Fragment> Fragments) {
  const Fragment &To = Fragments[0], &Weights = Fragments[1],
                 &Scales = Fragments[2], &Zeros = Fragments[3];
  if (!To.isOperand() || Weights.Role != To.Role || bitsOf(To.Type) != 16 ||
      !isInteger(Weights.Type))
    return fail("'dequantize' makes a matrix_a or matrix_b of _Float16 or "
                "__bf16 from one of the same use that holds s4, u4 or 8-bit "
                "integers; 'convert' widens the other formats");
  if (!Scales.isScale() || Scales.isRight() != To.isRight() ||
      Scales.Type != To.Type)
    return fail("these weights need their scales in a {0} of {1}",
                To.isRight() ? "scale_b" : "scale_a", nameOf(To.Type));
  Element Wanted = isUnsigned(Weights.Type) ? Element::U8 : Element::S8;
  if (Zeros.Role != Scales.Role || Zeros.Block != Scales.Block ||
      Zeros.Type != Wanted)
    return fail("these weights need their zero points in a {0}<{1}> of {2}",
                To.isRight() ? "scale_b" : "scale_a", Scales.Block,
                isUnsigned(Wanted) ? "unsigned char" : "signed char");
  return verifyOneShape("'dequantize'", Fragments);
}

Error verifyProduct(ArrayRef<Fragment> Fragments) {
  const Fragment &D = Fragments[0], &A = Fragments[1], &B = Fragments[2],
                 &C = Fragments[3];
  if (D.Role != FragmentUse::Accumulator || A.Role != FragmentUse::A ||
      B.Role != FragmentUse::B || C.Role != FragmentUse::Accumulator)
    return fail("the fragments of a multiply-add must be an accumulator, a "
                "matrix_a, a matrix_b and an accumulator, in that order; "
                "'convert' changes a fragment's use");
  if (Error E = verifyOneShape("a multiply-add", Fragments))
    return E;
  bool IsScaled = Fragments.size() > 4;
  if (Error E = IsScaled ? verifyScales(Fragments[4], Fragments[5])
                         : Error::success())
    return E;
  if (Error E = verifyFactors(A.Type, B.Type, Fragments.back().Block))
    return E;
  Element Wide = sumTypeOf(A.Type, B.Type);
  for (Element Sum : {D.Type, C.Type})
    if (Sum != A.Type && Sum != B.Type && Sum != Wide)
      return fail(
          "products of {0} cannot be summed in {1}; use an accumulator of {2}",
          nameOf(isInteger(A.Type) && !isInteger(B.Type) ? B.Type : A.Type),
          nameOf(Sum), nameOf(Wide));
  return Error::success();
}

Error verifyPair(const WmmaOp &Op, const Fragment &To, const Fragment &From) {
  if (To.isScale() || From.isScale())
    return fail("'{0}' takes no scales; set them with 'x[i]', 'row(i)' and "
                "'col(i)'",
                Op.info().Name);
  WmmaOp::Kind What = Op.What;
  bool Swap = What == WmmaOp::Transpose;
  unsigned Rows = What == WmmaOp::ReduceColumns ? To.rows()
                  : Swap                        ? From.columns()
                                                : From.rows();
  unsigned Columns = What == WmmaOp::ReduceRows ? To.columns()
                     : Swap                     ? From.rows()
                                                : From.columns();
  if (To.rows() == Rows && To.columns() == Columns)
    return Error::success();
  return fail("'{0}' of a {1}x{2} fragment needs a destination of {3}x{4} (was "
              "{5}x{6})",
              Op.info().Name, From.rows(), From.columns(), Rows, Columns,
              To.rows(), To.columns());
}

} // namespace

ArrayRef<WmmaOp::Info> WmmaOp::table() { return Operations; }

const WmmaOp::Info &WmmaOp::info() const {
  const Info *Row =
      find_if(Operations, [&](const Info &R) { return R.What == What; });
  assert(Row != std::end(Operations) && "an operation has no row");
  return *Row;
}

bool WmmaOp::isWaveWide() const { return info().IsWaveWide; }
bool WmmaOp::needsLayout() const {
  return info().NeedsLayout || Bounded ||
         (What == Store && Fragments[0].isOperand()) ||
         (isProduct() &&
          (isNarrowProduct(Fragments[1].Type, Fragments[2].Type) ||
           Fragments[1].IsInterleaved || Fragments[2].IsInterleaved));
}

Error WmmaOp::verify() const {
  for (const Fragment &F : Fragments)
    if (Error E = F.verify())
      return E;
  if (isProduct())
    return verifyProduct(Fragments);
  if (What == Dequantize)
    return verifyWeights(Fragments);
  if (Fragments.size() == 2)
    return verifyPair(*this, Fragments[0], Fragments[1]);
  if (What == AtomicAdd && (Fragments[0].isOperand() || Fragments[0].isScale()))
    return fail("only an accumulator, a per_row or a per_col can be added to "
                "memory; 'convert' changes a fragment's use");
  if (info().Constant == Variant::Memory && Fragments[0].isOperand() &&
      Fragments[0].Memory != Memory)
    return fail("matrix_a and matrix_b are loaded and stored in the layout "
                "that their type names");
  if (Pending > MaxPending)
    return fail("at most {0} groups of copies can be left pending", MaxPending);
  return Error::success();
}

std::string WmmaOp::name() const {
  std::string Name = (Prefix + info().Name).str();
  auto Add = [&](StringRef Field) { Name += ("." + Field).str(); };
  for (const Fragment &F : Fragments)
    Add(F.name());
  switch (info().Constant) {
  case Variant::None:
    break;
  case Variant::Memory:
    Add(spell(OrderNames, Memory));
    if (Bounded)
      Add("extent");
    break;
  case Variant::Saturate:
    if (Saturate)
      Add("satf");
    break;
  case Variant::Combine:
    Add(spell(ReductionNames, Combine));
    break;
  case Variant::Pending:
    Add(utostr(Pending));
    break;
  }
  return Name;
}

Expected<WmmaOp> WmmaOp::parse(const Function &F) {
  // Reads leniently, then requires that the result spells the same name.
  auto [Verb, Rest] = F.getName().drop_front(Prefix.size()).split('.');
  WmmaOp Op;
  for (const Info &Row : Operations)
    if (Row.Name == Verb)
      Op.What = Row.What;
  for (StringRef Field : split(Rest, '.')) {
    if (std::optional<Fragment> Parsed = Fragment::parse(Field))
      Op.Fragments.push_back(*Parsed);
    read(OrderNames, Field, Op.Memory);
    read(ReductionNames, Field, Op.Combine);
    Op.Bounded |= Field == "extent";
    Op.Saturate |= Field == "satf";
    to_integer(Field, Op.Pending, 10);
  }
  if (Op.Fragments.size() != Op.info().NumFragments || Op.name() != F.getName())
    return fail("its name is not that of a wmma operation");
  if (Error E = Op.verify())
    return E;
  return Op;
}

FunctionType *
WmmaOp::type(LLVMContext &Context,
             function_ref<unsigned(const Fragment &)> NumElements) const {
  Type *Void = Type::getVoidTy(Context), *Int = Type::getInt32Ty(Context);
  Type *Pointer = PointerType::getUnqual(Context);
  SmallVector<Type *, 4> Vectors;
  for (const Fragment &F : Fragments)
    Vectors.push_back(
        FixedVectorType::get(typeOf(F.Type, Context), NumElements(F)));
  SmallVector<Type *> Operands;
  for (Operand Next : info().Takes) {
    switch (Next) {
    case Operand::Element:
      Operands.push_back(Vectors[0]->getScalarType());
      break;
    case Operand::Share:
      Operands.push_back(Vectors[0]);
      break;
    case Operand::OtherShares:
      append_range(Operands, drop_begin(Vectors));
      break;
    case Operand::TileToRead:
    case Operand::TileToWrite:
      Operands.push_back(Pointer);
      Operands.append(Bounded ? 3 : 1, Int);
      break;
    case Operand::BytesToRead:
    case Operand::BytesToWrite:
      Operands.push_back(Pointer);
      break;
    case Operand::Index:
      Operands.push_back(Int);
      break;
    }
  }
  return FunctionType::get(info().Gives == Result::Share   ? Vectors[0]
                           : info().Gives == Result::Index ? Int
                                                           : Void,
                           Operands, /*isVarArg=*/false);
}

} // namespace tessera
