//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the command line of Clang's driver, which is the only record of an
/// option that the driver has dropped.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"
#include <unistd.h>

using namespace llvm;

namespace tessera {

static SmallVector<const char *> argumentsOf(pid_t Process,
                                             StringSaver &Strings) {
  std::string Directory = "/proc/" + std::to_string(Process);
  SmallVector<const char *> Arguments;
  if (auto File = MemoryBuffer::getFileAsStream(Directory + "/cmdline"))
    for (StringRef Argument : split((*File)->getBuffer(), '\0'))
      Arguments.push_back((Argument.consume_front("--config=")
                               ? Strings.save("@" + Argument)
                               : Strings.save(Argument))
                              .data());
  consumeError(
      cl::ExpansionContext(Strings.getAllocator(), cl::tokenizeConfigFile)
          .expandResponseFiles(Arguments));
  return Arguments;
}

bool isRowMajorOnCommandLine() {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  SmallVector<const char *> Arguments = argumentsOf(getpid(), Strings);
  // The driver compiles in its own process, unless it has several jobs.
  if (Arguments.size() > 1 && StringRef(Arguments[1]) == "-cc1")
    Arguments = argumentsOf(getppid(), Strings);
  for (StringRef Argument : reverse(Arguments))
    if (Argument.consume_front("-fmatrix-memory-layout="))
      return Argument == "row-major";
  return false;
}

} // namespace tessera
