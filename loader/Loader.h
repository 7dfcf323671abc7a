//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads one of Tessera's libraries, or says why this program cannot.
///
/// Those libraries take all of LLVM from the program, so in the wrong one the
/// dynamic linker refuses them before any of their code can explain. The public
/// libraries therefore hold only this, which needs no symbol of LLVM's.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOADER_LOADER_H
#define TESSERA_LOADER_LOADER_H

namespace tessera::loader {

/// Loads `lib/tessera/`\p Name, and returns its handle. If it was built for
/// another compiler than the running one, says so and ends the process.
void *load(const char *Name);

} // namespace tessera::loader

#endif // TESSERA_LOADER_LOADER_H
