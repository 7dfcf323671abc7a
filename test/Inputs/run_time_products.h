// Checks tessera::multiply against plain loops, on random extents, orders and
// strides. Each operand touches a guard page, and some have one after each line.
// All numbers are small, so that sums are exact in any order.

#include <tessera/matrix.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using tessera::matrix_view;
using number = std::ptrdiff_t;

inline std::uint64_t state = 1;
inline number draw(number low, number high) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + number((state >> 33) % std::uint64_t(high - low + 1));
}

struct extents {
  number m, n, k;
};

// Mostly small, so that every edge is met; now and then one side is long.
inline extents draw_extents() {
  number size[3];
  for (number &each : size)
    each = draw(0, 19) ? draw(1, draw(0, 2) ? 40 : 6) : 0;
  if (draw(0, 2) == 0)
    size[draw(0, 2)] = draw(60, draw(0, 3) ? 300 : 2300);
  if (draw(0, 29) == 0)
    return {draw(100, 280), draw(15, 30), draw(250, 300)};
  return {size[0], size[1], size[2]};
}

// `lines` runs of `length` elements between guard pages.
template <class T> struct fenced {
  T *data;
  number stride;

  fenced(number lines, number length) {
    const number page = sysconf(_SC_PAGESIZE), size = sizeof(T);
    const bool each = page % size == 0 && lines <= 40 && draw(0, 4) == 0;
    stride = each ? (length * size / page + 2) * page / size
                  : length + draw(0, 1) * draw(0, 9);
    number span = (lines && length ? (lines - 1) * stride + length : 0) * size;
    bytes = (span / page + 4) * page;
    base = (char *)mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
                        -1, 0);
    number run = each ? length * size : span,
           open = (run + page - 1) / page * page;
    data = (T *)(base + page + (draw(0, 1) ? open - run : 0));
    for (number line = 0; line < (each ? lines : 1); ++line) {
      char *first = base + page + line * stride * size;
      mprotect(first, open, PROT_READ | PROT_WRITE);
      std::memset(first, 0xff, open); // NaN, in any floating-point type.
      opened.push_back({first, open});
    }
  }
  fenced(const fenced &) = delete;
  ~fenced() { munmap(base, bytes); }

  bool is_blank() const {
    for (auto [first, count] : opened)
      if (std::count(first, first + count, char(0xff)) != count)
        return false;
    return true;
  }

private:
  char *base;
  number bytes;
  std::vector<std::pair<char *, number>> opened;
};

// A matrix in either order, sometimes backwards or with gaps in its lines.
template <class T> struct operand {
  bool by_rows = draw(0, 1);
  number inner = draw(0, 11) ? 1 : 2;
  fenced<T> memory;
  matrix_view<T> v;

  operand(number rows, number cols, number low = -3, number high = 3)
      : memory(by_rows ? rows : cols,
               std::max<number>(((by_rows ? cols : rows) - 1) * inner + 1, 0)),
        v{memory.data, by_rows ? cols : rows, by_rows ? rows : cols, inner,
          memory.stride} {
    if (rows && cols && draw(0, 11) == 0)
      v = {&v(0, v.cols - 1), v.rows, v.cols, v.row_stride, -v.col_stride};
    if (rows && cols && draw(0, 19) == 0)
      v = {&v(v.rows - 1, 0), v.rows, v.cols, -v.row_stride, v.col_stride};
    if (by_rows)
      v = v.transposed();
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
      low = std::is_signed_v<T> ? -(1 << (8 * sizeof(T) - 1)) : 0;
      high = low + (1 << 8 * sizeof(T)) - 1;
    }
    for (number j = 0; j < cols; ++j)
      for (number i = 0; i < rows; ++i)
        v(i, j) = T(std::clamp(
            draw(low - (high - low) / 8, high + (high - low) / 8), low, high));
  }
};

