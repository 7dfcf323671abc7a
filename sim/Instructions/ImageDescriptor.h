//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's image and sampler descriptors.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_IMAGEDESCRIPTOR_H
#define TESSERA_SIM_INSTRUCTIONS_IMAGEDESCRIPTOR_H

#include "Program/GPU.h"
#include "include/tessera_sim/image.h"
#include <array>

namespace tessera::sim {

using tessera_sim::Image;
using tessera_sim::Sampler;

using ImageWords = std::array<uint32_t, 8>;
using SamplerWords = std::array<uint32_t, 4>;

bool hasImages(const GPU &Target);

/// Both give nothing for an image that is not modelled.
std::optional<ImageWords> encodeImage(const Image &I, const GPU &Target);
std::optional<Image> decodeImage(const ImageWords &Words, const GPU &Target);

/// What a read gives for \p Channel: zero (0), one (1), or the texel's channel
/// N (4 + N).
unsigned channelSelect(const ImageWords &Words, unsigned Channel);

SamplerWords encodeSampler(const Sampler &S, const GPU &Target);
Sampler decodeSampler(const SamplerWords &Words, const GPU &Target);

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_IMAGEDESCRIPTOR_H
