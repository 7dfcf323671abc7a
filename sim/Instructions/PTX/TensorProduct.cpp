//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// tcgen05.mma, dense and with or without block scales, after the PTX ISA.
///
/// In a pair, each block has half of the rows of A and of the sums, and half of
/// the columns of B.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/SharedOperand.h"
#include "Instructions/PTX/TensorMemory.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {

enum class Kind { F16, TF32, I8, F8F6F4, MXF8F6F4, MXF4, MXF4NVF4 };

/// What the opcode says. The operands are the sums, A, B's descriptor and the
/// instruction's; the two scales, or else optionally the lanes to leave alone;
/// whether to add the sums; and optionally the exponent that divides them.
struct Form {
  Kind Is;
  unsigned Blocks;
  bool HasSharedA;
  /// The scales of a row, or zero.
  unsigned Scales;
  bool HasMask;

  unsigned addsOperand() const { return Scales ? 6 : 4 + HasMask; }
  void operator()(Lane &L) const;
};

/// One execution.
class Product {
public:
  Product(Lane &L, const Form &F);
  void run();

private:
  unsigned bits(unsigned First, unsigned Count = 1) const {
    return Descriptor >> First & maskTrailingOnes<unsigned>(Count);
  }
  void require(bool Holds, const Twine &Rule) const {
    if (!Holds)
      L.report(formatv("bad instruction descriptor {0:x} of {1}: {2}",
                       Descriptor, L.action().Name, Rule.str()));
  }
  Format inputType(unsigned Code) const;
  void checkShape() const;

  /// With 64 rows, a lone block uses half of each quarter of the lanes, and a
  /// block of a pair puts the right half of the sums in the lower half.
  bool isFolded() const { return F.Blocks == 2 && Rows == 64; }
  unsigned laneOf(unsigned Row) const {
    return F.Blocks == 1 && Rows == 64 ? Row / 16 * 32 + Row % 16 : Row;
  }
  /// Calls \p Visit with the first cell, row and column of each band of sums.
  template <typename Function> void forEachBand(Function Visit) const {
    for (unsigned Half : seq(isFolded() ? 2U : 1U))
      for (unsigned Row = 0; Row != Rows; Row += TensorMemory::Band)
        Visit(Cell{D.Row + laneOf(Row) + 64 * Half, D.Column}, Row,
              Half * Width);
  }

  void readShared(Block &B, unsigned Operand, Matrix &Into, unsigned At,
                  unsigned Count);
  Matrix readA(Block &B);
  void applyScales(TensorMemory &M, Matrix &Factor, bool IsA);
  void addTo(TensorMemory &M, const Matrix &Left, const Matrix &Right,
             unsigned Rank);

  Lane &L;
  const Form &F;
  const uint32_t Descriptor;
  const Cell D;
  /// One block's rows, all columns, the columns of tensor memory that they
  /// take, and K.
  const unsigned Rows, N, Width, Depth;
  Format TypeA, TypeB, TypeD;
  TensorAccess Reading, Writing;
};

} // namespace

Product::Product(Lane &L, const Form &F)
    : L(L), F(F), Descriptor(L.integer(3)), D(Cell::of(L.integer(0))),
      Rows(bits(24, 5) * 16 / F.Blocks), N(bits(17, 6) * 8),
      Width(isFolded() ? N / 2 : N), Depth(F.Is == Kind::TF32  ? 8
                                           : F.Is == Kind::F16 ? 16
                                           : F.Is < Kind::MXF4 ? 32
                                                               : 64),
      TypeA(inputType(bits(7, 3))), TypeB(inputType(bits(10, 3))),
      Reading(TensorAccess::next(L, TensorAccess::Factor)), Writing(Reading) {
  constexpr Format Sums[] = {Format::F16, Format::F32, Format::S32, Format::B1};
  TypeD = F.Scales ? Format::F32 : Sums[bits(4, 2)];
  require(TypeD == (F.Is == Kind::I8 ? Format::S32 : Format::F32) ||
              (TypeD == Format::F16 &&
               (TypeA == Format::F16 || F.Is == Kind::F8F6F4)),
          "its type of D does not suit A and B");
  require(TypeA == TypeB || F.Is != Kind::F16, "A and B must have one type");
  require(!bits(2), "sparsity needs tcgen05.mma.sp");
  require(!F.Scales || !bits(31), "a K of 96 is not modelled");
  require(F.Is != Kind::I8 || !bits(13, 2), "integers cannot be negated");
  require(F.Is < Kind::MXF4 || !bits(15, 2), "4-bit operands must lie along K");
  require(F.HasSharedA || !bits(15), "an A in tensor memory must lie along K");
  checkShape();
  Writing.What = TensorAccess::Sum;
  Writing.Key = L.integer(0) << 32 | Rows << 16 | N;
}

