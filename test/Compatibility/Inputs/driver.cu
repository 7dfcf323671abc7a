// Runs `checks` on one wave, as C++, CUDA or HIP. The program is either the
// source file PROGRAM, or bitcode that the command line links in.
#include "checks.h"
#include <stdio.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
using Properties = hipDeviceProp_t;
#elif defined(__CUDA__)
#include <cuda_runtime.h>
#define GPU(name) cuda##name
using Properties = cudaDeviceProp;
#endif

#if defined(PROGRAM)
#include PROGRAM
#elif defined(GPU) && !defined(__CUDA_ARCH__) &&                               \
    !defined(__HIP_DEVICE_COMPILE__)
// The host needs a definition to register the kernel.
KERNEL void checks(World *) {}
#endif

#ifdef IMAGES
static bool make_image(World &w, Shape shape, hipExtent size, unsigned flags) {
  hipChannelFormatDesc format = hipCreateChannelDesc<float4>();
  hipResourceDesc resource{hipResourceTypeMipmappedArray};
  hipMipmappedArray_t &levels = resource.res.mipmap.mipmap;
  if (hipMallocMipmappedArray(&levels, &format, size, 2, flags))
    return false;
  for (int level = 0; level < 2; ++level) {
    size_t width = size.width >> level;
    size_t height = size.height ? size.height >> level : 1;
    size_t depth = flags ? size.depth : size.depth ? size.depth >> level : 1;
    float4 texels[4 * 4 * 6];
    for (size_t i = 0; i < width * height * depth; ++i) {
      float v =
          texel_value(i % width, i / width % height, i / width / height, level);
      texels[i] = make_float4(v, 2 * v, 4 * v, 8 * v);
    }
    hipMemcpy3DParms copy{};
    copy.srcPtr =
        make_hipPitchedPtr(texels, width * sizeof(float4), width, height);
    copy.extent = {width, height, depth};
    copy.kind = hipMemcpyHostToDevice;
    if (hipGetMipmappedArrayLevel(&copy.dstArray, levels, level) ||
        hipMemcpy3D(&copy))
      return false;
  }
  hipTextureDesc how{};
  how.normalizedCoords = 1;
  how.maxMipmapLevelClamp = 1;
  return !hipCreateTextureObject(&w.textures[shape], &resource, &how,
                                 nullptr) &&
         !hipCreateSurfaceObject(&w.surfaces[shape], &resource);
}

static bool make_images(World &w) {
  return make_image(w, line, {4, 0, 0}, 0) &&
         make_image(w, plane, {4, 4, 0}, 0) &&
         make_image(w, volume, {4, 4, 4}, 0) &&
         make_image(w, lines, {4, 0, 4}, hipArrayLayered) &&
         make_image(w, planes, {4, 4, 4}, hipArrayLayered) &&
         make_image(w, cube, {4, 4, 6}, hipArrayCubemap);
}
#endif

int main() {
  static World world;
  world.one = 1;
#ifdef IMAGES
  if (!make_images(world))
    return 2;
#endif
#ifdef GPU
  Properties device;
  World *copy;
  if (GPU(GetDeviceProperties)(&device, 0) ||
      GPU(Malloc)(&copy, sizeof world) ||
      GPU(Memcpy)(copy, &world, sizeof world, GPU(MemcpyHostToDevice)))
    return 2;
  checks<<<1, device.warpSize>>>(copy);
  if (GPU(Memcpy)(&world, copy, sizeof world, GPU(MemcpyDeviceToHost)))
    return 2;
#else
  checks(&world);
#endif
  for (int line : world.failed)
    if (line)
      return printf("the check at line %d failed\n", line), 1;
  return world.made[0] == 0;
}
