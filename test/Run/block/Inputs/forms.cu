// Forms of a kernel that between them take every path of <tessera/block.h>.

#include "../../../Inputs/block_forms.h"

struct plain_order : plain {};
struct b_by_rows : plain {
  static constexpr bool b_turned = true;
  static constexpr int threads = 256;
  static constexpr int m = 128;
  static constexpr int n = 128;
  using c_type = bf16;
  static constexpr ending end = numbered;
};
struct a_by_columns : plain {
  using a_type = bf16;
  static constexpr bool a_turned = true;
  static constexpr int m = 128;
  static constexpr int n = 48;
  static constexpr int k = 48;
  static constexpr ending end = increased;
  using c_type = f16;
};
struct words : plain {
  using a_type = tf32;
  static constexpr int m = 64;
  static constexpr int n = 96;
  static constexpr int k = 16;
  static constexpr ending end = split;
  static constexpr flow loop = resumed;
};
struct turned_words : plain {
  using a_type = tf32;
  static constexpr bool a_turned = true;
  static constexpr bool b_turned = true;
  static constexpr int stages = 1;
  static constexpr flow loop = peeking;
};
struct bytes : plain {
  using a_type = s8;
  using b_type = u8;
  static constexpr int k = 128;
  static constexpr bool gathers = true;
  static constexpr flow loop = remembering;
  static constexpr int stages = 2;
};
struct turned_bytes : plain {
  using a_type = u8;
  using b_type = s8;
  static constexpr bool a_turned = true;
  static constexpr bool b_turned = true;
  static constexpr ending end = column_sums;
  static constexpr flow loop = doubled;
};
struct pairs : plain {
  static constexpr int cluster = 2;
  static constexpr bool varies = true;
  static constexpr flow loop = skipping;
  static constexpr ending end = reread;
};
struct odd_team : plain {
  static constexpr int threads = 384;
  static constexpr int m = 192;
  static constexpr int n = 32;
  static constexpr int k = 16;
  static constexpr flow loop = abandoned;
  static constexpr bool persistent = false;
  static constexpr int cluster = 2;
};
struct large_team : plain {
  static constexpr int threads = 512;
  static constexpr int m = 128;
  static constexpr int n = 256;
  static constexpr int k = 16;
  static constexpr bool b_turned = true;
  using c_type = f16;
};
struct swaps : plain {
  static constexpr int m = 128;
  static constexpr flow loop = swapping;
  static constexpr ending end = column_sums;
};
struct masks : plain {
  static constexpr int m = 192, n = 32, threads = 256, cluster = 2;
  static constexpr flow loop = masked;
};
struct negations : plain {
  static constexpr int m = 256, n = 16;
  static constexpr flow loop = negating;
};
struct drains : plain {
  static constexpr flow loop = draining;
};
struct chain : plain {
  static constexpr bool whole_rows = true;
  static constexpr flow loop = chained;
  static constexpr bool b_turned = true;
  static constexpr ending end = row_peaks;
  static constexpr bool varies = true;
  static constexpr int cluster = 2;
};
struct byte_chain : plain {
  using a_type = s8;
  static constexpr bool whole_rows = true;
  static constexpr flow loop = chained;
  static constexpr int m = 128;
  static constexpr int n = 32;
};
struct word_chain : plain {
  using a_type = tf32;
  static constexpr bool whole_rows = true;
  static constexpr flow loop = chained;
  static constexpr int n = 32;
  static constexpr int k = 16;
  static constexpr bool gathers = true;
};

template <class F> void check_sizes(const char *name) {
  // Aligned and ragged; aligned rows that end within a chunk; nothing aligned.
  check<F>(name, {2 * F::m - 16, F::n + 16, 4 * F::k + 16, 1, 16});
  check<F>(name, {F::m + 3, 19, F::k + 3, 2, 13});
  check<F>(name, {5, F::n + 1, 2 * F::k + 1, 1, 0, 1});
}
#define CHECK(form) check_sizes<form>(#form)

int main() {
  CHECK(b_by_rows);
  CHECK(chain);
#ifndef BRIEF
  CHECK(plain_order);
  CHECK(a_by_columns);
  CHECK(words);
  CHECK(turned_words);
  CHECK(bytes);
  CHECK(turned_bytes);
  CHECK(pairs);
  CHECK(odd_team);
  CHECK(large_team);
  CHECK(byte_chain);
  CHECK(word_chain);
#ifdef LATE_SUMS
  CHECK(swaps);
  CHECK(masks);
  CHECK(negations);
  CHECK(drains);
#endif
  // More jobs than blocks, in more than one band; and no steps at all.
  check<pairs>("many pairs", {18 * 64, 3 * 64, 96});
  check<chain>("many chains", {6 * 64, 2 * 64, 64, 3});
  check<plain_order>("no depth", {70, 70, 0, 1, 8});
#endif
  return failures;
}
