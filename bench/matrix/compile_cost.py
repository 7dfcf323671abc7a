#!/usr/bin/python3
"""Measures what it costs to compile `D = alpha * A * transpose(B) + beta * C`.

The arguments are the compiler and its flags.
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = """
typedef A a_t __attribute__((matrix_type(M, K)));
typedef A b_t __attribute__((matrix_type(N, K)));
typedef C c_t __attribute__((matrix_type(M, N)));
void f(c_t *d, A alpha, a_t *a, b_t *b, C beta, c_t *c) {
  *d = __builtin_matrix_multiply_add(alpha * *a, __builtin_matrix_transpose(*b), beta * *c);
}
"""
CASES = [("float", "float", size, size, size) for size in (16, 32, 64, 128, 255, 256, 810, 1024)]
CASES += [("double", "double", 251, 253, 255), ("__bf16", "float", 251, 253, 255),
          ("char", "int", 251, 253, 255)]


def measure(command: list[str], output: Path) -> str:
    """The least processor time of three runs, the peak memory, and the size of the code."""
    usages = []
    for _ in range(3):
        _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
        if status:
            sys.exit("the compiler failed")
        usages.append(usage)
    seconds = min(usage.ru_utime + usage.ru_stime for usage in usages)
    code = int(subprocess.check_output(["size", output], text=True).splitlines()[1].split()[0])
    return f"{seconds:.2f} s, {usages[0].ru_maxrss / 1024:.0f} MB, {code / 1024:.1f} KB"


def main() -> None:
    print("| Elements | M×N×K | `-O3` | `-O0` |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "product.c"), Path(folder, "product.o")
        source.write_text(SOURCE)
        for case in CASES:
            command = [*sys.argv[1:], "-march=native", "-c", str(source), "-o", str(output),
                       *(f"-D{name}={value}" for name, value in zip("ACMNK", case))]
            costs = (measure([*command, level], output) for level in ("-O3", "-O0"))
            print("| `{}` into `{}` | {}×{}×{} |".format(*case), " | ".join(costs), "|")


if __name__ == "__main__":
    main()
