//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device functions that the stand-in headers leave to the simulator.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdio>

using namespace llvm;

namespace tessera::sim {

/// Reads a string, checking each byte.
static std::string readString(const Lane &L, const char *Pointer) {
  std::string Text;
  for (; L.check(Pointer, {1, 1, Space::Generic, false}), *Pointer; ++Pointer)
    Text += *Pointer;
  return Text;
}

static void printOne(const Lane &L, const std::string &Spec, uint64_t Value) {
  if (Spec.back() == 's' && Value)
    std::printf(Spec.c_str(), readString(L, bit_cast<char *>(Value)).c_str());
  else if (StringRef("aAeEfFgG").contains(Spec.back()))
    std::printf(Spec.c_str(), bit_cast<double>(Value));
  else
    std::printf(Spec.c_str(), Value);
}

/// The operands are the format, an array of 64-bit arguments and its length.
static int print(Lane &L) {
  std::string Text = readString(L, L.get<const char *>(0));
  ArrayRef<uint64_t> Arguments(L.get<const uint64_t *>(1), L.get<int>(2));
  auto Next = [&] {
    if (Arguments.empty())
      L.report("printf has too few arguments for its format");
    return Arguments.consume_front();
  };
  for (StringRef Rest = Text; !Rest.empty();) {
    if (Rest.consume_front("%%")) {
      std::putchar('%');
    } else if (Rest.front() != '%') {
      std::putchar(Rest.front());
      Rest = Rest.drop_front();
    } else {
      size_t End = Rest.find_first_not_of("-+ #0123456789.*hljzt", 1);
      if (End == StringRef::npos ||
          !StringRef("diouxXcspaAeEfFgG").contains(Rest[End]))
        L.report("printf has a bad conversion at '" + Rest + "'");
      std::string Spec;
      for (char C : Rest.take_front(End + 1))
        Spec += C == '*' ? std::to_string(int(Next())) : std::string(1, C);
      printOne(L, Spec, Next());
      Rest = Rest.drop_front(End + 1);
    }
  }
  return L.get<int>(2);
}

Model modelLibrary(Callee C) {
  if (C.Name == "printf")
    return computes(print);
  if (C.Name == "assert")
    return Operation{Scope::Thread, [](Lane &L) {
                       L.report(formatv("assertion '{0}' failed",
                                        readString(L, L.get<const char *>(0))));
                     }};
  if (C.Name == "malloc")
    return computes(
        [](Lane &L) { return L.Grid->Mem.allocate(L.get<size_t>(0)); });
  if (C.Name == "free")
    return Operation{Scope::Thread, [](Lane &L) {
                       void *Pointer = L.get<void *>(0);
                       if (Pointer && !L.Grid->Mem.release(Pointer))
                         L.report("free of " + L.Grid->Mem.describe(Pointer));
                     }};
  // HIP's shuffles reach the whole wave on every GPU; no one instruction does.
  if (C.Name == "shuffle")
    return computes(
        [](Lane &L) {
          const Lane *Source = L.source(L.get<unsigned>(1));
          return Source ? Source->get<int>(0) : 0;
        },
        Scope::ActiveLanes);
  return std::nullopt;
}

} // namespace tessera::sim
