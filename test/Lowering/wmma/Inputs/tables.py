"""Derives the rows of docs/wmma-targets.md from assembly, and fails if one is not there.

Usage: tables.py DOCUMENT CUDA_COMMAND HIP_COMMAND
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

TARGETS = ["sm_60", "sm_70", "sm_72", "sm_75", "sm_80", "sm_90", "sm_120",
           "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1100, wave64",
           "gfx1151", "gfx1201", "gfx1201, wave64", "gfx1250"]
PRODUCTS = ["f16_f32", "f16_f16", "bf16_f32", "bf16_bf16", "s8_i32", "tf32_f32", "f32_f32",
            "f64_f64"]
MOVES = ["sum_to_a", "sum_to_b", "sum_to_b_transposed", "sum_transposed", "rows", "columns"]
FMA = r"\b(fma\.|dp4a|mad\.|v_(pk_|dual_)?(fma|mac|mad|dot))"
SHUFFLE = r"^\s*(shfl\.|ds_bpermute|ds_swizzle|v_permlane|\w+_dpp )"


def kernels(target, cuda, hip):
    arch, _, wave = target.partition(", ")
    command = shlex.split(cuda if arch.startswith("sm") else hip) + [
        f"--offload-arch={arch}", "-O2", "-w", "-S", "-o-", Path(__file__).with_suffix(".cu")]
    command += ["-mwavefrontsize64"] * bool(wave)
    command += ["-DKNOWN_LAYOUT"] * (arch not in ("sm_70", "sm_72"))
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return dict(re.findall(r"Begin function (\w+)(.*?)End function", text, re.DOTALL))


def instruction(body):
    """The family, the shape and, on AMD, the types of a kernel's matrix instruction."""
    if found := re.search(r"\b(w?mma)(?:\.mma)?\.sync\S*?\.(m\d+n\d+k\d+)", body):
        return " ".join(found.groups())
    if found := re.search(r"v_(wmma|mfma)_(\w+)", body):
        return " ".join(found.groups())
    assert not re.search(r"^\s*(wmma\.mma|wgmma\.|mma\.|v_\w*mf?ma)", body, re.MULTILINE), body
    assert re.search(FMA, body) and re.search(SHUFFLE, body, re.MULTILINE), body
    return "FMA"


document, missing = Path(sys.argv[1]).read_text(), []
for target in TARGETS:
    bodies = kernels(target, *sys.argv[2:])
    rows = [[instruction(bodies[name]) for name in PRODUCTS]]
    if MOVES[0] in bodies:
        rows.append([str(len(re.findall(SHUFFLE, bodies[name], re.MULTILINE))) for name in MOVES])
    missing += [line for row in rows
                if (line := "| " + " | ".join([target] + row) + " |") not in document]
sys.exit("\n".join(missing) or 0)
