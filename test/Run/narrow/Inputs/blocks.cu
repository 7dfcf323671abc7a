// Formats and scales in block kernels, with whole tiles and with ragged ones.
#include "../../../Inputs/narrow_blocks.h"

#define BOTH(...)                                                              \
  __VA_ARGS__::check(#__VA_ARGS__, 256, 128, 384);                             \
  __VA_ARGS__::check(#__VA_ARGS__ ", ragged", 134, 70, 214, 2, 1)

// An accumulator of e4m3 as the A of a product, as in attention; and a per_row
// that is added to memory.
struct chain {
  using team = block::team<128, block::whole_rows>;
  block::tensor<const e4m3, 64, 64> a;
  block::tensor<e4m3, 64, 64> narrow;
  block::tensor<float, 64, 1> totals;
  struct stage {
    block::tile<e4m3, 64, 64> a;
  };
  __device__ int steps(block::job) const { return 1; }
  __device__ void load(block::loader in, block::job, int, stage &s) const {
    in.copy(s.a, a, 0, 0);
  }
  __device__ void compute(block::job, block::steps<stage> in) const {
    team::accumulator<float, 64, 64> first{}, second{};
    team::accumulator<e4m3, 64, 64> held;
    for (const stage &s : in) {
      mma(first, s.a, transposed(s.a));
      convert(held, first);
      mma(second, held, transposed(s.a));
    }
    team::per_row<float, 64> sums;
    reduce_rows(sums, second, block::reduce_op::sum);
    store(narrow, first, 0, 0);
    add(totals, sums, 0, 0);
  }

  static void check() {
    matrix<e4m3> a(64, 64, true, 0, any<e4m3>),
        narrow(64, 64, true, 0, any<e4m3>);
    matrix<float> totals(64, 1, true, 0, [] { return 1.f; });
    require(block::launch<chain>({1}, nullptr, block::view(a.data, 64, 64, 64),
                                 block::view(narrow.data, 64, 64, 64),
                                 block::view(totals.data, 60, 1, 1)));
    require(GPU(DeviceSynchronize)());
    expect("chain", 64, 64, narrow, [&](int row, int col) {
      double sum = 0;
      for (int i = 0; i < 64; ++i)
        sum += a(row, i) * a(col, i);
      return double(e4m3(sum));
    });
    expect("chain's totals", 64, 1, totals, [&](int row, int) {
      double sum = 1;
      for (int i = 0; row < 60 && i < 64 * 64; ++i)
        sum += narrow(row, i % 64) * a(i / 64, i % 64);
      return sum;
    });
  }
};

int main() {
  BOTH(block_product<e4m3, e5m2, 128, 64, 128, void, precise, 256>);
  BOTH(block_product<e5m2, e4m3, 128, 64, 128, e8m0, paired, 256>);
  BOTH(block_product<e2m1, e2m1, 128, 64, 128, e4m3>);
#ifndef BRIEF
  BOTH(block_product<e2m1, e2m1, 128, 32, 128>);
  BOTH(block_product<e2m1, e2m1, 128, 32, 256, e8m0, in_whole_rows>);
  BOTH(block_product<e4m3, e2m1, 64, 64, 128, e8m0, b_turned>);
  BOTH(block_product<e4m3fnuz, e4m3fnuz, 64, 64, 64, void, a_turned>);
  BOTH(block_product<s4, u4, 64, 32, 64, void, peeking>);
  BOTH(block_product<bf16, s4, 64, 32, 64>);
  chain::check();
#endif
  return verdict();
}
