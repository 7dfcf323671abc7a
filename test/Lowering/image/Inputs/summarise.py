"""Reduces assembly to one line for each image instruction:
`function: opcode registers=N dmask=M [d16]`."""
import re
import sys

function = None
for line in sys.stdin:
    if label := re.match(r"(\w+):", line):
        function = label[1]
    elif found := re.match(r"\s*image_(\w+) +v(?:\[(\d+):(\d+)\])?.*dmask:(\w+)", line):
        opcode, first, last, mask = found.groups()
        registers = int(last) - int(first) + 1 if first else 1
        d16 = " d16" if " d16" in line else ""
        print(f"{function}: {opcode} registers={registers} dmask={mask}{d16}")
