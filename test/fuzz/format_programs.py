"""Products of formats, as forms of test/Inputs/narrow_forms.h and narrow_blocks.h.

Those templates check themselves.
"""
from block_programs import FORMS, SHARED_BYTES, assemble, simulate
from judge import EMULATOR, Fault, can_run
from program import ARM, X86, Program

# Those with instructions for formats count twice.
GPUS = ["sm_89", "sm_90a", "sm_100a", "sm_120a", "gfx942", "gfx950", "gfx1201", "gfx1250"] * 2 + [
    "sm_75", "sm_80", "sm_86", "sm_90", "sm_103a", "sm_120", "gfx908", "gfx90a", "gfx1100",
    "gfx1151"]
NO_MATRIX_UNIT = ["gfx906", "gfx1030"]
FLOATS = ["e4m3", "e5m2", "e2m1"] * 3 + ["e4m3fnuz", "e5m2fnuz"]
INTEGERS = ["s4", "u4"] * 2 + ["s8", "u8"]
HALVES = ["f16", "bf16"]
BLOCKS = {"void": 16, "e8m0": 32, "e4m3": 16}


def bits(name):
    return 16 if name in HALVES else 4 if name in ("e2m1", "s4", "u4") else 8


def choose_types(rng, target):
    """The types of A, of B and of their scales."""
    kind = rng.choice(["floats", "floats", "mx", "mx", "mxfp4", "nvfp4", "integers", "weights"])
    if kind in ("mxfp4", "nvfp4"):
        return "e2m1", "e2m1", "e8m0" if kind == "mxfp4" else "e4m3"
    if kind == "weights":
        return *rng.sample([rng.choice(HALVES), rng.choice(FLOATS + INTEGERS * 2)], 2), "void"
    names = INTEGERS if kind == "integers" else FLOATS
    if kind == "floats" and target == "gfx942":
        names = names + ["e4m3fnuz", "e5m2fnuz"] * 6
    return *rng.choices(names, k=2), "e8m0" if kind == "mx" else "void"


def choose_layout(rng, name, depth, usual):
    can_interleave = bits(name) <= 8 and depth * bits(name) % 256 == 0
    return rng.choice([usual, usual, "row_major", "col_major"] + ["interleaved"] * can_interleave)


def check(template, parameters, *arguments):
    form = f"{template}<{', '.join(map(str, parameters))}>"
    return f"""  {form}::check({', '.join(map(str, [f'"{form}"', *arguments]))});"""


def product(rng, target):
    a, b, scale = choose_types(rng, target)
    edges = [16, 16, 32] if target in NO_MATRIX_UNIT else [16, 16, 16, 32, 32, 48, 64]
    m, n = rng.choices(edges, k=2)
    k = rng.choice([k for k in (16, 32, 48, 64, 64, 80, 96, 112, 128, 128, 128)
                    if k % BLOCKS[scale] == 0])
    left, right = choose_layout(rng, a, k, "row_major"), choose_layout(rng, b, k, "col_major")
    # A row of a shared_tile is a multiple of 16 bytes.
    can_stage = ((m if left == "col_major" else k) * bits(a) % 128 == 0 and
                 (n if right == "row_major" else k) * bits(b) % 128 == 0)
    source = rng.choice(["from_global", "cut"] + ["from_shared"] * 2 * can_stage)
    return check("product", [a, b, m, n, k, scale, left, right, source], rng.choice([0, 0, 1, -1]))


def weights(rng):
    use, name = rng.choice(["matrix_a", "matrix_b"]), rng.choice(INTEGERS)
    k = rng.choice([16, 32, 48, 64, 64, 96, 128, 128])
    group = rng.choice([group for group in range(16, k + 1, 16) if k % group == 0])
    layout = choose_layout(rng, name, k, "interleaved" if k % 64 == 0 else "col_major")
    return check("weights", [use, name, rng.choice(HALVES), rng.choice([16, 16, 32, 48, 64]), k,
                             group, layout, rng.choice(["true", "true", "false"])])


