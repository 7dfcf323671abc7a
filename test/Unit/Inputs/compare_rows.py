"""Compares what tessera-tables prints, on standard input, with the vendors' tables.

Usage: compare_rows.py LAYOUTS
"""
import re
import sys


def key(family, instruction, wave):
    return family, re.sub(r"[._]", "", instruction), wave


def read_tables(path):
    """Maps each instruction to its operands, such as "A" or "b4.A", and those to their bits."""
    vendors = {}
    for line in open(path):
        if found := re.match(r"(\S+?)\.((?:b\d\.)?[ABCD]|SF[AB]) elem(.*)\| lane(.*)", line):
            name, matrix, elements, lanes = found.groups()
            if name.startswith("SM"):
                where = key("nvidia", name.split("_", 1)[1], "")
            else:
                family, instruction, wave = name.split(".")
                where = key("cdna", instruction[2:], "") if family.startswith("cdna") \
                    else key(family, instruction[2:], wave)
            vendors.setdefault(where, {})[matrix.replace("C", "D")] = f"{elements}|{lanes}".split()
    return vendors


def names_of(family, intrinsic, shape, a, b, total):
    """The names under which the vendor has an instruction's operands. The first prevails."""
    size = "x".join(re.findall(r"\d+", shape))
    if family == "nvidia":
        if ".block.scale." in intrinsic:
            return [f"{size}_TN_VS{16 if intrinsic.endswith('ue4m3') else 32}"]
        return [size + (total + a + b + total).upper().replace("I32", "S32") + "TN"]
    instruction = intrinsic.split(".", 2)[2]
    if family == "gfx1250" and instruction.endswith(("fp8", "bf8")):
        return [f"wmma_{size}_b8", "wmma_16x16"]
    if family == "gfx1250" and "scale" in instruction:
        return [instruction, instruction.replace("scale16", "scale"), "wmma_16x16"]
    return [instruction]


vendors = read_tables(sys.argv[1])
wrong, rows = [], sys.stdin.read().splitlines()
for row in rows:
    unit, intrinsic, shape, a, b, total, *layouts = row.split("\t")
    family, _, wave = unit.partition("-")
    operands = {}
    for name in reversed(names_of(family, intrinsic, shape, a, b, total)):
        operands |= vendors[key(family, name, "" if family == "cdna" else wave)]
    for matrix, element in ("A", a), ("B", b):
        if matrix not in operands:
            operands[matrix] = operands[f"b{4 if element == 'e2m1' else 8}.{matrix}"]
    for matrix, ours in zip(["A", "B", "D", "SFA", "SFB"], layouts, strict=True):
        theirs = operands.get(matrix, [])
        if ours.split() != theirs:
            wrong.append(f"{unit} {intrinsic}: {matrix} is '{ours}', not '{' '.join(theirs)}'")
assert rows
sys.exit("\n".join(wrong) or 0)
