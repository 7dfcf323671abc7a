//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The command line of tessera-sim.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_DRIVER_OPTIONS_H
#define TESSERA_SIM_DRIVER_OPTIONS_H

#include "Program/Module.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera::sim {

using Arguments = std::vector<std::string>;

struct Options {
  GPU Target;
  Settings Checks;
  /// The files in the GPU's language, and those in C.
  Arguments Sources, CSources;
  /// The user's flags for Clang, and those with the files that are only linked.
  Arguments CompileFlags, LinkFlags;
  /// Has the headers for which there is no stand-in. It need not exist.
  std::string Toolkit;
  /// Where the program is to be written, if it is not to be run.
  std::optional<std::string> Output;
  /// The program's argv, with its final null.
  std::vector<char *> Program;

  /// Exits if the command line is wrong, or asks for help.
  static Options parse(llvm::ArrayRef<char *> Argv);
};

} // namespace tessera::sim

#endif // TESSERA_SIM_DRIVER_OPTIONS_H
