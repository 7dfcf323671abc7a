# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Reads kernels out of NVIDIA and AMD code objects, and measures their main loops."""

import re
import subprocess
from collections import deque
from dataclasses import dataclass
from pathlib import Path

MATRIX = re.compile(r"[HIQO]G?MMA|UTC.MMA|v_wmma|v_mfma")
IDLE = re.compile(r"NOP|[sv]_nop|UIADD3 URZ, URZ, URZ, URZ")
# Only staging moves 16 bytes at a time. A copy is one of the first kind, or two of the second.
WHOLE_COPY = re.compile(r"LDGSTS|global_load_(lds|async_to_lds)")
HALF_COPY = re.compile(r"LDG.E.128|STS.128|global_load_(dwordx4|b128)|ds_(write|store)_b128")
WAITS_FOR_ALL_LOADS = re.compile(r"vmcnt\(0\)|s_wait_(loadcnt|asynccnt) 0x0|loadcnt_dscnt 0x.?.?$")


@dataclass
class Instruction:
    address: int
    opcode: str
    operands: str
    target: int | None
    falls_through: bool


@dataclass
class Kernel:
    name: str
    registers: int
    scratch_bytes: int
    code: list[Instruction]

    def main_loop(self, copies: int) -> list[Instruction]:
        """The instructions in one trip round the main loop, for an interior tile.

        That is the shortest cycle that runs `copies` staging copies and at least
        one matrix instruction. It starts at one of those.
        """
        starts, is_new_block = [], True
        targets = {step.target for step in self.code}
        for index, step in enumerate(self.code):
            is_new_block |= step.address in targets
            if is_new_block and MATRIX.match(step.opcode):
                starts.append(index)
                is_new_block = False
        cycles = [cycle for start in starts if (cycle := self.shortest_cycle(start, copies))]
        if not cycles:
            raise ValueError(f"{self.name} has no loop with {copies} staging copies")
        return min(cycles, key=len)

    def shortest_cycle(self, start: int, copies: int) -> list[Instruction]:
        places = {step.address: i for i, step in enumerate(self.code)}
        paths: deque[tuple[tuple[int, ...], float]] = deque([((start,), 0)])
        seen = set()
        while paths:
            path, copied = paths.popleft()
            step = self.code[path[-1]]
            copied = min(copies, copied + (1 if WHOLE_COPY.match(step.opcode) else
                                           0.5 if HALF_COPY.match(step.opcode) else 0))
            following = [path[-1] + 1] if step.falls_through else []
            for index in following + ([] if step.target is None else [places[step.target]]):
                if index == start and copied == copies:
                    return [self.code[i] for i in path]
                if index != start and index < len(self.code) and (index, copied) not in seen:
                    seen.add((index, copied))
                    paths.append((path + (index,), copied))
        return []


def stalls(loop: list[Instruction]) -> bool:
    """Whether an AMD loop waits for all its loads between starting them and the next product."""
    has_loaded = False
    for step in loop * 2:
        has_loaded = step.opcode.startswith("global_load") or (
            has_loaded and not MATRIX.match(step.opcode))
        if has_loaded and WAITS_FOR_ALL_LOADS.search(f"{step.opcode} {step.operands}".strip()):
            return True
    return False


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
            code.append(Instruction(int(address, 16), opcode, operands, target, not is_final))
        # A kernel ends in a branch to itself, and padding.
        end = max(i for i, step in enumerate(code) if step.target == step.address)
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
            Instruction(int(address, 16), opcode, operands.strip(),
                        int(origin, 16) + int(offset, 16) if offset else None,
                        opcode not in ("s_branch", "s_endpgm"))
            for opcode, operands, address, offset in re.findall(
                r"^\s+(\w+)(.*)// (\w+):[ \w]+(?:<\S+\+(0x\w+)>)?", text, re.MULTILINE)]
        while code[-1].opcode in ("s_nop", "s_code_end"):
            code.pop()
        kernels.append(Kernel(name, int(registers), int(scratch), code))
    return kernels
