"""Programs of the fixed-size half of <tessera/matrix.h>: loads, stores, values and batches."""
from operator import add

from elements import ALL, F32, F64, S32
from matrix_programs import Inexact, Value, Writer, combine, each, factors, product

ORDERS = ["tessera::order::col_major", "tessera::order::row_major"]


def grid(rows, columns, row_stride, column_stride, first=0):
    return [[first + r * row_stride + c * column_stride for c in range(columns)]
            for r in range(rows)]


def dense(rows, columns, by_rows, first=0):
    return grid(rows, columns, *((columns, 1) if by_rows else (1, rows)), first)


class HeaderWriter(Writer):
    """Spells operands and results with the header, round the expressions of Writer."""

    def __init__(self, rng):
        super().__init__(rng, gpu_share=0.08)
        while self.program.is_c:
            super().__init__(rng, gpu_share=0.08)
        self.program.head += ["#include <array>", "#include <tessera/matrix.h>"]
        self.program.libraries.append("-lstdc++")
        self.objects = {}

    def spread(self, element, rows, columns, row_stride, column_stride):
        """The text of a pointer to element (0, 0), its array, and the elements' indices."""
        offsets = sum(grid(rows, columns, row_stride, column_stride), [])
        array = self.array(element, max(offsets) - min(offsets) + 1)
        return (f"({array.pointer} + {-min(offsets)})", array,
                grid(rows, columns, row_stride, column_stride, -min(offsets)))

    def object(self, element, rows, columns):
        """The first argument of a load or store, its last ones, an array, and indices in that."""
        rng, by_rows = self.rng, self.rng.random() < 0.5
        known = self.objects.setdefault((element, rows, columns), [])
        if known and rng.random() < 0.4:
            return rng.choice(known)
        kind = rng.choice(["pointer", "stride", "stride", "flat", "c", "nested", "view", "matrix"])
        by_rows = {"c": True, "nested": True, "matrix": self.by_rows}.get(kind, by_rows)
        inner, outer = 1, columns if by_rows else rows
        if kind == "view":
            inner = rng.choice([1, 1, 2, -1])
        if kind in ("stride", "view"):
            outer = (outer * abs(inner) + rng.choice([0, 1, 5])) * rng.choice([1, 1, -1])
        strides = (outer, inner) if by_rows else (inner, outer)
        pointer, array, indices = self.spread(element, rows, columns, *strides)
        name, order = element.name, ORDERS[by_rows]
        if kind == "view":
            members = ", ".join(map(self.number, [rows, columns, *strides]))
            texts = f"tessera::matrix_view<{name}>{{{pointer}, {members}}}", ""
        else:
            texts = {
                "pointer": (pointer, f", {order}"),
                "stride": (pointer, f", {self.number(outer)}, {order}"),
                "flat": (f"*(std::array<{name}, {rows * columns}> *){pointer}", f", {order}"),
                "c": (f"*({name}(*)[{rows}][{columns}]){pointer}", ""),
                "nested": (f"*(std::array<std::array<{name}, {columns}>, {rows}> *){pointer}", ""),
                "matrix": (f"*(tessera::matrix<{name}, {rows}, {columns}> *){pointer}", "")}[kind]
        known.append((*texts, array, indices))
        return known[-1]

    def leaf(self, element, rows, columns, small=False):
        rng, arguments = self.rng, f"<{element.name}, {rows}, {columns}>"
        if small:
            return super().leaf(element, rows, columns, small)
        if rng.random() < 0.1:
            return Value(f"tessera::identity_matrix{arguments}()", element,
                         [[int(r == c) for c in range(columns)] for r in range(rows)])
        if rows * columns <= 40 and rng.random() < 0.15:
            values = [[rng.randint(0, 1) for _ in range(columns)] for _ in range(rows)]
            listed = ", ".join(map(self.number, sum(values, [])))
            return Value(f"tessera::make_matrix{arguments}({listed})", element, values)
        first, rest, array, indices = self.object(element, rows, columns)
        is_deduced = first.startswith("*") and not rest and rng.random() < 0.5
        extents = "" if is_deduced else f"<{rows}, {columns}>"
        return Value(f"tessera::load{extents}({first}{rest})", element,
                     each(array.values.__getitem__, indices))

    def expression(self, element, rows, columns, depth):
        if depth == 0 or self.rng.random() < 0.5:
            value = super().expression(element, rows, columns, depth)
            value.text = value.text.replace("__builtin_matrix_", "tessera::")
            return value
        if self.rng.random() < 0.3:
            a = self.expression(element, rows, columns, depth - 1)
            return self.checked(f"tessera::negative({a.text})", element, each(lambda x: -x, a.rows))
        inner = self.size()
        a = self.expression(element, rows, inner, depth - 1)
        b = self.leaf(element, inner, columns)
        return self.multiply_add(f"tessera::multiply({a.text}, {b.text})", a, b,
                                 Value("", element, [[0] * columns] * rows))

    def statement(self, element):
        rng, rows, columns = self.rng, self.size(), self.size()
        value = self.expression(element, rows, columns, rng.choice([0, 1, 1, 2]))
        first, rest, array, indices = self.object(element, rows, columns)
        if rng.random() < 0.15:
            answer = self.program.memory.add(S32, [2])
            other = self.leaf(element, rows, columns) if rng.random() < 0.5 else value
            answer.values[0] = int(value.rows == other.rows)
            line = f"*{answer.pointer} = tessera::equal({value.text}, {other.text});"
        else:
            combine(array.values.__setitem__, indices, value.rows)
            line = f"tessera::store({first}, {value.text}{rest});"
        self.program.body.append(line)

    def plain(self, element, rows, columns, count):
        """The text of a pointer to `count` matrices, their array, and the indices of each."""
        array = self.array(element, count * rows * columns)
        item, by_rows = self.rng.choice([
            (f"tessera::matrix<{element.name}, {rows}, {columns}> *", self.by_rows),
            (f"tessera::matrix<{element.name}, {rows}, {columns}> *", self.by_rows),
            (f"{element.name}(*)[{rows}][{columns}]", True)])
        return (f"({item}){array.pointer}", array,
                [dense(rows, columns, by_rows, i * rows * columns) for i in range(count)])

    def groups(self, element, rows, columns, count):
        """As `plain`. The indices go on to the end of the last group."""
        size = 64 // element.size
        padded = -(-count // size) * size
        values = [self.rng.randint(-4, 4) for _ in range(padded * rows * columns)]
        array = self.program.memory.add(element, values, alignment=64)
        return (f"(tessera::matrix_group<{element.name}, {rows}, {columns}> *){array.pointer}",
                array, [grid(rows, columns, size, rows * size,
                             i // size * size * rows * columns + i % size) for i in range(padded)])

    def conversion(self, element, rows, columns, count):
        plain = self.plain(element, rows, columns, count)
        groups = self.groups(element, rows, columns, count)
        name, source, target = self.rng.choice(
            [("interleave", plain, groups), ("deinterleave", groups, plain)])
        for i, indices in enumerate(target[2]):
            combine(target[1].values.__setitem__, indices,
                    each(source[1].values.__getitem__, source[2][i]) if i < count else
                    [[0] * columns] * rows)
        self.program.body.append(
            f"tessera::{name}({source[0]}, {target[0]}, {self.number(count)});")

    def batch(self):
        rng, count = self.rng, self.rng.choice([0, 1, 16, *[self.rng.randint(2, 40)] * 5])
        sizes = [rng.randint(1, rng.choice([4, 6, 6, 11])) for _ in range(rng.choice([1, 3, 3]))]
        m, n, k = (sizes * 3)[:3]
        is_plain = rng.random() < 0.5
        element = rng.choice([F32, F64] * 8 + ALL * is_plain)
        if not is_plain and rng.random() < 0.3:
            return self.conversion(element, m, n, count)
        x, y = factors(rng, element) if is_plain else (element, element)
        make, adds = self.plain if is_plain else self.groups, rng.random() < 0.5
        results = make(element, m, n, count)

        def factor(*key):
            if rng.random() < 0.25:
                value = self.leaf(*key)
                return value.text, [value.rows] * count
            is_replaced = key == (element, m, n) and rng.random() < 0.3
            text, array, indices = results if is_replaced else make(*key, count)
            return text, [each(array.values.__getitem__, one) for one in indices[:count]]

        (a, lefts), (b, rights), (c, array, indices) = factor(x, m, k), factor(y, k, n), results
        for left, right, one in zip(lefts, rights, indices):
            old = each(array.values.__getitem__ if adds else lambda _: 0, one)
            new = self.checked("", element, combine(add, product(left, right), old))
            combine(array.values.__setitem__, one, new.rows)
        name = "multiply_add_batch" if adds else "multiply_batch"
        self.program.body.append(f"tessera::{name}({a}, {b}, {c}, {self.number(count)});")


def write(rng, statement):
    while True:
        writer = HeaderWriter(rng)
        try:
            for _ in range(rng.choice([1, 2, 3])):
                statement(writer)
        except Inexact:
            continue
        return writer.program


def fixed(rng):
    element = rng.choice(ALL + [F32, F64] * 4)
    return write(rng, lambda writer: writer.statement(element))


def batches(rng):
    return write(rng, HeaderWriter.batch)


FAMILIES = {"matrix-header": (fixed, 3), "matrix-batch": (batches, 2)}
