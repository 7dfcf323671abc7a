// A good call is lowered wherever it hides.
// REQUIRES: clang-22+
// RUN: %clangxx -std=c++23 -w %s -o %t && %t
// RUN: %clangxx -std=c++23 -w -O1 -g -fdelayed-template-parsing %s -o %t && %t
// RUN: %clangxx -std=c++23 -w -fprofile-instr-generate -fcoverage-mapping -c %s -o %t
// RUN: %clangxx -std=c++23 -w --analyze %s -o %t

#include <coroutine>
#include <initializer_list>
#include <source_location>

template <class T> using matrix = T __attribute__((matrix_type(2, 2)));
template <class T> matrix<T> ones() { return matrix<T>{} + T(1); }

// Each is 3.
#define CALL(T)                                                                \
  int(__builtin_matrix_multiply_add(ones<T>(), ones<T>(), ones<T>())[1][0])
#define FIXED CALL(float)

// A source location makes Clang rebuild a default for each use.
using Here = std::source_location;
int rebuilt(int x = FIXED + 0 * Here::current().line()) { return x; }
template <class T>
int rebuilt_template(int x = CALL(T) + 0 * Here::current().line()) {
  return x;
}

template <class T> struct Members {
  int plain = CALL(T), fixed = FIXED;
  int located = CALL(T) + 0 * Here::current().line();
  int lambda = [] { return CALL(T); }();
  static int outside;
  friend int friendly(Members) { return CALL(T); }
  operator int() const { return CALL(T); }
  template <class U> static inline int variable = CALL(U);
  struct Nested {
    int value = CALL(T);
  };
};
template <class T> int Members<T>::outside = CALL(T);
template struct Members<long>;

struct Base {
  int value;
  Base(char, int x = FIXED) : value(x) {}
  Base() try : value(FIXED) {
  } catch (...) {
  }
  virtual int late() { return FIXED; }
};
template <class T> struct Derived : Base {
  using Base::Base;
  int own = CALL(T);
  int late() override { return CALL(T); }
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend(int = FIXED) { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_never yield_value(int x) {
      return yielded = x, std::suspend_never();
    }
    void return_value(int x) { returned = x; }
    void unhandled_exception() {}
  };
  static inline int yielded, returned;
};
template <class T> Task coroutine() {
  co_yield CALL(T);
  co_return FIXED;
}

template <class... T> int folded() { return (CALL(T) & ...); }
// The instantiations share the callee, but not the call.
template <int N> int by_value() {
  matrix<int> x[] = {ones<int>(), ones<int>()};
  return __builtin_matrix_multiply_add(x[N], x[N], x[N])[0][0];
}
template <class T> auto deduced() { return CALL(T); }
template <class T> int statics() {
  static int once = CALL(T);
  thread_local int each = FIXED;
  struct Local {
    int value = CALL(T);
    int get(int x = CALL(T)) { return x & value; }
  };
  return once & each & Local().get();
}
template <class T> int (*pointer)() = [] { return CALL(T); };
template <auto F> int from_argument() { return F(); }
template <auto F = [] { return FIXED; }> int from_default() { return F(); }
template <int (*F)() = [] { return FIXED; }> int converted() { return F(); }
using Unevaluated = decltype([] { return FIXED; });
template <class T> using Aliased = decltype([] { return CALL(T); });
template <class T> struct Typed {
  using type = decltype([] { return CALL(T); });
};
template <class T> auto trailing() -> decltype([] { return CALL(T); }) {
  return {};
}
int variable_size(char (*array)[FIXED]) { return sizeof *array; }

int main() {
  struct Pair {
    int first, second;
  };
  auto [bound, other] = Pair{.first = FIXED};
  char array[FIXED];
  coroutine<float>();
  Members<float> members;
  Members<double> aggregate{}, filled[2] = {};
  Derived<float> derived('c');
  using ::__builtin_matrix_multiply_add;
  matrix<int> x = ones<int>();
  [[assume(FIXED == 3)]];

  for (int result : {rebuilt(),
                     rebuilt(),
                     rebuilt_template<int>(),
                     members.plain,
                     members.fixed,
                     members.located,
                     members.lambda,
                     aggregate.located,
                     aggregate.lambda,
                     filled[1].plain,
                     Members<int>::outside,
                     Members<long>::outside,
                     friendly(members),
                     int(members),
                     Members<int>::variable<double>,
                     Members<int>::Nested().value,
                     Base().value,
                     derived.value,
                     derived.own,
                     derived.late(),
                     Task::yielded,
                     Task::returned,
                     folded<int, float>(),
                     deduced<int>(),
                     by_value<0>(),
                     by_value<1>(),
                     statics<int>(),
                     statics<float>(),
                     pointer<int>(),
                     from_argument<[] { return FIXED; }>(),
                     from_default(),
                     from_default(),
                     converted(),
                     Unevaluated()(),
                     Aliased<int>()(),
                     Typed<int>::type()(),
                     trailing<int>()(),
                     variable_size(nullptr),
                     int(sizeof array),
                     bound,
                     FIXED ?: 0,
                     *new int(FIXED),
                     (__builtin_matrix_multiply_add)(x, x, x)[0][0],
                     ::__builtin_matrix_multiply_add(x, x, x)[0][0]})
    if (result != 3)
      return __builtin_printf("%d\n", result);
}
