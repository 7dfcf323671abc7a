//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for HIP's arrays, and its texture and surface objects.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_TEXTURES_H
#define TESSERA_SIM_INCLUDE_HIP_TEXTURES_H

#include <tessera_sim/image.h>

// clang-format off
enum hipChannelFormatKind {
  hipChannelFormatKindSigned, hipChannelFormatKindUnsigned, hipChannelFormatKindFloat
};
enum hipResourceType {
  hipResourceTypeArray, hipResourceTypeMipmappedArray, hipResourceTypeLinear, hipResourceTypePitch2D
};
enum hipTextureAddressMode {
  hipAddressModeWrap, hipAddressModeClamp, hipAddressModeMirror, hipAddressModeBorder
};
enum hipTextureFilterMode { hipFilterModePoint, hipFilterModeLinear };
enum hipTextureReadMode { hipReadModeElementType, hipReadModeNormalizedFloat };
enum : unsigned {
  hipArrayDefault, hipArrayLayered, hipArraySurfaceLoadStore, hipArrayCubemap = 4, hipArrayTextureGather = 8
};

struct hipChannelFormatDesc { int x, y, z, w; hipChannelFormatKind f; };
struct hipExtent { size_t width, height, depth; };
struct hipPos { size_t x, y, z; };
struct hipPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };

inline hipExtent make_hipExtent(size_t w, size_t h, size_t d) { return {w, h, d}; }
inline hipPos make_hipPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline hipPitchedPtr make_hipPitchedPtr(void *p, size_t pitch, size_t x, size_t y) { return {p, pitch, x, y}; }

inline hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind f) { return {x, y, z, w, f}; }
inline hipChannelFormatDesc hipCreateChannelDescHalf() { return {16, 0, 0, 0, hipChannelFormatKindFloat}; }
inline hipChannelFormatDesc hipCreateChannelDescHalf2() { return {16, 16, 0, 0, hipChannelFormatKindFloat}; }
inline hipChannelFormatDesc hipCreateChannelDescHalf4() { return {16, 16, 16, 16, hipChannelFormatKindFloat}; }
// clang-format on

template <class T> hipChannelFormatDesc hipCreateChannelDesc() {
  if constexpr (__is_class(T)) {
    hipChannelFormatDesc d = hipCreateChannelDesc<decltype(T::x)>();
    int n = sizeof(T) / sizeof(T::x);
    return {d.x, n > 1 ? d.x : 0, n > 2 ? d.x : 0, n > 3 ? d.x : 0, d.f};
  } else {
    return {int(8 * sizeof(T)), 0, 0, 0,
            __is_floating_point(T) ? hipChannelFormatKindFloat
            : __is_signed(T)       ? hipChannelFormatKindSigned
                                   : hipChannelFormatKindUnsigned};
  }
}

struct hipArray : tessera_sim::Image {};
struct hipMipmappedArray {
  hipArray levels[16];
};
using hipArray_t = hipArray *;
using hipArray_const_t = const hipArray *;
using hipMipmappedArray_t = hipMipmappedArray *;

// Both objects begin as ROCm's do.
struct __hip_texture {
  uint32_t image[12], sampler[8];
};
struct __hip_surface {
  uint32_t image[12];
};
using hipTextureObject_t = __hip_texture *;
using hipSurfaceObject_t = __hip_surface *;

