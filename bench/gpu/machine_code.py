#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tabulates registers, spills and instructions of GPU kernels beside their peers.

Needs no GPU. The NVIDIA part needs the CUDA toolkit's nvcc and cuobjdump on PATH.
Exits with status 1 if a kernel spills, stalls or falls behind its peer.
"""

import argparse
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Callable, Iterable

from disassembly import IDLE, MATRIX, Instruction, Kernel, output_of, read_amd, read_nvidia, stalls

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
AMD_TARGETS = ("gfx90a", "gfx942", "gfx1100", "gfx1201")
NVIDIA_TARGETS = ("sm_80", "sm_90")
WAVES = 4
# How many 16-byte copies a block makes in one trip round each example's loop.
BLOCK_COPIES = {"gemm": 1024, "attention": 512}
# These have an instruction for the fp8 example's format: gfx942's is e4m3fnuz.
FP8_TARGETS = ("sm_89", "sm_90a", "sm_100a", "sm_120a", "gfx942", "gfx950", "gfx1201", "gfx1250")
BLOCK_TARGETS = ("sm_75", "sm_80", "sm_90a", "sm_100a", "sm_120a", "gfx90a", "gfx942", "gfx950",
                 "gfx1100", "gfx1201", "gfx1250")
CUTLASS_MACROS = {"sm_90a": "HOPPER", "sm_100a": "BLACKWELL"}
# A step's tiles from the numbers in a block kernel's type: their shape, and their elements.
BLOCK_STEPS: dict[str, Callable[..., tuple[str, int]]] = {
    "gemm": lambda m, n, k: (f"{m}×{n}×{k}", (m + n) * k),
    "attention": lambda head, keys: (f"128×{keys}×{head}", 2 * keys * head),
    "convolution": lambda k: (f"128×128×{k}", 256 * k)}


def wave_size(arch: str) -> int:
    return 64 if arch.startswith("gfx9") else 32


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.output = scratch / "kernel"
        self.misses: list[str] = []

    def clang(self, arch: str, source: Path, *flags: str) -> None:
        output_of("clang++", f"-fplugin={self.build}/lib/libtessera.so", "-O3", "-c",
                  f"--offload-arch={arch}", "--offload-device-only", *flags, source,
                  "-o", self.output)

    def amd(self, arch: str, source: Path, *flags: str) -> list[Kernel]:
        self.clang(arch, source, "-xhip", "-nogpuinc", "-nogpulib", "--no-gpu-bundle-output",
                   *flags)
        return read_amd(self.output)

    def nvidia(self, arch: str, source: Path, *flags: str) -> list[Kernel]:
        self.clang(arch, source, "-Wno-unknown-cuda-version", "-Qunused-arguments",
                   "-Wno-pass-failed", "-S", *flags)
        cubin = self.output.with_suffix(".cubin")
        messages = subprocess.run(["ptxas", "-v", f"-arch={arch}", self.output, "-o", cubin],
                                  check=True, stderr=subprocess.PIPE, text=True).stderr
        self.expect("(C75" not in messages, f"ptxas slows {source.name} down on {arch}")
        return read_nvidia(cubin)

    @functools.cache
    def kernels_of(self, arch: str, name: str, *flags: str) -> list[Kernel]:
        source = EXAMPLES / f"{name}.cu"
        if arch.startswith("sm_"):
            kernels = self.nvidia(arch, source, *flags)
        else:
            kernels = self.amd(arch, source, f"-isystem{self.build}/share/tessera/sim/include",
                               "-include", "tessera_sim/prelude.h", *flags)
        # sm_75 has no instruction for bf16, and the loop that stands in for it uses the stack.
        checked = [k for k in kernels if arch != "sm_75" or "DF16b" not in k.name]
        self.expect(not any(k.scratch_bytes for k in checked), f"{name} spills on {arch}")
        return kernels

    def example(self, arch: str, name: str) -> Kernel:
        """The f16 kernel that an example runs here; the others only must not spill."""
        return longest(k for k in self.kernels_of(arch, name) if "DF16b" not in k.name)

    def expect(self, holds: bool, miss: str) -> None:
        if not holds:
            self.misses.append(miss)

    def one_tile(self) -> None:
        heading("Target", "VGPRs", "Raw builtins", "Instructions", "Raw builtins")
        source = HERE / "one_tile.cu"
        for arch in AMD_TARGETS:
            (ours,), (raw,) = self.amd(arch, source), self.amd(arch, source, "-DRAW")
            row(arch, ours.registers, raw.registers, len(ours.code), len(raw.code))
            self.expect(ours.registers <= 1.1 * raw.registers
                        and len(ours.code) <= 1.1 * len(raw.code), f"one tile on {arch}")
        seconds = timeit.repeat(
            lambda: self.clang("gfx1100", source, "-xhip", "-nogpuinc", "-nogpulib"),
            number=1, repeat=5)
        print(f"\nOne tile compiles and links for gfx1100 in {min(seconds):.2f} s.")

    def examples(self, targets: tuple[str, ...]) -> None:
        heading("Kernel", "Target", "Registers", "Spilled bytes", "Main-loop instructions")
        for name, block_copies in BLOCK_COPIES.items():
            for arch in targets:
                copies = block_copies // (WAVES * wave_size(arch))
                ours = self.example(arch, name)
                row(name, arch, ours.registers, ours.scratch_bytes, len(ours.main_loop(copies)))
                if name == "gemm" and arch in NVIDIA_TARGETS:
                    self.compare_with_nvcc(arch, ours, copies)

    def compare_with_nvcc(self, arch: str, ours: Kernel, copies: int) -> None:
        output_of("nvcc", "-O3", "-cubin", f"-arch={arch}", HERE / "gemm_nvcuda.cu",
                  "-o", self.output)
        peer = next(k for k in read_nvidia(self.output) if f"ILi{WAVES}E" in k.name)
        row("gemm on `nvcuda::wmma`, nvcc", arch, peer.registers, peer.scratch_bytes,
            len(peer.main_loop(copies)))
        self.expect(len(ours.main_loop(copies)) <= len(peer.main_loop(copies)),
                    f"main loop on {arch}")
        self.expect(ours.registers <= peer.registers + 4, f"registers on {arch}")

    def block_examples(self, targets: list[str], cutlass: Path) -> None:
        heading("Kernel", "Target", "Step", "Registers", "Spilled bytes", "Main-loop instructions",
                "Of them products")
        for name, describe in BLOCK_STEPS.items():
            for arch in targets:
                ours = self.example(arch, "block_" + name)
                step, elements = describe(*numbers_of(ours))
                loop = block_loop(ours, arch, 2 * elements)
                block_row(name, arch, step, ours, loop)
                self.expect(not stalls(loop), f"block_{name} waits for its loads on {arch}")
                if name == "gemm" and arch in CUTLASS_MACROS:
                    self.compare_with_cutlass(arch, step, len(loop), cutlass)

    def narrow_examples(self, targets: list[str]) -> None:
        heading("Target", "fp8 step", "Registers", "Main loop", "Of them products", "f16 loop",
                "Of them products", "MXFP8 step", "Main loop", "int4 registers", "Main loop")
        for arch in targets:
            flags = ["-DFORMAT=tessera::e4m3fnuz"] if arch == "gfx942" else []
            kernels = self.kernels_of(arch, "block_fp8", *flags)
            fp8, mx = (longest(k for k in kernels if name in k.name) for name in ("fp8_", "mx_"))
            step, loop = gemm_loop(fp8, arch, 1)
            peer = gemm_loop(self.example(arch, "block_gemm"), arch, 2)[1]
            mx_step, mx_loop = gemm_loop(mx, arch, 1)
            int4 = self.example(arch, "int4_gemm")
            # Its first wave also copies the scales and the zero points.
            int4_loop = int4.main_loop(768 // (WAVES * wave_size(arch)) + 2)
            row(arch, step, fp8.registers, len(loop), products(loop), len(peer), products(peer),
                mx_step, len(mx_loop), int4.registers, len(int4_loop))
            # RDNA4's fp8 instruction is no deeper than its f16 one, so it takes twice as many.
            extra = products(peer) if arch == "gfx1201" else 0
            self.expect(arch not in FP8_TARGETS or len(loop) - extra <= len(peer),
                        f"the fp8 loop is longer than f16's on {arch}")

    def compare_with_cutlass(self, arch: str, step: str, ours: int, headers: Path) -> None:
        if not (headers / "cutlass").is_dir():
            row("gemm of CUTLASS's", arch, f"left out: {headers} lacks its headers")
            return
        output_of("nvcc", "-O3", "-DNDEBUG", "-std=c++17", "--expt-relaxed-constexpr", "-cubin",
                  f"-arch={arch}", f"-D{CUTLASS_MACROS[arch]}", f"-I{headers}",
                  HERE / "gemm_cutlass.cu", "-o", self.output)
        peer, = read_nvidia(self.output)
        block_row("gemm of CUTLASS's, nvcc", arch, step, peer, peer.main_loop(0))
        self.expect(ours <= 1.1 * len(peer.main_loop(0)), f"main loop on {arch}")


def longest(kernels: Iterable[Kernel]) -> Kernel:
    """Those that a GPU does not choose are empty."""
    return max(kernels, key=lambda k: len(k.code))


def numbers_of(kernel: Kernel) -> list[int]:
    return list(map(int, re.findall(r"Li(\d+)E", kernel.name.split("choice")[0])))


def block_loop(kernel: Kernel, arch: str, stage_bytes: int) -> list[Instruction]:
    # With TMA, other threads make the copies.
    has_tma = arch.startswith("sm_") and arch.endswith("a")
    return kernel.main_loop(0 if has_tma else stage_bytes // 16 // 256)


def gemm_loop(kernel: Kernel, arch: str, element_bytes: int) -> tuple[str, list[Instruction]]:
    """A GEMM's step, and its main loop without what only spaces instructions."""
    step, elements = BLOCK_STEPS["gemm"](*numbers_of(kernel))
    return step, [each for each in block_loop(kernel, arch, element_bytes * elements)
                  if not IDLE.match(f"{each.opcode} {each.operands.strip()}")]


