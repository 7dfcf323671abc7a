//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A matrix in shared memory, as a descriptor of wgmma or of tcgen05 gives it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_PTX_SHAREDOPERAND_H
#define TESSERA_SIM_INSTRUCTIONS_PTX_SHAREDOPERAND_H

#include "Instructions/Matrix.h"
#include "Program/TensorMap.h"

namespace tessera::sim::ptx {

/// Its lines are the rows of A or the columns of B. An instruction takes two
/// chunks' worth of each.
class SharedOperand {
public:
  static constexpr unsigned Chunk = 16;

  /// \p IsPadded says that each chunk has 16 elements, however narrow.
  SharedOperand(const Block &Owner, uint64_t Descriptor, Format Type,
                bool IsTransposed, bool IsPadded = false);

  unsigned terms() const { return 2 * PerChunk; }

  /// Calls \p Visit with the address of each chunk of \p Count lines from
  /// \p First, and with the line and the term of its first element.
  template <typename Function>
  void forEachChunk(unsigned First, unsigned Count, Function Visit) const {
    for (unsigned Line = 0; Line < Count; Line += IsTransposed ? PerChunk : 1)
      for (unsigned K = 0; K < terms(); K += IsTransposed ? 1 : PerChunk)
        Visit(chunkAt(First + Line, K), Line, K);
  }
  const char *chunkAt(unsigned Line, unsigned K) const;
  /// The bytes of a chunk that hold elements.
  unsigned usedBytes() const { return PerChunk * bitsOf(Type) / 8; }

  /// Those lines, as the rows or else as the columns of a matrix.
  Matrix gather(unsigned First, unsigned Count, bool AsRows) const {
    Matrix M =
        AsRows ? Matrix::zeros(Count, terms()) : Matrix::zeros(terms(), Count);
    gatherInto(M, 0, First, Count, AsRows);
    return M;
  }
  /// The same, as the lines of \p M from \p At on.
  void gatherInto(Matrix &M, unsigned At, unsigned First, unsigned Count,
                  bool AsRows) const;

private:
  const char *Window;
  unsigned Start, Leading, Stride;
  Swizzle Pattern;
  Format Type;
  unsigned PerChunk;
  bool IsTransposed;
};

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_INSTRUCTIONS_PTX_SHAREDOPERAND_H
