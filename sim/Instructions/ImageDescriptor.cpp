//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's image and sampler descriptors: the fields that the image model uses,
/// where each generation has them.
///
//===----------------------------------------------------------------------===//

#include "Instructions/ImageDescriptor.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <cstring>

using namespace llvm;

namespace tessera::sim {
namespace {

struct Field {
  unsigned Bit, Width;
};

/// Sizes are stored less one.
struct Layout {
  Field Format, Width, Height, BaseLevel, LastLevel, Pitch, MinLevel, MaxLevel;
};

// clang-format off
constexpr Layout GCN =   {{52, 10}, {64, 14}, {78, 14}, {108, 4}, {112, 4}, {141, 14}, {32, 12}, {44, 12}};
constexpr Layout RDNA =  {{52, 8},  {62, 14}, {78, 14}, {108, 4}, {112, 4}, {128, 14}, {32, 12}, {44, 12}};
constexpr Layout RDNA4 = {{49, 8},  {62, 16}, {78, 16}, {57, 5},  {111, 5}, {128, 16}, {32, 13}, {45, 13}};
// clang-format on

constexpr Field Address = {0, 40}, Type = {124, 4}, Depth = {128, 13};
constexpr Field Unnormalized = {15, 1}, Truncates = {27, 1},
                MagFilter = {84, 2}, MinFilter = {86, 2}, LevelFilter = {90, 2};
constexpr Field selectField(unsigned Channel) { return {96 + 3 * Channel, 3}; }
constexpr Field edgeField(unsigned Axis) { return {3 * Axis, 3}; }

/// Before gfx10, a format is a data format with a number format above it.
constexpr unsigned Float = 7 << 6;

constexpr struct FormatRow {
  unsigned Channels, ChannelSize;
  unsigned Gfx6, Gfx10, Gfx11;

  unsigned code(const GPU &G) const {
    return G.Version < 0x1000 ? Gfx6 : G.Version < 0x1100 ? Gfx10 : Gfx11;
  }
} Formats[] = {
    {1, 1, 1, 1, 1},
    {2, 1, 3, 14, 14},
    {4, 1, 10, 56, 42},
    {1, 2, Float | 2, 13, 13},
    {2, 2, Float | 5, 29, 29},
    {4, 2, Float | 12, 71, 57},
    {1, 4, Float | 4, 22, 22},
    {2, 4, Float | 11, 64, 50},
    {4, 4, Float | 14, 77, 63},
};

class Bits {
public:
  Bits() = default;
  template <size_t N> explicit Bits(const std::array<uint32_t, N> &Words) {
    for (unsigned I = 0; I < N; ++I)
      set({32 * I, 32}, Words[I]);
  }
  template <typename Words> Words as() const {
    Words Result;
    std::memcpy(&Result, All.getRawData(), sizeof Result);
    return Result;
  }

  uint64_t get(Field F) const {
    return All.extractBitsAsZExtValue(F.Width, F.Bit);
  }
  void set(Field F, uint64_t Value) {
    Overflowed |= Value >> F.Width != 0;
    All.insertBits(Value, F.Bit, F.Width);
  }

  bool Overflowed = false;

private:
  APInt All{256, 0};
};

} // namespace

static const Layout &layoutOf(const GPU &G) {
  return G.Version < 0x1000 ? GCN : G.Version < 0x1200 ? RDNA : RDNA4;
}

/// Whether the third size is a field. RDNA keeps a plane's pitch there.
static bool hasDepth(Image::Kind Kind) {
  return Kind == Image::Volume || Kind >= Image::LineArray;
}

bool hasImages(const GPU &G) {
  return G.IsAMD && G.Version >> 4 != 0x94 && G.Version >> 4 != 0x95 &&
         G.Version < 0x1250;
}

std::optional<ImageWords> encodeImage(const Image &I, const GPU &Target) {
  const auto *Format = find_if(Formats, [&](const FormatRow &F) {
    return F.Channels == I.Channels && F.ChannelSize == I.ChannelSize;
  });
  auto Base = reinterpret_cast<uintptr_t>(I.Data);
  if (Format == std::end(Formats) || Base % 256)
    return std::nullopt;
  const Layout &L = layoutOf(Target);
  Bits B;
  B.set(Address, Base / 256);
  B.set(L.Format, Format->code(Target));
  B.set(Type, I.Type);
  B.set(L.Width, I.Size[0] - 1);
  B.set(L.Height, I.Size[1] - 1);
  B.set(L.LastLevel, I.Levels - 1);
  if (hasDepth(I.Type))
    B.set(Depth, I.Size[2] - 1);
  if (I.Type == Image::Plane)
    B.set(L.Pitch, I.Pitch - 1);
  for (unsigned C = 0; C < 4; ++C)
    B.set(selectField(C), C < I.Channels ? 4 + C : C == 3);
  if (B.Overflowed)
    return std::nullopt;
  return B.as<ImageWords>();
}

std::optional<Image> decodeImage(const ImageWords &Words, const GPU &Target) {
  const Layout &L = layoutOf(Target);
  Bits B(Words);
  const auto *Format = find_if(Formats, [&](const FormatRow &F) {
    return F.code(Target) == B.get(L.Format);
  });
  if (Format == std::end(Formats) || B.get(Type) < Image::Line ||
      B.get(Type) > Image::PlaneArray ||
      B.get(L.BaseLevel) > B.get(L.LastLevel))
    return std::nullopt;
  auto Count = [&](Field F) { return unsigned(B.get(F)) + 1; };
  auto Kind = Image::Kind(B.get(Type));
  unsigned Layers = hasDepth(Kind) ? Count(Depth) : Kind == Image::Cube ? 6 : 1;
  Image I{reinterpret_cast<char *>(B.get(Address) * 256),
          Kind,
          Format->Channels,
          Format->ChannelSize,
          {Count(L.Width), Count(L.Height), Layers},
          std::max(Count(L.Width), Kind == Image::Plane ? Count(L.Pitch) : 0),
          Count(L.LastLevel)};
  return I.level(B.get(L.BaseLevel));
}

unsigned channelSelect(const ImageWords &Words, unsigned Channel) {
  return Bits(Words).get(selectField(Channel));
}

SamplerWords encodeSampler(const Sampler &S, const GPU &Target) {
  auto Fixed = [](float Level) { return std::clamp(Level, 0.F, 15.F) * 256; };
  Bits B;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    B.set(edgeField(Axis), S.Edges[Axis]);
  B.set(Unnormalized, !S.Normalized);
  B.set(Truncates, S.Truncates);
  B.set(MagFilter, S.Linear);
  B.set(MinFilter, S.Linear);
  B.set(LevelFilter, S.LevelFilter);
  B.set(layoutOf(Target).MinLevel, Fixed(S.MinLevel));
  B.set(layoutOf(Target).MaxLevel, Fixed(S.MaxLevel));
  return B.as<SamplerWords>();
}

Sampler decodeSampler(const SamplerWords &Words, const GPU &Target) {
  Bits B(Words);
  auto Edge = [&](unsigned A) { return Sampler::Edge(B.get(edgeField(A))); };
  return {{Edge(0), Edge(1), Edge(2)},
          !B.get(Unnormalized),
          B.get(MagFilter) != 0,
          Sampler::Filter(B.get(LevelFilter)),
          B.get(layoutOf(Target).MinLevel) / 256.F,
          B.get(layoutOf(Target).MaxLevel) / 256.F,
          B.get(Truncates) != 0};
}

} // namespace tessera::sim
