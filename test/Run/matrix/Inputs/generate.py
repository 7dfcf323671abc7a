"""Writes seeded random matrix kernels, as C, for driver.c to check."""
import argparse
import random

C_TYPES = {
    "F16": "_Float16", "BF16": "__bf16", "F32": "float", "F64": "double",
    "S8": "signed char", "U8": "unsigned char", "S16": "short", "U16": "unsigned short",
    "S32": "int", "U32": "unsigned", "S64": "long long",
}
FLOATS = ["F16", "BF16", "F32", "F64"]
REAL = [("F32",) * 3, ("F64",) * 3]
NARROW = [("BF16", "BF16", "F32"), ("F16", "F16", "F32")] * 2 + [
    (a + bits, b + bits, "S32") for bits in ("8", "16") for a in "SU" for b in "SU"]
SAME = [(t,) * 3 for t in ("F16", "BF16", "S8", "U16", "U32", "S64")]
KINDS = {"real": REAL, "narrow": NARROW, "all": REAL * 5 + NARROW + SAME,
         "matrix": [types for types in NARROW if types[0] in ("BF16", "F16", "S8", "U8")],
         "portable": [types for types in REAL * 3 + NARROW + SAME if "F16" not in types[0]]}
TYPEDEFS = {}


class Operand:
    """One matrix in memory, and the expressions that load and store it."""

    def __init__(self, rng, index, element, rows, columns, row_major, transposes=0.25):
        self.index, self.element, self.row_major = index, element, row_major
        self.transposed = rng.random() < transposes
        self.rows, self.columns = (columns, rows) if self.transposed else (rows, columns)
        self.access = "whole" if row_major else rng.choice(["whole", "whole", "fixed", "run-time"])
        self.stride = self.rows + (0 if self.access == "whole" else rng.choice([0, 1, 3, 16]))
        self.name = "abcd"[index]

    def describe(self):
        if self.row_major:
            fields = self.columns, self.rows, self.columns, not self.transposed
        else:
            fields = self.rows, self.columns, self.stride, self.transposed
        return "{%s, %d, %d, %d, %d}" % (self.element, *fields)

    def _whole(self):
        return f"*({matrix(self.element, self.rows, self.columns)} *){self.name}"

    def _strided(self):
        stride = self.stride if self.access == "fixed" else f"s{self.index}"
        return f"({C_TYPES[self.element]} *){self.name}", stride

    def load(self):
        pointer, stride = self._strided()
        value = self._whole() if self.access == "whole" else (
            f"__builtin_matrix_column_major_load({pointer}, {self.rows}, {self.columns}, {stride})")
        return f"__builtin_matrix_transpose({value})" if self.transposed else f"({value})"

    def store(self, value):
        if self.transposed:
            value = f"__builtin_matrix_transpose({value})"
        if self.access == "whole":
            return f"{self._whole()} = {value};"
        return "__builtin_matrix_column_major_store(%s, %s, %s);" % (value, *self._strided())


def matrix(element, rows, columns):
    name = f"{element}_{rows}x{columns}"
    TYPEDEFS[name] = (
        f"typedef {C_TYPES[element]} {name} __attribute__((matrix_type({rows}, {columns})));")
    return name


def scaled(factor, element, value):
    return value if factor == 1 else f"(({C_TYPES[element]}){factor} * {value})"


def dimension(rng, limit):
    size = rng.choice([rng.randint(1, 4), rng.randint(1, 17), 8 * rng.randint(1, 8),
                       rng.randint(1, limit)])
    return min(size, limit)