Format Product::inputType(unsigned Code) const {
  switch (F.Is) {
  case Kind::F16:
    require(Code < 2, "kind::f16 takes the types 0 and 1");
    return Code ? Format::BF16 : Format::F16;
  case Kind::TF32:
    require(Code == 2, "kind::tf32 takes the type 2");
    return Format::TF32;
  case Kind::I8:
    require(Code < 2, "kind::i8 takes the types 0 and 1");
    return Code ? Format::S8 : Format::U8;
  case Kind::F8F6F4:
  case Kind::MXF8F6F4:
    require(Code < 2 || Code == 5, "only e4m3, e5m2 and e2m1 are modelled");
    return Code == 5 ? Format::E2M1 : Code ? Format::E5M2 : Format::E4M3;
  default:
    require(Code == 1, "this kind takes the type 1");
    return Format::E2M1;
  }
}

void Product::checkShape() const {
  require(Rows == 128 || (Rows == 64 && (!F.Scales || F.Blocks == 2)),
          formatv("it has no M of {0}", Rows * F.Blocks));
  bool IsCoarse = (F.Is == Kind::I8 && (N > 32 || F.Blocks == 2)) ||
                  (bits(16) && bitsOf(TypeB) <= 8);
  require(N && N <= 256 && N % (F.Blocks * (IsCoarse ? 16 : 8)) == 0,
          formatv("it has no N of {0}", N));
  bool IsHalf = Rows == 64 && F.Blocks == 1;
  if (D.Row != 0 && (D.Row != 16 || !IsHalf))
    L.report(formatv("the sums of {0} cannot start at lane {1}",
                     L.action().Name, D.Row));
  if (!F.HasSharedA && Cell::of(L.integer(1)).Row != D.Row)
    L.report(L.action().Name + " needs A and the sums to start at one lane");
}

void Product::readShared(Block &B, unsigned Operand, Matrix &Into, unsigned At,
                         unsigned Count) {
  bool IsA = Operand == 1, IsTransposed = bits(IsA ? 15 : 16);
  uint64_t Described = checkedDescriptor(L, Operand);
  if ((Described >> 61 == 1) != (IsTransposed && F.Is == Kind::TF32))
    L.report("a swizzle of 32-byte units is for tf32 that does not lie along "
             "K, which has no other");
  SharedOperand From(B, Described, IsA ? TypeA : TypeB, IsTransposed,
                     /*IsPadded=*/Depth == 32);
  From.forEachChunk(0, Count, [&](const char *Bytes, unsigned, unsigned) {
    readAsynchronously(Reading, Bytes, From.usedBytes());
  });
  From.gatherInto(Into, At, 0, Count, IsA);
}

Matrix Product::readA(Block &B) {
  Matrix A = Matrix::zeros(Rows, Depth);
  if (F.HasSharedA) {
    readShared(B, 1, A, 0, Rows);
    return A;
  }
  TensorMemory &M = TensorMemory::of(B);
  unsigned Column = Cell::of(L.integer(1)).Column, Size = 256 / Depth;
  forEachBand([&](Cell Sums, unsigned, unsigned) {
    M.access(Reading, {Sums.Row, Column}, 8);
  });
  for (unsigned Index : seq<unsigned>(A.Values.size())) {
    Cell First{D.Row + laneOf(Index / Depth), Column};
    unsigned K = Index % Depth;
    // Where e2m1 has a byte to itself, it lies in bits 2 to 5.
    uint8_t Nibble = uint8_t(M.data(First)[K * Size / 8]) >> 2;
    A.Values[Index] = Size > bitsOf(TypeA) ? decode(TypeA, &Nibble)
                                           : decode(TypeA, M.data(First), K);
    if (!isAllZero(M.shadow(First) + K * Size / 8, sizeOf(TypeA)))
      A.Unwritten.push_back(Index);
  }
  return A;
}

/// A cell has four scales of a line, and a column those of 32 lines. Each
/// quarter of the lanes reads a copy of its own.
void Product::applyScales(TensorMemory &M, Matrix &Factor, bool IsA) {
  Cell Base = Cell::of(L.integer(IsA ? 4 : 5));
  unsigned Byte = bits(IsA ? 29 : 4, 2), Lines = IsA ? Rows : N;
  require(Byte % F.Scales == 0,
          "its scales do not start at a multiple of their number");
  Format Type = bits(23) ? Format::E8M0 : Format::E4M3;
  require(bits(23) || F.Scales == 4, "ue4m3 scales go with blocks of 16");
  unsigned Span = IsA ? Rows : Width;
  for (unsigned Row = 0; Row != TensorMemory::Rows; Row += TensorMemory::Band)
    M.access(Reading, {Row, Base.Column}, divideCeil(Span, 32));
  for (unsigned Line : seq(Lines)) {
    unsigned Within = Line % Span;
    Cell C{IsA ? Line : Within % 32 + Line / Span * 64,
           Base.Column + Within / 32};
    for (unsigned Copy = 32; !IsA && Copy != (isFolded() ? 64 : 128);
         Copy += 32)
      if (std::memcmp(M.data(C) + Byte, M.data({C.Row + Copy, C.Column}) + Byte,
                      F.Scales) != 0)
        L.report(formatv("operand copies differ: {0} needs the scales of B's "
                         "column {1} in each 32 lanes",
                         L.action().Name, Line));
    for (unsigned K : seq(Depth)) {
      unsigned Which = Byte + K * F.Scales / Depth,
               Index = IsA ? Line * Depth + K : K * N + Line;
      Factor.Values[Index] *= std::abs(decode(Type, M.data(C), Which));
      if (M.shadow(C)[Which])
        Factor.Unwritten.push_back(Index);
    }
  }
}

