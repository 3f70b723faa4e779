"""Measures seeded contractions of many shapes, types and spellings against their floors."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import random
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path

from .floors import floor
from .measure import MVE, ToolError, allow_rounding, profile
from .nests import Form, Nest, matmul, window

LARGE = 100_000
"""Below so many multiplies, fixed costs dominate."""

M_PROFILE_TYPES = [("f32", "f32"), ("i8", "i32")] * 2 + [("f16", "f16"), ("i16", "i32")]
AARCH64_TYPES = [*M_PROFILE_TYPES, ("f16", "f32"), ("bf16", "f32"), ("f64", "f64")]


def _size(draw: random.Random, low: int, high: int) -> int:
    """Log-uniform; as in real models, half are multiples of eight."""
    size = round(math.exp(draw.uniform(math.log(low), math.log(high))))
    return size if size < 8 or draw.random() < 0.5 else size // 8 * 8


def _product(draw: random.Random, types: tuple[str, str]) -> Nest:
    m, n, k, b = _size(draw, 2, 256), _size(draw, 8, 512), _size(draw, 8, 512), draw.randint(2, 6)
    sizes = {"m": m, "n": n, "k": k}
    spelled = draw.choice(["contract", "generic"])
    choices = [
        (sizes, "mk", "kn", "mn", "matmul"),
        (sizes, "mk", "kn", "mn", spelled),
        (sizes, "mk", "nk", "mn", spelled),
        (sizes, "mk", "nk", "mn", spelled),
        (sizes, "km", "kn", "mn", spelled),
        (sizes | {"m": 1}, "mk", "kn", "mn", "matmul"),
        ({"b": b} | sizes, "bmk", "bkn", "bmn", "batch_matmul"),
        ({"b": b} | sizes, "bmk", "kn", "bmn", spelled),
        ({"m": n, "k": k}, "mk", "k", "m", "matvec"),
        ({"n": n, "k": k}, "k", "kn", "n", "vecmat"),
    ]
    if draw.random() < 0.05:
        outer = {loop: max(size // 8, 1) for loop, size in sizes.items()}
        inner = {"p": 8, "q": 8, "r": 4 if types[0] != "f32" else 1}
        choices = [(outer | inner, "mkpr", "nkqr", "mnpq", "mmt4d")]
    loops, lhs, rhs, out, op = draw.choice(choices)
    return replace(
        matmul(m, n, k, *types), sizes=loops, lhs=tuple(lhs), rhs=tuple(rhs), out=tuple(out), op=op
    )


def _windowed(draw: random.Random, types: tuple[str, str]) -> Nest:
    op = draw.choice(
        ["conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "depthwise_conv_2d_nhwc_hwc"] * 2
        + ["conv_2d_nchw_fchw", "pooling_nhwc_max", "pooling_nhwc_sum"]
    )
    side = draw.choice([1, 3, 3, 5] if op.startswith("conv") else [3, 3, 5])
    sizes = {"b": 1, "h": _size(draw, 3, 56), "w": _size(draw, 3, 56), "f": _size(draw, 8, 128)}
    sizes |= {"r": side, "s": side, "c": _size(draw, 3, 128)}
    if op == "pooling_nhwc_max":
        types = (types[0], types[0])
    return window(op, sizes, draw.choice([1, 1, 2]), *types)


def draw_nest(cpu: str, seed: int) -> Nest:
    draw = random.Random(seed)
    types = draw.choice(M_PROFILE_TYPES if cpu == MVE else AARCH64_TYPES)
    make = _product if draw.random() < 0.6 else _windowed
    forms: list[Form] = ["memref", "constant", "dynamic" if make is _product else "constant"]
    while True:
        nest = replace(make(draw, types), form=draw.choice(forms))
        if nest.op == "mmt4d" and nest.form == "dynamic":
            continue
        if LARGE // 2 <= nest.multiplies <= (5 if cpu == MVE else 30) * LARGE:
            return nest


@dataclass(frozen=True)
class Row:
    seed: int
    nest: Nest
    floor: float
    cost: int = 0
    failure: str = ""

    @property
    def ratio(self) -> float:
        return math.inf if self.failure else self.cost / self.floor


def measure(cpu: str, seed: int, folder: Path) -> Row:
    nest = draw_nest(cpu, seed)
    source = folder / f"{cpu}-{seed}.mlir"
    source.write_text(f"// {nest}\n{nest.mlir()}")
    row = Row(seed, nest, floor(nest, cpu))
    slack = allow_rounding(nest.accumulator)
    try:
        return replace(row, cost=profile(source, f"--mcpu={cpu}", *slack)["total"])
    except ToolError as error:
        return replace(row, failure=str(error))


def measure_large(cpu: str, seeds: range, folder: Path, pool: Executor) -> list[Row]:
    """Returns the programs that are large or that failed, the furthest from its floor first."""
    rows = pool.map(lambda seed: measure(cpu, seed, folder), seeds)
    large = (row for row in rows if row.nest.multiplies >= LARGE or row.failure)
    return sorted(large, key=lambda row: -row.ratio)


def median_ratio(rows: Sequence[Row]) -> float:
    return rows[len(rows) // 2].ratio


def share_within(rows: Sequence[Row], ratio: float) -> float:
    return sum(row.ratio <= ratio for row in rows) / len(rows)


def sweep(cpus: Sequence[str], seeds: range, worst: int, folder: Path, pool: Executor) -> bool:
    """Prints the worst rows and a summary. Returns whether every program was right."""
    all_right = True
    for cpu in cpus:
        large = measure_large(cpu, seeds, folder, pool)
        all_right &= not any(row.failure for row in large)
        print(f"\n{cpu}, in modelled cycles; the programs are {folder}/{cpu}-SEED.mlir")
        print(f"{'seed':>5} {'cost':>10} {'floor':>9} {'ratio':>6}")
        for row in large[:worst]:
            figures = f"{row.cost:10,} {row.floor:9,.0f} {row.ratio:6.1f}"
            print(f"{row.seed:5} {figures}  {row.nest} {row.failure}".rstrip())
        if large:
            print(
                f"{len(large)} of {len(seeds)} have at least {LARGE:,} multiplies: median "
                f"{median_ratio(large):.1f} times the floor, {share_within(large, 3):.0%} within 3, "
                f"{share_within(large, 6):.0%} within 6",
                flush=True,
            )
    return all_right
