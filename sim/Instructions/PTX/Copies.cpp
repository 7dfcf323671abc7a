//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// cp.async, the bulk copies, and st.async and red.async.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "Machine/MBarrier.h"
#include "compat/ADT.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

// cp.async

/// A fourth operand is how many bytes to read, or a predicate that says none.
static void copyAsync(Lane &L, bool HasSourceSize) {
  unsigned Size = L.get<unsigned>(2), Read = Size;
  if (HasSourceSize)
    Read = L.operandSize(3) == 1 ? !L.get<bool>(3) * Size : L.get<unsigned>(3);
  if (Size != 4 && Size != 8 && Size != 16)
    L.report(L.action().Name + " copies 4, 8 or 16 bytes");
  if (Read > Size)
    L.report(formatv("the source size {0} of {1} exceeds the size of the copy",
                     Read, L.action().Name));
  L.Copies.issue(L, L.get<char *>(0), L.get<char *>(1), Size, Read);
}

static void arriveAfterCopies(Lane &L, Space Where, bool IsCounted) {
  MBarrier &B = MBarrier::at(L, L.get<char *>(0), Where);
  // CUTLASS clears the rest of a ragged tile by plain stores, which it takes to
  // end with the copies.
  if (L.target().hasBulkCopy())
    fenceProxy(L, Space::Shared);
  if (!IsCounted)
    B.expectOneMore();
  B.signalLater(L, {[&L, Until = L.Copies.cut(),
                     Before = pastOfArrival(L, true)](Past &Known) {
                      Known.join(Before);
                      L.Copies.finish(L, Until, Known);
                    },
                    /*Bytes=*/0, /*Arrivals=*/1});
}

static Model modelSmallCopy(Instruction &I) {
  if (I.has("commit_group"))
    return Operation{Alone, [](Lane &L) { L.Copies.commit(); }};
  if (I.has("wait_group") && I.takes(1))
    return Operation{Alone,
                     [](Lane &L) { L.Copies.wait(L, L.get<unsigned>(0)); }};
  if (I.has("wait_all"))
    return Operation{Alone, [](Lane &L) {
                       L.Copies.commit();
                       L.Copies.wait(L, 0);
                     }};
  if (I.has("mbarrier") && I.has("arrive") && I.takes(1))
    return Operation{Alone,
                     [Where = I.space(), IsCounted = I.has("noinc")](Lane &L) {
                       arriveAfterCopies(L, Where, IsCounted);
                     }};
  unsigned Least = 3 + I.allowCacheHints();
  if (I.Spaces.size() != 2 || !I.takes(Least, Least + 1))
    return std::nullopt;
  return Operation{Alone, [HasSourceSize = I.operands() > Least](Lane &L) {
                     copyAsync(L, HasSourceSize);
                   }};
}

// Bulk copies

template <typename T> static T reduce(char Kind, T Old, T X) {
  switch (Kind) {
  case '+':
    return Old + X;
  case '<':
    return X < Old || Old != Old ? X : Old;
  case '>':
    return X > Old || Old != Old ? X : Old;
  }
  if constexpr (std::is_integral_v<T>)
    return Kind == '&'   ? Old & X
           : Kind == '|' ? Old | X
           : Kind == '^' ? Old ^ X
           : Kind == 'i' ? (Old >= X ? 0 : Old + 1)
                         : (!Old || Old > X ? X : Old - 1);
  return Old;
}

decltype(BulkCopy::Combine) reductionOf(StringRef Name, PTXType Type) {
  char Kind = compat::StringSwitch<char>(Name)
                  .Case("add", '+')
                  .Case("min", '<')
                  .Case("max", '>')
                  .Case("and", '&')
                  .Case("or", '|')
                  .Case("xor", '^')
                  .Cases({"inc", "dec"}, Name.empty() ? 0 : Name[0])
                  .Default(0);
  unsigned Bytes = Type.Bits / 8;
  if (!Kind || Bytes < 2 || Bytes > 8 ||
      (Type.isFloat() && !StringRef("+<>").contains(Kind)))
    return nullptr;
  if (Type.isFloat())
    return [=, F = Type.Name == "bf16" ? Format::BF16
                   : Bytes == 2        ? Format::F16
                   : Bytes == 4 ? Format::F32
                                : Format::F64](char *To, const char *From,
                                               unsigned Size) {
      for (unsigned E = 0; E < Size / Bytes; ++E)
        encode(F, reduce(Kind, decode(F, To, E), decode(F, From, E)), To, E);
    };
  // With the sign bit flipped, signed numbers compare as unsigned ones do.
  uint64_t Flip = uint64_t(Type.isSigned() && (Kind == '<' || Kind == '>'))
                  << (Type.Bits - 1);
  return [=](char *To, const char *From, unsigned Size) {
    for (unsigned At = 0; At + Bytes <= Size; At += Bytes) {
      uint64_t Old = 0, X = 0;
      std::memcpy(&Old, To + At, Bytes);
      std::memcpy(&X, From + At, Bytes);
      Old = reduce(Kind, Old ^ Flip, X ^ Flip) ^ Flip;
      std::memcpy(To + At, &Old, Bytes);
    }
  };
}