// Runs `product(c, alpha, beta)`, and compares it with the sums of `term(i, j, k)`.
template <class C, class Product, class Term>
void check(const char *name, extents size, Product product, Term term,
           double tolerance = 0) {
  const std::uint64_t seed = state;
  operand<C> c(size.m, size.n);
  const int alpha = draw(0, 1) ? 1 : draw(-2, 2),
            beta = draw(0, 1) * draw(-1, 2);
  std::vector<double> expected, bound;
  for (number j = 0; j < size.n; ++j)
    for (number i = 0; i < size.m; ++i) {
      double sum = 0, magnitude = 1;
      for (number k = 0; k < size.k; ++k) {
        double value = term(i, j, k);
        sum += value;
        magnitude += std::fabs(value);
      }
      expected.push_back(alpha * sum + beta * double(c.v(i, j)));
      bound.push_back(tolerance * magnitude);
      if (!beta)
        std::memset((void *)&c.v(i, j), 0xff, sizeof(C));
    }
  product(c.v, alpha, beta);
  bool is_right = true;
  for (number j = 0, at = 0; j < size.n; ++j)
    for (number i = 0; i < size.m; ++i, ++at) {
      if constexpr (std::is_integral_v<C>)
        is_right &= c.v(i, j) == C((long long)expected[at]);
      else
        is_right &=
            std::fabs(double(c.v(i, j)) - double(C(expected[at]))) <= bound[at];
      std::memset((void *)&c.v(i, j), 0xff, sizeof(C));
    }
  if (is_right && c.memory.is_blank())
    return;
  std::printf("%s: %s at %tdx%tdx%td, state %llu\n", name,
              is_right ? "a stray write" : "wrong", size.m, size.n, size.k,
              (unsigned long long)seed);
  std::exit(1);
}

template <class A, class B, class C> void check_dense(extents size) {
  operand<A> a(size.m, size.k);
  operand<B> b(size.k, size.n);
  check<C>(
      __PRETTY_FUNCTION__, size,
      [&](auto c, int alpha, int beta) {
        tessera::multiply(c, a.v, b.v, alpha, beta);
      },
      [&](number i, number j, number k) {
        return double(a.v(i, k)) * double(b.v(k, j));
      });
}

// With the weights on the left or on the right.
template <class C, class W, class B>
void multiply_either_way(matrix_view<C> c, const W &w, const B &b, int alpha,
                         int beta) {
  if (draw(0, 1))
    tessera::multiply(c, w, b, alpha, beta);
  else
    tessera::multiply(c.transposed(), b.transposed(), w.transposed(), alpha,
                      beta);
}

template <class Given, class W, class B, class C>
void check_packed(extents size) {
  operand<Given> a(size.m, size.k);
  operand<B> b(size.k, size.n);
  tessera::packed_weights<W> w(a.v);
  check<C>(
      __PRETTY_FUNCTION__, size,
      [&](auto c, int alpha, int beta) {
        multiply_either_way(c, w, b.v, alpha, beta);
      },
      [&](number i, number j, number k) {
        return double(a.v(i, k)) * double(b.v(k, j));
      });
}

template <class W, class B, class C> void check_quantized(extents size) {
  operand<W> a(size.m, size.k);
  operand<B> b(size.k, size.n);
  constexpr bool is_scaled = !std::is_integral_v<C>;
  std::vector<float> a_scales, b_scales;
  std::vector<W> a_zeros;
  std::vector<int> b_zeros;
  const bool has_zeros = draw(0, 2);
  for (number i = 0; i < size.m; ++i) {
    a_scales.push_back(is_scaled ? draw(-4, 9) / 8.0F : 1);
    a_zeros.push_back(W(has_zeros             ? draw(0, 255)
                        : std::is_signed_v<W> ? 0
                                              : 128));
  }
  for (number j = 0; j < size.n; ++j) {
    b_scales.push_back(is_scaled && sizeof(B) == 1 ? draw(1, 9) / 4.0F : 1);
    b_zeros.push_back(sizeof(B) == 1 ? int(B(draw(0, 255))) : 0);
  }
  tessera::packed_weights w(tessera::quantized(a.v, a_scales, a_zeros.data()));
  check<C>(
      __PRETTY_FUNCTION__, size,
      [&](auto c, int alpha, int beta) {
        if constexpr (sizeof(B) == 1)
          multiply_either_way(c, w,
                              tessera::quantized(b.v, b_scales.data(), b_zeros),
                              alpha, beta);
        else
          multiply_either_way(c, w, b.v, alpha, beta);
      },
      [&](number i, number j, number k) {
        return a_scales[i] * double(a.v(i, k) - a_zeros[i]) * b_scales[j] *
               double(b.v(k, j) - b_zeros[j]);
      },
      is_scaled ? 1e-6 : 0);
}

