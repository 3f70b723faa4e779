"""The kernel suite. Each kernel is written once as MLIR and once as C."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from . import floors
from .measure import CPUS, MVE, SME, SVE
from .nests import BYTES, C_TYPES, Nest, matmul, window

Operand = tuple[list[int], str]
"""A memref's shape and element type."""


@dataclass(frozen=True)
class Kernel:
    name: str
    cpus: tuple[str, ...]
    operands: list[Operand]
    mlir: str
    c: str
    floor: Callable[[str], float]
    nest: Nest | None = None


def memref(operand: Operand) -> str:
    return f"memref<{'x'.join(map(str, [*operand[0], operand[1]]))}>"


def _contraction(name: str, nest: Nest, *cpus: str) -> Kernel:
    operands = [(nest.shape(indices), element) for indices, element in nest.operands]
    return Kernel(name, cpus, operands, nest.mlir(), nest.c(), partial(floors.floor, nest), nest)


def _streaming(
    name: str, operands: list[Operand], steps: int, mlir: str, c: str, in_za: bool = False
) -> Kernel:
    """Reads each operand but the last, which it writes. `steps` counts an element's operations,
    and `in_za` says that ZA can take them all."""
    *inputs, stored = (math.prod(shape) * BYTES[element] for shape, element in operands)
    loaded, computed = sum(inputs), steps * max(*inputs, stored)

    def floor(cpu: str) -> float:
        on_core = floors.core_floor(cpu, computed / floors.VECTOR_BYTES, loaded, stored)
        if cpu != SME:
            return on_core
        # A vector takes half a cycle in ZA, and in a Z register one, or four for floats.
        each = 0.5 if in_za else 1 if operands[0][1].startswith("i") else 4
        cycles = each * computed / floors.STREAMING_BYTES
        return min(on_core, floors.sme_floor(cycles, loaded, stored))

    names = "abc"[: len(operands)]
    types = {name: memref(operand) for name, operand in zip(names, operands, strict=True)}
    signature = ", ".join(f"%{name}: {spelled}" for name, spelled in types.items())
    parameters = ", ".join(
        f"{C_TYPES[element]} *restrict {name}"
        for name, (_, element) in zip(names, operands, strict=True)
    )
    return Kernel(
        name,
        CPUS,
        operands,
        f"func.func @kernel({signature}) {{\n{mlir.format(**types)}\n  return\n}}\n",
        f"float expf(float);\nvoid kernel({parameters}) {{\n{c}\n}}\n",
        floor,
    )


def _elementwise(name: str, element: str, count: int, steps: int, body: str, c: str) -> Kernel:
    mlir = f"""  linalg.map ins(%a, %b : {{a}}, {{b}}) outs(%c : {{c}})
      (%x: {element}, %y: {element}, %old: {element}) {{{{{body}
    linalg.yield %z : {element}
  }}}}"""
    loop = f"for (int i = 0; i < {count}; ++i) {{ {C_TYPES[element]} x = a[i], y = b[i]; c[i] = {c}; }}"
    return _streaming(f"{name} {element} {count}", [([count], element)] * 3, steps, mlir, loop)


_LEAKY_SUM = """
    %slope = arith.constant 0.125 : f32
    %sum = arith.addf %x, %y : f32
    %leak = arith.mulf %sum, %slope : f32
    %z = arith.maxnumf %sum, %leak : f32"""

_GATED = """
    %one = arith.constant 1.0 : f32
    %minus = arith.negf %x : f32
    %exp = math.exp %minus : f32
    %sum = arith.addf %one, %exp : f32
    %z = arith.divf %y, %sum : f32"""

_DISTANCE = """
    %high = arith.maxsi %x, %y : i16
    %low = arith.minsi %x, %y : i16
    %z = arith.subi %high, %low : i16"""

_SQUARES = """  linalg.reduce ins(%a : {a}) outs(%b : {b}) dimensions = [1] (%x: f32, %old: f32) {{
    %square = arith.mulf %x, %x : f32
    %sum = arith.addf %old, %square : f32
    linalg.yield %sum : f32
  }}"""


def _image(side: int, filters: int, channels: int, taps: int) -> dict[str, int]:
    return {"b": 1, "h": side, "w": side, "f": filters, "r": taps, "s": taps, "c": channels}


def _products() -> list[Kernel]:
    rows: list[tuple[int, int, int, str, str, tuple[str, ...]]] = [
        (192, 192, 192, "f32", "f32", (SME,)),
        (72, 72, 72, "f32", "f32", (SVE,)),
        (40, 40, 40, "f32", "f32", (MVE,)),
        (37, 53, 41, "f32", "f32", CPUS),
        (1, 320, 256, "f32", "f32", CPUS),
        (192, 192, 192, "bf16", "f32", (SME,)),
        (96, 96, 96, "bf16", "f32", (SVE,)),
        (48, 48, 48, "f16", "f16", (SVE, MVE)),
        (192, 192, 192, "i8", "i32", (SME,)),
        (96, 96, 96, "i8", "i32", (SVE,)),
        (48, 48, 48, "i8", "i32", (MVE,)),
    ]
    return [
        _contraction(f"matmul {factor} {m}x{n}x{k}", matmul(m, n, k, factor, sums), *cpus)
        for m, n, k, factor, sums, cpus in rows
    ]


def _windows() -> list[Kernel]:
    rows = [
        ("conv 3x3 f32 8x8x16 to 32", "conv_2d_nhwc_hwcf", _image(8, 32, 16, 3), "f32", "f32"),
        ("conv 3x3 i8 8x8x32 to 16", "conv_2d_nhwc_fhwc", _image(8, 16, 32, 3), "i8", "i32"),
        (
            "depthwise 3x3 f32 14x14x48",
            "depthwise_conv_2d_nhwc_hwc",
            _image(14, 1, 48, 3),
            "f32",
            "f32",
        ),
    ]
    return [
        _contraction(name, window(op, sizes, 1, factor, sums), *CPUS)
        for name, op, sizes, factor, sums in rows
    ]


KERNELS = [
    *_products(),
    *_windows(),
    _elementwise(
        "leaky sum", "f32", 2001, 3, _LEAKY_SUM, "__builtin_fmaxf(x + y, (x + y) * 0.125f)"
    ),
    _elementwise("distance", "i16", 2001, 1, _DISTANCE, "x > y ? x - y : y - x"),
    # An estimate: eight operations for the exponential, and two more.
    _elementwise("sigmoid gate", "f32", 2001, 10, _GATED, "y / (1 + expf(-x))"),
    _streaming(
        "row norms f32 24x333",
        [([24, 333], "f32"), ([24], "f32")],
        1,
        _SQUARES,
        "for (int i = 0; i < 24 * 333; i += 333)\n"
        "for (int j = i; j < i + 333; ++j) b[i / 333] += a[j] * a[j];",
        in_za=True,
    ),
    _streaming(
        "transpose f32 75x90",
        [([75, 90], "f32"), ([90, 75], "f32")],
        0,
        "  linalg.transpose ins(%a : {a}) outs(%b : {b}) permutation = [1, 0]",
        "for (int i = 0; i < 75; ++i) for (int j = 0; j < 90; ++j) b[j * 75 + i] = a[i * 90 + j];",
    ),
]
