//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recognises GPUs, and derives each fragment's layout from the tables.
///
//===----------------------------------------------------------------------===//

#include "Target/WaveTarget.h"
#include "IR/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace tessera {
namespace {

struct NVIDIARow {
  unsigned FromVersion;
  MatrixUnit Unit;
  /// The oldest PTX ISA with all the instructions that the lowering uses.
  unsigned PTX;
};

constexpr NVIDIARow NVIDIARows[] = {
    {90, MatrixUnit::SM90, 78}, {80, MatrixUnit::SM80, 70},
    {75, MatrixUnit::SM75, 65}, {72, MatrixUnit::SM72, 63},
    {70, MatrixUnit::SM70, 61}, {0, MatrixUnit::None, 60}};

const NVIDIARow &nvidiaRow(unsigned Version) {
  return *find_if(NVIDIARows, [&](const NVIDIARow &Row) {
    return Version >= Row.FromVersion;
  });
}

void describeNVIDIA(WaveTarget &T, StringRef Features, const Options &Chosen) {
  T.Vendor = WaveTarget::NVIDIA;
  T.WaveSize = 32;
  StringRef Digits = StringRef(T.Name).drop_until(isDigit);
  Digits.consumeInteger(10, T.Version);
  for (StringRef Feature : split(Features, ','))
    if (unsigned PTX; Feature.consume_front("+ptx") && to_integer(Feature, PTX))
      T.PTX = std::max(T.PTX, PTX);
  T.Unit = nvidiaRow(T.Version).Unit;
  T.UsesOpaqueInstructions =
      T.Version >= 70 && (T.Version < 75 || Chosen.NVPTX == NVPTXMode::WMMA);
}

void describeAMD(WaveTarget &T, StringRef Features) {
  T.Vendor = WaveTarget::AMD;
  AMDGPU::IsaVersion ISA = AMDGPU::getIsaVersion(T.Name);
  T.Version = ISA.Major;
  bool IsWide =
      T.Version < 10 || is_contained(split(Features, ','), "+wavefrontsize64");
  T.WaveSize = IsWide ? 64 : 32;
  if (T.Version == 11)
    T.Unit = IsWide ? MatrixUnit::RDNA3Wave64 : MatrixUnit::RDNA3Wave32;
  else if (T.Version == 12 && ISA.Minor == 0)
    T.Unit = IsWide ? MatrixUnit::RDNA4Wave64 : MatrixUnit::RDNA4Wave32;
  else
    T.Unit = StringSwitch<MatrixUnit>(T.Name)
                 .Case("gfx908", MatrixUnit::CDNA1)
                 .Case("gfx90a", MatrixUnit::CDNA2)
                 .Case("gfx9-4-generic", MatrixUnit::CDNA3Generic)
                 .Case("gfx942", MatrixUnit::CDNA3)
                 .Case("gfx950", MatrixUnit::CDNA4)
                 .Default(MatrixUnit::None);
}

/// The first SM version whose wmma.* instructions of shape \p Tile hold \p F.
std::optional<unsigned> firstOpaqueVersion(const Fragment &F, Shape Tile) {
  bool IsSum = F.Role == FragmentUse::Accumulator;
  if (Tile.K != TileEdge)
    return IsSum || F.Type != Element::F32 ? std::optional(80U) : std::nullopt;
  if (isInteger(F.Type))
    return 72;
  // A bf16 accumulator has no instruction; it is laid out as a float one.
  if (F.Type == Element::F16 || (IsSum && F.Type != Element::F64))
    return 70;
  return F.Type == Element::BF16 ? std::optional(80U) : std::nullopt;
}

/// The public name of what \p Op does, if that takes a known layout.
StringRef layoutUser(const WmmaOp &Op) {
  switch (Op.What) {
  case WmmaOp::Load:
    return Op.Bounded ? "a load with an extent" : "";
  case WmmaOp::Store:
    return Op.Bounded ? "a store with an extent" : "";
  case WmmaOp::Row:
    return "'row'";
  case WmmaOp::Column:
    return "'col'";
  case WmmaOp::Convert:
    return "'convert'";
  case WmmaOp::Transpose:
    return "'transpose'";
  case WmmaOp::ReduceRows:
    return "'reduce_rows'";
  case WmmaOp::ReduceColumns:
    return "'reduce_cols'";
  default:
    return "";
  }
}

} // namespace

WaveTarget WaveTarget::get(const Triple &T, StringRef CPU, StringRef Features,
                           const Options &Chosen) {
  WaveTarget Result;
  Result.Name = CPU;
  if (T.isNVPTX())
    describeNVIDIA(Result, Features, Chosen);
  else if (T.isAMDGCN())
    describeAMD(Result, Features);
  else if (T.isGPU() || T.isSPIROrSPIRV() || T.isDXIL())
    Result = {OtherGPU, T.getArchName().str()};
  return Result;
}

