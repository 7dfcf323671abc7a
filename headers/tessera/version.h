/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */

/* Tessera's version. The build reads it from here. */

#ifndef TESSERA_VERSION_H
#define TESSERA_VERSION_H

#define TESSERA_VERSION_MAJOR 0
#define TESSERA_VERSION_MINOR 2
#define TESSERA_VERSION_PATCH 0

/* 10203 for version 1.2.3. */
#define TESSERA_VERSION                                                        \
  (TESSERA_VERSION_MAJOR * 10000 + TESSERA_VERSION_MINOR * 100 +               \
   TESSERA_VERSION_PATCH)

#endif /* TESSERA_VERSION_H */
