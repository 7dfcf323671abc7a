# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Kernels on <tessera/wmma.h>, compiled to PTX or to an AMD code object."""

from typing import Callable

from case import Series, Shape

HALF, BYTE = ("_Float16", "float"), ("unsigned char", "int")
FLOAT, DOUBLE, BFLOAT = ("float", "float"), ("double", "double"), ("__bf16", "__bf16")
Types = tuple[str, str]
Size = tuple[int, int, int]

PRODUCT = """
  load_matrix_sync(a, in, n); load_matrix_sync(b, in, 256); fill_fragment(c, 0);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, n, mem_row_major);"""
BODIES = {
    "product": PRODUCT,
    "extents": """
  load_matrix_sync(a, in, n, extent{n, n}); load_matrix_sync(b, in, n, extent{n, n});
  load_matrix_sync(c, out, n, mem_col_major, extent{n, n});
  mma_sync(c, a, b, c, true);
  store_matrix_sync(out, c, n, mem_row_major, extent{n, n});""",
    "rearranging": """
  load_matrix_sync(c, out, n, mem_row_major);
  convert(a, c); convert(b, c); mma_sync(c, a, b, c); transpose(c, c);
  reduce_rows(c, c, reduce_op::max); store_matrix_sync(out, c, n, mem_row_major);
  reduce_cols(c, c, reduce_op::sum); store_matrix_sync(out + n, c, n, mem_row_major);""",
    "elements": PRODUCT + """
#pragma unroll
  for (int i = 0; i < c.num_elements; ++i) c.x[i] = c.row(i) < c.col(i) ? c.x[i] * n : c.x[i];
  store_matrix_sync(out + n, c, n, mem_row_major);""",
}


def flags(arch: str, level: str) -> list[str]:
    vendor = (["-xcuda", "--cuda-feature=+ptx87", "-S"] if arch.startswith("sm_") else
              ["-xhip", "--no-gpu-bundle-output", "-c"])
    return [*vendor, level, f"--offload-arch={arch}", "--offload-device-only", "-nogpuinc",
            "-nogpulib"]


def kernel(types: Types, size: Size, body: str) -> str:
    operand, total = types
    shape = ", ".join(map(str, size))
    return f"""#include <tessera/wmma.h>
using namespace tessera::wmma;
__attribute__((global)) void kernel(const {operand} *in, {total} *out, int n) {{
  fragment<matrix_a, {shape}, {operand}, row_major> a;
  fragment<matrix_b, {shape}, {operand}, row_major> b;
  fragment<accumulator, {shape}, {total}> c;{body}
}}
"""


def shape(arch: str, level: str, types: Types, size: Size, body: str) -> Shape:
    return Shape(f"{arch} {level}: {'x'.join(map(str, size))} {types[0]}, {body}",
                 kernel(types, size, BODIES[body]), flags(arch, level))


def repeated(step: str) -> Callable[[int], str]:
    """A kernel on one tile that has `step` any number of times, with `i` counting them."""
    return lambda count: kernel(HALF, (16, 16, 16), PRODUCT + "".join(
        f"\n  {{ constexpr int i = {i}; {step} }}" for i in range(count)) +
        "\n  store_matrix_sync(out, c, 16, mem_col_major);")


STEPS = {
    "products": "load_matrix_sync(a, in + 256 * i, 16); load_matrix_sync(b, in + 512 * i, 16); "
                "mma_sync(c, a, b, c);",
    "extents": "load_matrix_sync(a, in + 16 * i, n, extent{n, n - 16 * i}); mma_sync(c, a, b, c);",
    "fragments": "decltype(c) d; load_matrix_sync(d, out + 256 * i, 16, mem_row_major); "
                 "transpose(d, d); store_matrix_sync(out + 256 * i, d, 16, mem_row_major);",
}

LARGEST = (128, 128, 128)
# One GPU for each way to multiply, with the type that costs it the most.
WORST_TYPES = {"sm_60": BFLOAT, "sm_80": DOUBLE, "gfx700": BFLOAT, "gfx942": BYTE,
               "gfx1030": HALF, "gfx1100": BFLOAT, "gfx1201": BYTE}
# Smaller fragments stay in registers, where every instruction is written out.
SIZES = [(32, 32, 32), (48, 48, 48), (64, 64, 64), LARGEST]

SHAPES = [shape(arch, level, types, size, body) for arch, types in WORST_TYPES.items()
          for level, sizes in [("-O2", SIZES), ("-O0", [LARGEST])]
          for size in sizes for body in BODIES]
SHAPES += [shape(arch, level, types, size, "product")
           for arch, types in [("sm_70", HALF), ("sm_70", BFLOAT), ("sm_80", HALF),
                               ("gfx90a", FLOAT)]
           for level in ("-O0", "-O2") for size in [(64, 64, 64), (128, 64, 64), LARGEST]]
SERIES = [Series(f"{arch} {level}: {name}", repeated(step), flags(arch, level))
          for arch in ("sm_60", "sm_80", "gfx942", "gfx1030", "gfx1100")
          for level in ("-O0", "-O2") for name, step in STEPS.items()]
