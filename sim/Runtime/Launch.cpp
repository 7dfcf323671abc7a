//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Launches kernels, by the vendors' limits. A launch returns when it has run.
///
//===----------------------------------------------------------------------===//

#include "Machine/Grid.h"
#include "Runtime/Device.h"
#include "Runtime/Faults.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/FormatVariadic.h"
#include <cfenv>

using namespace llvm;
using namespace tessera::sim;
using namespace tessera_sim;

static Kernel *findKernel(const LockedDevice &D, const void *Function) {
  auto It = D->Kernels.find(Function);
  if (It != D->Kernels.end())
    return &It->second;
  reject(ErrorInvalidDeviceFunction, "device code defines no such kernel");
  return nullptr;
}

Status tessera_sim::allowDynamicShared(const void *Function, int Size) {
  LockedDevice D;
  Kernel *K = findKernel(D, Function);
  if (!K)
    return ErrorInvalidDeviceFunction;
  if (Size < 0 || Size + K->Info.StaticSharedBytes > D->Target.maxSharedBytes())
    return reject(ErrorInvalidValue,
                  formatv("{0} has only {1} bytes of shared memory",
                          D->Target.Name, D->Target.maxSharedBytes()));
  // On AMD's GPUs a kernel may always use all that there is.
  if (!D->Target.IsAMD)
    K->DynamicSharedLimit = Size;
  return Success;
}

Status tessera_sim::allowLargeClusters(const void *Function, bool Allows) {
  LockedDevice D;
  Kernel *K = findKernel(D, Function);
  if (K)
    K->ClusterLimit = Allows ? 16 : 8;
  return K ? Success : ErrorInvalidDeviceFunction;
}

Status tessera_sim::describeKernel(const void *Function, KernelLimits *Limits) {
  LockedDevice D;
  const Kernel *K = findKernel(D, Function);
  if (!K)
    return ErrorInvalidDeviceFunction;
  *Limits = {K->Info.StaticSharedBytes, K->DynamicSharedLimit,
             int(K->Info.MaxThreads), int(K->ClusterLimit)};
  return Success;
}

static Status checkLaunch(const Kernel &K, const LaunchShape &S,
                          const GPU &Target) {
  auto Reject = [&](Status Code, const Twine &Reason) {
    return reject(Code,
                  "kernel '" + K.Info.Name + "' was not launched: " + Reason);
  };
  if (is_contained(S.GridSize, 0U) || is_contained(S.BlockSize, 0U))
    return Reject(ErrorInvalidConfiguration, "a dimension is zero");
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    uint64_t Blocks = S.GridSize[Axis], Threads = S.BlockSize[Axis];
    // AMD's GPUs count a grid in threads.
    bool Fits = Target.IsAMD ? Blocks * Threads <= UINT32_MAX
                             : (Axis == 0 || Blocks <= 65535) &&
                                   (Axis < 2 || Threads <= 64);
    if (!Fits || Blocks > INT32_MAX)
      return Reject(ErrorInvalidConfiguration, "a dimension is too large");
    if (!S.ClusterSize[Axis] || Blocks % S.ClusterSize[Axis])
      return Reject(ErrorInvalidClusterSize,
                    "its grid is no whole number of clusters");
  }
  if (unsigned Limit = Target.hasBulkCopy() ? K.ClusterLimit : 1;
      volume(S.ClusterSize) > Limit)
    return Reject(ErrorInvalidClusterSize,
                  "a cluster may have only " + Twine(Limit) + " blocks");
  if (K.Info.HasClusters && S.ClusterSize != K.Info.ClusterSize)
    return Reject(ErrorInvalidClusterSize,
                  "its __cluster_dims__ differ from the launch's");
  if (S.IsCooperative && !Grid::fitsAtOnce(S))
    return Reject(ErrorCooperativeLaunchTooLarge,
                  "its blocks cannot all run at once");
  if (*max_element(S.BlockSize) > K.Info.MaxThreads ||
      volume(S.BlockSize) > K.Info.MaxThreads)
    return Reject(ErrorInvalidConfiguration, "a block may have only " +
                                                 Twine(K.Info.MaxThreads) +
                                                 " threads");
  size_t Static = K.Info.StaticSharedBytes;
  if (S.DynamicShared > K.DynamicSharedLimit)
    return Reject(ErrorInvalidValue,
                  formatv("it needs {0} bytes of shared memory and may use {1}",
                          Static + S.DynamicShared,
                          Static + K.DynamicSharedLimit));
  return Success;
}