// Rows of random blocks, and their values by ggml's definition.
template <class Block> struct blocks {
  fenced<Block> memory;
  tessera::block_view<Block> v;
  std::vector<double> values;

  blocks(number rows, number cols)
      : memory(rows, cols / 32),
        v(tessera::view(memory.data, rows, cols, 32 * memory.stride)) {
    for (number i = 0; i < rows; ++i)
      for (number at = 0; at < cols / 32; ++at) {
        Block &block = memory.data[i * memory.stride + at];
        int sign = draw(0, 1), exponent = draw(0, 3) ? draw(12, 16) : 0,
            fraction = draw(0, 1023);
        block.d = sign << 15 | exponent << 10 | fraction;
        double d = (1 - 2 * sign) *
                   (exponent ? std::ldexp(1024 + fraction, exponent - 25)
                             : std::ldexp(fraction, -24));
        bool is_extreme = draw(0, 9) == 0;
        number extreme = sizeof block.qs == 32 ? 128 : 255;
        for (auto &q : block.qs)
          q = is_extreme ? extreme : draw(0, 255);
        for (int k = 0; k < 32; ++k)
          values.push_back(d *
                           (sizeof block.qs == 32
                                ? block.qs[k]
                                : (block.qs[k % 16] >> k / 16 * 4 & 15) - 8));
      }
  }
  double operator()(number row, number col) const {
    return values[row * v.cols + col];
  }
};

template <class Block, class B> void check_blocks(extents size) {
  size.k = size.k < 60 ? size.k / 4 * 32 : size.k / 32 * 32;
  blocks<Block> a(size.m, size.k);
  if constexpr (std::is_same_v<B, tessera::q8_0>) {
    blocks<B> b(size.n, size.k);
    check<float>(
        __PRETTY_FUNCTION__, size,
        [&](auto c, int alpha, int beta) {
          multiply_either_way(c, a.v, b.v.transposed(), alpha, beta);
        },
        [&](number i, number j, number k) { return a(i, k) * b(j, k); }, 1e-6);
  } else {
    // Each block's step is 4, and no element lies halfway between two steps.
    operand<B> b(size.k, size.n, -126, 126);
    std::vector<double> rounded;
    for (number j = 0; j < size.n; ++j)
      for (number k = 0, greatest = 0; k < size.k; ++k) {
        greatest = k % 32 ? greatest : draw(0, 31);
        b.v(k, j) = k % 32 == greatest ? (draw(0, 1) ? 508 : -508)
                                       : 4 * b.v(k, j) + B(draw(-1, 1));
        rounded.push_back(4 * std::round(double(b.v(k, j)) / 4));
      }
    check<float>(
        __PRETTY_FUNCTION__, size,
        [&](auto c, int alpha, int beta) {
          multiply_either_way(c, a.v, b.v, alpha, beta);
        },
        [&](number i, number j, number k) {
          return a(i, k) * rounded[j * size.k + k];
        },
        1e-6);
  }
}

inline void repeat(int rounds,
                   std::initializer_list<void (*)(extents)> checks) {
  for (auto each : checks)
    for (int round = 0; round < rounds; ++round)
      each(draw_extents());
}
