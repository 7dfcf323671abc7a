//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One block kernel in many forms, each checked exactly against loops on the host.
/// A form is a struct derived from `plain`, which redefines what it changes.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TEST_INPUTS_BLOCK_FORMS_H
#define TESSERA_TEST_INPUTS_BLOCK_FORMS_H

#include "../../examples/gpu_runtime.h"

#include <algorithm>
#include <tessera/block.h>
#include <vector>

namespace block = tessera::block;
using block::tf32;
using f16 = _Float16;
using bf16 = __bf16;
using s8 = signed char;
using u8 = unsigned char;

/// What the loop over the steps does besides adding products.
enum flow {
  straight,
  resumed,     // Breaks, and goes on in a second loop.
  skipping,    // Multiplies only at even steps.
  abandoned,   // Breaks after one step.
  remembering, // Keeps the sums from before the last step, and adds them too.
  doubled,     // Has a second accumulator.
  peeking,     // Adds an element of the stage's A to every sum.
  swapping,    // Exchanges two accumulators at each step.
  masked,      // Multiplies only where a number in memory says so.
  negating,    // Negates the sums at every third step.
  draining,    // Some threads move their sums elsewhere at each step.
  chained      // Multiplies each step's product by a resident tile.
};

enum ending {
  stored,
  numbered,  // Adds row - 2 * column.
  increased, // Adds what the output held.
  split,     // Two jobs take half of the steps each, and add atomically.
  row_peaks, // Subtracts the maximum of each row of the tile.
  column_sums,
  reread // Stores, synchronises, and adds what another thread stored.
};

struct plain {
  using a_type = f16;
  using b_type = void; // The same.
  using c_type = void; // That of the sums.
  static constexpr int threads = 128, m = 64, n = 64, k = 32;
  static constexpr bool whole_rows = false;
  /// Whether K runs down the columns in memory.
  static constexpr bool a_turned = false, b_turned = false;
  static constexpr bool gathers = false, varies = false, persistent = true;
  static constexpr int stages = 8, cluster = 1;
  static constexpr flow loop = straight;
  static constexpr ending end = stored;
};

template <class T, class Otherwise>
using or_else = std::conditional_t<std::is_void_v<T>, Otherwise, T>;
template <class T>
using in_memory = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

template <class F> struct form_types {
  using A = typename F::a_type;
  using B = or_else<typename F::b_type, A>;
  using Sum = std::conditional_t<sizeof(in_memory<A>) == 1, int, float>;
  using C = or_else<typename F::c_type, Sum>;
  static constexpr int a_rows = F::a_turned ? F::k : F::m,
                       a_cols = F::a_turned ? F::m : F::k,
                       b_rows = F::b_turned ? F::k : F::n,
                       b_cols = F::b_turned ? F::n : F::k;
};

/// The steps of a job are those from `first` up to `last`.
struct span {
  int first, last;
};
template <class F> __host__ __device__ span span_of(block::job j, int all) {
  int count = F::varies ? (j.row + 2 * j.col) % (all + 1) : all;
  if (F::end != split)
    return {0, count};
  return j.batch % 2 ? span{count / 2, count} : span{0, count / 2};
}

