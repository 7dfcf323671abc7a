//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// wmma.load, wmma.mma and wmma.store.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "Machine/Profile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// PTX leaves the layout of these fragments unspecified, so this one is a
/// scramble on which no program can depend by accident. It differs between the
/// matrices, between row- and column-major inputs and, as on Volta, between
/// the accumulator types of GPUs before sm_75.
static Fragment fragmentOf(Instruction &I, char Matrix, Format Type,
                           bool RowMajor) {
  auto [M, N, K] = I.shape();
  bool IsInput = Matrix == 'a' || Matrix == 'b';
  unsigned Rows = Matrix == 'b' ? K : M;
  unsigned Columns = Matrix == 'a' ? K : N;
  unsigned Size = Rows * Columns;
  unsigned Elements = IsInput && Type == Format::F16 ? 16 : Size / 32;
  unsigned Variant = IsInput ? 1 + (Matrix - 'a') * 2 + RowMajor
                     : I.Target.Version < 75 && Type == Format::F16 ? 5
                                                                    : 0;
  return {Type,
          Rows,
          Columns,
          unsigned(Matrix - 'a'),
          Elements,
          [=](unsigned Lane, unsigned E) {
            unsigned Index = ((E * 32 + Lane) * (37 + 6 * Variant) + 11) % Size;
            return Coordinate{Index / Columns, Index % Columns};
          }};
}

/// With f16 inputs, the opcode has only the types of D and C.
static Model modelProduct(Instruction &I) {
  bool HasInputs = I.Types.size() == 4;
  auto D = I.format(0), C = I.format(HasInputs ? 3 : 1);
  auto A = HasInputs ? I.format(1) : Format::F16,
       B = HasInputs ? I.format(2) : Format::F16;
  if (!A || !B || !C || bitsOf(*D) < 16)
    return std::nullopt;
  bool AByRows = I.oneOf({"row", "col"}) == "row";
  bool BByRows = I.Text.contains(AByRows ? "row.row" : "col.row");
  I.allow({"row", "col", "rn"});
  MatrixProduct P{fragmentOf(I, 'a', *A, AByRows),
                  fragmentOf(I, 'b', *B, BByRows),
                  fragmentOf(I, 'c', *C, true),
                  fragmentOf(I, 'd', *D, true),
                  {I.has("satfinite")}};
  if (!equal(I.OperandSizes,
             std::array{P.A.bytes(), P.B.bytes(), P.C.bytes()}) ||
      I.ResultSize != P.D.bytes())
    return std::nullopt;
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
  auto Base = First.get<uintptr_t>(0);
  if (First.grid().Options.Profiles &&
      !SharedRange.contains(First.get<char *>(0))) {
    SmallVector<AddressRange> Lines;
    for (unsigned I = 0; I < (RowMajor ? F.Rows : F.Columns); ++I)
      Lines.push_back(
          {Base + I * Stride * Size, (RowMajor ? F.Columns : F.Rows) * Size});
    profileGlobal(First, Lines, Stores);
  }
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

Model modelWMMA(Instruction &I) {
  I.allow({"sync", "aligned"});
  StringRef Shape =
      I.oneOf({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4"});
  std::optional<Format> Type = I.format(0);
  if (Shape.empty() || !Type || bitsOf(*Type) < 8)
    return std::nullopt;
  unsigned Since = !Shape.ends_with("k16") || I.has("bf16") ? 80
                   : isFloat(*Type)                         ? 70
                                                            : 72;
  if (I.Target.Version < Since)
    return std::nullopt;
  if (I.has("mma"))
    return modelProduct(I);

  bool Stores = I.oneOf({"load", "store"}) == "store";
  bool RowMajor = I.oneOf({"row", "col"}) == "row";
  StringRef Matrix = I.oneOf({"a", "b", "c", "d"});
  if (Matrix.empty() || !I.takes(1 + Stores, 2 + Stores))
    return std::nullopt;
  Transfer T{fragmentOf(I, Matrix[0], *Type, RowMajor), RowMajor, Stores,
             I.operands() > 1U + Stores, I.space()};
  if ((Stores ? I.OperandSizes[1] : I.ResultSize) != T.F.bytes())
    return std::nullopt;
  return tracks(T, WholeWave);
}

} // namespace tessera::sim::ptx