static void run(const Kernel &K, LaunchShape Shape, void **Arguments,
                Memory &Mem) {
  // The parameters lie in constant memory, which all threads share.
  BumpPtrAllocator Storage;
  std::vector<void *> Parameters;
  for (auto [Index, P] : enumerate(K.Info.Parameters)) {
    constexpr size_t Gap = 64;
    void *Copy =
        Parameters.emplace_back(Storage.Allocate(P.Size + Gap, P.Alignment));
    std::memcpy(Copy, Arguments[Index], P.Size);
    AddressRange Bytes{reinterpret_cast<uintptr_t>(Copy), P.Size};
    mapShadowOf(Bytes);
    Mem.add({Bytes, Space::Constant, "parameter"});
  }
  // A GPU knows nothing of the host's rounding, traps and flushing.
  std::fenv_t HostEnvironment;
  std::fegetenv(&HostEnvironment);
  std::fesetenv(FE_DFL_ENV);
  SignalStack ForOverflows;
  Memory::Visit All(Mem, DeviceRange);

  constexpr size_t WorkspaceBytes = 8;
  if (Shape.IsCooperative) {
    Shape.Workspace = Mem.allocate(WorkspaceBytes, Origin::Managed);
    std::memset(Shape.Workspace, 0, WorkspaceBytes);
  }
  Grid(K, Shape, Parameters.data(), Mem).run();
  if (Shape.Workspace)
    Mem.release(*Mem.startingAt(Shape.Workspace));

  std::fesetenv(&HostEnvironment);
  for (void *Copy : Parameters)
    Mem.remove(reinterpret_cast<uintptr_t>(Copy));
}

Status tessera_sim::launch(const void *Function, const unsigned *Grid,
                           const unsigned *Block, void **Arguments,
                           size_t Shared, const void *Stream,
                           LaunchOptions Options) {
  if (Status S = checkStream(Stream))
    return S;
  LockedDevice D;
  const Kernel *K = findKernel(D, Function);
  if (!K)
    return ErrorInvalidDeviceFunction;
  auto Triple = [](const unsigned *X) { return Dim3{X[0], X[1], X[2]}; };
  bool HasClusters = Triple(Options.Cluster) != Dim3{};
  LaunchShape Shape{Triple(Grid),
                    Triple(Block),
                    HasClusters ? Triple(Options.Cluster) : K->Info.ClusterSize,
                    Shared,
                    HasClusters || K->Info.HasClusters,
                    Options.IsCooperative};
  Status S = checkLaunch(*K, Shape, D->Target);
  if (S == Success)
    run(*K, Shape, Arguments, D->Mem);
  return S;
}

namespace {

/// What stands between <<< and >>>.
struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  void *Stream;
};

thread_local std::vector<Configuration> Configurations;

} // namespace

// Clang's generated code calls these by name. HIP's are aliases of CUDA's.
#pragma GCC visibility push(default)
extern "C" {

Status cudaLaunchKernel(const void *Function, Dim3 Grid, Dim3 Block,
                        void **Arguments, size_t Shared, void *Stream) {
  return launch(Function, Grid.data(), Block.data(), Arguments, Shared, Stream,
                {});
}

int __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,
                                void *Stream) {
  Configurations.push_back({Grid, Block, Shared, Stream});
  return 0;
}

int __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *Shared,
                               void **Stream) {
  const Configuration &C = Configurations.back();
  std::tie(*Grid, *Block, *Shared, *Stream) =
      std::tie(C.Grid, C.Block, C.Shared, C.Stream);
  Configurations.pop_back();
  return 0;
}

#define ALIAS(Name, Target)                                                    \
  decltype(Target) Name __attribute__((alias(#Target)))
ALIAS(hipLaunchKernel, cudaLaunchKernel);
ALIAS(__hipPushCallConfiguration, __cudaPushCallConfiguration);
ALIAS(__hipPopCallConfiguration, __cudaPopCallConfiguration);

} // extern "C"
#pragma GCC visibility pop
