"""Generates programs from seeds. Each must give the reference's result or a proper error.

See docs/testing.md. The tools of the build's LLVM must be first on PATH.
"""
import argparse
import collections
import importlib
import random
import sys
import tempfile
from pathlib import Path

from judge import Fault, Judge, TooNew

# Each `*_programs.py` names its families, with a function and a share of the seeds for each.
FAMILIES = {name: family for file in sorted(Path(__file__).parent.glob("*_programs.py"))
            for name, family in importlib.import_module(file.stem).FAMILIES.items()}


def generate(seed, families):
    rng = random.Random(seed)
    family, = rng.choices(families, [FAMILIES[name][1] for name in families])
    return family, lambda: FAMILIES[family][0](rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=list(FAMILIES),
                        help="share the seeds among these families")
    parser.add_argument("--keep", type=Path, help="a folder for the programs that fail")
    args = parser.parse_args()

    outcomes = collections.defaultdict(collections.Counter)
    with tempfile.TemporaryDirectory() as directory:
        judge = Judge(args.build.resolve(), directory)
        for seed in range(args.first, args.first + args.count):
            family, make = generate(seed, args.only)
            program, name = make(), f"seed{seed}"
            Path(directory, name).write_text(program.source())
            try:
                outcomes[family][(program.check or Judge.judge)(judge, program, name)] += 1
            except TooNew:
                outcomes[family]["skipped as too new for this Clang"] += 1
            except Fault as fault:
                outcomes[family]["FAILED"] += 1
                print(f"== seed {seed} ({family}): {fault}\n$ {judge.last}\n", flush=True)
                if args.keep:
                    args.keep.mkdir(parents=True, exist_ok=True)
                    (args.keep / name).write_text(program.source())
                    (args.keep / f"{name}.input").write_bytes(program.memory.input)

    for family, counts in sorted(outcomes.items()):
        print(f"{family}: " + ", ".join(f"{n} {word}" for word, n in sorted(counts.items())))
    total = sum(outcomes.values(), collections.Counter())
    print(f"{total.total()} programs, {total['FAILED']} failed")
    return total["FAILED"] != 0


if __name__ == "__main__":
    sys.exit(main())
