"""Element types with exact arithmetic, and the memory that a program works on."""
import math
import struct
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Element:
    name: str
    code: str  # For `struct`; bf16 is the upper half of an "f".
    size: int
    digits: int = 0  # Of the significand; 0 for an integer.
    max_exponent: int = 0

    @property
    def span(self):
        """The least and the greatest value of an integer type."""
        low = -(1 << 8 * self.size - 1) if self.code.islower() else 0
        return low, low + (1 << 8 * self.size) - 1

    def round(self, value):
        """Wraps to an integer type; rounds to a floating one, to nearest even."""
        if not self.digits:
            return (int(value) - self.span[0]) % (1 << 8 * self.size) + self.span[0]
        if value == 0 or not math.isfinite(value):
            return float(value)
        exponent = value.bit_length() if isinstance(value, int) else math.frexp(value)[1]
        unit = Fraction(2) ** (max(exponent, 2 - self.max_exponent) - self.digits)
        rounded = round(Fraction(value) / unit) * unit
        overflows = abs(rounded) >= 2 ** (self.max_exponent + 1)
        return math.copysign(math.inf if overflows else rounded, value)

    def pack(self, value):
        return struct.pack(self.code, value)[-self.size:]

    def unpack(self, data):
        return struct.unpack(self.code, bytes(data).rjust(struct.calcsize(self.code), b"\0"))[0]


F16, BF16 = Element("_Float16", "e", 2, 11, 15), Element("__bf16", "f", 2, 8, 127)
F32, F64 = Element("float", "f", 4, 24, 127), Element("double", "d", 8, 53, 1023)
S8, U8 = Element("signed char", "b", 1), Element("unsigned char", "B", 1)
S16, U16 = Element("short", "h", 2), Element("unsigned short", "H", 2)
S32, U32 = Element("int", "i", 4), Element("unsigned", "I", 4)
S64, U64 = Element("long long", "q", 8), Element("unsigned long long", "Q", 8)
ALL = [F16, BF16, F32, F64, S8, U8, S16, U16, S32, U32, S64]


@dataclass
class Array:
    """`values` starts as the input; the reference updates it as the program should."""
    element: Element
    offset: int
    values: list

    @property
    def pointer(self):
        return f"(({self.element.name} *)(m + {self.offset}))"


class Memory:
    """Arrays, with gaps between them that the program must leave alone."""

    def __init__(self):
        self.input = bytearray()
        self.arrays = []

    def add(self, element, values, alignment=None):
        if self.input:
            self.input += b"\xa5" * (8 + -(len(self.input) + 8) % (alignment or element.size))
        self.arrays.append(Array(element, len(self.input), list(values)))
        self.input += b"".join(map(element.pack, self.arrays[-1].values))
        return self.arrays[-1]

    def difference(self, output):
        """Describes the first place where `output` is wrong. All NaNs, and both zeros, agree."""
        if len(output) != len(self.input):
            return f"{len(output)} bytes of output, not {len(self.input)}"
        rest = bytearray(output)
        for array in self.arrays:
            size = array.element.size
            for index, wanted in enumerate(array.values):
                place = slice(array.offset + index * size, array.offset + (index + 1) * size)
                got = array.element.unpack(output[place])
                if got != wanted and (got == got or wanted == wanted):
                    return f"{array.pointer}[{index}] is {got}, not {wanted}"
                rest[place] = self.input[place]
        return None if rest == self.input else "a write between the arrays"
