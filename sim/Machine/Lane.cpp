//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The checks and reports that concern one thread.
///
//===----------------------------------------------------------------------===//

#include "Machine/Lane.h"
#include "Machine/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

size_t Kernel::staticSharedBytes() const {
  size_t Bytes = 0;
  for (const Allocation &A : Shared)
    Bytes += A.Size;
  return Bytes;
}

const Lane *Lane::source(unsigned Other) const {
  if (Other >= Wave.size())
    return nullptr;
  if (!isActive(Other))
    report(formatv("{0} reads lane {1}, which misses this wave-wide operation",
                   At->Name, Other));
  return &Wave[Other];
}

/// What is wrong with an access to \p Target, or null.
static const char *findFault(const Allocation *Target, const Access &A) {
  if (!Target)
    return "access outside an allocation";
  if (A.Writes && Target->Where == Space::Constant)
    return "write to constant memory";
  bool IsShared = Target->Where == Space::Shared;
  if (A.Where == Space::Shared && !IsShared)
    return "shared access to memory that is not shared";
  if (A.Where == Space::Global && (IsShared || Target->Where == Space::Private))
    return "global access to memory that is not global";
  return nullptr;
}

void Lane::check(const void *Pointer, const Access &A) const {
  auto Address = reinterpret_cast<uintptr_t>(Pointer);
  bool IsLocal = Stack.contains(Address, A.Size);
  const char *Fault =
      findFault(IsLocal ? &Stack : Grid->Mem.find(Pointer, A.Size), A);
  if (A.Size == 0 || (!Fault && (Address & (A.Alignment - 1)) == 0))
    return;
  std::string What =
      formatv("{0} of {1} bytes at {2}", At->Name, A.Size,
              IsLocal ? "a local variable" : Grid->Mem.describe(Pointer));
  if (Fault)
    report(Twine(Fault) + ": " + What);
  report(formatv("misaligned access: {0} needs {1}-byte alignment", What,
                 A.Alignment));
}

void Lane::report(const Twine &Message) const {
  std::string Source = At && !At->Source.empty() ? "\n  at " + At->Source : "";
  fail(formatv("{0}\n  in kernel '{1}', block ({2:$[,]}), thread ({3:$[,]}), "
               "wave {4}, lane {5}{6}",
               Message.str(), Grid->Code.Name, iterator_range(Grid->Block),
               iterator_range(Thread), WaveId, Id, Source));
}

} // namespace tessera::sim
