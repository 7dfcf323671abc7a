"""Prints the machine code (sm_N) and the PTX (compute_N) that a CUDA object file embeds."""
import struct
import subprocess
import sys

ARCH_SPECIFIC = 1 << 20
data = subprocess.check_output(["llvm-objcopy", "-Obinary", "-j.nv_fatbin", sys.argv[1], "-"])
magic, _, start, size = struct.unpack_from("<IHHQ", data)
assert magic == 0xBA55ED50
images, at = [], start
while at < start + size:
    kind, header, payload, arch, flags = struct.unpack_from("<H2xIQ12xI8xQ", data, at)
    images.append({1: "compute_", 2: "sm_"}[kind] + str(arch) + "a" * bool(flags & ARCH_SPECIFIC))
    at += header + payload
print(*sorted(images))
