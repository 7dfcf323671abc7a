"""Programs of <tessera/wmma.h>: a product, and something done with its result."""
from operator import add

from elements import BF16, F16, F32, F64, S8, S32, U8
from matrix_programs import combine, each, product
from program import BAD, start

TF32 = "precision::tf32"
OLD_SHAPES = [(32, 8, 16), (8, 32, 16)]
# The elements of A, B and the accumulator, A's spelling, and the shapes under 16x16x16.
PRODUCTS = [(F16, F16, F32, None, OLD_SHAPES), (F16, F16, F16, None, OLD_SHAPES),
            (BF16, BF16, F32, None, OLD_SHAPES), (BF16, BF16, BF16, None, OLD_SHAPES),
            (S8, S8, S32, None, OLD_SHAPES), (U8, U8, S32, None, OLD_SHAPES),
            (U8, S8, S32, None, []), (F32, F32, F32, TF32, [(16, 16, 8)]),
            (F32, F32, F32, None, [(16, 16, 8)]), (F64, F64, F64, None, [(8, 8, 4)])]


class Writer:
    def __init__(self, rng, gpu_share):
        self.rng = rng
        self.program = program = start(rng, gpu_share, may_be_c=False)
        program.head += ["#include <tessera/wmma.h>", "using namespace tessera::wmma;"]
        program.lanes = program.wave_size
        if program.target in ("sm_80", "sm_90") and rng.random() < 0.2:
            program.flags.append("-fplugin-arg-tessera-nvptx=wmma")
        self.knows_layout = program.target != "sm_70" and "nvptx" not in program.flags[-1]
        self.a, self.b, self.c, self.spelling, small = rng.choice(PRODUCTS)
        self.shape = rng.choice(
            [(16, 16, 16), tuple(rng.choice([16, 16, 32, 48]) for _ in range(3)), *small])

    def declare(self, name, use, element, shape=None, by_rows=None):
        layout = "" if by_rows is None else ", row_major" if by_rows else ", col_major"
        spelled = layout and self.spelling or element.name
        sizes = ", ".join(map(str, shape or self.shape))
        self.program.body.append(f"fragment<{use}, {sizes}, {spelled}{layout}> {name};")

    def tile(self, element, rows, columns, by_rows):
        """Memory for an access: the array, its last arguments, and each element's index or None."""
        rng = self.rng
        bounded = self.knows_layout and rng.random() < 0.3
        height, width = (rng.randint(1, rows), rng.randint(1, columns)) if bounded else (
            rows, columns)
        lines, length = (height, width) if by_rows else (width, height)
        stride = length + rng.randint(0, 3) if bounded else length + -length % 16 + rng.choice(
            [0, 16])
        low, high = (-1, 1) if element.digits else element.span if element.size == 1 else (-9, 9)
        array = self.program.memory.add(
            element, [rng.randint(low, high) for _ in range((lines - 1) * stride + length)],
            None if bounded else 32)
        indices = [[None if r >= height or c >= width else
                    r * stride + c if by_rows else c * stride + r
                    for c in range(columns)] for r in range(rows)]
        return array, stride, f", extent{{{height}, {width}}}" if bounded else "", indices

    def load(self, name, use, element, rows, columns):
        by_rows = self.rng.random() < 0.5
        is_sum = use == "accumulator"
        self.declare(name, use, element, by_rows=None if is_sum else by_rows)
        array, stride, extent, indices = self.tile(element, rows, columns, by_rows)
        layout = f", mem_{'row' if by_rows else 'col'}_major" if is_sum else ""
        self.program.body.append(
            f"load_matrix_sync({name}, {array.pointer}, {stride}{layout}{extent});")
        return each(lambda i: 0 if i is None else array.values[i], indices)

    def store(self, name, element, values):
        by_rows = self.rng.random() < 0.5
        array, stride, extent, indices = self.tile(element, len(values), len(values[0]), by_rows)
        self.program.body.append(f"store_matrix_sync({array.pointer}, {name}, {stride}, "
                                 f"mem_{'row' if by_rows else 'col'}_major{extent});")
        combine(lambda i, x: i is None or array.values.__setitem__(i, x), indices, values)

    def multiply(self):
        m, n, k = self.shape
        a, b = self.load("a", "matrix_a", self.a, m, k), self.load("b", "matrix_b", self.b, k, n)
        c, trips = self.load("c", "accumulator", self.c, m, n), self.rng.randint(1, 3)
        self.program.body.append(
            f"for (int i = 0; i < *{self.program.memory.add(S32, [trips]).pointer}; ++i) "
            "mma_sync(c, a, b, c);")
        return combine(add, c, each(lambda x: x * trips, product(a, b)))

    def rearrange(self, c):
        """Makes `d` from `c`. Returns its element type and values."""
        rng, body, (m, n, k) = self.rng, self.program.body, self.shape
        step = rng.choice(["transpose", "convert", "reduce_rows", "reduce_cols", "coordinates"])
        element = self.c
        if step == "convert" and k >= 16:
            element = rng.choice([F16, BF16, F32, S32])
        self.declare("d", "accumulator", element, (n, m, k) if step == "transpose" else None)
        if step == "coordinates":
            body.append("for (int i = 0; i < d.num_elements; ++i) "
                        "d.x[i] = d.row(i) - 2 * d.col(i);")
            return element, [[r - 2 * c for c in range(n)] for r in range(m)]
        if step.startswith("reduce"):
            reduce = rng.choice([max, min] if element.size == 2 else [sum, max, min])
            body.append(f"{step}(d, c, reduce_op::{reduce.__name__});")
            return element, ([[reduce(row)] * n for row in c] if step == "reduce_rows" else
                             [list(map(reduce, zip(*c)))] * m)
        body.append(f"{step}(d, c);")
        return element, list(zip(*c)) if step == "transpose" else each(element.round, c)


