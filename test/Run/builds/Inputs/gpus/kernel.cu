#include "../tile.cu"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#ifndef __OPTIMIZE__
#error "device code is always optimised"
#endif
#endif

#if __CUDA_ARCH__ == 800 || defined(__gfx1100__)
#include "one_gpu.h"
#endif
