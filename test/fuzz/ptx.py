"""Generates inline PTX from seeds, for the simulator. See docs/testing.md.

A good statement must give what the PTX ISA's pseudo-code gives, however it is spelled. A damaged
one must run or be reported, and never crash or hang the simulator.
"""
import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ptx_reference import INSTRUCTIONS

STATEMENTS_FOR_A_SEED = 60
OTHERS = [
    "ld.global.v2.u32 {%0, %1}, [%2+8];", "st.shared::cta.u16 [%3], %1;",
    "atom.relaxed.cta.global.cas.b32 %0, [%2], %1, 5;", "red.add.noftz.f16x2 [%2], %1;",
    "{ .reg .pred p; shfl.sync.bfly.b32 %0|p, %1, 1, 31, -1; vote.sync.ballot.b32 %1, !p, -1; }",
    "{ .reg .f16 a, b; mov.b32 {a, b}, %1; fma.rn.relu.f16 a, a, b, b; cvt.rzi.s32.f16 %0, a; }",
    "cvt.rn.satfinite.bf16x2.f32 %0, 0f3F800000, -1.5e3;", "set.ltu.u32.f16x2 %0, %0, %1;",
    "mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%0}, {%1}, {%0, 0};",
    "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%3];",
    "wmma.load.a.sync.aligned.row.m16n16k16.s8 {%0, %1}, [%2], 16;",
    "cp.async.cg.shared.global [%3], [%2], 16, 8; cp.async.commit_group; cp.async.wait_group 0;",
    "{ .reg .pred p; mbarrier.init.shared.b64 [%3], 1; mbarrier.arrive.shared.b64 _, [%3];"
    " L: mbarrier.try_wait.parity.shared.b64 p, [%3], 0; @!p bra L; }",
    "cp.async.bulk.global.shared::cta.bulk_group [%2], [%3], 32; cp.async.bulk.commit_group;",
    "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%2, {%0}], [%3];",
    "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%3], %1, [%3+8];",
    "tensormap.replace.tile.global_dim.global.b1024.b32 [%2], 1, %1;",
    "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%0, %1},"
    " {%0, %1, %0, %1}, 64, 1, 1, 1, 0; wgmma.commit_group.sync.aligned;",
    "{ .reg .pred p; bar.red.popc.u32 %0, 1, 128, p; elect.sync _|p, -1; }",
    "mapa.shared::cluster.u32 %0, %3, 0; fence.proxy.async; setmaxnreg.dec.sync.aligned.u32 40;",
    "{ .reg .b64 r<4>; cvta.shared.u64 r3, %3; mov.u32 %0, %%tid.x; add.cc.u32 %0, %0, %1; }",
]


def number(rng, value, bits):
    signed = value - (value >> bits - 1 << bits)
    part = rng.randrange(100)
    return rng.choice([str(signed), f"{value:#x}", f"0X{value:X}U", f"0{value:o}", f"{value:#b}",
                       f"({signed >> 8} * 256 + {value & 255})", f"~({~signed ^ part} ^ {part})"])


def good_statement(rng):
    """Its text, and what it leaves in %0."""
    opcode, result_bits, operand_bits, function = rng.choice(INSTRUCTIONS)
    values = [rng.choice([0, 1, -1, 1 << bits - 1, rng.randrange(70), rng.getrandbits(bits),
                          rng.getrandbits(bits)]) % (1 << bits) for bits in operand_bits]
    if opcode.startswith(("div", "rem")) and values[1] in (0, (1 << operand_bits[1]) - 1):
        values[1] = 7
    if opcode.startswith(("bfe", "bfi.", "lop3")):
        values[-1] %= 256
    if opcode.startswith(("bfe", "bfi.")):
        values[-2] %= 256
    prefix = rng.choice(["r", "%%r", "_x", "$t"])
    lines, operands = [], []
    for index, (value, bits) in enumerate(zip(values, operand_bits)):
        operands.append(number(rng, value, bits))
        if not (opcode == "lop3.b32" and index == 3) and (index == 0 or rng.random() < 0.7):
            lines += [f".reg .b{bits} {prefix}{index};",
                      f"mov.b{bits} {prefix}{index}, {operands[-1]};"]
            operands[-1] = f"{prefix}{index}"
    is_run = rng.random() < 0.85
    instruction = f"{opcode} d, {', '.join(operands)};"
    lines += [f".reg .b{result_bits} d; .reg .pred p<2>; mov.b{result_bits} d, 99;",
              f"setp.ne.u32 p0|p1, {is_run:d}, 0;",
              rng.choice([f"@p0 {instruction}", f"@!p1 {instruction}",
                          f"@p1 bra past; {{ .reg .pred p0; {instruction} }} past:"]),
              f"cvt.u64.u{result_bits} %0, d;"]
    text = "{" + "".join(line + rng.choice([" ", "\\n\\t", " /* ; } */", " // {\\n"])
                         for line in lines) + "}"
    return text, function(*values) % (1 << result_bits) if is_run else 99


