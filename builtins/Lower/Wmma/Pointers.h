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

#include "llvm/ADT/SmallSet.h"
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
  SharedSpace = 3,
  ConstantSpace = 4,
  PrivateSpace = 5
};

/// The alignment of the widest access that a lane can make.
constexpr unsigned WidestBytes = 16;
constexpr llvm::Align WidestAccess = llvm::Align::Constant<WidestBytes>();

/// What NVIDIA's wmma.* instructions ask of a tile's address.
constexpr llvm::Align TileAlignment = llvm::Align::Constant<32>();

/// The spaces that \p Pointer may point into. GenericSpace among them stands
/// for a path that could not be followed to its start.
llvm::SmallSet<unsigned, 4> originsOf(const llvm::Value *Pointer);

/// The one space that \p Pointer is known to point into; GenericSpace if none.
unsigned originOf(const llvm::Value *Pointer);

/// What is known of the alignment of each line of a tile.
struct LineAlignment {
  /// What the user promises, unless a constant speaks against it.
  llvm::Align Expected = WidestAccess;
  /// Whether that must be tested at run time, because the constants are out of
  /// sight, or because another module decides where the array lies.
  bool IsDoubtful = false;
};

/// Examines a tile at \p Pointer, whose lines are \p Stride elements of \p
/// ElementBytes apart, for instructions that ask \p Needed of its address.
/// Arrays that this module alone defines are aligned to keep the promise.
LineAlignment examineAlignment(llvm::Value *Pointer, llvm::Value *Stride,
                               unsigned ElementBytes, llvm::Align Needed,
                               const llvm::DataLayout &DL);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_POINTERS_H
