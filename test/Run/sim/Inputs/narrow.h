// Runs one instruction on narrow formats, with or without block scales, as
// product.h does. The program's argument is narrow.txt.

#include "narrow_formats.h"
#include "product.h"
#include <string>

struct Factor {
  /// The name of its row in the table.
  std::string layout;
  Narrow type;
  /// That of its scales, their type, their first byte, and which lanes count.
  std::string scales = "";
  Narrow scaleType = e8m0;
  int byte = 0, selector = 0;
};

struct ScaledLane {
  Registers a, b, c, d, sa, sb;
};

template <class F>
__global__ void executeScaled(ScaledLane *lanes, F instruction) {
  ScaledLane &l = lanes[threadIdx.x];
  auto d = instruction(l.a, l.b, l.c, l.sa, l.sb);
  memcpy(l.d.bytes, &d, sizeof d);
}

inline Layout layoutOf(const std::string &name, char matrix) {
  Layout layout;
  if (!readLayout(name.c_str(), matrix, layout) &&
      !(matrix == 'D' && readLayout(name.c_str(), 'C', layout)))
    exit(printf("%s.%c: not in the table\n", name.c_str(), matrix));
  return layout;
}

/// Fills the lanes' registers with A or B, and keeps the numbers they stand for.
class Operand {
public:
  Operand(const Factor &f, char matrix, ScaledLane *lanes)
      : f(f), isA(matrix == 'A') {
    Layout layout = layoutOf(f.layout, matrix);
    for (int l = 0; l < warpSize; ++l)
      for (int e = 0; e < layout.elements; ++e) {
        auto [line, k] = place(layout, l, e);
        depth = std::max(depth, k + 1);
        putCode((isA ? lanes[l].a : lanes[l].b).bytes, e, f.type,
                codeOf(f.type, element(line, k)));
      }
    if (!f.scales.empty())
      fillScales(layoutOf(f.scales + ".scale", matrix), lanes);
  }

  double at(int line, int k) const {
    return element(line, k) * (blocks ? scale(line, k * blocks / depth) : 1);
  }
  int depth = 0;

private:
  int2 place(const Layout &layout, int l, int e) const {
    int row = layout.rowOf(l, e), column = layout.columnOf(l, e);
    return isA ? int2{row, column} : int2{column, row};
  }
  /// Every narrow float has the values of e2m1.
  double element(int line, int k) const {
    return valueOf(isInteger(f.type) ? f.type : e2m1,
                   int(valueAt(u8, 1 + isA, line, k)) % 16);
  }
  double scale(int line, int block) const {
    int n = int(valueAt(u8, 4 + isA, line, block)) % 4;
    return f.scaleType == e8m0 ? ldexp(1, n - 1) : 0.5 * (n + 1);
  }
  void fillScales(const Layout &layout, ScaledLane *lanes) {
    for (int l = 0; l < warpSize; ++l) {
      int selector = 0;
      for (int bit = warpSize / 2; bit; bit /= 2)
        if (!layout.rowOf(bit, 0) && !layout.columnOf(bit, 0))
          selector = 2 * selector + !!(l & bit);
      for (int e = 0; e < layout.elements && selector == f.selector; ++e) {
        auto [line, block] = place(layout, l, e);
        blocks = std::max(blocks, block + 1);
        (isA ? lanes[l].sa : lanes[l].sb).bytes[f.byte + e] =
            codeOf(f.scaleType, scale(line, block));
      }
    }
  }

  Factor f;
  bool isA;
  int blocks = 0;
};

inline void checkNarrow(int sourceLine, const std::string &sums, Type type,
                        const Factor &left, const Factor &right,
                        void (*launch)(ScaledLane *)) {
  ScaledLane *lanes;
  hipMallocManaged(&lanes, warpSize * sizeof *lanes);
  // A scale that is read by mistake is a NaN.
  memset(lanes, 0xff, warpSize * sizeof *lanes);
  Operand a(left, 'A', lanes), b(right, 'B', lanes);
  Layout c = layoutOf(sums, 'D');
  auto start = [&](int l, int e) {
    return valueAt(f32, 3, c.rowOf(l, e), c.columnOf(l, e));
  };
  for (int l = 0; l < warpSize; ++l)
    for (int e = 0; e < c.elements; ++e)
      put(lanes[l].c, e, type, start(l, e));
  launch(lanes);

  int wrong = 0;
  for (int l = 0; l < warpSize; ++l) {
    Registers expected = lanes[l].c;
    for (int e = 0; e < c.elements; ++e) {
      double sum = start(l, e);
      for (int k = 0; k < a.depth; ++k)
        sum += a.at(c.rowOf(l, e), k) * b.at(c.columnOf(l, e), k);
      put(expected, e, type, sum);
    }
    wrong += memcmp(&expected, &lanes[l].d, sizeof expected) != 0;
  }
  printf("line %d, %s: %s\n", sourceLine, sums.c_str(), wrong ? "WRONG" : "ok");
  failures += wrong != 0;
  hipFree(lanes);
}

/// Checks `expression`, in which a, b, c, sa and sb are a lane's registers.
#define CHECK_NARROW(expression, ...)                                          \
  {                                                                            \
    struct Instruction {                                                       \
      using R = const Registers &;                                             \
      __device__ auto operator()(R a, R b, R c, R sa, R sb) const {            \
        return expression;                                                     \
      }                                                                        \
    };                                                                         \
    checkNarrow(__LINE__, __VA_ARGS__, [](ScaledLane *l) {                     \
      executeScaled<<<1, warpSize>>>(l, Instruction());                        \
    });                                                                        \
  }
#define CHECK_PLAIN(expression, rows, A, B, Sum)                               \
  CHECK_NARROW(expression, rows, Sum, {rows, A}, {rows, B})