WaveTarget WaveTarget::of(const Function &F) {
  return get(F.getParent()->getTargetTriple(),
             F.getFnAttribute("target-cpu").getValueAsString(),
             F.getFnAttribute("target-features").getValueAsString(),
             Options::of(F));
}

std::optional<Shape> WaveTarget::opaqueTile(const Fragment &F) const {
  if (!UsesOpaqueInstructions || F.Role == FragmentUse::PerRow)
    return std::nullopt;
  bool IsTiled = std::min({F.Size.M, F.Size.N, F.Size.K}) >= TileEdge;
  Shape Tile = IsTiled ? Shape{TileEdge, TileEdge, TileEdge} : F.Size;
  std::optional<unsigned> First = firstOpaqueVersion(F, Tile);
  return First && Version >= *First ? std::optional(Tile) : std::nullopt;
}

Layout WaveTarget::layoutOf(const Fragment &F) const {
  if (F.Role == FragmentUse::PerRow)
    return layoutOf({FragmentUse::Accumulator, F.Size, F.Type}).rowsOnly();
  TileLayouts Tiles = tileLayouts(Unit, WaveSize, F.Type);
  Coord Size{F.rows(), F.columns()};
  if (F.Role == FragmentUse::A)
    return Layout::parse(Tiles.Operand).fittedTo(Size, /*AllowCopies=*/true);
  if (F.Role == FragmentUse::B) {
    // An instruction wants a column's elements in consecutive registers.
    Layout Tile = Layout::parse(Tiles.Operand);
    sort(Tile.Elements);
    return Tile.fittedTo(Size.transposed(), /*AllowCopies=*/true).transposed();
  }
  Layout Tile = Layout::parse(Tiles.Accumulator);
  // 8x32 is the transpose of 32x8, which NVIDIA's 16x8 instructions fill.
  if (Size.Row < TileEdge && Size.Row < Size.Col)
    return Tile.fittedTo(Size.transposed(), /*AllowCopies=*/false).transposed();
  return Tile.fittedTo(Size, /*AllowCopies=*/false);
}

unsigned WaveTarget::numElements(const Fragment &F) const {
  unsigned Share = F.rows() * F.columns() / WaveSize;
  if (Vendor == OneLane || Vendor == OtherGPU)
    return Share;
  std::optional<Shape> Tile = opaqueTile(F);
  if (!Tile)
    return layoutOf(F).size();
  if (F.Role == FragmentUse::Accumulator || F.Type != Element::F16)
    return Share;
  // PTX gives half operands eight registers, whatever the shape.
  Fragment Part{F.Role, *Tile, F.Type};
  return 16 * (F.rows() / Part.rows()) * (F.columns() / Part.columns());
}

FunctionType *WaveTarget::typeOf(const WmmaOp &Op, LLVMContext &Context) const {
  return Op.type(Context, [&](const Fragment &F) { return numElements(F); });
}

Error WaveTarget::checkFamily() const {
  if (Vendor != OtherGPU)
    return Error::success();
  return createStringError(
      formatv("wmma has no lowering for {0}, whose wave size and fragment "
              "layouts are unknown; name an NVIDIA or AMD GPU, as in "
              "--offload-arch=gfx1100",
              Name));
}

Error WaveTarget::check(const WmmaOp &Op) const {
  if (Error E = checkFamily())
    return E;
  if (Vendor == OneLane || Op.Fragments.empty())
    return Error::success();
  if (Version < (Vendor == NVIDIA ? 30 : 6))
    return createStringError("wmma needs a GPU with shuffles; name one with "
                             "--offload-arch= or -mcpu=");
  if (unsigned Needed = nvidiaRow(Version).PTX;
      Vendor == NVIDIA && PTX < Needed)
    return createStringError(
        formatv("wmma on {0} needs PTX ISA {1}.{2} or later; use a newer CUDA "
                "toolkit, or add --cuda-feature=+ptx{3}",
                Name, Needed / 10, Needed % 10, Needed));
  StringRef User = layoutUser(Op);
  if (User.empty() || none_of(Op.Fragments, [&](const Fragment &F) {
        return opaqueTile(F).has_value();
      }))
    return Error::success();
  return createStringError(
      formatv("{0} needs a known fragment layout, and NVIDIA does not document "
              "that of the wmma.* instructions used for {1}; {2}",
              User, Name,
              Version < 75 ? "compile for sm_75 or later"
                           : "drop -fplugin-arg-tessera-nvptx=wmma"));
}

} // namespace tessera
