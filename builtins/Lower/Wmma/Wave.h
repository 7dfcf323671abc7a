//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a lane can learn about its wave, and from it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_WAVE_H
#define TESSERA_LOWER_WMMA_WAVE_H

#include "Lower/Wmma/Emit.h"
#include "Target/WaveTarget.h"
#include "llvm/ADT/StringMap.h"

namespace tessera {

/// A vector in each lane, and the matrix that they make up together.
struct Distributed {
  Layout Where;
  llvm::Value *Vector;

  Distributed transposed() const { return {Where.transposed(), Vector}; }
};

/// The wave that runs one function. All code is built at the position of B.
class Wave {
public:
  Wave(llvm::Function &F, const WaveTarget &Target)
      : B(F.getContext()), Target(Target), F(F) {}

  Builder B;
  const WaveTarget Target;

  /// Whether the function is optimised, so that constants have reached us.
  bool isOptimized() const { return !F.hasOptNone(); }

  /// This lane's number, computed in the entry block.
  llvm::Instruction *lane();
  /// The sum of Weights[i], each a power of two or zero, over the bits i set in
  /// the lane's number. Computed in the entry block, outside every loop.
  llvm::Value *weighLaneBits(llvm::ArrayRef<unsigned> Weights);
  llvm::Value *laneBit(unsigned Bit);
  /// The row, or the column, of this lane's first element.
  llvm::Value *laneRow(const Layout &L);
  llvm::Value *laneColumn(const Layout &L) { return laneRow(L.transposed()); }

  /// \p Vector as held by the lane whose number differs in \p Bit.
  llvm::Value *exchange(llvm::Value *Vector, unsigned Bit);
  /// \p Vector as held by lane \p Source, which may differ between lanes.
  llvm::Value *read(llvm::Value *Vector, llvm::Value *Source);

  /// Orders each lane's earlier memory accesses before all lanes' later ones.
  void synchronize();

  /// Emits the long piece of code \p Body on \p Operands. The back ends take
  /// more than linear time over many of those, so after the first few, all that
  /// have one \p Name become calls of one function.
  llvm::Value *emitOrCall(
      const llvm::Twine &Name, llvm::Type *Result,
      llvm::ArrayRef<llvm::Value *> Operands,
      llvm::function_ref<llvm::Value *(Wave &, llvm::ArrayRef<llvm::Value *>)>
          Body);

private:
  llvm::Value *onWords(llvm::Value *Vector,
                       llvm::function_ref<llvm::Value *(llvm::Value *)> Move);
  llvm::Value *exchangeWord(llvm::Value *Word, unsigned Mask);
  llvm::Value *permuteWord(llvm::Value *Word, llvm::Value *Source);
  llvm::Value *readByScanning(llvm::Value *Vector, llvm::Value *Source);

  llvm::Function &F;
  llvm::Instruction *Lane = nullptr;
  unsigned Repetitions = 0;
  llvm::StringMap<llvm::Function *> Helpers;
};

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_WAVE_H
