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
#include "Target/Processor.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr DescriptorField GCNSizes[] = {{64, 14}, {78, 14}, {128, 13}},
                          RDNASizes[] = {{62, 14}, {78, 14}, {128, 13}},
                          RDNA4Sizes[] = {{62, 16}, {78, 16}, {128, 14}};

struct Generation {
  StringLiteral Needs;
  bool Extended, D16, D16Stores;
  unsigned CachePolicyBits;
  ArrayRef<DescriptorField> Sizes;
};

/// The first row that a GPU with images meets applies. On gfx810 the back end
/// pads the data of a d16 store or gather to the size of floats, which saves
/// nothing, and LLVM's assembler then rejects the instruction.
// clang-format off
constexpr Generation Generations[] = {
    {"gfx12-insts",  true,  true,  true,  0x1f, RDNA4Sizes},
    {"gfx10-insts",  true,  true,  true,  0x07, RDNASizes},
    {"gfx90a-insts", false, true,  true,  0x13, GCNSizes},
    {"gfx810",       true,  true,  false, 0x03, GCNSizes},
    {"gfx8-insts",   true,  true,  true,  0x03, GCNSizes},
    {"amdgcn",       true,  false, false, 0x03, GCNSizes}};
// clang-format on

} // namespace

ImageTarget ImageTarget::get(const Processor &P) {
  if (!P.meets("amdgcn"))
    return {P.architecture().str()};
  std::string Name = P.name().empty() ? "amdgcn without -mcpu" : P.name().str();
  if (!P.meets("image-insts"))
    return {Name};
  const Generation &G = *P.firstMet(Generations);
  return {Name,        /*HasImages=*/true, G.Extended, G.D16,
          G.D16Stores, G.CachePolicyBits,  G.Sizes};
}

ImageTarget ImageTarget::get(const Function &F) {
  return get(Processor::of(F));
}

bool ImageTarget::usesD16(const ImageAccess &Access) const {
  return Access.Action == ImageAccess::Store ||
                 Access.Action == ImageAccess::Gather
             ? HasD16Stores
             : HasD16;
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