def kernel(rng, number, options):
    """Returns the source of one kernel, and its row in the table of cases."""
    ta, tb, tc = rng.choice(KINDS[options.types])
    limit = rng.choice([8, options.limit, options.limit])
    m, n, k = (options.least + dimension(rng, limit) - 1 for _ in range(3))
    # These keep every value exact, until the one rounding that the builtin promises.
    is_plain = tc in ("F16", "BF16")
    is_real = tc in ("F32", "F64")
    td = rng.choice(["F32", "F64"]) if is_real and rng.random() < 0.2 else tc
    alpha = rng.choice([1, 1, 2]) if ta in FLOATS else 1
    beta = rng.choice([1, 1, 3])
    gamma = 1 if is_plain else rng.choice([1, 1, 2])
    subtracts = not is_plain and rng.random() < 0.2
    form = rng.choice(["call", "expression"] if is_plain else
                      ["expression"] * 3 + ["call", "loop", "loop", "branch", "elements"])
    repeats = rng.randint(2, 3) if form in ("loop", "branch") else 1
    may_overlap = rng.random() < 0.7
    transposes = [1, 0.1, 0, 0] if options.transposed_a else [0.25] * 4
    a, b, c, d = (Operand(rng, index, *shape, options.row_major, transposes[index])
                  for index, shape in enumerate([(ta, m, k), (tb, k, n), (tc, m, n), (td, m, n)]))

    sum_type = matrix(tc, m, n)
    if ta == tc and not is_plain and rng.random() < 0.4:
        product = "({0} * {1} + {2})".format
    elif ta != tc and rng.random() < 0.1:
        product = f"(({matrix(tc, m, k)}){{0}} * ({matrix(tc, k, n)}){{1}} + {{2}})".format
    else:
        product = "__builtin_matrix_multiply_add({}, {}, {})".format
    x, y, z = scaled(alpha, ta, a.load()), b.load(), scaled(beta, tc, c.load())

    helper, body, result = "", "", "sum"
    if form == "expression":
        result = product(x, y, z)
    elif form == "call":
        helper = (f"__attribute__((noinline)) static {sum_type} helper{number}("
                  f"{matrix(ta, m, k)} x, {matrix(tb, k, n)} y, {sum_type} z) "
                  f"{{ return {product('x', 'y', 'z')}; }}\n")
        result = f"helper{number}({x}, {y}, {z})"
    elif form == "loop":
        body = (f"{sum_type} sum = {z}; "
                f"for (int i = 0; i < repeats; ++i) sum = {product(x, y, 'sum')};")
    elif form == "branch":
        body = (f"{sum_type} sum = {z}, old = sum; for (int i = 0; i < 2 * repeats; ++i) "
                f"{{ if (i % 2) sum = {product(x, y, 'old')}; else old = sum; }}")
    else:
        body = (f"{sum_type} sum = {product(x, y, z)}; {C_TYPES[tc]} first = sum[0][0]; "
                f"sum[repeats - 1][0] = sum[{m - 1}][{n - 1}]; "
                f"{C_TYPES[tc]} last = sum[0][repeats - 1]; "
                f"sum[{m - 1}][{n - 1}] = last; sum[0][0] = first;")
    result = scaled(gamma, tc, result)
    if subtracts:
        result = f"({result} - {c.load()})"

    restrict = "" if may_overlap else "restrict "
    pointers = ", ".join(f"void *{restrict}{name}" for name in "abcd")
    source = (f"{helper}void kernel{number}({pointers}, const size_t *strides, int repeats) {{\n"
              "  size_t s0 = strides[0], s1 = strides[1], s2 = strides[2], s3 = strides[3];\n"
              f"  {body}\n  {d.store(f'({matrix(td, m, n)}){result}')}\n}}\n")
    name = f"kernel{number} {m}x{n}x{k} {ta} {tb} {tc} {form}"
    operands = ", ".join(operand.describe() for operand in (a, b, c, d))
    return source, (f'{{"{name}", kernel{number}, {m}, {n}, {k}, {operands}, {alpha}, {beta}, '
                    f"{gamma}, {subtracts:d}, {repeats}, {may_overlap:d}}},")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--limit", type=int, default=80, help="how many dimensions to draw from")
    parser.add_argument("--least", type=int, default=1, help="the least dimension")
    parser.add_argument("--types", choices=KINDS, default="all")
    parser.add_argument("--row-major", action="store_true")
    parser.add_argument("--transposed-a", action="store_true", help="always, and little else")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    sources, rows = zip(*(kernel(rng, number, options) for number in range(options.count)))
    print('#include "case.h"')
    print(*TYPEDEFS.values(), sep="\n")
    print(*sources, "const struct test_case cases[] = {", *rows, "};", sep="\n")
    print(f"const int case_count = {options.count};")


if __name__ == "__main__":
    main()
