//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells, parses and verifies the tessera.block.* operations.
///
//===----------------------------------------------------------------------===//

#include "IR/Block.h"
#include "IR/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Function.h"
#include <numeric>

using namespace llvm;

namespace tessera {
namespace {

using Op = BlockOp;
using Info = BlockOp::Info;

// clang-format off
constexpr Info Operations[] = {
    // kind             name        shares tiles limit  signature  effect
    {Op::Multiply,      "mma",            1, 2,    0,  "sspp",    Info::Reads},
    {Op::MultiplyHeld,  "mma_held",       2, 1,    0,  "sstp",    Info::Reads},
    {Op::MultiplyScaled, "mma_scaled",    1, 2,   32,  "sspppp",  Info::Reads},
    {Op::Row,           "row",            1, 0,    0,  "ii",      Info::Pure},
    {Op::Column,        "col",            1, 0,    0,  "ii",      Info::Pure},
    {Op::Load,          "load",           1, 0,    0,  "spiii",   Info::Reads},
    {Op::Store,         "store",          1, 0,    0,  "vspiii",  Info::Any},
    {Op::Add,           "add",            1, 0,    0,  "vspiii",  Info::Any},
    {Op::StoreBoxes,    "store_boxes",    1, 0,    0,  "vsppiii", Info::Any},
    {Op::ReduceRows,    "reduce_rows",    2, 0,    2,  "st",      Info::WaveWide},
    {Op::ReduceColumns, "reduce_cols",    1, 0,    2,  "ss",      Info::WaveWide},
    {Op::Swizzle,       "swizzle",        0, 1,    0,  "ii",      Info::Pure},
    {Op::Locate,        "locate",         0, 1,    0,  "ii",      Info::Pure},
    {Op::WaveNumber,    "wave",           0, 0,    0,  "i",       Info::WaveWide},
    {Op::Sync,          "sync",           0, 0, 1024,  "v",       Info::Any},
    {Op::Meet,          "meet",           0, 0,    0,  "v",       Info::Any},
    {Op::Fetch,         "fetch",          0, 0,    0,  "qpi",     Info::Reads},
    {Op::FetchWord,     "fetch_word",     0, 0,    0,  "ipi",     Info::Reads},
    {Op::KeepOrder,     "keep_order",     0, 0,    0,  "v",       Info::Any},
    {Op::Copy,          "copy",           0, 0,    0,  "vppi",    Info::Any},
    {Op::CopyWord,      "copy_word",      0, 0,    0,  "vppi",    Info::Any},
    {Op::Commit,        "commit",         0, 0,    0,  "v",       Info::Any},
    {Op::Wait,          "wait",           0, 0,   63,  "v",       Info::Any},
    {Op::Elect,         "elect",          0, 0,    0,  "i",       Info::Any},
    {Op::InitBarrier,   "init_barrier",   0, 0,    0,  "vpi",     Info::Any},
    {Op::WaitBarrier,   "wait_barrier",   0, 0,    0,  "vpi",     Info::Any},
    {Op::Arrive,        "arrive",         0, 0,    0,  "vpi",     Info::Any},
    {Op::Release,       "release",        0, 0,    0,  "vpi",     Info::Any},
    {Op::ReleaseLater,  "release_later",  0, 0,    0,  "vpi",     Info::Any},
    {Op::Expect,        "expect",         0, 0,    0,  "vpi",     Info::Any},
    {Op::Track,         "track",          0, 0,    0,  "vp",      Info::Any},
    {Op::LoadBox,       "load_box",       0, 0,    0,  "vpppiii", Info::Any},
    {Op::MulticastBox,  "multicast_box",  0, 0,    0,  "vpppiii", Info::Any},
    {Op::FenceShared,   "fence_shared",   0, 0,    0,  "v",       Info::Any},
    {Op::FinishStores,  "finish_stores",  0, 0,    0,  "v",       Info::Any},
    {Op::SyncCluster,   "sync_cluster",   0, 0,    0,  "v",       Info::Any},
    {Op::GiveRegisters, "give_registers", 0, 0,  256,  "v",       Info::Any},
    {Op::TakeRegisters, "take_registers", 0, 0,  256,  "v",       Info::Any},
    {Op::OpenSums,      "open_sums",      0, 0,    0,  "vpi",     Info::Any},
    {Op::BeginTeam,     "begin_team",     0, 0,    0,  "v",       Info::Any},
    {Op::EndTeam,       "end_team",       0, 0,    0,  "v",       Info::Any},
    {Op::Issue,         "issue",          0, 0,    0,  "v",       Info::Any},
    {Op::Readers,       "readers",        0, 0,    0,  "ii",      Info::Any},
    {Op::Common,        "common",         0, 0,    0,  "ii",      Info::Pure}};
// clang-format on

constexpr bool isInOrder() {
  for (const Info &Row : Operations)
    if (&Row != &Operations[Row.What])
      return false;
  return true;
}
static_assert(isInOrder(), "an operation's kind is the index of its row");

/// The longest side of a box of TMA's, and the widest wgmma.
constexpr unsigned MaxEdge = 256;
constexpr unsigned MaxTileColumns = 1024, MaxElementsOfThread = 128;

bool isEdge(unsigned Length, unsigned Most) {
  return Length && Length % 16 == 0 && Length <= Most;
}

/// Reads the "_128x64_f16" of a name's \p Fields.
template <class Matrix> bool readMatrix(ArrayRef<StringRef> Fields, Matrix &M) {
  auto [Rows, Columns] = Fields[1].split('x');
  std::optional<Element> Type = parseElement(Fields[2]);
  M.Type = Type.value_or(Element::F32);
  return Type && to_integer(Rows, M.Rows, 10) &&
         to_integer(Columns, M.Columns, 10);
}

std::pair<unsigned, unsigned> sizeAsRead(const TileType &T) {
  return T.IsTransposed ? std::pair(T.Columns, T.Rows)
                        : std::pair(T.Rows, T.Columns);
}

Error verifyOneTeam(const ShareType &A, const ShareType &B) {
  if (A.Threads != B.Threads || A.HasWholeRows != B.HasWholeRows)
    return fail("both accumulators must belong to one team");
  return Error::success();
}

Error verifyProduct(const BlockOp &P) {
  const ShareType &Sum = P.Shares[0];
  bool IsHeld = P.What == Op::MultiplyHeld;
  if (IsHeld && !P.Shares[1].HasWholeRows)
    return fail("an accumulator can be the A of a product only where each wave "
                "holds whole rows; use block::team<{0}, block::whole_rows>",
                Sum.Threads);
  if (IsHeld)
    if (Error E = verifyOneTeam(Sum, P.Shares[1]))
      return E;
  auto [M, K] = IsHeld ? std::pair(P.Shares[1].Rows, P.Shares[1].Columns)
                       : sizeAsRead(P.Tiles[0]);
  auto [Depth, N] = sizeAsRead(P.Tiles.back());
  if (K != Depth || M != Sum.Rows || N != Sum.Columns)
    return fail("a {0}x{1} A times a {2}x{3} B does not give a {4}x{5} sum; "
                "'transposed' exchanges a tile's rows and columns",
                M, K, Depth, N, Sum.Rows, Sum.Columns);
  Element A = P.leftType(), B = P.Tiles.back().Type;
  if (P.What == Op::MultiplyScaled &&
      (!is_contained({16U, 32U}, P.block()) || K % (4 * P.block())))
    return fail("a scaled product needs a multiple of 4 blocks of 16 or 32 "
                "along K, not {0} terms in blocks of {1}",
                K, P.block());
  if (Error E = verifyFactors(A, B, P.block()))
    return E;
  if (B == Element::I32)
    return fail("tiles of int cannot be multiplied; use 8-bit integers");
  if (Sum.Type != sumTypeOf(A, B))
    return fail("products of {0} are summed in an accumulator of {1}; "
                "'convert' and 'store' change its type afterwards",
                nameOf(isInteger(B) && !isInteger(A) ? A : B),
                isInteger(sumTypeOf(A, B)) ? "int" : "float");
  return Error::success();
}

Error verifyElement(StringRef Holder, Element Type) {
  using E = Element;
  if (Type == E::E8M0)
    return fail("{0} cannot hold e8m0; use block::scales", Holder);
  if (isFormat(Type) ||
      is_contained({E::F16, E::BF16, E::TF32, E::F32, E::S8, E::U8, E::I32},
                   Type))
    return Error::success();
  return fail("{0} cannot hold {1}; use _Float16, __bf16, float, an 8-bit "
              "integer or int",
              Holder, nameOf(Type));
}

} // namespace

unsigned TileType::lineBytes() const {
  return std::gcd(Columns * bitsOf(Type) / 8, 128U);
}

Error TileType::verify() const {
  if (Error E = verifyElement("a tile", Type))
    return E;
  if (!isEdge(Rows, MaxEdge) || !isEdge(Columns, MaxTileColumns) ||
      lineBytes() < 32)
    return fail("there is no {0}x{1} tile of {2}; its rows must be a multiple "
                "of 16 up to {3}, and its columns a multiple of {4} up to {5}",
                Rows, Columns, nameOf(Type), MaxEdge,
                std::max(256 / bitsOf(Type), 16U), MaxTileColumns);
  return Error::success();
}

std::string TileType::name() const {
  return formatv("tile_{0}x{1}_{2}{3}", Rows, Columns, nameOf(Type),
                 IsTransposed ? "_t" : "");
}

std::optional<TileType> TileType::parse(StringRef Name) {
  auto Fields = to_vector(split(Name, '_'));
  Fields.resize(4);
  TileType T{};
  T.IsTransposed = Fields[3] == "t";
  return readMatrix(Fields, T) && T.name() == Name ? std::optional(T)
                                                   : std::nullopt;
}

unsigned offsetOfScale(unsigned Row, unsigned Block, unsigned Count) {
  return (Block / 4 * divideCeil(Count, 128) + Row / 128) * 512 +
         Row % 32 * 16 + Row / 32 % 4 * 4 + Block % 4;
}

Error ShareType::verify() const {
  if (Error E = verifyElement("an accumulator", Type))
    return E;
  if (Type == Element::TF32)
    return fail("an accumulator cannot hold tf32; use float");
  if (bitsOf(Type) < 8)
    return fail("an accumulator cannot hold {0}; use a type of 8 bits or more",
                nameOf(Type));
  if (!is_contained({128U, 256U, 384U, 512U}, Threads))
    return fail("a team has 128, 256, 384 or 512 threads, not {0}", Threads);
  if (Columns == 1 && !HasWholeRows)
    return fail("a per_row needs waves that hold whole rows; use "
                "block::team<{0}, block::whole_rows>",
                Threads);
  if (!isEdge(Rows, MaxEdge) || (Columns != 1 && !isEdge(Columns, MaxEdge)))
    return fail(
        "there is no {0}x{1} accumulator; use multiples of 16 up to {2}", Rows,
        Columns, MaxEdge);
  // Waves of 32 set the rules, so that a kernel compiles for every GPU or none.
  unsigned Waves = Threads / 32;
  if (HasWholeRows && Rows % (16 * Waves))
    return fail("where {0} threads hold whole rows, an accumulator needs a "
                "multiple of {1} rows, not {2}; use a smaller team",
                Threads, 16 * Waves, Rows);
  if (Columns != 1 && Rows * Columns % (8 * Threads))
    return fail("{0} threads cannot share a {1}x{2} accumulator: each needs a "
                "multiple of 8 elements; use a smaller team",
                Threads, Rows, Columns);
  if (Rows * Columns > MaxElementsOfThread * Threads)
    return fail("a {0}x{1} accumulator gives each of {2} threads more than {3} "
                "elements; use a larger team or a smaller tile",
                Rows, Columns, Threads, MaxElementsOfThread);
  return Error::success();
}

std::string ShareType::name() const {
  return formatv("acc_{0}x{1}_{2}_t{3}{4}", Rows, Columns, nameOf(Type),
                 Threads, HasWholeRows ? "_rows" : "");
}

std::optional<ShareType> ShareType::parse(StringRef Name) {
  auto Fields = to_vector(split(Name, '_'));
  Fields.resize(5);
  ShareType S{};
  S.HasWholeRows = Fields[4] == "rows";
  return readMatrix(Fields, S) &&
                 to_integer(Fields[3].substr(1), S.Threads, 10) &&
                 S.name() == Name
             ? std::optional(S)
             : std::nullopt;
}

ArrayRef<Info> BlockOp::table() { return Operations; }

unsigned BlockOp::depth() const { return sizeAsRead(Tiles.back()).first; }

Element BlockOp::leftType() const {
  if (What != MultiplyHeld)
    return Tiles[0].Type;
  return Shares[1].Type == Element::F32 && Tiles[0].Type == Element::TF32
             ? Element::TF32
             : Shares[1].Type;
}

Error BlockOp::verify() const {
  for (const ShareType &S : Shares)
    if (Error E = S.verify())
      return E;
  for (const TileType &T : Tiles)
    if (Error E = T.verify())
      return E;
  if (Constant > info().Limit)
    return fail("its constant can be at most {0}", info().Limit);
  if (What == Sync && (!Constant || Constant % 64))
    return fail("a barrier needs a multiple of 64 threads");
  if ((What == GiveRegisters || What == TakeRegisters) &&
      (Constant < 24 || Constant % 8))
    return fail("registers change to a multiple of 8, from 24");
  if (isProduct())
    return verifyProduct(*this);
  if (What == Add && Shares[0].Type != sumTypeOf(Shares[0].Type))
    return fail("only float and int can be added to memory");
  if (What != ReduceRows)
    return Error::success();
  if (!Shares[1].HasWholeRows)
    return fail("rows can be reduced only where each lies in one wave; use "
                "block::team<{0}, block::whole_rows>",
                Shares[1].Threads);
  if (Shares[0].Rows != Shares[1].Rows)
    return fail("both accumulators must have as many rows ({0} vs {1})",
                Shares[0].Rows, Shares[1].Rows);
  return verifyOneTeam(Shares[0], Shares[1]);
}

std::string BlockOp::name() const {
  std::string Name = (Prefix + info().Name).str();
  for (const ShareType &S : Shares)
    Name += "." + S.name();
  for (const TileType &T : Tiles)
    Name += "." + T.name();
  return info().Limit ? Name + "." + utostr(Constant) : Name;
}

Expected<BlockOp> BlockOp::parse(const Function &F) {
  // Reads leniently, then requires that the result spells the same name.
  auto [Verb, Rest] = F.getName().drop_front(Prefix.size()).split('.');
  BlockOp Read;
  for (const Info &Row : Operations)
    if (Row.Name == Verb)
      Read.What = Row.What;
  for (StringRef Field : split(Rest, '.')) {
    if (std::optional<ShareType> S = ShareType::parse(Field))
      Read.Shares.push_back(*S);
    if (std::optional<TileType> T = TileType::parse(Field))
      Read.Tiles.push_back(*T);
    to_integer(Field, Read.Constant, 10);
  }
  if (Read.Shares.size() != Read.info().NumShares ||
      Read.Tiles.size() != Read.info().NumTiles || Read.name() != F.getName())
    return fail("its name is not that of a block operation");
  if (Error E = Read.verify())
    return E;
  return Read;
}

FunctionType *
BlockOp::type(LLVMContext &Context,
              function_ref<unsigned(const ShareType &)> NumElements) const {
  auto TypeFor = [&](char Letter) -> Type * {
    switch (Letter) {
    case 'v':
      return Type::getVoidTy(Context);
    case 'i':
      return Type::getInt32Ty(Context);
    case 'p':
      return PointerType::getUnqual(Context);
    case 'q':
      return FixedVectorType::get(Type::getInt32Ty(Context), 4);
    default:
      const ShareType &S = Shares[Letter - 's'];
      return FixedVectorType::get(typeOf(S.Type, Context), NumElements(S));
    }
  };
  auto Types = to_vector(map_range(info().Signature, TypeFor));
  return FunctionType::get(Types.front(), ArrayRef(Types).drop_front(),
                           /*isVarArg=*/false);
}

} // namespace tessera
