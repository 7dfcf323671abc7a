//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the compiler tells the machine about one file's device code.
///
/// Device code is compiled to a host object, which calls the hooks of
/// Machine/Hooks.h for all that a CPU cannot do. The object holds a ModuleInfo
/// as bytes, and registers it when the program starts.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_PROGRAM_MODULE_H
#define TESSERA_SIM_PROGRAM_MODULE_H

#include "Program/GPU.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <vector>

namespace tessera::sim {

using Dim3 = std::array<unsigned, 3>;

/// The address spaces of LLVM IR, on which NVPTX and AMDGPU agree.
enum class Space : uint8_t {
  Generic = 0,
  Global = 1,
  Shared = 3,
  Constant = 4,
  Private = 5,
  /// NVIDIA's shared memory of any block in the cluster.
  Cluster = 7
};

/// The threads among which an atomic access or a fence takes effect. Each scope
/// holds those before it. A plain access has none.
enum class Scope : uint8_t { None, Wave, Block, Cluster, Grid };

struct Ordering {
  Scope Reach = Scope::None;
  bool Acquires = false, Releases = false;
};

/// One access to memory, apart from its address.
struct Access {
  uint64_t Size = 0;
  unsigned Alignment = 1;
  Space Where = Space::Generic;
  bool Writes = false;
  Ordering Order = {};
  /// The second half of an atomic read-modify-write.
  bool IsUpdate = false;
  /// Part of the copy of a struct or an array, which may have gaps.
  bool IsCopy = false;
};

/// The simulator's options.
struct Settings {
  bool FindsRaces = true;
  bool FindsUnwritten = true;
  bool StopsAtNaN = false;
  bool Profiles = false;
  /// Whether the code has debug information, and stops a debugger by itself.
  bool IsDebuggable = false;
  /// Zero runs everything in the order of its number.
  uint64_t Seed = 0;
};

struct SourceLine {
  std::string Function, File;
  unsigned Line = 0;
  /// The index of the line into which this one was inlined, or zero.
  unsigned InlinedAt = 0;
  /// Whether it is in a header of Tessera's, the SDK's or the compiler's.
  bool IsLibrary = false;
};

/// The types of a call, as far as a model needs them.
struct CallShape {
  /// The size in bytes of each operand, and of the result.
  llvm::SmallVector<unsigned> OperandSizes;
  unsigned ResultSize = 0;
  /// The address space of the first operand, if it is a pointer.
  Space Pointer = Space::Generic;
  /// Whether the result, or else the first operand, has half or bfloat
  /// elements.
  bool HasHalf = false, HasBFloat = false;
};

/// What a site does: an operation, the kind of an access, or a report's text.
struct ActionInfo {
  std::string Name;
  bool IsOperation = false;
  CallShape Shape = {};
  Access Memory = {};

  std::string serialize() const;
};

/// Orders the sites of one function as diverged lanes reach them.
using Position = llvm::SmallVector<unsigned, 4>;

/// A place in device code that calls the simulator.
struct SiteInfo {
  /// Indices into Actions and Lines.
  unsigned Action = 0, Line = 0;
  Position Order = {};
};

struct Extent {
  uint64_t Size = 0;
  unsigned Alignment = 1;
};

struct VariableInfo {
  /// The mangled name, and the one for reports.
  std::string Symbol, Name;
  Extent Bytes;
  Space Where = Space::Global;
};

struct KernelInfo {
  std::string Symbol, Name;
  std::vector<Extent> Parameters;
  /// The indices of the shared variables that it can reach.
  std::vector<unsigned> Shared;
  uint64_t StaticSharedBytes = 0;
  unsigned MaxThreads = MaxBlockThreads;
  /// What __cluster_dims__ asks for.
  Dim3 ClusterSize = {1, 1, 1};
  bool HasClusters = false;
  /// The registers that each thread starts with, if its attributes decide that.
  unsigned Registers = 0;
};

struct ModuleInfo {
  /// The text that the file's host code has for a GPU binary.
  std::string Id;
  GPU Target;
  Settings Options;
  /// The first of each of these three stands for none.
  std::vector<SourceLine> Lines{1};
  std::vector<ActionInfo> Actions{1};
  std::vector<SiteInfo> Sites{1};
  std::vector<KernelInfo> Kernels;
  std::vector<VariableInfo> Variables, Shared;

  std::string serialize() const;
  static ModuleInfo deserialize(llvm::StringRef Bytes);
};

/// A variable of each module, in which the machine shows the running lane to
/// device code and to a debugger.
struct CurrentLane {
  Dim3 Thread, Block, BlockSize, GridSize;
  /// What a shared or a private pointer of 32 bits is an offset from.
  uintptr_t SharedBase, PrivateBase;
  uintptr_t DynamicShared;
};

/// The offsets from those bases are less than these.
constexpr uintptr_t SharedAperture = 1 << 28, PrivateAperture = 1 << 20;

/// The byte that says which bits of another byte nothing has written lies at
/// that byte's address with this bit flipped.
constexpr uintptr_t ShadowBit = uintptr_t(1) << 44;

/// What a module's constructor passes to the runtime.
struct ModuleTables {
  const char *Info;
  uint64_t InfoSize;
  CurrentLane *Current;
  /// For each kernel, a function that runs one thread, given a pointer to each
  /// argument.
  void (*const *Entries)(void **);
  char *const *Variables;
  /// Where each shared variable lies for the running block.
  uintptr_t *Shared;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_MODULE_H
