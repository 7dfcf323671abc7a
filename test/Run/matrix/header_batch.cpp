// Batches in each layout, with ragged counts, between pages that cannot be touched.
// DEFINE: %{cxx} = %clangxx -std=c++17 -Wall -Wextra -Wpedantic -Werror -I%root/headers %s -o %t
// RUN: %{cxx} -O0 -fenable-matrix -fmatrix-memory-layout=row-major && %t
// RUN: %{cxx} -O2 -march=native && %t
#include <tessera/matrix.h>

#include <array>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <vector>

using tessera::matrix;
using tessera::matrix_group;

// Memory that starts, or ends, at a guard.
struct Guarded {
  static constexpr size_t Page = 1 << 16, Room = 4 * Page;
  char *base = static_cast<char *>(mmap(nullptr, Room + 2 * Page, PROT_NONE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  Guarded() { mprotect(base + Page, Room, PROT_READ | PROT_WRITE); }
  void *take(size_t bytes, bool atEnd) {
    return base + Page + (atEnd ? Room - bytes : 0);
  }
} guarded[3];

// How an array is laid out, as the manual describes it.
struct Layout {
  int rows, cols, group;
  bool byRows, isShared;

  size_t elements(size_t count) const {
    return (isShared ? 1 : (count + group - 1) / group * group) * rows * cols;
  }
  size_t at(size_t i, int row, int col) const {
    size_t element = byRows ? row * cols + col : col * rows + row;
    return isShared ? element
                    : (i / group * rows * cols + element) * group + i % group;
  }
};

static bool matricesAreByRows() {
  auto m = matrix<char, 2, 2>();
  m[0][1] = 1;
  return reinterpret_cast<char *>(&m)[1];
}

template <class T, int R, int C> struct Plain {
  static Layout layout() { return {R, C, 1, matricesAreByRows(), false}; }
  static auto pass(T *p) { return reinterpret_cast<matrix<T, R, C> *>(p); }
};
template <class T, int R, int C> struct Rows {
  static Layout layout() { return {R, C, 1, true, false}; }
  static auto pass(T *p) {
    return reinterpret_cast<std::array<std::array<T, C>, R> *>(p);
  }
};
template <class T, int R, int C> struct Groups {
  static Layout layout() { return {R, C, 64 / sizeof(T), false, false}; }
  static auto pass(T *p) {
    return reinterpret_cast<matrix_group<T, R, C> *>(p);
  }
};
template <class T, int R, int C> struct Shared {
  static Layout layout() { return {R, C, 1, true, true}; }
  static auto pass(T *p) {
    return tessera::load<R, C>(p, tessera::order::row_major);
  }
};

template <class T>
T *fill(int which, const Layout &layout, size_t count, bool atEnd) {
  T *p = static_cast<T *>(
      guarded[which].take(layout.elements(count) * sizeof(T), atEnd));
  for (size_t i = 0; i < layout.elements(count); ++i)
    p[i] = T(rand() % 9 - 4);
  return p;
}

constexpr size_t Counts[] = {0, 1, 2, 3, 7, 8, 9, 16, 31, 50};

// `replaced` is the factor that the results go over, or 2 for neither.
template <class T>
void verify(std::array<Layout, 3> of, bool adds, int replaced,
            void (*run)(T *, T *, T *, size_t)) {
  for (size_t count : Counts)
    for (bool atEnd : {false, true}) {
      T *p[3];
      for (int i = 0; i < 3; ++i)
        p[i] = fill<T>(i, of[i], count, atEnd);
      T *c = p[replaced];
      std::vector<T> wanted(c, c + of[2].elements(count));
      for (size_t i = 0; i < count; ++i)
        for (int row = 0; row < of[2].rows; ++row)
          for (int col = 0; col < of[2].cols; ++col) {
            T &sum = wanted[of[2].at(i, row, col)];
            sum = adds ? sum : 0;
            for (int k = 0; k < of[0].cols; ++k)
              sum += p[0][of[0].at(i, row, k)] * p[1][of[1].at(i, k, col)];
          }
      run(p[0], p[1], c, count);
      for (size_t i = 0; i < wanted.size(); ++i)
        assert(c[i] == wanted[i]);
    }
}

#define KIND template <class, int, int> class
template <class T, int M, int N, int K, bool Adds, KIND A, KIND B, KIND C>
void product() {
  auto run = [](T *a, T *b, T *c, size_t count) {
    if constexpr (Adds)
      tessera::multiply_add_batch(A<T, M, K>::pass(a), B<T, K, N>::pass(b),
                                  C<T, M, N>::pass(c), count);
    else
      tessera::multiply_batch(A<T, M, K>::pass(a), B<T, K, N>::pass(b),
                              C<T, M, N>::pass(c), count);
  };
  std::array<Layout, 3> of = {A<T, M, K>::layout(), B<T, K, N>::layout(),
                              C<T, M, N>::layout()};
  verify<T>(of, Adds, 2, run);
  if (std::is_same_v<A<T, M, K>, C<T, M, N>>)
    verify<T>(of, Adds, 0, run);
  if (std::is_same_v<B<T, K, N>, C<T, M, N>>)
    verify<T>(of, Adds, 1, run);
}

template <class T, int R, int C, KIND P> void conversion() {
  Layout plain = P<T, R, C>::layout(), groups = Groups<T, R, C>::layout();
  for (size_t count : Counts) {
    T *from = fill<T>(0, plain, count, true),
      *to = fill<T>(1, groups, count, true),
      *back = fill<T>(2, plain, count, true);
    auto *group = Groups<T, R, C>::pass(to);
    tessera::interleave(P<T, R, C>::pass(from), group, count);
    for (size_t i = 0; i < group->groups(count) * group->size; ++i)
      for (int row = 0; row < R; ++row)
        for (int col = 0; col < C; ++col) {
          assert(to[groups.at(i, row, col)] ==
                 (i < count ? from[plain.at(i, row, col)] : 0));
          assert(&to[groups.at(i, row, col)] ==
                 &group[i / group->size](i % group->size, row, col));
        }
    tessera::deinterleave(group, P<T, R, C>::pass(back), count);
    assert(memcmp(from, back, plain.elements(count) * sizeof(T)) == 0);
  }
}

int main() {
  product<float, 3, 3, 3, true, Plain, Plain, Plain>();
  product<float, 5, 5, 5, false, Plain, Shared, Plain>();
  product<double, 6, 6, 6, true, Shared, Plain, Plain>();
  product<double, 3, 1, 3, true, Shared, Plain, Plain>();
  product<double, 2, 5, 3, true, Rows, Shared, Rows>();
  product<float, 4, 3, 2, false, Rows, Plain, Plain>();
  product<int, 3, 2, 3, true, Plain, Rows, Rows>();

  product<float, 3, 3, 3, true, Groups, Groups, Groups>();
  product<double, 5, 5, 5, false, Groups, Groups, Groups>();
  product<float, 7, 5, 7, true, Shared, Groups, Groups>();
  product<double, 4, 1, 2, false, Groups, Shared, Groups>();

  conversion<float, 3, 5, Plain>();
  conversion<double, 3, 2, Rows>();

  matrix<float, 2, 2> *none = nullptr;
  tessera::multiply_add_batch(none, none, none, 0);
}
