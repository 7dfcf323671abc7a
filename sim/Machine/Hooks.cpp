//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions that device code calls.
///
//===----------------------------------------------------------------------===//

#include "Machine/Hooks.h"
#include "Machine/Grid.h"
#include "Machine/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace tessera::sim;

/// Where the stack of the hook's caller ends.
#define CALLER_STACK static_cast<const char *>(__builtin_frame_address(0))

LLVM_ATTRIBUTE_NOINLINE static bool runEscapably(Lane &L,
                                                 function_ref<void()> Body) {
  std::jmp_buf Escape;
  if (_setjmp(Escape))
    return true;
  L.Escape = &Escape;
  Body();
  L.Escape = nullptr;
  return false;
}

static const Access &moveTo(Lane &L, unsigned Site) {
  L.At = &L.grid().Module.Sites[Site];
  return L.action().Memory;
}

/// Runs \p Body for the running lane, at \p Site.
template <typename Function> static bool at(unsigned Site, Function Body) {
  Lane &L = *Lane::Running;
  moveTo(L, Site);
  if (LLVM_UNLIKELY(L.grid().IsDebugged))
    return runEscapably(L, [&] { Body(L); });
  Body(L);
  return false;
}

static Access sized(Access A, size_t Size) {
  A.Size = Size;
  return A;
}

bool __tessera_sim_hook_execute(unsigned Site, char *Frame) {
  return at(Site, [&](Lane &L) {
    L.Frame = Frame;
    L.wave().execute(L);
  });
}

bool __tessera_sim_hook_load(unsigned Site, const char *From,
                             const char *Object) {
  const char *Stack = CALLER_STACK;
  return at(Site, [&](Lane &L) {
    const Access &A = L.action().Memory;
    if (A.Order.Reach != Scope::None && !StackRange.contains(From))
      L.Polls.visit(L, From, A.Size, Stack);
    L.read(From, A, Object);
  });
}

bool __tessera_sim_hook_store(unsigned Site, char *To, const char *Object,
                              const char *Value) {
  return at(Site, [&](Lane &L) {
    const Access &A = L.action().Memory;
    if (!A.IsUpdate && !StackRange.contains(To))
      L.wave().takeTurns(L);
    L.write(To, Value, shadowOf(Value), A, Object);
  });
}

bool __tessera_sim_hook_copy(unsigned ToSite, char *To, const char *ToObject,
                             unsigned FromSite, const char *From,
                             const char *FromObject, size_t Size) {
  return at(FromSite, [&](Lane &L) {
    if (!StackRange.contains(To))
      L.wave().takeTurns(L);
    if (FromSite)
      L.read(From, sized(L.action().Memory, Size), FromObject);
    if (ToSite)
      L.write(To, From, shadowOf(From), sized(moveTo(L, ToSite), Size),
              ToObject);
    else
      copyWithShadow(To, From, Size);
  });
}

bool __tessera_sim_hook_fill(unsigned Site, char *To, const char *Object,
                             const char *Byte, size_t Size) {
  return at(Site, [&](Lane &L) {
    if (!Site) {
      std::memset(To, *Byte, Size);
      std::memset(shadowOf(To), *shadowOf(Byte), Size);
      return;
    }
    if (!StackRange.contains(To))
      L.wave().takeTurns(L);
    Access A = sized(L.action().Memory, Size);
    L.check(To, A, Object);
    SmallVector<char, 64> Bytes(Size, *Byte), Shadow(Size, *shadowOf(Byte));
    L.write(To, Bytes.data(), Shadow.data(), A, Object);
  });
}

bool __tessera_sim_hook_local(unsigned Site, const char *Pointer, size_t Size,
                              const char *Variable, size_t VariableSize) {
  return at(Site, [&](Lane &L) {
    size_t Offset = Pointer - Variable;
    bool IsInside = Size <= VariableSize && Offset <= VariableSize - Size;
    unsigned Alignment = L.action().Memory.Alignment;
    if (!Size || (IsInside && isAddrAligned(Align(Alignment), Pointer)))
      return;
    // Let the general check make the report.
    L.addLocal({reinterpret_cast<uintptr_t>(Variable), VariableSize});
    L.check(Pointer, sized(L.action().Memory, Size), Variable);
  });
}

bool __tessera_sim_hook_variable(const char *Variable, size_t Size) {
  Lane::Running->addLocal({reinterpret_cast<uintptr_t>(Variable), Size});
  return false;
}

bool __tessera_sim_hook_require(unsigned Site, unsigned Holds) {
  return !Holds && at(Site, [](Lane &L) { L.report(L.action().Name); });
}

bool __tessera_sim_hook_unwritten(unsigned Site) {
  return at(Site, [](Lane &L) { L.reportUnwritten(L.action().Name); });
}

bool __tessera_sim_hook_enter(unsigned Site) {
  Lane &L = *Lane::Running;
  moveTo(L, Site);
  L.Caller = L.here();
  return false;
}

bool __tessera_sim_hook_leave() {
  Lane &L = *Lane::Running;
  L.Caller = L.Caller->Caller;
  L.dropLocalsBelow(CALLER_STACK);
  return false;
}

bool __tessera_sim_hook_iterate(unsigned Site) {
  // A prime, so that no one loop of a nest has all the turns.
  constexpr unsigned IterationsInATurn = 1021;
  if (++Lane::Running->Iterations % IterationsInATurn)
    return false;
  const char *Stack = CALLER_STACK;
  return at(Site, [&](Lane &L) { L.Polls.visit(L, nullptr, 0, Stack); });
}

void __tessera_sim_hook_exit() { std::_Exit(FailureStatus); }
