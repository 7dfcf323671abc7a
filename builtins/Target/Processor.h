//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one description of a target. No other file reads the name of a GPU.
///
/// A processor is a set of features. The tables of this folder say which of
/// them each row needs, as a requirement: a list of features that must all be
/// present, or absent where one is marked with "!". RDNA3 in waves of 32 is
///
///     "gfx11-insts !gfx12-insts wave32"
///
/// The features are LLVM's own, and these:
///  - the family: "x86", "aarch64", "arm", "riscv", "loongarch", "nvptx" or
///    "amdgcn"; and "gpu", "big-endian" and "64-bit" where they hold;
///  - "gcn" on an AMD GPU that has been named;
///  - "wave32" or "wave64";
///  - a GPU's name, such as "gfx810" or "sm_90a", which no other GPU meets;
///  - "specific" on NVIDIA's targets whose name ends in "a" or "f";
///  - "sm_80" and "ptx70", which every later version meets too.
///
/// Code outside this folder asks for a Capability instead.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_PROCESSOR_H
#define TESSERA_TARGET_PROCESSOR_H

#include "llvm/ADT/StringSet.h"
#include <bitset>

namespace llvm {
class Function;
class Triple;
} // namespace llvm

namespace tessera {

enum class Capability {
  /// Threads run in waves, and the lowering knows how.
  Waves,
  /// A register holds the lane's number. Elsewhere a lane counts those below.
  LaneRegister,
  /// Lanes may drift apart, so an instruction must bring them together.
  WaveBarrier,
  /// shfl.sync: a lane reads a register of any other.
  Shuffle,
  /// ds_bpermute reaches the whole wave, or else each half of it.
  PermuteInWave,
  PermuteInHalves,
  /// DPP exchanges registers within each 4 lanes, and within each 16.
  ExchangeInQuads,
  ExchangeInRows,
  /// permlanex16 exchanges rows of 16 lanes, and permlane64 halves of a wave.
  SwapRows,
  SwapHalves,
  /// cp.async.
  AsyncCopy,
  /// global_load_lds of 16 bytes, and global_load_async_to_lds.
  LoadToShared,
  AsyncLoadToShared,
  /// TMA with mbarriers and setmaxnreg; its form for one block's own memory;
  /// and its multicast, where that is fast.
  TensorCopy,
  TensorCopyInBlock,
  Multicast,
  /// wgmma.
  WarpgroupProduct,
  /// tcgen05, and its products of integers.
  TensorMemory,
  TensorMemoryIntegers,
  /// Its scaled products name the length of a block, not a count of scales.
  NamedScaleBlocks,
  /// cvt between pairs of e4m3 or e5m2 and wider types.
  ConvertsBytes,
  /// v_cvt_pk between pairs of floats and OCP's fp8, or the FNUZ types.
  PacksOCP,
  PacksFNUZ,
  /// Arithmetic on pairs of bf16.
  PairsBFloats,
  /// The matrix unit takes subnormal f16 operands for zeros.
  FlushesHalfFactors,
  /// Where f32 arithmetic flushes subnormal numbers, so does f16 arithmetic.
  FlushesHalvesWithFloats,
  /// sched_barrier, across which the back end moves no instruction.
  SchedulingBarrier,
  /// isspacep: a test of the address space that a pointer leads into.
  SpaceTest,

  /// The back end may move a matrix instruction into a divergent branch.
  SinksMatrixInstructions,
  /// It may do the same to permlanex16.
  SinksRowSwaps,
  /// The back end makes a trap of several instructions.
  ExpandsTraps,
  /// The back end keeps vectors of floats in pairs.
  PairsFloats,
  /// The back end cannot convert five to seven halves at a load or a store.
  FailsOnOddHalfVectors,
  /// LLVM has `maximumnum` and `minimumnum`, and gets them right.
  MaximumNumber,
  /// LLVM knows the GPU, but not yet the instructions that wmma needs.
  IsIncomplete,
  /// Its two instruction selectors pass some vectors in different places.
  SelectorsDisagree,
  /// The back end crashes on some vectors of one element.
  FailsOnOneElement,
  /// The back end cannot `freeze` a half, which it also does of itself.
  FailsOnFrozenHalves,
  Last = FailsOnFrozenHalves
};

class Processor {
public:
  /// \p Features is a comma-separated list, as in "target-features". Each
  /// description is made once, and lasts as long as the program.
  static const Processor &get(const llvm::Triple &T, llvm::StringRef Name,
                              llvm::StringRef Features);
  static const Processor &of(const llvm::Function &F);

  /// As in "sm_90a" or "gfx1100". Empty if none was named.
  llvm::StringRef name() const { return Name; }
  /// As in "x86_64" or "spirv64".
  llvm::StringRef architecture() const { return Architecture; }
  /// The lanes of a wave; 1 where there are no waves.
  unsigned waveSize() const { return WaveSize; }

  bool has(Capability C) const { return Capabilities[static_cast<size_t>(C)]; }
  bool meets(llvm::StringRef Requirement) const;

  /// The first of \p Rows whose member `Needs` is met, or null.
  template <class Row, size_t N>
  const Row *firstMet(const Row (&Rows)[N]) const {
    for (const Row &R : Rows)
      if (meets(R.Needs))
        return &R;
    return nullptr;
  }

private:
  Processor(const llvm::Triple &T, llvm::StringRef Name,
            llvm::StringRef Listed);
  void describeNVIDIA(llvm::StringRef Listed);
  void describeAMD(const llvm::Triple &T, llvm::StringRef Listed);
  void describeCPU(const llvm::Triple &T, llvm::StringRef Listed);
  bool hasFeature(llvm::StringRef Feature) const;

  std::string Name, Architecture;
  llvm::StringSet<> Features;
  unsigned WaveSize = 1;
  /// 80 for sm_80, and 78 for PTX ISA 7.8.
  unsigned SM = 0, PTX = 0;
  std::bitset<static_cast<size_t>(Capability::Last) + 1> Capabilities;
};

} // namespace tessera

#endif // TESSERA_TARGET_PROCESSOR_H
