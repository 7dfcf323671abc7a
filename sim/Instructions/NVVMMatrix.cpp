//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's mma.sync, ldmatrix, stmatrix and wmma instructions, after the PTX
/// ISA's chapter on warp-level matrix instructions.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Matrix.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdio>

using namespace llvm;

namespace tessera::sim {
namespace {

/// The dotted parts of an intrinsic's name.
struct Qualifiers {
  unsigned M = 0, N = 0, K = 0;
  /// 'a', 'b', 'c' or 'd': the matrix that is loaded or stored.
  char Matrix = 0;
  SmallVector<bool, 2> RowMajor;
  SmallVector<Format, 2> Types;
  bool Saturates = false;
  bool AllKnown = true;

  explicit Qualifiers(StringRef Name);

  /// The types of A, B, C and D. Names give those of D and C for f16 inputs,
  /// and those of A and B otherwise.
  std::array<Format, 4> productTypes() const;
};

} // namespace

static std::optional<Format> parseFormat(StringRef Name) {
  return StringSwitch<std::optional<Format>>(Name)
      .Case("f16", Format::F16)
      .Case("bf16", Format::BF16)
      .Case("tf32", Format::TF32)
      .Case("f32", Format::F32)
      .Case("f64", Format::F64)
      .Case("s8", Format::S8)
      .Case("u8", Format::U8)
      .Case("s32", Format::S32)
      .Default(std::nullopt);
}

Qualifiers::Qualifiers(StringRef Name) {
  for (StringRef Part : split(Name, '.')) {
    if (std::optional<Format> Type = parseFormat(Part))
      Types.push_back(*Type);
    else if (Part == "row" || Part == "col")
      RowMajor.push_back(Part == "row");
    else if (Part == "satfinite")
      Saturates = true;
    else if (Part.size() == 1)
      Matrix = Part.front();
    else if (std::sscanf(Part.str().c_str(), "m%un%uk%u", &M, &N, &K) != 3)
      AllKnown &=
          is_contained({"wmma", "mma", "load", "store", "stride", "rn"}, Part);
  }
}

std::array<Format, 4> Qualifiers::productTypes() const {
  Format First = Types.front();
  if (First == Format::F16 || First == Format::F32)
    return {Format::F16, Format::F16, Types.back(), First};
  Format Sum = First == Format::F64 ? Format::F64
               : sizeOf(First) == 1 ? Format::S32
                                    : Format::F32;
  return {First, Types.back(), Sum, Sum};
}

/// The operand that follows a fragment's registers.
static unsigned operandAfter(const Fragment &F) {
  return F.Operand + F.Elements * sizeOf(F.Type) / std::max(4U, sizeOf(F.Type));
}

//===----------------------------------------------------------------------===//
// mma.sync
//===----------------------------------------------------------------------===//

/// A lane's group is Lane / 4, and its place in the group Lane % 4. Groups take
/// the rows of A and C and the columns of B. A group's four lanes take
/// neighbouring registers' worth of K, and further registers step first
/// through the rows, then along K.
static MatrixProduct mmaProduct(const Qualifiers &Q) {
  auto [TypeA, TypeB, TypeC, TypeD] = Q.productTypes();
  unsigned PerRegister = std::max(1U, 4 / sizeOf(TypeA));
  unsigned RowSteps = Q.M / 8;
  auto KOf = [=](unsigned Lane, unsigned E, unsigned Step) {
    return (Step * 4 + Lane % 4) * PerRegister + E % PerRegister;
  };
  auto InA = [=](unsigned Lane, unsigned E) {
    unsigned Register = E / PerRegister;
    return Coordinate{Lane / 4 + Register % RowSteps * 8,
                      KOf(Lane, E, Register / RowSteps)};
  };
  auto InB = [=](unsigned Lane, unsigned E) {
    return Coordinate{KOf(Lane, E, E / PerRegister), Lane / 4};
  };
  auto InC = [](unsigned Lane, unsigned E) {
    return Coordinate{Lane / 4 + E / 2 * 8, Lane % 4 * 2 + E % 2};
  };
  Fragment A{TypeA, Q.M, Q.K, 0, Q.M * Q.K / 32, InA};
  Fragment B{TypeB, Q.K, Q.N, operandAfter(A), Q.K * Q.N / 32, InB};
  Fragment C{TypeC, Q.M, Q.N, operandAfter(B), Q.M * Q.N / 32, InC};
  Fragment D{TypeD, Q.M, Q.N, 0, C.Elements, InC};
  return {A, B, C, D, Q.Saturates};
}

static Model modelMMA(const Qualifiers &Q, const GPU &Target) {
  Format Input = Q.productTypes()[0];
  if (Input == Format::F16 && Q.M == 8)
    return std::nullopt; // Volta's four products to a warp.
  bool OnTuring =
      (Input == Format::F16 && Q.K == 8) || (sizeOf(Input) == 1 && Q.M == 8);
  unsigned Since = OnTuring ? 75 : Input == Format::F64 && Q.M == 16 ? 90 : 80;
  if (Target.Version < Since)
    return std::nullopt;
  return mmaProduct(Q).operation();
}

//===----------------------------------------------------------------------===//
// ldmatrix and stmatrix
//===----------------------------------------------------------------------===//

/// Lanes 8 * I to 8 * I + 7 point at the rows of matrix I, which moves to or
/// from every lane's register I.
static void moveMatrices(MutableArrayRef<Lane> Wave, unsigned Count,
                         bool Transposes, bool Stores) {
  // Elements go between the lanes' registers and the rows.
  std::array<std::array<char, 16>, 32> Rows, Shadows;
  for (Lane &L : Wave.take_front(Stores ? 0 : 8 * Count)) {
    L.read(L.get<char *>(0), {16, 16, Space::Shared});
    std::memcpy(Rows[L.Id].data(), L.get<char *>(0), 16);
    std::memcpy(Shadows[L.Id].data(), shadowOf(L.get<char *>(0)), 16);
  }
  for (Lane &L : Wave)
    for (unsigned E = 0; E < 2 * Count; ++E) {
      unsigned Row = L.Id / 4;
      unsigned Column = L.Id % 4 * 2 + E % 2;
      if (Transposes)
        std::swap(Row, Column);
      char *Register = (Stores ? L.operand(1) : L.result()) + 2 * E;
      auto Move = [&](char *InRegister, char *InRow) {
        std::memcpy(Stores ? InRow : InRegister, Stores ? InRegister : InRow,
                    2);
      };
      Move(Register, &Rows[E / 2 * 8 + Row][2 * Column]);
      Move(shadowOf(Register), &Shadows[E / 2 * 8 + Row][2 * Column]);
    }
  for (Lane &L : Wave.take_front(Stores ? 8 * Count : 0))
    L.write(L.get<char *>(0), Rows[L.Id].data(), Shadows[L.Id].data(),
            {16, 16, Space::Shared, true}, nullptr, L.Active);
}

static Model modelMove(StringRef Name, const GPU &Target) {
  bool Stores = Name.starts_with("st");
  Name = Name.drop_front(2);
  unsigned Count = 0;
  if (Target.Version < (Stores ? 90 : 75) ||
      !Name.consume_front("matrix.sync.aligned.m8n8.x") ||
      Name.consumeInteger(10, Count))
    return std::nullopt;
  bool Transposes = Name.contains("trans");
  return tracks(
      [=](Lane &L) { moveMatrices(L.peers(), Count, Transposes, Stores); },
      WholeWave);
}

// wmma
//===----------------------------------------------------------------------===//

/// PTX leaves the layout of these fragments unspecified, so this one is a
/// scramble on which no program can depend by accident. It differs between the
/// matrices, between row- and column-major inputs and, as on Volta, between
/// the accumulator types of GPUs before sm_75.
static Fragment wmmaFragment(const Qualifiers &Q, char Matrix, Format Type,
                             bool RowMajor, const GPU &Target) {
  bool IsInput = Matrix == 'a' || Matrix == 'b';
  unsigned Rows = Matrix == 'b' ? Q.K : Q.M;
  unsigned Columns = Matrix == 'a' ? Q.K : Q.N;
  unsigned Size = Rows * Columns;
  unsigned Elements = IsInput && Type == Format::F16 ? 16 : Size / 32;
  unsigned Variant = IsInput ? 1 + (Matrix - 'a') * 2 + RowMajor
                     : Target.Version < 75 && Type == Format::F16 ? 5
                                                                  : 0;
  return {Type, Rows, Columns, 0, Elements, [=](unsigned Lane, unsigned E) {
            unsigned Index = ((E * 32 + Lane) * (37 + 6 * Variant) + 11) % Size;
            return Coordinate{Index / Columns, Index % Columns};
          }};
}

static Operation wmmaProduct(const Qualifiers &Q, const GPU &Target) {
  auto [TypeA, TypeB, TypeC, TypeD] = Q.productTypes();
  MatrixProduct P{wmmaFragment(Q, 'a', TypeA, Q.RowMajor[0], Target),
                  wmmaFragment(Q, 'b', TypeB, Q.RowMajor[1], Target),
                  wmmaFragment(Q, 'c', TypeC, true, Target),
                  wmmaFragment(Q, 'd', TypeD, true, Target), Q.Saturates};
  P.B.Operand = operandAfter(P.A);
  P.C.Operand = operandAfter(P.B);
  return P.operation();
}

namespace {

/// wmma.load and wmma.store. The operands are the pointer, a store's registers
/// and, optionally, the stride.
struct Transfer {
  Fragment F;
  bool RowMajor, Stores, HasStride;
  Space Where;

