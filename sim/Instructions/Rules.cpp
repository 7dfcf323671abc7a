//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks the rules of <tessera/wmma.h>, as docs/wmma.md states them. They hold
/// on every target, whatever the instructions that a call has become would
/// accept.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Program/Marks.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static void checkUniform(Lane &First, StringRef Name) {
  for (const Lane &L : First.peers()) {
    if (std::memcmp(L.Frame, First.Frame, L.operand(TileLines) - L.Frame) == 0)
      continue;
    auto Differs = [&](TileOperand I) {
      return std::memcmp(L.operand(I), First.operand(I), L.operandSize(I)) != 0;
    };
    L.report(
        formatv("{0} needs the same {1} in every lane", Name,
                Differs(TilePointer)  ? "pointer"
                : Differs(TileStride) ? "stride"
                                      : "extent"),
        Differs(TilePointer)
            ? formatv(
                  "\n  note: lane 0 passes {0}\n  note: lane {1} passes {2}",
                  First.describe(First.get<char *>(TilePointer)), L.Id,
                  L.describe(L.get<char *>(TilePointer)))
                  .str()
            : "");
  }
}

static void checkTile(Lane &L, StringRef Name) {
  const char *Pointer = L.get<char *>(TilePointer);
  // The lowered code tests for that itself.
  if (StackRange.contains(Pointer))
    return;
  checkUniform(L, Name);

  auto Stride = L.get<unsigned>(TileStride);
  int Lines = std::min(L.get<int>(ExtentLines), L.get<int>(TileLines));
  int Length = std::min(L.get<int>(ExtentLength), L.get<int>(TileLength));
  if (Name.starts_with("store") && Lines > 1 && int64_t(Stride) < Length)
    L.report(formatv("the stride {0} of {1} is less than the {2} elements of a "
                     "row or column, so that they overlap",
                     Stride, Name, Length));

  constexpr const char *Advice = "; pass an extent to allow any";
  uint64_t Bits = uint64_t(Stride) * L.get<unsigned>(ElementBits),
           Bytes = Bits / 8;
  if (Bits % 8)
    L.report(formatv("the stride {0} of {1} splits a byte; make it even",
                     Stride, Name));
  if (int Needed = L.get<int>(Granule); Length > 0 && Length % Needed)
    L.report(
        formatv("the extent of {0} ends after {1} elements of a row or column, "
                "which lie in groups of {2}; pad it to a multiple of that",
                Name, Length, Needed));
  if (auto Needed = L.get<unsigned>(StrideAlignment); Bytes % Needed)
    L.report(formatv("misaligned access: the stride of {0} is {1} bytes, which "
                     "is no multiple of {2}{3}",
                     Name, Bytes, Needed, Advice));
  if (auto Needed = L.get<unsigned>(PointerAlignment);
      !isAddrAligned(Align(Needed), Pointer))
    L.report(
        formatv("misaligned access: {0} at {1} needs {2}-byte alignment{3}",
                Name, L.describe(Pointer), Needed, Advice));
}

namespace {

/// The calls of copy_async in which not all threads have yet taken their part.
class OpenCopies final : public BlockState {
public:
  /// The operands are the tile, the source, its stride, the extent's rows and
  /// columns, the number of threads, this one's, and the tile's 16-byte chunks.
  void join(Lane &L);
  void finish(Block &) override;

private:
  struct Copy {
    Lane *First;
    const Place *At;
    /// The operands that all threads must agree on, after the tile.
    std::string Arguments;
    unsigned Threads;
    BitVector Missing;
  };
  std::map<const char *, std::deque<Copy>> ByTile;
};

} // namespace

void OpenCopies::join(Lane &L) {
  auto Threads = L.get<unsigned>(5), Thread = L.get<unsigned>(6);
  if (Threads > L.block().Lanes.size())
    L.report(
        formatv("copy_async<{0}> shares its work among {0} threads, but the "
                "block has {1}",
                Threads, L.block().Lanes.size()));
  if (Thread >= Threads)
    L.report(
        formatv("copy_async<{0}> is given the thread number {1}, which must "
                "be less than {0}",
                Threads, Thread));
  unsigned Busy = std::min(Threads, L.get<unsigned>(7));
  if (Thread >= Busy)
    return;

  std::deque<Copy> &Open = ByTile[L.get<char *>(0)];
  std::string Arguments(L.operand(1), L.operand(6));
  auto It = find_if(Open, [&](const Copy &C) {
    return C.Threads == Threads && C.Missing[Thread];
  });
  if (It == Open.end())
    It = Open.insert(It,
                     {&L, L.here(), Arguments, Threads, BitVector(Busy, true)});
  if (It->Arguments != Arguments)
    L.report("copy_async needs the same pointer, stride and extent in all of "
             "its threads",
             formatv("\n  note: thread ({0:$[,]}) passes others{1}",
                     iterator_range(It->First->Thread),
                     L.grid().Module.describe(It->At)));
  if (It->Missing.reset(Thread).none())
    Open.erase(It);
}

void OpenCopies::finish(Block &) {
  for (const std::deque<Copy> &Open : make_second_range(ByTile))
    for (const Copy &C : Open) {
      C.First->returnTo(C.At);
      C.First->report(formatv("copy_async<{0}> shares its work among {0} "
                              "threads, but none passed the number {1}",
                              C.Threads, C.Missing.find_first()));
    }
}

Model modelRule(Callee C) {
  StringRef Name = C.Name;
  if (Name.ends_with("_matrix_sync"))
    return Operation{WholeWave,
                     [Name = Name.str()](Lane &L) { checkTile(L, Name); }};
  if (Name == "copy_async")
    return Operation{Alone,
                     [](Lane &L) { L.block().state<OpenCopies>().join(L); }};
  if (Name == "copying")
    return Operation{Alone, [](Lane &L) {
                       L.Copies.adopt(L, L.get<char *>(0), L.get<char *>(1),
                                      16);
                       L.Copies.expectStore(L.get<char *>(0));
                     }};
  // These follow the lowered code. Where that copies at once, they make the
  // copy asynchronous as far as races are concerned.
  if (Name == "copied")
    return Operation{Alone, [](Lane &L) {
                       L.Copies.adopt(L, L.get<char *>(0), L.get<char *>(1),
                                      16);
                     }};
  if (Name == "copy_commit" && !C.Target.hasAsyncCopy())
    return Operation{WholeWave, [](Lane &First) {
                       for (Lane &L : First.peers())
                         L.Copies.commit();
                     }};
  if (Name == "copy_wait" && !C.Target.hasAsyncCopy())
    return Operation{WholeWave, [](Lane &First) {
                       for (Lane &L : First.peers())
                         L.Copies.wait(L, L.get<unsigned>(0));
                     }};
  return Operation{WholeWave};
}

} // namespace tessera::sim
