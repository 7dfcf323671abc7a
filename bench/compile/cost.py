#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures the processor time and the peak memory of compiles.

Each `*_cases.py` beside this file lists `SHAPES` and `SERIES`; case.py describes both.
Exits with status 1 if a shape passes a limit, or a series grows too fast.
"""

import argparse
import importlib
import os
import re
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from case import Series, Shape

HERE = Path(__file__).resolve().parent
MAX_SECONDS = 3
MAX_MEGABYTES = 500
GROWTH = 10
MAX_RATIO = 15
# A compile that stalls is stopped, and counts as a miss.
CAP_SECONDS = 20
CAP_BYTES = 4 << 30


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    succeeded: bool


def set_caps() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Bench:
    def __init__(self, compiler: Sequence[str], scratch: Path) -> None:
        self.compiler = compiler
        self.scratch = scratch
        self.misses = 0

    def compile(self, source: str, flags: Sequence[str]) -> Cost:
        path = self.scratch / "source"
        path.write_text(source)
        process = subprocess.Popen([*self.compiler, *flags, path, "-o", self.scratch / "output"],
                                   preexec_fn=set_caps)
        # Unlike Popen.wait, this gives the usage of the one process and of its children.
        _, process.returncode, usage = os.wait4(process.pid, 0)
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024,
                    process.returncode == 0)

    def verdict(self, is_within: bool, *costs: Cost) -> str:
        succeeded = all(cost.succeeded for cost in costs)
        self.misses += not (succeeded and is_within)
        return "FAILED" if not succeeded else "ok" if is_within else "MISSED"

    def shapes(self, shapes: Sequence[Shape]) -> None:
        heading("Shape", "Seconds", "MB", f"Within {MAX_SECONDS} s and {MAX_MEGABYTES} MB")
        for shape in shapes:
            cost = self.compile(shape.source, shape.flags)
            is_within = cost.seconds <= MAX_SECONDS and cost.megabytes <= MAX_MEGABYTES
            row(shape.name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}",
                self.verdict(is_within, cost))

    def series(self, all_series: Sequence[Series]) -> None:
        heading("Series", "n", "Seconds for n", f"For {GROWTH} n", "Ratio", f"Within {MAX_RATIO}")
        for series in all_series:
            small, large = (self.compile(series.source(size), series.flags)
                            for size in (series.size, GROWTH * series.size))
            ratio = large.seconds / small.seconds
            row(series.name, series.size, f"{small.seconds:.2f}", f"{large.seconds:.2f}",
                f"{ratio:.1f}", self.verdict(ratio <= MAX_RATIO, small, large))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build",
                        help="a build folder, or an installed tree")
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--only", default="", metavar="REGEX",
                        help="measure only the cases whose names match")
    options = parser.parse_args()

    wanted = re.compile(options.only)
    modules = [importlib.import_module(file.stem) for file in sorted(HERE.glob("*_cases.py"))]
    shapes = [case for m in modules for case in m.SHAPES if wanted.search(case.name)]
    series = [case for m in modules for case in m.SERIES if wanted.search(case.name)]
    if not shapes and not series:
        parser.error("no case has such a name")

    compiler = [options.clang, f"--config={options.build.resolve()}/tessera.cfg", "-w",
                "-fno-crash-diagnostics"]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(compiler, Path(scratch))
        if shapes:
            bench.shapes(shapes)
        if series:
            bench.series(series)
    print(f"\n{len(shapes) + len(series)} cases, {bench.misses} missed")
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
