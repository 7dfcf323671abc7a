# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What a `*_cases.py` module lists in its `SHAPES` and its `SERIES`."""

from dataclasses import dataclass
from typing import Callable, Sequence


@dataclass(frozen=True)
class Shape:
    """One program, which must compile within the limits on time and memory."""

    name: str
    source: str
    # All that Clang needs but the config file and the paths: `-x`, the target, `-O`, `-c` or `-S`.
    flags: Sequence[str]


@dataclass(frozen=True)
class Series:
    """A program of any size, whose compile time must grow no faster than that size."""

    name: str
    source: Callable[[int], str]
    flags: Sequence[str]
    # The smaller of the two sizes that are compared.
    size: int = 10
