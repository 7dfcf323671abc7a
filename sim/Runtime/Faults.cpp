//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns the faults that concern the device into reports.
///
//===----------------------------------------------------------------------===//

#include "Runtime/Faults.h"
#include "Machine/Lane.h"
#include "Machine/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

using namespace llvm;

namespace tessera::sim {

static const Memory *DeviceMemory;
static struct sigaction OldAction;

/// The lines of the program itself on the host's stack, from a signal handler.
/// There are none if LLVM's symbolizer is not installed.
static std::string describeHostStack() {
  std::array<void *, 32> Frames;
  std::string Command = formatv("'{0}' --obj=/proc/{1}/exe --pretty-print "
                                "--output-style=GNU 2>/dev/null",
                                TESSERA_SYMBOLIZER, getpid());
  bool IsInterrupted = true;
  Dl_info Own = {};
  dladdr(reinterpret_cast<void *>(&describeHostStack), &Own);
  // The first frames are this library's, and the signal's return.
  auto Above = ArrayRef(Frames.data(), backtrace(Frames.data(), Frames.size()))
                   .drop_while([&](void *Frame) {
                     Dl_info In = {};
                     return dladdr(Frame, &In) && In.dli_fbase == Own.dli_fbase;
                   });
  for (void *Frame : Above.drop_front(!Above.empty())) {
    Dl_info Unused;
    link_map *File = nullptr;
    // A return address lies after its call.
    uintptr_t Address = reinterpret_cast<uintptr_t>(Frame) -
                        !std::exchange(IsInterrupted, false);
    if (dladdr1(Frame, &Unused, reinterpret_cast<void **>(&File),
                RTLD_DL_LINKMAP) &&
        !*File->l_name)
      Command += formatv(" {0:x}", Address - File->l_addr);
  }

  std::string Text;
  FILE *Output = popen((Command + " </dev/null").c_str(), "r");
  for (std::array<char, 4096> Line;
       Output && std::fgets(Line.data(), Line.size(), Output);) {
    StringRef Rest = StringRef(Line.data()).trim();
    Rest.consume_front("(inlined by) ");
    auto [Function, Source] = Rest.split(" at ");
    if (!Source.ends_with(":0") && !Source.starts_with("??") &&
        !Source.contains("/include/"))
      Text += formatv("\n  {0} {1} in {2}", Text.empty() ? "at" : "called from",
                      Source.split(" (disc").first, Function);
  }
  return Text;
}

static void handle(int, siginfo_t *Fault, void *) {
  if (Lane::Running && SignalStack::holds(__builtin_frame_address(0))) {
    Lane::Running->Escape = nullptr;
    Lane::Running->report("stack overflow, or a call through a bad pointer");
  }
  if (DeviceRange.contains(Fault->si_addr) ||
      HostVisibleRange.contains(Fault->si_addr))
    fail("host code touches device memory: " +
         DeviceMemory->describe(Fault->si_addr) + describeHostStack() +
         "\n  note: the host reaches device memory only by a copy, unless it "
         "is managed or pinned");
  // The instruction faults again when this returns.
  sigaction(SIGSEGV, &OldAction, nullptr);
}

void handleFaults(const Memory &Mem) {
  DeviceMemory = &Mem;
  struct sigaction Action = {};
  Action.sa_sigaction = handle;
  Action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  sigaction(SIGSEGV, &Action, &OldAction);
}

static std::array<char, 1 << 17> SignalStackBytes;

SignalStack::SignalStack() {
  stack_t Stack = {SignalStackBytes.data(), 0, SignalStackBytes.size()};
  sigaltstack(&Stack, &Old);
}

bool SignalStack::holds(const void *Address) {
  return AddressRange{reinterpret_cast<uintptr_t>(SignalStackBytes.data()),
                      SignalStackBytes.size()}
      .contains(Address);
}

} // namespace tessera::sim
