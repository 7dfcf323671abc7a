//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One thread of a running kernel, as an instruction's model sees it.
///
/// Translated code leaves everything that a CPU cannot do to the simulator: it
/// stores the operands in a frame, names a Site, and loads the result from the
/// frame when the Site's Operation has run.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_LANE_H
#define TESSERA_SIM_MACHINE_LANE_H

#include "Machine/GPU.h"
#include "Machine/Memory.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include <array>
#include <cstring>
#include <functional>
#include <vector>

namespace tessera::sim {

struct Lane;

/// The lanes that must have reached an operation before it runs.
enum class Scope {
  /// None but the lane itself.
  Thread,
  /// Those of the wave that took the same path through the program.
  ActiveLanes,
  /// Those named by the first operand, unless they have exited.
  MaskedLanes,
  /// All of the wave. The operation runs once, for lane 0.
  WholeWave,
  /// All of the block, unless they have exited.
  Block
};

struct Operation {
  Scope Waits = Scope::Thread;
  std::function<void(Lane &)> Run = [](Lane &) {};
};

/// A place in device code that calls the simulator.
struct Site {
  std::string Name;
  /// "file:line", or empty.
  std::string Source;
  Operation Op;
  /// Where each operand lies in the frame, then the result, then the end.
  /// There is no padding: consecutive registers form an array.
  llvm::SmallVector<unsigned> Offsets;
  /// Orders the sites of one function as diverged lanes reach them.
  llvm::SmallVector<unsigned, 4> Position;
};

using Dim3 = std::array<unsigned, 3>;

struct Kernel {
  /// The demangled name.
  std::string Name;
  /// Runs one thread, given a pointer to each argument.
  void (*Entry)(void **) = nullptr;
  /// The static shared variables that it can reach.
  std::vector<Allocation> Shared;
  unsigned MaxThreads = 1024;
  /// The dynamic shared memory that the program has asked to be allowed.
  unsigned DynamicSharedLimit = 0;

  size_t staticSharedBytes() const;
};

struct Launch {
  const GPU &Target;
  Memory &Mem;
  const Kernel &Code;
  Dim3 GridSize;
  Dim3 BlockSize;
  size_t DynamicShared;
  void **Arguments;
  /// The block that is running.
  Dim3 Block = {};
};

struct Access {
  size_t Size;
  unsigned Alignment;
  Space Where;
  bool Writes;
};

/// A copy to shared memory that has been issued and not yet waited for.
struct AsyncCopy {
  char *To;
  llvm::SmallVector<char, 16> Data;
  unsigned Group;
};

struct Lane {
  const Launch *Grid = nullptr;
  /// The lanes of this wave. A block's last wave may be short.
  llvm::MutableArrayRef<Lane> Wave;
  Dim3 Thread = {};
  unsigned Id = 0;
  unsigned WaveId = 0;
  Allocation Stack;
  bool Exited = false;

  /// The operation that this lane has reached, and its frame.
  const Site *At = nullptr;
  char *Frame = nullptr;
  /// The lanes that execute it together.
  uint64_t Active = 0;

  std::vector<AsyncCopy> Copies;
  unsigned CommittedGroups = 0;

  char *operand(unsigned I) const { return Frame + At->Offsets[I]; }
  unsigned operandSize(unsigned I) const {
    return At->Offsets[I + 1] - At->Offsets[I];
  }
  unsigned numOperands() const { return At->Offsets.size() - 2; }
  char *result() const { return operand(numOperands()); }
  unsigned resultSize() const { return operandSize(numOperands()); }

  /// Element \p Element of operand \p I.
  template <typename T> T get(unsigned I, unsigned Element = 0) const {
    T Value;
    std::memcpy(&Value, operand(I) + Element * sizeof(T), sizeof(T));
    return Value;
  }
  /// Sets element \p Element of the result.
  template <typename T> void set(T Value, unsigned Element = 0) {
    std::memcpy(result() + Element * sizeof(T), &Value, sizeof(T));
  }
  void setBytes(const void *From) { std::memcpy(result(), From, resultSize()); }
  void fillResult(unsigned char Byte) {
    std::memset(result(), Byte, resultSize());
  }

  bool isActive(unsigned Other) const { return Active >> Other & 1; }
  /// The lane whose operands this one reads, or null if the wave is too short
  /// to have it. Reports a lane that exists and takes no part.
  const Lane *source(unsigned Other) const;

  /// Reports \p A unless it is aligned and within one allocation.
  void check(const void *Pointer, const Access &A) const;
  /// Prints an error that names the kernel and this lane, and exits.
  [[noreturn]] void report(const llvm::Twine &Message) const;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_LANE_H
