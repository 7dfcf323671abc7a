#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tabulates registers, spills and instructions of GPU kernels beside their peers.

Needs no GPU. The NVIDIA part needs the CUDA toolkit's nvcc and cuobjdump on PATH.
Exits with status 1 if a kernel spills or falls behind its peer.
"""

import argparse
import os
import shutil
import sys
import tempfile
import timeit
from pathlib import Path

from disassembly import Kernel, output_of, read_amd, read_nvidia

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
AMD_TARGETS = ("gfx90a", "gfx942", "gfx1100", "gfx1201")
NVIDIA_TARGETS = ("sm_80", "sm_90")
WAVES = 4
# How many 16-byte copies a block makes in one trip round each example's loop.
BLOCK_COPIES = {"gemm": 1024, "attention": 512}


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

    def example(self, arch: str, name: str) -> Kernel:
        """The f16 kernel of an example; the bf16 one only must not spill."""
        source = EXAMPLES / f"{name}.cu"
        if arch in NVIDIA_TARGETS:
            self.clang(arch, source, "-Wno-unknown-cuda-version")
            kernels = read_nvidia(self.output)
        else:
            kernels = self.amd(arch, source, f"-isystem{self.build}/share/tessera/sim/include",
                               "-include", "tessera_sim/prelude.h")
        self.expect(not any(k.scratch_bytes for k in kernels), f"{name} spills on {arch}")
        return next(k for k in kernels if "DF16_" in k.name)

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
                row(name, arch, ours.registers, ours.scratch_bytes, ours.main_loop(copies))
                if name == "gemm" and arch in NVIDIA_TARGETS:
                    self.compare_with_nvcc(arch, ours, copies)

    def compare_with_nvcc(self, arch: str, ours: Kernel, copies: int) -> None:
        output_of("nvcc", "-O3", "-cubin", f"-arch={arch}", HERE / "gemm_nvcuda.cu",
                  "-o", self.output)
        peer = next(k for k in read_nvidia(self.output) if f"ILi{WAVES}E" in k.name)
        row("gemm on `nvcuda::wmma`, nvcc", arch, peer.registers, peer.scratch_bytes,
            peer.main_loop(copies))
        self.expect(ours.main_loop(copies) <= peer.main_loop(copies), f"main loop on {arch}")
        self.expect(ours.registers <= peer.registers + 4, f"registers on {arch}")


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
    for miss in bench.misses:
        print("Missed:", miss)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
