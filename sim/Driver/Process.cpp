//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs Clang, and then the program.
///
//===----------------------------------------------------------------------===//

#include "Driver/Process.h"
#include "Machine/Report.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace tessera::sim {

MemoryFile::MemoryFile(StringRef Contents)
    : Descriptor(memfd_create("tessera-sim", MFD_CLOEXEC)) {
  if (Descriptor < 0)
    fail("cannot create a file in memory: " + sys::StrError());
  raw_fd_ostream(Descriptor, /*shouldClose=*/false) << Contents;
}

MemoryFile::~MemoryFile() { close(Descriptor); }

std::string MemoryFile::path() const {
  return formatv("/proc/{0}/fd/{1}", getpid(), Descriptor);
}

Job::Job(const Arguments &Command, const MemoryFile *Output,
         const MemoryFile *Log) {
  auto PathOf = [](const MemoryFile *File) {
    return File ? std::optional(File->path()) : std::nullopt;
  };
  std::optional<std::string> OutputPath = PathOf(Output), LogPath = PathOf(Log);
  std::string Problem;
  bool Failed = false;
  Process = sys::ExecuteNoWait(
      Command.front(), to_vector_of<StringRef>(Command), std::nullopt,
      {StringRef(), OutputPath, LogPath}, 0, &Problem, &Failed);
  if (Failed)
    fail("cannot run " + Command.front() + ": " + Problem);
}

bool Job::succeeds() const {
  return sys::Wait(Process, std::nullopt).ReturnCode == 0;
}

/// Starts a process that removes \p Path when this one has ended, by any means.
static void removeAfterExit(const char *Path) {
  pollfd Exit = {int(syscall(SYS_pidfd_open, getpid(), 0)), POLLIN, 0};
  pid_t Child = fork();
  if (Child == 0) {
    // The program must not find a child that it did not start.
    if (fork() == 0) {
      setsid();
      sys::RetryAfterSignal(-1, poll, &Exit, 1, -1);
      unlink(Path);
    }
    _exit(0);
  }
  waitpid(Child, nullptr, 0);
}

void becomeProgram(const MemoryFile &Program, char *const *Argv) {
  // gdb reads symbols only from a file that has a name.
  if (isBeingDebugged()) {
    SmallString<128> Path;
    std::error_code Error =
        sys::fs::createTemporaryFile("tessera-sim", "", Path);
    if (!Error) {
      removeAfterExit(Path.c_str());
      Error = sys::fs::copy_file(Program.path(), Path);
    }
    if (Error || (Error = sys::fs::setPermissions(Path, sys::fs::owner_all)))
      fail("cannot write the program for the debugger: " + Error.message());
    execv(Path.c_str(), Argv);
  } else {
    fexecve(Program.Descriptor, Argv, environ);
  }
  fail("cannot run the program: " + sys::StrError());
}

} // namespace tessera::sim