struct hipResourceDesc {
  hipResourceType resType;
  union {
    struct {
      hipArray_t array;
    } array;
    struct {
      hipMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void *devPtr;
      hipChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct hipTextureDesc {
  hipTextureAddressMode addressMode[3];
  hipTextureFilterMode filterMode;
  hipTextureReadMode readMode;
  int normalizedCoords;
  hipTextureFilterMode mipmapFilterMode;
  float minMipmapLevelClamp, maxMipmapLevelClamp;
};

struct hipMemcpy3DParms {
  hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

namespace tessera_sim {

/// An image with no memory. It has no channels if its format is not modelled.
inline Image makeImage(const hipChannelFormatDesc &d, hipExtent e,
                       unsigned flags) {
  bool known = d.f == (d.x == 8 ? hipChannelFormatKindUnsigned
                                : hipChannelFormatKindFloat);
  unsigned channels = known && d.x ? (d.x + d.y + d.z + d.w) / d.x : 0;
  Image::Kind type = flags & hipArrayCubemap ? Image::Cube
                     : flags & hipArrayLayered
                         ? (e.height ? Image::PlaneArray : Image::LineArray)
                     : e.depth  ? Image::Volume
                     : e.height ? Image::Plane
                                : Image::Line;
  auto atLeastOne = [](size_t n) { return unsigned(n ? n : 1); };
  return {nullptr,
          type,
          channels,
          unsigned(d.x / 8),
          {unsigned(e.width), atLeastOne(e.height), atLeastOne(e.depth)},
          unsigned(e.width),
          1};
}

inline Status allocateImage(Image &image) {
  uint32_t words[8];
  if (Status s = describe(image, words))
    return s;
  return allocate((void **)&image.Data, size_t(image.level(image.Levels).Data));
}

template <class Object>
Status createObject(Object **object, const hipResourceDesc &r) {
  Image image{};
  if (r.resType == hipResourceTypeArray) {
    image = *r.res.array.array;
  } else if (r.resType == hipResourceTypeMipmappedArray) {
    image = r.res.mipmap.mipmap->levels[0];
  } else if (r.resType == hipResourceTypePitch2D) {
    const auto &p = r.res.pitch2D;
    image = makeImage(p.desc, {p.width, p.height, 0}, 0);
    image.Data = (char *)p.devPtr;
    image.Pitch = image.Channels ? p.pitchInBytes / image.texelSize() : 0;
  }
  Object described{};
  if (Status s = describe(image, described.image))
    return s;
  if (Status s = allocate((void **)object, sizeof(Object)))
    return s;
  return copy(*object, &described, sizeof(Object), HostToDevice);
}

/// One side of a 3D copy. An array's x counts texels, and memory's bytes.
inline hipPitchedPtr regionOf(hipArray_const_t a, hipPitchedPtr p, hipPos at) {
  if (a)
    return {a->texel(at.x, at.y, at.z), a->Pitch * a->texelSize(), 0,
            a->Size[1]};
  p.ptr = (char *)p.ptr + (at.z * p.ysize + at.y) * p.pitch + at.x;
  return p;
}

} // namespace tessera_sim

inline hipError_t hipMalloc3DArray(hipArray_t *array,
                                   const hipChannelFormatDesc *desc,
                                   hipExtent extent, unsigned flags = 0) {
  *array = new hipArray{tessera_sim::makeImage(*desc, extent, flags)};
  return hipError_t(allocateImage(**array));
}
inline hipError_t hipMallocArray(hipArray_t *array,
                                 const hipChannelFormatDesc *desc, size_t width,
                                 size_t height = 0, unsigned flags = 0) {
  return hipMalloc3DArray(array, desc, {width, height, 0}, flags);
}
inline hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *array,
                                          const hipChannelFormatDesc *desc,
                                          hipExtent extent, unsigned levels,
                                          unsigned flags = 0) {
  tessera_sim::Image image = tessera_sim::makeImage(*desc, extent, flags);
  image.Levels = levels < 16 ? levels : 16;
  if (tessera_sim::Status s = allocateImage(image))
    return hipError_t(s);
  *array = new hipMipmappedArray{};
  for (unsigned i = 0; i < image.Levels; ++i)
    (*array)->levels[i] = {image.level(i)};
  return hipSuccess;
}
inline hipError_t hipGetMipmappedArrayLevel(hipArray_t *level,
                                            hipMipmappedArray_t array,
                                            unsigned n) {
  if (n >= array->levels[0].Levels)
    return hipError_t(record(tessera_sim::ErrorInvalidValue));
  *level = &array->levels[n];
  return hipSuccess;
}
inline hipError_t hipFreeArray(hipArray_t array) {
  hipError_t error = hipFree(array ? array->Data : nullptr);
  delete array;
  return error;
}
inline hipError_t hipFreeMipmappedArray(hipMipmappedArray_t array) {
  hipError_t error = hipFree(array ? array->levels[0].Data : nullptr);
  delete array;
  return error;
}

inline hipError_t hipMemcpy2DToArray(hipArray_t to, size_t x, size_t y,
                                     const void *from, size_t pitch,
                                     size_t width, size_t height,
                                     hipMemcpyKind kind) {
  return hipMemcpy2D(to->texel(0, y, 0) + x, to->Pitch * to->texelSize(), from,
                     pitch, width, height, kind);
}
inline hipError_t hipMemcpy2DFromArray(void *to, size_t pitch,
                                       hipArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       hipMemcpyKind kind) {
  return hipMemcpy2D(to, pitch, from->texel(0, y, 0) + x,
                     from->Pitch * from->texelSize(), width, height, kind);
}
inline hipError_t hipMemcpy3D(const hipMemcpy3DParms *p) {
  hipPitchedPtr to = tessera_sim::regionOf(p->dstArray, p->dstPtr, p->dstPos);
  hipPitchedPtr from = tessera_sim::regionOf(p->srcArray, p->srcPtr, p->srcPos);
  hipArray_t array = p->dstArray ? p->dstArray : p->srcArray;
  hipError_t error = hipSuccess;
  for (size_t z = 0; z < p->extent.depth && !error; ++z)
    error =
        hipMemcpy2D((char *)to.ptr + z * to.ysize * to.pitch, to.pitch,
                    (char *)from.ptr + z * from.ysize * from.pitch, from.pitch,
                    p->extent.width * (array ? array->texelSize() : 1),
                    p->extent.height, p->kind);
  return error;
}

/// 8-bit channels are always read as normalised floats.
inline hipError_t hipCreateTextureObject(hipTextureObject_t *object,
                                         const hipResourceDesc *resource,
                                         const hipTextureDesc *texture,
                                         decltype(nullptr)) {
  using tessera_sim::Sampler;
  if (tessera_sim::Status s = tessera_sim::createObject(object, *resource))
    return hipError_t(s);
  auto edge = [&](int axis) {
    const Sampler::Edge edges[] = {Sampler::Wrap, Sampler::Clamp,
                                   Sampler::Mirror, Sampler::Border};
    Sampler::Edge e = edges[texture->addressMode[axis]];
    // Only normalised coordinates can wrap or mirror.
    return e < Sampler::Clamp && !texture->normalizedCoords ? Sampler::Clamp
                                                            : e;
  };
  uint32_t words[4];
  describe(Sampler{{edge(0), edge(1), edge(2)},
                   texture->normalizedCoords != 0,
                   texture->filterMode == hipFilterModeLinear,
                   texture->mipmapFilterMode == hipFilterModeLinear
                       ? Sampler::BlendLevels
                       : Sampler::NearestLevel,
                   texture->minMipmapLevelClamp,
                   texture->maxMipmapLevelClamp},
           words);
  return hipMemcpy((*object)->sampler, words, sizeof words,
                   hipMemcpyHostToDevice);
}
inline hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *object,
                                         const hipResourceDesc *resource) {
  return hipError_t(tessera_sim::createObject(object, *resource));
}
inline hipError_t hipDestroyTextureObject(hipTextureObject_t object) {
  return hipFree(object);
}
inline hipError_t hipDestroySurfaceObject(hipSurfaceObject_t object) {
  return hipFree(object);
}

#endif // TESSERA_SIM_INCLUDE_HIP_TEXTURES_H
