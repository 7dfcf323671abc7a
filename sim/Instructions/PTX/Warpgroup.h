//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Four consecutive warps, which issue wgmma and setmaxnreg together.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_PTX_WARPGROUP_H
#define TESSERA_SIM_INSTRUCTIONS_PTX_WARPGROUP_H

#include "Instructions/PTX/PTX.h"

namespace tessera::sim::ptx {

/// One warp's part in its group's products.
///
/// Its time advances by two at each fence and each product. A product's stamp
/// is its time, and that of a value made otherwise is the odd number after the
/// time then. Zero stands for a constant.
struct Warp {
  Time Now = 0, LastFence = 0, LastProduct = 0;
  /// The products up to this stamp have ended.
  Time Ended = 0;

  struct Product {
    Time Stamp;
    /// Its time as an access of the warpgroup's.
    Time When;
    const Place *At;
  };
  std::deque<Product> InFlight;
  /// The stamp of the last product in each group that has not ended.
  std::deque<Time> Groups;
  /// The products whose results have been read since the last fence.
  llvm::SmallDenseMap<Time, const Place *> Read;
  /// The local variables that hold results in flight, by address.
  llvm::DenseMap<const char *, Time> Kept;
};

class Warpgroup final : public WaitPoint {
public:
  static constexpr unsigned Size = 4;

  static Warpgroup &of(const Lane &L);
  static Warp &warpOf(const Lane &L) { return of(L).Warps[L.wave().Id % Size]; }

  /// Blocks the warp of \p L unless it is the last to arrive, which gets true.
  /// It must then call release().
  bool join(Lane &L);
  void release();
  std::string describe(const Lane &L) const override;

  std::array<Wave *, Size> Waves = {};
  std::array<Warp, Size> Warps;
  Time Products = 0;
  /// What setmaxnreg has left each thread, and how many more it waits for.
  unsigned Registers = 0, Wanted = 0;

private:
  llvm::SmallVector<Lane *, Size> Arrived;
};

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_INSTRUCTIONS_PTX_WARPGROUP_H
