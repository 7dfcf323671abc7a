// The loads, stores and values of <tessera/matrix.h>, on pointers and the standard library's types.
// DEFINE: %{cxx} = %clangxx -Wall -Wextra -Wpedantic -Werror -I%root/headers %s -o %t
// RUN: %{cxx} -std=c++17 -O0 && %t | FileCheck %s --strict-whitespace --match-full-lines
// RUN: %{cxx} -std=c++17 -O1 -fenable-matrix -fmatrix-memory-layout=row-major && %t > /dev/null
// RUN: %if clang-22+ %{ %{cxx} -std=c++23 -O2 -march=native -stdlib=libc++ && %t > /dev/null %}
// RUN: not --crash %t rows 2>&1 | FileCheck %s --check-prefix=ROWS
// RUN: not --crash %t flat 2>&1 | FileCheck %s --check-prefix=FLAT
// ROWS: tessera: a load or store needs an object of 2x3 elements, but has one of 1x3
// FLAT: tessera: a load or store needs an object of 6x1 elements, but has one of 5x1
#include <tessera/matrix.h>

#include <array>
#include <cassert>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <vector>
#if __cplusplus > 202002L
#include <mdspan>
#endif

using namespace std;
using namespace tessera;

// Loads and stores at the given strides, and compares every element of memory.
template <class T, int Rows, int Cols, class Load, class Store>
[[gnu::noinline]] void roundTrip(int rowStride, int colStride, Load load,
                                 Store store) {
  constexpr int Size = 8 * (Rows + 2) * (Cols + 2);
  static T from[Size], to[Size], wanted[Size];
  for (int i = 0; i < Size; ++i)
    from[i] = T(i % 101), to[i] = wanted[i] = T(120);
  matrix<T, Rows, Cols> m = load(from + Size / 2);
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Cols; ++j) {
      int at = Size / 2 + i * rowStride + j * colStride;
      assert(m[i][j] == from[at]);
      wanted[at] = from[at];
    }
  store(to + Size / 2, m);
  for (int i = 0; i < Size; ++i)
    assert(to[i] == wanted[i]);
}

template <class T, int Rows, int Cols> void strides() {
  for (order o : {order::col_major, order::row_major}) {
    bool byRows = o == order::row_major;
    int length = byRows ? Cols : Rows;
    roundTrip<T, Rows, Cols>(
        byRows ? Cols : 1, byRows ? 1 : Rows,
        [=](T *p) { return load<Rows, Cols>(p, o); },
        [=](T *p, auto &m) { store(p, m, o); });
    for (int s : {length, length + 2, -length - 1})
      roundTrip<T, Rows, Cols>(
          byRows ? s : 1, byRows ? 1 : s,
          [=](T *p) { return load<Rows, Cols>(p, s, o); },
          [=](T *p, auto &m) { store(p, m, s, o); });
  }
  for (array<int, 2> s :
       {array{1, Rows + 1}, {Cols + 1, 1}, {2, 2 * Rows}, {-1, -Rows}})
    roundTrip<T, Rows, Cols>(
        s[0], s[1],
        [=](T *p) {
          return load<Rows, Cols>(
              matrix_view<const T>{p, Rows, Cols, s[0], s[1]});
        },
        [=](T *p, auto &m) {
          store(matrix_view<T>{p, Rows, Cols, s[0], s[1]}, m);
        });
}

