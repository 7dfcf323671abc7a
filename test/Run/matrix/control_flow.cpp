// Matrices across setjmp, tail calls and a coroutine's suspensions.
// RUN: for n in 3 24 40 65; do for level in -O0 -O2; do \
// RUN:   %clangxx -std=c++20 $level -DN=$n %s -o %t && %t || exit 1; done; done
#include <cassert>
#include <coroutine>
#include <csetjmp>

using M = float __attribute__((matrix_type(N, N)));
static M out;
static std::jmp_buf place;
static volatile int zero;

[[gnu::noinline]] static void fail(float x) {
  zero = x * 0;
  std::longjmp(place, 1);
}

static void jump() {
  float work[N * N];
  for (float &x : work)
    x = 1 + zero;
  M kept = *reinterpret_cast<M *>(work);
  if (setjmp(place)) {
    out = kept + kept;
    return;
  }
  work[zero] = 50;
  fail(work[zero]);
}

M odd(M *p, long n);
[[gnu::noinline]] M even(M *p, long n) {
  if (!n)
    return *p + *p;
  [[clang::musttail]] return odd(p, n - 1);
}
[[gnu::noinline]] M odd(M *p, long n) { [[clang::musttail]] return even(p, n); }

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> resume;
};

Task addLater(M first) {
  M second = out;
  co_await std::suspend_always();
  out = first + second;
}

int main() {
  jump();
  assert(out[0][0] == 2);
  out = even(&out, 1000000);
  assert(out[N - 1][N - 1] == 4);

  Task task = addLater(out);
  out = out * 10.f;
  task.resume();
  out = M();
  task.resume();
  assert(out[0][0] == 44 && out[N - 1][N - 1] == 44);
}
