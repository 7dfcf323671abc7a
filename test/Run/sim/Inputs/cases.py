"""Builds a file of cases, and runs each. Usage: cases.py SOURCE PROGRAM FLAGS...

A case with "// reports: TEXT" must exit with 70, and print each such text, and the number of each
line that ends in "// here". Any other must be silent.
"""
import re
import subprocess
import sys
from pathlib import Path

source, program, *flags = sys.argv[1:]
subprocess.run(["tessera-sim", "-Wno-pass-failed", *flags, source, "-o", program], check=True)

expected = {}
for number, line in enumerate(Path(source).read_text().splitlines(), 1):
    if start := re.search(r"\bCASE\((\w+)", line):
        texts = expected[start[1]] = []
    if text := re.search(r"// reports: (.*)", line):
        texts.append(text[1])
    if line.endswith("// here"):
        texts.append(f"{Path(source).name}:{number} ")

names = subprocess.check_output([program], text=True).split()
assert names
failures = 0
for name in names:
    run = subprocess.run([program, name], capture_output=True, text=True, timeout=120)
    missing = [text for text in expected[name] if text not in run.stderr]
    if missing or (run.returncode != 70 if expected[name] else run.returncode or run.stderr):
        print(f"{name}: status {run.returncode}, missing {missing}\n{run.stdout}{run.stderr}")
        failures += 1
sys.exit(failures != 0)
