"""Measures the products for which KleidiAI's cycles on the model of the Apple M4 are on record."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from .floors import floor
from .measure import SME, profile
from .nests import matmul

# M, N, K, the type of the operands and of the sums, and KleidiAI's modelled cycles. Those were
# taken once, as docs/performance.md says; nothing here builds the library.
KLEIDIAI = [
    (64, 64, 64, "f32", "f32", 2_771),
    (97, 113, 67, "f32", "f32", 8_106),
    (256, 256, 256, "f32", "f32", 88_499),
    (1, 512, 512, "f32", "f32", 8_463),
    (8, 256, 256, "f32", "f32", 5_114),
    (256, 256, 256, "bf16", "f32", 84_549),
    (256, 256, 256, "f16", "f32", 95_439),
    (256, 256, 256, "i8", "i32", 42_547),
]


def compare(folder: Path, pool: Executor) -> list[tuple[str, int, int, int]]:
    """Returns each product's name, Armature's cycles, the floor, and KleidiAI's cycles."""

    def measure(row: tuple[int, int, int, str, str, int]) -> tuple[str, int, int, int]:
        m, n, k, element, sums, theirs = row
        # The library takes its sizes at run time, so Armature must too.
        nest = replace(matmul(m, n, k, element, sums), form="dynamic")
        source = folder / f"library-{element}-{m}x{n}x{k}.mlir"
        source.write_text(nest.mlir())
        ours = profile(source, f"--mcpu={SME}")["total"]
        return f"matmul {element} {m}x{n}x{k}", ours, round(floor(nest, SME)), theirs

    return list(pool.map(measure, KLEIDIAI))