/// Sums of f16 take the low half of a cell.
void Product::addTo(TensorMemory &M, const Matrix &Left, const Matrix &Right,
                    unsigned Rank) {
  auto ForEachSum = [&](auto Visit) {
    forEachBand([&](Cell First, unsigned Top, unsigned Left) {
      for (unsigned Row : seq(TensorMemory::Band))
        if (unsigned Id = First.Row + Row;
            !F.HasMask ||
            !(L.get<uint32_t>(4, 4 * Rank + Id / 32) >> Id % 32 & 1))
          for (unsigned Column : seq(Width))
            Visit(Cell{Id, First.Column + Column},
                  (Top + Row) * N + Left + Column);
    });
  };
  forEachBand(
      [&](Cell First, unsigned, unsigned) { M.access(Writing, First, Width); });
  Matrix Sum = Matrix::zeros(Rows, N);
  unsigned Size = sizeOf(TypeD);
  if (L.integer(F.addsOperand()))
    ForEachSum([&](Cell C, unsigned Index) {
      Sum.Values[Index] = decode(TypeD, M.data(C));
      if (!isAllZero(M.shadow(C), Size))
        Sum.Unwritten.push_back(Index);
    });
  if (!Sum.Unwritten.empty())
    L.block().Unwritten.note(
        L, [] { return "adds to tensor memory that nothing wrote"; });
  if (L.numOperands() > F.addsOperand() + 1)
    Sum.scale(std::ldexp(1, -L.get<int>(F.addsOperand() + 1)));
  BitVector Unwritten = Summation{F.Is == Kind::I8 && bits(3)}.add(
      Left, Right, Sum, TypeD, [&](unsigned) -> const Lane & { return L; });
  ForEachSum([&](Cell C, unsigned Index) {
    encode(TypeD, Sum.Values[Index], M.data(C));
    std::memset(M.shadow(C), Unwritten[Index] ? UnwrittenShadow : 0, Size);
  });
}

void Product::run() {
  SmallVector<Block *, 2> Blocks = TensorMemory::blocksOf(L, F.Blocks);
  Matrix Whole = Matrix::zeros(Depth, N);
  for (auto [Rank, B] : enumerate(Blocks))
    readShared(*B, 2, Whole, Rank * N / F.Blocks, N / F.Blocks);
  if (bits(13) != bits(14))
    Whole.scale(-1);
  for (auto [Rank, B] : enumerate(Blocks)) {
    TensorMemory &M = TensorMemory::of(*B);
    Matrix Left = readA(*B), Right = Whole;
    if (F.Scales) {
      applyScales(M, Left, true);
      applyScales(M, Right, false);
    }
    addTo(M, Left, Right, Rank);
  }
}

void Form::operator()(Lane &L) const {
  if (isUnwritten(L.Frame, L.result() - L.Frame))
    L.reportUnwritten("an operand of tcgen05.mma");
  Product(L, *this).run();
}

Model modelTensorProduct(Instruction &I, unsigned Blocks) {
  constexpr StringRef Kinds[] = {"f16",      "tf32", "i8",      "f8f6f4",
                                 "mxf8f6f4", "mxf4", "mxf4nvf4"};
  const StringRef *Named = find(Kinds, I.after("kind::"));
  // The collector only saves reading A again.
  I.allow({"collector::a::fill", "collector::a::use", "collector::a::lastuse",
           "collector::a::discard"});
  if (Named == std::end(Kinds) || !I.takes(5, 7))
    return std::nullopt;
  Form F{Kind(Named - Kinds), Blocks, I.OperandSizes[1] == 8, 0,
         I.OperandSizes[4] == 16 * Blocks};
  if (F.Is == Kind::I8 && I.Target.Version == 103)
    return std::nullopt;
  if (F.Is < Kind::MXF8F6F4)
    return I.takes(F.addsOperand() + 1,
                   F.addsOperand() + 1 + (F.Is <= Kind::TF32))
               ? Model(Operation{Alone, F})
               : std::nullopt;
  F.Scales = F.Is == Kind::MXF8F6F4 ? 1 : 2;
  if (F.Is == Kind::MXF4NVF4 && !I.oneOf({"scale_vec::4X", "block16"}).empty())
    F.Scales = 4;
  else
    I.allow({F.Scales == 1 ? "scale_vec::1X" : "scale_vec::2X", "block32"});
  return I.has("block_scale") && I.takes(7) ? Model(Operation{Alone, F})
                                            : std::nullopt;
}

} // namespace tessera::sim::ptx