def damage(rng, text):
    def tokens_of(text):
        return re.findall(r"%%\w+|%\d|\.?\w+(?:::\w+)*|\S| ", text)
    tokens = tokens_of(text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(tokens))
        others = tokens_of(rng.choice(OTHERS)) + ["0", "-1", "4294967295", "(", "/", "_", ".b128",
                                                  ".pred", ".v4", ".f64", ".b1", ".e4m3x2"]
        if rng.random() < 0.7:
            # One of the same kind gets further into the simulator.
            others = [t for t in others if (t[0] == ".") == (tokens[at][0] == ".")]
        tokens[at:at + rng.choice([0, 1, 1, 1, 2])] = rng.choice([[], [rng.choice(others)],
                                                                  [rng.choice(others)]])
    # A space keeps a digit from joining an operand's number.
    return "".join(token + " " * bool(re.fullmatch(r"%\d", token)) for token in tokens)


def check_good(rng, source):
    statements = [good_statement(rng) for _ in range(3 * STATEMENTS_FOR_A_SEED)]
    source.write_text("__global__ void all(unsigned long long *out) {\n" + "".join(
        f'  asm("{text}" : "=l"(out[{i}]));\n' for i, (text, _) in enumerate(statements)) + f"""}}
int main() {{
  unsigned long long *out;
  cudaMallocManaged(&out, 8 * {len(statements)});
  all<<<1, 1>>>(out);
  for (int i = 0; i < {len(statements)}; ++i)
    printf("%llu\\n", out[i]);
}}""")
    printed = subprocess.check_output(["tessera-sim", "--arch=sm_90", source], text=True).split()
    yield from (f"{text} gives {int(got):#x}, not {wanted:#x}"
                for (text, wanted), got in zip(statements, printed, strict=True)
                if int(got) != wanted)
    if shutil.which("ptxas"):
        ptx = "".join(text.replace("%0", "out").replace("%%", "%").replace("\\n", "\n")
                      .replace("\\t", "") for text, _ in statements)
        source.write_text(".version 8.0\n.target sm_90\n.address_size 64\n"
                          f".entry all() {{ .reg .b64 out; {ptx} }}\n")
        if subprocess.run(["ptxas", "-arch=sm_90", source, "-o", f"{source}.o"]).returncode:
            yield "ptxas refuses a good statement"


def check_damaged(rng, source):
    texts = [damage(rng, rng.choice(OTHERS) if rng.random() < 0.7 else
                    re.sub(r"/\*.*?\*/|// {|\\.", " ", good_statement(rng)[0]))
             for _ in range(STATEMENTS_FOR_A_SEED)]
    source.write_text("".join(f"""__global__ void k{i}(int *g) {{
  __shared__ uint4 s[128];
  s[threadIdx.x] = {{}};
  __syncthreads();
  int x = g[0], y = g[1];
  asm volatile("{text}" : "+r"(x), "+r"(y) : "l"(g), "r"(int(__cvta_generic_to_shared(s))));
  g[64 + threadIdx.x] = x + y;
}}
""" for i, text in enumerate(texts)) + f"""int main(int, char **argv) {{
  void (*kernels[])(int *) = {{{", ".join(f"k{i}" for i in range(len(texts)))}}};
  int *g;
  cudaMalloc(&g, 1024), cudaMemset(g, 0, 1024);
  kernels[atoi(argv[1])]<<<1, 128>>>(g);
}}""")
    program = source.with_suffix("")
    flags = rng.choice([[], ["-O0"], ["--no-races", "--no-unwritten"], ["--profile"]])
    subprocess.run(["tessera-sim", "--arch=sm_90a", *flags, source, "-o", program], check=True)
    for i, text in enumerate(texts):
        run = subprocess.run([program, str(i)], capture_output=True, text=True, timeout=120)
        if run.returncode not in (0, 70) or "bad pointer" in run.stderr:
            yield f"{text} ends with {run.returncode}: {run.stderr}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="how many seeds")
    parser.add_argument("--keep", type=Path, default=Path(), help="a folder for what fails")
    args = parser.parse_args()
    failed = 0
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, "program.cu")
        for seed in range(args.first, args.first + args.count):
            try:
                problems = list([check_good, check_damaged][seed % 2](random.Random(seed), source))
            except subprocess.SubprocessError as error:
                problems = [str(error)]
            if problems:
                failed += 1
                print(f"== seed {seed}", *problems, sep="\n", flush=True)
                args.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, args.keep / f"seed{seed}.cu")
    print(f"{args.count} programs, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
