"""Models the inner loop of one product on each CPU with llvm-mca, and prints a Markdown table.

Nothing is run or timed. The last column is what llvm-mca gives the loop's multiplications alone.
"""
import argparse
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ITERATIONS = 200
X86, ARM, RISCV = "x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu"
F32, BF16, S8, U8, S16 = "f32 f32 f32", "bf16 bf16 f32", "s8 s8 s32", "u8 s8 s32", "s16 s16 s32"


class Row(NamedTuple):
    triple: str
    cpu: str
    types: str
    instruction: str
    # The multiply-adds of one instruction on this CPU.
    terms: int


ROWS = [
    Row(X86, "alderlake", S8, "vpdpbusd", 32),
    Row(X86, "arrowlake", S8, "vpdpbssd", 32),
    Row(X86, "sapphirerapids", U8, "vpdpbusd", 64),
    Row(ARM, "neoverse-n1", F32, "fmla", 4),
    Row(ARM, "neoverse-n1", S16, "smlal", 4),
    Row(ARM, "neoverse-n1", S8, "sdot", 16),
    Row(ARM, "neoverse-n2", S8, "smmla", 32),
    Row(ARM, "neoverse-n2", BF16, "bfmmla", 16),
    Row(ARM, "neoverse-v1", F32, "fmla", 8),
    Row(ARM, "neoverse-v1", S8, "smmla", 64),
    Row(ARM, "neoverse-v1", BF16, "bfmmla", 32),
    Row(ARM, "neoverse-v2", F32, "fmla", 4),
    Row(ARM, "neoverse-v2", U8, "usmmla", 32),
    Row(ARM, "neoverse-v2", BF16, "bfmmla", 16),
    Row(ARM, "a64fx", F32, "fmla", 16),
    Row(ARM, "a64fx", S8, "sdot", 64),
    Row(RISCV, "spacemit-x60", F32, "vfmacc", 16),
    Row(RISCV, "spacemit-x60", S8, "vwmacc", 16),
    Row(RISCV, "sifive-p670", F32, "vfmacc", 8),
    Row(RISCV, "sifive-p670", S16, "vwmacc", 8),
]


def run(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def compile_product(row: Row, config: Path, flags: list[str]) -> list[str]:
    """Returns the labels and instructions of product.c."""
    types = [f"-D{name}={element}" for name, element in zip("ABC", row.types.split())]
    cpu = f"-march={row.cpu}" if row.triple == X86 else f"-mcpu={row.cpu}"
    text = run(["clang", f"--config={config}", f"--target={row.triple}", cpu, "-O2", "-S",
                "-fno-verbose-asm", *types, *flags, str(HERE / "product.c"), "-o", "-"])
    return [line.strip() for line in text.splitlines() if re.match(r"\S+:$|\s+[a-z{]", line)]


def multiplies(row: Row, line: str) -> bool:
    return re.match(rf"({{vex}}\s+)?{row.instruction}2?\b", line) is not None


def inner_loop(row: Row, lines: list[str]) -> tuple[int, int]:
    """Finds the loop of one block with the most multiplications, and then the least else."""
    loops, start = [], 0
    for index, line in enumerate(lines):
        if line.endswith(":"):
            start = index
        elif line.split()[-1] + ":" == lines[start]:
            count = sum(multiplies(row, each) for each in lines[start:index])
            loops.append((count, start - index, start + 1, index + 1))
    count, _, first, end = max(loops, default=(0, 0, 0, 0))
    if not count:
        raise SystemExit(f"{row.cpu} has no loop with {row.instruction} for {row.types}")
    return first, end


def cycles(row: Row, loop: list[str]) -> float:
    report = run(["llvm-mca", f"-mtriple={row.triple}", f"-mcpu={row.cpu}",
                  f"-iterations={ITERATIONS}"], "\n".join(loop) + "\n")
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / ITERATIONS


def model(row: Row, config: Path, flags: list[str]) -> list[str]:
    lines = compile_product(row, config, flags)
    first, end = inner_loop(row, lines)
    loop = lines[first:end]
    # RISC-V's timings depend on the type of vector that was last set.
    setting = [line for line in lines[:first] if line.startswith("vset")][-1:]
    products = [line for line in loop if multiplies(row, line)]
    for line in loop[:loop.index(products[0])]:
        setting = [line] if line.startswith("vset") else setting
    terms = len(products) * row.terms
    whole = cycles(row, loop if any(line.startswith("vset") for line in loop) else setting + loop)
    a, b, _ = row.types.split()
    return [row.cpu, a if a == b else f"{a} × {b}", f"`{row.instruction}`",
            f"{len(products)} of {len(loop)}", f"{terms / whole:.1f}",
            f"{terms / cycles(row, setting + products):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=HERE.parents[1] / "build" / "tessera.cfg")
    parser.add_argument("--only", default="", help="a pattern for the names of CPUs")
    parser.add_argument("flags", nargs="*", help="more flags for Clang, after --")
    options = parser.parse_args()
    print("| CPU | Factors | Instruction | Share of the loop | Multiply-adds a cycle | Alone |")
    print("|---|---|---|---:|---:|---:|")
    for row in ROWS:
        if re.search(options.only, row.cpu):
            print("|", " | ".join(model(row, options.config, options.flags)), "|", flush=True)


if __name__ == "__main__":
    main()