template <class F, class Resident> struct form_members {
  using T = form_types<F>;
  using team = block::team<F::threads, F::whole_rows ? block::whole_rows
                                                     : block::any_shape>;
  using sums = typename team::template accumulator<typename T::Sum, F::m, F::n>;
  static constexpr int stages = F::stages, cluster = F::cluster;
  static constexpr bool persistent = F::persistent;

  block::tensor<const in_memory<typename T::A>, T::a_rows, T::a_cols> a;
  block::tensor<const in_memory<typename T::B>, T::b_rows, T::b_cols> b;
  block::tensor<const in_memory<typename T::B>, F::loop == chained ? F::n : 16,
                F::loop == chained ? F::n : 32>
      w;
  block::tensor<typename T::C, F::m, F::n> c;
  const int *rows;
  struct stage {
    block::tile<typename T::A, T::a_rows, T::a_cols> a;
    block::tile<typename T::B, T::b_rows, T::b_cols> b;
  };

  __device__ span own(block::job j) const {
    return span_of<F>(j, F::a_turned ? a.tiles_down() : a.tiles_across());
  }
  __device__ static int batch_of(block::job j) {
    return F::end == split ? j.batch / 2 : j.batch;
  }
  __device__ int steps(block::job j) const {
    return own(j).last - own(j).first;
  }

  __device__ void load(block::loader in, block::job j, int step,
                       stage &s) const {
    int k = own(j).first + step, batch = batch_of(j);
    int row = F::a_turned ? k : j.row, col = F::a_turned ? j.row : k;
    if constexpr (F::gathers)
      in.copy_rows(
          s.a, a, [&](int r) { return rows[row * T::a_rows + r]; }, col, batch);
    else
      in.copy(s.a, a, row, col, batch);
    in.copy(s.b, b, F::b_turned ? k : j.col, F::b_turned ? j.col : k, batch);
  }
  __device__ void load(block::loader in, block::job, Resident &r) const {
    if constexpr (F::loop == chained)
      in.copy(r.w, w, 0, 0);
  }

  template <bool Transposes, class Tile>
  __device__ static decltype(auto) as(const Tile &t) {
    if constexpr (Transposes)
      return transposed(t);
    else
      return t;
  }
  __device__ static void multiply(sums &sum, const stage &s) {
    mma(sum, as<F::a_turned>(s.a), as<!F::b_turned>(s.b));
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    sums sum{}, other{};
    for (const stage &s : in) {
      if (F::loop == remembering)
        other = sum;
      if (F::loop == negating && in.index() % 3 == 1)
        for (auto &x : sum.x)
          x = -x;
      if (F::loop == masked ? rows[in.index() % 16] % 3 != 0
                            : F::loop != skipping || in.index() % 2 == 0)
        multiply(sum, s);
      if (F::loop == swapping) {
        sums third = sum;
        sum = other, other = third;
      }
      if (F::loop == draining && team::thread() % 3 == 0)
        for (int i = 0; i < sums::num_elements; ++i)
          other.x[i] += sum.x[i], sum.x[i] = 0;
      if (F::loop == doubled)
        multiply(other, s);
      if (F::loop == peeking)
        for (auto &x : sum.x)
          x += typename T::Sum(s.a(T::a_rows - 3, T::a_cols - 7));
      if (F::loop == abandoned || (F::loop == resumed && in.index() == 1))
        break;
    }
    if (F::loop == resumed)
      for (const stage &s : in)
        multiply(sum, s);
    if (F::loop == remembering || F::loop == doubled || F::loop == swapping ||
        F::loop == draining)
      for (int i = 0; i < sums::num_elements; ++i)
        sum.x[i] += other.x[i] * (F::loop == swapping ? 2 : 1);
    conclude(j, sum);
  }

  __device__ void compute(block::job j, const Resident &r,
                          block::steps<stage> in) const {
    sums sum{};
    for (const stage &s : in) {
      sums product{};
      multiply(product, s);
      typename team::template accumulator<in_memory<typename T::A>, F::m, F::n>
          left;
      convert(left, product);
      mma(sum, left, as<!F::b_turned>(r.w));
    }
    conclude(j, sum);
  }

  __device__ void conclude(block::job j, sums &sum) const {
    int batch = batch_of(j);
    sums more{};
    if constexpr (F::end == numbered) {
      for (int i = 0; i < sums::num_elements; ++i)
        more.x[i] = sum.row(i) - 2 * sum.col(i);
    } else if constexpr (F::end == increased) {
      read(more, c, j.row, j.col, batch);
    } else if constexpr (F::end == row_peaks) {
      typename team::template per_row<typename T::Sum, F::m> peaks;
      reduce_rows(peaks, sum, block::reduce_op::max);
      for (auto &x : peaks.x)
        x = -x;
      broadcast_rows(more, peaks);
    } else if constexpr (F::end == column_sums) {
      reduce_cols(more, sum, block::reduce_op::sum);
    } else if constexpr (F::end == reread) {
      store(c, sum, j.row, j.col, batch);
      team::sync();
      for (auto &x : more.x)
        x = typename T::Sum(c(j.row * F::m, j.col * F::n, batch));
      team::sync();
    }
    if constexpr (F::end != stored && F::end != split)
      for (int i = 0; i < sums::num_elements; ++i)
        sum.x[i] += more.x[i];
    if constexpr (F::end == split)
      add(c, sum, j.row, j.col, batch);
    else
      store(c, sum, j.row, j.col, batch);
  }
};