void objects() {
  const auto m = make_matrix<float, 2, 3>(1, 2.0, 3u, 4, 5, 6);
  assert(m[0][2] == 3 && m[1][0] == 4);
  assert(equal(m, make_matrix<float>({{1, 2, m[0][2]}, {4, 5, 6}})));
  assert((make_matrix<int, 1, 1>(m[1][1])[0][0] == 5));

  float c[2][3];
  store(c, m);
  assert(c[0][2] == 3 && c[1][0] == 4 && equal(load(c), m));
  array<array<float, 3>, 2> nested;
  store(nested, m);
  assert(nested[0][2] == 3 && nested[1][0] == 4 && equal(load(nested), m));
  vector<array<float, 3>> points(2);
  store(points, m);
  assert(points[1][0] == 4 && equal(load<2, 3>(points), m));

  array<float, 6> flat;
  store(flat, m, order::col_major);
  assert(flat[1] == 4 && equal(load<2, 3>(flat, order::col_major), m));
  assert(equal(load<3, 2>(flat, order::row_major), transpose(m)));
  assert(equal(load(flat), make_matrix<float, 6, 1>(1, 4, 2, 5, 3, 6)));
  vector<float> heap(6);
  store(heap, m, order::row_major);
  assert(heap[1] == 2 && equal(load<2, 3>(heap, order::row_major), m));

  matrix<float, 2, 3> copy;
  store(copy, load(m));
  assert(equal(copy, m));
  // Every column is the same one, and a transposition in place.
  assert(equal(load<2, 2>(c[0], 0, order::col_major),
               make_matrix<float>({{1, 1}, {2, 2}})));
  store(c[0], load<2, 2>(c[0], 3, order::col_major), 3, order::row_major);
  assert(equal(load(c), make_matrix<float>({{1, 4, 3}, {2, 5, 6}})));

#if __cplusplus > 202002L
  store(mdspan(heap.data(), 2, 3), m + m);
  assert(heap[1] == 4);
  assert(equal(
      load(mdspan<const float, extents<int, 3, 2>, layout_left>(heap.data())),
      transpose(m + m)));
  layout_stride::mapping everyOther(extents<int, 3>(), array{2});
  assert(equal(load(mdspan(heap.data(), everyOther)),
               make_matrix<float, 3, 1>(2, 6, 10)));
#endif
}

void values() {
  auto a = make_matrix<double>({{1, 2, 3}, {4, 5, 6}});
  assert(equal(identity_matrix<int, 2, 3>(),
               make_matrix<int>({{1, 0, 0}, {0, 1, 0}})));
  assert(equal(multiply(a, identity_matrix<double, 3>()), a));
  assert(equal(multiply_add(a, transpose(a), identity_matrix<double, 2>()),
               make_matrix<double>({{15, 32}, {32, 78}})));
  auto bytes = make_matrix<signed char, 1, 2>(100, -100);
  assert(multiply_add(bytes, transpose(bytes), matrix<int, 1, 1>())[0][0] ==
         20000);

  assert(equal(negative(a) + a, decltype(a)()) && !equal(negative(a), a));
  assert(signbit(negative(matrix<float, 2, 2>())[1][0]));
  assert(negative(make_matrix<unsigned char, 1, 1>(1))[0][0] == 255);

  auto b = a;
  b[1][2] += 0.25;
  assert(!equal(a, b) && nearly_equal(a, b, 0.25) && nearly_equal(b, a, 0.25) &&
         !nearly_equal(b, a, 0.24));
  b[1][2] = INFINITY;
  assert(equal(b, b) && nearly_equal(b, b, 0) && !nearly_equal(a, b, 1e300));
  b[1][2] = NAN;
  assert(!equal(b, b) && !nearly_equal(b, b, INFINITY));

  ostringstream text;
  text << setw(4) << bytes << '|' << make_matrix<_Float16>({{0.5, 1}, {2, 3}});
  assert(text.str() == " 100 -100|0.5 1\n2 3");
  //      CHECK:a
  // CHECK-NEXT:       0.5         1       1.5
  // CHECK-NEXT:         2       2.5         3
  // CHECK-NEXT:    100   -100
  // CHECK-NEXT: 18446744073709551615
  print_matrix(a / 2.0, "a");
  print_matrix(bytes);
  print_matrix(make_matrix<unsigned long long, 1, 1>(-1));
}

int main(int argc, char **argv) {
  if (argc > 1 && argv[1][0] == 'r')
    return int(load<2, 3>(vector<array<float, 3>>(1))[1][2]);
  if (argc > 1) {
    store(vector<float>(5), matrix<float, 2, 3>(), order::row_major);
    return 0;
  }
  strides<float, 3, 5>();
  strides<short, 1, 7>();
  strides<double, 18, 9>();
  strides<long double, 2, 3>();
  objects();
  values();
}
