// Conversions, stores and elements of formats; per_col; and atomic additions.
#include "../../../Inputs/narrow_forms.h"

#include <cmath>

// NaN is equal to itself here, and the zeros differ.
double telling(double x) {
  return x != x ? 1e300 : x == 0 && std::signbit(x) ? -1e-300 : x;
}

// The header's conversions, which another test compares with APFloat, are the
// reference.
template <class From, class To, class Layout = row_major> struct conversion {
  template <class T>
  static constexpr bool is_narrow = tessera::bits_of<T> <= 16;
  template <class T, class L>
  using holder =
      std::conditional_t<is_narrow<T>, fragment<matrix_a, 32, 16, 64, T, L>,
                         fragment<accumulator, 32, 64, 16, T>>;
  const storage_t<From> *given;
  storage_t<To> *result;

  __device__ void operator()() const {
    holder<From, row_major> from;
    holder<To, Layout> to;
    if constexpr (is_narrow<From>)
      load_matrix_sync(from, given, 64);
    else
      load_matrix_sync(from, given, 64, mem_row_major);
    convert(to, from);
    if constexpr (is_narrow<To>)
      store_matrix_sync(result, to, __is_same(Layout, row_major) ? 64 : 32);
    else
      store_matrix_sync(result, to, 64, mem_row_major);
  }

  // Every code of a format; or those of the other, their midpoints, and the
  // neighbours of those.
  static From input(int i) {
    if constexpr (tessera::bits_of<From> <= 8) {
      return From::from_bits(u8(i * 37 + i / 256));
    } else {
      double low = double(To::from_bits(u8(i))),
             high = double(To::from_bits(u8(i + 1)));
      From middle = From((low + high) / 2);
      double others[] = {low, low * 3, -INFINITY, NAN, low / 1e9};
      if constexpr (__is_integral(From))
        return i % 2 ? i * i - 9999 : i % 41 - 20;
      else
        return i / 256 < 5 ? From(others[i / 256])
               : i / 256 == 5
                   ? middle
                   : std::nextafter(middle,
                                    From(i / 256 == 6 ? 0 : 2 * middle));
    }
  }

  static void check(const char *name) {
    int next = 0;
    matrix<From> from(32, 64, true, 0, [&] { return input(next++); });
    matrix<To> to(32, 64, __is_same(Layout, row_major), 0, [] { return To(); });
    RUN(perform, (conversion{from.data, to.data}));
    expect(
        name, 32, 64, [&](int row, int col) { return telling(to(row, col)); },
        [&](int row, int col) {
          return telling(double(To(from.at(row * 64 + col))));
        });
  }
};

// Fills a fragment, changes elements by their places, and stores a part of it.
template <class T, class Layout> struct editing {
  storage_t<T> *result;
  int ld;

  __device__ void operator()() const {
    fragment<matrix_b, 16, 32, 128, T, Layout> f;
    fill_fragment(f, T(3));
    for (int i = 0; i < f.num_elements; ++i)
      if (f.row(i) % 3)
        f.x[i] = T(int(f.x[i]) - (f.row(i) + 2 * f.col(i)) % 4);
    store_matrix_sync(result, f, ld, {64, 26});
  }

  static void check(const char *name) {
    matrix<T> out(128, 32, __is_same(Layout, row_major), 0,
                  [] { return T(6); });
    RUN(perform, (editing{out.data, out.ld}));
    // This is the order that the manual gives.
    auto place = [](int k) {
      int count = 16 / tessera::bits_of<T>, within = k % (16 * count);
      return __is_same(Layout, interleaved)
                 ? k - within + within % 16 * count + within / 16
                 : k;
    };
    expect(
        name, 128, 32, [&](int row, int col) { return out(place(row), col); },
        [](int row, int col) {
          return row >= 64 || col >= 26 ? 6
                 : row % 3              ? 3 - (row + 2 * col) % 4
                                        : 3;
        });
  }
};

