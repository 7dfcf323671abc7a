//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Kernels in which a block of threads multiplies tiles that lie in shared
/// memory. A kernel says what to copy and what to multiply. Tessera places the
/// barriers, fences and waits, and chooses the instructions. docs/block.md is
/// the reference.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BLOCK_H
#define TESSERA_BLOCK_H

#if __cplusplus < 201703L
#error "Tessera's headers need C++17: add -std=c++17"
#endif

#if !defined(__CUDA__) && !defined(__HIP__)
#error "<tessera/block.h> is for GPUs: compile this file as CUDA or as HIP"
#else

#include "detail/block_launch.h"
#include "detail/block_team.h"
#include "wmma.h"

namespace tessera::block {

using wmma::fast_exp2;

} // namespace tessera::block

#endif

#endif // TESSERA_BLOCK_H
