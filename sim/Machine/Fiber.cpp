//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stacks, and the switch between them.
///
//===----------------------------------------------------------------------===//

#include "Machine/Fiber.h"
#include "Machine/Report.h"
#include "llvm/Support/Errno.h"
// Boost includes <cxxabi.h>, which the bare context switch does not need. Keep
// out libc++abi's, which may lie among LLVM's headers and defies libstdc++.
#define __CXXABI_H
#include <boost/context/detail/fcontext.hpp>
#include <sys/mman.h>

using namespace llvm;
namespace context = boost::context::detail;

namespace tessera::sim {

static std::vector<uintptr_t> FreeStacks;

static uintptr_t takeStack() {
  if (!FreeStacks.empty()) {
    uintptr_t Begin = FreeStacks.back();
    FreeStacks.pop_back();
    return Begin;
  }
  static size_t Mapped = 0;
  AddressRange New{StackRange.Begin + Mapped * PrivateAperture,
                   PrivateAperture};
  if (!mapWithShadow(New))
    fail("cannot map the threads' stacks: " + sys::StrError());
  // A guard takes two of the process's 65,530 mappings. Stacks beyond these
  // serve only blocks that wait for each other, and run the same code.
  constexpr size_t MaxGuarded = 8192, GuardSize = 64 << 10;
  if (++Mapped <= MaxGuarded)
    mprotect(New.data(), GuardSize, PROT_NONE);
  return New.Begin;
}

Fiber::~Fiber() {
  if (Top)
    FreeStacks.push_back(Aperture.Begin);
}

void Fiber::start(void (*NewBody)()) {
  Body = NewBody;
  Aperture = {takeStack(), PrivateAperture};
  // Staggered tops keep the stacks out of each other's cache sets.
  size_t Size = PrivateAperture - Aperture.Begin / PrivateAperture % 64 * 832;
  Top = Aperture.data() + Size;
  Other = context::make_fcontext(Top, Size, [](context::transfer_t From) {
    auto &Self = *static_cast<Fiber *>(From.data);
    Self.Other = From.fctx;
    Self.Body();
  });
}

void Fiber::resume() { Other = context::jump_fcontext(Other, this).fctx; }
void Fiber::suspend() { resume(); }

} // namespace tessera::sim
