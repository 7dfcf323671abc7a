// Coordinates, extents, conversions and reductions; no products, which cannot
// tell a wrong order of K from a right one.
#include "harness.h"

// Lists each element with the place that its fragment claims for it.
struct Claim {
  int row, col;
  double value;
};

template <class F> __device__ void list(const F &f, Claim *claims, int *count) {
  *count = f.num_elements;
#pragma nounroll
  for (int i = 0; i < f.num_elements; ++i)
    claims[lane() * f.num_elements + i] = {f.row(i), f.col(i), double(f.x[i])};
}

// Every place must be claimed, once in an accumulator, and with its own value.
template <class F, class Wanted>
void expect_claims(const char *what, const Claim *claims, int count,
                   Wanted wanted) {
  constexpr int rows = traits<F>::rows, cols = traits<F>::cols;
  int total = count * lanes(), seen[rows][cols] = {};
  expect(
      what, total, 1, [&](int i, int) { return claims[i].value; },
      [&](int i, int) {
        ++seen[claims[i].row][claims[i].col];
        return wanted(claims[i].row, claims[i].col);
      });
  expect(
      what, rows, cols, [&](int row, int col) { return seen[row][col]; },
      [&](int, int) {
        return traits<F>::is_accumulator ? 1 : total / (rows * cols);
      });
}

enum Operation { Convert, Transpose, RowSum, RowMax, ColumnMin, ColumnSum };

template <Operation What, class To, class From>
__global__ void apply(const element<From> *p, unsigned ld, Claim *claims,
                      int *count) {
  From from;
  To to;
  load(from, p, ld);
  if constexpr (What == Convert)
    convert(to, from);
  else if constexpr (What == Transpose)
    transpose(to, from);
  else if constexpr (What == RowSum || What == RowMax)
    reduce_rows(to, from, What == RowSum ? reduce_op::sum : reduce_op::max);
  else
    reduce_cols(to, from, What == ColumnSum ? reduce_op::sum : reduce_op::min);
  list(to, claims, count);
}

Claim *claims = allocate<Claim>(4 * 64 * 64);
int *count = allocate<int>(1);

template <Operation What, class To, class From> void test() {
  using T = traits<From>;
  constexpr int ld = 64;
  auto *p = filled<element<From>>(ld * ld, -100, 100);
  auto at = [&](int row, int col) { return double(p[T::index(row, col, ld)]); };
  RUN((apply<What, To, From>), p, ld, claims, count);
  expect_claims<To>(__PRETTY_FUNCTION__, claims, *count, [&](int row, int col) {
    if (What == Convert || What == Transpose)
      return What == Convert ? at(row, col) : at(col, row);
    bool by_row = What == RowSum || What == RowMax;
    double result = by_row ? at(row, 0) : at(0, col);
    for (int i = 1; i < (by_row ? T::cols : T::rows); ++i) {
      double term = by_row ? at(row, i) : at(i, col);
      result = What == RowMax      ? __builtin_fmax(result, term)
               : What == ColumnMin ? __builtin_fmin(result, term)
                                   : result + term;
    }
    return result;
  });
}

template <class F>
__global__ void load_inside(const element<F> *p, unsigned ld, int rows,
                            int cols, Claim *claims, int *count) {
  F f;
  load(f, p, ld, extent{rows, cols});
  list(f, claims, count);
}

template <class F>
__global__ void store_inside(element<F> *p, unsigned ld, layout_t layout,
                             int rows, int cols) {
  F f;
  for (int i = 0; i < f.num_elements; ++i)
    f.x[i] = element<F>(f.row(i) * 32 + f.col(i));
  store_matrix_sync(p, f, ld, layout, extent{rows, cols});
}

struct Region {
  int rows, cols, ld, offset;
};
// Ragged, whole but misaligned, whole and aligned, and empty.
const Region regions[] = {{5, 11, 13, 1},  {40, 40, 41, 0}, {40, 40, 48, 3},
                          {32, 32, 32, 0}, {32, 7, 32, 0},  {-4, 9, 16, 0}};

template <class F> void test_load_extent() {
  for (Region r : regions) {
    int rows = r.rows, cols = r.cols, ld = r.ld, offset = r.offset;
    auto *p =
        filled<element<F>>(
            offset + traits<F>::index(rows > 0 ? rows - 1 : 0, cols - 1, ld) +
                1,
            1, 100) +
        offset;
    RUN(load_inside<F>, p, ld, rows, cols, claims, count);
    expect_claims<F>(__PRETTY_FUNCTION__, claims, *count,
                     [&](int row, int col) {
                       return row < rows && col < cols
                                  ? double(p[traits<F>::index(row, col, ld)])
                                  : 0;
                     });
  }
}

