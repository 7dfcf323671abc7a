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
#include "IR/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {
namespace {

// Each in the order of its enumeration.
constexpr StringLiteral UseNames[] = {"a", "b", "acc", "rows"};
constexpr StringLiteral OrderNames[] = {"row", "col"};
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
    {WmmaOp::MultiplyAdd,   "mma",         4, Variant::Saturate, Result::Share, Others,       true,  false},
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

constexpr unsigned MaxDimension = 128;
constexpr unsigned MaxPending = 63;

template <class Enum>
StringRef spell(ArrayRef<StringLiteral> Names, Enum Value) {
  return Names[static_cast<unsigned>(Value)];
}

template <class Enum>
bool read(ArrayRef<StringLiteral> Names, StringRef Name, Enum &Value) {
  const auto *Found = find(Names, Name);
  if (Found != Names.end())
    Value = static_cast<Enum>(Found - Names.begin());
  return Found != Names.end();
}

std::string describe(Shape S) { return formatv("{0}x{1}x{2}", S.M, S.N, S.K); }

bool hasShape(Shape S, Element E) {
  if (S == Shape{32, 8, 16} || S == Shape{8, 32, 16})
    return E != Element::TF32 && E != Element::F64;
  if (S == Shape{16, 16, 8})
    return E == Element::TF32 || E == Element::F32;
  if (S == Shape{8, 8, 4})
    return E == Element::F64;
  auto Fits = [](unsigned D) {
    return D != 0 && D % 16 == 0 && D <= MaxDimension;
  };
  return Fits(S.M) && Fits(S.N) && Fits(S.K);
}

Error verifyProduct(ArrayRef<Fragment> Fragments) {
  const Fragment &D = Fragments[0], &A = Fragments[1], &B = Fragments[2],
                 &C = Fragments[3];
  if (D.Role != FragmentUse::Accumulator || A.Role != FragmentUse::A ||
      B.Role != FragmentUse::B || C.Role != FragmentUse::Accumulator)
    return fail("the fragments of a multiply-add must be an accumulator, a "
                "matrix_a, a matrix_b and an accumulator, in that order; "
                "'convert' changes a fragment's use");
  for (const Fragment &F : Fragments)
    if (F.Size != D.Size)
      return fail(
          "the fragments of a multiply-add must have one shape ({0} vs {1})",
          describe(D.Size), describe(F.Size));
  if (A.Type != B.Type && !(isInteger(A.Type) && isInteger(B.Type)))
    return fail("matrix_a and matrix_b must have one element type ({0} vs "
                "{1}); 'convert' changes a fragment's type",
                nameOf(A.Type), nameOf(B.Type));
  for (Element Sum : {D.Type, C.Type})
    if (Sum != A.Type && Sum != sumTypeOf(A.Type))
      return fail(
          "products of {0} cannot be summed in {1}; use an accumulator of {2}",
          nameOf(A.Type), nameOf(Sum), nameOf(sumTypeOf(A.Type)));
  return Error::success();
}

Error verifyPair(const WmmaOp &Op, const Fragment &To, const Fragment &From) {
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

Element sumTypeOf(Element E) {
  if (isInteger(E))
    return Element::I32;
  return E == Element::F64 ? E : Element::F32;
}

Error Fragment::verify() const {
  using E = Element;
  if (!isOperand() &&
      !is_contained({E::F16, E::BF16, E::F32, E::F64, E::I32}, Type))
    return fail("an accumulator cannot hold {0}; use _Float16, __bf16, float, "
                "double or int",
                nameOf(Type));
  if (isOperand() &&
      !is_contained({E::F16, E::BF16, E::TF32, E::F32, E::F64, E::S8, E::U8},
                    Type))
    return fail("matrix_a and matrix_b cannot hold {0}; use _Float16, __bf16, "
                "precision::tf32, float, double or an 8-bit integer",
                nameOf(Type));
  if (!hasShape(Size, Type))
    return fail("there is no {0} fragment of {1}; use multiples of 16 up to "
                "{2}, or a shape that nvcuda::wmma has for this type",
                describe(Size), nameOf(Type), MaxDimension);
  return Error::success();
}

std::string Fragment::name() const {
  std::string Name =
      join_items('_', spell(UseNames, Role), Size.name(), nameOf(Type));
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
  read(UseNames, Fields[0], F.Role);
  read(OrderNames, Fields[3], F.Memory);
  return F.name() == Name ? std::optional(F) : std::nullopt;
}

ArrayRef<WmmaOp::Info> WmmaOp::table() { return Operations; }

const WmmaOp::Info &WmmaOp::info() const {
  const Info *Row =
      find_if(Operations, [&](const Info &R) { return R.What == What; });
  assert(Row != std::end(Operations) && "an operation has no row");
  return *Row;
}

bool WmmaOp::isWaveWide() const { return info().IsWaveWide; }
bool WmmaOp::needsLayout() const { return info().NeedsLayout || Bounded; }

Error WmmaOp::verify() const {
  for (const Fragment &F : Fragments)
    if (Error E = F.verify())
      return E;
  if (What == MultiplyAdd)
    return verifyProduct(Fragments);
  if (Fragments.size() == 2)
    return verifyPair(*this, Fragments[0], Fragments[1]);
  if (What == Store && Fragments[0].isOperand())
    return fail(
        "only an accumulator or a per_row can be stored; 'convert' changes a "
        "fragment's use");
  if (What == Load && Fragments[0].isOperand() && Fragments[0].Memory != Memory)
    return fail(
        "matrix_a and matrix_b are loaded in the layout that their type names");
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
