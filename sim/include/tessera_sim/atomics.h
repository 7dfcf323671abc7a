//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The atomic functions, for the types that each SDK has them for. All are
/// relaxed.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_ATOMICS_H
#define TESSERA_SIM_INCLUDE_ATOMICS_H

namespace tessera_sim {

/// Replaces *p by f(*p), and returns what it was.
template <int Scope, class T, class F> TESSERA_SIM_DEVICE T update(T *p, F f) {
  T old = __scoped_atomic_load_n(p, __ATOMIC_RELAXED, Scope);
  while (!__scoped_atomic_compare_exchange_n(
      p, &old, f(old), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope)) {
  }
  return old;
}

} // namespace tessera_sim

// clang-format off
#define TS_FETCH(op, scope) return __scoped_atomic_fetch_##op(p, x, __ATOMIC_RELAXED, scope)
#define TS_Add(T, scope) TS_FETCH(add, scope)
#define TS_Sub(T, scope) TS_FETCH(sub, scope)
#define TS_Min(T, scope) TS_FETCH(min, scope)
#define TS_Max(T, scope) TS_FETCH(max, scope)
#define TS_And(T, scope) TS_FETCH(and, scope)
#define TS_Or(T, scope) TS_FETCH(or, scope)
#define TS_Xor(T, scope) TS_FETCH(xor, scope)
#if __has_builtin(__scoped_atomic_fetch_uinc)
#define TS_Inc(T, scope) return __scoped_atomic_fetch_uinc(p, x, __ATOMIC_RELAXED, scope)
#define TS_Dec(T, scope) return __scoped_atomic_fetch_udec(p, x, __ATOMIC_RELAXED, scope)
#else
#define TS_STEP(next, scope) \
  unsigned old = __scoped_atomic_fetch_add(p, 0, __ATOMIC_RELAXED, scope), now; \
  do now = next; \
  while (!__scoped_atomic_compare_exchange(p, &old, &now, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)); \
  return old
#define TS_Inc(T, scope) TS_STEP(old >= x ? 0 : old + 1, scope)
#define TS_Dec(T, scope) TS_STEP(old == 0 || old > x ? x : old - 1, scope)
#endif
#define TS_Exch(T, scope) \
  T old; \
  __scoped_atomic_exchange(p, &x, &old, __ATOMIC_RELAXED, scope); \
  return old
#define TS_CAS(T, scope) \
  __scoped_atomic_compare_exchange(p, &old, &x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope); \
  return old

// For NVIDIA's GPUs, Clang keeps the scope only of its own wrappers.
#ifdef __HIP__
#define TS_IN_BLOCK(Op, T, t, ...) TS_##Op(T, __MEMORY_SCOPE_WRKGRP)
#else
#define TS_IN_BLOCK(Op, T, t, ...) return __##t##Atomic##Op##_block(__VA_ARGS__)
#define __iAtomicSub_block(p, x) __iAtomicAdd_block(p, -unsigned(x))
#define __uAtomicSub_block(p, x) __uAtomicAdd_block(p, -x)
#endif

#define TS_SCOPES(Op, T, t, parameters, ...) \
  TESSERA_SIM_DEVICE T atomic##Op parameters { TS_##Op(T, __MEMORY_SCOPE_DEVICE); } \
  TESSERA_SIM_DEVICE T atomic##Op##_system parameters { TS_##Op(T, __MEMORY_SCOPE_SYSTEM); } \
  TESSERA_SIM_DEVICE T atomic##Op##_block parameters { TS_IN_BLOCK(Op, T, t, __VA_ARGS__); }
#define TS_ATOMIC(Op, T, t) TS_SCOPES(Op, T, t, (T *p, T x), p, x)
#define TS_SWAP(T, t) TS_SCOPES(CAS, T, t, (T *p, T old, T x), p, old, x)
#define TS_BITWISE(T, t) TS_ATOMIC(And, T, t) TS_ATOMIC(Or, T, t) TS_ATOMIC(Xor, T, t)
#define TS_EXTREMES(T, t) TS_ATOMIC(Min, T, t) TS_ATOMIC(Max, T, t)
#define TS_INTEGER(T, t) \
  TS_ATOMIC(Add, T, t) TS_ATOMIC(Exch, T, t) TS_SWAP(T, t) TS_BITWISE(T, t) TS_EXTREMES(T, t)

TS_INTEGER(int, i) TS_ATOMIC(Sub, int, i)
TS_INTEGER(unsigned, u) TS_ATOMIC(Sub, unsigned, u) TS_ATOMIC(Inc, unsigned, u) TS_ATOMIC(Dec, unsigned, u)
TS_INTEGER(unsigned long long, ull)
TS_EXTREMES(long long, ill)
TS_ATOMIC(Add, float, f) TS_ATOMIC(Exch, float, f)
TS_ATOMIC(Add, double, d)
TESSERA_SIM_DEVICE unsigned short atomicCAS(unsigned short *p, unsigned short old, unsigned short x) {
  TS_CAS(unsigned short, __MEMORY_SCOPE_DEVICE);
}

#ifdef __HIP__
TS_INTEGER(unsigned long, ) TS_ATOMIC(Sub, unsigned long, ) TS_ATOMIC(Sub, unsigned long long, )
TS_ATOMIC(Sub, float, ) TS_SWAP(float, ) TS_EXTREMES(float, )
TS_ATOMIC(Sub, double, ) TS_SWAP(double, ) TS_EXTREMES(double, ) TS_ATOMIC(Exch, double, )
template <class T> TESSERA_SIM_DEVICE T unsafeAtomicAdd(T *p, T x) { return atomicAdd(p, x); }
#else
TS_BITWISE(long long, ll)
#undef __iAtomicSub_block
#undef __uAtomicSub_block
#endif
// clang-format on

#undef TS_INTEGER
#undef TS_EXTREMES
#undef TS_BITWISE
#undef TS_SWAP
#undef TS_ATOMIC
#undef TS_SCOPES
#undef TS_STEP
#undef TS_IN_BLOCK
#undef TS_CAS
#undef TS_Exch
#undef TS_Dec
#undef TS_Inc
#undef TS_Xor
#undef TS_Or
#undef TS_And
#undef TS_Max
#undef TS_Min
#undef TS_Sub
#undef TS_Add
#undef TS_FETCH

#endif // TESSERA_SIM_INCLUDE_ATOMICS_H
