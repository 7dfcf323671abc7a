//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What every matrix instruction does.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix.h"
#include "compat/ADT.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include <algorithm>
#include <cfloat>
#include <cmath>

using namespace llvm;

namespace tessera::sim {

void Matrix::scaleBlocks(bool IsA, unsigned Blocks, Format Type,
                         function_ref<const char *(unsigned, unsigned)> Find) {
  unsigned Length = (IsA ? Columns : rows()) / Blocks;
  for (unsigned Line : seq(IsA ? rows() : Columns))
    for (unsigned Block : seq(Blocks)) {
      const char *Byte = Find(Line, Block);
      double Factor = std::abs(decode(Type, Byte));
      for (unsigned K : seq(Block * Length, (Block + 1) * Length)) {
        unsigned Index = IsA ? Line * Columns + K : K * Columns + Line;
        Values[Index] *= Factor;
        if (isUnwritten(Byte, 1))
          Unwritten.push_back(Index);
      }
    }
}

ArrayRef<unsigned> Fragment::indices(unsigned WaveSize) const {
  for (unsigned I = Table->size(); I < WaveSize * Elements; ++I) {
    auto [Row, Column] = Locate(I / Elements, I % Elements);
    Table->push_back(Row * Columns + Column);
  }
  return *Table;
}

Matrix Fragment::gather(ArrayRef<Lane> Wave, char Name) const {
  Wave = Wave.take_front(Lanes);
  Matrix M = Matrix::zeros(Rows, Columns);
  bool HasCopies = Wave.size() * Elements > Rows * Columns;
  SmallVector<std::pair<const char *, unsigned>, 256> First(
      HasCopies ? Rows * Columns : 0);
  unsigned Size = sizeOf(Type), Bits = bitsOf(Type);
  const unsigned *Next = indices(Wave.size()).data();
  for (const Lane &L : Wave) {
    const char *Registers = L.operand(Operand);
    bool MayBeUnwritten = isUnwritten(Registers, bytes());
    for (unsigned E = 0; E < Elements; ++E) {
      unsigned Index = *Next++;
      const char *Bytes = Registers + slot(E) * Bits / 8;
      if (MayBeUnwritten && isUnwritten(Bytes, Size)) {
        M.Unwritten.push_back(Index);
        M.Values[Index] = decode(Type, Registers, slot(E));
      } else if (!HasCopies || !First[Index].first) {
        M.Values[Index] = decode(Type, Registers, slot(E));
        if (HasCopies)
          First[Index] = {Bytes, L.Id};
      } else if (Bits < 8 ? decode(Type, Registers, slot(E)) != M.Values[Index]
                          : std::memcmp(Bytes, First[Index].first, Size) != 0) {
        L.report(formatv("operand copies differ: {0} needs equal copies of "
                         "{1}[{2}][{3}], but lane {4} holds {5:f4} and lane "
                         "{6} holds {7:f4}",
                         L.action().Name, Name, Index / Columns,
                         Index % Columns, First[Index].second, M.Values[Index],
                         L.Id, decode(Type, Registers, slot(E))));
      }
    }
  }
  if (!M.Unwritten.empty())
    Wave.front().block().Unwritten.note(Wave.front(), [&] {
      return formatv("multiplies with {0} that has unwritten elements",
                     Name == 'C'   ? "an accumulator"
                     : Name == 'A' ? "a matrix A"
                                   : "a matrix B")
          .str();
    });
  return M;
}

/// Which elements of A * B + C depend on those that \p Marked lists in each.
template <typename Function>
static BitVector spread(const Matrix &A, const Matrix &B, const Matrix &C,
                        Function Marked) {
  BitVector Reached(C.Values.size());
  for (unsigned I : Marked(A))
    Reached.set(I / A.Columns * C.Columns, (I / A.Columns + 1) * C.Columns);
  for (unsigned I : Marked(B))
    for (unsigned J = I % B.Columns; J < Reached.size(); J += C.Columns)
      Reached.set(J);
  for (unsigned I : Marked(C))
    Reached.set(I);
  return Reached;
}

static SmallVector<unsigned> findNaNs(const Matrix &M) {
  return to_vector(
      make_filter_range(seq<unsigned>(M.Values.size()),
                        [&](unsigned I) { return std::isnan(M.Values[I]); }));
}

static double saturate(Format Type, double Value) {
  if (Type == Format::S32)
    return std::clamp<double>(Value, INT32_MIN, INT32_MAX);
  double Largest = Type == Format::F16 ? 65504 : FLT_MAX;
  return std::isnan(Value) ? 0 : std::clamp(Value, -Largest, Largest);
}

void MatrixProduct::run(MutableArrayRef<Lane> Wave) const {
  Matrix Left = A.gather(Wave, 'A'), Right = B.gather(Wave, 'B');
  run(Wave, Left, Right, C.gather(Wave, 'C'));
  const GPU &Target = Wave.front().target();
  if (Target.hasBulkCopy())
    consumeLoads(&Wave.front().wave());
}

BitVector Summation::add(const Matrix &Left, const Matrix &Right, Matrix &Sum,
                         Format Type,
                         function_ref<const Lane &(unsigned)> OwnerOf) const {
  BitVector Unwritten = spread(
      Left, Right, Sum, [](const Matrix &M) { return ArrayRef(M.Unwritten); });
  bool StopsAtNaN = OwnerOf(0).grid().Options.StopsAtNaN;
  BitVector OldNaNs =
      StopsAtNaN ? spread(Left, Right, Sum, findNaNs) : BitVector();
  unsigned N = Sum.Columns;
  for (unsigned I : seq(Left.rows()))
    for (unsigned K = 0; K < Left.Columns; ++K) {
      double Factor = Left.Values[I * Left.Columns + K];
      double *To = &Sum.Values[I * N];
      const double *From = &Right.Values[K * N];
      if (CountsDifferences)
        for (unsigned J = 0; J < N; ++J)
          To[J] += Factor != From[J];
      else if (Type == Format::F64)
        for (unsigned J = 0; J < N; ++J)
          To[J] = std::fma(Factor, From[J], To[J]);
      else
        for (unsigned J = 0; J < N; ++J)
          To[J] += Factor * From[J];
    }

  if (Saturates)
    for (double &Value : Sum.Values)
      Value = saturate(Type, Value);
  if (StopsAtNaN)
    for (unsigned Index : findNaNs(Sum))
      if (!OldNaNs[Index] && !Unwritten[Index])
        OwnerOf(Index).report(
            formatv("NaN: {0} makes one in row {1}, column {2}",
                    OwnerOf(Index).action().Name, Index / N, Index % N));
  return Unwritten;
}

void MatrixProduct::run(MutableArrayRef<Lane> Wave, const Matrix &Left,
                        const Matrix &Right, Matrix Sum) const {
  ArrayRef<unsigned> Indices = D.indices(Wave.size());
  BitVector Unwritten =
      Sums.add(Left, Right, Sum, D.Type, [&](unsigned Index) -> const Lane & {
        return Wave[(find(Indices, Index) - Indices.begin()) / D.Elements];
      });
  unsigned Size = sizeOf(D.Type);
  for (Lane &L : Wave)
    for (unsigned E = 0; E < D.Elements; ++E) {
      unsigned Index = compat::takeFront(Indices);
      encode(D.Type, Sum.Values[Index], L.result(), D.slot(E));
      if (Unwritten[Index] || D.SlotStride > 1)
        markUnwritten(L.result() + D.slot(E) * Size, Size, Unwritten[Index]);
    }
}

} // namespace tessera::sim
