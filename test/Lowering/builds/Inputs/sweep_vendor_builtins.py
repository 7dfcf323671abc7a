"""Calls each of Clang's matrix builtins on each GPU named, and checks Tessera's verdicts.

A call that Tessera accepts must compile to machine code. With --refusals, each call that it
refuses must also fail without Tessera, which takes one compile a call.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

SCALARS = {"b": "_Bool", "c": "char", "s": "short", "i": "int", "h": "_Float16", "x": "_Float16",
           "y": "__bf16", "f": "float", "d": "double", "v": "void"}
TYPE = re.compile(r"(I?)(?:[VE](\d+))?[US]?Z?([LW]*)([a-z])C?(\*?)C?")


def signatures(headers, gpu):
    """The name and the type string of each matrix builtin of the GPU's vendor."""
    if gpu.startswith("sm_"):
        return re.findall(r"/\* (__[a-z]?mma_\w+) \*/, \d+ /\* (\S+) \*/",
                          (headers / "BuiltinsNVPTX.inc").read_text())
    return re.findall(r'\((__builtin_amdgcn_(?:wmma|swmmac|mfma|smfmac)_\w+), "(\S+)"',
                      (headers / "BuiltinsAMDGPU.def").read_text())


def caller(name, signature):
    """A function on one line that calls the builtin with operands from memory."""
    def operand(index, constant, lanes, wide, letter, pointer):
        if constant:
            # Layout 1 (row and column) is the one that every NVIDIA product has.
            return "1" if "_mma" in name and index == 5 or "_ld_b" in name else "0"
        vector = f" __attribute__((ext_vector_type({lanes})))" if lanes else ""
        element = "long" if wide else SCALARS[letter]
        return f"*(__typeof__({element}{vector}{pointer}) *)p[{index}]"

    result, *operands = [operand(i, *parts) for i, parts in enumerate(TYPE.findall(signature))]
    store = "" if signature.startswith("v") else result + " = "
    return f"void call{name}(void **p) {{ {store}{name}({', '.join(operands)}); }}\n"


def compile_lines(gpu, lines, *flags):
    name, _, wave = gpu.partition("/")
    target = (["--target=nvptx64", f"-march={name}", "--cuda-feature=+ptx90"]
              if name.startswith("sm_") else
              ["--target=amdgcn-amd-amdhsa", f"-mcpu={name}", "-nogpulib"])
    if wave:
        target.append("-mwavefrontsize64")
    return subprocess.run(
        ["clang", *target, "-w", "-O1", "-ferror-limit=0", "-fno-crash-diagnostics", *flags,
         "-S" if name.startswith("sm_") else "-c", "-o", "/dev/null", "-xc", "-"],
        input="".join(lines), text=True, capture_output=True, timeout=300)


def faults(gpu, args):
    lines = [caller(*builtin) for builtin in signatures(args.headers, gpu)]
    plugin = f"-fplugin={args.plugin}"
    errors = compile_lines(gpu, lines, plugin, "-fsyntax-only").stderr
    numbers = re.findall(r"<stdin>:(\d+):\d+: error: .*<tessera/wmma.h>", errors)
    refused = [lines[int(number) - 1] for number in numbers]
    accepted = [line for line in lines if line not in refused]
    print(f"{gpu}: {len(accepted)} accepted, {len(refused)} refused")

    if (result := compile_lines(gpu, accepted, plugin)).returncode:
        yield f"{gpu}: an accepted call does not compile:\n{result.stderr}"
    if args.refusals:
        yield from (f"{gpu}: refused, but stock Clang compiles {line}"
                    for line in refused if not compile_lines(gpu, [line]).returncode)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--plugin", required=True)
parser.add_argument("--headers", type=Path, required=True, help="Clang's include/clang/Basic")
parser.add_argument("--refusals", action="store_true")
parser.add_argument("gpus", nargs="+", help="such as sm_80, gfx942, or gfx1100/64 for wave64")
args = parser.parse_args()
sys.exit("\n".join(fault for gpu in args.gpus for fault in faults(gpu, args)) or 0)
