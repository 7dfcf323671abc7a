#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles a file that does not use Tessera with and without it, and compares object and cost."""
import argparse
import filecmp
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT = 1.02


def seconds(command: list[str]) -> float:
    """The CPU time of a command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def instructions(command: list[str]) -> int:
    """How many instructions a command executes. Unlike time, this does not vary."""
    with tempfile.NamedTemporaryFile("r") as counts:
        subprocess.run(["valgrind", "--quiet", "--tool=cachegrind", "--cache-sim=no",
                        f"--cachegrind-out-file={counts.name}", *command],
                       check=True, stderr=subprocess.DEVNULL)
        return int(re.findall(r"^summary: (\d+)", counts.read(), re.MULTILINE)[0])


def compare(args: argparse.Namespace, level: str, directory: str) -> bool:
    """Prints one line of results, and returns whether they meet the target."""
    objects = f"{directory}/stock.o", f"{directory}/tessera.o"
    command = [args.clang, "-std=c++17", level, "-c", str(args.source), "-o"]
    stock, tessera = [*command, objects[0]], [*command, objects[1], f"--config={args.config}"]

    ratio = instructions(tessera) / instructions(stock)
    is_same = filecmp.cmp(*objects, shallow=False)
    pairs = [(seconds(stock), seconds(tessera)) for _ in range(args.rounds)]
    ratios = [second / first for first, second in pairs]
    print(f"{level}: {'same' if is_same else 'DIFFERENT'} object, instructions {ratio - 1:+.2%}, "
          f"time {statistics.median(ratios) - 1:+.1%} "
          f"({min(ratios) - 1:+.1%} to {max(ratios) - 1:+.1%}; "
          f"stock takes {min(first for first, _ in pairs):.1f} s)", flush=True)
    return is_same and ratio <= LIMIT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--config", default="build/tessera.cfg")
    parser.add_argument("--rounds", type=int, default=7, help="how many timed pairs")
    parser.add_argument("source", nargs="?", default=Path(__file__).with_name("Ordinary.cpp"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        return not all([compare(args, level, directory) for level in ["-O0", "-O2"]])


if __name__ == "__main__":
    sys.exit(main())
