//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One thread of a running kernel, as an instruction's model sees it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_LANE_H
#define TESSERA_SIM_MACHINE_LANE_H

#include "Machine/AsyncCopies.h"
#include "Machine/BulkCopies.h"
#include "Machine/Fiber.h"
#include "Machine/History.h"
#include "Machine/Memory.h"
#include "Machine/Polling.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <csetjmp>

namespace tessera::sim {

class Block;
class Grid;

class Lane {
public:
  /// The lane whose fiber is running, or null.
  static inline Lane *Running = nullptr;

  Wave &wave() const { return *InWave; }
  Block &block() const { return *InBlock; }
  Grid &grid() const { return *InGrid; }
  const GPU &target() const;
  /// The lanes of this wave. A block's last wave may be short.
  llvm::MutableArrayRef<Lane> peers() const;

  Wave *InWave = nullptr;
  Block *InBlock = nullptr;
  Grid *InGrid = nullptr;
  Dim3 Thread = {};
  /// Its number in the wave.
  unsigned Id = 0;
  LaneMask bit() const { return LaneMask(1) << Id; }
  Agent agent(Role R) const;

  // Where it is.

  const Site *At = nullptr;
  const Place *Caller = nullptr;
  const Place *here() const;
  /// For a report on what it did earlier.
  void returnTo(const Place *Earlier) {
    At = Earlier->At;
    Caller = Earlier->Caller;
    Escape = nullptr;
  }
  const Action &action() const { return *At->Does; }

  // The operation that it has reached.

  char *Frame = nullptr;
  /// The lanes that execute it together.
  LaneMask Active = 0;

  char *operand(unsigned I) const { return Frame + action().Offsets[I]; }
  unsigned operandSize(unsigned I) const {
    return action().Offsets[I + 1] - action().Offsets[I];
  }
  unsigned numOperands() const { return action().Offsets.size() - 2; }
  char *result() const { return operand(numOperands()); }
  unsigned resultSize() const { return operandSize(numOperands()); }

  /// Element \p Element of operand \p I.
  template <typename T> T get(unsigned I, unsigned Element = 0) const {
    T Value;
    std::memcpy(&Value, operand(I) + Element * sizeof(T), sizeof(T));
    return Value;
  }
  /// Operand \p I, which is an integer or an address of any size.
  uint64_t integer(unsigned I) const {
    uint64_t Value = 0;
    std::memcpy(&Value, operand(I),
                std::min<size_t>(operandSize(I), sizeof Value));
    return Value;
  }
  void setInteger(uint64_t Value) {
    std::memcpy(result(), &Value, std::min<size_t>(resultSize(), sizeof Value));
  }
  /// Sets element \p Element of the result.
  template <typename T> void set(T Value, unsigned Element = 0) {
    std::memcpy(result() + Element * sizeof(T), &Value, sizeof(T));
  }
  /// Sets the result to a lane's operand.
  void copyResult(const char *From) {
    copyWithShadow(result(), From, resultSize());
  }
  void clearResult();
  /// Gives the result no defined value.
  void poisonResult() { poison(result(), resultSize()); }
  /// Sets the shadow of the result, as the operation's Run expects to find it.
  void beginOperation() {
    markUnwritten(result(), resultSize(),
                  !action().Op.TracksUnwritten &&
                      isUnwritten(Frame, result() - Frame));
  }

  bool isActive(unsigned Other) const { return Active >> Other & 1; }
  /// The lane whose operands this one reads, or null if that takes no part.
  const Lane *source(unsigned Other) const;

  // Memory. Each access is checked against its allocation: the one that starts
  // at Object, where the compiler knows it. Then it is checked for races.

  /// Reports \p A unless it is aligned and within one allocation, which it
  /// returns if the access has any bytes.
  const Allocation *check(const void *Pointer, const Access &A,
                          const void *Object = nullptr);
  void access(const Event &E, const void *Object = nullptr);
  /// Remembers a read of unwritten bytes, to explain a later report.
  void noteIfUnwritten(const void *Pointer, size_t Size) const;
  /// Precedes the reading of these bytes.
  void read(const void *Pointer, const Access &A, const void *Object = nullptr);
  /// Stores the bytes at \p From, whose shadow is at \p Shadow. \p Lanes names
  /// those on whose behalf it does so, if they are more than itself.
  void write(void *To, const void *From, const char *Shadow, const Access &A,
             const void *Object = nullptr, LaneMask Lanes = 0);

  /// The allocation that holds all of the bytes, or null.
  Allocation *find(const void *Pointer, size_t Size);
  /// Where the accesses to \p Pointer are recorded, or null if nowhere.
  History *historyOf(const void *Pointer) const;
  /// Says where \p Pointer lies relative to the nearest allocation.
  std::string describe(const void *Pointer) const;

  /// Makes a local variable accessible through any pointer, until the stack has
  /// shrunk above it.
  void addLocal(AddressRange Variable);
  void dropLocalsBelow(const void *StackPointer);

  // Waiting.

  /// Lets other lanes run. If this one is blocked, it goes on when it is woken.
  void yield() { Stack.suspend(); }
  const WaitPoint *BlockedOn = nullptr;

  // Reports.

  /// Prints an error that names the kernel, this lane and its place, and exits.
  /// \p Notes are further lines, each after a newline.
  [[noreturn]] void report(const llvm::Twine &Message,
                           const llvm::Twine &Notes = "") const;
  /// Reports that \p Use depends on something that nothing wrote. The writer
  /// may only be late, so the other lanes run on for a while: a race says more.
  [[noreturn]] void reportUnwritten(const llvm::Twine &Use);
  [[noreturn]] void reportRace(const llvm::Twine &Message,
                               const llvm::Twine &Notes) const;
  /// Checks what is stored in global memory, by its shadow.
  void noteResult(const char *Shadow, size_t Size, bool IsCopy);
  /// Ends the lane, and reports what can be judged only then.
  [[noreturn]] void exit();
  /// Under a debugger, leads back to the device code that called the simulator.
  std::jmp_buf *Escape = nullptr;

  Fiber Stack;
  Knowledge Knows;
  AsyncCopies Copies{Role::Copies}, LoadsIntoShared{Role::LoadsIntoShared};
  BulkCopies Bulk;
  Polling Polls;
  unsigned Iterations = 0;
  /// Whether its last test of an mbarrier failed.
  bool HasFailedWait = false;
  /// The arguments of a printf of HIP's, which come in several calls.
  std::vector<std::string> Printing;

private:
  Allocation *findLocal(const void *Pointer, size_t Size);
  std::string format(const llvm::Twine &Message,
                     const llvm::Twine &Notes) const;
  void remember(History &H, const Event &E);

  /// By falling address.
  std::vector<Allocation> Locals;
  /// The lines that copied aggregates to global memory, and whether any of the
  /// bytes had been written.
  std::vector<std::pair<const Place *, bool>> Copied;
  const void *LastChanged = nullptr;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_LANE_H
