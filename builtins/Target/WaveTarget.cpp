//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The lengths of fragments, and what each target refuses.
///
//===----------------------------------------------------------------------===//

#include "Target/WaveTarget.h"
#include "IR/Verify.h"

using namespace llvm;

namespace tessera {
namespace {

/// The oldest PTX ISA with all the instructions that the lowering uses.
struct PTXRow {
  StringLiteral Needs;
  unsigned Version;
};
constexpr PTXRow PTXRows[] = {{"sm_90", 78}, {"sm_80", 70}, {"sm_75", 65},
                              {"sm_72", 63}, {"sm_70", 61}, {"nvptx", 60}};

/// The shape in which wmma.* instructions hold the tiles of a larger fragment.
constexpr Shape OpaqueTile{16, 16, 16};

/// What a GPU needs for its wmma.* instructions of shape \p Tile to hold \p F.
std::optional<StringRef> opaqueRequirement(const Fragment &F, Shape Tile) {
  bool IsSum = F.Role == FragmentUse::Accumulator;
  if (Tile.K != OpaqueTile.K)
    return IsSum || F.Type != Element::F32 ? std::optional<StringRef>("sm_80")
                                           : std::nullopt;
  if (isInteger(F.Type))
    return "sm_72";
  // A bf16 accumulator has no instruction; it is laid out as a float one.
  if (F.Type == Element::F16 || (IsSum && F.Type != Element::F64))
    return "sm_70";
  return F.Type == Element::BF16 ? std::optional<StringRef>("sm_80")
                                 : std::nullopt;
}

} // namespace

WaveTarget::WaveTarget(const Processor &Machine, const Options &Chosen)
    : Machine(&Machine), Unit(MatrixUnit::of(Machine)),
      UsesOpaqueInstructions(Machine.meets(
          Chosen.NVPTX == NVPTXMode::WMMA ? "sm_70" : "sm_70 !sm_75")) {}

WaveTarget WaveTarget::withKnownLayouts(const Processor &Machine,
                                        unsigned TileEdge) {
  WaveTarget Target(Machine, Options());
  Target.Unit = MatrixUnit::of(Machine, TileEdge);
  Target.UsesOpaqueInstructions = false;
  return Target;
}

std::optional<Shape> WaveTarget::opaqueTile(const Fragment &F) const {
  if (!UsesOpaqueInstructions || F.Role > FragmentUse::Accumulator ||
      isFormat(F.Type) || F.IsInterleaved)
    return std::nullopt;
  bool IsTiled = F.Size.M >= OpaqueTile.M && F.Size.N >= OpaqueTile.N &&
                 F.Size.K >= OpaqueTile.K;
  Shape Tile = IsTiled ? OpaqueTile : F.Size;
  std::optional<StringRef> Needs = opaqueRequirement(F, Tile);
  return Needs && Machine->meets(*Needs) ? std::optional(Tile) : std::nullopt;
}

Layout WaveTarget::layoutOf(const Fragment &F) const {
  // With no instruction for them, a product's scales are applied to its sums.
  if (F.Role == FragmentUse::ScaleB && isFormat(F.Type) &&
      none_of(unit().Instructions, [&](const MatrixInstruction &I) {
        return I.Scales && I.Scales->Block == F.Block && has(I);
      }))
    return layoutOf({FragmentUse::Accumulator, F.Size, Element::F32})
        .transposed()
        .withColumns(F.rows())
        .transposed();
  return unit().layoutOf(F);
}

unsigned WaveTarget::numElements(const Fragment &F) const {
  unsigned Share = F.rows() * F.columns() / waveSize();
  if (!Unit)
    return Share;
  std::optional<Shape> Tile = opaqueTile(F);
  if (!Tile)
    return layoutOf(F).size() / (isPacked(F) ? 2 : 1);
  if (F.Role == FragmentUse::Accumulator || F.Type != Element::F16)
    return Share;
  // PTX gives half operands eight registers, whatever the shape.
  Fragment Part{F.Role, *Tile, F.Type};
  return 16 * (F.rows() / Part.rows()) * (F.columns() / Part.columns());
}

FunctionType *WaveTarget::typeOf(const WmmaOp &Op, LLVMContext &Context) const {
  return Op.type(Context, [&](const Fragment &F) { return numElements(F); });
}

Error WaveTarget::checkWaves() const {
  if (Unit || !Machine->meets("gpu"))
    return Error::success();
  return fail("wmma has no lowering for {0}, whose wave size and fragment "
              "layouts are unknown; name an NVIDIA or AMD GPU, as in "
              "--offload-arch=gfx1100",
              Machine->architecture());
}

Error WaveTarget::checkInstructions() const {
  if (!has(Capability::Shuffle) && !Machine->meets("gcn"))
    return fail("wmma needs a GPU with shuffles; name one with --offload-arch= "
                "or -mcpu=");
  if (has(Capability::IsIncomplete))
    return fail("wmma on {0} needs Clang 22 or later", name());
  if (has(Capability::FailsOnFrozenHalves))
    return fail("wmma on {0} needs Clang 21 or later", name());
  if (const PTXRow *Row = Machine->firstMet(PTXRows);
      Row && !Machine->meets("ptx" + std::to_string(Row->Version)))
    return fail("wmma on {0} needs PTX ISA {1}.{2} or later; use a newer CUDA "
                "toolkit, or add --cuda-feature=+ptx{3}",
                name(), Row->Version / 10, Row->Version % 10, Row->Version);
  return Error::success();
}

Error WaveTarget::check(const WmmaOp &Op) const {
  if (Error E = checkWaves())
    return E;
  if (!Unit || Op.Fragments.empty())
    return Error::success();
  if (Error E = checkInstructions())
    return E;
  if (!Op.needsLayout() || none_of(Op.Fragments, [&](const Fragment &F) {
        return opaqueTile(F).has_value();
      }))
    return Error::success();
  return fail("{0} needs a known fragment layout, and NVIDIA does not document "
              "that of the wmma.* instructions used for {1}; {2}",
              formatv(Op.Bounded       ? "a {0} with an extent"
                      : Op.isProduct() ? "'{0}' of these types"
                                       : "'{0}'",
                      Op.info().Name),
              name(),
              Machine->meets("sm_75") ? "drop -fplugin-arg-tessera-nvptx=wmma"
                                      : "compile for sm_75 or later");
}

} // namespace tessera
