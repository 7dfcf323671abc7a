"""Programs of bf16 arithmetic and conversions, in which each step rounds once."""
import math
from operator import add, mul, sub

from elements import BF16, F16, F32, F64, S8, S16, S32, S64, U16, U32, U64
from program import start


def divide(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


OPERATORS = {"+": add, "-": sub, "*": mul, "/": divide}


def sample(rng, element):
    """Any value; often a tie of bf16, or next to one."""
    if rng.random() < 0.4:
        return element.unpack(rng.randbytes(element.size))
    if element == BF16:
        return BF16.round(rng.choice([rng.uniform(-4, 4), rng.uniform(0, 2e-38), 0, math.inf]))
    width = element.digits or 8 * element.size - 1
    tie = (2 * rng.randrange(128, 256) + 1) << rng.randint(0, max(width - 9, 0))
    return element.round(tie + rng.choice([-1, 0, 1]))


class Writer:
    def __init__(self, rng):
        self.rng = rng
        self.program = start(rng, gpu_share=0.25)
        self.count = rng.choice([1, 2, 3, 4, 7, 8, 16, 19])
        self.is_vector = rng.random() < 0.5

    def type(self, element):
        if not self.is_vector:
            return element.name
        return f"__typeof__({element.name} __attribute__((ext_vector_type({self.count}))))"

    def convert(self, text, source, element):
        if {source, element} == {F16, BF16} and not (self.is_vector or self.program.is_c):
            text = f"(float){text}"  # C++ has no cast between the two.
        if self.is_vector:
            return f"__builtin_convertvector({text}, {self.type(element)})"
        return f"(({element.name}){text})"

    def leaf(self, element):
        values = [sample(self.rng, element) for _ in range(self.count)]
        if element.digits and all(map(math.isfinite, values)) and self.rng.random() < 0.2:
            constant = f"(({element.name}){float(values[0]).hex()})"
            return f"(({self.type(element)}){constant})", values[:1] * self.count
        array = self.program.memory.add(element, values)
        if not self.is_vector:
            return f"{array.pointer}[i]", values
        return (f"({{ {self.type(element)} v; __builtin_memcpy(&v, {array.pointer}, "
                f"{self.count * element.size}); v; }})", values)

    def expression(self, depth):
        rng = self.rng
        if depth == 0 and rng.random() < 0.6:
            return self.leaf(BF16)
        if depth == 0:
            source = rng.choice([F16, F32, F64, S8, S16, U16, S32, U32, S64, U64])
            text, values = self.leaf(source)
            return self.convert(text, source, BF16), list(map(BF16.round, values))
        sign = rng.choice(list(OPERATORS))
        (a, xs), (b, ys) = (self.expression(rng.randrange(depth)) for _ in range(2))
        # A double holds enough digits for the second rounding to do no harm.
        return f"({a} {sign} {b})", [BF16.round(OPERATORS[sign](*pair)) for pair in zip(xs, ys)]

    def statement(self):
        text, values = self.expression(self.rng.randint(0, 3))
        element = self.rng.choice([BF16, BF16, F16, F32, F64, S32, S64])
        if not element.digits and not all(abs(x) < element.span[1] for x in values):
            element = F64
        array = self.program.memory.add(element, [0] * self.count)
        array.values = list(map(element.round, values))
        text = self.convert(text, BF16, element)
        self.program.body.append(
            f"{{ {self.type(element)} r = {text}; "
            f"__builtin_memcpy({array.pointer}, &r, {self.count * element.size}); }}"
            if self.is_vector else
            f"for (int i = 0; i < {self.count}; ++i) {array.pointer}[i] = {text};")


def well_formed(rng):
    writer = Writer(rng)
    for _ in range(rng.randint(1, 3)):
        writer.statement()
    if writer.program.is_gpu and rng.random() < 0.7:
        writer.program.verdict = "compiles"
    return writer.program


FAMILIES = {"bf16": (well_formed, 10)}
