//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions of tcgen05 other than its product.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/SharedOperand.h"
#include "Instructions/PTX/TensorMemory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// Reports operand \p I unless it is one value in all lanes.
static void checkUniform(Lane &First, unsigned I) {
  for (Lane &L : First.peers()) {
    if (isUnwritten(L.operand(I), L.operandSize(I)))
      L.reportUnwritten("an operand of tcgen05");
    if (L.integer(I) != First.integer(I))
      L.report(L.action().Name +
               " needs the same address and count in all lanes");
  }
}

// ld and st

namespace {
/// The operands are the address, for 16x32bx2 the columns between its halves,
/// and the registers of a store.
struct Move {
  enum Shape { Rows32, Bits64, Bits128, Bits256, Halves } Form;
  unsigned Registers;
  bool Stores, Packs;

  /// Where register \p R of a lane lies from the address, before packing.
  Cell locate(unsigned Id, unsigned R) const {
    switch (Form) {
    case Rows32:
      return {Id, R};
    case Bits64:
      return {Id % 2 * 8 + Id / 4, R * 2 + Id / 2 % 2};
    case Bits128:
      return {R % 2 * 8 + Id / 4, R / 2 * 4 + Id % 4};
    case Bits256:
      return {R / 2 % 2 * 8 + Id / 4, R / 4 * 8 + Id % 4 * 2 + R % 2};
    case Halves:
      return {Id % 16, R};
    }
    llvm_unreachable("unknown shape");
  }
  void operator()(Lane &First) const;
};
} // namespace

void Move::operator()(Lane &First) const {
  checkUniform(First, 0);
  Cell Base = Cell::of(First.integer(0));
  unsigned Height = Form == Rows32 ? 32 : 16,
           Quarter = First.wave().Id % 4 * 32;
  if (Base.Row < Quarter || Base.Row + Height > Quarter + 32 ||
      Base.Row % Height)
    First.report(formatv("{0} starts at lane {1} of tensor memory, but warp "
                         "{2} reaches only lanes {3} to {4}, {5} at a time",
                         First.action().Name, Base.Row, First.wave().Id,
                         Quarter, Quarter + 31, Height));
  unsigned Parts = Packs ? 2 : 1, Size = 4 / Parts;
  unsigned Width = (locate(31, Registers - 1).Column + 1) * Parts;
  unsigned Split = Form == Halves ? First.get<uint16_t>(1) : 0;

  TensorMemory &M = TensorMemory::of(First.block());
  TensorAccess A = TensorAccess::next(First, Stores ? TensorAccess::Store
                                                    : TensorAccess::Load);
  for (unsigned Row = 0; Row != Height; Row += TensorMemory::Band)
    M.access(A, {Base.Row + Row, Base.Column}, Width);
  if (unsigned Beyond = std::max(Split, Width); Split)
    M.access(A, {Base.Row, Base.Column + Beyond}, Split + Width - Beyond);

  for (Lane &L : First.peers()) {
    char *Next = Stores ? L.operand(L.numOperands() - 1) : L.result();
    for (unsigned Part = 0; Part != Registers * Parts; ++Part, Next += Size) {
      auto [Row, Column] = locate(L.Id, Part / Parts);
      Cell C{Base.Row + Row,
             Base.Column + Column * Parts + Part % Parts + L.Id / 16 * Split};
      for (auto [Held, Kept] :
           {std::pair(Next, M.data(C)), {shadowOf(Next), M.shadow(C)}})
        std::memcpy(Stores ? Kept : Held, Stores ? Held : Kept, Size);
    }
    if (!Stores && isUnwritten(L.result(), L.resultSize()))
      L.block().Unwritten.note(
          L, [] { return "reads tensor memory that nothing wrote"; });
  }
}

static Model modelMove(Instruction &I, bool Stores) {
  constexpr StringRef Shapes[] = {"32x32b", "16x64b", "16x128b", "16x256b",
                                  "16x32bx2"};
  const StringRef *Shape = find(Shapes, I.oneOf(Shapes));
  unsigned Repeats = 0;
  if (Shape == std::end(Shapes) || !to_integer(I.after("x"), Repeats) ||
      !isPowerOf2_32(Repeats))
    return std::nullopt;
  auto Form = Move::Shape(Shape - Shapes);
  Move M{Form,
         Repeats * (Form == Move::Bits256   ? 4
                    : Form == Move::Bits128 ? 2
                                            : 1),
         Stores, I.has(Stores ? "unpack::16b" : "pack::16b")};
  if (!I.takes(1 + (Form == Move::Halves) + Stores) || M.Registers > 128 ||
      (Stores ? I.OperandSizes.back() : I.ResultSize) != 4 * M.Registers)
    return std::nullopt;
  return tracks(M, WholeWave);
}

// cp

namespace {
/// The operands are the address and the descriptor.
struct TensorCopy {
  unsigned Blocks, Lines, Chunks;
  /// Gives the line that a row of tensor memory gets, if it gets one.
  std::optional<unsigned> (*LineOf)(unsigned Row);

