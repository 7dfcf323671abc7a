"""Kernels whose lanes part and meet again between wave-wide operations.

The whole wave reaches each operation, so every program is valid. But the same few conditions
recur on both sides of it, and often only some lanes use its result, which tempts the optimiser to
copy or sink it into a branch. The optimised kernel must write what the unoptimised one writes.
"""
from random import Random

from elements import BF16, F16, F32, F64, S8, S32
from judge import INPUTS, Fault, Judge
from program import AMD, NVIDIA, Program, start

# The elements of the operands and of the accumulator.
PRODUCTS = [(F16, F32), (F16, F16), (BF16, F32), (S8, S32), (S8, S32), (F64, F64)]
TILE = 16 * 16
MAX_DEPTH = 2


class Writer:
    """Each method that makes a statement returns its lines."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.program = program = start(rng, 1, rng.choice([NVIDIA, AMD]))
        program.flags = [flag for flag in program.flags if not flag.startswith("-O")]
        self.knows_layout = program.target != "sm_70"
        if program.target in ("sm_80", "sm_90") and rng.random() < 0.3:
            program.flags.append("-fplugin-arg-tessera-nvptx=wmma")
            self.knows_layout = False
        self.waves = rng.choice([1, 1, 2])
        program.lanes = self.waves * program.wave_size
        self.operand, self.total = rng.choice(PRODUCTS)
        self.conditions = [self.new_condition() for _ in range(rng.randint(1, 2))]

    def unknown(self, value: int) -> str:
        """`value`, where the compiler cannot see it."""
        return f"*{self.program.memory.add(S32, [value]).pointer}"

    def new_condition(self) -> str:
        limit = self.rng.randint(1, 31)
        return self.rng.choice([f"lane < {limit}", f"lane == {limit}", "lane % 2", "lane & 4",
                                f"lane >= {self.unknown(limit)}"])

    def condition(self) -> str:
        return self.rng.choice(["{}", "{}", "{}", "!({})"]).format(self.rng.choice(self.conditions))

    def lane_work(self) -> str:
        """Work of one lane. Its writes are its own, and do not commute."""
        element = f"{self.rng.choice('cccd')}.x[{self.rng.randrange(4)}]"
        return self.rng.choice([f"*own = *own * 3 + (int){element};"] * 3 +
                               [f"*own = *own * 3 + {self.rng.randint(1, 9)};", f"{element} += 1;"])

    def parting(self) -> list[str]:
        condition, work, other = self.condition(), self.lane_work(), self.lane_work()
        return [self.rng.choice([
            f"if ({condition}) {work}", f"if ({condition}) {work}",
            f"if ({condition}) {work} else {other}",
            f"for (int j = 0; j < lane % 3; ++j) {work}",
            f"for (int j = 0; j < 3; ++j) {{ {work} if ({condition}) break; {other} }}",
            f"switch (lane % 4) {{ case 0: {work} break; case 1: {other} }}",
            f"[&] {{ if ({condition}) return; {work} }}();"])]

    def operation(self) -> list[str]:
        choices = ["mma_sync(c, a, b, c);", "mma_sync(c, a, b, c);", "mma_sync(d, a, b, c);",
                   "mma_sync(c, a, b, d, true);", "multiply(c, a, b);",
                   "load_matrix_sync(a, in + 256, 16); mma_sync(c, a, b, c);",
                   "load_matrix_sync(b, staged, 16); mma_sync(d, a, b, d);",
                   "load_matrix_sync(c, tile, 16, mem_col_major);",
                   "store_matrix_sync(tile, c, 16, mem_row_major);"]
        if self.knows_layout:
            choices += ["transpose(c, c);", "reduce_rows(d, c, reduce_op::max);",
                        "reduce_cols(c, d, reduce_op::min);"]
        return [self.rng.choice(choices)]

    def ending(self) -> list[str]:
        """A last product, which is dead in the lanes that fail a condition."""
        condition = self.condition()
        use = "*own = *own * 3 + (int)c.x[0];"
        return [f"if ({condition}) ++*own;", "mma_sync(c, a, b, c);",
                self.rng.choice([f"if ({condition}) {use}", f"if (!({condition})) return; {use}"])]

    def uniform(self, depth: int) -> list[str]:
        """A branch or a loop that all lanes of a wave take alike."""
        rng, body = self.rng, self.block(depth + 1)
        test = rng.choice(["wave == 0", self.unknown(1), f"wave != {self.unknown(1)}"])
        if rng.random() < 0.4:
            return [f"if ({test}) {{", *body, *rng.choice([[], [], ["  return;"]]), "}"]
        # Lanes that skip the end of a trip still start the next one with the others.
        body += rng.choice([[], [f"  if ({test}) break;"],
                            [f"  if ({self.condition()}) continue;", "  " + self.lane_work()]])
        trips = rng.choice([2, self.unknown(rng.randint(1, 3))])
        return [f"for (int i = 0; i < {trips}; ++i) {{", *body, "}"]

    def block(self, depth: int) -> list[str]:
        lines = self.parting()
        for _ in range(self.rng.randint(1, 2)):
            nests = depth < MAX_DEPTH and self.rng.random() < 0.3
            lines += (self.uniform(depth) if nests else self.operation()) + self.parting()
        return ["  " * bool(depth) + line for line in lines]

    def write(self) -> Program:
        rng, program, operand = self.rng, self.program, self.operand.name
        inputs, tiles = (
            program.memory.add(element, [rng.randint(-1, 1) for _ in range(2 * TILE)], 32)
            for element in (self.operand, self.total))
        own = program.memory.add(S32, [0] * program.lanes)
        inlining = rng.choice(["", "__attribute__((noinline))"])
        program.head += [
            "#include <tessera/wmma.h>", "using namespace tessera::wmma;",
            f"using A = fragment<matrix_a, 16, 16, 16, {operand}, row_major>;",
            f"using B = fragment<matrix_b, 16, 16, 16, {operand}, col_major>;",
            f"using C = fragment<accumulator, 16, 16, 16, {self.total.name}>;",
            f"{program.function} {inlining} void multiply(C &c, A a, B b) {{",
            "  mma_sync(c, a, b, c);", "}"]
        program.body += [
            "int lane = threadIdx.x % wave_size, wave = threadIdx.x / wave_size;",
            f"auto *in = {inputs.pointer};", f"auto *tile = {tiles.pointer} + wave * {TILE};",
            f"auto *own = (unsigned *){own.pointer} + threadIdx.x;",
            f"alignas(32) __shared__ {operand} staged[{TILE}];",
            f"for (int i = threadIdx.x; i < {TILE}; i += blockDim.x) staged[i] = in[i];",
            "__syncthreads();", "A a; B b; C c, d;", "load_matrix_sync(a, in, 16);",
            f"load_matrix_sync(b, in + {TILE}, 16);", "fill_fragment(c, 1); fill_fragment(d, 2);",
            *self.block(0), *rng.choice([[], self.ending(), self.ending()])]
        program.check = compare_levels
        return program


def compare_levels(judge: Judge, program: Program, name: str) -> str:
    plain, optimised = (
        judge.succeed(judge.build / "bin" / "tessera-sim", f"--arch={program.target}", "-w",
                      "-fverify-intermediate-code", f"-I{INPUTS}", *program.flags, level,
                      "-Xarch_host", "-O0", name, data=program.memory.input)
        for level in ("-O0", "-O2"))
    if len(plain) != len(program.memory.input):
        raise Fault(f"{len(plain)} bytes of output, not {len(program.memory.input)}")
    if plain != optimised:
        raise Fault("-O0 and -O2 write different results")
    return "simulated"


def divergent(rng: Random) -> Program:
    return Writer(rng).write()


FAMILIES = {"divergent": (divergent, 1)}
