//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libtessera.so. The plugin registers itself with Clang as it is loaded.
///
//===----------------------------------------------------------------------===//

#include "loader/Loader.h"

[[gnu::constructor]] static void loadPlugin() {
  tessera::loader::load(TESSERA_LIBRARY);
}