def block_product(rng, target):
    a, b, scale = choose_types(rng, target)
    variant = rng.choice(["along_rows"] * 3 + ["a_turned", "b_turned", "in_whole_rows", "paired",
                                               "peeking"] + ["precise"] * (scale == "void"))
    # Draws until the shape is one that the manual allows.
    while True:
        threads = rng.choice([128, 128, 256, 256, 384, 512])
        m, n = rng.choices([16, 32, 48, 64, 64, 96, 128, 128, 128, 192, 256], k=2)
        k = rng.choice([32, 64, 64, 96, 128, 128, 192, 256])
        if (m * n % (8 * threads) == 0 and m * n <= 64 * threads
                and (variant != "in_whole_rows" or m % (threads // 2) == 0)
                and (scale == "void" or k % (4 * BLOCKS[scale]) == 0)
                and (m if variant == "a_turned" else k) * bits(a) % 256 == 0
                and (n if variant == "b_turned" else k) * bits(b) % 256 == 0
                and (m * bits(a) + n * bits(b)) * k // 8 <= SHARED_BYTES * 3 // 4):
            break
    lines = []
    # Products made of shuffles take the simulator long.
    share = 0.4 if target in NO_MATRIX_UNIT else 1
    least = 2 if 4 in (bits(a), bits(b)) else 1
    for unit in (32, least):
        sizes = [max(4, round(edge * rng.uniform(0.2, tiles * share) / unit) * unit, unit)
                 for edge, tiles in ((m, 2.2), (n, 1.6), (k, 3.2))]
        padding = rng.choice([0, 32] if unit > least else [0, 3 * least, -sizes[2] % 32])
        lines.append(check("block_product", [a, b, m, n, k, scale, variant, threads], *sizes,
                           padding, rng.choice([0, 0, 1, -1])))
    return lines


def on_cpu(judge, program, name):
    if not can_run(program.target):
        # The library's headers may be missing for another architecture.
        program.target = X86[0] if program.target in ARM else program.target
        judge.succeed(*judge.compiler(program), name, "-c", "-o", "output")
        return "compiled"
    judge.succeed(*judge.compiler(program), name, "-lstdc++", "-lm", "-o", "program")
    built = judge.last
    status, output, errors = judge.call(*EMULATOR * (program.target in ARM), "./program")
    judge.last = built
    if status:
        raise Fault("failed\n" + (output.decode() + errors)[:1500])
    return "emulated" if program.target in ARM else "ran"


def well_formed(rng):
    is_block = rng.random() < 0.4
    is_cpu = not is_block and rng.random() < 0.15
    target = rng.choice(X86 + ARM if is_cpu else GPUS + NO_MATRIX_UNIT)
    lines = block_product(rng, target) if is_block else [
        product(rng, target), product(rng, target), weights(rng)]
    header = FORMS.with_name("narrow_blocks.h" if is_block else "narrow_forms.h")
    program = Program(target, text="\n".join(
        [f'#include "{header}"', "int main() {", *lines, "  return verdict();", "}", ""]))
    program.check = on_cpu if is_cpu else rng.choice([simulate, simulate, assemble])
    program.flags += [rng.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-O3", "-Os"]),
                      rng.choice(["-std=c++17", "-std=c++20"])]
    program.flags += ["-ffast-math"] * (rng.random() < 0.2)
    if not is_cpu:
        program.flags += ["-fgpu-flush-denormals-to-zero"] * (rng.random() < 0.2)
        program.flags.append(f"--seed={rng.randrange(4)}")
    if target in ("gfx1030", "gfx1100", "gfx1151", "gfx1201") and rng.random() < 0.4:
        program.flags.append("-mwavefrontsize64")
    return program


# Each program takes several seconds, so formats.test asks for this family by name.
FAMILIES = {"formats": (well_formed, 0.01)}