template <class F> void test_store_extent(layout_t layout) {
  for (Region r : regions) {
    int rows = r.rows, cols = r.cols, ld = r.ld, offset = r.offset;
    auto *p = filled<element<F>>(offset + 48 * ld, -1, -1) + offset;
    RUN(store_inside<F>, p, ld, layout, rows, cols);
    expect(
        __PRETTY_FUNCTION__, 48, ld,
        [&](int line, int i) { return p[line * ld + i]; },
        [&](int line, int i) {
          int row = layout == mem_row_major ? line : i,
              col = layout == mem_row_major ? i : line;
          return row < rows && col < cols && row < traits<F>::rows &&
                         col < traits<F>::cols
                     ? row * 32 + col
                     : -1;
        });
  }
}

template <class F, int Stride, int Offset>
__global__ void load_shared(const element<F> *p, Claim *claims, int *count) {
  __shared__ element<F> tile[Offset + 32 * Stride];
  for (int i = lane(); i < 32 * Stride; i += wave_size)
    tile[Offset + i] = p[i];
  __syncthreads();
  F f;
  load(f, tile + Offset, Stride);
  list(f, claims, count);
}

template <class F, int Stride = 48, int Offset = 0> void test_shared() {
  auto *p = filled<element<F>>(32 * Stride, -100, 100);
  RUN((load_shared<F, Stride, Offset>), p, claims, count);
  expect_claims<F>(__PRETTY_FUNCTION__, claims, *count, [&](int row, int col) {
    return p[traits<F>::index(row, col, Stride)];
  });
}

// Accumulators of one shape have one element order.
__global__ void compare_orders(int *differences) {
  using F = fragment<accumulator, 16, 32, 16, float>;
  auto compare = [&](auto other) {
    for (int i = 0; i < F::num_elements; ++i)
      differences[lane()] +=
          other.row(i) != F::row(i) || other.col(i) != F::col(i);
  };
  compare(fragment<accumulator, 16, 32, 16, f16>());
  compare(fragment<accumulator, 16, 32, 16, bf16>());
  compare(fragment<accumulator, 16, 32, 16, int>());
}

template <class T, int M = 16, int N = 16, int K = 16>
using Sum = fragment<accumulator, M, N, K, T>;
template <class T, class L = row_major, int M = 16, int N = 16, int K = 16>
using Left = fragment<matrix_a, M, N, K, T, L>;
template <class T, class L = col_major, int M = 16, int N = 16, int K = 16>
using Right = fragment<matrix_b, M, N, K, T, L>;

int main() {
  test<Convert, Left<f16>, Sum<float>>();
  test<Convert, Right<bf16>, Sum<f16>>();
  test<Convert, Sum<int>, Left<s8, col_major>>();
  test<Convert, Left<s8>, Right<double>>();
  test<Convert, Left<float, col_major, 8, 32>, Left<f16, row_major, 8, 32>>();
  test<Convert, Left<tf32, row_major, 16, 16, 8>,
       Left<float, col_major, 16, 16, 8>>();
  test<Transpose, Sum<float>, Sum<float>>();
  test<Transpose, Right<f16, row_major, 16, 48, 32>, Sum<f16, 48, 32>>();
  test<Transpose, Sum<bf16, 8, 32>, Sum<float, 32, 8>>();
  test<Transpose, Right<double, col_major, 8, 8, 4>,
       Left<double, row_major, 8, 8, 4>>();
  test<RowSum, Sum<float, 32, 16>, Sum<f16, 32, 48>>();
  test<RowMax, Left<f16>, Right<bf16>>();
  test<RowMax, fragment<per_row, 32, 16, 16, float>, Sum<float, 32, 32>>();
  test<RowSum, Sum<float, 32, 32>, fragment<per_row, 32, 16, 16, float>>();
  test<ColumnMin, Sum<int, 32, 8>, Sum<int, 32, 8>>();
  test<ColumnSum, Sum<double, 8, 8, 4>, Sum<double, 8, 8, 4>>();

  test_load_extent<Left<f16, row_major, 32, 16, 16>>();
  test_load_extent<Right<s8>>();
  test_store_extent<Sum<float, 16, 32>>(mem_row_major);
  test_store_extent<Sum<f16>>(mem_col_major);

  test_shared<Left<f16>>();
  test_shared<Right<bf16, row_major, 16, 32, 32>>();
  test_shared<Right<f16, col_major, 32, 8>>();
  test_shared<Left<s8, row_major, 16, 16, 32>>();
  test_shared<Left<f16>, 17>();
  test_shared<Right<f16>, 16, 1>();

  int *differences = filled<int>(lanes(), 0, 0);
  RUN(compare_orders, differences);
  expect(
      "element order", lanes(), 1, [&](int i, int) { return differences[i]; },
      [](int, int) { return 0; });
  return verdict();
}
