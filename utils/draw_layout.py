#!/usr/bin/python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws which lane holds each element of a fragment, as SVG on standard output."""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Iterator

CELL_WIDTH, CELL_HEIGHT, MARGIN, TITLE = 30, 18, 24, 22
Places = dict[tuple[int, int], tuple[int, int]]


def places(tables: Path, gpu: str, fragment: str) -> Places:
    """The first lane that holds each row and column, and its index there."""
    listed = subprocess.run([tables, gpu, fragment], stdout=subprocess.PIPE, text=True)
    if listed.returncode:
        sys.exit(listed.returncode)
    found: Places = {}
    for line in listed.stdout.splitlines():
        lane, index, row, column = map(int, line.split())
        found.setdefault((row, column), (lane, index))
    return found


def text(x: int, y: int, words: object, attributes: str = "") -> str:
    return f'<text x="{x + CELL_WIDTH // 2}" y="{y + 13}"{attributes}>{words}</text>'


def grid(title: str, held: Places, left: int) -> Iterator[str]:
    top = TITLE + CELL_HEIGHT
    yield text(left - CELL_WIDTH // 2, 4, title, ' text-anchor="start" font-size="13"')
    for (row, column), (lane, index) in sorted(held.items()):
        x, y = left + column * CELL_WIDTH, top + row * CELL_HEIGHT
        colour = {0: "#f6b26b", 1: "#9fc5e8"}.get(lane, "#eee" if lane % 2 else "#fff")
        yield (f'<rect x="{x}" y="{y}" width="{CELL_WIDTH}" height="{CELL_HEIGHT}" '
               f'fill="{colour}" stroke="#bbb"/>' + text(x, y, f"{lane}:{index}"))
        if row == 0:
            yield text(x, TITLE, column, ' fill="#666"')
        if column == 0:
            yield text(left - CELL_WIDTH + 4, y, row, ' fill="#666"')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--fragment", default="acc_m16n16k16_f32", help="as docs/ir.md names it")
    parser.add_argument("gpus", nargs="*", default=["sm_80", "gfx942"])
    options = parser.parse_args()

    shapes: list[str] = []
    width = height = 0
    for gpu in options.gpus:
        held = places(options.build / "bin" / "tessera-tables", gpu, options.fragment)
        last_row, last_column = max(held)
        shapes += grid(f"{options.fragment} on {gpu}", held, width + MARGIN)
        width += 2 * MARGIN + (last_column + 1) * CELL_WIDTH
        height = TITLE + (last_row + 3) * CELL_HEIGHT
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
          'font-family="sans-serif" font-size="10" text-anchor="middle">',
          f'<rect width="{width}" height="{height}" fill="#fff"/>', *shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