// Adds a bias for each column, and then the tile, its rows' sums and its
// columns' sums to memory.
template <class T, int M, int N> struct totals {
  const T *given, *bias;
  T *all, *of_rows, *of_cols;

  __device__ void operator()() const {
    fragment<accumulator, M, N, 16, T> tile, spread;
    fragment<per_row, M, N, 16, T> rows;
    fragment<per_col, M, N, 16, T> cols;
    load_matrix_sync(tile, given, N, mem_row_major);
    load_matrix_sync(cols, bias, N, mem_row_major);
    broadcast_cols(spread, cols);
    for (int i = 0; i < tile.num_elements; ++i)
      tile.x[i] += spread.x[i];
    reduce_rows(rows, tile, reduce_op::sum);
    reduce_cols(cols, tile, reduce_op::sum);
    atomic_add_matrix_sync(all, tile, M, mem_col_major, {M - 1, N - 3});
    atomic_add_matrix_sync(of_rows, rows, M, mem_col_major);
    atomic_add_matrix_sync(of_cols, cols, N, mem_row_major);
  }

  static void check(const char *name) {
    auto small = [] { return T(draw(-2, 2)); };
    auto one = [] { return T(1); };
    matrix<T> in(M, N, true, 0, small), more(1, N, true, 0, small),
        all(M, N, false, 0, one), rows(M, 1, false, 0, one),
        cols(1, N, true, 0, one);
    RUN(perform, (totals{in.data, more.data, all.data, rows.data, cols.data}));
    auto sum = [&](int top, int bottom, int left, int right) {
      double total = 1;
      for (int row = top; row < bottom; ++row)
        for (int col = left; col < right; ++col)
          total += in(row, col) + more(0, col);
      return total;
    };
    expect(name, M, N, all, [&](int row, int col) {
      return row < M - 1 && col < N - 3 ? sum(row, row + 1, col, col + 1) : 1;
    });
    expect(name, M, 1, rows,
           [&](int row, int) { return sum(row, row + 1, 0, N); });
    expect(name, 1, N, cols,
           [&](int, int col) { return sum(0, M, col, col + 1); });
  }
};

// Constant scales, scales that all lanes share, and NaN as a scale.
struct uniform_scales {
  const e8m0 *given;
  float *least, *shared;

  __device__ void operator()() const {
    fragment<matrix_a, 16, 16, 128, e4m3, row_major> a;
    fragment<matrix_b, 16, 16, 128, e4m3, col_major> b;
    fragment<scale_a<32>, 16, 16, 128, e8m0> of_a{};
    fragment<scale_b<32>, 16, 16, 128, e8m0> of_b{};
    fragment<accumulator, 16, 16, 128, float> zeros{}, sum;
    fill_fragment(a, e4m3(1));
    fill_fragment(b, e4m3(1));
    mma_sync(sum, a, of_a, b, of_b, zeros);
    store_matrix_sync(least, sum, 16, mem_row_major);
    load_matrix_sync(of_a, given, 0, mem_row_major);
    fill_fragment(of_b, e8m0(1));
    for (int i = 0; i < of_b.num_elements; ++i)
      if (of_b.row(i) == 2 && of_b.col(i) == 5)
        of_b.x[i] = e8m0::from_bits(0xff);
    mma_sync(sum, a, of_a, b, of_b, zeros);
    store_matrix_sync(shared, sum, 16, mem_row_major);
  }

  static void check(const char *name) {
    int next = 1;
    matrix<e8m0> scales(1, 4, true, 0, [&] { return e8m0(next *= 2); });
    matrix<float> least(16, 16, true, 0, any<float>),
        shared(16, 16, true, 0, any<float>);
    RUN(perform, (uniform_scales{scales.data, least.data, shared.data}));
    expect(name, 16, 16, least, [](int, int) { return 0; });
    expect(
        name, 16, 16,
        [&](int row, int col) { return telling(shared(row, col)); },
        [](int, int col) {
          return telling(col == 5 ? NAN : 32 * (2 + 4 + 8 + 16));
        });
  }
};

int main() {
  CHECK(uniform_scales);
  CHECK(conversion<e4m3, f16>);
  CHECK(conversion<e2m1, f16>);
  CHECK(conversion<float, e4m3>);
  CHECK(conversion<float, e2m1, col_major>);
  CHECK(editing<u4, interleaved>);
  CHECK(totals<float, 32, 16>);
#ifndef BRIEF
  CHECK(conversion<e5m2, f16>);
  CHECK(conversion<e5m2, bf16>);
  CHECK(conversion<e4m3, float>);
  CHECK(conversion<e4m3fnuz, f16>);
  CHECK(conversion<e5m2fnuz, float>);
  CHECK(conversion<s4, f16>);
  CHECK(conversion<e5m2, e4m3fnuz, col_major>);
  CHECK(conversion<float, e5m2>);
  CHECK(conversion<float, e5m2fnuz>);
  CHECK(conversion<double, e4m3>);
  CHECK(conversion<float, s4>);
  CHECK(conversion<int, u4>);
  CHECK(editing<e2m1, row_major>);
  CHECK(editing<s4, col_major>);
  CHECK(editing<e4m3, interleaved>);
  CHECK(totals<int, 8, 32>);
  CHECK(totals<f16, 16, 32>);
  CHECK(totals<bf16, 16, 16>);
  CHECK(totals<double, 16, 16>);
  CHECK(totals<float, 128, 48>);
#endif
  return verdict();
}
