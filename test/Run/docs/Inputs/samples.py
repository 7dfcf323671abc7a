"""Compiles each C, C++, CUDA and HIP sample in the README and the manual.

Usage: samples.py ROOT BUILD
"""
import re
import subprocess
import sys
from pathlib import Path

root, build = map(Path, sys.argv[1:])
device = ["--offload-device-only", "-nogpuinc", "-nogpulib", "-include", "tessera_sim/prelude.h",
          f"-isystem{build}/share/tessera/sim/include"]
cuda = ["-xcuda", "--offload-arch=sm_80", "--cuda-feature=+ptx80", "-Wno-unknown-cuda-version",
        "-Xclang", "-target-sdk-version=12.9", *device]
hip = ["-xhip", "--offload-arch=gfx1100", *device]
# A CUDA sample is a portable one.
LANGUAGES = {"c": [["-xc"]], "cpp": [["-xc++"]], "cuda": [cuda, hip], "hip": [hip]}

compiled = 0
for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
    text = page.read_text()
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        for flags in LANGUAGES.get(language, []):
            print(page.name, language, flush=True)
            subprocess.run(["clang", f"-fplugin={build}/lib/libtessera.so", "-O2", "-Werror",
                            *flags, "-S", "-o/dev/null", "-"], input=code, text=True, check=True)
            compiled += 1
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / target).exists(), f"{page.name} links to the missing {target}"
assert compiled > 0
