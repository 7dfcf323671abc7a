//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rows. NVIDIA's are facts from the PTX ISA, and AMD's from Triton and
/// from AMD's emulator.
///
//===----------------------------------------------------------------------===//

#include "Target/SharedLoads.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::Intrinsic;

namespace tessera {

// clang-format off
#define TESSERA_LDMATRIX(Bytes, Elements, Lanes, Suffix)                                       \
    {"sm_75", Bytes, Elements " r3 r4 |" Lanes, nvvm_ldmatrix_sync_aligned_m8n8_x4_##Suffix},  \
    {"sm_75", Bytes, Elements " r3    |" Lanes, nvvm_ldmatrix_sync_aligned_m8n8_x2_##Suffix},  \
    {"sm_75", Bytes, Elements "       |" Lanes, nvvm_ldmatrix_sync_aligned_m8n8_x1_##Suffix}

constexpr SharedLoad Loads[] = {
    TESSERA_LDMATRIX(1, "c0 c1", "c2 c3 r0 r1 r2", b16),
    TESSERA_LDMATRIX(2, "c0",    "c1 c2 r0 r1 r2", b16),
    TESSERA_LDMATRIX(2, "r0",    "r1 r2 c0 c1 c2", trans_b16),
    TESSERA_LDMATRIX(4, "",      "c0 c1 r0 r1 r2", b16),
    {"gfx950-insts",         1, "r1 r2 r3 | c0 c1 c2 r0 r4 r5", amdgcn_ds_read_tr8_b64},
    {"gfx950-insts",         2, "r2 r3    | c0 c1 r0 r1 r4 r5", amdgcn_ds_read_tr16_b64},
    {"gfx1250-insts wave32", 1, "r0 r1 r3 | c0 c1 c2 r2 r4",    amdgcn_ds_load_tr8_b64},
    {"gfx1250-insts wave32", 2, "r0 r1 r2 | c0 c1 c2 r3 r4",    amdgcn_ds_load_tr16_b128}};
// clang-format on

ArrayRef<SharedLoad> SharedLoad::all() { return Loads; }

} // namespace tessera
