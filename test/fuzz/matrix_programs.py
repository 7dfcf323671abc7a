"""Programs of the multiply-add builtin and Clang's matrix operators."""
from dataclasses import dataclass
from operator import add, mul, sub

from elements import ALL, BF16, F16, F32, F64, S8, S16, S32, U8, U16, U32, Element
from program import BAD, hide, start


class Inexact(Exception):
    """The order of a sum could change its result, so there is no single reference."""


@dataclass
class Value:
    text: str
    element: Element
    rows: list


def product(a, b):
    columns = list(zip(*b))
    return [[sum(map(mul, row, column)) for column in columns] for row in a]


def combine(operator, a, b):
    return [list(map(operator, x, y)) for x, y in zip(a, b)]


def each(function, rows):
    return [list(map(function, row)) for row in rows]


def factors(rng, accumulator):
    pairs = [(accumulator, accumulator)]
    if accumulator == F32:
        pairs += [(F32, F32), (BF16, BF16), (F16, F16)]
    if accumulator in (S32, U32):
        pairs += [(x, y) for group in [(S8, U8), (S16, U16)] for x in group for y in group]
    return rng.choice(pairs)


class Writer:
    """Writes statements and, in step, evaluates them."""

    def __init__(self, rng, gpu_share):
        self.rng = rng
        self.program = program = start(rng, gpu_share)
        self.by_rows = rng.random() < 0.1
        if self.by_rows:
            program.flags.append("-fmatrix-memory-layout=row-major")
        if rng.random() < 0.15 and "-ffp-model=strict" not in program.flags:
            program.flags.append("-ffast-math")
        largest = rng.choice([4, 9] if program.is_gpu else [4, 9, 9, 20, 40, 70])
        self.sizes = [rng.choice([1, 2, 4, 8, 16, 32][:largest.bit_length()])
                      if rng.random() < 0.3 else rng.randint(1, largest) for _ in range(3)]
        self.types, self.matrices = {}, []

    def size(self):
        return self.rng.choice(self.sizes)

    def type(self, element, rows, columns):
        key = element, rows, columns
        if key not in self.types:
            self.types[key] = f"t{len(self.types)}"
            self.program.head.append(f"typedef {element.name} {self.types[key]} "
                                     f"__attribute__((matrix_type({rows}, {columns})));")
        return self.types[key]

    def array(self, element, count, small=False):
        low, high = (-1, 1) if element.size == 2 and element.digits else \
            (0, 3) if small else (-4, 4) if element.digits else element.span
        return self.program.memory.add(element, [self.rng.randint(low, high) for _ in range(count)])

    def place(self, element, rows, columns, small=False):
        """A matrix in memory, often one used before: its text, array and element indices."""
        key = element, rows, columns
        known = [place for shape, place in self.matrices if shape == key]
        if known and not small and self.rng.random() < 0.5:
            return self.rng.choice(known)
        array = self.array(element, rows * columns, small)
        indices = [[r * columns + c if self.by_rows else c * rows + r for c in range(columns)]
                   for r in range(rows)]
        place = f"(*({self.type(*key)} *)(m + {array.offset}))", array, indices
        self.matrices.append((key, place))
        return place

    def strided(self, element, rows, columns):
        """As `place`, with the texts of a pointer and of a stride, constant or not."""
        stride = rows + self.rng.choice([0, 1, 5])
        array = self.array(element, (columns - 1) * stride + rows)
        return (array.pointer, self.number(stride), array,
                [[c * stride + r for c in range(columns)] for r in range(rows)])

    def number(self, value):
        if self.rng.random() < 0.5:
            return str(value)
        return "*" + self.program.memory.add(S32, [value]).pointer

    def hide(self, call):
        return hide(self.rng, self.program, call)

    def checked(self, text, element, rows, bound=None):
        if not element.digits:
            return Value(text, element, each(element.round, rows))
        if max(max(map(abs, row)) for row in bound or rows) > 1 << element.digits:
            raise Inexact
        return Value(text, element, rows)

    def multiply_add(self, text, a, b, c):
        bound = c.element.digits and combine(
            add, product(each(abs, a.rows), each(abs, b.rows)), each(abs, c.rows))
        return self.checked(text, c.element, combine(add, product(a.rows, b.rows), c.rows), bound)

    def leaf(self, element, rows, columns, small=False):
        if self.by_rows or small or self.rng.random() < 0.75:
            text, array, indices = self.place(element, rows, columns, small)
        else:
            pointer, stride, array, indices = self.strided(element, rows, columns)
            text = f"__builtin_matrix_column_major_load({pointer}, {rows}, {columns}, {stride})"
        return Value(text, element, each(array.values.__getitem__, indices))

    def expression(self, element, rows, columns, depth):
        rng, inner = self.rng, self.size()
        if depth == 0:
            return self.leaf(element, rows, columns)

        def operand(element=element, rows=rows, columns=columns):
            return self.expression(element, rows, columns, rng.choice([0, 0, depth - 1]))

        kind = rng.choice(["builtin"] * 4 + ["*", "*", "+", "-", "scale", "transpose", "cast"])
        if kind == "builtin":
            x, y = factors(rng, element)
            a, b, c = operand(x, rows, inner), operand(y, inner, columns), operand()
            call = f"__builtin_matrix_multiply_add({a.text}, {b.text}, {c.text})"
            return self.multiply_add(self.hide(call) if rng.random() < 0.2 else call, a, b, c)
        if kind == "*":
            a, b = operand(element, rows, inner), operand(element, inner, columns)
            return self.multiply_add(f"({a.text} * {b.text})", a, b,
                                     Value("", element, [[0] * columns] * rows))
        if kind in "+-":
            a, b = operand(), operand()
            return self.checked(f"({a.text} {kind} {b.text})", element,
                                combine(add if kind == "+" else sub, a.rows, b.rows),
                                combine(add, each(abs, a.rows), each(abs, b.rows)))
        if kind == "scale":
            a, factor = operand(), rng.choice([2, 3])
            return self.checked(f"(({element.name}){self.number(factor)} * {a.text})", element,
                                each(lambda x: x * factor, a.rows))
        if kind == "transpose":
            a = operand(element, columns, rows)
            return Value(f"__builtin_matrix_transpose({a.text})", element,
                         list(map(list, zip(*a.rows))))
        source = rng.choice(ALL)
        a = self.leaf(source, rows, columns, small=True)
        if source.digits and not element.digits and element.span[0] == 0 and \
                min(map(min, a.rows)) < 0:
            raise Inexact
        return self.checked(f"(({self.type(element, rows, columns)}){a.text})", element, a.rows)

    def accumulation(self, element, rows, columns):
        """A local accumulator, carried through a loop."""
        (x, y), inner, trips = factors(self.rng, element), self.size(), self.rng.randint(0, 3)
        a, b = self.leaf(x, rows, inner), self.leaf(y, inner, columns)
        total = self.leaf(element, rows, columns)
        step = f"s = __builtin_matrix_multiply_add({a.text}, {b.text}, s)"
        if x == y == element and self.rng.random() < 0.4:
            step = f"s += {a.text} * {b.text}"
        text = (f"({{ {self.type(element, rows, columns)} s = {total.text}; "
                f"for (int i = 0; i < {self.number(trips)}; ++i) {step}; s; }})")
        for _ in range(trips):
            total = self.multiply_add("", a, b, total)
        return Value(text, element, total.rows)

    def statement(self, element):
        rng, rows, columns = self.rng, self.size(), self.size()
        value = (self.accumulation(element, rows, columns) if rng.random() < 0.15 else
                 self.expression(element, rows, columns, rng.choice([1, 1, 2, 3])))
        if not self.by_rows and rng.random() < 0.2:
            pointer, stride, array, indices = self.strided(element, rows, columns)
            line = f"__builtin_matrix_column_major_store({value.text}, {pointer}, {stride});"
        else:
            text, array, indices = self.place(element, rows, columns)
            line = f"{text} = {value.text};"
            if rng.random() < 0.2:
                line = f"{text} += {value.text};"
                old = each(array.values.__getitem__, indices)
                value = self.checked("", element, combine(add, old, value.rows))
            elif rng.random() < 0.1:
                r, c = rng.randrange(rows), rng.randrange(columns)
                line = f"{text}[{self.number(r)}][{c}] = ({value.text})[{r}][{self.number(c)}];"
                indices, value.rows = [[indices[r][c]]], [[value.rows[r][c]]]
        combine(array.values.__setitem__, indices, value.rows)
        self.program.body.append(line)


