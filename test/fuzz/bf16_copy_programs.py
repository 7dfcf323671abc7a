"""Programs in two files that only copy bf16 values, so that every bit must arrive.

The linked machine code is run, or else searched for instructions that would change a value.
"""
import re
from pathlib import Path
from random import Random
from typing import Callable

from elements import S32, U16
from judge import Fault, Judge, can_run, target_flags
from program import AMD, Program, start

# Subnormals, signalling NaNs, and numbers whose bits would be those of a signalling `half`.
FRAGILE = [0x0001, 0x807f, 0x0040, 0x7f81, 0xffa5, 0x7fc1, 0x8000, 0x7c01, 0xfd00]
ALTERS = re.compile(r"\b(v?cvt\w*|v_(?:mul|max|cvt)_\w*f32\w*|b?fcvt\w*)\b")
GPUS = ["gfx700"] * 6 + ["gfx803", "gfx950", "gfx1100", "gfx1201"]

# An expression, and the bits of its value.
Value = tuple[str, int]


class Writer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.program = start(rng, gpu_share=0.25, gpus=GPUS, may_be_c=False)
        self.library: list[str] = []
        self.serial = 0
        self.forms: list[Callable[[int], Value]] = [
            self.choice, self.choice, self.argument, self.argument, self.packed, self.packed,
            self.loop, self.variable, self.variadic]
        if not self.program.is_gpu:
            self.forms += [self.unwinding, self.unwinding, self.tail_call]

    def name(self) -> str:
        self.serial += 1
        return f"n{self.serial}"

    def number(self, limit: int) -> tuple[str, int]:
        """An integer that the compiler cannot know."""
        value = self.rng.randrange(limit)
        return f"*{self.program.memory.add(S32, [value]).pointer}", value

    def function(self, result: str, parameters: str, body: str) -> str:
        """Defines a function in either file, and returns a way to call it."""
        name, rng = self.name(), self.rng
        signature = f"{result} {name}({parameters})"
        definition = f"{rng.choice(['', '__attribute__((noinline)) '])}{signature} {{ {body} }}"
        self.program.head.append(signature + ";")
        if rng.random() < 0.6:
            self.library.append(definition)
        else:
            self.program.head += ["#ifndef LIBRARY", definition, "#endif"]
        return f"({{ auto *volatile p = {name}; p; }})" if rng.random() < 0.15 else name

    def value(self, depth: int) -> Value:
        if depth > 0:
            return self.rng.choice(self.forms)(depth - 1)
        bits = self.rng.choice([*FRAGILE, self.rng.getrandbits(16)])
        if self.rng.random() < 0.15:
            return f"__builtin_bit_cast(__bf16, (unsigned short){bits})", bits
        return f"*(__bf16 *){self.program.memory.add(U16, [bits]).pointer}", bits

    def values(self, count: int, depth: int) -> tuple[list[str], list[int]]:
        deep = self.rng.sample(range(count), min(count, 2))
        made = [self.value(depth if index in deep else 0) for index in range(count)]
        return [text for text, _ in made], [bits for _, bits in made]

    def choice(self, depth: int) -> Value:
        (first, second), bits = self.values(2, depth)
        condition, index = self.number(2)
        return f"({condition} ? {second} : {first})", bits[index]

    def argument(self, depth: int) -> Value:
        count = self.rng.choice([1, 2, 3, 10, 34])
        texts, bits = self.values(count, depth)
        which, index = self.number(count)
        cases = "".join(f"case {i}: return x{i}; " for i in range(1, count))
        call = self.function("__bf16", "int i" + "".join(f", __bf16 x{i}" for i in range(count)),
                             f"switch (i) {{ {cases}default: return x0; }}")
        return f"{call}({which}, {', '.join(texts)})", bits[index]

    def packed(self, depth: int) -> Value:
        """One element of a vector or a structure that a function has chosen."""
        rng, kind = self.rng, self.name()
        count = rng.choice([1, 2, 3, 4, 5, 8, 16, 19])
        definition, member = rng.choice([
            (f"typedef __bf16 {kind} __attribute__((ext_vector_type({count})));", ""),
            (f"struct {kind} {{ __bf16 x[{count}]; }};", ".x"),
            (f"struct {kind} {{ __bf16 x[{count}]; {rng.choice(['int', 'float'])} y; }};", ".x")])
        self.program.head.append(definition)
        texts, bits = self.values(count, depth)
        which, index = self.number(count)
        condition, is_kept = self.number(2)
        call = self.function(kind, f"int keep, {kind} a", f"return keep ? a : {kind}{{}};")
        return (f"{call}({condition}, {kind}{{{', '.join(texts)}}}){member}"
                f"[{rng.choice([which, index])}]", bits[index] if is_kept else 0)

    def loop(self, depth: int) -> Value:
        texts, bits = self.values(3, depth)
        count, turns = self.number(6)
        call = self.function("__bf16", "int n, __bf16 a, __bf16 b, __bf16 c",
                             "while (n--) { __bf16 t = a; a = b; b = c; c = t; } return a;")
        return f"{call}({count}, {', '.join(texts)})", bits[turns % 3]

    def variable(self, depth: int) -> Value:
        """A value that goes through memory, which link-time optimisation may remove."""
        (first, second), bits = self.values(2, depth)
        condition, index = self.number(2)
        store = self.rng.choice([
            "*to = x;", "__builtin_memcpy(to, &x, 2);", "*(volatile __bf16 *)to = x;",
            f"asm(\"\" : \"+{'v' if self.program.is_gpu else 'r'}\"(x)); *to = x;",
            *["__bf16 old; __atomic_exchange(to, &x, &old, 0);"] * (not self.program.is_gpu)])
        call = self.function("void", "int c, __bf16 *to, __bf16 x", f"if (c) {{ {store} }}")
        name = self.name()
        return (f"({{ __bf16 {name} = {first}; {call}({condition}, &{name}, {second}); {name}; }})",
                bits[index])

    def variadic(self, depth: int) -> Value:
        texts, bits = self.values(self.rng.choice([1, 3, 10]), depth)
        which, index = self.number(len(texts))
        call = self.function(
            "__bf16", "int n, ...",
            "__builtin_va_list all; __builtin_va_start(all, n); __bf16 x; "
            "do x = __builtin_va_arg(all, __bf16); while (n--); __builtin_va_end(all); return x;")
        return f"{call}({which}, {', '.join(texts)})", bits[index]

    def unwinding(self, depth: int) -> Value:
        texts, bits = self.values(2, depth)
        condition, index = self.number(2)
        inner = self.function("__bf16", "int c, __bf16 x", "if (c) throw 0; return x;")
        call = self.function("__bf16", "int c, __bf16 a, __bf16 b",
                             f"try {{ return {inner}(c, a); }} catch (int) {{ return b; }}")
        return f"{call}({condition}, {', '.join(texts)})", bits[index]

    def tail_call(self, depth: int) -> Value:
        texts, bits = self.values(2, depth)
        inner = self.function("__bf16", "__bf16 a, __bf16 b", "return a;")
        call = self.function("__bf16", "__bf16 a, __bf16 b",
                             f"[[clang::musttail]] return {inner}(b, a);")
        return f"{call}({', '.join(texts)})", bits[1]