  void operator()(Lane &L) const {
    constexpr unsigned Chunk = SharedOperand::Chunk;
    Cell Base = Cell::of(L.integer(0));
    TensorAccess A = TensorAccess::next(L, TensorAccess::Copy);
    for (Block *B : TensorMemory::blocksOf(L, Blocks)) {
      TensorMemory &M = TensorMemory::of(*B);
      SharedOperand From(*B, checkedDescriptor(L, 1), Format::U8,
                         /*IsTransposed=*/false);
      for (unsigned Line : seq(Lines))
        for (unsigned C : seq(Chunks))
          readAsynchronously(A, From.chunkAt(Line, C * Chunk), Chunk);
      for (unsigned Row : seq(TensorMemory::Rows)) {
        std::optional<unsigned> Line = LineOf(Row);
        if (Line && (Row % TensorMemory::Band == 0 ||
                     Base.Row + Row >= TensorMemory::Rows))
          M.access(A, {Base.Row + Row, Base.Column}, 4 * Chunks);
        for (unsigned C = 0; Line && C != Chunks; ++C) {
          Cell To{Base.Row + Row, Base.Column + 4 * C};
          std::memcpy(M.data(To), From.chunkAt(*Line, C * Chunk), Chunk);
          std::memcpy(M.shadow(To), shadowOf(From.chunkAt(*Line, C * Chunk)),
                      Chunk);
        }
      }
    }
  }
};
} // namespace

static Model modelTensorCopy(Instruction &I, unsigned Blocks) {
  using Line = std::optional<unsigned>;
  StringRef Shape =
      I.oneOf({"128x256b", "128x128b", "64x128b", "32x128b", "4x256b"});
  TensorCopy C{Blocks, 0, Shape.ends_with("256b") ? 2U : 1U, nullptr};
  if (Shape.consumeInteger(10, C.Lines) || !I.takes(2))
    return std::nullopt;
  if (C.Lines == 128)
    C.LineOf = [](unsigned Row) -> Line { return Row; };
  else if (C.Lines == 64 && I.has("warpx2::02_13"))
    C.LineOf = [](unsigned Row) -> Line { return Row % 64; };
  else if (C.Lines == 64 && I.has("warpx2::01_23"))
    C.LineOf = [](unsigned Row) -> Line { return Row % 32 + Row / 64 * 32; };
  else if (C.Lines == 32 && I.has("warpx4"))
    C.LineOf = [](unsigned Row) -> Line { return Row % 32; };
  else if (C.Lines == 4)
    C.LineOf = [](unsigned Row) { return Row % 32 ? Line() : Line(Row / 32); };
  return C.LineOf ? Model(Operation{Alone, C}) : std::nullopt;
}

// The rest

static void commit(Lane &L, bool IsMulticast) {
  TensorMemory &M = TensorMemory::of(L.block());
  if (!IsMulticast)
    return M.commit(L, L.get<char *>(0));
  for (const Block *B : blocksOfMask(L, 1))
    M.commit(L, B->counterpartOf(L.get<char *>(0)));
}

static Model modelForGroup(Instruction &I, unsigned Blocks) {
  auto With = [=](const Meeting *Meets, auto Run) {
    return Operation{Meets, [=](Lane &L) {
                       TensorMemory::blocksOf(L, Blocks);
                       for (unsigned Operand = 0;
                            Meets && Operand != L.numOperands(); ++Operand)
                         checkUniform(L, Operand);
                       Run(L, TensorMemory::of(L.block()));
                     }};
  };
  if (I.has("mma"))
    return modelTensorProduct(I, Blocks);
  if (I.has("cp"))
    return modelTensorCopy(I, Blocks);
  if (I.has("alloc") && I.takes(2))
    return With(WholeWave, [](Lane &L, TensorMemory &M) { M.allocate(L); });
  if (I.has("dealloc") && I.takes(2))
    return With(WholeWave, [](Lane &L, TensorMemory &M) { M.free(L); });
  if (I.has("relinquish_alloc_permit") && I.takes(0))
    return With(WholeWave, [](Lane &, TensorMemory &M) { M.relinquish(); });
  bool IsMulticast = I.has("multicast::cluster");
  if (I.has("commit") && I.has("mbarrier::arrive::one") &&
      I.takes(1 + IsMulticast))
    return With(Alone,
                [=](Lane &L, TensorMemory &) { commit(L, IsMulticast); });
  return std::nullopt;
}

Model modelTCGen05(Instruction &I) {
  I.allow({"sync", "aligned"});
  if (!I.Target.hasTensorMemory())
    return std::nullopt;
  if (StringRef Group = I.oneOf({"cta_group::1", "cta_group::2"});
      !Group.empty())
    return modelForGroup(I, Group.back() - '0');
  if (I.has("ld") || I.has("st"))
    return modelMove(I, I.has("st"));
  if (I.has("wait::ld") || I.has("wait::st"))
    return Operation{WholeWave,
                     [What = I.has("wait::st") ? TensorAccess::Store
                                               : TensorAccess::Load](Lane &L) {
                       TensorMemory::of(L.block()).wait(L, What);
                     }};
  if (I.has("fence::before_thread_sync"))
    return Operation{
        Alone, [](Lane &L) { TensorMemory::of(L.block()).fenceBefore(L); }};
  if (I.has("fence::after_thread_sync"))
    return Operation{
        Alone, [](Lane &L) { TensorMemory::of(L.block()).fenceAfter(L); }};
  return std::nullopt;
}

} // namespace tessera::sim::ptx
