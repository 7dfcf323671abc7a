//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads and stores of fragments.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_MEMORY_H
#define TESSERA_LOWER_WMMA_MEMORY_H

#include "Lower/Wmma/Pointers.h"
#include "Lower/Wmma/Wave.h"

namespace tessera {

/// The operands of a load or store, seen as row-major: for a column-major one,
/// rows and columns are exchanged here, and so in all code that takes this.
struct Access {
  Access(const WmmaOp &Op, llvm::CallInst &Call);
  /// A load of elements of \p Type from a row-major matrix.
  Access(Element Type, Coord Size, llvm::Value *Pointer, llvm::Value *Stride);
  virtual ~Access() = default;

  Fragment Kind{};
  bool IsTransposed = false;
  llvm::Type *ElementType;
  /// 1 for 4-bit elements, which are accessed in pairs.
  unsigned ElementBytes;
  Coord Size;
  /// Null in a load.
  llvm::Value *Stored = nullptr;
  /// Whether a store adds to memory, atomically.
  bool Adds = false;
  llvm::Value *Pointer, *Stride;
  /// Null without an extent.
  llvm::Value *Rows = nullptr, *Columns = nullptr;

  /// \p From moved on by the i32 offsets \p Row and \p Column.
  llvm::Value *advance(Builder &B, llvm::Value *From, llvm::Value *Row,
                       llvm::Value *Column) const;
  llvm::Value *advance(Builder &B, llvm::Value *From, Coord Offset) const {
    return advance(B, From, B.getInt32(Offset.Row), B.getInt32(Offset.Col));
  }
  /// Gives the address of each of this lane's elements of \p L.
  using Addresses = std::function<llvm::Value *(Coord Element)>;
  virtual Addresses addresses(Wave &W, const Layout &L) const;
  /// Whether the extent covers the whole tile.
  llvm::Value *isInterior(Builder &B) const;
  /// Whether the pointer is a multiple of \p Start, and the stride of \p Line.
  llvm::Value *isAligned(Builder &B, llvm::Align Start, llvm::Align Line) const;
  /// What is known of an access with no extent, whose address should be a
  /// multiple of \p Needed.
  LineAlignment alignment(Wave &W, llvm::Align Needed) const;

  /// The type in which a run of \p Length is moved. Narrow elements go as
  /// 32-bit words, since the back ends would otherwise handle them one by one.
  llvm::Type *wordsFor(unsigned Length) const;
  /// Loads, or stores, the fragment's elements \p Which at \p Address.
  /// \returns what was loaded; null for a store.
  llvm::Value *transfer(Builder &B, llvm::Value *Address,
                        llvm::ArrayRef<int> Which, llvm::Align Alignment) const;
};

/// Lowers Load, Store and AtomicAdd for a fragment of known layout.
llvm::Value *lowerAccess(Wave &W, const Access &A);

/// Whether no lane with a lower number holds the same elements of \p L.
llvm::Value *isFirstHolder(Wave &W, const Layout &L);

/// Adds \p Term to the element at \p Address, for all threads of the device.
void addAtomically(Builder &B, llvm::Value *Address, llvm::Value *Term);

/// Traps if the stride or the extent of \p A would split a granule.
void trapOnSplitGranule(Builder &B, const Access &A);

/// Loads the 4-bit elements of \p L, packed. \p LoadBytes loads a layout of
/// whole bytes.
llvm::Value *
loadNibbles(Wave &W, const Layout &L,
            llvm::function_ref<llvm::Value *(const Layout &)> LoadBytes);

/// Moves the elements of \p L that lie inside the extent of \p A.
llvm::Value *transferBounded(Wave &W, const Access &A, const Layout &L);
/// Moves all elements of \p L. Each line starts at a multiple of \p Alignment.
llvm::Value *transferRuns(Wave &W, const Access &A, const Layout &L,
                          llvm::Align Alignment);

/// Whether the lanes of a wave can load \p L faster together than each alone.
bool hasSharedLoad(const Wave &W, const Access &A, const Layout &L);
/// Loads in that way, from aligned shared memory.
llvm::Value *loadShared(Wave &W, const Access &A, const Layout &L);

/// Lowers CopyAsync, CopyCommit and CopyWait, on every target.
void lowerAsyncCopy(Wave &W, const WmmaOp &Op, llvm::CallInst &Call);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_MEMORY_H
