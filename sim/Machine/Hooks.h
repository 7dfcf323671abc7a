//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions that device code calls. They act on the running lane.
///
/// Most take the index of a site first. Each returns true if it has made a
/// report under a debugger, whereupon device code stops at its own line.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_HOOKS_H
#define TESSERA_SIM_MACHINE_HOOKS_H

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

/// Waits for the lanes that the site's operation needs, and runs it.
bool __tessera_sim_hook_execute(unsigned Site, char *Frame);

// Object is the start of the variable that a pointer must stay in, or null.
// Site zero says that a pointer has been checked, and is to a local variable.

/// Precedes a load.
bool __tessera_sim_hook_load(unsigned Site, const char *From,
                             const char *Object);
/// Stores the bytes at \p Value.
bool __tessera_sim_hook_store(unsigned Site, char *To, const char *Object,
                              const char *Value);
bool __tessera_sim_hook_copy(unsigned ToSite, char *To, const char *ToObject,
                             unsigned FromSite, const char *From,
                             const char *FromObject, size_t Size);
bool __tessera_sim_hook_fill(unsigned Site, char *To, const char *Object,
                             const char *Byte, size_t Size);

/// Checks an access that must lie within one local variable.
bool __tessera_sim_hook_local(unsigned Site, const char *Pointer, size_t Size,
                              const char *Variable, size_t VariableSize);
/// Announces a local variable whose address escapes.
bool __tessera_sim_hook_variable(const char *Variable, size_t Size);

/// Reports the site's name unless \p Holds.
bool __tessera_sim_hook_require(unsigned Site, unsigned Holds);
/// Reports that the site's use depends on something that nothing wrote.
bool __tessera_sim_hook_unwritten(unsigned Site);

/// Bracket a call.
bool __tessera_sim_hook_enter(unsigned Site);
bool __tessera_sim_hook_leave();
/// Starts an iteration of a loop, which may be one that waits for other lanes.
bool __tessera_sim_hook_iterate(unsigned Site);

/// Follows the stop in the debugger.
[[noreturn]] void __tessera_sim_hook_exit();

} // extern "C"
#pragma GCC visibility pop

#endif // TESSERA_SIM_MACHINE_HOOKS_H
