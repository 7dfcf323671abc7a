// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#if !defined(__HIP__) && __has_include_next(<cooperative_groups/reduce.h>)
#include_next <cooperative_groups/reduce.h>
#else
#include <tessera_sim/groups.h>
#endif
