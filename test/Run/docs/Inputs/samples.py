"""Compiles each C, C++, CUDA, HIP and IR sample in the README and the manual.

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
        "-Xclang", "-target-sdk-version=12.0", *device]
hip = ["-xhip", "--offload-arch=gfx1100", *device]
# A CUDA sample is a portable one.
LANGUAGES = {"c": [["-xc"]], "cpp": [["-xc++", "-isystem/usr/include/eigen3"]],
             "cuda": [cuda, hip], "hip": [hip]}


def anchors(page):
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)]


compiled = 0
for page in [root / "README.md", root / "CHANGELOG.md", *sorted(root.glob("docs/*.md"))]:
    text = page.read_text()
    code = ""
    for language, continued, part in re.findall(r"^```(\w+)( continued)?\n(.*?)^```", text,
                                                re.DOTALL | re.MULTILINE):
        code = code + part if continued else part
        if language == "llvm":
            lowered = subprocess.check_output(
                ["opt", f"-load-pass-plugin={build}/lib/libtessera-lower.so", "-S",
                 "-passes=tessera-lower,verify"], input=code, text=True)
            assert "@tessera." in code and "@tessera." not in lowered, lowered
        for flags in LANGUAGES.get(language, []):
            print(page.name, language, flush=True)
            subprocess.run(["clang", f"-fplugin={build}/lib/libtessera.so", "-O2", "-Werror",
                            *flags, "-S", "-o/dev/null", "-"], input=code, text=True, check=True)
            compiled += 1
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), f"{page.name} links to the missing {target}"
        assert not anchor or anchor in anchors(linked), f"{page.name}: no {target}#{anchor}"
assert compiled > 0
