//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An image in the simulator's memory. Rows, layers and levels follow each
/// other; each level starts at a multiple of 256 bytes.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_IMAGE_H
#define TESSERA_SIM_INCLUDE_IMAGE_H

#include "abi.h"
#include <stdint.h>

namespace tessera_sim {

struct Image {
  /// Numbered as in the hardware's descriptors.
  enum Kind { Line = 8, Plane, Volume, Cube, LineArray, PlaneArray };

  char *Data;
  Kind Type;
  /// A channel of one byte is a normalised integer; the others are floating.
  unsigned Channels, ChannelSize;
  /// Width, height, and the number of slices, layers or faces.
  unsigned Size[3];
  /// The texels from one row to the next.
  unsigned Pitch;
  unsigned Levels;

  size_t texelSize() const { return size_t(Channels) * ChannelSize; }
  /// The size of the first level.
  size_t bytes() const { return texelSize() * Pitch * Size[1] * Size[2]; }
  char *texel(size_t X, size_t Y, size_t Z) const {
    return Data + ((Z * Size[1] + Y) * Pitch + X) * texelSize();
  }

  /// The image that starts at level \p N of this one.
  Image level(unsigned N) const {
    Image L = *this;
    for (; N; --N, --L.Levels) {
      L.Data += (L.bytes() + 255) / 256 * 256;
      for (int Axis = 0; Axis < (Type == Volume ? 3 : 2); ++Axis)
        L.Size[Axis] = L.Size[Axis] > 1 ? L.Size[Axis] / 2 : 1;
      L.Pitch = L.Size[0];
    }
    return L;
  }
};

struct Sampler {
  /// Numbered as in the hardware's descriptors.
  enum Edge { Wrap = 0, Mirror = 1, Clamp = 2, Border = 6 };
  enum Filter { NoLevels, NearestLevel, BlendLevels };

  Edge Edges[3];
  bool Normalized, Linear;
  Filter LevelFilter;
  float MinLevel, MaxLevel;
  /// Whether a point filter truncates coordinates. HIP never asks for that.
  bool Truncates = false;
};

/// Write the eight and the four words of the GPU's descriptors.
__attribute__((visibility("default"))) Status describe(const Image &I,
                                                       uint32_t *Words);
__attribute__((visibility("default"))) void describe(const Sampler &S,
                                                     uint32_t *Words);

} // namespace tessera_sim

#endif // TESSERA_SIM_INCLUDE_IMAGE_H