def well_formed(rng):
    writer = Writer(rng, gpu_share=0.8)
    c = writer.multiply()
    writer.store("c", writer.c, c)
    if writer.knows_layout:
        writer.store("d", *writer.rearrange(c))
    if writer.program.is_gpu and rng.random() < 0.4:
        writer.program.verdict = "compiles"
    return writer.program


def ill_formed(rng):
    writer = Writer(rng, gpu_share=0.8)
    writer.multiply()
    writer.declare("other", "accumulator", writer.c, (64, 80, 16))
    writer.program.body.append(rng.choice([
        "mma_sync(c, b, a, c);", "mma_sync(a, a, b, c);", "mma_sync(other, a, b, c);",
        "mma_sync(c, a, b, other);", "mma_sync(c, a, b);", "mma_sync(c, a, 1, c);",
        "convert(other, c);", "transpose(other, a);", "reduce_rows(other, c, reduce_op::sum);",
        "load_matrix_sync(a, (long *)m, 16);", "load_matrix_sync(c, c.x, 16);",
        "store_matrix_sync((const float *)m, c, 16, mem_row_major);",
        f"fragment<accumulator, {rng.choice([0, -16, 7, 24, 144, 1 << 30])}, 16, 16, float> f;",
        f"fragment<matrix_a, 16, 16, 16, {rng.choice(['int', 'bool', 'char *'])}, row_major> f;",
        "fragment<matrix_b, 16, 16, 16, _Float16> f;", "fragment<int, 16, 16, 16, float> f;",
        "__builtin_wmma_mma<int>(1, 2, 3);", "__builtin_wmma_store();",
        "__builtin_wmma_copy_wait(*m);", "(void)&__builtin_wmma_copy_commit<>;"]) + BAD)
    writer.program.verdict = "refused"
    return writer.program


FAMILIES = {"wmma": (well_formed, 6), "bad-wmma": (ill_formed, 6)}
