"""Compares what tessera-tables prints, on standard input, with the vendors' tables.

Usage: compare_rows.py LAYOUTS
"""
import re
import sys


def key(family, instruction, wave):
    return family, re.sub(r"[._]", "", instruction), wave


vendors = {}
for line in open(sys.argv[1]):
    if found := re.match(r"(\S+)\.([ABCD]) elem(.*)\| lane(.*)", line):
        name, matrix, elements, lanes = found.groups()
        if name.startswith("SM"):
            where = key("nvidia", name.split("_", 1)[1], "")
        else:
            family, instruction, wave = name.split(".")
            where = ("cdna", *key("", instruction[2:], "")[1:]) if family.startswith("cdna") \
                else key(family, instruction[2:], wave)
        vendors.setdefault(where, {})[matrix.replace("C", "D")] = f"{elements}|{lanes}".split()

wrong, rows = [], sys.stdin.read().splitlines()
for row in rows:
    unit, intrinsic, shape, a, b, total, *layouts = row.split("\t")
    family, _, wave = unit.partition("-")
    instruction = intrinsic.split(".", 2)[2]
    if family == "cdna":
        wave = ""
    if family == "nvidia":
        types = (total + a + b + total).upper().replace("I32", "S32")
        instruction = "x".join(re.findall(r"\d+", shape)) + types + "TN"
    for matrix, ours in zip("ABD", layouts):
        theirs = vendors[key(family, instruction, wave)][matrix]
        if ours.split() != theirs:
            wrong.append(f"{unit} {intrinsic}: {matrix} is '{ours}', not '{' '.join(theirs)}'")
assert rows
sys.exit("\n".join(wrong) or 0)
