//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUDA's launches with attributes, and its way to the driver's functions.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_LAUNCH_H
#define TESSERA_SIM_INCLUDE_CUDA_LAUNCH_H

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeClusterSchedulingPolicyPreference = 5,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredClusterDimension = 11,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
};

enum cudaClusterSchedulingPolicy {
  cudaClusterSchedulingPolicyDefault,
  cudaClusterSchedulingPolicySpread,
  cudaClusterSchedulingPolicyLoadBalancing
};

union cudaLaunchAttributeValue {
  char pad[64];
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct {
    unsigned x, y, z;
  } clusterDim, preferredClusterDim;
  cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
  unsigned sharedMemCarveout;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  char pad[4];
  cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

namespace tessera_sim {

inline LaunchOptions optionsOf(const cudaLaunchConfig_t &config) {
  LaunchOptions options = {};
  for (auto *a = config.attrs; a != config.attrs + config.numAttrs; ++a) {
    if (a->id == cudaLaunchAttributeCooperative)
      options.IsCooperative = a->val.cooperative;
    if (a->id == cudaLaunchAttributeClusterDimension)
      memcpy(options.Cluster, &a->val.clusterDim, sizeof options.Cluster);
  }
  return options;
}

} // namespace tessera_sim

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
                                       const void *kernel, void **arguments) {
  return cudaError_t(
      tessera_sim::launch(kernel, config->gridDim, config->blockDim, arguments,
                          config->dynamicSmemBytes, config->stream,
                          tessera_sim::optionsOf(*config)));
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                               void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
  return tessera_sim::withAddresses(kernel, [&](void **addresses) {
    return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  })(static_cast<Arguments &&>(arguments)...);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, T *kernel,
                                           const cudaLaunchConfig_t *config) {
  using namespace tessera_sim;
  LaunchOptions options = optionsOf(*config);
  dim3 block = config->blockDim;
  int size = options.Cluster[0] * options.Cluster[1] * options.Cluster[2];
  Status s = occupancy(clusters, (const void *)kernel,
                       block.x * block.y * block.z, config->dynamicSmemBytes);
  if (s == Success && size < multiprocessors)
    *clusters *= multiprocessors / (size ? size : 1);
  return cudaError_t(s);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, T *kernel,
                                                 const cudaLaunchConfig_t *) {
  using namespace tessera_sim;
  KernelLimits limits = {};
  Status s = describeKernel((const void *)kernel, &limits);
  return cudaError_t(give(size, limits.ClusterBlocks, s));
}

// A launch ends before the next starts, so these have nothing to wait for.
TESSERA_SIM_DEVICE void cudaGridDependencySynchronize() {}
TESSERA_SIM_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault,
  cudaEnableLegacyStream,
  cudaEnablePerThreadDefaultStream
};

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent
};

inline cudaError_t cudaGetDriverEntryPointByVersion(
    const char *name, void **function, unsigned version, unsigned long long,
    cudaDriverEntryPointQueryResult *result = nullptr) {
  void *found = !strcmp(name, "cuTensorMapEncodeTiled")
                    ? (void *)tessera_sim::encodeTensorMap
                : !strcmp(name, "cuTensorMapReplaceAddress")
                    ? (void *)tessera_sim::moveTensorMap
                    : nullptr;
  if (result)
    *result = !found            ? cudaDriverEntryPointSymbolNotFound
              : version < 12000 ? cudaDriverEntryPointVersionNotSufficent
                                : cudaDriverEntryPointSuccess;
  return cudaError_t(
      tessera_sim::give(function, version < 12000 ? nullptr : found));
}

inline cudaError_t
cudaGetDriverEntryPoint(const char *name, void **function,
                        unsigned long long flags,
                        cudaDriverEntryPointQueryResult *result = nullptr) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags,
                                          result);
}

#endif // TESSERA_SIM_INCLUDE_CUDA_LAUNCH_H
