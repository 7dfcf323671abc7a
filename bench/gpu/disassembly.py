# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Reads kernels out of NVIDIA and AMD code objects, and measures their main loops."""

import heapq
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

MATRIX = re.compile(r"HMMA|v_wmma|v_mfma")
# The 16-byte copies from global to shared memory, which only staging makes.
STAGING = re.compile(r"LDGSTS|ds_(write|store)_b128")


@dataclass
class Instruction:
    address: int
    opcode: str
    target: int | None
    falls_through: bool


@dataclass
class Kernel:
    name: str
    registers: int
    scratch_bytes: int
    code: list[Instruction]

    def main_loop(self, copies: int) -> int:
        """The instructions in one trip round the main loop, for an interior tile.

        That is the shortest cycle that runs `copies` staging copies and at least
        one matrix instruction.
        """
        start = next(i for i, step in enumerate(self.code) if MATRIX.match(step.opcode))
        places = {step.address: i for i, step in enumerate(self.code)}
        queue, seen = [(0, start, 0)], set()
        while queue:
            length, index, copied = heapq.heappop(queue)
            if index == start and copied == copies:
                return length
            if (index, copied) in seen:
                continue
            seen.add((index, copied))
            step = self.code[index]
            copied = min(copies, copied + bool(STAGING.match(step.opcode)))
            following = [index + 1] if step.falls_through else []
            for index in following + ([] if step.target is None else [places[step.target]]):
                if index != start or copied == copies:
                    heapq.heappush(queue, (length + 1, index, copied))
        raise ValueError(f"{self.name} has no loop with {copies} staging copies")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_nvidia(cubin: Path) -> list[Kernel]:
    usage = output_of("cuobjdump", "--dump-resource-usage", cubin)
    kernels = []
    for text in output_of("cuobjdump", "-sass", cubin).split("Function : ")[1:]:
        name = text.split()[0]
        code = []
        for address, guard, opcode, operands in re.findall(
                r"/\*([0-9a-f]{4,})\*/\s+(@\S+ )?([\w.]+)([^;]*);", text):
            is_branch = opcode.startswith("BRA")
            is_final = not guard and opcode in ("BRA", "EXIT") and "," not in operands
            target = int(operands.split()[-1], 16) if is_branch else None
            code.append(Instruction(int(address, 16), opcode, target, not is_final))
        # A kernel ends in a branch to itself, and padding.
        end = next(i for i, step in enumerate(code) if step.target == step.address)
        registers, stack = re.findall(re.escape(name) + r":\s+REG:(\d+) STACK:(\d+)", usage)[0]
        kernels.append(Kernel(name, int(registers), int(stack), code[:end]))
    return kernels


def read_amd(code_object: Path) -> list[Kernel]:
    notes = output_of("llvm-readelf", "--notes", code_object)
    listing = output_of("llvm-objdump", "-d", code_object)
    kernels = []
    for name, scratch, registers in re.findall(
            r"\.name: +(\S+)\s+\.private_segment_fixed_size: (\d+).*?\.vgpr_count: +(\d+)",
            notes, re.DOTALL):
        origin, text = re.findall(rf"(\w+) <{name}>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL)[0]
        code = [
            Instruction(int(address, 16), opcode,
                        int(origin, 16) + int(offset, 16) if offset else None,
                        opcode not in ("s_branch", "s_endpgm"))
            for opcode, address, offset in re.findall(
                r"^\s+(\w+).*// (\w+):[ \w]+(?:<\S+\+(0x\w+)>)?", text, re.MULTILINE)]
        while code[-1].opcode in ("s_nop", "s_code_end"):
            code.pop()
        kernels.append(Kernel(name, int(registers), int(scratch), code))
    return kernels
