"""Kernels on <tessera/block.h>, as forms of test/Inputs/block_forms.h, which checks itself."""
import shutil
from pathlib import Path

from judge import BLOCK_SIMULATION_BYTES, Fault, ptx_feature
from program import Program

FORMS = Path(__file__).resolve().parent.parent / "Inputs" / "block_forms.h"
# sm_90a and sm_100a have the most paths of their own.
TARGETS = ["sm_90a", "sm_100a"] * 6 + [
    "sm_70", "sm_75", "sm_80", "sm_86", "sm_90", "sm_103a", "sm_110a", "sm_120a", "gfx906",
    "gfx908", "gfx90a", "gfx942", "gfx950", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250",
    "gfx1250"]
WITH_TENSOR_MEMORY = ["sm_100a", "sm_103a", "sm_110a"]
NO_MATRIX_UNIT = ["sm_70", "gfx906", "gfx1030"]
SIZES = {"f16": 2, "bf16": 2, "tf32": 4, "float": 4, "s8": 1, "u8": 1}
LOOPS = ["straight", "resumed", "skipping", "abandoned", "remembering", "doubled", "peeking",
         "swapping", "masked", "negating", "draining"]
ENDINGS = ["stored", "stored", "numbered", "increased", "split", "column_sums", "reread"]
# What every target of these has, less room for the barriers and a reduction.
SHARED_BYTES = 60 << 10


def choose_shape(rng, form, size, target):
    """Draws until the shape is one that the manual allows."""
    while True:
        threads = rng.choice([128, 128, 256, 256, 384, 512])
        m, n, k = (rng.choice([16, 32, 48, 64, 64, 96, 128, 128, 192, 256]) for _ in range(3))
        rows = [m if form["a_turned"] else k, n if form["b_turned"] else k]
        resident = n * n * (form["loop"] == "chained")
        in_use = {"doubled": 2, "swapping": 2, "chained": 2 + size / 4}.get(form["loop"], 1)
        if target in WITH_TENSOR_MEMORY and in_use * -(-m // 128) * n > 512:
            continue
        if (m * n % (8 * threads) == 0 and m * n <= 128 * threads and k <= 128
                and (not form["whole_rows"] or m % (threads // 2) == 0)
                and all(row * size % 32 == 0 for row in rows + [n] * bool(resident))
                and ((m + n) * k + resident) * size <= SHARED_BYTES):
            return {"threads": threads, "m": m, "n": n, "k": k}


def well_formed(rng):
    a = rng.choice(["f16", "f16", "f16", "bf16", "tf32", "float", "s8", "u8"])
    whole_rows = rng.random() < 0.4
    form = {"whole_rows": whole_rows, "a_turned": rng.random() < 0.3,
            "b_turned": rng.random() < 0.5, "gathers": rng.random() < 0.25,
            "varies": rng.random() < 0.3, "persistent": rng.random() < 0.8,
            "stages": rng.choice([1, 2, 3, 8, 8]), "cluster": rng.choice([1, 2]),
            "loop": rng.choice(LOOPS + ["chained"] * 7 * whole_rows),
            "end": rng.choice(ENDINGS + ["row_peaks"] * 3 * whole_rows)}
    target = rng.choice(TARGETS)
    form |= choose_shape(rng, form, SIZES[a], target)
    b = rng.choice(["s8", "u8"]) if SIZES[a] == 1 else a
    c = "void" if form["end"] == "split" else rng.choice(
        ["void", "float" if form["end"] == "stored" else "void", "s8"] if SIZES[a] == 1 else
        ["void", "f16", "bf16", "int"])
    members = {"whole_rows": "bool", "a_turned": "bool", "b_turned": "bool", "gathers": "bool",
               "varies": "bool", "persistent": "bool", "loop": "flow", "end": "ending"}
    lines = [f'#include "{FORMS}"', "struct form : plain {",
             f"  using a_type = {a};", f"  using b_type = {b};", f"  using c_type = {c};",
             *(f"  static constexpr {members.get(name, 'int')} {name} = {str(value).lower()};"
               for name, value in form.items()), "};", "int main() {"]
    for unit in (16, rng.choice([1, 1, 4, 16])):
        # Small tiles get more jobs than a persistent grid has blocks.
        most = 2.2 if form["m"] * form["n"] > 4096 else 4.2
        # Products made of shuffles take the simulator long.
        if target in NO_MATRIX_UNIT:
            most /= 2
        m, n, k = (max(1, round(form[side] * rng.uniform(0.2, tiles) / unit)) * unit
                   for side, tiles in (("m", most), ("n", most * 0.7), ("k", 4.5)))
        if unit == 1:
            padding, offset = rng.choice([0, 3, -k % 16]), rng.choice([0, 0, 1])
        else:
            padding, offset = rng.choice([0, 16]), 0
        lines.append(f'  check<form>("form", {{{m}, {n}, {k}, {rng.choice([1, 1, 2])}, '
                     f'{padding}, {offset}}});')
    program = Program(target, text="\n".join(
        lines + ["  return failures;", "}", ""]), check=rng.choice([simulate] * 3 + [assemble]))
    program.flags += [rng.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-O3", "-Os"]),
                      rng.choice(["-std=c++17", "-std=c++20"]), f"--seed={rng.randrange(4)}"]
    program.flags += [flag for flag in ["-g", "-fno-inline", "-fno-strict-aliasing"]
                      if rng.random() < 0.08]
    if program.target in ("gfx1030", "gfx1100", "gfx1201") and rng.random() < 0.3:
        program.flags.append("-mwavefrontsize64")
    return program


def simulate(judge, program, name):
    status, output, errors = judge.call(
        judge.build / "bin" / "tessera-sim", f"--arch={program.target}", "-w",
        "-fverify-intermediate-code", *program.flags, name, memory_bytes=BLOCK_SIMULATION_BYTES)
    if status:
        raise Fault("failed\n" + (output.decode() + errors)[:1500])
    return "simulated"


def assemble(judge, program, name):
    """Takes the program through the real back end, with the simulator's runtime headers."""
    is_amd = program.target.startswith("gfx")
    version = 90 if program.target == "sm_110a" else 88
    as_cuda = ["-xcuda", "-S", ptx_feature(version),
               "-Xclang", "-target-sdk-version=12.0"]
    judge.succeed(
        "clang++", f"--config={judge.build}/tessera.cfg", "-fverify-intermediate-code", "-w",
        f"--offload-arch={program.target}", "--offload-device-only", "-nogpuinc", "-nogpulib",
        f"-isystem{judge.build}/share/tessera/sim/include", "-include", "tessera_sim/prelude.h",
        *(flag for flag in program.flags if not flag.startswith("--seed")),
        *(["-xhip", "-c"] if is_amd else as_cuda), name, "-o", "output")
    # CUDA 13 has dropped sm_70.
    if not is_amd and program.target != "sm_70" and shutil.which("ptxas"):
        judge.succeed("ptxas", f"-arch={program.target}", "output", "-o", "output.cubin")
    return "compiled"


# Each program takes several seconds, so block.test asks for this family by name.
FAMILIES = {"block": (well_formed, 0.01)}
