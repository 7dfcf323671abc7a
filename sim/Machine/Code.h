//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A module's device code, as the machine runs it.
///
/// Device code leaves to the simulator all that a CPU cannot do: it stores the
/// operands in a frame, names a Site, and loads the result from the frame when
/// the site's Operation has run.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_CODE_H
#define TESSERA_SIM_MACHINE_CODE_H

#include "Program/Module.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <functional>

namespace tessera::sim {

class Lane;
struct Place;

/// A bit for each lane of a wave.
using LaneMask = uint64_t;

/// Which lanes of a wave must have reached an operation before it runs.
struct Meeting {
  LaneMask (*Needs)(const Lane &);
  /// Whether lanes may come from different instructions of one kind, which have
  /// the same operand Key.
  bool IsAtAnySite = false;
  /// Whether the operation runs once, for the first lane, and not for each.
  bool RunsOnce = false;
  /// False if the meeting is only the simulator's way to bring lanes together.
  bool IsInstruction = true;
  unsigned Key = 0;
};

/// The lanes that operand \p I names, unless they have exited.
LaneMask lanesOfMask(const Lane &L, unsigned I);

/// None but the lane itself.
constexpr const Meeting *Alone = nullptr;
/// Those that took the same path through the program.
extern const Meeting *const ActiveLanes;
/// The same, where the program has no instruction. The operation runs once.
extern const Meeting *const Reconvergence;
/// All that have not exited: at one instruction, or at any of one kind. The
/// operation runs once.
extern const Meeting *const LiveLanes, *const LiveLanesAnywhere;
/// All. The operation runs once.
extern const Meeting *const WholeWave;

struct Operation {
  const Meeting *Meets = Alone;
  std::function<void(Lane &)> Run = [](Lane &) {};
  /// Whether Run marks the parts of its result that come from unwritten data.
  /// Otherwise all of it counts as unwritten if any of the lane's operands is.
  bool TracksUnwritten = false;
};

struct Action {
  std::string Name;
  Operation Op;
  /// Where each operand lies in the frame, then the result, then the end.
  /// There is no padding: consecutive registers form an array.
  llvm::SmallVector<unsigned> Offsets;
  Access Memory;
};

struct Site {
  const Action *Does;
  const SiteInfo *Info;
  /// What Code::place() gave last.
  mutable const Place *Recent = nullptr;
};

/// A site, and the calls that led to it.
struct Place {
  const Site *At;
  /// Null in the kernel itself.
  const Place *Caller;
};

class Code {
public:
  using Models = llvm::function_ref<Operation(const ActionInfo &, const GPU &)>;
  Code(const ModuleTables &Tables, Models ModelOf);

  /// There is one object for each place, so pointers to them can be compared.
  const Place *place(const Site &At, const Place *Caller) {
    if (!At.Recent || At.Recent->Caller != Caller)
      At.Recent = intern(At, Caller);
    return At.Recent;
  }
  /// The line of \p P and those of its callers, without the libraries'.
  llvm::SmallVector<const SourceLine *> linesOf(const Place *P) const;
  /// Lines for a report, each after a newline: the source and its callers.
  std::string describe(const Place *P) const;

  const ModuleTables Tables;
  const ModuleInfo Info;
  std::vector<Site> Sites;

private:
  const Place *intern(const Site &At, const Place *Caller);

  std::vector<Action> Actions;
  std::deque<Place> Places;
  llvm::DenseMap<std::pair<const Site *, const Place *>, const Place *> Known;
};

/// Whether a lane at \p A can still come to \p B without starting a loop again.
bool isBefore(const Place *A, const Place *B);

struct Kernel {
  Code &Module;
  const KernelInfo &Info;
  void (*Entry)(void **);
  /// The dynamic shared memory that a launch may ask for.
  size_t DynamicSharedLimit;
  unsigned ClusterLimit = 8;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_CODE_H
