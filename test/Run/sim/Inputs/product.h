// Runs one matrix instruction on registers that the host fills from a table of
// layouts, and compares the result with a plain product.
// The program's argument is the table.

#include <hip/hip_runtime.h>

/// One lane's registers for one operand.
struct Registers {
  unsigned char bytes[64];

  template <class T> __device__ T at(int i) const {
    T value;
    memcpy(&value, bytes + i * sizeof(T), sizeof(T));
    return value;
  }
  template <class T> __device__ operator T() const { return at<T>(0); }
};

struct Lane {
  Registers a, b, c, d;
};

enum Type { f16, bf16, tf32, f32, f64, s8, u8, s32 };

inline void put(Registers &r, int i, Type type, double value) {
  auto store = [&](auto x) { memcpy(r.bytes + i * sizeof x, &x, sizeof x); };
  unsigned bits = __builtin_bit_cast(unsigned, float(value));
  if (type == f16)
    store(_Float16(float(value)));
  else if (type == bf16)
    store((unsigned short)(bits >> 16));
  else if (type == tf32 || type == f32)
    store(type == tf32 ? bits | 0x1abc : bits); // tf32 ignores the low bits.
  else if (type == f64)
    store(value);
  else if (type == s32)
    store(int((long long)value));
  else
    store((unsigned char)int(value));
}

struct Layout {
  int elements = 1;
  // What each bit of the element index, then of the lane, adds.
  int row[16] = {}, column[16] = {};

  int sum(const int *weights, int lane, int element) const {
    int total = 0;
    for (int bit = 0; bit < 16; ++bit)
      total += ((lane * elements + element) >> bit & 1) * weights[bit];
    return total;
  }
  int rowOf(int lane, int e) const { return sum(row, lane, e); }
  int columnOf(int lane, int e) const { return sum(column, lane, e); }
};

inline const char *tablePath;
inline int failures;

inline bool readLayout(const char *name, char matrix, Layout &layout) {
  char key[128], line[256];
  snprintf(key, sizeof key, "%s.%c elem", name, matrix);
  FILE *table = fopen(tablePath, "r");
  bool found = false;
  while (!found && fgets(line, sizeof line, table))
    found = !strncmp(line, key, strlen(key));
  fclose(table);
  if (!found)
    return false;
  int bit = 0;
  for (char *w = strtok(line + strlen(key), " \n"); w; w = strtok(0, " \n")) {
    if (*w == '|')
      layout.elements = 1 << bit;
    else if (*w == 'r' || *w == 'c')
      (*w == 'r' ? layout.row : layout.column)[bit++] = 1 << (w[1] - '0');
    else if (*w == '0')
      ++bit;
  }
  return true;
}

struct Product {
  const char *name;
  Type a, b, c;
  bool saturates = false;
  /// RDNA3's 16-bit accumulators: the half of each register in use, and whether
  /// the other half is kept.
  int half = -1;
  bool tied = false;
};

template <class F> __global__ void execute(Lane *lanes, F instruction) {
  Lane &l = lanes[threadIdx.x];
  auto d = instruction(l.a, l.b, l.c);
  memcpy(l.d.bytes, &d, sizeof d);
}

/// Asymmetric values whose sums are exact in every accumulator.
inline double valueAt(Type type, int seed, int row, int column) {
  unsigned hash = (row * 131 + column * 17 + seed) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u >> 16;
  if (type == s32) // Near enough to the limits that some sums pass them.
    return hash & 1 ? INT_MAX - int(hash) : INT_MIN + int(hash);
  return type == u8   ? int(hash % 256)
         : type == s8 ? int(hash % 256) - 128
                      : int(hash % 7) - 3;
}

inline void check(const Product &p, void (*launch)(Lane *)) {
  const char *name = p.name;
  Layout a, b, c;
  if (!readLayout(name, 'A', a) || !readLayout(name, 'B', b) ||
      !(readLayout(name, 'D', c) || readLayout(name, 'C', c))) {
    printf("%s: not in the table\n", name);
    ++failures;
    return;
  }
  int depth = a.columnOf(warpSize - 1, a.elements - 1) + 1;
  auto slot = [&](int e) { return p.half < 0 ? e : 2 * e + p.half; };

  Lane *lanes;
  hipMallocManaged(&lanes, warpSize * sizeof(Lane));
  memset(lanes, 0x11, warpSize * sizeof(Lane));
  for (int l = 0; l < warpSize; ++l) {
    for (int e = 0; e < a.elements; ++e)
      put(lanes[l].a, e, p.a, valueAt(p.a, 1, a.rowOf(l, e), a.columnOf(l, e)));
    for (int e = 0; e < b.elements; ++e)
      put(lanes[l].b, e, p.b, valueAt(p.b, 2, b.rowOf(l, e), b.columnOf(l, e)));
    for (int e = 0; e < c.elements; ++e)
      put(lanes[l].c, slot(e), p.c,
          valueAt(p.c, 3, c.rowOf(l, e), c.columnOf(l, e)));
  }
  launch(lanes);

  int wrong = 0;
  for (int l = 0; l < warpSize; ++l) {
    Registers expected = lanes[l].c;
    if (p.half >= 0 && !p.tied)
      memset(expected.bytes, 0xff, 4 * c.elements);
    for (int e = 0; e < c.elements; ++e) {
      int i = c.rowOf(l, e), j = c.columnOf(l, e);
      double sum = valueAt(p.c, 3, i, j);
      for (int k = 0; k < depth; ++k)
        sum += valueAt(p.a, 1, i, k) * valueAt(p.b, 2, k, j);
      put(expected, slot(e), p.c,
          p.saturates ? fmin(fmax(sum, INT_MIN), INT_MAX) : sum);
    }
    wrong += memcmp(&expected, &lanes[l].d, sizeof expected) != 0;
  }
  printf("%s: %s\n", p.name, wrong ? "WRONG" : "ok");
  failures += wrong != 0;
  hipFree(lanes);
}

/// Checks `expression`, in which a, b and c are a lane's registers.
#define CHECK_PRODUCT(expression, ...)                                         \
  {                                                                            \
    struct Instruction {                                                       \
      __device__ auto operator()(const Registers &a, const Registers &b,       \
                                 const Registers &c) const {                   \
        return expression;                                                     \
      }                                                                        \
    };                                                                         \
    check({__VA_ARGS__},                                                       \
          [](Lane *l) { execute<<<1, warpSize>>>(l, Instruction()); });        \
  }

void checkAll();

int main(int, char **argv) {
  tablePath = argv[1];
  checkAll();
  return failures != 0;
}
