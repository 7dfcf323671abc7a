"""PTX's integer instructions on Python's integers, after the ISA's pseudo-code.

Each entry of INSTRUCTIONS has the opcode, the bits of the result and of each operand, and a
function from the operands' bits to the result.
"""
import operator

INSTRUCTIONS = []


def bit(x, i):
    return x >> i & 1


def from_bits(bits):
    return sum(b << i for i, b in enumerate(bits))


def value(x, kind, bits):
    x %= 1 << bits
    return x - (bit(x, bits - 1) << bits) * (kind == "s")


def clamp(x, kind, bits):
    least = -(1 << bits - 1) * (kind == "s")
    return max(least, min(x, least + (1 << bits) - 1))


def quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def add(opcode, result, operands, function):
    INSTRUCTIONS.append((opcode, result, operands, function))


def add_arithmetic(kind, n):
    def typed(name, function, operands=(n, n), result=n):
        add(f"{name}.{kind}{n}", result, operands, lambda *xs: function(*(
            value(x, kind, bits) for x, bits in zip(xs, operands))))

    for name, function in {
        "add": operator.add, "sub": operator.sub, "min": min, "max": max, "mul.lo": operator.mul,
        "mul.hi": lambda a, b: a * b >> n, "div": quotient,
        "rem": lambda a, b: a - quotient(a, b) * b,
    }.items():
        typed(name, function)
    typed("mad.hi", lambda a, b, c: (a * b >> n) + c, (n, n, n))
    typed("sad", lambda a, b, c: abs(a - b) + c, (n, n, n))
    typed("shr", lambda a, b: a >> min(b % 2**32, n), (n, 32))
    for name in ["eq", "ne", "lt", "le", "gt", "ge"]:
        typed(f"set.{name}.u32", lambda a, b, f=getattr(operator, name): -f(a, b), result=32)
    if kind == "s":
        typed("abs", abs, (n,))
        typed("neg", operator.neg, (n,))
    if n < 64:
        typed("mad.wide", lambda a, b, c: a * b + c, (n, n, 2 * n), 2 * n)
    for to in ["s8", "u8", "s16", "u16"] * (n > 16):
        typed(f"cvt.sat.{to}", lambda a, to=to: clamp(a, to[0], int(to[1:])), (n,), 32)
        typed(f"cvt.{to}", lambda a, to=to: value(a, to[0], int(to[1:])), (n,), 32)
    if n == 16:
        return

    def extract(a, start, length):
        sign = bit(a, min(start + length - 1, n - 1)) if kind == "s" and length else 0
        return from_bits(bit(a, start + i) if i < length and start + i < n else sign
                         for i in range(n))
    typed("bfe", extract, (n, 32, 32))
    typed("bfind", lambda a: max(a, ~a).bit_length() - 1, (n,), 32)
    typed("bfind.shiftamt", lambda a: n - max(a, ~a).bit_length() if max(a, ~a) else -1, (n,), 32)
    if n == 32:
        typed("mul24.hi", lambda a, b: value(a, kind, 24) * value(b, kind, 24) >> 16)
        typed("szext.wrap", lambda a, b: value(a, kind, b % 32) if b % 32 else 0)
        add(f"dp4a.{kind}32.u32", 32, (32,) * 3, lambda a, b, c: c + sum(
            value(a >> i, kind, 8) * value(b >> i, "u", 8) for i in range(0, 32, 8)))
        add(f"dp2a.hi.s32.{kind}32", 32, (32,) * 3, lambda a, b, c: c + sum(
            value(a >> 16 * i, "s", 16) * value(b >> 16 + 8 * i, kind, 8) for i in range(2)))
        add(f"cvt.pack.sat.{kind}8.s32.b32", 32, (32,) * 3, lambda a, b, c: c << 16 | sum(
            clamp(value(x, "s", 32), kind, 8) % 256 << at for x, at in [(a, 8), (b, 0)]))


def add_logic(n):
    for name in ["and", "or", "xor"]:
        add(f"{name}.b{n}", n, (n, n), getattr(operator, f"__{name}__"))
    add(f"not.b{n}", n, (n,), operator.invert)
    add(f"cnot.b{n}", n, (n,), operator.not_)
    add(f"shl.b{n}", n, (n, 32), lambda a, b: a << min(b, n))
    add(f"slct.b{n}.s32", n, (n, n, 32), lambda a, b, c: b if bit(c, 31) else a)
    if n > 16:
        add(f"popc.b{n}", 32, (n,), int.bit_count)
        add(f"clz.b{n}", 32, (n,), lambda a: n - a.bit_length())
        add(f"brev.b{n}", n, (n,), lambda a: from_bits(bit(a, n - 1 - i) for i in range(n)))
        add(f"bfi.b{n}", n, (n, n, 32, 32), lambda a, b, start, length: from_bits(
            bit(a, i - start) if 0 <= i - start < length else bit(b, i) for i in range(n)))


def permute(a, b, picks):
    return sum((value((b << 32 | a) >> 8 * (p & 7), "s", 8) >> (p & 8)) % 256 << 8 * i
               for i, p in enumerate(picks))


for width in [16, 32, 64]:
    add_arithmetic("s", width)
    add_arithmetic("u", width)
    add_logic(width)
add("add.sat.s32", 32, (32, 32), lambda a, b: clamp(value(a, "s", 32) + value(b, "s", 32), "s", 32))
add("lop3.b32", 32, (32,) * 4, lambda a, b, c, table: from_bits(
    bit(table, 4 * bit(a, i) + 2 * bit(b, i) + bit(c, i)) for i in range(32)))
add("shf.l.clamp.b32", 32, (32,) * 3, lambda a, b, n: (b << 32 | a) << min(n, 32) >> 32)
add("shf.r.wrap.b32", 32, (32,) * 3, lambda a, b, n: (b << 32 | a) >> n % 32)
add("bmsk.clamp.b32", 32, (32, 32), lambda a, b: from_bits(0 <= i - a < b for i in range(32)))
add("prmt.b32", 32, (32,) * 3, lambda a, b, c: permute(a, b, [c >> 4 * i & 15 for i in range(4)]))
for mode, pick in {
    "f4e": lambda c, i: c + i, "b4e": lambda c, i: (c - i) % 8, "rc8": lambda c, i: c,
    "ecl": max, "ecr": min, "rc16": lambda c, i: c % 2 * 2 + i % 2,
}.items():
    add(f"prmt.b32.{mode}", 32, (32,) * 3,
        lambda a, b, c, pick=pick: permute(a, b, [pick(c % 4, i) for i in range(4)]))
