"""Programs of the run-time half of <tessera/matrix.h>: views, packed weights and ggml's blocks."""
from operator import sub

from elements import BF16, F16, F32, F64, S8, S32, S64, U8, U32
from header_programs import ORDERS, HeaderWriter, grid
from matrix_programs import Inexact, Value, combine, each, factors, product


def transposed(rows):
    return [list(column) for column in zip(*rows)]


class RunTimeWriter(HeaderWriter):
    def __init__(self, rng):
        super().__init__(rng)
        while self.program.is_gpu:
            super().__init__(rng)
        self.sizes = [rng.randint(1, rng.choice([4, 20, 20, 70, 150])) for _ in range(3)]
        self.shared = {}

    def view(self, element, rows, columns):
        """A view's text, array and indices. Views often lie in one array, and so may overlap."""
        rng, by_rows = self.rng, self.rng.random() < 0.5
        stride = max(self.sizes) + 3 if rng.random() < 0.5 else columns if by_rows else rows
        if max(rows, columns) > max(self.sizes) or rng.random() < 0.5:
            return self.object_view(element, rows, columns)
        if element not in self.shared:
            self.shared[element] = self.array(element, 2 * (max(self.sizes) + 3) ** 2)
        array, first = self.shared[element], rng.choice([0, rng.randint(0, stride ** 2)])
        numbers = ", ".join(map(self.number, [rows, columns, stride]))
        return (f"tessera::view({array.pointer} + {first}, {numbers}, {ORDERS[by_rows]})", array,
                grid(rows, columns, *((stride, 1) if by_rows else (1, stride)), first))

    def object_view(self, element, rows, columns):
        while True:
            text, rest, array, indices = self.object(element, rows, columns)
            if not rest and (rows * columns < 4096 or "matrix<" not in text):
                return f"tessera::view({text})", array, indices

    def numbers(self, element, rows, columns):
        text, array, indices = self.view(element, rows, columns)
        return Value(text, element, each(array.values.__getitem__, indices))

    def quantized(self, rows, columns, is_scaled):
        """Bytes with a scale and a zero point for each row, or for all."""
        def per_row(element, choices):
            if self.rng.random() < 0.4:
                value = self.rng.choice(choices)
                return str(value), [value] * rows
            values = [self.rng.choice(choices) for _ in range(rows)]
            return self.program.memory.add(element, values).pointer, values

        a = self.numbers(self.rng.choice([S8, U8]), rows, columns)
        scale, scales = per_row(F32, [1, -1, 2] if is_scaled else [1])
        zero, zeros = per_row(a.element, [0, *a.element.span, self.rng.randint(0, 127)])
        shifted = combine(sub, a.rows, [[z] * columns for z in zeros])
        return Value(f"tessera::quantized({a.text}, {scale}, {zero})", a.element,
                     [[s * x for x in row] for s, row in zip(scales, shifted)])

    def blocks(self, kind, rows, columns):
        data, values = [], []
        for _ in range(rows):
            values.append([])
            for _ in range(columns // 32):
                d = self.rng.choice([1, -1, 2])
                qs = list(self.rng.randbytes(32 if kind == "q8_0" else 16))
                data += [*F16.pack(d), *qs]
                values[-1] += [d * S8.round(q) for q in qs] if kind == "q8_0" else \
                    [d * ((q >> shift & 15) - 8) for shift in (0, 4) for q in qs]
        array = self.program.memory.add(U8, data, alignment=2)
        return Value(f"tessera::view((tessera::{kind} *){array.pointer}, {rows}, {columns})",
                     F32, values)

    def operands(self, m, n, k):
        """The result's type, A, and the transpose of B."""
        rng = self.rng
        kind = rng.choice(["dense", "dense", "packed", "quantized", "blocks"])
        if kind == "blocks":
            k = 32 * (k // 16 + 1)
            return F32, self.blocks(rng.choice(["q8_0", "q4_0"]), m, k), self.blocks("q8_0", n, k)
        if kind == "quantized":
            c = rng.choice([F32, S32])
            a = self.quantized(m, k, c == F32)
            if rng.random() < 0.7:
                a.text = f"tessera::packed_weights({a.text})"
            return c, a, self.numbers(F32, n, k) if c == F32 and rng.random() < 0.4 else \
                self.quantized(n, k, c == F32)
        c = rng.choice([F32, F32, F32, F64, BF16, F16] + [S32, U32, S64] * (kind == "dense"))
        x, y = (rng.choice([BF16, F16]), F32) if c == F32 and rng.random() < 0.2 else \
            factors(rng, c)
        a = self.numbers(x, m, k)
        if kind == "packed":
            a.text = f"tessera::packed_weights({a.text})"
        return c, a, self.numbers(y, n, k)

    def multiply(self):
        rng, m, n = self.rng, self.size(), self.size()
        element, a, b = self.operands(m, n, self.size())
        text, array, indices = self.view(element, m, n)
        alpha, beta = rng.choice([1, 1, -1, 2, 0]), rng.choice([0, 0, 1, -2])

        def result(function):
            return combine(lambda x, y: function(alpha) * x + function(beta) * function(y),
                           product(each(function, a.rows), each(function, transposed(b.rows))),
                           each(array.values.__getitem__, indices))

        new = self.checked("", element, result(lambda x: x), result(abs))
        combine(array.values.__setitem__, indices, new.rows)
        arguments = [text, a.text, b.text] if rng.random() < 0.6 else \
            [text + ".transposed()", b.text, a.text]
        self.program.body.append("tessera::multiply({}, {}, {}.transposed(), {}, {});".format(
            *arguments, self.number(alpha), self.number(beta)))


def run_time(rng):
    while True:
        writer = RunTimeWriter(rng)
        try:
            for _ in range(rng.choice([1, 1, 2])):
                writer.multiply()
        except Inexact:
            continue
        return writer.program


FAMILIES = {"matrix-run-time": (run_time, 2)}
