//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds a processor's features, and from them its capabilities.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "compat/BackEnd.h"
#include "compat/Target.h"
#include "compat/Version.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/TargetParser.h"
#include <mutex>

using namespace llvm;

namespace tessera {
namespace {

struct CapabilityRow {
  Capability Gives;
  StringLiteral Needs;
};

/// A capability with several rows needs any one of them.
// clang-format off
constexpr CapabilityRow CapabilityRows[] = {
    {Capability::Waves,                   "nvptx"},
    {Capability::Waves,                   "amdgcn"},
    {Capability::LaneRegister,            "nvptx"},
    {Capability::WaveBarrier,             "nvptx"},
    {Capability::Shuffle,                 "sm_30"},
    {Capability::PermuteInWave,           "gfx8-insts !gfx10-insts"},
    {Capability::PermuteInWave,           "gfx10-insts wave32"},
    {Capability::PermuteInWave,           "gfx12-insts"},
    {Capability::PermuteInHalves,         "gfx11-insts"},
    {Capability::ExchangeInQuads,         "gfx8-insts"},
    {Capability::ExchangeInRows,          "gfx10-insts"},
    {Capability::SwapRows,                "gfx10-insts"},
    {Capability::SwapHalves,              "gfx11-insts"},
    {Capability::AsyncCopy,               "sm_80"},
    {Capability::LoadToShared,            "gfx950-insts"},
    {Capability::AsyncLoadToShared,       "gfx1250-insts llvm22"},
    // TMA reads its maps from __grid_constant__ parameters, which 19 lacks.
    {Capability::TensorCopy,              "specific ptx80 llvm20"},
    {Capability::TensorCopyInBlock,       "specific ptx86"},
    {Capability::Multicast,               "sm_90a ptx80 llvm20"},
    {Capability::Multicast,               "specific sm_100 !sm_120 ptx86"},
    {Capability::WarpgroupProduct,        "sm_90a ptx80 llvm20"},
    {Capability::TensorMemory,            "specific sm_100 !sm_120 ptx86"},
    {Capability::TensorMemoryIntegers,    "specific sm_100 !sm_120 ptx86 !sm_103a"},
    {Capability::NamedScaleBlocks,        "ptx88"},
    {Capability::ConvertsBytes,           "sm_89 ptx81 llvm20"},
    {Capability::PacksOCP,                "gfx950-insts"},
    {Capability::PacksOCP,                "gfx12-insts"},
    {Capability::PacksFNUZ,               "gfx940-insts !gfx950-insts"},
    {Capability::PairsBFloats,            "sm_80"},
    {Capability::FlushesHalfFactors,      "gfx90a-insts !gfx940-insts"},
    {Capability::FlushesHalvesWithFloats, "nvptx"},
    {Capability::SchedulingBarrier,       "amdgcn"},
    {Capability::SpaceTest,               "nvptx"},
    // Only RDNA3 needs this. RDNA4's loops are shorter with the same remedy.
    {Capability::SinksMatrixInstructions, "gfx11-insts !gfx1250-insts"},
    {Capability::SinksRowSwaps,           "gfx10-insts !llvm22"},
    {Capability::ExpandsTraps,            "gfx11-insts !gfx12-insts"},
    {Capability::PairsFloats,             "sm_100"},
    {Capability::FailsOnOddHalfVectors,   "amdgcn"},
    {Capability::MaximumNumber,           "llvm22"},
    {Capability::IsIncomplete,            "gfx1250-insts !llvm22"},
    {Capability::SelectorsDisagree,       "aarch64 !llvm20"},
    {Capability::FailsOnOneElement,       "aarch64 !llvm21"},
    {Capability::FailsOnOneElement,       "x86 !llvm22"},
    {Capability::FailsOnFrozenHalves,     "gcn !gfx8-insts !llvm21"}};
// clang-format on

/// Features for which an older LLVM has no name, and which GPUs have them.
constexpr std::pair<StringLiteral, StringLiteral> UnnamedFeatures[] = {
    {"xf32-insts", "gfx940-insts !gfx950-insts !llvm20"}};

} // namespace

Processor::Processor(const Triple &T, StringRef Name, StringRef Listed)
    : Name(Name), Architecture(T.getArchName()) {
  std::pair<StringRef, bool> OfTriple[] = {
      {"x86", T.isX86()},
      {"aarch64", T.isAArch64()},
      {"arm", T.isARM() || T.isThumb()},
      {"riscv", T.isRISCV()},
      {"loongarch", T.isLoongArch()},
      {"nvptx", T.isNVPTX()},
      {"amdgcn", T.isAMDGCN()},
      {"gpu", compat::isGPU(T) || T.isSPIR() || T.isDXIL()},
      {"big-endian", !T.isLittleEndian()},
      {"64-bit", T.isArch64Bit()}};
  for (auto [Feature, Holds] : OfTriple)
    if (Holds)
      Features.insert(Feature);

  if (T.isNVPTX())
    describeNVIDIA(Listed);
  else if (T.isAMDGCN())
    describeAMD(T, Listed);
  else if (T.isX86() || T.isAArch64() || T.isRISCV() || T.isWasm())
    describeCPU(T, Listed);
  if (WaveSize > 1) {
    Features.insert(Name);
    Features.insert("wave" + utostr(WaveSize));
  }

  for (const CapabilityRow &Row : CapabilityRows)
    if (meets(Row.Needs))
      Capabilities.set(static_cast<size_t>(Row.Gives));
}

void Processor::describeNVIDIA(StringRef Listed) {
  WaveSize = 32;
  name().drop_until(isDigit).consumeInteger(10, SM);
  if (SM && !isDigit(Name.back()))
    Features.insert("specific");
  for (StringRef Feature : split(Listed, ','))
    if (unsigned N; Feature.consume_front("+ptx") && to_integer(Feature, N))
      PTX = std::max(PTX, std::min(N, compat::NewestPTX));
}

/// This asks no back end, since clangd runs the plugin and has none.
void Processor::describeAMD(const Triple &T, StringRef Listed) {
  if (AMDGPU::parseArchAMDGCN(Name) != AMDGPU::GK_NONE)
    Features.insert("gcn");
  // A list of features can take instructions away from a GPU. It cannot add
  // any: libraries list those of newer GPUs on code that older ones never run.
  StringMap<bool> Own;
  AMDGPU::fillAMDGPUFeatureMap(Name, T, Own);
  for (const auto &[Feature, IsPresent] : Own)
    if (IsPresent && !is_contained(split(Listed, ','), ("-" + Feature).str()))
      Features.insert(Feature);
  for (auto [Feature, Needs] : UnnamedFeatures)
    if (meets(Needs))
      Features.insert(Feature);
  bool IsWide = !Own.contains("gfx10-insts") ||
                is_contained(split(Listed, ','), "+wavefrontsize64");
  WaveSize = IsWide ? 64 : 32;
}

/// Only the back end knows which features a CPU's name and its list imply.
void Processor::describeCPU(const Triple &T, StringRef Listed) {
  std::string Error;
  const Target *BackEnd = compat::backEndFor(T, Error);
  auto Subtarget =
      BackEnd ? compat::createSubtarget(*BackEnd, T, Name, Listed) : nullptr;
  if (Subtarget)
    for (const SubtargetFeatureKV &F : Subtarget->getAllProcessorFeatures())
      if (Subtarget->hasFeature(F.Value))
        Features.insert(F.Key);
}

const Processor &Processor::get(const Triple &T, StringRef Name,
                                StringRef Features) {
  static std::mutex Lock;
  static StringMap<Processor> Described;
  SmallString<1024> Key{T.str(), " ", Name, " ", Features};
  std::lock_guard Guard(Lock);
  auto Found = Described.find(Key);
  if (Found == Described.end())
    Found = Described.try_emplace(Key, Processor(T, Name, Features)).first;
  return Found->second;
}

const Processor &Processor::of(const Function &F) {
  return get(compat::tripleOf(*F.getParent()),
             F.getFnAttribute("target-cpu").getValueAsString(),
             F.getFnAttribute("target-features").getValueAsString());
}

bool Processor::hasFeature(StringRef Feature) const {
  unsigned Version = 0;
  if (Feature.starts_with("sm_") && to_integer(Feature.substr(3), Version))
    return SM >= Version;
  if (Feature.starts_with("ptx") && to_integer(Feature.substr(3), Version))
    return PTX >= Version;
  if (Feature.starts_with("llvm") && to_integer(Feature.substr(4), Version))
    return compat::Version >= Version;
  return Features.contains(Feature);
}

bool Processor::meets(StringRef Requirement) const {
  return all_of(split(Requirement, ' '), [&](StringRef Term) {
    bool IsNegated = Term.consume_front("!");
    return Term.empty() || hasFeature(Term) != IsNegated;
  });
}

} // namespace tessera
