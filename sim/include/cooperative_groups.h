// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#if !defined(__HIP__) && __has_include_next(<cooperative_groups.h>)
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#include_next <cooperative_groups.h>
#else
#include <tessera_sim/groups.h>
#endif
