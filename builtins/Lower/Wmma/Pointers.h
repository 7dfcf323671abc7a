//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What can be learnt about a pointer on a GPU from where it comes from.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_POINTERS_H
#define TESSERA_LOWER_WMMA_POINTERS_H

#include "llvm/Support/Alignment.h"

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace tessera {

/// NVPTX and AMDGPU number these alike.
enum AddressSpace : unsigned {
  GenericSpace = 0,
  GlobalSpace = 1,
  SharedSpace = 3
};

/// The alignment of the widest access that a lane can make.
constexpr llvm::Align WidestAccess = llvm::Align::Constant<16>();

/// What NVIDIA's wmma.* instructions ask of a tile's address.
constexpr llvm::Align TileAlignment = llvm::Align::Constant<32>();

/// The space that \p Pointer is known to point into; GenericSpace if none.
unsigned originOf(const llvm::Value *Pointer);

/// The alignment to assume for each line of a tile at \p Pointer, whose lines
/// are \p Stride elements of \p ElementBytes apart. That is WidestAccess, which
/// the user promises, unless a constant in either value speaks against it.
/// Arrays that \p Pointer points into are aligned to keep the promise.
llvm::Align promisedAlignment(llvm::Value *Pointer, llvm::Value *Stride,
                              unsigned ElementBytes,
                              const llvm::DataLayout &DL);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_POINTERS_H
