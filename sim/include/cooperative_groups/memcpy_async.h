// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#if !defined(__HIP__) && __has_include_next(<cooperative_groups/memcpy_async.h>)
#include_next <cooperative_groups/memcpy_async.h>
#else
#include <tessera_sim/groups.h>
#endif
