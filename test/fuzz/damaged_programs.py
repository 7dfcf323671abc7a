"""Programs with no known answer. Each must compile or get a proper error."""
import re

import image_programs
import matrix_programs
import wmma_programs
from program import Program

TOKEN = re.compile(r'"[^"\n]*"|[\w.]+|\S')
INTRUDERS = ["0", "-1", "17", "65536", "1.5", "m", "&", "*", "+", "-", "/", "[0]", "()", "const",
             "volatile", "void", "_Bool", "bool", "char", "__bf16", "_Float16", "__fp16",
             "long double", "__int128", "_BitInt(7)", "_Complex float", "_Atomic int", "t0", "t1"]

OPERATIONS = [
    ("matrix.multiply_add.m2n3k4.f32.f32.f32", "<6 x float>",
     ["<8 x float>", "<12 x float>", "<6 x float>"]),
    ("matrix.multiply_add.m2n2k8.u8.s8.i32", "<4 x i32>", ["<16 x i8>", "<16 x i8>", "<4 x i32>"]),
    ("wmma.fill.acc_m16n16k16_f32", "<8 x float>", ["float"]),
    ("wmma.load.acc_m16n16k16_f32.row", "<8 x float>", ["ptr", "i32"]),
    ("wmma.reduce_rows.acc_m16n16k16_f32.acc_m16n16k16_f32.max", "<8 x float>", ["<8 x float>"]),
    ("wmma.copy_wait.1", "void", []),
    ("image.load.2d.v4f16.value", "<4 x half>", ["<8 x i32>", "i32", "i32"])]
IR_TYPES = ["i1", "i32", "float", "ptr", "ptr addrspace(3)", "<8 x float>",
            "<7 x half>", "{i8}"]
FIELDS = ["", "f64", "bf16", "m0n0k0", "m65536n65536k65536", "m2n3k5", "row", "extent", "satf",
          "a_m16n16k16_f16_row", "cube", "v5f32", "object", "c9", "4294967296"]


def mutant(rng):
    """A well-formed program with one or two tokens changed."""
    program = rng.choice([matrix_programs] * 3 + [wmma_programs, image_programs]).well_formed(rng)
    program.verdict = "either"
    program.head = [line for line in program.head if "images.h" not in line]
    lines = program.source().splitlines()
    for _ in range(rng.randint(1, 2)):
        number = rng.choice([i for i, line in enumerate(lines) if line.startswith(("  ", "type"))])
        line = lines[number]
        words = [token for token in TOKEN.finditer(line) if token[0] not in "(){}[],;"]
        token = rng.choice(words)
        new = rng.choice(["", rng.choice(words)[0], rng.choice(INTRUDERS),
                          f"{rng.choice(INTRUDERS)} {token[0]}"])
        lines[number] = line[:token.start()] + new + line[token.end():]
    program.text = "\n".join(lines) + "\n"
    return program


def operation(rng):
    """IR with a tessera.* call whose name or type is damaged."""
    name, result, operands = rng.choice(OPERATIONS)
    fields, types = name.split("."), [result, *operands]
    items, intruders = rng.choice([(fields, FIELDS), (types, IR_TYPES)])
    index = rng.randrange(len(items))
    items[index:index + rng.randint(0, 1)] = rng.sample(intruders, rng.randint(index == 0, 1))
    result, *operands = types
    operands = [t for t in operands if t != "void"]
    callee = f'@"tessera.{".".join(fields)}"'
    values = ", ".join(f"{t} %a{i}" for i, t in enumerate(operands))
    call = f"call {result} {callee}({values})"
    body = f"{call}\n  ret void" if result == "void" else f"%r = {call}\n  ret {result} %r"
    target = rng.choice(["x86-64-v3", "sm_80", "gfx1100"])
    attributes = f'"target-cpu"="{target}"' + ' "target-features"="+ptx80"' * (target == "sm_80")
    return Program(target, flags=[rng.choice(["-O0", "-O2"])], verdict="either", is_ir=True, text=(
        f"declare {result} {callee}({', '.join(operands)})\n"
        f"define {result} @run({values}) {attributes} {{\n  {body}\n}}\n"))


FAMILIES = {"mutant": (mutant, 19), "ir": (operation, 6)}
