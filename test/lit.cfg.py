# flake8: noqa: F821 (lit defines `config` and `lit_config`)
"""Substitutions and features of the lit suites.

The build's own LLVM tools (clang, opt, llc, FileCheck, not, split-file) and tessera-sim are on PATH.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

import lit.formats

source, build = Path(config.source_dir), Path(config.build_dir)
config.name = "Tessera"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".hip", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

cuda = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
# conda-forge keeps FileCheck, not and split-file apart.
utilities = Path(config.llvm_bin_dir).parent / "libexec" / "llvm"
path = os.pathsep.join([str(build / "bin"), config.llvm_bin_dir, str(utilities),
                        os.environ["PATH"], str(cuda / "bin")])
config.environment["PATH"] = path

# Debian's LLVM has no assertions, so every compile runs the IR verifier.
plugin = f"-fplugin={build}/lib/libtessera.so -fverify-intermediate-code"
ptx = 87 if config.clang_major >= 20 else 85
config.substitutions += [
    # One side of a CUDA or HIP compile with no SDK; add --offload-arch.
    ("%cuda_device", f"clang++ {plugin} -x cuda --cuda-device-only -nocudainc -nocudalib"
                     f" --cuda-feature=+ptx{ptx} -Wno-unknown-cuda-version"),
    ("%hip_device", f"clang++ {plugin} -x hip --offload-device-only -nogpuinc -nogpulib"
                    " --no-gpu-bundle-output"),
    ("%cuda_sdk", f"--cuda-path={cuda} -Wno-unknown-cuda-version"),
    ("%cuda_root", str(cuda)),
    ("%major", str(config.clang_major)),
    ("%clangxx", f"clang++ {plugin}"),
    ("%clang", f"clang {plugin}"),
    ("%opt", f"opt -load-pass-plugin={build}/lib/libtessera-lower.so"),
    ("%run_aarch64", "qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu"),
    ("%eigen", "-isystem /usr/include/eigen3"),
    ("%python", "/usr/bin/python3"),
    ("%layouts", str(source / "test" / "Inputs" / "layouts.txt")),
    ("%build", str(build)),
    ("%root", str(source)),
]

# "clang-20+" and so on: for what older versions lack.
config.available_features.update(f"clang-{major}+" for major in range(20, config.clang_major + 1))

# With an older Clang, a list of targets loses those that it lacks. Any other command that names one
# is left out. A test that is about nothing else needs the feature above instead.
FIRST_IN = {
    20: ["gfx950", "gfx9-4-generic", "sm_10[01]a?", "sm_120a?"],
    21: ["gfx[67]00"],
    22: ["gfx125[01]", "sm_1(03|10|21)a?", "diamondrapids", "-fmatrix-memory-layout"],
}
lacking = [name for major, names in FIRST_IN.items() if major > config.clang_major
           for name in names]
if lacking:
    lit_config.note("leaving out the commands for " + ", ".join(lacking))
    named = rf"(?:{'|'.join(lacking)})\b"
    config.substitutions += [(rf' ({named}|"{named}[^"]*")(?=( +[^ ;]+)*; +do )|,{named}', ""),
                             (rf'(?<=\d\)) .*[ ="]{named}.*', " true")]

# "cpu-avx2" and so on: what this machine can run.
for line in Path("/proc/cpuinfo").read_text().splitlines():
    if line.startswith(("flags", "Features")):
        config.available_features.update("cpu-" + flag for flag in line.split(":")[1].split())
config.available_features.add("host-" + os.uname().machine)
qemu = subprocess.getoutput("qemu-aarch64 --version")
for feature, present in {
    "aarch64": shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-g++"),
    "qemu": shutil.which("qemu-arm") and shutil.which("qemu-riscv64"),
    "qemu-10": re.search(r"version [1-9]\d\.", qemu),
    "riscv64": shutil.which("qemu-riscv64") and Path("/usr/riscv64-linux-gnu/lib/libc.so").exists(),
    "wasm": re.match(r"v[2-9]\d\.", subprocess.getoutput("node --version"))
    and Path("/usr/include/wasm32-wasi").exists(),
    # Before 22, Clang needs a header that CUDA 13 has dropped.
    "cuda-sdk": (cuda / "include" / ("cuda_runtime.h" if config.clang_major >= 22
                                     else "texture_fetch_functions.h")).exists(),
    "ptxas": shutil.which("ptxas", path=path),
    "cuobjdump": shutil.which("cuobjdump", path=path),
    # It has its own C and C++ libraries, and adds flags to each command.
    "conda": (utilities.parents[1] / "conda-meta").exists(),
    "eigen": Path("/usr/include/eigen3/Eigen").exists(),
    "gdb": shutil.which("gdb"),
    "long": os.environ.get("TESSERA_SLOW_TESTS"),
    "slow": os.environ.get("TESSERA_SLOW_TESTS") not in (None, "", "long"),
}.items():
    if present:
        config.available_features.add(feature)