template <class F> struct resident_tile {
  block::tile<typename form_types<F>::B, F::n, F::n> w;
};
template <class F> struct chained_kernel : form_members<F, resident_tile<F>> {
  using resident = resident_tile<F>;
};
template <class F>
using form_kernel = std::conditional_t<F::loop == chained, chained_kernel<F>,
                                       form_members<F, int>>;

/// A problem's sizes. Each row is followed by `padding` elements that must be
/// left alone, and each matrix starts `offset` elements after an aligned place.
struct problem {
  int m, n, k, batches = 1, padding = 0, offset = 0;
};

template <class T> struct host_matrix {
  int rows, cols, stride, batches;
  T *data;

  host_matrix(int down, int across, const problem &p, int low, int high)
      : rows(down), cols(across), stride(across + p.padding),
        batches(p.batches),
        data(allocate<T>(size() + p.offset + 1) + p.offset) {
    static unsigned state = 1;
    for (size_t i = 0; i < size(); ++i) {
      state = state * 1664525 + 1013904223;
      data[i] = T(low + int((state >> 12) % (high - low + 1)));
    }
  }
  size_t size() const { return size_t(batches) * rows * stride; }
  T &at(int batch, int row, int col) const {
    return data[(size_t(batch) * rows + row) * stride + col];
  }
  double operator()(int batch, int row, int col) const {
    return row >= 0 && row < rows && col < cols ? double(at(batch, row, col))
                                                : 0;
  }
  block::matrix_view<T> view() const {
    return block::view(data, rows, cols, stride, batches, 1LL * rows * stride);
  }
};