def products(loop: list[Instruction]) -> int:
    return sum(bool(MATRIX.match(each.opcode)) for each in loop)


def block_row(name: str, arch: str, step: str, kernel: Kernel, loop: list[Instruction]) -> None:
    row(name, arch, step, kernel.registers, kernel.scratch_bytes, len(loop), products(loop))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--vendor", choices=("amd", "nvidia"), help="measure only this one")
    parser.add_argument("--cutlass", type=Path, metavar="INCLUDE",
                        help="CUTLASS's headers; by default those that its tests fetch")
    options = parser.parse_args()
    targets = (() if options.vendor == "amd" else NVIDIA_TARGETS) + (
        () if options.vendor == "nvidia" else AMD_TARGETS)
    if options.vendor != "amd" and not (shutil.which("nvcc") and shutil.which("cuobjdump")):
        parser.error("nvcc and cuobjdump must be on PATH; or pass --vendor=amd")
    os.environ["PATH"] = output_of("llvm-config-22", "--bindir").strip() + ":" + os.environ["PATH"]

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, Path(scratch))
        if options.vendor != "nvidia":
            bench.one_tile()
        bench.examples(targets)
        left_out = {"amd": "sm_", "nvidia": "gfx", None: " "}[options.vendor]
        bench.block_examples([arch for arch in BLOCK_TARGETS if not arch.startswith(left_out)],
                             options.cutlass or options.build / "cutlass" / "include")
        bench.narrow_examples([arch for arch in (*BLOCK_TARGETS[:2], "sm_89", *BLOCK_TARGETS[2:])
                               if not arch.startswith(left_out)])
    for miss in bench.misses:
        print("Missed:", miss)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
