// AMX in plain C, from the descriptions in Intel's manual. What would fault there aborts here.
// A tile's number arrives as a byte whose upper bits mean nothing.
#include <assert.h>
#include <stdint.h>
#include <string.h>

static struct {
  uint8_t palette, start_row, reserved[14];
  uint16_t bytes[16];
  uint8_t rows[16];
} config;
static _Alignas(64) char tiles[8][16][64];

void ldtilecfg(const void *from) {
  memcpy(&config, from, sizeof config);
  assert(config.palette == 1 && config.start_row == 0);
  for (int i = 0; i < 14; ++i)
    assert(!config.reserved[i]);
  for (int t = 0; t < 16; ++t)
    assert(config.rows[t] <= (t < 8 ? 16 : 0) && config.bytes[t] <= 64 &&
           !config.rows[t] == !config.bytes[t]);
  memset(tiles, 0, sizeof tiles);
}

void tilerelease(void) { config.palette = 0; }
__attribute__((destructor)) static void expect_release(void) {
  assert(!config.palette);
}

static int valid(int t) {
  t &= 255;
  assert(config.palette && t < 8 && config.rows[t] && config.bytes[t] % 4 == 0);
  return t;
}

void tilezero(int t) { memset(tiles[valid(t)], 0, sizeof *tiles); }

void tileloadd64(int t, const char *from, int64_t stride) {
  tilezero(t = valid(t));
  for (int row = 0; row < config.rows[t]; ++row)
    memcpy(tiles[t][row], from + row * stride, config.bytes[t]);
}

void tilestored64(int t, char *to, int64_t stride) {
  t = valid(t);
  for (int row = 0; row < config.rows[t]; ++row)
    memcpy(to + row * stride, tiles[t][row], config.bytes[t]);
}

#define DOT(NAME, SUM, X, Y, WIDEN)                                            \
  void NAME(int d, int x, int y) {                                             \
    d = valid(d), x = valid(x), y = valid(y);                                  \
    assert(d != x && d != y && x != y && config.rows[d] == config.rows[x] &&   \
           config.bytes[d] == config.bytes[y] &&                               \
           config.bytes[x] == 4 * config.rows[y]);                             \
    enum { DEPTH = 4 / sizeof(X) };                                            \
    for (int m = 0; m < config.rows[d]; ++m)                                   \
      for (int k = 0; k < config.rows[y] * DEPTH; ++k)                         \
        for (int n = 0; n < config.bytes[d] / 4; ++n)                          \
          ((SUM *)tiles[d][m])[n] +=                                           \
              WIDEN(((X *)tiles[x][m])[k]) *                                   \
              WIDEN(((Y *)tiles[y][k / DEPTH])[n * DEPTH + k % DEPTH]);        \
  }
#define BF16(bits) __builtin_bit_cast(float, (uint32_t)(bits) << 16)

DOT(tdpbssd, uint32_t, int8_t, int8_t, (int32_t))
DOT(tdpbsud, uint32_t, int8_t, uint8_t, (int32_t))
DOT(tdpbusd, uint32_t, uint8_t, int8_t, (int32_t))
DOT(tdpbuud, uint32_t, uint8_t, uint8_t, (int32_t))
DOT(tdpbf16ps, float, uint16_t, uint16_t, BF16)
DOT(tdpfp16ps, float, _Float16, _Float16, (float))
