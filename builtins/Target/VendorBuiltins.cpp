//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of vendor matrix builtins. Clang's own requirements are too loose
/// for AMD: they take each generation to include the one before. These rows are
/// what the back ends can select; a test sweeps every builtin over every row.
///
//===----------------------------------------------------------------------===//

#include "Target/VendorBuiltins.h"
#include "Target/Processor.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace tessera {
namespace {

struct GPUs {
  StringLiteral InWords;
  StringLiteral Needs;
};

constexpr GPUs RDNA3{"gfx11", "gfx11-insts !gfx12-insts"};
constexpr GPUs RDNA4{"gfx1200 or gfx1201", "gfx12-insts !gfx1250-insts"};
constexpr GPUs GFX125{"gfx1250 or gfx1251", "gfx1250-insts"};
constexpr GPUs CDNA{"gfx908, gfx90a, gfx942 or gfx950", "mai-insts"};
constexpr GPUs CDNA1And2{"gfx908 or gfx90a", "mai-insts !gfx940-insts"};
constexpr GPUs FromCDNA2{"gfx90a, gfx942 or gfx950", "gfx90a-insts"};
constexpr GPUs FromCDNA3{"gfx942 or gfx950", "gfx940-insts"};
constexpr GPUs CDNAWithFP8{"gfx942 or gfx950", "gfx940-insts fp8-insts"};
constexpr GPUs CDNA3{"gfx942", "xf32-insts"};
constexpr GPUs CDNA4{"gfx950", "gfx950-insts"};

struct AMDRow {
  /// Without "__builtin_amdgcn_".
  StringLiteral Builtins;
  GPUs Has;
  unsigned WaveSize;
};

/// In both tables, the first row that matches decides.
constexpr AMDRow AMDRows[] = {
    {"{wmma_*_w32_gfx12,swmmac_*_w32}", RDNA4, 32},
    {"{wmma_*_w64_gfx12,swmmac_*_w64}", RDNA4, 64},
    {"wmma_*_w32", RDNA3, 32},
    {"wmma_*_w64", RDNA3, 64},
    {"{wmma,swmmac}_*", GFX125, 32},
    {"mfma_scale_*", CDNA4, 64},
    {"mfma_f32_{16x16x32,32x32x16}_*f16", CDNA4, 64},
    {"mfma_i32_{16x16x64,32x32x32}_i8", CDNA4, 64},
    {"smfmac_f32_{16x16x64,32x32x32}_*f16", CDNA4, 64},
    {"smfmac_*_{16x16x128,32x32x64}_*", CDNA4, 64},
    {"{mfma,smfmac}_*_{fp8,bf8}", CDNAWithFP8, 64},
    {"mfma_*_xf32", CDNA3, 64},
    {"{smfmac_*,mfma_*_i8}", FromCDNA3, 64},
    {"mfma_{*_1k,f64_*}", FromCDNA2, 64},
    {"mfma_{*bf16,*32x32x8i8,*16x16x16i8}", CDNA1And2, 64},
    {"mfma_*", CDNA, 64}};

struct NVIDIARow {
  StringLiteral Builtins;
  StringLiteral Needs;
};

constexpr NVIDIARow NVIDIARows[] = {
    {"__{dmma_*,mma_*,bmma_*_and_popc_*}", "sm_80"},
    {"__{bmma,imma_m8n8k32}_*", "sm_75"},
    {"__imma_*", "sm_72"},
    {"__hmma_*", "sm_70"}};

bool matches(StringRef Pattern, StringRef Text) {
  return cantFail(GlobPattern::create(Pattern, /*MaxSubPatterns=*/8))
      .match(Text);
}

template <class Row, size_t N>
const Row *rowFor(const Row (&Rows)[N], StringRef Name) {
  const Row *Found =
      find_if(Rows, [&](const Row &R) { return matches(R.Builtins, Name); });
  return Found == std::end(Rows) ? nullptr : Found;
}

std::string needs(const Twine &Wanted, const Twine &Actual) {
  return ("needs " + Wanted + ", but the target is " + Actual).str();
}

} // namespace

std::optional<std::string> vendorBuiltinMismatch(StringRef Name,
                                                 const Processor &Target) {
  // Code for no GPU in particular gets its target later, and Clang's check.
  if (Target.name().empty() || !(Name.contains("mma") || Name.contains("mfma")))
    return std::nullopt;

  if (Target.meets("nvptx")) {
    const NVIDIARow *Row = rowFor(NVIDIARows, Name);
    if (Row && !Target.meets(Row->Needs))
      return needs(Row->Needs + " or later", Target.name());
  } else if (Target.meets("gcn") && Name.consume_front("__builtin_amdgcn_")) {
    const AMDRow *Row = rowFor(AMDRows, Name);
    if (Row && !Target.meets(Row->Has.Needs))
      return needs(Row->Has.InWords, Target.name());
    if (Row && Row->WaveSize != Target.waveSize())
      return needs(formatv("wave{0}", Row->WaveSize),
                   formatv("{0} in wave{1}", Target.name(), Target.waveSize()));
  }
  return std::nullopt;
}

} // namespace tessera
