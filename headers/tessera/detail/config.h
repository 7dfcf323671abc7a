//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What every Tessera header needs: the plugin, and two function attributes.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_CONFIG_H
#define TESSERA_DETAIL_CONFIG_H

#include "enable.h"

#if !__has_builtin(__builtin_matrix_multiply_add)
#error                                                                         \
    "Tessera's headers need its plugin: add --config=<prefix>/tessera.cfg or -fplugin=<prefix>/lib/libtessera.so"
#endif

#if defined(__CUDA__) || defined(__HIP__)
#define TESSERA_DETAIL_HOST_DEVICE __attribute__((host, device))
#else
#define TESSERA_DETAIL_HOST_DEVICE
#endif

/// Marks a thin wrapper round a builtin. The plugin reports a bad builtin call
/// in an `artificial` function template at the line that uses the template.
#define TESSERA_DETAIL_WRAPPER                                                 \
  TESSERA_DETAIL_HOST_DEVICE                                                   \
  __attribute__((always_inline, artificial, nodebug)) inline

#endif // TESSERA_DETAIL_CONFIG_H