  size_t stride(const Lane &L) const {
    if (HasStride)
      return L.get<uint32_t>(L.numOperands() - 1);
    return RowMajor ? F.Columns : F.Rows;
  }
  void checkOperands(Lane &First) const;
  void operator()(Lane &First) const;
};

} // namespace

void Transfer::checkOperands(Lane &First) const {
  char *Base = First.get<char *>(0);
  for (const Lane &L : First.peers())
    if (L.get<char *>(0) != Base || stride(L) != stride(First))
      L.report(L.action().Name +
               " needs the same pointer and stride in every lane");
  // A step of 16 along K moves an 8-bit tile by only 16 bytes.
  unsigned Size = sizeOf(F.Type);
  First.check(Base, {Size, Size == 1 ? 16U : 32U, Where, Stores});
  if (size_t Bytes = stride(First) * Size; HasStride && Bytes % 16)
    First.report(formatv("misaligned access: the stride of {0} is {1} bytes, "
                         "which is no multiple of 16",
                         First.action().Name, Bytes));
}

void Transfer::operator()(Lane &First) const {
  checkOperands(First);
  unsigned Size = sizeOf(F.Type);
  size_t Stride = stride(First);
  for (Lane &L : First.peers())
    for (unsigned E = 0; E < F.Elements; ++E) {
      auto [Row, Column] = F.Locate(L.Id, E);
      size_t Index = RowMajor ? Row * Stride + Column : Column * Stride + Row;
      char *Element = L.get<char *>(0) + Index * Size;
      Access A{Size, Size, Where, Stores};
      if (Stores) {
        const char *From = L.operand(1) + E * Size;
        L.write(Element, From, shadowOf(From), A, nullptr, L.Active);
      } else {
        L.read(Element, A);
        copyWithShadow(L.result() + E * Size, Element, Size);
      }
    }
}

static Model modelWMMA(const Qualifiers &Q, const Callee &C) {
  Format Type = Q.Types.front();
  unsigned Since = Q.K != 16 || Type == Format::BF16          ? 80
                   : sizeOf(Type) == 1 || Type == Format::S32 ? 72
                                                              : 70;
  if (C.Target.Version < Since || Q.K > 16)
    return std::nullopt;
  if (!Q.Matrix)
    return wmmaProduct(Q, C.Target);
  return tracks(
      Transfer{wmmaFragment(Q, Q.Matrix, Type, Q.RowMajor[0], C.Target),
               Q.RowMajor[0], Q.Matrix == 'd', C.Name.contains("stride"),
               C.Pointer},
      WholeWave);
}

Model modelNVVMMatrix(Callee C) {
  if (C.Name.starts_with("ldmatrix.") || C.Name.starts_with("stmatrix."))
    return modelMove(C.Name, C.Target);
  Qualifiers Q(C.Name);
  if (!Q.AllKnown || Q.Types.empty())
    return std::nullopt;
  return C.Name.starts_with("mma.") ? modelMMA(Q, C.Target) : modelWMMA(Q, C);
}

} // namespace tessera::sim
