// A launch refuses a view that splits a byte of 4-bit elements.
// RUN: %simulate --arch=sm_80 %s | FileCheck %s

#include "../../Inputs/narrow_blocks.h"

int main() {
  matrix<s4> a(64, 128, true, 0, any<s4>);
  matrix<e8m0> unused(64, 4, true, 0, [] { return e8m0(1); });
  matrix<int> c(64, 64, true, 0, [] { return 0; });
  auto attempt = [&](int cols, int stride) {
    block::status outcome = block::launch<block_product<s4, s4, 64, 64, 64>>(
        nullptr, block::view(a.data, 64, 64, 64),
        block::view(a.data, 63, cols, stride),
        block::view(unused.data, 64, 4, 4), block::view(unused.data, 64, 4, 4),
        block::view(c.data, 64, 64, 64));
    puts(outcome.ok() ? "launched" : outcome.message());
  };
  // CHECK-COUNT-2: argument 2 is no valid view: its columns and strides must be
  attempt(63, 64);
  attempt(64, 65);
  // CHECK-NEXT: launched
  attempt(62, 66);
  require(GPU(DeviceSynchronize)());
}
