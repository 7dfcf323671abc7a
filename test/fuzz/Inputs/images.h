// Makes an image of float4 texels from the start of a program's memory.
#include <hip/hip_runtime.h>

struct Image {
  hipTextureObject_t texture;
  hipSurfaceObject_t surface;
};

inline Image make_image(char *memory, hipExtent size, bool is_array) {
  hipChannelFormatDesc format = hipCreateChannelDesc<float4>();
  hipResourceDesc resource{hipResourceTypeArray};
  hipMalloc3DArray(&resource.res.array.array, &format, size,
                   is_array ? hipArrayLayered : 0);
  size.height = size.height ? size.height : 1;
  size.depth = size.depth ? size.depth : 1;
  hipMemcpy3DParms copy{};
  copy.dstArray = resource.res.array.array;
  copy.srcPtr =
      make_hipPitchedPtr(memory, size.width * 16, size.width, size.height);
  copy.extent = size;
  copy.kind = hipMemcpyDefault;
  hipMemcpy3D(&copy);
  hipTextureDesc point_sampled{};
  Image image;
  hipCreateTextureObject(&image.texture, &resource, &point_sampled, nullptr);
  hipCreateSurfaceObject(&image.surface, &resource);
  return image;
}