def compile_both(judge: Judge, program: Program, name: str, stage: str) -> None:
    command = ["clang++", f"--config={judge.build}/tessera.cfg", "-fverify-intermediate-code",
               "-fno-crash-diagnostics", "-w", *target_flags(program.target), *program.flags,
               stage, "-xc++", name]
    judge.succeed(*command, "-DLIBRARY", "-o", "library")
    judge.succeed(*command, "-o", "main")


def inspect(code: str) -> None:
    if found := ALTERS.search(code):
        raise Fault(f"a copy goes through {found[0]}")


def check_gpu(judge: Judge, program: Program, name: str) -> str:
    """Reads assembly, since LLVM has no disassembler for gfx7."""
    files = ["main", "library"]
    if "-flto=full" in program.flags:
        compile_both(judge, program, name, "-c")
        judge.succeed("ld.lld", "-shared", f"-plugin-opt=mcpu={program.target}", "--lto-emit-asm",
                      *files, "-o", "linked")
        files = ["linked.lto.s"]
    else:
        compile_both(judge, program, name, "-S")
    for file in files:
        inspect(Path(judge.directory, file).read_text())
    return "inspected"


def check_cpu(judge: Judge, program: Program, name: str) -> str:
    flags = target_flags(program.target)
    driver = judge.driver(flags[0])
    compile_both(judge, program, name, "-c")
    built = judge.last
    judge.succeed("clang++", *flags, *program.flags, "-w", "-fuse-ld=lld", "main", "library",
                  driver, "-o", "program")
    if not can_run(program.target):
        code = judge.succeed("llvm-objdump", "-d", "program")
        judge.last = built
        inspect(code.decode())
        return "inspected"
    judge.last = built
    return judge.execute(program)


def copies(rng: Random) -> Program:
    writer = Writer(rng)
    program = writer.program
    for _ in range(rng.randint(1, 2)):
        text, bits = writer.value(rng.randint(1, 3))
        result = program.memory.add(U16, [0])
        result.values = [bits]
        program.body.append(f"*(__bf16 *){result.pointer} = {text};")
    program.flags += rng.choice([[], ["-flto=full"], ["-flto=thin"] * (not program.is_gpu)])
    if rng.random() < 0.15:
        program.flags.append("-fplugin-arg-tessera-bf16=native")
    if program.target in AMD and rng.random() < 0.5:
        program.flags.append("-fdenormal-fp-math=preserve-sign")
    program.text = "\n".join([
        *program.head, "#ifdef LIBRARY", *writer.library, "#else",
        'extern "C" __attribute__((visibility("default"))) void run(char *m) {',
        *program.body, "}", "#endif", ""])
    program.check = check_gpu if program.is_gpu else check_cpu
    return program


FAMILIES = {"bf16-copy": (copies, 3)}
