#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures what the simulator's checks cost, on the example GEMM at 512 cubed."""
import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

GEMM = Path(__file__).parents[2] / "examples" / "gemm.cu"
MAX_RATIO = 3
MAX_MEGABYTES = 1000


def measure(simulator: list[str], arch: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command, its compile included."""
    start = time.monotonic()
    process = subprocess.Popen([*simulator, f"--arch={arch}", str(GEMM), "--", *["512"] * 3],
                               stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{simulator[0]} failed for {arch}")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("simulator", nargs="?", default="build/bin/tessera-sim")
    parser.add_argument("--baseline", metavar="SIMULATOR",
                        help="compare with this build, and not with the checks turned off")
    parser.add_argument("--rounds", type=int, default=3, help="how many timed pairs")
    args = parser.parse_args()
    baseline = [args.baseline] if args.baseline else [args.simulator, "--no-races",
                                                      "--no-unwritten"]
    print("| Target | Baseline | With the checks | Ratio | Peak memory |\n|---|---|---|---|---|")
    is_met = True
    for arch in ["sm_80", "gfx942", "gfx1100"]:
        pairs = [(measure(baseline, arch)[0], *measure([args.simulator], arch))
                 for _ in range(args.rounds)]
        before, after, megabytes = (float(statistics.median(column)) for column in zip(*pairs))
        ratio = statistics.median(pair[1] / pair[0] for pair in pairs)
        print(f"| {arch} | {before:.1f} s | {after:.1f} s | {ratio:.2f} | {megabytes:.0f} MB |",
              flush=True)
        is_met &= ratio <= MAX_RATIO and megabytes < MAX_MEGABYTES
    return not is_met


if __name__ == "__main__":
    sys.exit(main())
