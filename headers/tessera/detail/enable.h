/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */

#include "../version.h"

/* Makes __has_builtin true for Tessera's builtins where only the preprocessor
   runs (-E, -M, -save-temps): a pragma handler is the one part of a plugin that
   Clang calls there. */
#pragma tessera enable
