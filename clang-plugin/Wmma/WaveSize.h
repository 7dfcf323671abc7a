//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Refuses the uses of wave_size that would not get a GPU's wave size.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_WMMA_WAVESIZE_H
#define TESSERA_PLUGIN_WMMA_WAVESIZE_H

namespace clang {
class ASTContext;
} // namespace clang

namespace tessera {

class WaveTarget;

/// Checks a whole translation unit. In host code, where wave_size is 1, it must
/// not reach a launch. A GPU with no lowering has none.
void checkWaveSize(clang::ASTContext &Context, const WaveTarget &Target);

} // namespace tessera

#endif // TESSERA_PLUGIN_WMMA_WAVESIZE_H
