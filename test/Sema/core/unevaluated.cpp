// A bad call is found where it is never run, too. Each is the first use of a builtin.
// RUN: for n in $(seq 1 17); do \
// RUN:   not %clang -std=c++20 -fsyntax-only -DCASE=$n %s 2>&1 | FileCheck %s || exit 1; done
// CHECK: unevaluated.cpp:{{[0-9]+}}:{{[0-9]+}}: error: 1st argument must be a matrix

using m = float __attribute__((matrix_type(2, 2)));
extern m x;
#define BAD(T) __builtin_matrix_multiply_add(T(), x, x)
template <class, int = 0>
struct holder {
  static const int value = 1;
};

#if CASE == 1
decltype(BAD(int)) *variable;
#elif CASE == 2
char array[sizeof BAD(int)];
#elif CASE == 3
int scoped = holder<decltype(BAD(int))>::value;
#elif CASE == 4
holder<int, sizeof BAD(int)> argument;
#elif CASE == 5
static_assert(sizeof BAD(int));
#elif CASE == 6
enum { value = sizeof BAD(int) };
#elif CASE == 7
struct bits {
  int field : sizeof BAD(int);
};
#elif CASE == 8
alignas(sizeof BAD(int)) int aligned;
#elif CASE == 9
void f() noexcept(noexcept(BAD(int)));
#elif CASE == 10
struct derived : holder<decltype(BAD(int))> {};
#elif CASE == 11
template <class T>
struct member {
  decltype(BAD(T)) field;
};
member<int> instance;
#elif CASE == 12
template <class T>
auto f() -> decltype(BAD(T)) { return x; }
m result = f<int>();
#elif CASE == 13
template <class T>
struct checked {
  static_assert(sizeof BAD(T));
};
checked<int> instance;
#elif CASE == 14
template <class T>
struct alias {
  using type = decltype(BAD(T));
};
alias<int>::type variable;
#elif CASE == 15
void f() { [[assume(BAD(int)[0][0] > 0)]]; }
#elif CASE == 16
void f() {
  if constexpr (false)
    BAD(int);
}
#elif CASE == 17
template <class T>
using alias = decltype(BAD(T));
alias<int> variable;
#endif