template <class F> struct form_check {
  using T = form_types<F>;
  using Tile = std::vector<double>;

  /// Sums stay exact, and so does a product that becomes the next one's A.
  template <class E>
  static host_matrix<E> input(int rows, int cols, problem p) {
    int most = F::loop == chained ? 1 : sizeof(E) == 1 ? 127 : 3;
    return std::is_unsigned_v<E> ? host_matrix<E>(rows, cols, p, 0, 2 * most)
                                 : host_matrix<E>(rows, cols, p, -most, most);
  }

  problem p;
  host_matrix<in_memory<typename T::A>> a = input<in_memory<typename T::A>>(
      F::a_turned ? p.k : p.m, F::a_turned ? p.m : p.k, p);
  host_matrix<in_memory<typename T::B>> b = input<in_memory<typename T::B>>(
                                            F::b_turned ? p.k : p.n,
                                            F::b_turned ? p.n : p.k, p),
                                        w = input<in_memory<typename T::B>>(
                                            F::n, F::n, p);
  host_matrix<typename T::C> c{p.m, p.n, p, -9, 9};
  int *rows = allocate<int>(a.rows + T::a_rows);

  double stored_a(int batch, int row, int col) const {
    return a(batch, F::gathers ? rows[row] : row, col);
  }

  Tile product(block::job j, int batch, int step) const {
    Tile t(F::m * F::n), left(F::m * F::k), right(F::n * F::k);
    for (int i = 0; i < F::k; ++i) {
      int k = step * F::k + i;
      for (int r = 0, row = j.row * F::m; r < F::m; ++r, ++row)
        left[r * F::k + i] =
            F::a_turned ? stored_a(batch, k, row) : stored_a(batch, row, k);
      for (int s = 0, col = j.col * F::n; s < F::n; ++s, ++col)
        right[s * F::k + i] = F::b_turned ? b(batch, k, col) : b(batch, col, k);
    }
    for (int at = 0; at < F::m * F::n; ++at)
      for (int i = 0; i < F::k; ++i)
        t[at] += left[at / F::n * F::k + i] * right[at % F::n * F::k + i];
    if (F::loop != chained)
      return t;
    Tile next(F::m * F::n);
    for (int at = 0; at < F::m * F::n; ++at)
      for (int i = 0; i < F::n; ++i)
        next[at] += double(in_memory<typename T::A>(
                        typename T::Sum(t[at / F::n * F::n + i]))) *
                    (F::b_turned ? w(0, i, at % F::n) : w(0, at % F::n, i));
    return next;
  }

  Tile sums_of(block::job j, int batch) const {
    auto [first, last] = span_of<F>(j, blocks_for(p.k, F::k));
    Tile sum(F::m * F::n);
    for (int step = first; step < last; ++step) {
      int times = F::loop == skipping      ? (step - first + 1) % 2
                  : F::loop == abandoned   ? step == first
                  : F::loop == swapping    ? 1 + (last - step) % 2
                  : F::loop == masked      ? rows[(step - first) % 16] % 3 != 0
                  : F::loop == remembering ? 1 + (step + 1 < last)
                                           : 1 + (F::loop == doubled);
      double peeked =
          F::loop != peeking
              ? 0
              : stored_a(batch,
                         ((F::a_turned ? step : j.row) + 1) * T::a_rows - 3,
                         ((F::a_turned ? j.row : step) + 1) * T::a_cols - 7);
      int sign = F::loop == negating && (step - first) % 3 == 1 ? -1 : 1;
      Tile t = product(j, batch, step);
      for (int at = 0; at < F::m * F::n; ++at)
        sum[at] = sign * sum[at] + times * t[at] + peeked;
    }
    return sum;
  }

  void expect(block::job j, host_matrix<typename T::C> &wanted) const {
    int batch = F::end == split ? j.batch / 2 : j.batch;
    Tile sum = sums_of(j, batch), peaks(F::m, -1e300);
    for (int at = 0; at < F::m * F::n; ++at)
      peaks[at / F::n] = std::max(peaks[at / F::n], sum[at]);
    for (int r = 0; r < F::m && j.row * F::m + r < p.m; ++r)
      for (int s = 0; s < F::n && j.col * F::n + s < p.n; ++s) {
        auto &out = wanted.at(batch, j.row * F::m + r, j.col * F::n + s);
        double more = F::end == numbered                       ? r - 2 * s
                      : F::end == increased || F::end == split ? double(out)
                      : F::end == reread
                          ? double(typename T::C(typename T::Sum(sum[0])))
                      : F::end == row_peaks ? -peaks[r]
                                            : 0;
        for (int i = 0; F::end == column_sums && i < F::m; ++i)
          more += sum[i * F::n + s];
        out = typename T::C(typename T::Sum(sum[r * F::n + s] + more));
      }
  }

  /// \returns how many elements are wrong, padding included.
  int run() {
    // Rows in reverse, with some that do not exist.
    for (int r = 0; r < a.rows + T::a_rows; ++r)
      rows[r] = r % 7 == 3 ? -1 : r % 11 == 5 ? a.rows + r : a.rows - 1 - r;
    host_matrix<typename T::C> wanted = c;
    std::vector<typename T::C> copy(c.data, c.data + c.size());
    wanted.data = copy.data();

    block::grid jobs{blocks_for(p.m, F::m), blocks_for(p.n, F::n),
                     p.batches * (F::end == split ? 2 : 1)};
    require(block::launch<form_kernel<F>>(jobs, nullptr, a.view(), b.view(),
                                          w.view(), c.view(), rows));
    finish();
    for (int batch = 0; batch < jobs.batches; ++batch)
      for (int row = 0; row < jobs.rows; ++row)
        for (int col = 0; col < jobs.cols; ++col)
          expect({row, col, batch}, wanted);
    int wrong = 0;
    for (size_t i = 0; i < c.size(); ++i)
      wrong += !(double(c.data[i]) == double(wanted.data[i]));
    return wrong;
  }
};

inline int failures = 0;

template <class F> void check(const char *name, problem p) {
  if (int wrong = form_check<F>{p}.run()) {
    printf("%s, %dx%dx%d: %d wrong\n", name, p.m, p.n, p.k, wrong);
    ++failures;
  }
}

#endif // TESSERA_TEST_INPUTS_BLOCK_FORMS_H
