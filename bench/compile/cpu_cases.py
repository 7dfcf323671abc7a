# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Matrices and fragments on CPUs, in each form in which they reach the IR."""

from typing import Callable

from case import Series, Shape

TARGETS = {"x86-64": ["--target=x86_64-linux-gnu"],
           "icelake": ["--target=x86_64-linux-gnu", "-march=icelake-server"],
           "aarch64": ["--target=aarch64-linux-gnu"]}

COROUTINE = """#include <coroutine>
struct Task { struct promise_type {
  Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
  std::suspend_always initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  std::suspend_always yield_value(M value) { last = value; return {}; }
  void return_void() {}
  void unhandled_exception() {}
  M last;
}; std::coroutine_handle<> resume; };
"""
FORMS = {
    "product": "void f(M *c, M *a, M *b) { *c = __builtin_matrix_multiply_add(*a, *b, *c); }",
    "expression": "void f(M *c, M *a) { *c = __builtin_matrix_transpose(*a * *c) + *a * T(2); }",
    "by value": "M g(M); M f(M a, M b) { return g(a + b) - a; }",
    "virtual": "struct S { virtual M f(M); }; M S::f(M a) { return a + a; }\n"
               "void g(S *s, M *m) { *m = s->f(*m); }",
    "union": "union U { M m; T t[N * N]; struct { T x; M n; } s; };\n"
             "M f(M a) { U u; u.m = a; u.s.n = u.m; u.t[0] = 0; return u.s.n; }",
    "struct": "struct S { int i; M m[2]; };\n"
              "S f(S s) { S t = s; t.m[1] = t.m[0] + s.m[1]; t.m[0][1][2] = 3; return t; }",
    "bytes": "struct S { T t[N * N]; };\n"
             "S f(S s) { M m; __builtin_memcpy(&m, &s, sizeof m); m += m; return *(S *)&m; }",
    "within": "void f(M *m, T *t) { typedef T P __attribute__((matrix_type(N - 1, N - 2)));\n"
              "  M a = *(M *)t; P p = *(P *)(t + 3); m[0] = a + a; *(P *)(m + 1) = p + p; }",
    "lambda": "void f(M *m) { M a = *m; auto g = [=](M b) { return a + b; }; *m = g(g(a)); }",
    "exception": "void g(M *); void f(M *m) { try { g(m); throw *m; } catch (M e) { *m = e; } }",
    "coroutine": COROUTINE + "Task f(M a) { M b = a + a; co_yield b; co_yield a * b; }",
    "subscripts": "void f(M *m, int n) { M a = {}; for (int i = 0; i < N; ++i) a[i][i] = n;\n"
                  "  a[n][0] = 1; *m = a * *m; }",
}
ATOMIC = "void f(_Atomic(M) *a, M *m) { *m = *a; *a = *m + *m; }"


def flags(target: str, level: str) -> list[str]:
    return ["-xc++", "-std=c++20", "-c", level, *TARGETS[target]]


def matrix(element: str, size: int) -> str:
    return (f"typedef {element} T; enum {{ N = {size} }};\n"
            "typedef T M __attribute__((matrix_type(N, N)));\n")


# Each size lies at a limit where the lowering changes its way.
SHAPES = [Shape(f"{target} {level}: {size}x{size} {element}, {name}",
                matrix(element, size) + form, flags(target, level))
          for target, level, element in [("x86-64", "-O0", "float"), ("x86-64", "-O2", "double"),
                                         ("icelake", "-O3", "short"), ("aarch64", "-O2", "__bf16")]
          for size in (11, 31, 32, 64, 65, 1024) for name, form in FORMS.items()]
SHAPES += [Shape(f"{target} -O2: {size}x{size} float, atomic", matrix("float", size) + ATOMIC,
                 ["-xc", "-c", "-O2", *TARGETS[target]])
           for target in TARGETS for size in (11, 64, 65, 1024)]


def repeated(size: int, step: str) -> Callable[[int], str]:
    """A function that has `step` any number of times, with `i` counting them."""
    return lambda count: (
        matrix("float", size) + "void f(M *c, const M *a, const M *b, float *x) { M s = *c;" +
        "".join(f"\n  {{ constexpr int i = {i}; {step} }}" for i in range(count)) + "\n*c = s; }")


def fragment_writes(count: int) -> str:
    return f"""#include <tessera/wmma.h>
using namespace tessera::wmma;
void f(float *p) {{
  fragment<accumulator, 64, 64, 16, float> s;
  load_matrix_sync(s, p, 64, mem_row_major);
#pragma unroll
  for (int i = 0; i < {count}; ++i) s.x[i] = s.x[i] > 0 ? s.x[i] : 0;
  store_matrix_sync(p, s, 64, mem_row_major);
}}"""


STEPS = {"chained products": "s = __builtin_matrix_multiply_add(a[i], b[i], s);",
         "separate products": "c[i + 1] = a[i] * b[i];",
         "powers": "s = s * a[i];",
         "sums": "s = s * x[i] + a[i];",
         "elements": "s[i % N][i / N % N] += x[i];"}
SERIES = [Series(f"{target} {level}: {size}x{size} {name}", repeated(size, step),
                 flags(target, level), size=20)
          for target, level in [("x86-64", "-O0"), ("x86-64", "-O2"), ("icelake", "-O2"),
                                ("aarch64", "-O2")]
          for size in (4, 8, 16, 64) for name, step in STEPS.items()]
SERIES += [Series(f"{target} -O2: elements of a fragment", fragment_writes, flags(target, "-O2"),
                  size=400) for target in TARGETS]