def well_formed(rng):
    while True:
        writer = Writer(rng, gpu_share=0.12)
        element = rng.choice(ALL + [F32] * 6 + [F64, S32] * 2)
        try:
            for _ in range(rng.choice([1, 1, 2, 3])):
                writer.statement(element)
        except Inexact:
            continue
        if writer.program.is_gpu and rng.random() < 0.7:
            writer.program.verdict = "compiles"
        return writer.program


def ill_formed(rng):
    writer = Writer(rng, gpu_share=0.3)
    program, element = writer.program, rng.choice(ALL)
    m, n, k = writer.sizes
    x, y = factors(rng, element)
    shapes = [[x, m, k], [y, k, n], [element, m, n]]
    fault = rng.choice(["shape", "shape", "element", "operand", "count", "address", "operator"])
    if fault == "shape":
        rng.choice(shapes)[rng.randint(1, 2)] += rng.choice([1, 16])
    if fault == "element":
        shapes[rng.randrange(2)][0] = F64 if element != F64 else rng.choice([F32, S32, BF16])
    operands = [writer.place(*shape)[0] for shape in shapes]
    if fault == "operand":
        operands[rng.randrange(3)] = rng.choice(
            ["1", "1.0f", "m", '"text"', "&" + operands[0], "(void)0", "run"])
    if fault == "count":
        operands = (operands * 2)[:rng.choice([0, 1, 2, 4, 6])]
    text = f"__builtin_matrix_multiply_add({', '.join(operands)})"
    if fault == "address":
        text = rng.choice(["&", "(void *)", "!"]) + "__builtin_matrix_multiply_add"
    if fault == "operator":
        text = rng.choice(["({0} % {0})", "({0} < {0})", "(!{0})", "(~{0})", "({0} && 1)",
                           "({0} ? 1 : 2)", "{0}[{1}][0]", "{0}[0][-1]", "{0}[0.5][0]",
                           "(&{0}[0][0])", "({0} << 1)", "((int){0})"]).format(text, m)
    program.body.append(f"(void){hide(rng, program, text)};{BAD}")
    program.verdict = "refused"
    return program


FAMILIES = {"matrix": (well_formed, 28), "bad-matrix": (ill_formed, 17)}
