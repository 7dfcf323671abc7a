//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What each target can do with images.
///
//===----------------------------------------------------------------------===//

#include "Target/Image.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace tessera {
namespace {

/// Each row holds from its version of the instruction set up to the next row's.
constexpr struct {
  unsigned Major, Minor, Stepping;
  bool Images, Extended, D16;
  unsigned CachePolicyBits;
} Generations[] = {
    {6, 0, 0, true, true, false, 0x03},  // gfx600 to gfx705
    {8, 0, 0, true, true, true, 0x03},   // gfx801 to gfx909
    {9, 0, 10, true, false, true, 0x13}, // gfx90a
    {9, 0, 12, true, true, true, 0x03},  // gfx90c
    {9, 4, 0, false, false, false, 0},   // gfx942 and gfx950
    {10, 0, 0, true, true, true, 0x07},  // RDNA1 to RDNA3.5
    {12, 0, 0, true, true, true, 0x1f},  // RDNA4
    {12, 5, 0, false, false, false, 0},  // gfx1250
};

constexpr DescriptorField GCNSizes[] = {{64, 14}, {78, 14}, {128, 13}},
                          RDNASizes[] = {{62, 14}, {78, 14}, {128, 13}},
                          RDNA4Sizes[] = {{62, 16}, {78, 16}, {128, 14}};

} // namespace

ImageTarget ImageTarget::get(const Triple &T, StringRef Processor) {
  if (!T.isAMDGCN())
    return {T.getArchName().str()};
  ImageTarget Target{Processor.empty() ? "amdgcn without -mcpu"
                                       : Processor.str()};
  AMDGPU::IsaVersion V = AMDGPU::getIsaVersion(Processor);
  for (const auto &G : Generations)
    if (std::tie(V.Major, V.Minor, V.Stepping) >=
        std::tie(G.Major, G.Minor, G.Stepping))
      Target = {Target.Name, G.Images, G.Extended, G.D16, G.CachePolicyBits};
  Target.Sizes = V.Major < 10   ? GCNSizes
                 : V.Major < 12 ? RDNASizes
                                : RDNA4Sizes;
  return Target;
}

ImageTarget ImageTarget::get(const Function &F) {
  return get(F.getParent()->getTargetTriple(),
             F.getFnAttribute("target-cpu").getValueAsString());
}

bool ImageTarget::usesD16(const ImageAccess &Access) const {
  // For these the back end pads gfx810's data to the size of floats, which
  // saves nothing, and LLVM's assembler then rejects the instruction.
  return HasD16 &&
         !(Name == "gfx810" && (Access.Action == ImageAccess::Store ||
                                Access.Action == ImageAccess::Gather));
}

std::string ImageTarget::refusal(const ImageAccess &Access) const {
  if (!HasImages)
    return Name + " has none of AMD's image instructions; use ordinary memory "
                  "on this target";
  if (HasExtended)
    return "";
  if (Access.Action == ImageAccess::Gather)
    return Name + " has no gather4 instruction; load or sample the four texels";
  if (Access.Detail != ImageAccess::Base)
    return Name + " has no image instructions with a level or gradients; use "
                  "the form without them";
  return "";
}

} // namespace tessera