SmallVector<Block *> blocksOfMask(const Lane &L, unsigned I) {
  std::deque<Block> &All = L.block().Owner.Blocks;
  auto Ranks = L.get<uint16_t>(I);
  if (!Ranks || Ranks >> All.size())
    L.report(formatv(
        "the mask {0:x} of {1} must name some of the cluster's {2} blocks",
        Ranks, L.action().Name, All.size()));
  return to_vector(make_filter_range(
      make_pointer_range(All), [&](Block *B) { return Ranks >> B->Rank & 1; }));
}

void issue(Lane &L, BulkCopy C, unsigned Barrier, bool IsMulticast) {
  if (C.To == Space::Global)
    return L.Bulk.issue(L, std::move(C));
  Cluster &All = L.block().Owner;
  char *Address = L.get<char *>(Barrier);
  if (!IsMulticast)
    return L.Bulk.issue(L, std::move(C), Address);

  const Block *Named = All.blockAt(Address);
  for (const Block *B : blocksOfMask(L, Barrier + 1)) {
    for (BulkCopy::Piece &P : C.Pieces)
      P.To = B->counterpartOf(P.To);
    // Of each pair, that block is signalled which has the parity of the named
    // one.
    unsigned Rank =
        C.MaySignalPeer && Named ? B->Rank / 2 * 2 + Named->Rank % 2 : B->Rank;
    L.Bulk.issue(
        L, C,
        All.Blocks[std::min<size_t>(Rank, All.Blocks.size() - 1)].counterpartOf(
            Address));
  }
}

static void copyBytes(Lane &L, BulkCopy C, bool IsMulticast) {
  auto Size = L.get<unsigned>(2);
  if (Size % 16)
    L.report(formatv("the size {0} of {1} is no multiple of 16", Size,
                     L.action().Name));
  L.check(L.get<char *>(0), {Size, 16, C.To, true});
  L.check(L.get<char *>(1), {Size, 16, C.From});
  C.Pieces = {{L.get<char *>(0), L.get<char *>(1), Size, Size}};
  issue(L, std::move(C), 3, IsMulticast);
}

static StringRef reductionName(Instruction &I) {
  I.allow({"noftz"});
  return I.oneOf({"add", "min", "max", "and", "or", "xor", "inc", "dec"});
}

Model modelBulkCopy(Instruction &I) {
  if (I.has("commit_group"))
    return Operation{Alone, [](Lane &L) { L.Bulk.commit(); }};
  if (I.has("wait_group") && I.takes(1))
    return Operation{Alone, [OnlyReads = I.has("read")](Lane &L) {
                       L.Bulk.wait(L, L.get<unsigned>(0), OnlyReads);
                     }};
  if (I.has("prefetch")) {
    I.allowCacheHints();
    I.allow({"L2", "tensor", "1d", "2d", "3d", "4d", "5d", "tile", "im2col"});
    return Operation{};
  }

  if (I.Spaces.size() != 2)
    return std::nullopt;
  BulkCopy Form;
  Form.To = I.Spaces[0];
  Form.From = I.Spaces[1];
  Form.IsReduction = I.has("reduce");
  bool Signals = Form.To != Space::Global;
  if (!I.has(Signals ? "mbarrier::complete_tx::bytes" : "bulk_group"))
    return std::nullopt;
  if (I.has("tensor"))
    return modelTensorCopy(I, Form);
  if (Form.IsReduction &&
      (I.Types.empty() ||
       !(Form.Combine = reductionOf(reductionName(I), I.Types[0]))))
    return std::nullopt;
  bool IsMulticast = I.has("multicast::cluster");
  if (!I.takes(3 + Signals + IsMulticast + I.allowCacheHints()))
    return std::nullopt;
  return Operation{Alone, [=](Lane &L) { copyBytes(L, Form, IsMulticast); }};
}

/// st.async and red.async copy from registers.
static Model modelRemoteStore(Instruction &I) {
  I.allow({"weak", "relaxed", "cluster"});
  StringRef Vector = I.oneOf({"v2", "v4"});
  if (!I.has("mbarrier::complete_tx::bytes") || !I.takes(3) || I.Types.empty())
    return std::nullopt;
  BulkCopy Form;
  Form.From = Space::Generic;
  Form.IsReduction = I.is({"red"});
  unsigned Size = I.Types[0].Bits / 8 * (Vector.empty() ? 1 : Vector[1] - '0');
  if (!Size || Size > I.OperandSizes[1] ||
      (Form.IsReduction &&
       !(Form.Combine = reductionOf(reductionName(I), I.Types[0]))))
    return std::nullopt;
  return Operation{Alone, [=](Lane &L) {
                     BulkCopy C = Form;
                     L.check(L.get<char *>(0), {Size, Size, C.To, true});
                     C.Pieces = {{L.get<char *>(0), L.operand(1), Size, Size}};
                     issue(L, std::move(C), 2, false);
                   }};
}

Model modelCopy(Instruction &I) {
  bool IsSmall = I.is({"cp"}) && !I.has("bulk");
  if (!I.has("async") || I.Target.Version < (IsSmall ? 80 : 90))
    return std::nullopt;
  return IsSmall        ? modelSmallCopy(I)
         : I.is({"cp"}) ? modelBulkCopy(I)
                        : modelRemoteStore(I);
}

} // namespace tessera::sim::ptx
